// What a sweep reads at the end of each run.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <variant>

#include "kit/scenario/runner.hpp"

namespace stance::sweep {

/// Of a measure that faults, reads an entity that has been removed, or is not finite.
struct NoValue {
  std::string cause;
};

struct Vector {
  std::array<double, 3> components{};
  std::size_t size = 0;
};

/// A measure's value in one run. An enum, an entity, a list and a state are text.
using Cell = std::variant<NoValue, bool, std::int64_t, double, Vector, std::string>;

/// One --measure.
struct Measure {
  std::string text;
  std::shared_ptr<const syntax::Document> expression;  ///< In a scenario's terms, as a JSON string.
  core::Kind kind = core::Kind::nothing;
  bool is_state = false;  ///< `ENTITY.state`. The expression then gives the entity.
};

/// `runner` has its entities. For a lone definition, names are those of its first entity.
Result<Measure> check_measure(const std::string& text, const scenario::Runner& runner);

/// A measure that is compiled for one runner's world. It is good until that is reloaded or restored.
class Gauge {
 public:
  Gauge(const Measure& measure, const scenario::Runner& runner);
  Cell read() const;

 private:
  const World* world_;
  bool is_state_;
  Result<std::shared_ptr<const host::Reading>> reading_;
};

}  // namespace stance::sweep
