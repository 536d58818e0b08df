// What a picture of a machine shows, whichever language it is then written in. Its texts are printable, not escaped.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "kit/graph/graph.hpp"

namespace stance::graph {

/// The words on an arrow, or a line inside a state.
struct Caption {
  std::string rank = {};  ///< Its priority; empty if the state has just one transition.
  std::string trigger = {};
  std::vector<std::string> details = {};  ///< The guard, broken into lines, and then any remarks.
  model::Trigger kind = model::Trigger::polled;
  std::vector<std::string> actions = {};  ///< Lines below all those. Each action begins with "/ ".
};

struct Shape {
  enum class Kind : std::uint8_t {
    state,
    final_state,
    group,  ///< A state with children.
    list,   ///< Steps without children that follow each other; a whole sequence, if it has no others.
    row,    ///< One of those steps. No arrow touches it.
    global,
    outside,  ///< A state beyond the border of the one that is drawn.
    any,      ///< Stands for a group as the source of arrows that stay inside it.
    initial,
    previous,
    choice,  ///< A `pick` or a `best`.
    fork,
  };

  Kind kind = Kind::state;
  std::string id;
  std::string title = {};
  std::string remark = {};
  std::vector<Caption> lines = {};  ///< A task, actions, deferred events, and transitions that have no arrow.
  std::vector<std::size_t> members = {};
  std::vector<std::size_t> rows = {};  ///< Of a list.
  bool is_region = false;

  bool is_frame() const { return !members.empty(); }
  bool stands_for_states() const {
    return kind == Kind::state || kind == Kind::final_state || kind == Kind::group || kind == Kind::list;
  }
};

struct Arrow {
  std::string id;  ///< Empty for the arrow to an initial state.
  std::size_t from = 0;
  std::size_t to = 0;
  Caption caption = {};
};

struct Diagram {
  std::string title;
  /// The first is the frame around all the others, and is not drawn. A frame's first member is where it is entered.
  std::vector<Shape> shapes;
  std::vector<Arrow> arrows;
};

Diagram diagram_of(const model::Library& library, const model::Machine& machine, const GraphOptions& options = {});

}  // namespace stance::graph
