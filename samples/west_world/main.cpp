// Two objects that the game owns, whose machines talk to each other by messages.
#include <iomanip>
#include <iostream>
#include <stance/stance.hpp>

#include "west_world/miner.hpp"
#include "west_world/partner.hpp"

namespace {

class Narrator final : public stance::Observer {
 public:
  explicit Narrator(const stance::World& world) : world_(world) {}

  void on_log(const stance::LogRecord& log) override {
    std::cout << std::setw(3) << world_.ticks() << "  " << world_.name(log.entity) << ": " << log.text << '\n';
  }

  void on_fault(const stance::Fault& fault) override {
    std::cerr << fault.file << ':' << fault.line << ": " << fault.message << '\n';
  }

 private:
  const stance::World& world_;
};

}  // namespace

int main(int argc, char** argv) {
  stance::Registry types;
  samples::register_miner(types);
  samples::register_partner(types);
  stance::World world(types);
  Narrator narrator(world);
  world.observe(narrator, {.states = false});

  // The miner's definition names the partner's, so hers loads with it.
  const auto miner = world.load(argc > 1 ? argv[1] : WEST_WORLD_DEFINITION);
  const auto partner = miner ? world.machine("partner") : miner;
  if (!partner) {
    std::cerr << partner.error();
    return 1;
  }

  // Each definition finds the other's entity by its name.
  samples::Miner bob;
  samples::Partner ada;
  world.attach(*miner, bob, {.name = "bob"});
  world.attach(*partner, ada, {.name = "ada"});

  for (int second = 0; second < 33; ++second) {
    world.tick(1);
  }
  std::cout << "In the bank: " << bob.money_in_bank << ". Meals: " << ada.meals_cooked << ". Hens: " << ada.hens_caught
            << ".\n";
  return world.fault_count() == 0 ? 0 : 1;
}
