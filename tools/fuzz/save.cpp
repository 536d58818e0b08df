// Any bytes are refused with a sound error, or are a world that runs on and can be saved again.
#include "../../tests/live/camp.hpp"
#include "../../tests/live/caravan.hpp"
#include "../../tests/live/errands.hpp"
#include "fuzzing.hpp"

namespace {

const stance::WorldOptions small{.max_entities = 100, .max_messages = 1000, .max_list_items = 10'000};

stance::World camp_world() {
  stance::World world(camp::types(), small);
  camp::load(world);
  return world;
}

/// The tests' own functions for these tasks keep a history, and trust their arguments.
stance::World errands_world() {
  using errands::Point;
  using errands::Tally;
  using errands::Walker;
  using stance::Task;
  using stance::TaskStatus;
  stance::Registry types;
  types.add_vector<Point>();
  types.add<Walker>("Walker")
      .field<&Walker::steps>("steps")
      .task<Tally>(
          "move_to",
          [](Task /*task*/, Tally& /*job*/, std::string_view goal) {
            return goal == "here" ? TaskStatus::success : TaskStatus::running;
          },
          nullptr, [](const Walker* /*walker*/, const Tally& /*job*/) {})
      .task<Tally>("pace", [](Walker& /*walker*/, Tally& done,
                              int count) { return ++done.count < count ? TaskStatus::running : TaskStatus::success; })
      .task("tour",
            [](Task /*task*/, const std::vector<Point>& /*stops*/, Point /*home*/, const std::string& /*name*/) {});
  return errands::world_of(types, small);
}

/// Each fixture has its own game. One world serves for all its inputs, since a restore replaces all of it.
stance::World& world_for(std::string_view save) {
  static stance::World with_values = caravan::empty(small);
  static stance::World with_tasks = errands_world();
  static stance::World plain = camp_world();
  return save.find("Camel") != save.npos ? with_values : save.find("Walker") != save.npos ? with_tasks : plain;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string save = fuzzing::text_of(data, size);
  stance::World& world = world_for(save);
  const std::uint64_t before = world.hash();
  if (const auto restored = world.restore_text(save); !restored) {
    fuzzing::check_error(restored.error());
    fuzzing::require(world.hash() == before, "a refused save changes nothing");
    return 0;
  }
  camp::run(world, 4);
  const std::uint64_t hash = world.hash();
  const auto again = world.restore_text(*world.save_text());
  // A counter that was at its limit has passed it.
  if (again || to_string(again.error()).find("from 0 to") == std::string::npos) {
    fuzzing::require(again && world.hash() == hash, "what was restored can be saved", to_string(again.error()));
  }
  return 0;
}
