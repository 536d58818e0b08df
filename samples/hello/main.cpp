#include <iostream>
#include <stance/stance.hpp>

struct Soldier {
  int health = 100;
  void say(std::string_view line) const { std::cout << "Ann: " << line << '\n'; }
};

int main(int argc, char** argv) {
  stance::Registry types;
  types.add<Soldier>("Soldier").field<&Soldier::health>("health").action<&Soldier::say>("say");

  stance::World world(types);
  const auto guard = world.load(argc > 1 ? argv[1] : "samples/hello/guard.json");
  if (!guard) {
    std::cerr << guard.error();  // Every mistake in the file, with its line and a caret.
    return 1;
  }

  Soldier ann;
  const stance::Entity id = *world.attach(*guard, ann);
  for (int frame = 1; frame <= 600; ++frame) {
    if (frame == 60 || frame == 300) {
      world.send(id, "hit", {{"damage", 40}});
    }
    world.tick(1.0 / 60);
  }
  std::cout << "Ann is in '" << world.current_state(id) << "' with " << ann.health << " health.\n";
}
