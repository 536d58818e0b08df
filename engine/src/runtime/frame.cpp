#include "runtime/frame.hpp"

#include <algorithm>
#include <bit>

namespace stance::runtime {
namespace {

/// Nested frames share the registers' memory: each has one word of every register, as a lane has in a batch.
Word* registers_of(const Actor& actor) {
  return actor.worker->registers.data() + program::register_stride + actor.worker->depth;
}

Address run_frame(Frame& frame, Address routine) {
  ++frame.worker->depth;
  const Step* const step = frame.follow(routine);
  --frame.worker->depth;
  return static_cast<Address>(step - frame.code->at(0));
}

void append(Lanes& to, Lanes lanes) {
  std::copy(lanes.begin(), lanes.end(), to.end());
  to.size += lanes.size;
}

}  // namespace

void Frame::report(const Step& step, std::size_t at, std::string_view message) const {
  worker->fault(culprit ? culprit : at_lane(at), code->program.sites[step.instruction.site], message);
}

Address run(const Actor& actor, Address routine) {
  if (actor.is_lost()) {
    return program::exit_failed;
  }
  if (routine < program::first_address) {
    return routine;
  }
  Frame frame(actor, registers_of(actor) - actor.lane);
  return run_frame(frame, routine);
}

void run_turns(Worker& worker, Chunk& chunk) {
  const Executable& code = *chunk.pool->usual;
  Frame frame({{&chunk, 0}, &worker, &code}, nullptr);
  Word* const registers = registers_of(frame);
  for (std::uint32_t first = 0; first < chunk.size; first += 64) {
    for (std::uint64_t rest = chunk.awake[first / 64]; rest != 0; rest &= rest - 1) {
      frame.lane = first + static_cast<std::uint32_t>(std::countr_zero(rest));
      frame.spaces[static_cast<std::size_t>(program::Space::registers)] = registers - frame.lane;
      // An entity before it may have detached it.
      if (chunk.watched == 0 && frame.is_awake()) [[likely]] {
        run_frame(frame, code.program.turn);
      } else {
        const Actor actor = actor_of(worker, {&chunk, frame.lane});
        run(actor, actor.code->program.turn);
      }
    }
  }
}

std::optional<Word> evaluate(const Actor& actor, Address routine, Row culprit) {
  if (actor.worker->depth >= Worker::max_depth) {
    actor.worker->fault(culprit ? culprit : Row{actor.chunk, actor.lane}, actor.machine().where,
                        "C++ and computed values call each other without end");
    return std::nullopt;
  }
  Word* const result = registers_of(actor);
  Frame frame(actor, result - actor.lane);
  frame.culprit = culprit;
  if (actor.has(flag::gone) || run_frame(frame, routine) == program::exit_failed) {
    return std::nullopt;
  }
  return *result;
}

Batch::Batch(const Actor& actor)
    : frame(actor, actor.worker->batch_registers.data()), first_step_(actor.code->at(program::first_address)) {}

/// The parked lists are few, and sorted so that the one furthest behind is last.
void Batch::park(const Step* to, Lanes lanes) {
  if (to < first_step_) {
    append(again_, lanes);
    frame.worker->give_back(lanes);
    return;
  }
  std::vector<Parked>& parked = frame.worker->parked;
  auto place = parked.end();
  while (place[-1].step < to) {
    --place;
  }
  if (place[-1].step == to) {
    append(place[-1].lanes, lanes);
    frame.worker->give_back(lanes);
  } else if (place == parked.end()) {
    parked.push_back({to, lanes});
  } else {
    parked.insert(place, {to, lanes});
  }
}

void Batch::split(const Step* to) {
  Lanes leaving = frame.worker->take_list();
  leaving.size = frame.worker->list_maker.split(current.items, current.size, verdicts, leaving.items);
  current.size -= leaving.size;
  divert(to, leaving);
}

void Batch::divert_one(const Step* to, std::uint16_t lane) {
  Lanes one = frame.worker->take_list();
  one.items[one.size++] = lane;
  divert(to, one);
}

Lanes Batch::run(Address routine, Lanes lanes) {
  std::vector<Parked>& parked = frame.worker->parked;
  again_ = frame.worker->take_list();
  // It ends every search, and hides the lists of a batch that this one runs inside.
  const Step* const past_the_code = frame.code->steps.data() + frame.code->steps.size();
  parked.push_back({past_the_code, {}});
  divert(frame.code->at(routine), lanes);
  while (parked.back().step != past_the_code) {
    const Step* step = parked.back().step;
    current = parked.back().lanes;
    parked.pop_back();
    do {
      frame.worker->look_ahead.fetch_portion();
      step->many(*step, *this);
      step = step->next;
    } while (current.size > 0 && step >= first_step_ && step < parked.back().step);
    divert(step, current);
  }
  parked.pop_back();
  return again_;
}

}  // namespace stance::runtime
