// The star game's player: three regions, timers, and an item every 2 s on average.
#include <array>
#include <bit>
#include <vector>

#include "star_game/player.hpp"
#include "tick/state_classes.hpp"
#include "tick/works.hpp"

namespace bench {
namespace {

using samples::Form;
using samples::Player;

enum class Item : std::uint8_t { magnet, giant, coin, star };

/// Hands out one tick's items, to players picked at random.
class ItemDropper {
 public:
  template <class Give>
  void drop(std::size_t players, const Give& give) {
    constexpr std::size_t ticks_between_items = 120;
    for (owed_ += players; owed_ >= ticks_between_items; owed_ -= ticks_between_items) {
      const std::uint32_t player = numbers_.below(players);
      give(player, static_cast<Item>(numbers_.below(4)));
    }
  }

 private:
  Numbers numbers_;
  std::size_t owed_ = 0;
};

template <class Agent>
std::uint64_t digest_of_players(const std::vector<Agent>& players) {
  std::uint64_t digest = 0;
  for (const Player& player : players) {
    digest = folded(digest, std::bit_cast<std::uint32_t>(player.pull_radius + player.scale));
    digest = folded(digest, static_cast<std::uint64_t>(player.bullets_become) * 4 + (player.smashes ? 2 : 0) +
                                (player.hurtable ? 1 : 0));
  }
  return digest;
}

class StancePlayers final : public WorldContender {
 public:
  StancePlayers(std::size_t count, const stance::WorldOptions& options)
      : WorldContender(registry_with(samples::register_player), options, "definitions/star_game/player.json"),
        players_(count),
        events_{*world.event_id("got_magnet"), *world.event_id("got_giant"), *world.event_id("got_coin"),
                *world.event_id("got_star")} {
    for (Player& player : players_) {
      entities_.push_back(*world.attach(machine, player));
    }
  }

  void run(std::size_t ticks) override {
    for (; ticks > 0; --ticks) {
      dropper_.drop(players_.size(), [&](std::size_t player, Item item) {
        world.send(entities_[player], events_[static_cast<std::size_t>(item)]);
      });
      world.tick(tick_length);
    }
  }
  std::uint64_t digest() const override { return digest_of_players(players_); }

 private:
  std::vector<Player> players_;
  std::vector<stance::Entity> entities_;
  std::array<stance::EventId, 4> events_;
  ItemDropper dropper_;
};

enum Region : std::uint8_t { magnet_region, size_region, convert_region };

struct ClassicPlayer : Player {
  ClassicPlayer();

  std::array<StateMachine<ClassicPlayer>, 3> regions;
  std::array<int, 3> ticks_left{};
};

/// A state of region `In` that lasts `Ticks` and then gives way to `Next`.
template <Region In, int Ticks, class Next>
struct Timed : State<ClassicPlayer> {
  void enter(ClassicPlayer& player) const override { player.ticks_left[In] = Ticks; }
  void execute(ClassicPlayer& player) const override {
    if (--player.ticks_left[In] == 0) {
      player.regions[In].change(player, the<Next>);
    }
  }
};

struct MagnetOff final : State<ClassicPlayer> {
  void enter(ClassicPlayer& player) const override { player.pull_radius = 0; }
};

struct MagnetOn final : Timed<magnet_region, 600, MagnetOff> {
  void enter(ClassicPlayer& player) const override {
    Timed::enter(player);
    player.pull_radius = 180;
  }
};

struct NormalSize final : State<ClassicPlayer> {
  void enter(ClassicPlayer& player) const override { player.hurtable = true; }
  void exit(ClassicPlayer& player) const override { player.hurtable = false; }
};

struct Giant final : Timed<size_region, 480, Timed<size_region, 90, NormalSize>> {
  void enter(ClassicPlayer& player) const override {
    Timed::enter(player);
    player.scale = 3.5F;
    player.smashes = true;
  }
  void exit(ClassicPlayer& player) const override {
    player.scale = 1;
    player.smashes = false;
  }
};

struct PlainBullets final : State<ClassicPlayer> {
  void enter(ClassicPlayer& player) const override { player.bullets_become = Form::bullet; }
};

template <Form Into>
struct Converting final : Timed<convert_region, 480, PlainBullets> {
  void enter(ClassicPlayer& player) const override {
    Timed::enter(player);
    player.bullets_become = Into;
  }
};

ClassicPlayer::ClassicPlayer() : regions{{{&the<MagnetOff>}, {&the<NormalSize>}, {&the<PlainBullets>}}} {}

class VirtualPlayers final : public Contender {
 public:
  explicit VirtualPlayers(std::size_t count) : players_(count) {}

  void run(std::size_t ticks) override {
    for (; ticks > 0; --ticks) {
      dropper_.drop(players_.size(), [&](std::size_t player, Item item) { give(players_[player], item); });
      for (ClassicPlayer& player : players_) {
        for (const auto& region : player.regions) {
          region.current->execute(player);
        }
      }
    }
  }
  std::uint64_t digest() const override { return digest_of_players(players_); }

 private:
  static void give(ClassicPlayer& player, Item item) {
    switch (item) {
      case Item::magnet: return player.regions[magnet_region].change(player, the<MagnetOn>);
      case Item::giant: return player.regions[size_region].change(player, the<Giant>);
      case Item::coin: return player.regions[convert_region].change(player, the<Converting<Form::coin>>);
      case Item::star: return player.regions[convert_region].change(player, the<Converting<Form::star>>);
    }
  }

  std::vector<ClassicPlayer> players_;
  ItemDropper dropper_;
};

}  // namespace

Entrant stance_players(std::size_t count, const stance::WorldOptions& options) {
  return std::make_unique<StancePlayers>(count, options);
}
Entrant virtual_players(std::size_t count) { return std::make_unique<VirtualPlayers>(count); }

}  // namespace bench
