#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "core/source.hpp"
#include "kit/lint/lint.hpp"
#include "stance/registry.hpp"

namespace lint_test {

enum class Side : std::uint8_t { left, right };

struct Probe {
  std::uint8_t ammo = 0;
  float heat = 0;
  Side side = Side::left;
};

struct Scout {
  double x = 0;
};

inline stance::Result<std::string> read_text(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) {
    return stance::core::refusal("missing-file", "no " + path);
  }
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

/// Throws the diagnostics if they do not load.
inline stance::lint::LintSubject load(const std::vector<stance::model::Origin>& origins) {
  stance::Registry types;
  types.add_enum<Side>("side", {{"left", Side::left}, {"right", Side::right}});
  types.add<Probe>("Probe")
      .field<&Probe::ammo>("ammo")
      .field<&Probe::heat>("heat")
      .field<&Probe::side>("side")
      .query("sees", [](const Probe& probe) { return probe.heat > 0; })
      .action(
          "flash", [](Probe& /*probe*/) {}, stance::cosmetic)
      .action("shoot", [](Probe& probe) { --probe.ammo; });
  types.add<Scout>("Scout").field<&Scout::x>("x").task("walk_to", [](Scout& scout, double goal) {
    scout.x = goal;
    return stance::TaskStatus::success;
  });
  auto loaded = *stance::model::load(stance::model::empty_library(stance::core::freeze(types)), origins, read_text);
  return {loaded.library, loaded.machines};
}

inline stance::lint::LintSubject load_text(const std::string& text) { return load({{"machine.json", text}}); }

}  // namespace lint_test
