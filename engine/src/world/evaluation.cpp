#include "world/evaluation.hpp"

#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "model/operators.hpp"
#include "runtime/frame.hpp"
#include "runtime/word_values.hpp"
#include "syntax/short_text.hpp"
#include "world/values.hpp"

namespace stance::host {
namespace {

using model::Op;

Result<Value> evaluate_with(Host& host, const runtime::Actor& actor, program::Address routine, core::Type type) {
  runtime::Worker& worker = host.evaluator;
  const runtime::Scratch::Scope scope(worker.scratch);
  worker.now = host.engine.time_of(actor);
  worker.clock = host.engine.main.clock;
  actor.state().effort = 0;
  if (const auto word = host.seal([&] { return runtime::evaluate(actor, routine); })) {
    const core::Word* const words = runtime::InnerFrame::next_registers(worker);
    return to_value(
        host.engine, type,
        core::is_vector(type.kind) ? box(worker, words, program::register_stride, core::width_of(type.kind)) : *word);
  }
  return core::refusal("fault", host.evaluator.last_fault);
}

/// For each node, whether it reads a name that is bound outside it.
std::vector<bool> open_nodes_of(const model::Expression& expression) {
  std::vector<std::uint32_t> outermost;  // The least slot that it reads and does not bind.
  std::vector<bool> is_open;
  for (const model::Node& node : expression.nodes) {
    std::uint32_t slot = node.op == Op::local ? node.index : core::no_index;
    for (const std::uint32_t operand : node.operands) {
      slot = std::min(slot, outermost[operand]);
    }
    outermost.push_back(is_comprehension(node.op) && slot >= node.index ? core::no_index : slot);
    is_open.push_back(outermost.back() != core::no_index || node.op == Op::with_item);
  }
  return is_open;
}

/// For each node, why it cannot be looked at now, or null.
std::vector<const char*> hindrances_of(const model::Expression& expression, Viewpoint from) {
  std::vector<const char*> found;
  for (const model::Node& node : expression.nodes) {
    const char* why = nullptr;
    if (model::role_of(node.op) == model::Role::draw) {
      why = "it depends on chance";
    } else if ((node.op == Op::event_field || node.op == Op::sender) && from.event == nullptr) {
      why = "it depends on the event";
    } else if (node.op == Op::time_in_state && !from.row.in(node.index)) {
      why = "its state is not active";
    }
    for (const std::uint32_t operand : node.operands) {
      why = why != nullptr ? why : found[operand];
    }
    found.push_back(why);
  }
  const std::vector<bool> is_open = open_nodes_of(expression);
  for (std::size_t index = 0; index < found.size(); ++index) {
    found[index] =
        found[index] == nullptr && is_open[index] ? "it depends on a name that is bound around it" : found[index];
  }
  return found;
}

/// `no_machine` stands in for that of a null `pool`, and must outlive the code.
std::unique_ptr<runtime::Executable> compile_for_evaluator(Host& host, const model::Expression& expression,
                                                           const std::vector<std::uint32_t>& nodes, runtime::Pool* pool,
                                                           const model::Machine& no_machine) {
  const program::Layout* const layout = pool != nullptr ? pool->layout.get() : nullptr;
  auto code = runtime::make_executable(
      program::compile_parts(host.engine.library, pool != nullptr ? pool->index : core::no_index, layout, expression,
                             nodes),
      pool != nullptr ? pool->machine.get() : &no_machine, layout, pool != nullptr ? pool->uses.data() : nullptr,
      host.engine);
  host.evaluator.prepare(code->program, nullptr);
  return code;
}

std::vector<Result<Value>> evaluate_nodes(Host& host, const model::Expression& expression, Viewpoint from,
                                          const std::vector<std::uint32_t>& nodes) {
  const std::lock_guard lock(host.evaluator_mutex);
  const model::Machine no_machine;
  core::Word no_tag = 0;
  runtime::Chunk no_chunk;
  no_chunk.tags = &no_tag;
  no_chunk.layout = from.row ? &from.row.layout() : nullptr;

  runtime::Pool* const pool = from.row ? &from.row.pool() : nullptr;
  const std::vector<const char*> hindrances = hindrances_of(expression, from);
  std::vector<std::uint32_t> compiled = nodes;
  std::erase_if(compiled, [&](std::uint32_t node) { return hindrances[node] != nullptr; });
  const auto code = compile_for_evaluator(host, expression, compiled, pool, no_machine);
  const runtime::Actor actor{from.row ? from.row : runtime::Row{&no_chunk, 0}, &host.evaluator, code.get()};
  if (from.event != nullptr) {
    actor.state().event = *from.event;
  }

  std::vector<Result<Value>> results;
  const program::Address* routine = code->program.computed.data();
  for (const std::uint32_t node : nodes) {
    results.push_back(hindrances[node] != nullptr
                          ? core::refusal("no-value", hindrances[node])
                          : evaluate_with(host, actor, *routine++, expression.nodes[node].type));
  }
  return results;
}

/// Whether the text alone does not tell its value.
bool has_value_to_show(const model::Node& node) {
  using model::Role;
  const Op op = node.op;
  const Role role = model::role_of(op);
  // These sum up a vector or a list in what it is compared by.
  static constexpr std::array sums_up{Op::component, Op::item,  Op::column, Op::size,     Op::index_of, Op::first,
                                      Op::last,      Op::sum,   Op::least,  Op::greatest, Op::distance, Op::length,
                                      Op::dot,       Op::cross, Op::angle,  Op::text};
  return core::element_of(node.type).kind != core::Kind::row &&
         (op == Op::constant || (role == Role::ambient && op != Op::self) || role == Role::read ||
          role == Role::query || role == Role::call || is_comprehension(op) ||
          std::find(sums_up.begin(), sums_up.end(), op) != sums_up.end());
}

std::string shown_text(const Host& host, const Result<Value>& value, core::Kind kind) {
  constexpr std::size_t most_items = 8;
  const auto name_of = [&](Entity entity) {
    return entity ? host.engine.name_of(host.engine.directory.find(detail::to_word(entity))) : "none";
  };
  if (!value) {
    return "?";
  }
  const std::string text = syntax::to_short_text(*value, name_of, most_items);
  return kind == core::Kind::string ? core::quote(text) : text;
}

/// Whether a sign stands right before it, so that a value after it would seem to be that of both.
bool is_negated(const model::Expression& expression, std::uint32_t index) {
  return std::any_of(expression.nodes.begin() + index, expression.nodes.end(), [&](const model::Node& node) {
    return (node.op == Op::logical_not || node.op == Op::negate || node.op == Op::vector_negate) &&
           node.operands.front() == index && node.end == expression.nodes[index].end;
  });
}

/// The outermost nodes that read something, in the order of the text; also those in the index of one of them, and in
/// one that is `opened`.
std::vector<std::uint32_t> readings_of(const Host& host, const model::Expression& expression,
                                       const std::vector<bool>& opened) {
  constexpr std::size_t max_readings = 64;
  const std::vector<bool> is_open = open_nodes_of(expression);
  std::vector<bool> inside(expression.nodes.size());
  std::vector<std::uint32_t> found;
  for (auto index = static_cast<std::uint32_t>(inside.size()); index-- > 0;) {
    const model::Node& node = expression.nodes[index];
    const bool is_removed = node.op == Op::literal && node.type.kind == core::Kind::ref && node.bits != 0 &&
                            !host.engine.directory.find(node.bits);
    const bool reads = is_removed || (has_value_to_show(node) && !is_open[index]);
    for (const std::uint32_t operand : node.operands) {
      inside[operand] = (reads && !opened[index]) || inside[index];
    }
    if ((node.op == Op::item || node.op == Op::row_with_key) && !is_open[index]) {
      inside[node.operands.back()] = false;
    }
    if (reads && !inside[index]) {
      found.push_back(index);
    }
  }
  std::sort(found.begin(), found.end(), [&](std::uint32_t a, std::uint32_t b) {
    return std::pair(expression.nodes[a].end, a) < std::pair(expression.nodes[b].end, b);
  });
  found.resize(std::min(found.size(), max_readings));
  return found;
}

}  // namespace

Reading::Reading(Host& host, model::Expression expression)
    : host_(host), expression_(std::move(expression)), hindrance_(hindrances_of(expression_, {}).back()) {
  const std::lock_guard lock(host.evaluator_mutex);
  no_chunk_.tags = &no_tag_;
  if (hindrance_ == nullptr) {
    const auto root = static_cast<std::uint32_t>(expression_.nodes.size() - 1);
    code_ = compile_for_evaluator(host, expression_, {root}, nullptr, no_machine_);
  }
}

Result<Value> Reading::value() const {
  if (hindrance_ != nullptr) {
    return core::refusal("no-value", hindrance_);
  }
  const std::lock_guard lock(host_.evaluator_mutex);
  return evaluate_with(host_, {{&no_chunk_, 0}, &host_.evaluator, code_.get()}, code_->program.computed.front(),
                       expression_.root().type);
}

Result<Value> evaluate_routine(Host& host, runtime::Row row, program::Address routine, core::Type type) {
  const std::lock_guard lock(host.evaluator_mutex);
  return evaluate_with(host, {row, &host.evaluator, row.pool().usual}, routine, type);
}

Result<Value> evaluate(Host& host, const model::Expression& expression, Viewpoint from) {
  return evaluate_part(host, expression, static_cast<std::uint32_t>(expression.nodes.size() - 1), from);
}

Result<Value> evaluate_part(Host& host, const model::Expression& expression, std::uint32_t node, Viewpoint from) {
  return evaluate_nodes(host, expression, from, {node}).front();
}

std::string annotate(Host& host, const model::Expression& expression, Viewpoint from) {
  constexpr int most_looks = 3;
  std::vector<bool> opened(expression.nodes.size());
  std::vector<std::uint32_t> readings;
  std::vector<Result<Value>> values;
  // Where a call or an operation on a list has no value, what it was given tells why.
  bool is_told = false;
  for (int look = 0; look < most_looks && !std::exchange(is_told, true); ++look) {
    readings = readings_of(host, expression, opened);
    values = evaluate_nodes(host, expression, from, readings);
    for (std::size_t index = 0; index < readings.size(); ++index) {
      const model::Role role = model::role_of(expression.nodes[readings[index]].op);
      if (!values[index] && !opened[readings[index]] && (role == model::Role::compound || role == model::Role::call)) {
        opened[readings[index]] = true;
        is_told = false;
      }
    }
  }
  std::string text;
  std::size_t copied = 0;
  for (std::size_t index = 0; index < readings.size(); ++index) {
    const model::Node& node = expression.nodes[readings[index]];
    text.append(expression.text, copied, node.end - copied);
    const std::string value = shown_text(host, values[index], node.type.kind);
    if (is_negated(expression, readings[index])) {
      text += " (" + expression.text.substr(node.begin, node.end - node.begin) + " is " + value + ")";
    } else {
      text += values[index] && core::is_vector(node.type.kind) ? " " + value : " (" + value + ")";
    }
    copied = node.end;
  }
  return text.append(expression.text, copied);
}

}  // namespace stance::host
