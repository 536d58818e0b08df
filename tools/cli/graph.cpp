// stance graph
#include "kit/graph/graph.hpp"

#include <fstream>

#include "cli/command.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "core/types.hpp"
#include "kit/scenario/scenario.hpp"

namespace stance::cli {
namespace {

class GraphCommand final : public Command {
 public:
  GraphCommand()
      : Command("graph", "Draw a machine as Graphviz DOT, Mermaid or SVG",
                "  stance graph definitions/miner.json -o miner.svg\n"
                "  stance graph definitions/star_game/player.json --format mermaid\n"
                "  stance graph definitions/star_game/player.json --depth 1 --actions") {
    options.argument("FILE", file_, "A definition, or a scenario");
    options.choice("--format", {"dot", "mermaid", "svg"}, format_, "By default, as the output's name says, or dot");
    options.output("-o,--output", scenario::OutputKind::picture, output_, "Write there, and not to standard output");
    options.text("--machine", "NAME", machine_, "Which of a scenario's machines to draw");
    options.choice("--direction", {"down", "right"}, direction_, "Which way the arrows mostly go; by default, down");
    options.text("--state", "NAME", state_, "Draw only this state, and the transitions that cross its border");
    options.whole("--depth", depth_, "Draw this many levels of states, and fold those below", 1);
    options.flag("--actions", actions_, "Show the actions of states and transitions");
  }

  Status run(const Registry& types, Console& console) override {
    const Result<std::string> picture = draw(types);
    if (!picture) {
      return report(console, picture.error());
    }
    if (output_.empty()) {
      console.print(*picture);
      return Status::ok;
    }
    std::ofstream file(core::to_native(output_), std::ios::binary);
    file << *picture;
    file.close();
    return file ? Status::ok : report(console, wrong_call("cannot write " + core::quote(output_)));
  }

 private:
  Result<std::string> format() const {
    if (!format_.empty()) {
      return format_;
    }
    if (output_.empty() || output_.ends_with(".dot") || output_.ends_with(".gv")) {
      return std::string("dot");
    }
    if (output_.ends_with(".svg") || output_.ends_with(".mmd")) {
      return std::string(output_.ends_with(".svg") ? "svg" : "mermaid");
    }
    return wrong_call("the name " + core::quote(output_) + " does not tell the format",
                      "end it in .svg, .dot or .mmd, or give --format");
  }

  Result<const model::Machine*> choose(const model::Loaded& loaded) const {
    if (machine_.empty() && loaded.machines.size() == 1) {
      return loaded.library.machines[loaded.machines.front()].get();
    }
    std::string names;
    for (const auto& machine : loaded.library.machines) {
      if (machine->name == machine_) {
        return machine.get();
      }
      names += (names.empty() ? "" : ", ") + core::quote(machine->name);
    }
    return wrong_call(machine_.empty() ? "say which machine to draw" : "no machine is named " + core::quote(machine_),
                      "--machine takes one of: " + names);
  }

  Result<std::string> draw(const Registry& types) const {
    const Result<std::string> language = format();
    if (!language) {
      return language.error();
    }
    const Result<scenario::Scenario> read = scenario::read_for_loading(file_);
    if (!read) {
      return read.error();
    }
    const auto chosen = scenario::types_for(*read, types, manifest);
    const Result<model::Loaded> loaded =
        chosen ? model::load(model::empty_library(*chosen), read->machines, scenario::read_from_disk) : chosen.error();
    const Result<const model::Machine*> machine = loaded ? choose(*loaded) : loaded.error();
    if (!machine) {
      return machine.error();
    }
    const Result<model::StateIndex> state =
        state_.empty() || state_ == "global" ? model::root : model::find_state(**machine, state_);
    if (!state) {
      const Diagnostic& cause = state.error().diagnostics.front();
      return wrong_call("--state: " + cause.message, cause.help);
    }
    graph::GraphOptions style{.left_to_right = direction_ == "right", .state = *state, .actions = actions_};
    style.depth = depth_.value_or(style.depth);
    if (*language == "mermaid") {
      return graph::to_mermaid(loaded->library, **machine, style);
    }
    const std::string dot = graph::to_dot(loaded->library, **machine, style);
    return *language == "svg" ? graph::to_svg(dot) : dot;
  }

  std::string file_;
  std::string format_;
  std::string output_;
  std::string machine_;
  std::string direction_;
  std::string state_;
  std::optional<std::uint64_t> depth_;
  bool actions_ = false;
};

}  // namespace

std::unique_ptr<Command> make_graph_command() { return std::make_unique<GraphCommand>(); }

}  // namespace stance::cli
