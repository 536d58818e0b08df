// machines/guard.json as nested State classes: a guard has a current state on each level, and outer ones act first.
#include "tick/guards.hpp"
#include "tick/state_classes.hpp"
#include "tick/works.hpp"

namespace bench {
namespace {

constexpr float sight = 30;
constexpr float out_of_sight = 36;
constexpr float near = 22;
constexpr float reach = 16;
constexpr float walk = 0.5F;
constexpr float run = 1;
constexpr std::int32_t moment = 7;  // ticks
constexpr std::size_t levels = 4;

struct Scene {
  Intruder player;
  std::int32_t tick = 0;
};

struct ClassicGuard;

class NestedState {
 public:
  NestedState(std::size_t depth, const NestedState* first_child) : level(depth), initial(first_child) {}
  virtual ~NestedState() = default;

  virtual void enter(ClassicGuard& /*guard*/) const {}
  virtual void exit(ClassicGuard& /*guard*/) const {}
  /// Returns the state to go to, if any.
  virtual const NestedState* execute(ClassicGuard& /*guard*/, const Scene& /*scene*/) const { return nullptr; }

  std::size_t level;
  const NestedState* initial;
};

/// All that its states use lies in two cache lines.
struct alignas(64) ClassicGuard : GuardBody {
  std::int32_t entered = 0;
  std::array<const NestedState*, levels> active{};
  std::array<std::byte, guard_bytes - 72> rest_of_the_game{};

  float range(const Scene& scene) const { return distance_to(scene.player.x, scene.player.y); }
  bool has_waited(const Scene& scene) const { return scene.tick - entered >= moment; }

  void change(const NestedState* next, std::int32_t tick) {
    for (std::size_t level = levels; level-- > next->level;) {
      if (active[level] != nullptr) {
        active[level]->exit(*this);
        active[level] = nullptr;
      }
    }
    entered = tick;
    for (; next != nullptr; next = next->initial) {
      active[next->level] = next;
      next->enter(*this);
    }
  }

  /// Returns whether its state changed.
  bool update(const Scene& scene) {
    for (std::size_t level = 0; level < levels && active[level] != nullptr; ++level) {
      if (const NestedState* next = active[level]->execute(*this, scene)) {
        change(next, scene.tick);
        return true;
      }
    }
    return false;
  }
};

// Declares a state's class. Its execute() follows below, once all the states that it can go to are known.
#define GUARD_STATE(Name, depth, first_child, ...)                                      \
  struct Name final : NestedState {                                                     \
    Name() : NestedState(depth, first_child) {}                                         \
    const NestedState* execute(ClassicGuard& guard, const Scene& scene) const override; \
    __VA_ARGS__                                                                         \
  }
#define GUARD_TURN(Name) \
  const NestedState* Name::execute([[maybe_unused]] ClassicGuard& guard, [[maybe_unused]] const Scene& scene) const

GUARD_STATE(WalkOut, 2, nullptr, );
GUARD_STATE(
    Look, 2, nullptr, void enter(ClassicGuard& guard) const override { --guard.stamina; });
GUARD_STATE(WalkBack, 2, nullptr, );
GUARD_STATE(Patrol, 1, &the<WalkOut>, );
GUARD_STATE(Sit, 2, nullptr, );
GUARD_STATE(Drink, 2, nullptr, );
GUARD_STATE(Calm, 0, &the<Patrol>, );
GUARD_STATE(Approach, 2, nullptr, );
GUARD_STATE(Scan, 2, nullptr, );
GUARD_STATE(Search, 1, &the<Approach>, );
GUARD_STATE(Aim, 3, nullptr, );
GUARD_STATE(Fire, 3, nullptr, );
GUARD_STATE(
    Reload, 3, nullptr, void exit(ClassicGuard& guard) const override { guard.ammo = 6; });
GUARD_STATE(Chase, 2, nullptr, );
GUARD_STATE(Combat, 1, &the<Chase>, );
GUARD_STATE(
    Alert, 0, &the<Search>,
    void enter(ClassicGuard& guard) const override { guard.armed = true; } void exit(ClassicGuard& guard)
        const override { guard.armed = false; });
GUARD_STATE(Flee, 1, nullptr, );
GUARD_STATE(Heal, 1, nullptr, );

// These only group their children.
const NestedState resting(1, &the<Sit>);
const NestedState attacking(2, &the<Aim>);
const NestedState retreating(0, &the<Flee>);

const NestedState* only_if(bool condition, const NestedState& next) { return condition ? &next : nullptr; }

GUARD_TURN(Calm) { return only_if(guard.range(scene) < sight, the<Alert>); }
GUARD_TURN(Patrol) { return only_if(guard.stamina <= 0, resting); }
GUARD_TURN(WalkOut) {
  guard.step_to(guard.post_x + 5, guard.post_y, walk);
  return only_if(guard.distance_to(guard.post_x + 5, guard.post_y) < walk, the<Look>);
}
GUARD_TURN(Look) {
  guard.turn();
  return only_if(guard.has_waited(scene), the<WalkBack>);
}
GUARD_TURN(WalkBack) {
  guard.step_to(guard.post_x, guard.post_y, walk);
  return only_if(guard.distance_to(guard.post_x, guard.post_y) < walk, the<WalkOut>);
}
GUARD_TURN(Sit) { return only_if(guard.has_waited(scene), the<Drink>); }
GUARD_TURN(Drink) { return only_if(++guard.stamina >= 5, the<Patrol>); }
GUARD_TURN(Alert) { return guard.health < 30 ? &retreating : only_if(guard.range(scene) > out_of_sight, the<Calm>); }
GUARD_TURN(Search) { return only_if(guard.range(scene) < near, the<Combat>); }
GUARD_TURN(Approach) {
  guard.step_to(scene.player.x, scene.player.y, walk);
  return only_if(guard.has_waited(scene), the<Scan>);
}
GUARD_TURN(Scan) {
  guard.turn();
  return only_if(guard.has_waited(scene), the<Approach>);
}
GUARD_TURN(Combat) {
  --guard.health;
  return nullptr;
}
GUARD_TURN(Chase) {
  guard.step_to(scene.player.x, scene.player.y, run);
  return only_if(guard.range(scene) < reach, attacking);
}
GUARD_TURN(Aim) {
  guard.turn();
  return only_if(guard.has_waited(scene), the<Fire>);
}
GUARD_TURN(Fire) {
  guard.shoot();
  return only_if(guard.ammo <= 0, the<Reload>);
}
GUARD_TURN(Reload) { return only_if(guard.has_waited(scene), the<Aim>); }
GUARD_TURN(Flee) {
  guard.step_to(guard.post_x, guard.post_y, run);
  return only_if(guard.distance_to(guard.post_x, guard.post_y) < run, the<Heal>);
}
GUARD_TURN(Heal) { return only_if((guard.health += 7) >= 100, the<Calm>); }

#undef GUARD_STATE
#undef GUARD_TURN

class VirtualGuards final : public Contender {
 public:
  explicit VirtualGuards(std::size_t count) : guards_(random_guards<ClassicGuard>(count)) {
    for (ClassicGuard& guard : guards_) {
      guard.change(&the<Calm>, 0);
    }
  }

  void run(std::size_t ticks) override {
    for (; ticks > 0; --ticks) {
      ++scene_.tick;
      for (ClassicGuard& guard : guards_) {
        changes += guard.update(scene_) ? 1 : 0;
      }
      scene_.player.prowl();
    }
  }
  std::uint64_t digest() const override { return digest_of_guards(guards_); }

  std::size_t changes = 0;

 private:
  std::vector<ClassicGuard> guards_;
  Scene scene_;
};

}  // namespace

Entrant virtual_guards(std::size_t count) { return std::make_unique<VirtualGuards>(count); }

double guard_change_rate() {
  constexpr std::size_t count = 1000;
  constexpr std::size_t ticks = 1000;
  VirtualGuards guards(count);
  guards.run(ticks);
  return static_cast<double>(guards.changes) / (count * ticks);
}

}  // namespace bench
