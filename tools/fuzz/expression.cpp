// Any text, as a value, a statement and a log, is refused with a sound error or compiles and runs.

#include "fuzzing.hpp"
#include "stance/world.hpp"
#include "syntax/json_writer.hpp"

namespace {

enum class Pose : std::uint8_t { up, down };

struct Body {
  std::int8_t tiny = 1;
  float speed = 1.5F;
  Pose pose = Pose::up;
  stance::Ref<Body> other;
};

stance::Registry make_types() {
  stance::Registry types;
  types.add_enum<Pose>("pose", {{"up", Pose::up}, {"down", Pose::down}});
  types.add<Body>("Body")
      .field<&Body::tiny>("tiny")
      .field<&Body::speed>("speed")
      .field<&Body::pose>("pose")
      .field<&Body::other>("other")
      .query("near", [](const Body& body, double range) { return body.speed < range; })
      .action("turn", [](Body& body, Pose pose, const std::string& /*why*/) { body.pose = pose; });
  return types;
}

constexpr std::string_view before =
    R"({"name": "m", "entity": "Body", "constants": {"k": 3}, "computed": {"c": "i * k"},
  "vars": {"i": 2, "f": 0.5, "b": true, "s": "x", "r": {"type": "ref<m>"}}, "events": {"e": {"n": "int"}},
  "initial": "on", "states": {"on": {"enter": ["r = self", {"raise": "e", "with": {"n": 7}}]}, "off": {}},
  "global": {"transitions": [{"on": "e", )";

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const stance::Registry types = make_types();
  const std::string text = fuzzing::text_of(data, size);
  const auto quoted = [](const std::string& raw) { return stance::syntax::JsonWriter().value(raw).take(); };
  const std::string use = text.starts_with('=')   ? R"("do": )" + quoted(text.substr(1))
                          : text.starts_with('?') ? R"("if": )" + quoted(text.substr(1))
                                                  : R"("do": {"log": )" + quoted("{" + text + "}") + "}";
  stance::Observer listener;
  stance::World world(types, {.loader = [](const std::string& path) -> stance::Result<std::string> {
                        return stance::Error{{{.code = "missing-file", .file = path}}};
                      }});
  const auto machine = world.load_text(std::string(before) + use + "}]}}");
  if (!machine) {
    fuzzing::check_error(machine.error());
    return 0;
  }
  world.observe(listener, {.why = true});
  fuzzing::require(static_cast<bool>(world.spawn(*machine)), "a machine that loads can be spawned");
  return 0;
}
