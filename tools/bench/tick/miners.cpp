#include "tick/miners.hpp"

#include "tick/state_classes.hpp"
#include "tick/works.hpp"

namespace bench {
namespace {

class StanceMiners final : public WorldContender {
 public:
  StanceMiners(std::size_t count, const stance::WorldOptions& options)
      : WorldContender(registry_with(samples::register_miner), options, "definitions/miner.json"),
        miners_(random_miners<Miner>(count)) {
    for (Miner& miner : miners_) {
      *world.attach(machine, miner);
    }
  }
  std::uint64_t digest() const override { return digest_of_miners(miners_); }

 private:
  std::vector<Miner> miners_;
};

struct ClassicMiner : Miner {
  ClassicMiner();
  void update() {
    global->execute(*this);
    states.current->execute(*this);
  }

  const State<ClassicMiner>* global;
  StateMachine<ClassicMiner> states;
};

struct Thirsting final : State<ClassicMiner> {
  void execute(ClassicMiner& miner) const override { ++miner.thirst; }
};

template <Place Where>
struct At final : State<ClassicMiner> {
  void enter(ClassicMiner& miner) const override { miner.location = Where; }
  void execute(ClassicMiner& miner) const override {
    if constexpr (Where == Place::home) {
      if (miner.fatigue <= tiredness_level) {
        miner.states.change(miner, the<At<Place::mine>>);
      } else {
        --miner.fatigue;
      }
    } else if constexpr (Where == Place::mine) {
      dig(miner);
      if (miner.gold_carried >= max_nuggets) {
        miner.states.change(miner, the<At<Place::bank>>);
      }
      if (miner.thirst >= thirst_level) {
        miner.states.change(miner, the<At<Place::saloon>>);
      }
    } else if constexpr (Where == Place::bank) {
      deposit(miner);
      if (miner.money_in_bank >= comfort_level) {
        miner.states.change(miner, the<At<Place::home>>);
      } else {
        miner.states.change(miner, the<At<Place::mine>>);
      }
    } else {
      drink(miner);
      miner.states.change(miner, the<At<Place::mine>>);
    }
  }
};

ClassicMiner::ClassicMiner() : global(&the<Thirsting>), states{&the<At<Place::home>>} {}

/// Its location is its state.
struct SwitchMiner : Miner {
  void update() {
    ++thirst;
    switch (location) {
      case Place::home:
        if (fatigue <= tiredness_level) {
          location = Place::mine;
        } else {
          --fatigue;
        }
        break;
      case Place::mine:
        dig(*this);
        location = thirst >= thirst_level ? Place::saloon : gold_carried >= max_nuggets ? Place::bank : Place::mine;
        break;
      case Place::bank:
        deposit(*this);
        location = money_in_bank >= comfort_level ? Place::home : Place::mine;
        break;
      case Place::saloon:
        drink(*this);
        location = Place::mine;
        break;
    }
  }
};

}  // namespace

Entrant stance_miners(std::size_t count, const stance::WorldOptions& options) {
  return std::make_unique<StanceMiners>(count, options);
}
Entrant virtual_miners(std::size_t count) { return std::make_unique<HandMiners<ClassicMiner>>(count); }
Entrant switch_miners(std::size_t count) { return std::make_unique<HandMiners<SwitchMiner>>(count); }

}  // namespace bench
