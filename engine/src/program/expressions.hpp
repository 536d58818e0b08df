#pragma once

#include <optional>

#include "program/unit.hpp"

namespace stance::program {

/// Compiles one expression. Each function may use the registers from `free` on.
class ExpressionCompiler {
 public:
  ExpressionCompiler(Unit& unit, const model::Expression& expression, Label on_fault);

  std::uint32_t root() const { return static_cast<std::uint32_t>(expression_.nodes.size() - 1); }

  /// Where the node's value then is: in register `free`, or where it already lay.
  Operand value(std::uint32_t node, std::uint32_t free);
  void value_into(Operand out, std::uint32_t node, std::uint32_t free);
  /// Goes to `target` if the node is `when`.
  void branch(std::uint32_t node, bool when, Label target, std::uint32_t free);

  /// The node's value, if it is known now and is no string.
  std::optional<Word> known(std::uint32_t node) const;
  /// The member that the node reads straight from this entity's object, if it does.
  const core::Member* direct_field(std::uint32_t node) const;

 private:
  const model::Node& at(std::uint32_t node) const { return expression_.nodes[node]; }
  bool is_link(std::uint32_t node) const;
  std::optional<Operand> in_place(std::uint32_t node);
  const model::Expression* inlined(const model::Node& node) const;

  void emit(const Instruction& instruction) { unit_.out.emit(instruction, on_fault_); }
  void start(Operand out, std::uint32_t node, std::uint32_t free);
  void link(Operand out, const model::Node& node, Operand first, std::uint32_t free);
  void read_own(Operand out, std::uint32_t node, std::uint32_t free);
  void function(Operand out, const model::Node& node, std::uint32_t free);
  void event_field(Operand out, const model::Node& node);
  void logic(std::uint32_t node, bool when, Label target, std::uint32_t free);
  void compare(const model::Node& node, std::optional<Operand> first, bool when, Label target, std::uint32_t free);
  bool compare_age(const model::Node& node, bool when, Label target);
  std::optional<Operand> shared(std::uint32_t node);
  Instruction reading(Operand out, const model::Node& node, Operand ref) const;
  bool compare_field(const model::Node& node, bool when, Label target, std::uint32_t free);

  Unit& unit_;
  const model::Expression& expression_;
  Label on_fault_;
};

/// A routine that leaves the expression's value in register 0; exit_done if it is empty.
Label compile_routine(Unit& unit, const model::Expression& expression);

}  // namespace stance::program
