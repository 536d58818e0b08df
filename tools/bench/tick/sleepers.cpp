// A crowd that only waits.
#include <vector>

#include "tick/state_classes.hpp"
#include "tick/works.hpp"

namespace bench {
namespace {

struct Sleeper {
  std::int32_t nap = 0;  // ticks
  std::int32_t wakings = 0;
};

template <class Agent>
std::vector<Agent> random_sleepers(std::size_t count) {
  std::vector<Agent> sleepers(count);
  Numbers numbers;
  for (Sleeper& sleeper : sleepers) {
    sleeper.nap = 60 + numbers.up_to(60 * 3599);
  }
  return sleepers;
}

template <class Agent>
std::uint64_t digest_of_sleepers(const std::vector<Agent>& sleepers) {
  std::uint64_t digest = 0;
  for (const Sleeper& sleeper : sleepers) {
    digest = folded(digest, static_cast<std::uint64_t>(sleeper.wakings));
  }
  return digest;
}

void register_sleeper(stance::Registry& types) {
  types.add<Sleeper>("Sleeper").field<&Sleeper::nap>("nap").field<&Sleeper::wakings>("wakings");
}

class StanceSleepers final : public WorldContender {
 public:
  StanceSleepers(std::size_t count, const stance::WorldOptions& options)
      : WorldContender(registry_with(register_sleeper), options, "tools/bench/tick/machines/sleeper.json"),
        sleepers_(random_sleepers<Sleeper>(count)) {
    for (Sleeper& sleeper : sleepers_) {
      *world.attach(machine, sleeper);
    }
  }
  std::uint64_t digest() const override { return digest_of_sleepers(sleepers_); }

 private:
  std::vector<Sleeper> sleepers_;
};

struct ClassicSleeper : Sleeper {
  StateMachine<ClassicSleeper> states;
  std::int32_t slept = 0;
};

struct Asleep final : State<ClassicSleeper> {
  void enter(ClassicSleeper& sleeper) const override { sleeper.slept = 0; }
  void execute(ClassicSleeper& sleeper) const override {
    if (++sleeper.slept == sleeper.nap) {
      ++sleeper.wakings;
      sleeper.states.change(sleeper, *this);
    }
  }
};

class VirtualSleepers final : public Contender {
 public:
  explicit VirtualSleepers(std::size_t count) : sleepers_(random_sleepers<ClassicSleeper>(count)) {
    for (ClassicSleeper& sleeper : sleepers_) {
      sleeper.states = {&the<Asleep>};
    }
  }

  void run(std::size_t ticks) override {
    for (; ticks > 0; --ticks) {
      for (ClassicSleeper& sleeper : sleepers_) {
        sleeper.states.current->execute(sleeper);
      }
    }
  }
  std::uint64_t digest() const override { return digest_of_sleepers(sleepers_); }

 private:
  std::vector<ClassicSleeper> sleepers_;
};

}  // namespace

Entrant stance_sleepers(std::size_t count, const stance::WorldOptions& options) {
  return std::make_unique<StanceSleepers>(count, options);
}
Entrant virtual_sleepers(std::size_t count) { return std::make_unique<VirtualSleepers>(count); }

}  // namespace bench
