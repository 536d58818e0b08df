// A Program whose instructions are bound to the functions that run them.
#pragma once

#include <memory>
#include <vector>

#include "program/program.hpp"
#include "runtime/strings.hpp"
#include "runtime/vars.hpp"

namespace stance::runtime {

class Batch;
struct ForeignCode;

/// One instruction, ready to run.
using detail::Node;

/// Runs a node for the batch's current lanes, and diverts those that do not go on to `next`.
using RunMany = void (*)(const Node&, Batch&);

struct Handlers {
  detail::Handler one = nullptr;  ///< Also where Node::run returns to the loop.
  RunMany many = nullptr;
};

struct CallSite {
  const detail::Operand* arguments = nullptr;
  detail::Handler inherited =
      nullptr;  ///< The function's own, if it takes a base that lies `shift` bytes into the object.
  std::size_t shift = 0;
};

struct Executable {
  std::vector<Node> nodes;  ///< These two are by address.
  std::vector<Handlers> handlers;
  core::Word* constants = nullptr;
  core::Word* uses = nullptr;
  const model::Machine* machine = nullptr;
  program::Program program;
  Held held;                         ///< By its constants.
  std::vector<CallSite> call_sites;  ///< By callee.
  std::vector<detail::Operand> arguments;
  std::vector<std::pair<detail::Operand*, std::uint32_t>> hoisted_arguments;  ///< Copies of constants that follow `dt`.
  std::vector<program::Column> columns;        ///< Those that the nodes name, and that of the objects.
  std::shared_ptr<const ForeignCode> foreign;  ///< If it calls another language.

  /// A bit for each of the turn's first nodes that an entity passes when it takes no transition.
  std::uint32_t usual_nodes = 0;

  const Node* at(program::Address address) const { return nodes.data() + address; }
  program::Address address_of(const Node* node) const { return static_cast<program::Address>(node - nodes.data()); }
  const program::Instruction& instruction_of(const Node& node) const { return program.code[address_of(&node)]; }
  const CallSite& site_of(const Node& call) const { return call_sites[instruction_of(call).index]; }
  const Node* after_fault(const Node& node) const { return at(instruction_of(node).on_fault); }

  /// Works out the hoisted values. Nothing may be running.
  void set_dt(core::Word dt);
};

std::unique_ptr<Executable> make_executable(program::Program program, const model::Machine* machine,
                                            const program::Layout* layout, core::Word* uses, Engine& engine);

inline detail::Operand bound(program::Operand operand) {
  const program::Space space = operand.space == program::Space::hoisted ? program::Space::constants : operand.space;
  return {operand.offset, static_cast<std::uint16_t>(operand.is_by_lane() ? 0xFFFF : 0),
          static_cast<std::uint16_t>(space)};
}

}  // namespace stance::runtime
