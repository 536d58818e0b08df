// Evaluating without a trace: no draw, no fault, no change.
#pragma once

#include <memory>
#include <string>

#include "world/host.hpp"

namespace stance::host {

/// Whose expression it is. A scenario's condition has no row.
struct Viewpoint {
  runtime::Row row;
  const runtime::Event* event = nullptr;
};

Result<Value> evaluate(Host& host, const model::Expression& expression, Viewpoint from);
/// Of one of its nodes.
Result<Value> evaluate_part(Host& host, const model::Expression& expression, std::uint32_t node, Viewpoint from);
std::string annotate(Host& host, const model::Expression& expression, Viewpoint from);

/// A scenario's expression, compiled once to be read many times. It is good until the next reload or restore.
class Reading {
 public:
  Reading(Host& host, model::Expression expression);
  Reading(const Reading&) = delete;
  Reading& operator=(const Reading&) = delete;

  const model::Expression& expression() const { return expression_; }
  /// As `evaluate` gives it.
  Result<Value> value() const;

 private:
  Host& host_;
  model::Expression expression_;
  const char* hindrance_;
  model::Machine no_machine_;
  core::Word no_tag_ = 0;
  mutable runtime::Chunk no_chunk_;
  std::unique_ptr<runtime::Executable> code_;
};

/// Runs one of the routines that the entity's machine has for its computed values and invariants, and gives a value of
/// that type.
Result<Value> evaluate_routine(Host& host, runtime::Row row, program::Address routine, core::Type type);

}  // namespace stance::host
