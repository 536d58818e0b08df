// Bullets that come and go all the time.
#include <bit>
#include <vector>

#include "tick/state_classes.hpp"
#include "tick/works.hpp"

namespace bench {
namespace {

struct Bullet {
  float x = 0;
  float y = 0;
  float vx = 0;
  float vy = 0;

  void fly(float dt) {
    x += vx * dt;
    y += vy * dt;
  }
  /// Contenders keep their bullets in different orders, so these are summed.
  std::uint64_t digest() const {
    return folded(folded(0, std::bit_cast<std::uint32_t>(x)), std::bit_cast<std::uint32_t>(y));
  }
};

template <class Add>
void first_bullets(std::size_t count, const Add& add) {
  Numbers numbers;
  for (; count > 0; --count) {
    const Bullet bullet{0, 0, static_cast<float>(numbers.up_to(200)), static_cast<float>(numbers.up_to(200))};
    add(bullet, 1 + numbers.up_to(179));
  }
}

void register_bullet(stance::Registry& types) {
  types.add<Bullet>("Bullet").field<&Bullet::vx>("vx").field<&Bullet::vy>("vy").action<&Bullet::fly>("fly",
                                                                                                     stance::local);
}

class StanceBullets final : public WorldContender {
 public:
  StanceBullets(std::size_t count, const stance::WorldOptions& options)
      : WorldContender(registry_with(register_bullet), options, "tools/bench/tick/machines/bullet.json") {
    first_bullets(count, [&](const Bullet& bullet, int life) {
      *world.spawn(machine, {.set = {{"vx", bullet.vx}, {"vy", bullet.vy}, {"life", life}}});
    });
  }

  std::uint64_t digest() const override {
    std::uint64_t sum = 0;
    for (const stance::Entity entity : world.entities(machine)) {
      sum += world.object<Bullet>(entity)->digest();
    }
    return sum;
  }
};

struct ClassicBullet : Bullet {
  StateMachine<ClassicBullet> states;
  int life = 0;
  int age = 0;
};

struct Spent final : State<ClassicBullet> {};

struct Flying final : State<ClassicBullet> {
  void execute(ClassicBullet& bullet) const override {
    bullet.fly(static_cast<float>(tick_length));
    if (++bullet.age == bullet.life) {
      bullet.states.change(bullet, the<Spent>);
    }
  }
};

/// The bullets lie in one vector, and the last fills the place of one that is spent.
class VirtualBullets final : public Contender {
 public:
  explicit VirtualBullets(std::size_t count) {
    first_bullets(count, [&](const Bullet& bullet, int life) { bullets_.push_back({bullet, {&the<Flying>}, life}); });
  }

  void run(std::size_t ticks) override {
    for (; ticks > 0; --ticks) {
      for (std::size_t index = 0; index < bullets_.size();) {
        ClassicBullet& bullet = bullets_[index];
        bullet.states.current->execute(bullet);
        if (bullet.states.current != &the<Spent>) {
          ++index;
          continue;
        }
        fired_.push_back({{0, 0, bullet.vy, -bullet.vx}, {&the<Flying>}, 60 + (bullet.life * 17 + 5) % 121});
        bullet = bullets_.back();
        bullets_.pop_back();
      }
      bullets_.insert(bullets_.end(), fired_.begin(), fired_.end());
      fired_.clear();
    }
  }

  std::uint64_t digest() const override {
    std::uint64_t sum = 0;
    for (const Bullet& bullet : bullets_) {
      sum += bullet.digest();
    }
    return sum;
  }

 private:
  std::vector<ClassicBullet> bullets_;
  std::vector<ClassicBullet> fired_;
};

}  // namespace

Entrant stance_bullets(std::size_t count, const stance::WorldOptions& options) {
  return std::make_unique<StanceBullets>(count, options);
}
Entrant virtual_bullets(std::size_t count) { return std::make_unique<VirtualBullets>(count); }

}  // namespace bench
