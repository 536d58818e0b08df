// The input chooses calls of the C API, also from inside its callbacks, with handles that may be stale or made up.
// Each must give a status, and every object that a world has made must be destroyed in the end.
#include <fuzzer/FuzzedDataProvider.h>

#include <array>
#include <deque>
#include <vector>

#include "fuzzing.hpp"
#include "stance/stance.h"

namespace {

constexpr std::array definitions{
    R"json({"name": "m", "entity": "T", "events": {"e": {"n": "int"}, "f": {}}, "vars": {"xs": {"type": "list<int>"}, "s": ""},
      "global": {"update": ["act(n)", "p += 1"], "transitions": [{"on": "e", "do": "later('x')", "to": "b"}]},
      "initial": "a", "states": {
        "a": {"enter": {"log": "{p}"}, "update": "xs = many(s)", "transitions": [{"if": "ask(1.5) < 2", "to": "b"}]},
        "b": {"task": "job(2)", "exit": "act(1)", "transitions": [{"on": "$done", "to": "c"}, {"on": ["$failed", "f"], "to": "a"}]},
        "c": {"update": ["own()", {"spawn": "m"}], "transitions": [{"after": 1, "do": {"despawn": "self"}}]}}})json",
    R"json({"name": "m", "entity": "T", "events": {"e": {"n": "int"}, "f": {}}, "initial": "b",
      "states": {"a": {"update": ["own()", "n += 1", "own()"]}, "b": {"update": "own()", "transitions": [{"on": "f", "to": "a"}]}}})json",
    R"json({"name": "k", "extends": "base.json"})json"};
constexpr std::array<const char*, 14> names{"a", "b", "c",  "e", "f",          "m", "n",
                                            "p", "s", "xs", "T", "time_scale", "",  nullptr};
constexpr std::array types{"int", "float", "bool", "ref<T>", "vec3", "list<string>", "list<", "int, E", ""};

struct Thing {
  std::int32_t n;
};

class Session {
 public:
  Session(const std::uint8_t* data, std::size_t size) : input_(data, size) {}

  void run() {
    if (below(8) == 7) {
      return register_anything();
    }
    begin();
    while (input_.remaining_bytes() > 0 && budget_ > 0) {
      step(nullptr);
    }
    budget_ = 0;
    stance_snapshot_destroy(snapshot_);
    stance_world_destroy(world_);
    fuzzing::require(living_ == 0, "each object that was made is destroyed");
  }

 private:
  static Session& of(void* user) { return *static_cast<Session*>(user); }

  static void on_call(stance_call* call, void* user, void* /*object*/, const stance_value* /*arguments*/) {
    of(user).meddle(call);
  }
  static void on_query(stance_call* call, void* user, void* /*object*/, const stance_value* /*arguments*/) {
    stance_return(call, stance_int(of(user).below(3)));
    of(user).meddle(call);
  }
  static void on_list(stance_call* call, void* user, void* /*object*/, const stance_value* /*arguments*/) {
    const stance_value item = stance_int(1);
    stance_return(call, stance_list(&item, of(user).below(2)));
    of(user).meddle(call);
  }

  std::size_t below(std::size_t bound) { return input_.ConsumeIntegralInRange<std::size_t>(0, bound - 1); }
  template <class Items>
  auto pick(const Items& items) {
    return items[below(items.size())];
  }
  std::uint64_t handle(const std::vector<std::uint64_t>& given) {
    return given.empty() || below(16) == 15 ? input_.ConsumeIntegral<std::uint64_t>() : pick(given);
  }

  stance_value value() {
    static const std::array items{stance_int(1), stance_int(2), stance_string("a")};
    switch (below(7)) {
      case 0: return stance_int(static_cast<std::int64_t>(below(4)));
      case 1: return stance_float(input_.ConsumeFloatingPoint<double>());
      case 2: return stance_string(pick(names));
      case 3: return stance_ref(handle(entities_));
      case 4: return stance_list(items.data(), below(4));
      case 5: return stance_vec2(1, 2);
    }
    return {static_cast<stance_kind>(below(12)) - 2, {}};
  }

  static void judge(stance_status status) {
    fuzzing::require(status >= STANCE_OK && status <= STANCE_REFUSED, "a call gives a status", stance_error_text());
    fuzzing::require(status == STANCE_OK || (*stance_error_code() != '\0' && *stance_error_text() != '\0'),
                     "a failure has a code and a text");
  }

  /// Into a registry that is only frozen, and never run.
  void register_anything() {
    stance_registry* registry = nullptr;
    judge(stance_registry_create(&registry));
    for (std::size_t count = below(6); count > 0; --count) {
      const std::string text = below(2) == 0 ? pick(types) : input_.ConsumeRandomLengthString(40);
      const stance_type type{sizeof(type), pick(names), pick(names), below(64), below(20),
                             nullptr,      nullptr,     nullptr,     nullptr};
      const stance_function function{sizeof(function),
                                     pick(names),
                                     text.c_str(),
                                     below(2) == 0 ? pick(types) : nullptr,
                                     on_call,
                                     this,
                                     below(8) | below(2) * STANCE_COSMETIC};
      const stance_enum_member member{pick(names), 0};
      judge(stance_add_type(registry, &type));
      judge(stance_add_enum(registry, below(2) == 0 ? "E" : pick(names), &member, below(2)));
      judge(stance_add_function(registry, pick(names), &function));
      if (type.size > 0) {
        judge(stance_add_field(registry, type.name, pick(names), below(64), below(25), text.c_str(), below(128)));
      }
    }
    const char* manifest = nullptr;
    judge(stance_manifest(registry, &manifest));
    judge(stance_registry_destroy(registry));
  }

  void begin() {
    stance_type type{};
    type.struct_size = sizeof(type);
    type.name = "T";
    type.size = sizeof(Thing);
    type.user = this;
    type.create = [](stance_call* call, void* user, void* /*object*/) {
      of(user).meddle(nullptr);
      of(user).below(16) == 15 ? stance_fail(call, "no") : ++of(user).living_;
    };
    type.destroy = [](void* user, void* /*object*/) {
      --of(user).living_;
      of(user).meddle(nullptr);
    };
    type.copy = [](void* user, void* to, const void* from) {
      std::memcpy(to, from, sizeof(Thing));
      of(user).meddle(nullptr);
    };
    const stance_property property{sizeof(property), "p", "int", on_query, on_call, this, STANCE_SENDS, 0};
    const stance_task_type task{sizeof(task), "job", "int", on_call, on_query, on_call, this, STANCE_REPORTS};
    const std::array<stance_function, 5> functions{{
        {sizeof(stance_function), "act", "int", nullptr, on_call, this, STANCE_SENDS},
        {sizeof(stance_function), "own", nullptr, nullptr, on_call, this, below(2)},
        {sizeof(stance_function), "later", "string", nullptr, on_call, this, STANCE_DEFERRED | STANCE_SENDS},
        {sizeof(stance_function), "ask", "float", "float", on_query, this, 0},
        {sizeof(stance_function), "many", "string", "list<int>", on_list, this, 0},
    }};
    stance_registry* registry = nullptr;
    stance_status status = stance_registry_create(&registry);
    status |= stance_add_type(registry, &type);
    status |= stance_add_field(registry, "T", STANCE_MEMBER(Thing, n), "int", 0);
    status |= stance_add_property(registry, "T", &property);
    status |= stance_add_task(registry, "T", &task);
    for (const stance_function& each : functions) {
      status |= stance_add_function(registry, "T", &each);
    }
    const auto load = [](stance_call* call, void* user, const char* /*path*/) {
      stance_return(call, stance_string(definitions[1]));
      of(user).meddle(call);
    };
    const stance_world_options options{
        sizeof(options), 0, load, this, 12, 50, 1000, static_cast<std::uint32_t>(below(3)), 0};
    status |= stance_world_create(registry, &options, &world_);
    status |= stance_registry_destroy(registry);
    status |= stance_snapshot_create(&snapshot_);
    const char* const text = definitions[below(2)];
    status |= stance_load_text(world_, text, std::strlen(text), "m.json", nullptr, &machines_.emplace_back());
    fuzzing::require(status == STANCE_OK, "the session begins", stance_error_text());
  }

  void meddle(stance_call* call) {
    if (depth_ < most_depth && budget_ > 0 && below(3) == 1) {
      ++depth_;
      step(call);
      --depth_;
    }
  }

  void step(stance_call* call) {
    --budget_;
    if (call != nullptr) {
      calls_.at(depth_) = call;
    }
    switch (below(4)) {
      case 0: return judge(change_entity());
      case 1: return judge(change_world());
      case 2: return judge(look());
    }
    judge(use_call(pick(calls_)));
  }

  stance_status use_call(stance_call* call) {
    const stance_named_value with{"n", value()};
    void* data = nullptr;
    double seconds = 0;
    switch (below(9)) {
      case 0: return stance_return(call, with.value);
      case 1: return stance_fail(call, pick(names));
      case 2: return stance_call_raise(call, pick(names), &with, below(2));
      case 3: return stance_call_send(call, handle(entities_), pick(names), &with, below(2), 0);
      case 4: return stance_call_task(call, &task_);
      case 5: return stance_call_data(call, &data);
      case 6: return stance_task_finish(world_, task_, below(2) == 0);
      case 7: return stance_call_dt(call, &seconds);
    }
    stance_entity self = 0;
    return stance_call_self(call, &self) != STANCE_OK ? stance_tick(world_, 0.5) : stance_detach(world_, self);
  }

  stance_status change_entity() {
    const std::size_t kind = below(17);
    const stance_entity entity = handle(entities_);
    const char* const name = pick(names);
    const stance_named_value with{"n", value()};
    const stance_entity_options options{sizeof(options), name, nullptr, &with, below(2), below(2)};
    // Within a machine, each entity needs an object of its own.
    Thing* const thing = &things_.emplace_back();
    stance_entity made = 0;
    std::int32_t reaction = 0;
    if (kind < 3) {
      const stance_status status = kind == 0 ? stance_spawn(world_, handle(machines_), &options, &made)
                                             : stance_attach(world_, handle(machines_), thing, &options, &made);
      entities_.push_back(made);
      return status;
    }
    switch (kind) {
      case 3: return stance_detach(world_, entity);
      case 4: return stance_despawn(world_, entity);
      case 5: return stance_restart(world_, entity, &with, below(2));
      case 6: return stance_repoint(world_, entity, thing);
      case 7: return stance_pause(world_, entity, below(2) == 0);
      case 8: return stance_set_interval(world_, entity, static_cast<std::int32_t>(below(4)));
      case 9: return stance_revert(world_, entity);
      case 10: return stance_set(world_, entity, name, with.value);
      case 11: return stance_change_state(world_, entity, name);
      case 12: return stance_send(world_, entity, name, &with, below(2), 0.5 * static_cast<double>(below(3)));
      case 13: return stance_offer(world_, entity, name, &with, below(2), &reaction);
      case 14: return stance_dispatch(world_, entity, name, &with, below(2));
      case 15: return stance_pause_machine(world_, handle(machines_), below(2) == 0);
    }
    return stance_start(world_);
  }

  stance_status look() {
    const stance_entity entity = handle(entities_);
    const char* const name = pick(names);
    const stance_named_value with{"n", stance_int(1)};
    stance_value read{};
    std::int32_t reaction = 0;
    bool yes = false;
    const char* text = nullptr;
    double seconds = 0;
    void* object = nullptr;
    switch (below(14)) {
      case 0: return stance_get(world_, entity, name, &read);
      case 1: return stance_in(world_, entity, name, &yes);
      case 2: return stance_was(world_, entity, name, &yes);
      case 3: return stance_preview(world_, entity, name, &with, below(2), &reaction);
      case 4: return stance_name(world_, entity, &text);
      case 5: return stance_current_state(world_, entity, &text);
      case 6: return stance_active_states(world_, entity, &read);
      case 7: return stance_time_in_state(world_, entity, name, &seconds);
      case 8: return stance_object(world_, entity, &object);
      case 9: return stance_finished(world_, entity, &yes);
      case 10: return stance_task_running(world_, task_, &yes);
      case 11: return stance_paused(world_, entity, &yes);
      case 12: return stance_machine_name(world_, handle(machines_), &text);
    }
    const stance_status status = stance_entities(world_, handle(machines_), &read);
    if (status == STANCE_OK && read.as.list.size > 0) {
      entities_.push_back(read.as.list.items[read.as.list.size - 1].as.entity);  // A definition may have spawned it.
    }
    return status;
  }

  /// With which a restore attaches each entity to a new object, or finds none.
  stance_save_options with_keys() {
    const auto key = [](stance_call* call, void* user, stance_entity /*entity*/) {
      stance_return(call, stance_string("key"));
      of(user).meddle(call);
    };
    const auto find = [](void* user, stance_machine /*machine*/, const char* /*key*/, const char** /*type*/) -> void* {
      of(user).meddle(nullptr);
      return of(user).below(8) == 7 ? nullptr : &of(user).things_.emplace_back();
    };
    return {sizeof(stance_save_options), key, find, this};
  }

  stance_status change_world() {
    const char* const text = pick(definitions);
    const char* got = "";
    const stance_machine machine = handle(machines_);
    std::uint64_t made = 0;
    const stance_observer_type observer{sizeof(observer),
                                        [](void* user, const stance_notice* /*notice*/) { of(user).meddle(nullptr); },
                                        this,
                                        static_cast<std::uint32_t>(below(4096) | below(2) << 16U),
                                        0,
                                        0};
    const stance_save_options keys = with_keys();
    const stance_save_options* const saving = below(2) == 0 ? nullptr : &keys;
    const char* const path = "m.json";
    stance_status status = STANCE_OK;
    switch (below(18)) {
      case 0:
        status = stance_load_text(world_, text, std::strlen(text), path, nullptr, &made);
        machines_.push_back(made);
        return status;
      case 1: return stance_reload_text(world_, text, std::strlen(text), path, &got);
      case 2: return stance_unload(world_, &machine, 1);
      case 3:
        status = stance_save_text(world_, saving, &got);
        save_ = got;
        return status;
      case 4: return stance_restore_text(world_, save_.data(), save_.size(), saving, &got);
      case 5: return stance_capture(world_, snapshot_);
      case 6: return stance_rewind(world_, snapshot_);
      case 7: return stance_observe(world_, &observer, nullptr);
      case 8: return stance_unobserve(world_, below(4));
      case 9: return stance_hash(world_, &made);
      case 10: return below(4) == 0 ? stance_world_destroy(world_) : stance_snapshot_destroy(snapshot_);
      case 11: return stance_reload(world_, &path, 1, &got);
      case 12: return stance_watch(world_, &got);
    }
    return stance_tick(world_, 0.5);
  }

  static constexpr int most_steps = 200;
  static constexpr std::size_t most_depth = 4;

  FuzzedDataProvider input_;
  int budget_ = most_steps;
  std::size_t depth_ = 0;
  int living_ = 0;
  stance_world* world_ = nullptr;
  stance_snapshot* snapshot_ = nullptr;
  std::array<stance_call*, most_depth + 1> calls_{};  ///< The latest at each depth, which may have ended.
  stance_task task_{};
  std::vector<std::uint64_t> machines_;
  std::vector<std::uint64_t> entities_;
  std::deque<Thing> things_;
  std::string save_;
};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  Session(data, size).run();
  return 0;
}
