// Which states and transitions the runs of many worlds have reached.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "model/library.hpp"
#include "stance/world.hpp"

namespace stance::cli {

/// It counts text: what several machines have from one base or included file, or one machine has twice, is one item.
class Coverage final : public Observer {
 public:
  /// Counts a library's machines in, whether or not they will run.
  void include(const model::Library& library);
  /// Observes this world from now on, and no longer the one before.
  void follow(World& world);

  void on_enter(const StateChange& change) override;
  void on_transition(const TransitionRecord& transition) override;

  /// For each machine and each shared file its counts, and a line for all that was not reached.
  std::string report() const;

 private:
  /// A file, or a definition inside a scenario.
  struct Text {
    std::string title;  ///< Its machine's name, or else its path.
    bool is_machine = false;
    std::set<std::string> users = {};  ///< The machines that have items of it, as keys of `texts_`.
  };

  struct Item {
    std::string text;  ///< Where it is written, as a key of `texts_`.
    bool is_state = false;
    std::string line;  ///< For the report, if it is not reached.
    std::size_t order = 0;
    bool is_reached = false;
  };

  /// A file, an offset in it, and what tells apart the items that one key implies.
  using Place = std::tuple<std::string, std::uint32_t, std::string>;

  /// One world's copy of a machine. It has null for what is not counted.
  struct Use {
    const model::Machine* machine = nullptr;
    std::map<std::string, model::StateIndex, std::less<>> states_by_path;
    std::vector<Item*> states;
    std::vector<Item*> transitions;
  };

  class Counter;

  const Use& use_of(const std::shared_ptr<const model::Machine>& machine);
  const Use& use_of(Entity entity);
  /// The key of the text under which those of `text` are reported.
  const std::string& heading_of(const std::string& text) const;

  const World* world_ = nullptr;
  std::map<std::string, Text> texts_;
  std::map<Place, Item> items_;
  std::size_t worded_ = 0;  ///< Gives Item::order.
  std::unordered_map<std::shared_ptr<const model::Machine>, Use> uses_;
};

}  // namespace stance::cli
