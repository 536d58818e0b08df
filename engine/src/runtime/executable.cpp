#include "runtime/executable.hpp"

#include "runtime/operation.hpp"

namespace stance::runtime {

std::unique_ptr<Executable> make_executable(program::Program program, const model::Machine* machine,
                                            const program::Layout* layout, core::Word* uses, Strings& strings) {
  auto code = std::make_unique<Executable>();
  for (const auto& text : program.strings) {
    program.constants[text.first] = strings.intern(text.second);
  }
  code->steps.resize(program.code.size());
  for (Address address = program::first_address; address < program.code.size(); ++address) {
    const program::Instruction& instruction = program.code[address];
    Operation operation = value_operation(instruction);
    operation = operation.one != nullptr ? operation : entity_operation(instruction);
    operation = operation.one != nullptr ? operation : state_operation(instruction);
    const bool writes_trail = instruction.op == program::Opcode::enter &&
                              static_cast<program::Arrival>(instruction.other) != program::Arrival::same;
    const Word fixed = writes_trail                                       ? layout->ranks[instruction.index]
                       : instruction.a.space == program::Space::constants ? program.constants[instruction.a.offset]
                                                                          : 0;
    code->steps[address] = {operation.one, code->at(instruction.next), code->at(instruction.jump), fixed, instruction,
                            operation.many};
  }
  code->program = std::move(program);
  code->machine = machine;
  code->uses = uses;
  return code;
}

}  // namespace stance::runtime
