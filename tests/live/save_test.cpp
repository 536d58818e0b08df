#include <csignal>
#include <limits>
#include <regex>

#include "live/camp.hpp"
#include "live/support.hpp"
#include "support/random_machines.hpp"

#ifndef _WIN32
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

namespace {

using live_support::code_of;
using live_support::errors_of;
using live_support::no_errors;
using stance::World;

World empty_camp(stance::WorldOptions options = {}) {
  World world(camp::types(), std::move(options));
  camp::load(world);
  return world;
}

World played_camp(stance::Driver driver = stance::Driver::automatic) {
  World world = empty_camp({.seed = 7, .driver = driver});
  camp::play(world);
  return world;
}

/// Refused with a cause, and nothing changes; or a world that runs on.
bool survives(World& world, const std::string& save) {
  const std::uint64_t before = world.hash();
  const auto restored = world.restore_text(save);
  if (!restored) {
    REQUIRE(!restored.error().diagnostics.front().message.empty());
    REQUIRE(world.hash() == before);
    return false;
  }
  REQUIRE(live_support::is_consistent(world));
  camp::run(world, 3);
  REQUIRE(live_support::is_consistent(world));
  return true;
}

}  // namespace

TEST_CASE("the hash of a known run is pinned") {
  constexpr std::uint64_t pinned = 0xFCB3'C51F'A6EF'33B7U;
  World world = played_camp(GENERATE(stance::Driver::in_order, stance::Driver::batched));
  CHECK(world.hash() == pinned);
  world.object<camp::Scout>(world.find("bob"))->motto = "other";
  CHECK(world.hash() != pinned);
}

TEST_CASE("a save of version 1 goes on like the run that it was made from") {
  World original = played_camp();
  World restored = empty_camp();
  const auto report = restored.restore(live_support::fixture("version_1.save"));
  REQUIRE(errors_of(report) == no_errors);
  CHECK(report->machines.empty());
  for (World* world : {&original, &restored}) {
    world->pause(world->find("bob"), false);
    camp::run(*world, 30);
  }
  CHECK(support::describe(restored) == support::describe(original));
  CHECK(restored.hash() == original.hash());
}

TEST_CASE("a save that does not fit the world is refused with its cause") {
  const std::string save = *played_camp().save_text();
  CHECK(code_of(empty_camp().restore_text(camp::edited(save, "\"version\": 1", "\"version\": 2"))) == "newer-format");
  CHECK(code_of(empty_camp().restore_text(camp::spark_definition)) == "not-a-save");
  CHECK(code_of(empty_camp().restore("no such.save")) == "missing-file");
  CHECK(code_of(empty_camp({.max_entities = 2}).restore_text(save)) == "limit");
  World world(camp::types());
  *world.load_text(camp::spark_definition);
  CHECK(code_of(world.restore_text(save)) == "unknown-machine");
  *world.load_text(R"({"name": "scout"})");
  CHECK(code_of(world.restore_text(save)) == "entity-changed");
}

TEST_CASE("a save that is cut short anywhere is refused") {
  World world = played_camp();
  const std::string save = *world.save_text();
  const std::uint64_t hash = world.hash();
  for (std::size_t size = 0; size + 1 < save.size(); size += size + 200 < save.size() ? 7 : 1) {
    REQUIRE(code_of(world.restore_text(save.substr(0, size))) == "damaged-save");
  }
  CHECK(world.hash() == hash);
}

TEST_CASE("a save with a wrong value in any place is refused, or is a consistent world") {
  const std::vector<std::string> wrong = {
      "0",           "-1",         "3",       "9223372036854775807", "null",    "true",
      "[]",          "\"global\"", "\"nan\"", "\"body.hide\"",       "\"0:1\"", "\"4:1\"",
      "\"regions\"", "\"int\""};
  World world = played_camp();
  const std::string save = *world.save_text();
  const std::regex token(R"("[^"]*"|[-\w.]+)");
  std::size_t tried = 0;
  std::size_t loaded = 0;
  for (std::sregex_iterator found(save.begin(), save.end(), token); found != std::sregex_iterator(); ++found) {
    const auto place = static_cast<std::size_t>(found->position());
    const auto length = static_cast<std::size_t>(found->length());
    // A wrong key is an unknown one, whatever it is.
    for (int left = save[place + length] == ':' ? 1 : 3; left > 0; --left) {
      const std::string& value = wrong[tried++ % wrong.size()];
      INFO(value << " in place of " << found->str() << " at " << place);
      loaded += survives(world, std::string(save).replace(place, length, value)) ? 1 : 0;
    }
  }
  CHECK(loaded > 20);
  CHECK(loaded < tried / 2);
}

TEST_CASE("objects that the game owns are found again by key") {
  World world = empty_camp();
  camp::Scout first;
  camp::Scout second;
  const stance::Entity entity = *world.attach(*world.machine("scout"), first, {.name = "ann"});
  const std::string by_name = *world.save_text();
  const std::string by_key = *world.save_text({.key = [](stance::Entity) { return "slot 5"; }});
  first.health = 3;

  REQUIRE(errors_of(world.restore_text(by_name)) == no_errors);
  CHECK(world.object<camp::Scout>(entity) == &first);
  CHECK(first.health == 3);
  CHECK(code_of(world.restore_text(by_key)) == "missing-object");
  std::string other_type;
  CHECK(code_of(world.restore_text(by_key, {[&](auto, auto) { return &other_type; }})) == "missing-object");

  const auto find = [&](stance::Machine, std::string_view key) { return key == "slot 5" ? &second : nullptr; };
  REQUIRE(errors_of(world.restore_text(by_key, {find})) == no_errors);
  CHECK(world.object<camp::Scout>(entity) == &second);

  camp::Scout third;
  *world.attach(*world.machine("scout"), third);
  CHECK(code_of(world.restore_text(*world.save_text(), {[&](auto, auto) { return &first; }})) == "missing-object");
}

TEST_CASE("a field comes back with whatever C++ put in it") {
  World world = empty_camp();
  const stance::Entity entity = *world.spawn(*world.machine("scout"));
  *world.object<camp::Scout>(entity) = {.x = std::numeric_limits<float>::infinity(),
                                        .mood = static_cast<camp::Mood>(0),
                                        .motto = std::string("a\0\xfe", 3),
                                        .buddy = {99, 5},
                                        .pockets = 12};
  REQUIRE(errors_of(world.restore_text(*world.save_text())) == no_errors);
  const camp::Scout& scout = *world.object<camp::Scout>(entity);
  CHECK(scout.x == std::numeric_limits<float>::infinity());
  CHECK(scout.mood == static_cast<camp::Mood>(0));
  CHECK(scout.motto == std::string("a\0\xfe", 3));
  CHECK(scout.buddy == stance::Entity{99, 5});
  CHECK(scout.pockets == 12);
}

TEST_CASE("machines tick in the save's order, whatever the order of loading") {
  const std::string lead = R"({"name": "lead", "vars": {"n": 0}, "global": {"update": "n += 1"}})";
  const std::string copy =
      R"({"name": "copy", "uses": {"it": "lead"}, "vars": {"n": 0}, "global": {"update": "n = it.n"}})";
  const auto loader = [&](const std::string& path) -> stance::Result<std::string> { return path == "a" ? lead : copy; };
  World first({}, {.loader = loader});
  World second({}, {.loader = loader});
  *first.load_all({"a", "b"});
  *second.load_all({"b", "a"});
  *first.spawn(*first.machine("lead"), {.name = "it"});
  const stance::Entity follower = *first.spawn(*first.machine("copy"));
  *second.restore_text(*first.save_text());
  first.tick(1);
  second.tick(1);
  CHECK(second.get(follower, "n")->as_int() == 1);
  CHECK(second.hash() == first.hash());
}

TEST_CASE("a save that cannot be written says why") {
  const live_support::Scratch scratch;
  CHECK(code_of(empty_camp().save(scratch / "no folder/world.save")) == "unwritable-file");
  CHECK(code_of(empty_camp().save(scratch / ".")) == "unwritable-file");
  CHECK(scratch.files() == 0);
}

#ifndef _WIN32
TEST_CASE("a full disk or a kill during saving leaves the old file whole") {
  const bool is_killed = GENERATE(false, true);
  const live_support::Scratch scratch;
  const std::string path = scratch / "world.save";
  REQUIRE(empty_camp().save(path));
  const std::string old = *stance::core::read_file(path);
  const World world = played_camp();

  const pid_t child = fork();
  if (child == 0) {
    // The system stops the write at this size, in its midst.
    const rlimit room{old.size() + 100, old.size() + 100};
    setrlimit(RLIMIT_FSIZE, &room);
    static_cast<void>(std::signal(SIGXFSZ, is_killed ? +[](int) { static_cast<void>(raise(SIGKILL)); } : SIG_IGN));
    _exit(code_of(world.save(path)) == "unwritable-file" ? 0 : 1);
  }
  int status = -1;
  REQUIRE(waitpid(child, &status, 0) == child);
  CHECK((is_killed ? WIFSIGNALED(status) : status == 0));
  CHECK(*stance::core::read_file(path) == old);
  CHECK(scratch.files() == (is_killed ? 2 : 1));
  REQUIRE(world.save(path));
  CHECK(*stance::core::read_file(path) == *world.save_text());
}
#endif
