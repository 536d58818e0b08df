// Each verdict on a random machine is compared with what the real world then does, as a plain observer hears it.
#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "kit/inspection/inspection.hpp"
#include "kit/why/inquiry.hpp"
#include "support/catch.hpp"
#include "support/random_machines.hpp"
#include "support/seeds.hpp"
#include "world/tasks.hpp"

namespace {

using stance::why::Fate;
using stance::why::Finding;

constexpr double tick_length = 0.1;

class Deeds final : public stance::Observer {
 public:
  explicit Deeds(const stance::model::Machine& machine) : machine_(machine) {}

  void on_transition(const stance::TransitionRecord& record) override { taken.insert(index_of(record)); }
  void on_rejection(const stance::Rejection& rejection) override {
    reasons[index_of(rejection.transition)] = rejection.reason;
  }

  std::set<std::uint32_t> taken;
  std::map<std::uint32_t, std::string> reasons;

 private:
  std::uint32_t index_of(const stance::TransitionRecord& record) const {
    const std::uint32_t source =
        record.source == "global" ? 0 : *stance::model::find_state(machine_, "global." + std::string(record.source));
    return machine_.states[source].transitions[record.index];
  }

  const stance::model::Machine& machine_;
};

/// As a rule one of an active state.
std::uint32_t some_transition(const stance::World& world, stance::Entity entity, const stance::model::Machine& machine,
                              support::Random& random) {
  std::vector<std::uint32_t> all = machine.states.front().transitions;
  for (const std::uint32_t state : stance::inspection::states_of(world, entity)) {
    all.insert(all.end(), machine.states[state].transitions.begin(), machine.states[state].transitions.end());
  }
  return all.empty() || random.percent(10)
             ? static_cast<std::uint32_t>(random.below(static_cast<int>(machine.transitions.size())))
             : random.one_of(all);
}

void enact_and_compare(stance::World& world, const stance::why::Question& question, const Finding& finding,
                       const stance::model::Machine& machine) {
  if (finding.task != stance::model::no_index) {
    stance::host::Host& host = stance::host::Host::of(world);
    finish_task(host, host.row_of(question.entity), finding.task, finding.supposed == "$done");
  } else if (!finding.supposed.empty()) {
    REQUIRE(world.send(question.entity, finding.supposed, finding.with));
  }
  Deeds deeds(machine);
  world.observe(deeds, {.why = true, .only = question.entity});
  for (std::uint64_t tick = 0; tick < finding.ticks; ++tick) {
    world.tick(tick_length);
  }
  world.unobserve(deeds);

  CHECK(deeds.taken.contains(question.transition) == (finding.fate == Fate::taken));
  if (finding.fate == Fate::refused || finding.fate == Fate::holds) {
    INFO("the engine said: " << deeds.reasons[question.transition]);
    CHECK_FALSE(deeds.reasons[question.transition].empty());
    CHECK(finding.reason.starts_with(deeds.reasons[question.transition]));
  } else if (finding.fate == Fate::beaten || finding.fate == Fate::left) {
    CHECK((deeds.taken.contains(finding.rival) || deeds.reasons.contains(finding.rival)));
  } else if (finding.fate == Fate::untried) {
    CHECK_FALSE(deeds.reasons.contains(question.transition));
  }
}

}  // namespace

TEST_CASE("each verdict is what the ticks to come do, and asking changes nothing") {
  const std::uint64_t seeds = support::seeds(24);
  stance::Registry types;
  support::register_toy(types);
  std::map<Fate, int> compared;
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    // With the game's functions, many answers have a doubt, and those promise nothing.
    const support::Recipe recipe{.functions = seed % 4 == 3, .tasks = support::Tasks::all};
    stance::World world(types, {.seed = seed, .loader = toy_loader(random_machine(seed, recipe), recipe)});
    const stance::Machine handle = *world.load("m.json");
    const auto machine = stance::host::library_of(world).machines[stance::host::index_of(world, handle)];
    support::Random random(seed);
    populate(world, random, 3);
    for (int round = 0; round < 8 && world.count(handle) > 0 && !machine->transitions.empty(); ++round) {
      const stance::Entity entity = random.one_of(world.entities(handle));
      world.set(entity, "a", random.below(10));
      if (random.percent(30)) {
        world.send(entity, "e" + std::to_string(random.below(3)), {{"n", random.below(10)}});
      } else if (random.percent(10)) {
        world.set_interval(entity, 3);
      }
      const stance::why::Question question{
          entity, some_transition(world, entity, *machine, random), tick_length, "e1", {{"n", random.below(10)}}};
      const std::uint64_t hash = world.hash();
      const std::uint64_t faults = world.fault_count();
      const Finding finding = random.one_of(ask(world, question).findings);
      INFO("seed " << seed << ", round " << round << ", " << stance::why::describe(*machine, question.transition)
                   << ": " << to_sentence(world, finding));
      REQUIRE(world.hash() == hash);
      REQUIRE(world.fault_count() == faults);
      if (finding.doubts.empty()) {
        enact_and_compare(world, question, finding, *machine);
        ++compared[finding.fate];
      }
      poke_and_tick(world, random);
    }
  }
  for (const Fate fate : {Fate::taken, Fate::refused, Fate::beaten, Fate::untried}) {
    CHECK(compared[fate] >= static_cast<int>(seeds / 8));
  }
}
