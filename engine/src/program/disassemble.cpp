#include <array>
#include <map>

#include "program/program.hpp"

namespace stance::program {
namespace {

std::string address_text(Address address) {
  constexpr std::array<const char*, first_address> exits{"done", "again", "failed"};
  return address < first_address ? exits[address] : std::to_string(address);
}

std::string operand_text(const Program& program, Operand operand) {
  switch (operand.space) {
    case Space::registers: return "r" + std::to_string(operand.offset / register_stride);
    case Space::row: return "row[" + std::to_string(operand.offset) + "]";
    case Space::clock: return operand.offset == clock_dt ? "dt" : "now";
    case Space::shared: return "s" + std::to_string(operand.offset);
    case Space::uses: return "uses[" + std::to_string(operand.offset) + "]";
    default: return "#" + std::to_string(core::as_int(program.constants[operand.offset]));
  }
}

/// What `index` stands for, where it stands for anything.
std::string subject_text(const Program& program, const model::Machine& machine, const Instruction& instruction) {
  const Opcode op = instruction.op;
  if (op >= Opcode::load_field && op <= Opcode::if_field_less) {
    return " object+" + std::to_string(instruction.index);
  }
  if (op == Opcode::call) {
    const Callee& callee = program.callees[instruction.index];
    return " " + (callee.function != nullptr ? callee.function->name : callee.member->name);
  }
  if (op == Opcode::time_in_state ||
      (op >= Opcode::if_track && op <= Opcode::if_no_trail && op != Opcode::review_sleep)) {
    return " " + model::path_of(machine, instruction.index);
  }
  if (op == Opcode::perform || (op >= Opcode::choose && op <= Opcode::select && op != Opcode::release_holds)) {
    const core::Location where =
        op == Opcode::perform ? program.sites[instruction.site] : machine.transitions[instruction.index].where;
    return " line " + std::to_string(core::position_of(where).line);
  }
  return {};
}

std::string instruction_text(const Program& program, const model::Machine& machine, Address address) {
#define STANCE_NAME(name) #name,
  static constexpr std::array names{STANCE_OPCODES(STANCE_NAME)};
#undef STANCE_NAME
  const Instruction& instruction = program.code[address];
  const Opcode op = instruction.op;
  std::string text = names[static_cast<std::size_t>(op)] + subject_text(program, machine, instruction);
  const bool binary = (op >= Opcode::add_int && op <= Opcode::modulo_float) ||
                      (op >= Opcode::if_equal && op <= Opcode::if_at_most_float) || op == Opcode::random_int;
  const bool unary = binary || op == Opcode::chance || (op <= Opcode::if_field_less && op != Opcode::load_field) ||
                     (op >= Opcode::as && op <= Opcode::read_shared) || op == Opcode::if_younger;
  text += unary ? " " + operand_text(program, instruction.a) : "";
  text += binary ? " " + operand_text(program, instruction.b) : "";
  text += instruction.out == Operand{} || op == Opcode::enter ? "" : " -> " + operand_text(program, instruction.out);
  if (op == Opcode::switch_child) {
    for (std::size_t rank = 1; rank <= machine.states[instruction.index].children.size(); ++rank) {
      text += (rank == 1 ? " ? " : ", ") + address_text(program.tables[instruction.other + rank]);
    }
    return text;
  }
  const bool tests = text.starts_with("if_") || op == Opcode::choose;
  text += tests ? " ? " + address_text(instruction.jump) : "";
  return text + (tests || instruction.next != address + 1 ? " : " + address_text(instruction.next) : "");
}

}  // namespace

std::string disassemble(const Program& program, const model::Library& library, const model::Machine& machine) {
  std::multimap<Address, std::string> titles{
      {program.turn, "turn"}, {program.round, "settling"}, {program.unsettled, "runaway check"}};
  for (std::size_t event = 0; event < program.handlers.size(); ++event) {
    titles.emplace(program.handlers[event], "on " + library.events[event].name);
  }
  for (StateIndex state = 0; state < program.states.size(); ++state) {
    titles.emplace(program.states[state].enter, "enter " + model::path_of(machine, state));
    titles.emplace(program.states[state].exit, "exit " + model::path_of(machine, state));
    titles.emplace(program.states[state].on_done, "on $done of " + model::path_of(machine, state));
  }
  for (std::size_t index = 0; index < program.transitions.size(); ++index) {
    const std::string line = " at line " + std::to_string(core::position_of(machine.transitions[index].where).line);
    titles.emplace(program.transitions[index].actions, "do" + line);
    titles.emplace(program.transitions[index].duration, "duration" + line);
    titles.emplace(program.transitions[index].fire, "timer" + line);
  }
  for (std::size_t index = 0; index < program.computed.size(); ++index) {
    titles.emplace(program.computed[index], "computed " + machine.computed[index].name);
  }
  std::string text;
  for (Address address = first_address; address < program.code.size(); ++address) {
    for (auto title = titles.lower_bound(address); title != titles.end() && title->first == address; ++title) {
      text += title->second + ":\n";
    }
    const std::string number = std::to_string(address);
    text.append(number.size() < 6 ? 6 - number.size() : 0, ' ');
    text += number + "  " + instruction_text(program, machine, address) + "\n";
  }
  return text;
}

}  // namespace stance::program
