#include "runtime/executable.hpp"

#include <algorithm>
#include <unordered_set>

#include "runtime/foreign_code.hpp"
#include "runtime/operation.hpp"

namespace stance::runtime {

namespace {

/// In order, each handler ends by calling the next. A compiler that optimises makes that a jump; for any other, this
/// many is as deep as the stack gets.
constexpr std::uint8_t longest_chain = 32;

const Node* return_to_loop(const Node* node, detail::Frame& /*frame*/, std::size_t /*lane*/, void* /*object*/) {
  return node;
}

const Node* end_routine(const Node* /*node*/, detail::Frame& /*frame*/, std::size_t /*lane*/, void* /*object*/) {
  return nullptr;
}

Handlers handlers_of(const Binding& binding) {
#define STANCE_CASE(name, subject, inputs) \
  case program::Opcode::name: return bind<program::Opcode::name>(binding);
  switch (binding.instruction.op) { STANCE_OPCODES(STANCE_CASE) }
#undef STANCE_CASE
  return {};
}

void bind_operation(Executable& code, Address address, const program::Layout* layout) {
  const program::Instruction& instruction = code.program.code[address];
  Node& op = code.nodes[address];
  op.next = code.at(instruction.next);
  op.jump = code.at(instruction.jump);
  op.a = bound(instruction.a);
  op.b = bound(instruction.b);
  op.out = bound(instruction.out);
  op.index = instruction.index;
  op.other = instruction.other;
  const Binding binding{op, instruction, code, layout};
  op.fixed = binding.constant(instruction.a).value_or(0);
  code.handlers[address] = handlers_of(binding);
  op.run = code.handlers[address].one;
}

bool runs_code_inside(program::Opcode op) {
  using program::Opcode;
  return op == Opcode::read_computed || op == Opcode::call_computed || op == Opcode::run_action ||
         op == Opcode::with_scratch || op == Opcode::for_each;
}

void make_fixtures(Executable& code, Engine& engine) {
  for (const program::Fixture& fixture : code.program.fixtures) {
    const Word value = code.constants[fixture.offset] = make_value(engine, *fixture.literal, code.held);
    if (fixture.key != no_index) {
      std::sort(words_of(value).begin(), words_of(value).end(),
                [&](Word one, Word other) { return words_of(one)[fixture.key] < words_of(other)[fixture.key]; });
    }
  }
}

/// Every instruction leads only to later ones, so one pass finds the longest way to each.
void cut_long_chains(Executable& code) {
  std::vector<std::uint8_t> chain(code.nodes.size());
  for (Address address = 0; address < chain.size(); ++address) {
    const program::Instruction& instruction = code.program.code[address];
    // Computed values and bodies nest hundreds deep, and each must not keep a chain of its own on the stack.
    if (address < program::first_address || chain[address] == longest_chain || runs_code_inside(instruction.op)) {
      code.nodes[address].run = return_to_loop;
      chain[address] = 0;
    }
    const auto reach = [&](Address to) { chain[to] = std::max<std::uint8_t>(chain[to], chain[address] + 1); };
    for (const Address to : {instruction.next, instruction.jump, instruction.on_fault}) {
      reach(to);
    }
    if (instruction.op == program::Opcode::switch_child) {
      const std::size_t children = code.machine->states[instruction.index].children.size();
      std::for_each_n(code.program.tables.begin() + instruction.other + 1, children, reach);
    }
  }
}

std::uint32_t usual_nodes_of(const program::Program& program) {
  using program::Opcode;
  std::uint32_t reached = 1;
  std::uint32_t usual = 0;
  const auto reach = [&](Address to) { reached |= to - program.turn < 32 ? 1U << (to - program.turn) : 0; };
  for (std::uint32_t place = 0; place < 32 && program.turn + place < program.code.size(); ++place) {
    const program::Instruction& instruction = program.code[program.turn + place];
    constexpr std::array begins_a_step{Opcode::enter, Opcode::leave, Opcode::stop_timers, Opcode::select};
    if ((reached >> place & 1U) == 0 || std::count(begins_a_step.begin(), begins_a_step.end(), instruction.op) > 0) {
      continue;
    }
    usual |= 1U << place;
    reach(instruction.next);
    reach(instruction.jump);
    if (instruction.op == Opcode::switch_child) {
      for (Address entry = instruction.other;
           entry < std::min<std::size_t>(instruction.other + 32, program.tables.size()); ++entry) {
        reach(program.tables[entry]);
      }
    }
  }
  return usual;
}

std::vector<program::Column> columns_of(const program::Program& program, const program::Layout& layout,
                                        bool has_objects) {
  std::unordered_set<std::size_t> offsets;
  if (has_objects) {
    offsets.insert(layout.objects);
  }
  for (const program::Instruction& instruction : program.code) {
    for (const program::Operand operand : {instruction.out, instruction.a, instruction.b, instruction.c}) {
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
                                            const program::Layout* layout, core::Word* uses, Engine& engine) {
  auto code = std::make_unique<Executable>();
  code->program = std::move(program);
  code->constants = code->program.constants.data();
  make_fixtures(*code, engine);
  code->machine = machine;
  code->uses = uses;
  code->nodes.resize(code->program.code.size());
  code->handlers.resize(code->nodes.size());
  for (const program::Callee& callee : code->program.callees) {
    std::transform(callee.arguments.begin(), callee.arguments.end(), std::back_inserter(code->arguments), bound);
  }
  const detail::Operand* arguments = code->arguments.data();
  for (const program::Callee& callee : code->program.callees) {
    code->call_sites.push_back({arguments});
    arguments += callee.arguments.size();
  }
  for (Address address = program::first_address; address < code->nodes.size(); ++address) {
    bind_operation(*code, address, layout);
  }
  cut_long_chains(*code);
  code->nodes[program::exit_done].run = end_routine;
  add_foreign_steps(*code);
  if (layout != nullptr && code->program.turn != program::exit_done) {
    code->usual_nodes = usual_nodes_of(code->program);
    code->columns = columns_of(code->program, *layout, machine->cpp_type != no_index);
  }
  return code;
}

void Executable::set_dt(Word dt) {
  for (const program::Instruction& each : program.hoisted) {
    const auto read = [&](program::Operand operand) {
      return operand.space == program::Space::clock ? dt : constants[operand.offset];
    };
    const core::Arithmetic& arithmetic =
        operator_of(static_cast<model::Op>(each.index)).on(static_cast<core::Kind>(each.other));
    constants[each.out.offset] = arithmetic.value({read(each.a), read(each.b), read(each.c)});
  }
  for (const auto& [copy, constant] : hoisted_arguments) {
    *copy = std::bit_cast<detail::Operand>(constants[constant]);
  }
}

}  // namespace stance::runtime
