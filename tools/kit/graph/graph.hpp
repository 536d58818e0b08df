// A machine as a picture.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <limits>
#include <string>

#include "model/library.hpp"
#include "stance/result.hpp"

namespace stance::graph {

struct GraphOptions {
  bool left_to_right = false;             ///< Else top to bottom.
  model::StateIndex state = model::root;  ///< Only its inside is drawn, and the transitions that cross its border.
  /// Levels of states below that one. The last are drawn without their children.
  std::uint64_t depth = std::numeric_limits<std::uint64_t>::max();
  bool actions = false;
};

/// In the SVG, state 3 has the id "s3", and the arrows of transition 5 have "t5", "t5_1" and so on. A step
/// in a list has the class "step", and transitions within a list have no arrows.
std::string to_dot(const model::Library& library, const model::Machine& machine, const GraphOptions& options = {});
std::string to_mermaid(const model::Library& library, const model::Machine& machine, const GraphOptions& options = {});

struct LayoutOptions {
  std::string program = "dot";  ///< Looked for on PATH.
  std::chrono::seconds patience{60};
  const std::atomic<bool>* cancel = nullptr;  ///< Another thread may set it.
};

/// Lays DOT out as SVG, by running Graphviz. No shell is involved.
Result<std::string> to_svg(const std::string& dot, const LayoutOptions& options = {});

}  // namespace stance::graph
