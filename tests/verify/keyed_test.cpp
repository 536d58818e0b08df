// The fields of components count as vars too.
#include "kit/verify/verify.hpp"
#include "live/keyed_game.hpp"
#include "support/catch.hpp"

TEST_CASE("a keyed type's fields are explored, and its entities are all destroyed again") {
  keyed_game::Ecs ecs;
  const auto verify_unit = [&](const std::string& update, const std::string& invariant) {
    const std::string text =
        R"({"entity": "Unit", "invariants": [")" + invariant + R"("], "global": {"update": )" + update + "}}";
    const auto loader = [&](const std::string& /*path*/) { return stance::Result<std::string>(text); };
    return stance::verify::verify(keyed_game::types_over(ecs), "unit.json", {.loader = loader})->invariants.front();
  };
  CHECK(verify_unit(R"x("health = max(health - 1, 3)")x", "health > 2").verdict == stance::verify::Verdict::proved);
  CHECK(verify_unit(R"("health -= 10")", "health > 0").run.ticks == 10);
  CHECK(verify_unit(R"("at.y += 1")", "at.y < 3").run.ticks == 3);
  CHECK(verify_unit(R"x("heal(0)")x", "health > 0").verdict == stance::verify::Verdict::unknown);
  CHECK(ecs.healths.size() == 0);
}

TEST_CASE("a keyed type's action can be cosmetic") {
  int calls = 0;
  stance::Registry types;
  types.add_keyed<keyed_game::Id>("Unit")
      .spawnable([] { return keyed_game::Id{1}; }, [](keyed_game::Id /*id*/) {})
      .action(
          "flash", [&](keyed_game::Id /*id*/) { ++calls; }, stance::cosmetic);
  const std::string text = R"x({"entity": "Unit", "invariants": ["true"], "global": {"update": "flash()"}})x";
  const auto loader = [&](const std::string& /*path*/) { return stance::Result<std::string>(text); };
  CHECK(stance::verify::verify(types, "unit.json", {.loader = loader})->is_exhaustive());
  CHECK(calls == 0);
}
