// A Program whose instructions are bound to the functions that run them.
#pragma once

#include <memory>
#include <vector>

#include "program/program.hpp"
#include "runtime/strings.hpp"

namespace stance::runtime {

struct Frame;
class Batch;

struct Step;
/// Runs a step for the frame's entity, and returns the step that follows.
using RunOne = const Step* (*)(const Step&, Frame&);
/// Runs a step for the batch's current lanes, and diverts those that do not go on to `next`.
using RunMany = void (*)(const Step&, Batch&);

struct Step {
  RunOne one = nullptr;
  const Step* next = nullptr;
  const Step* jump = nullptr;
  core::Word fixed = 0;  ///< The value of `a`, if that is a constant; for `enter`, the state's rank.
  program::Instruction instruction;
  RunMany many = nullptr;
};

struct Executable {
  program::Program program;
  std::vector<Step> steps;               ///< By address.
  std::vector<program::Column> columns;  ///< Those that the steps name, and that of the objects.
  const model::Machine* machine = nullptr;
  core::Word* uses = nullptr;

  const Step* at(program::Address address) const { return steps.data() + address; }
  bool traced() const { return program.variant == program::Variant::traced; }
};

std::unique_ptr<Executable> make_executable(program::Program program, const model::Machine* machine,
                                            const program::Layout* layout, core::Word* uses, Strings& strings);

}  // namespace stance::runtime
