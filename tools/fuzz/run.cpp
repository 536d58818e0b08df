// Any definition is refused with a sound error, or runs for a few ticks with the same result under both drivers.
// A scenario gives the definitions in it. What follows a NUL is every file that they extend, include or take rows from.
#include <vector>

#include "fuzzing.hpp"
#include "kit/inspection/inspection.hpp"
#include "stance/world.hpp"
#include "syntax/json.hpp"
#include "world/listing.hpp"

namespace {

using stance::syntax::Json;

constexpr std::size_t most_entities = 100;
constexpr std::size_t most_messages = 10'000;
constexpr std::size_t most_list_items = 10'000;

stance::Value any_value(stance::core::Type type, const stance::model::Library& library, stance::Entity entity) {
  switch (type.kind) {
    case stance::core::Kind::boolean: return true;
    case stance::core::Kind::string: return "text";
    case stance::core::Kind::enumeration: return library.enums[type.index].members.back().name;
    case stance::core::Kind::ref: return entity;
    case stance::core::Kind::vec2: return stance::Value::vec2(3, 4);
    case stance::core::Kind::vec3: return stance::Value::vec3(1, 0, -2);
    case stance::core::Kind::list:
      return stance::Value::list(std::vector(2, any_value(element_of(type), library, entity)));
    case stance::core::Kind::row:
    case stance::core::Kind::integer:
    case stance::core::Kind::floating:
    case stance::core::Kind::nothing: break;
  }
  return 2;
}

void send_every_event(stance::World& world, stance::Entity entity) {
  const stance::model::Library& library = stance::host::library_of(world);
  for (const stance::model::Event& event : library.events) {
    stance::Values with;
    for (const stance::model::EventField& field : event.fields) {
      with.push_back({field.name, any_value(field.type, library, entity)});
    }
    world.send(entity, event.name, with, 0.1);
  }
}

/// Which entity meets a world's limit first may depend on the driver, so such a run is not compared.
class LimitWatch final : public stance::Observer {
 public:
  void on_fault(const stance::Fault& fault) override {
    met = met || fault.message.find("limit") != std::string_view::npos;
  }
  bool met = false;
};

/// The world's state at the end, or nothing if there is none to compare.
std::string play(const std::vector<stance::model::Origin>& origins, const std::string& part, stance::Driver driver) {
  const auto loader = [&](const std::string& /*path*/) -> stance::Result<std::string> { return part; };
  LimitWatch limits;
  stance::World world({}, {.loader = loader,
                           .driver = driver,
                           .max_entities = most_entities,
                           .max_messages = most_messages,
                           .max_list_items = most_list_items});
  if (const auto loaded = stance::host::load(world, origins); !loaded) {
    fuzzing::check_error(loaded.error());
    return {};
  }
  world.observe(limits, {.states = false});
  for (const stance::Machine machine : world.machines()) {
    world.spawn(machine);
    if (const auto second = world.spawn(machine)) {
      send_every_event(world, *second);
    }
  }
  for (int tick = 0; tick < 4 && world.fault_count() < 20 && !limits.met; ++tick) {
    world.tick(0.25);
  }
  std::string state = std::to_string(world.fault_count()) + " faults";
  for (const stance::Machine machine : world.machines()) {
    for (const stance::Entity entity : stance::host::own_entities(world, machine)) {
      state += "\n" + world.name(entity);
      for (const std::string& active : world.active_states(entity)) {
        state += " " + active;
      }
      for (const stance::NamedValue& named : world.values(entity)) {
        state += " " + named.name + "=" + stance::inspection::to_text(world, named.value);
      }
    }
  }
  return limits.met ? "" : state;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string text = fuzzing::text_of(data, size);
  const std::size_t split = text.find('\0');
  const auto document = stance::syntax::parse_json(text.substr(0, split), "fuzz.json");
  if (!document) {
    return 0;
  }
  const Json* listed = (*document)->root.find("machines");
  std::vector<stance::model::Origin> origins;
  for (const Json& definition : listed != nullptr ? listed->items() : std::span(&(*document)->root, 1)) {
    origins.push_back({.document = *document, .value = &definition});
  }
  const std::string part = split != std::string::npos ? text.substr(split + 1) : "{}";
  const std::string in_order = play(origins, part, stance::Driver::in_order);
  const std::string batched = in_order.empty() ? "" : play(origins, part, stance::Driver::batched);
  fuzzing::require(batched.empty() || batched == in_order, "the drivers agree", in_order + "\n--\n" + batched);
  return 0;
}
