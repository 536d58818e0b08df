// Any bytes are refused with a sound error, or are a world that runs on and can be saved again.
#include "../../tests/live/camp.hpp"
#include "fuzzing.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  // One world for all inputs, since a restore replaces all of it.
  static stance::World world = [] {
    stance::World loaded(camp::types(), {.max_entities = 100, .max_messages = 1000});
    camp::load(loaded);
    return loaded;
  }();
  const std::uint64_t before = world.hash();
  if (const auto restored = world.restore_text(fuzzing::text_of(data, size)); !restored) {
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
