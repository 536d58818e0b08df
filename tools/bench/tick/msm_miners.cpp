#include "tick/miners.hpp"
#include "tick/works.hpp"

#ifdef STANCE_HAS_MSM

#include <boost/msm/back/state_machine.hpp>
#include <boost/msm/front/functor_row.hpp>
#include <boost/msm/front/state_machine_def.hpp>

namespace bench {
namespace {

namespace front = boost::msm::front;

struct TickEvent {
  Miner* miner = nullptr;
};

template <Place Where>
struct Visiting : front::state<> {
  template <class Machine>
  void on_entry(const TickEvent& tick, Machine& /*machine*/) {
    tick.miner->location = Where;
  }
  template <class Event, class Machine>
  void on_entry(const Event& /*event*/, Machine& /*machine*/) {}
};

template <auto Function>
struct OnMiner {
  template <class... Rest>
  auto operator()(const TickEvent& tick, Rest&... /*rest*/) const {
    return Function(*tick.miner);
  }
};

void doze(Miner& miner) { --miner.fatigue; }
bool is_rested(const Miner& miner) { return miner.fatigue <= tiredness_level; }
bool is_thirsty(const Miner& miner) { return miner.thirst >= thirst_level; }
// A guard runs before its action, so these look ahead.
bool fills_pockets(const Miner& miner) { return miner.gold_carried + 1 >= max_nuggets; }
bool gets_rich(const Miner& miner) { return miner.money_in_bank + miner.gold_carried >= comfort_level; }

struct MinerTable : front::state_machine_def<MinerTable> {
  using no_exception_thrown = int;
  using no_message_queue = int;
  using Home = Visiting<Place::home>;
  using Mine = Visiting<Place::mine>;
  using Bank = Visiting<Place::bank>;
  using Saloon = Visiting<Place::saloon>;
  using initial_state = Home;

  // Later rows are tried first.
  using transition_table = boost::mpl::vector<front::Row<Home, TickEvent, front::none, OnMiner<doze>>,
                                              front::Row<Home, TickEvent, Mine, front::none, OnMiner<is_rested>>,
                                              front::Row<Mine, TickEvent, front::none, OnMiner<dig>>,
                                              front::Row<Mine, TickEvent, Bank, OnMiner<dig>, OnMiner<fills_pockets>>,
                                              front::Row<Mine, TickEvent, Saloon, OnMiner<dig>, OnMiner<is_thirsty>>,
                                              front::Row<Bank, TickEvent, Mine, OnMiner<deposit>>,
                                              front::Row<Bank, TickEvent, Home, OnMiner<deposit>, OnMiner<gets_rich>>,
                                              front::Row<Saloon, TickEvent, Mine, OnMiner<drink>>>;
};

struct MsmMiner : Miner {
  MsmMiner() { states.start(); }
  void update() {
    ++thirst;
    states.process_event(TickEvent{this});
  }

  boost::msm::back::state_machine<MinerTable> states;
};

}  // namespace

Entrant msm_miners(std::size_t count) { return std::make_unique<HandMiners<MsmMiner>>(count); }

}  // namespace bench

#else

bench::Entrant bench::msm_miners(std::size_t /*count*/) { return nullptr; }

#endif
