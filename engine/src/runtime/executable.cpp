#include "runtime/executable.hpp"

#include "runtime/operation.hpp"

namespace stance::runtime {

namespace {

void choose_operation(Step& step, const program::Program& program, const program::Layout* layout) {
  const program::Instruction& instruction = step.instruction;
  if (instruction.op == program::Opcode::enter) {
    const bool has_trail = static_cast<program::Arrival>(instruction.other) != program::Arrival::same;
    step.fixed = has_trail ? layout->ranks[instruction.index] : 0;
  } else if (instruction.a.space == program::Space::constants) {
    step.fixed = program.constants[instruction.a.offset];
  }
  Operation operation = value_operation(instruction, program.constants);
  operation = operation.one != nullptr ? operation : field_operation(step);
  operation = operation.one != nullptr ? operation : entity_operation(instruction);
  operation = operation.one != nullptr ? operation : state_operation(instruction);
  step.one = operation.one;
  step.many = operation.many;
}

}  // namespace

std::unique_ptr<Executable> make_executable(program::Program program, const model::Machine* machine,
                                            const program::Layout* layout, core::Word* uses, Strings& strings) {
  auto code = std::make_unique<Executable>();
  for (const auto& text : program.strings) {
    program.constants[text.first] = strings.intern(text.second);
  }
  code->steps.resize(program.code.size());
  for (Address address = program::first_address; address < program.code.size(); ++address) {
    const program::Instruction& instruction = program.code[address];
    Step& step =
        code->steps[address] = {nullptr, code->at(instruction.next), code->at(instruction.jump), 0, instruction};
    choose_operation(step, program, layout);
  }
  code->program = std::move(program);
  code->machine = machine;
  code->uses = uses;
  return code;
}

}  // namespace stance::runtime
