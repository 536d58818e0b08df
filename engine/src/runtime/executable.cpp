#include "runtime/executable.hpp"

#include <unordered_set>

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

std::vector<program::Column> columns_of(const program::Program& program, const program::Layout& layout,
                                        bool has_objects) {
  std::unordered_set<std::size_t> offsets;
  if (has_objects) {
    offsets.insert(layout.objects);
  }
  for (const program::Instruction& instruction : program.code) {
    for (const program::Operand operand : {instruction.out, instruction.a, instruction.b}) {
      if (operand.space == program::Space::row) {
        offsets.insert(operand.offset * sizeof(Word));
      }
    }
  }
  std::vector<program::Column> columns = layout.columns;
  std::erase_if(columns, [&](program::Column column) { return !offsets.contains(column.offset); });
  return columns;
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
  if (layout != nullptr && program.turn != program::exit_done) {
    code->columns = columns_of(program, *layout, machine->cpp_type != no_index);
  }
  code->program = std::move(program);
  code->machine = machine;
  code->uses = uses;
  return code;
}

}  // namespace stance::runtime
