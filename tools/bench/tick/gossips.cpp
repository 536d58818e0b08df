// A crowd that exchanges delayed messages.
#include <queue>
#include <vector>

#include "tick/state_classes.hpp"
#include "tick/works.hpp"

namespace bench {
namespace {

struct Gossip {
  std::int32_t first_tick = 0;
  std::int32_t delay = 0;  // ticks
  std::int64_t heard = 0;
  stance::Entity friend_entity;
};

/// `befriend` gives a member its friend, who is picked at random.
template <class Agent, class Befriend>
void mingle(std::vector<Agent>& crowd, const Befriend& befriend) {
  Numbers numbers;
  for (Agent& member : crowd) {
    member.first_tick = 1 + numbers.up_to(9);
    member.delay = 1 + numbers.up_to(29);
    befriend(member, numbers.below(crowd.size()));
  }
}

template <class Agent>
std::uint64_t digest_of_crowd(const std::vector<Agent>& crowd) {
  std::uint64_t digest = 0;
  for (const Gossip& member : crowd) {
    digest = folded(digest, static_cast<std::uint64_t>(member.heard));
  }
  return digest;
}

void register_gossip(stance::Registry& types) {
  types.add<Gossip>("Gossip")
      .field<&Gossip::first_tick>("first_tick")
      .field<&Gossip::delay>("delay")
      .field<&Gossip::heard>("heard")
      .field<&Gossip::friend_entity>("friend");
}

class StanceGossips final : public WorldContender {
 public:
  StanceGossips(std::size_t count, const stance::WorldOptions& options)
      : WorldContender(registry_with(register_gossip), options, "tools/bench/tick/machines/gossip.json"),
        crowd_(count) {
    for (Gossip& member : crowd_) {
      *world.attach(machine, member, {.start = false});
    }
    const std::vector<stance::Entity> entities = world.entities(machine);
    mingle(crowd_, [&](Gossip& member, std::size_t other) { member.friend_entity = entities[other]; });
    world.start();
  }
  std::uint64_t digest() const override { return digest_of_crowd(crowd_); }

 private:
  std::vector<Gossip> crowd_;
};

struct ClassicGossip;

struct Telegram {
  std::int64_t due = 0;  // tick
  std::uint64_t order = 0;
  ClassicGossip* sender = nullptr;
  ClassicGossip* receiver = nullptr;
  std::int32_t weight = 0;

  bool operator<(const Telegram& other) const { return due != other.due ? due > other.due : order > other.order; }
};

/// Delivers by due time, and then in the order sent.
struct Dispatcher {
  std::priority_queue<Telegram> waiting;
  std::int64_t tick = 0;
  std::uint64_t sent = 0;
};

struct ClassicGossip : Gossip {
  StateMachine<ClassicGossip, Telegram> states;
  ClassicGossip* companion = nullptr;
  Dispatcher* dispatcher = nullptr;
  int ticks_left = 0;
};

struct Listening : State<ClassicGossip, Telegram> {
  void receive(ClassicGossip& member, const Telegram& telegram) const override { member.heard += telegram.weight; }
};

struct Talking final : Listening {
  void enter(ClassicGossip& member) const override { member.ticks_left = 10; }
  void execute(ClassicGossip& member) const override {
    if (--member.ticks_left == 0) {
      member.ticks_left = 10;
      Dispatcher& post = *member.dispatcher;
      post.waiting.push({post.tick + member.delay, post.sent++, &member, member.companion, member.delay});
    }
  }
};

struct Shy final : Listening {
  void execute(ClassicGossip& member) const override {
    if (++member.ticks_left == member.first_tick) {
      member.states.change(member, the<Talking>);
    }
  }
};

class VirtualGossips final : public Contender {
 public:
  explicit VirtualGossips(std::size_t count) : crowd_(count) {
    mingle(crowd_, [&](ClassicGossip& member, std::size_t other) {
      member.states = {&the<Shy>};
      member.companion = &crowd_[other];
      member.dispatcher = &dispatcher_;
    });
  }

  void run(std::size_t ticks) override {
    auto& waiting = dispatcher_.waiting;
    for (; ticks > 0; --ticks) {
      ++dispatcher_.tick;
      for (ClassicGossip& member : crowd_) {
        member.states.current->execute(member);
      }
      for (; !waiting.empty() && waiting.top().due <= dispatcher_.tick; waiting.pop()) {
        const Telegram& telegram = waiting.top();
        telegram.receiver->states.current->receive(*telegram.receiver, telegram);
      }
    }
  }
  std::uint64_t digest() const override { return digest_of_crowd(crowd_); }

 private:
  std::vector<ClassicGossip> crowd_;
  Dispatcher dispatcher_;
};

}  // namespace

Entrant stance_gossips(std::size_t count, const stance::WorldOptions& options) {
  return std::make_unique<StanceGossips>(count, options);
}
Entrant virtual_gossips(std::size_t count) { return std::make_unique<VirtualGossips>(count); }

}  // namespace bench
