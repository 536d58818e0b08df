#include "kit/graph/diagram.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "kit/graph/captions.hpp"
#include "kit/graph/view.hpp"
#include "kit/wording/wording.hpp"
#include "model/moves.hpp"

namespace stance::graph {
namespace {

using model::StateIndex;
using model::Transition;

constexpr std::size_t longest_deed = 36;  // bytes

class DiagramBuilder {
 public:
  DiagramBuilder(const model::Library& library, const model::Machine& machine, const GraphOptions& options)
      : library_(library),
        machine_(machine),
        view_(machine, options),
        captions_(library, machine, view_, options.actions) {}

  Diagram build() {
    const StateIndex focus = view_.focus();
    diagram_.title =
        fit_for_picture(machine_.name + (focus != model::root ? ": " + model::path_of(machine_, focus) : ""));
    // States come first, so that each has its own number as a shape.
    for (StateIndex index = 0; index < machine_.states.size(); ++index) {
      diagram_.shapes.push_back(
          {kind_of(index), "s" + std::to_string(index), fit_for_picture(machine_.states[index].name)});
      diagram_.shapes.back().is_region = machine_.is_region(index);
    }
    for (StateIndex index = 0; index < machine_.states.size(); ++index) {
      if (view_.is_shown(index) && !view_.is_folded(index)) {
        add_children(index);
      }
    }
    const model::State& top = machine_.states[model::root];
    if (focus != model::root) {
      diagram_.shapes.front().members.push_back(focus);
    } else if (top.children.empty() || !(top.transitions.empty() && top.defers.empty() && top.enter.empty() &&
                                         top.update.empty() && top.exit.empty())) {
      global_ = add(model::root, {Shape::Kind::global, "s0", "global"});
    }
    for (StateIndex index = 0; index < machine_.states.size(); ++index) {
      view_.is_shown(index) ? add_contents(index) : add_crossings(index);
    }
    for (Arrow& arrow : diagram_.arrows) {
      join_lists(arrow);
    }
    return std::move(diagram_);
  }

 private:
  Shape::Kind kind_of(StateIndex index) const {
    const model::State& state = machine_.states[index];
    if (is_row(index)) {
      return Shape::Kind::row;
    }
    if (state.children.empty() || view_.is_folded(index)) {
      return state.final ? Shape::Kind::final_state : Shape::Kind::state;
    }
    const bool is_flat = index + 1 + state.children.size() == state.end;
    return index != model::root && is_sequence(index) && is_flat ? Shape::Kind::list : Shape::Kind::group;
  }

  bool is_sequence(StateIndex index) const { return machine_.states[index].sequence != model::State::Sequence::no; }
  bool is_row(StateIndex index) const {
    return index != view_.focus() && view_.is_shown(index) && machine_.states[index].children.empty() &&
           is_sequence(machine_.states[index].parent);
  }
  /// The shape that is laid out for it.
  std::size_t box_of(StateIndex index) const { return is_row(index) ? list_of_row_.at(index) : index; }

  /// An arrow goes to and from a list as a whole, so its words name the row.
  void join_lists(Arrow& arrow) const {
    if (const Shape& row = diagram_.shapes[arrow.to]; row.kind == Shape::Kind::row) {
      name_target(arrow.caption, row.title);
      arrow.to = list_of_row_.at(arrow.to);
    }
    if (const Shape& row = diagram_.shapes[arrow.from]; row.kind == Shape::Kind::row) {
      name_source(arrow.caption, "in " + row.title);
      arrow.from = list_of_row_.at(arrow.from);
    }
  }

  void add_steps(StateIndex index) {
    const model::State& state = machine_.states[index];
    const bool is_list = diagram_.shapes[index].kind == Shape::Kind::list;
    if (!is_list) {
      diagram_.arrows.push_back({"", shared(index, Shape::Kind::initial, "initial"), state.initial});
    }
    std::size_t list = index;
    for (const StateIndex step : state.children) {
      if (!is_row(step)) {
        diagram_.shapes[index].members.push_back(step);
        list = index;
        continue;
      }
      if (list == index && !is_list) {
        list = add(index, {Shape::Kind::list, "l" + std::to_string(step)});
      }
      diagram_.shapes[list].rows.push_back(step);
      list_of_row_[step] = list;
    }
    if (!is_list) {
      diagram_.arrows.back().to = box_of(state.initial);
    }
  }

  std::size_t add(StateIndex frame, Shape shape) {
    diagram_.shapes[frame].members.push_back(diagram_.shapes.size());
    diagram_.shapes.push_back(std::move(shape));
    return diagram_.shapes.size() - 1;
  }

  /// The one shape of that kind in a frame.
  std::size_t shared(StateIndex frame, Shape::Kind kind, const std::string& title) {
    const auto [entry, is_new] = shared_.try_emplace({frame, kind});
    if (is_new) {
      entry->second = add(frame, {kind, title + std::to_string(frame), title});
    }
    return entry->second;
  }

  void add_children(StateIndex index) {
    const model::State& state = machine_.states[index];
    if (is_sequence(index)) {
      add_steps(index);
      return;
    }
    std::vector<StateIndex> children = state.children;
    if (state.initial != model::no_index) {
      diagram_.arrows.push_back({"", shared(index, Shape::Kind::initial, "initial"), state.initial});
      // The order of the file is the author's own idea of the flow, and the layout does best when it starts from that.
      std::stable_sort(children.begin(), children.end(), [&](StateIndex left, StateIndex right) {
        return std::pair(left != state.initial, machine_.states[left].where.offset) <
               std::pair(right != state.initial, machine_.states[right].where.offset);
      });
    }
    std::vector<std::size_t>& members = diagram_.shapes[index].members;
    members.insert(members.end(), children.begin(), children.end());
  }

  void add_line(StateIndex state, Caption caption) {
    diagram_.shapes[state == model::root ? global_ : state].lines.push_back(std::move(caption));
  }

  void add_block(StateIndex index, const char* key, const model::Actions& actions) {
    std::vector<std::string> lines = captions_.lines_of(actions);
    if (!lines.empty()) {
      const bool fits_beside = lines.size() == 1;
      lines.front() = (fits_beside ? std::string(key) + " " : "") + lines.front();
      add_line(index, {.trigger = fits_beside ? "" : key, .actions = std::move(lines)});
    }
  }

  /// For a state that is not drawn in full. Its ranks would mean nothing without its other transitions.
  void add_crossings(StateIndex index) {
    for (const model::TransitionIndex number : machine_.states[index].transitions) {
      add_crossing(number);
    }
  }

  void add_crossing(model::TransitionIndex number) {
    const Transition& transition = machine_.transitions[number];
    if (transition.shorthand == model::Shorthand::none) {
      return transition.has_target()
                 ? add_arrows(transition, "t" + std::to_string(number), captions_.caption_of(transition))
                 : void();
    }
    Caption caption = captions_.caption_of_shorthand(transition);
    caption.trigger = transition.shorthand == model::Shorthand::done ? "when done" : "";
    add_arrows(transition, "t" + std::to_string(number), std::move(caption));
  }

  void add_contents(StateIndex index) {
    const model::State& state = machine_.states[index];
    if (machine_.is_region(index)) {  // A layout may put regions in any order.
      diagram_.shapes[index].remark = "region " + std::to_string(place_among_siblings(machine_, index) + 1);
    }
    if (view_.is_folded(index)) {
      const std::size_t hidden = state.end - index - 1;
      std::string& remark = diagram_.shapes[index].remark;
      remark +=
          (remark.empty() ? "" : ", ") + std::to_string(hidden) + (hidden == 1 ? " state inside" : " states inside");
    }
    if (captions_.has_actions()) {
      add_block(index, "enter", state.enter);
      add_block(index, "update", state.update);
      add_block(index, "exit", state.exit);
    } else if (is_row(index) && !state.enter.empty()) {
      diagram_.shapes[index].remark =
          fit_for_picture(wording::action_text(library_, state.enter.front()), longest_deed) +
          (state.enter.size() > 1 ? ", ..." : "");
    }
    if (!state.task.empty()) {
      add_line(index, {"", "", caption_lines("task " + fit_for_picture(state.task_text))});
    }
    const auto own = std::count_if(
        state.transitions.begin(), state.transitions.end(),
        [&](model::TransitionIndex each) { return machine_.transitions[each].shorthand == model::Shorthand::none; });
    for (const model::TransitionIndex number : state.transitions) {
      const Transition& transition = machine_.transitions[number];
      if (transition.shorthand != model::Shorthand::none) {
        index == view_.focus() ? add_crossing(number) : add_shorthand(transition, number);
        continue;
      }
      Caption caption = captions_.caption_of(transition);
      caption.rank = own > 1 ? std::to_string(number - state.transitions.front() + 1) : "";
      if (stays_in_list(transition)) {
        name_target(caption, diagram_.shapes[transition.targets.front()].title);
        add_line(index, std::move(caption));
      } else if (transition.has_target()) {
        add_arrows(transition, "t" + std::to_string(number), std::move(caption));
      } else {
        add_line(index, std::move(caption));
      }
    }
    for (const model::EventIndex event : state.defers) {
      add_line(index, {"", "defers " + fit_for_picture(library_.events[event].name), {}, model::Trigger::event});
    }
  }

  bool stays_in_list(const Transition& transition) const {
    return transition.targets.size() == 1 && (is_row(transition.source) || is_row(transition.targets.front())) &&
           box_of(transition.source) == box_of(transition.targets.front());
  }

  /// A step leads to the one below it, which needs no arrow inside a list.
  void add_shorthand(const Transition& transition, model::TransitionIndex number) {
    const StateIndex step = transition.source;
    const StateIndex target = transition.targets.front();
    const std::string id = "t" + std::to_string(number);
    Caption caption = captions_.caption_of_shorthand(transition);
    if (transition.shorthand == model::Shorthand::skip) {
      const StateIndex sequence = machine_.states[step].parent;
      const std::size_t holder = sequence == model::root ? box_of(step) : sequence;
      if (shows_skip_.insert(holder).second) {
        diagram_.shapes[holder].lines.push_back(std::move(caption));
      }
      return;
    }
    if (stays_in_list(transition)) {
      if (target <= step) {
        name_target(caption, diagram_.shapes[target].title);
      }
    } else if (!is_row(step)) {
      caption.trigger = transition.shorthand == model::Shorthand::done ? "when done" : "";
      diagram_.arrows.push_back(
          {id, tail_for(step, target == step), is_row(target) ? box_of(target) : head_for(target, step), caption});
    } else if (has_arrow_.insert({step, target}).second) {
      diagram_.arrows.push_back({id, box_of(step), box_of(target), {.kind = caption.kind}});
    }
    if (is_row(step) && !(caption.trigger.empty() && caption.details.empty())) {
      add_line(step, std::move(caption));
    }
  }

  /// A state beyond the border is drawn once an arrow needs it.
  std::size_t outside(StateIndex state) {
    const auto [entry, is_new] = shared_.try_emplace({state, Shape::Kind::outside});
    if (is_new) {
      entry->second = add(model::root, {Shape::Kind::outside, "s" + std::to_string(state), captions_.name_of(state)});
    }
    return entry->second;
  }

  /// A layout cannot join a frame to what is inside it, so a shape in the frame stands in.
  std::size_t tail_for(StateIndex source, bool stays_inside) {
    if (!view_.is_inside(source)) {
      return outside(source);
    }
    if (source == model::root) {
      return global_;
    }
    return stays_inside && diagram_.shapes[source].is_frame() ? shared(source, Shape::Kind::any, "any") : source;
  }

  std::size_t head_for(StateIndex target, StateIndex tail_state) {
    if (!view_.is_inside(target)) {
      return outside(target);
    }
    std::size_t head = target;
    while (machine_.contains(target, tail_state) && diagram_.shapes[head].is_frame()) {
      head = diagram_.shapes[head].members.front();
    }
    return head;
  }

  /// The frame for the shapes that a transition of `source` needs.
  StateIndex frame_around(StateIndex source) const {
    StateIndex around = trail_owner(machine_, source);
    if (diagram_.shapes[around].kind == Shape::Kind::list) {
      around = machine_.states[around].parent;  // A list has room only for its rows.
    }
    return view_.is_inside(source) && view_.is_inside(around) ? around : model::root;
  }

  /// What a state around the focus has for leaving it is drawn from the focus, which has it too.
  StateIndex drawn_source(const Transition& transition, const std::vector<Head>& heads) const {
    const bool only_leaves =
        !view_.is_inside(transition.source) &&
        std::none_of(heads.begin(), heads.end(), [&](const Head& head) { return view_.is_inside(head.state); });
    return only_leaves ? view_.focus() : view_.drawn_as(transition.source);
  }

  void add_arrows(const Transition& transition, const std::string& id, Caption caption) {
    const std::vector<Head> heads = captions_.heads_of(transition);
    if (transition.to_previous ? !view_.shows(transition, {}) : heads.empty()) {
      return;
    }
    const StateIndex source = drawn_source(transition, heads);
    if (source != transition.source) {
      name_source(caption, "in " + captions_.name_of(transition.source));
    }
    const StateIndex around = frame_around(source);
    if (transition.to_previous) {
      const std::size_t previous = shared(around, Shape::Kind::previous, "previous");
      diagram_.arrows.push_back({id, tail_for(source, false), previous, std::move(caption)});
      return;
    }
    if (heads.size() == 1 && transition.pick.empty()) {
      const StateIndex target = heads.front().state;
      const bool are_nested = machine_.contains(source, target) || machine_.contains(target, source);
      const std::size_t tail = tail_for(source, are_nested && view_.is_inside(target));
      caption.details.insert(caption.details.end(), heads.front().words.begin(), heads.front().words.end());
      diagram_.arrows.push_back({id, tail, head_for(target, source), std::move(caption)});
      return;
    }
    const std::size_t junction = add(around, {transition.pick.empty() ? Shape::Kind::fork : Shape::Kind::choice,
                                              "j" + id, transition.is_best ? "best" : "pick"});
    diagram_.arrows.push_back({id, tail_for(source, false), junction, std::move(caption)});
    std::size_t count = 0;
    for (const Head& head : heads) {
      diagram_.arrows.push_back({id + "_" + std::to_string(++count),
                                 junction,
                                 head_for(head.state, around),
                                 {"", "", head.words, transition.trigger}});
    }
  }

  const model::Library& library_;
  const model::Machine& machine_;
  View view_;
  Captions captions_;
  Diagram diagram_;
  std::size_t global_ = 0;
  std::map<std::pair<StateIndex, Shape::Kind>, std::size_t> shared_;
  std::map<std::size_t, std::size_t> list_of_row_;
  std::set<std::size_t> shows_skip_;
  std::set<std::pair<StateIndex, StateIndex>> has_arrow_;  ///< From a row to the next step.
};

}  // namespace

Diagram diagram_of(const model::Library& library, const model::Machine& machine, const GraphOptions& options) {
  return DiagramBuilder(library, machine, options).build();
}

}  // namespace stance::graph
