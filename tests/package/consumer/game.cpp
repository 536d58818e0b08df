#include <iostream>
#include <stance/stance.hpp>

#include "door.hpp"

int main(int argc, char** argv) {
  stance::World world(door_types());
  const auto machine = world.load(argc > 1 ? argv[1] : "door.json");
  if (!machine) {
    std::cerr << machine.error();
    return 1;
  }
  Door door;
  const stance::Entity entity = *world.attach(*machine, door);
  world.send(entity, "push");
  world.tick(1.0 / 60);
  std::cout << world.current_state(entity) << " after " << door.creaks << " creak\n";
}
