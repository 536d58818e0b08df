// Finds ranges for the cells that hold all that is ever stored in them.
#include <algorithm>
#include <utility>

#include "core/time.hpp"
#include "kit/verify/intervals.hpp"
#include "model/first_values.hpp"
#include "model/keys.hpp"
#include "model/operators.hpp"
#include "runtime/field.hpp"

namespace stance::verify {
namespace {

template <class T>
constexpr Interval range_of_type() {
  return {static_cast<double>(std::numeric_limits<T>::lowest()), static_cast<double>(std::numeric_limits<T>::max())};
}

Interval limits_of(core::Kind kind, core::Storage storage) {
  if (!core::is_number(kind) || storage == core::Storage::none) {
    return kind == core::Kind::floating ? range_of_type<double>() : any_int;
  }
  const Interval limits = runtime::with_storage(storage, [](auto sample) { return range_of_type<decltype(sample)>(); });
  return kind == core::Kind::integer ? Interval{limits.low, std::min(limits.high, any_int.high)} : limits;
}

core::Storage storage_of(const Cells::Cell& cell) {
  return cell.member == nullptr            ? core::Storage::none
         : core::is_vector(cell.type.kind) ? cell.member->components
                                           : cell.member->storage;
}

/// Whether C++ decides what it holds.
bool is_hidden(const Cells::Cell& cell) { return cell.member != nullptr && storage_of(cell) == core::Storage::none; }
bool is_timer(const Cells::Cell& cell) { return cell.var != nullptr && cell.var->is_timer; }

/// Moves an upper end well past where it has got to, so that a sum that keeps growing soon outweighs what is added.
double leap(double high, double limit, core::Kind kind) {
  const double far = high > 0 ? high * 256 : 0;
  return std::max(high, kind != core::Kind::floating && far >= exact_int_limit ? limit : std::min(far, limit));
}

Interval range_of_value(core::Kind measure, const Value& value) {
  if (value.kind() == Value::Kind::string) {
    return exactly(static_cast<double>(value.as_string().size()));
  }
  if (value.kind() == Value::Kind::vec2 || value.kind() == Value::Kind::vec3) {
    const auto [x, y, z] = value.as_vector();
    return range_of_value(measure, Value::list({x, y, value.kind() == Value::Kind::vec3 ? z : y}));
  }
  Interval range = value.kind() == Value::Kind::list ? no_value : exactly(measure, value.as_float());
  for (const Value& item : value.as_list()) {
    range = hull(range, range_of_value(measure, item));
  }
  return or_zero(range);
}

}  // namespace

Intervals::Intervals(const model::Library& library, const Cells& cells, const Premises& premises)
    : library_(library),
      cells_(cells),
      dt_(core::to_flicks(premises.dt)),
      longest_name_(static_cast<double>(premises.longest_name)) {
  for (const Cells::Cell& cell : cells.all()) {
    describe(cell);
  }
  for (const auto& [cell, value] : premises.values) {
    const Interval range = range_of_value(measure_of(cells.all()[cell].type), value);
    widen(ranges_, cell, {.range = range, .size = exactly(static_cast<double>(value.as_list().size()))});
    // A constructor may give a float that no action could store.
    Interval& held = ranges_[2 * std::size_t{cell}];
    held = is_finite(range) ? held : range;
  }
  for (model::MachineIndex index = 0; index < library.machines.size(); ++index) {
    collect_stores(index);
  }
  for (const model::Expression* condition : premises.conditions) {
    collect_store({}, *condition);
  }
  solve();
}

void Intervals::describe(const Cells::Cell& cell) {
  const core::Kind measure = measure_of(cell.type);
  const Estimate anything = anything_of(cell.type);
  const auto index = static_cast<std::uint32_t>(slots_.size() / 2);
  const Interval limits = cell.is_bound                ? anything.range
                          : is_timer(cell)             ? Interval{0, core::max_duration}
                          : index == Cells::time_scale ? Interval{0, core::max_time_scale}
                                                       : limits_of(measure, storage_of(cell));
  slots_.push_back({measure, storage_of(cell), limits});
  slots_.push_back({core::Kind::integer, core::Storage::none, anything.size});
  ranges_.push_back(is_hidden(cell) ? anything.range : no_value);
  ranges_.push_back(is_hidden(cell) ? anything.size : no_value);
  if (cell.var != nullptr) {
    widen(ranges_, index, estimate_literal(cell.var->value));
  } else if (index == Cells::time_scale) {
    widen(ranges_, index, {exactly(1)});
  } else if (cell.member == nullptr && !cell.is_bound) {
    widen(ranges_, index, {});  // An event's field that does not matter is replaced by zero, which must be harmless.
  }
}

void Intervals::collect_store(Standpoint from, const model::Expression& value, std::uint32_t cell) {
  const auto is_call = [](const model::Node& node) { return node.op == model::Op::function; };
  if (cell != model::no_index || std::any_of(value.nodes.begin(), value.nodes.end(), is_call)) {
    stores_.push_back({from, &value, cell});
  }
}

void Intervals::collect_stores(Standpoint from, const model::Action& action) {
  using model::ActionKind;
  const bool binds = action.kind == ActionKind::let || action.kind == ActionKind::loop;
  collect_store(from, action.value,
                action.kind == ActionKind::assign       ? cells_.of_place(from.machine, action.place)
                : action.kind == ActionKind::scale_time ? Cells::time_scale
                : binds                                 ? cells_.of_name(action.bound)
                                                        : model::no_index);
  collect_store(from, action.delay);
  for (std::uint32_t index = 0; index < action.arguments.size() && action.kind != ActionKind::log; ++index) {
    std::uint32_t cell = model::no_index;
    if (!action.places.empty()) {
      for_each_place_given(library_, action, action.places[index], [&](model::MachineIndex of, model::Place own) {
        collect_store(from, action.arguments[index], cells_.of_place(of, own));
      });
      continue;
    }
    if (action.kind == ActionKind::run) {
      cell = cells_.of_name(library_.machines[from.machine]->actions[action.index].parameters[index]);
    } else if (model::form_of(action.kind).posts_event) {
      cell = cells_.of_field(action.index, index);
    }
    collect_store(from, action.arguments[index], cell);
  }
}

void Intervals::collect_stores(model::MachineIndex index) {
  const model::Machine& machine = *library_.machines[index];
  for_each_action(machine, [&](const model::Action& action, model::Site site) {
    collect_stores(standpoint_of(library_, index, site), action);
  });
  for (const auto* values : {&machine.computed, &machine.functions}) {
    for (const model::Computed& computed : *values) {
      collect_store({index}, computed.value);
    }
  }
  for (const model::Expression& invariant : machine.invariants) {
    collect_store({index}, invariant);
  }
  for (const model::Expression& goal : machine.always_reachable) {
    collect_store({index}, goal);
  }
  for (const model::Transition& transition : machine.transitions) {
    const Standpoint from{index, transition.source, &transition};
    collect_store(from, transition.duration);
    for_each_condition(transition, [&](const model::Expression& condition) { collect_store(from, condition); });
  }
}

bool Intervals::fits(std::uint32_t cell, const Estimate& value) const {
  const Cells::Cell& described = cells_.all()[cell];
  if (is_hidden(described) && described.type.kind == core::Kind::list) {
    return false;  // A std::array takes only one size.
  }
  const Slot& slot = slots_[2 * std::size_t{cell}];
  const Interval limits = is_hidden(described) ? range_of_type<float>() : slot.limits;
  const bool is_above_low = is_timer(described) ? std::isfinite(value.range.low) : value.range.low >= limits.low;
  return slot.kind != core::Kind::floating || (is_above_low && value.range.high <= limits.high);
}

void Intervals::widen(std::vector<Interval>& ranges, std::uint32_t cell, const Estimate& value) const {
  const auto put = [&](std::size_t index, Interval range) {
    const Slot& slot = slots_[index];
    const auto store = [&](double number) {
      const double clamped = std::clamp(number, slot.limits.low, slot.limits.high);
      return slot.storage == core::Storage::f32 ? core::as_float(core::floats::to_single({core::from_float(clamped)}))
                                                : clamped;
    };
    const Interval stored = {store(range.low), store(range.high)};
    ranges[index] = hull(ranges[index], slot.kind == core::Kind::nothing ? any_int : stored);
  };
  const bool runs_down = is_timer(cells_.all()[cell]);
  put(2 * std::size_t{cell},
      runs_down ? Interval{0, core::to_seconds(core::to_flicks(std::min(value.range.high, core::max_duration)))}
                : value.range);
  put(2 * std::size_t{cell} + 1, value.size);
}

std::vector<Interval> Intervals::after_stores(std::vector<Interval> ranges) {
  for (const auto& [from, value, cell] : stores_) {
    const std::vector<Estimate> known = estimate(from, *value);
    if (cell != model::no_index) {
      widen(ranges, cell, known.back());
    }
    for (const model::Node& node : value->nodes) {
      if (node.op != model::Op::function) {
        continue;
      }
      for (const Cells::Formula called : cells_.computed_by(from, *value, node)) {
        for (std::size_t place = 1; place < node.operands.size(); ++place) {
          widen(ranges, cells_.of_name(called.computed->parameters[place - 1]), known[node.operands[place]]);
        }
      }
    }
  }
  computed_.clear();  // The caller is about to change what they were worked out from.
  return ranges;
}

/// Widens until nothing grows any more, and then takes back what the leaps overshot.
void Intervals::solve() {
  constexpr int careful_rounds = 4;
  constexpr int careful_rounds_for_names = 100;  // If they leapt with a var that they feed, the two would never stop.
  constexpr int leaping_rounds = 200;
  constexpr int narrowing_rounds = 10;
  const std::vector<Interval> initial = ranges_;
  for (int round = 0;; ++round) {
    std::vector<Interval> next = after_stores(ranges_);
    if (next == ranges_) {
      break;
    }
    for (std::size_t index = 0; index < next.size(); ++index) {
      const Slot& slot = slots_[index];
      Interval& range = next[index];
      if (round >= (cells_.all()[index / 2].is_bound ? careful_rounds_for_names : careful_rounds)) {
        range.high = range.high > ranges_[index].high ? leap(range.high, slot.limits.high, slot.kind) : range.high;
        range.low = range.low < ranges_[index].low ? -leap(-range.low, -slot.limits.low, slot.kind) : range.low;
      }
      range = round >= leaping_rounds ? hull(range, slot.limits) : range;
    }
    ranges_ = std::move(next);
  }
  for (int round = 0; round < narrowing_rounds; ++round) {
    std::vector<Interval> next = after_stores(initial);
    if (std::exchange(ranges_, next) == next) {
      break;
    }
  }
}

}  // namespace stance::verify
