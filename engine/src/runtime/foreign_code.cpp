#include "runtime/foreign_code.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace stance::runtime {
namespace {

/// A larger choice is left to the engine, which keeps the tables linear in the code.
constexpr std::size_t max_foreign_table = 256;

constexpr LaneSet every_lane = [] {
  LaneSet all;
  all.fill(~std::uint64_t{0});
  return all;
}();

ForeignWalk walk_over(Frame& frame, const Node* start, Lanes lanes, const LaneSet& awake) {
  return {.start = &frame.code->foreign->steps[frame.code->address_of(start)],
          .spaces = frame.spaces.data(),
          .objects = frame.objects,
          .lanes = lanes.items,
          .awake = awake.data(),
          .current_lane = detail::ContextAccess::lane_place(frame.context),
          .count = static_cast<std::uint32_t>(lanes.size),
          .context = &frame.context};
}

/// Where the lane at which the walker has stopped goes on.
const Node* after_walk(Frame& frame, ForeignWalk& walk) {
  const std::size_t lane = walk.lanes[walk.at];
  const Node* const node = frame.code->at(static_cast<Address>(walk.step - frame.code->foreign->steps.data()));
  if (walk.failure) {
    detail::ContextAccess::fail(frame.context, *std::exchange(walk.failure, std::nullopt));
    return detail::call_failed(node, frame, lane);
  }
  return frame.objects[lane] != nullptr ? node : detail::call_detached(frame, lane);
}

/// One call for many lanes is a walk of one step, in which each argument and the result have a space of their own.
void invoke_foreign(detail::Call& call) {
  static constinit const ForeignStep done{.kind = ForeignStep::Kind::done};
  static constexpr std::array<void*, max_lanes> none{};
  const auto& function = *static_cast<const ForeignFunction*>(call.callable);
  std::array<Word*, detail::max_parameters + 1> spaces;
  std::array<detail::Operand, detail::max_parameters> arguments;
  const auto count = static_cast<std::uint16_t>(function.parameter_count);
  for (std::uint16_t index = 0; index < count; ++index) {
    spaces[index] = const_cast<Word*>(call.arguments[index].words);
    arguments[index] = {0, static_cast<std::uint16_t>(call.arguments[index].mask), index};
  }
  spaces[count] = call.results;
  const ForeignStep step{.next = &done,
                         .jump = &done,
                         .arguments = arguments.data(),
                         .function = &function,
                         .operand = {0, 0xFFFF, count},
                         .first = function.number,
                         .count = count,
                         .kind = function.has_result ? ForeignStep::Kind::ask_int : ForeignStep::Kind::act,
                         .note = ForeignStep::passing};
  ForeignWalk walk{.start = &step,
                   .spaces = spaces.data(),
                   .objects = call.objects != nullptr ? call.objects : none.data(),
                   .lanes = call.lanes,
                   .awake = every_lane.data(),
                   .current_lane = detail::ContextAccess::lane_place(*call.context),
                   .at = static_cast<std::uint32_t>(call.next),
                   .count = static_cast<std::uint32_t>(call.count),
                   .context = call.context};
  while (walk.at < walk.count && !walk.failure) {
    function.walker(function, walk);
    walk.at += walk.at < walk.count && !walk.failure ? 1 : 0;
  }
  for (std::size_t at = call.next; call.verdicts != nullptr && at < walk.at; ++at) {
    call.verdicts[at] = call.results[call.lanes[at]] != 0;
  }
  if (walk.failure) {
    detail::ContextAccess::fail(*call.context, *walk.failure);
  }
}

class StepMaker {
 public:
  StepMaker(const Executable& code, ForeignCode& made) : code_(code), made_(made) {}

  /// Every instruction leads only to later ones, whose steps are made first.
  void run() {
    made_.steps.resize(code_.nodes.size());
    made_.steps[program::exit_done].kind = ForeignStep::Kind::done;
    for (auto address = static_cast<Address>(code_.nodes.size()); address-- > program::first_address;) {
      const program::Instruction& instruction = code_.program.code[address];
      if (code_.handlers[address].one == walk_foreign_code) {
        made_.steps[address] = call(instruction, code_.nodes[address]);
      } else if (instruction.op == program::Opcode::switch_child) {
        made_.steps[address] = choice_of_child(instruction);
      } else if (instruction.op == program::Opcode::if_track && instruction.index != model::root &&
                 instruction.other - instruction.index < max_foreign_table) {
        made_.steps[address] = choice(instruction, instruction.index,
                                      Table(instruction.other - instruction.index + 1, at(instruction.jump)));
      }
    }
  }

 private:
  using Table = std::vector<const ForeignStep*>;

  const ForeignStep* at(Address address) const { return &made_.steps[address]; }

  ForeignStep call(const program::Instruction& instruction, const Node& node) {
    const auto* const function = static_cast<const ForeignFunction*>(callable_of(node));
    const core::Kind result = code_.program.callees[instruction.index].result();
    const bool is_bool = result == core::Kind::boolean;  // It jumps unless it is less than 1.
    made_.any = function;
    return {.bound = is_bool ? 1 : node.fixed,
            .next = at(is_bool ? instruction.jump : instruction.next),
            .jump = at(is_bool ? instruction.next : instruction.jump),
            .arguments = code_.site_of(node).arguments,
            .function = function,
            .operand = node.out,
            .first = function->number,
            .count = function->parameter_count,
            .kind = !function->has_result            ? ForeignStep::Kind::act
                    : result == core::Kind::floating ? ForeignStep::Kind::ask_float
                                                     : ForeignStep::Kind::ask_int};
  }

  ForeignStep choice_of_child(const program::Instruction& instruction) {
    const auto& children = code_.machine->states[instruction.index].children;
    const std::size_t span = children.back() - children.front() + std::size_t{1};
    if (span > max_foreign_table) {
      return {};
    }
    Table table(span, at(instruction.next));
    for (std::size_t rank = 1; rank <= children.size(); ++rank) {
      table[children[rank - 1] - children.front()] = at(code_.program.tables[instruction.other + rank]);
    }
    return choice(instruction, children.front(), std::move(table));
  }

  /// It stays the engine's unless it may lead to a call.
  ForeignStep choice(const program::Instruction& instruction, std::uint32_t first, Table table) {
    const auto goes_on = [](const ForeignStep* step) { return step->kind < ForeignStep::Kind::done; };
    if (!goes_on(at(instruction.next)) && std::none_of(table.begin(), table.end(), goes_on)) {
      return {};
    }
    const Table& kept = made_.tables.emplace_back(std::move(table));
    return {.next = at(instruction.next),
            .table = kept.data(),
            .operand = bound(instruction.a),
            .first = first,
            .count = static_cast<std::uint32_t>(kept.size()),
            .kind = ForeignStep::Kind::choose};
  }

  const Executable& code_;
  ForeignCode& made_;
};

}  // namespace

const Node* walk_foreign_code(const Node* node, detail::Frame& frame, std::size_t lane, void* /*object*/) {
  auto& running = static_cast<Frame&>(frame);
  auto only = static_cast<std::uint16_t>(lane);
  ForeignWalk walk = walk_over(running, node, {&only, 1}, every_lane);
  running.code->foreign->walk(walk);
  return walk.at == walk.count ? nullptr : after_walk(running, walk);
}

void take_foreign_turns(Frame& frame, const Node* turn) {
  Lanes lanes = frame.worker->take_list();
  lanes.size = frame.worker->list_maker.members(frame.chunk->awake, lanes.items);
  for (ForeignWalk walk = walk_over(frame, turn, lanes, frame.chunk->awake); walk.at < walk.count; ++walk.at) {
    frame.code->foreign->walk(walk);
    if (walk.at < walk.count) {
      frame.follow(after_walk(frame, walk), lanes.items[walk.at]);
    }
  }
  frame.worker->give_back(lanes);
}

void make_foreign(detail::Erased& function) {
  function.invoke = invoke_foreign;
  function.in_order = walk_foreign_code;
}

void add_foreign_steps(Executable& code) {
  const auto is_foreign = [](const Handlers& each) { return each.one == walk_foreign_code; };
  if (std::none_of(code.handlers.begin(), code.handlers.end(), is_foreign)) {
    return;
  }
  const auto made = std::make_shared<ForeignCode>();
  StepMaker(code, *made).run();
  code.foreign = made;
  if (made->steps[code.program.turn].kind == ForeignStep::Kind::choose) {
    code.nodes[code.program.turn].run = walk_foreign_code;
  }
}

}  // namespace stance::runtime
