// Turns the names and plain values in a scenario into what a world takes. Checking and running share it.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "kit/scenario/roster.hpp"
#include "kit/scenario/scenario.hpp"
#include "syntax/snippet.hpp"

namespace stance::scenario {

/// A var; or a member of the C++ type, or `time_scale`, that no name of the definition hides.
struct Slot {
  std::string_view name;
  model::Type type;
  bool writable = false;
  bool is_timer = false;
};

std::vector<Slot> slots_of(const model::Library& library, const model::Machine& machine);
/// The stand-ins' queries of its C++ type, and then those of the whole registry.
std::vector<const core::Function*> answerable_queries(const model::Library& library, const model::Machine& machine);

/// The help for a string in a file that is no value of its type.
inline constexpr std::string_view values_are_plain = "values are plain here, not expressions";

/// What a key of a `set` stands for.
struct Settable {
  std::string name;  ///< As World::set takes it.
  core::Type type;
};

struct Assignment {
  Entity entity;
  std::string name;
  Value value;
  core::Location where;
};

struct Message {
  Entity to;
  std::string event;
  Values with;
};

/// The tasks that a `finish` step can mean.
struct TaskEnd {
  Entity of;
  std::vector<model::StateIndex> states;  ///< That have them, in tree order.
};

/// Each function adds all that is wrong to `errors`, and what it returns is then incomplete.
class Resolver {
 public:
  Resolver(const model::Library& library, const Roster& roster, model::FindEntity find, core::Report& errors)
      : library_(library), roster_(roster), find_(std::move(find)), errors_(errors) {}

  /// An entity's `set`.
  std::vector<Assignment> settings(model::MachineIndex machine, const syntax::Json& set);
  /// A `set` step.
  std::vector<Assignment> assignments(const Step& step);
  /// A `send` step.
  Message message(const Step& step);
  /// A `finish` step.
  TaskEnd task_end(const Step& step);
  model::Expression condition(const syntax::Json& json);

  /// An entity's name in the file. Nothing after an error, which is put at `where`.
  std::optional<model::NamedEntity> entity_at(const syntax::Written& name, core::Location where);

  /// These give an error without a place, and leave `errors` alone.
  Result<model::NamedEntity> entity(std::string_view name) const;
  Result<core::Type> settable(model::MachineIndex machine, std::string_view name) const;
  /// The same, but the key may also be a call.
  Result<Settable> target(model::MachineIndex machine, const syntax::Written& key) const;
  /// `plain` is a bool, a number, `none`, or a string that is text, an enum member or an entity's name; or a list of
  /// those.
  Result<Value> convert(const Value& plain, core::Type type) const;

 private:
  Result<Settable> answer(model::MachineIndex machine, const syntax::Written& call) const;
  Result<> check_kind(const std::string& name, model::MachineIndex machine, core::Type type) const;
  Result<Value> to_ref(const std::string& name, core::Type type) const;
  Error mismatch(core::Type type, const std::string& found, std::string_view help = {}) const;
  Value items(const syntax::Json& array, core::Type type);
  Value value(const syntax::Json& json, core::Type type);
  Values fields(const model::Event& event, const Step& step);
  void assign(std::vector<Assignment>& into, model::NamedEntity owner, const syntax::Written& written,
              const syntax::JsonMember& member);
  void tell_entity(const syntax::Written& name, model::MachineIndex machine) const;
  void report(core::Location where, const Error& error);
  bool may_suggest() const;
  std::string suggest_among(std::string_view wrong, const auto& items) const;

  const model::Library& library_;
  const Roster& roster_;
  model::FindEntity find_;
  core::Report& errors_;
  /// The entities and names of the `set` at hand. One call can be written in many ways.
  std::set<std::pair<std::string_view, std::string>> set_here_;
  mutable unsigned suggestions_ = 0;
};

}  // namespace stance::scenario
