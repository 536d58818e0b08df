#include "model/machine.hpp"

#include "syntax/snippet.hpp"

namespace stance::model {

Location location_of(const Expression& expression, const Node& node) {
  return syntax::Snippet(expression.text, expression.where).locate(node.begin, node.end);
}

std::string path_of(const Machine& machine, StateIndex state) {
  std::string path = machine.states[state].name;
  for (StateIndex outer = machine.states[state].parent; outer != root && outer != no_index;
       outer = machine.states[outer].parent) {
    path.insert(0, machine.states[outer].name + ".");
  }
  return path;
}

StateIndex common_ancestor(const Machine& machine, StateIndex first, StateIndex second) {
  StateIndex ancestor = first;
  while (!machine.contains(ancestor, second)) {
    ancestor = machine.states[ancestor].parent;
  }
  return ancestor;
}

}  // namespace stance::model
