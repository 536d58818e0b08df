#include "tick/guards.hpp"

#include "tick/works.hpp"

namespace bench {
namespace {

struct alignas(64) Guard : GuardBody {
  std::array<std::byte, guard_bytes - sizeof(GuardBody)> rest_of_the_game{};
};

void register_guard(stance::Registry& types) {
  types.add<Intruder>("Intruder").field<&Intruder::x>("x").field<&Intruder::y>("y").action<&Intruder::prowl>("prowl");
  types.add<Guard>("Guard")
      .field<&Guard::post_x>("post_x")
      .field<&Guard::post_y>("post_y")
      .field<&Guard::health>("health")
      .field<&Guard::stamina>("stamina")
      .field<&Guard::ammo>("ammo")
      .field<&Guard::armed>("armed")
      .query<&Guard::distance_to>("distance_to", stance::local)
      .action<&Guard::step_to>("step_to", stance::local)
      .action<&Guard::turn>("turn", stance::local)
      .action<&Guard::shoot>("shoot", stance::local);
}

class StanceGuards final : public WorldContender {
 public:
  StanceGuards(std::size_t count, const stance::WorldOptions& options)
      : WorldContender(registry_with(register_guard), options, "tools/bench/tick/machines/guard.json"),
        guards_(random_guards<Guard>(count)) {
    *world.spawn(*world.machine("intruder"), {.name = "player"});
    for (Guard& guard : guards_) {
      *world.attach(machine, guard);
    }
  }
  std::uint64_t digest() const override { return digest_of_guards(guards_); }

 private:
  std::vector<Guard> guards_;
};

}  // namespace

Entrant stance_guards(std::size_t count, const stance::WorldOptions& options) {
  return std::make_unique<StanceGuards>(count, options);
}

}  // namespace bench
