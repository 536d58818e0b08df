// Every function, with each of its handles and pointers spoiled in turn.
#include <bit>
#include <fstream>
#include <set>
#include <thread>
#include <tuple>

#include "bindings/c_world.hpp"

namespace c_tests {
namespace {

/// An argument that is passed as it is: a pointer that may be null, or a number that may be stale.
template <class T>
struct Free {
  T value;
  operator T() const { return value; }
};
template <class T>
Free(T) -> Free<T>;

/// The handle of an entity, a machine or an observer.
struct Id {
  std::uint64_t live;
  std::uint64_t stale;
  operator std::uint64_t() const { return live; }
};

class Prober {
 public:
  Prober() {
    OK(stance_registry_create(&std::get<0>(stale_)));
    OK(stance_world_create(nullptr, nullptr, &std::get<1>(stale_)));
    OK(stance_snapshot_create(&std::get<2>(stale_)));
    OK(stance_registry_destroy(std::get<0>(stale_)));
    OK(stance_world_destroy(std::get<1>(stale_)));
    OK(stance_snapshot_destroy(std::get<2>(stale_)));
    // These take the slots that those have left.
    OK(stance_registry_create(&registry));
    OK(stance_snapshot_create(&snapshot));
  }
  ~Prober() {
    stance_registry_destroy(registry);
    stance_snapshot_destroy(snapshot);
  }
  Prober(const Prober&) = delete;
  Prober& operator=(const Prober&) = delete;

  template <class Function, class... Arguments>
  void probe(const char* name, Function* function, Arguments... arguments) {
    INFO(name);
    probed.insert(name);
    std::tuple all(arguments...);
    const auto call = [&] { return std::apply(function, all); };
    std::apply([&](auto&... each) { (spoil(each, call), ...); }, all);
  }

  std::set<std::string> probed;
  stance_registry* registry = nullptr;
  stance_snapshot* snapshot = nullptr;
  stance_call* stale_call = nullptr;

 private:
  using Attempt = std::function<stance_status()>;

  template <class T>
  static void expect(T& argument, T spoiled, const Attempt& call, stance_status wanted) {
    const T sound = std::exchange(argument, spoiled);
    const stance_status status = call();
    INFO(outcome(status));
    CHECK(status == wanted);
    argument = sound;
  }

  template <class T>
  void spoil(T& argument, const Attempt& call) {
    if constexpr (std::is_same_v<T, stance_registry*> || std::is_same_v<T, stance_world*> ||
                  std::is_same_v<T, stance_snapshot*> || std::is_same_v<T, stance_call*>) {
      void* const other_kind = std::is_same_v<T, stance_registry*> ? static_cast<void*>(snapshot) : registry;
      for (void* const bad : {static_cast<void*>(nullptr), other_kind, static_cast<void*>(&argument), stale<T>()}) {
        expect(argument, static_cast<T>(bad), call, STANCE_BAD_HANDLE);
      }
    } else if constexpr (std::is_same_v<T, Id>) {
      for (const std::uint64_t bad : {std::uint64_t{0}, argument.stale, ~std::uint64_t{0}}) {
        expect(argument.live, bad, call, STANCE_BAD_HANDLE);
      }
    } else if constexpr (std::is_pointer_v<T>) {
      expect(argument, T{}, call, STANCE_BAD_ARGUMENT);
    } else if constexpr (std::is_same_v<T, stance_value>) {
      stance_value text = stance_string(nullptr);
      text.as.text.size = 1;
      for (const stance_value& bad : {stance_value{99, {}}, stance_value{-1, {}}, text}) {
        expect(argument, bad, call, STANCE_BAD_ARGUMENT);
      }
    }
  }

  template <class T>
  void* stale() const {
    if constexpr (std::is_same_v<T, stance_call*>) {
      return stale_call;
    } else {
      return std::get<T>(stale_);
    }
  }

  std::tuple<stance_registry*, stance_world*, stance_snapshot*> stale_;
};

#define PROBE(function, ...) prober.probe(#function, function, __VA_ARGS__)

std::set<std::string> functions_in_header() {
  std::ifstream header(STANCE_SOURCE_DIR "/engine/bindings/c/include/stance/stance.h");
  const std::string lead = "STANCE_API stance_status ";
  std::set<std::string> names;
  for (std::string line; std::getline(header, line);) {
    if (line.starts_with(lead)) {
      names.insert(line.substr(lead.size(), line.find('(') - lead.size()));
    }
  }
  return names;
}

void do_nothing(stance_call* /*call*/, void* /*user*/, void* /*object*/, const stance_value* /*arguments*/) {}

constexpr std::string_view lamp_text = R"json({"entity": "Lamp", "events": {"flick": {"n": "int"}}, "vars": {"n": 0},
  "initial": "on", "states": {"on": {}, "probing": {"task": "probe()"}}})json";

}  // namespace

TEST_CASE("every function refuses a null pointer, and a handle that is null, stale, made up or of another kind") {
  Prober prober;
  CWorld c;
  const stance_named_value field{"n", stance_int(1)};
  const stance_named_value* const with = &field;
  const std::size_t one = 1;
  bool yes = false;
  double number = 0;
  std::uint64_t word = 0;
  const char* text = nullptr;
  void* pointer = nullptr;
  stance_value value{};
  stance_task task{};
  stance_world* made = nullptr;
  std::int32_t reaction = 0;

  const auto probe_calls = [&](stance_call* call, void* /*object*/, const stance_value* /*arguments*/) {
    PROBE(stance_call_world, call, &made);
    PROBE(stance_call_self, call, &word);
    PROBE(stance_call_dt, call, &number);
    PROBE(stance_call_now, call, &number);
    PROBE(stance_call_raise, call, "flick", with, one);
    PROBE(stance_call_send, call, self_of(call), "flick", with, one, 0.0);
    PROBE(stance_call_task, call, &task);
    PROBE(stance_call_data, call, &pointer);
    PROBE(stance_return, call, stance_int(0));
    PROBE(stance_fail, call, "no");
    prober.stale_call = call;
  };
  c.type("Lamp", 4);
  c.task("Lamp", "probe", "", {probe_calls, {}, {}}, STANCE_SENDS | STANCE_REPORTS);
  const stance_machine unloaded = c.load("{}", "unloaded.json");
  const Id machine{c.load(std::string(lamp_text), "lamp.json"), unloaded};
  const stance_entity gone = c.add(unloaded);
  OK(stance_unload(c.world, &unloaded, 1));
  int object = 0;
  const Id entity{c.add(machine, &object), gone};
  const stance_observer taken_off = c.observe(STANCE_ON_LOG, [](const stance_notice& /*notice*/) {});
  OK(stance_unobserve(c.world, taken_off));
  OK(stance_change_state(c.world, entity, "probing"));
  CHECK(stance_call_dt(prober.stale_call, &number) == STANCE_BAD_HANDLE);

  stance_registry* const open = prober.registry;
  stance_snapshot* const snapshot = prober.snapshot;
  stance_world* const world = c.world;
  const stance_enum_member member{"a", 0};
  const stance_type type{sizeof(type), "T", nullptr, 8, 0, nullptr, nullptr, nullptr, nullptr};
  const stance_property property{sizeof(property), "p", "int", do_nothing, nullptr, nullptr, 0, 0};
  const stance_function function{sizeof(function), "f", nullptr, nullptr, do_nothing, nullptr, 0};
  const stance_task_type task_type{sizeof(task_type), "t", nullptr, do_nothing, nullptr, nullptr, nullptr, 0};
  const stance_observer_type observer{
      sizeof(observer), [](void*, const stance_notice*) {}, nullptr, STANCE_ON_LOG, 0, 0};
  const char* const path = "lamp.json";
  const Free none{nullptr};
  OK(stance_add_type(open, &type));

  PROBE(stance_registry_create, &prober.registry);
  PROBE(stance_registry_destroy, open);
  PROBE(stance_add_enum, open, "e", &member, one);
  PROBE(stance_add_type, open, &type);
  PROBE(stance_add_field, open, "T", "x", 0, 4, "int", 0);
  PROBE(stance_add_property, open, none, &property);
  PROBE(stance_add_function, open, none, &function);
  PROBE(stance_add_task, open, "T", &task_type);
  PROBE(stance_manifest, open, &text);
  PROBE(stance_world_create, Free{open}, none, &made);
  CHECK(stance_world_create(std::bit_cast<stance_registry*>(world), nullptr, &made) == STANCE_BAD_HANDLE);
  PROBE(stance_world_destroy, world);
  PROBE(stance_tick, world, 1.0);
  PROBE(stance_tick_float, world, 1.0F);
  PROBE(stance_now, world, &number);
  PROBE(stance_ticks, world, &word);
  PROBE(stance_hash, world, &word);
  PROBE(stance_fault_count, world, &word);
  PROBE(stance_load, world, path, none, &word);
  PROBE(stance_load_text, world, "{}", 2, path, none, &word);
  PROBE(stance_load_all, world, &path, one, none, &word);
  PROBE(stance_unload, world, &machine.live, one);
  CHECK(stance_unload(world, &unloaded, 1) == STANCE_BAD_HANDLE);
  PROBE(stance_find_machine, world, "lamp", &word);
  PROBE(stance_machine_name, world, machine, &text);
  PROBE(stance_pause_machine, world, machine, true);
  PROBE(stance_entities, world, machine, &value);
  PROBE(stance_attach, world, machine, &object, none, none);
  PROBE(stance_spawn, world, machine, none, none);
  CHECK(stance_spawn(world, entity, nullptr, nullptr) == STANCE_BAD_HANDLE);
  PROBE(stance_start, world);
  PROBE(stance_repoint, world, entity, &object);
  PROBE(stance_detach, world, entity);
  CHECK(stance_detach(world, machine) == STANCE_BAD_HANDLE);
  PROBE(stance_despawn, world, entity);
  PROBE(stance_restart, world, entity, with, one);
  PROBE(stance_pause, world, entity, true);
  PROBE(stance_set_interval, world, entity, 2);
  PROBE(stance_alive, world, gone, &yes);
  PROBE(stance_find, world, "nobody", &word);
  PROBE(stance_finished, world, entity, &yes);
  PROBE(stance_paused, world, entity, &yes);
  PROBE(stance_name, world, entity, &text);
  PROBE(stance_machine_of, world, entity, &word);
  PROBE(stance_object, world, entity, &pointer);
  PROBE(stance_get, world, entity, "n", &value);
  PROBE(stance_set, world, entity, "n", stance_int(1));
  PROBE(stance_in, world, entity, "on", &yes);
  PROBE(stance_was, world, entity, "on", &yes);
  PROBE(stance_current_state, world, entity, &text);
  PROBE(stance_active_states, world, entity, &value);
  PROBE(stance_time_in_state, world, entity, "on", &number);
  PROBE(stance_change_state, world, entity, "on");
  PROBE(stance_revert, world, entity);
  PROBE(stance_send, world, entity, "flick", with, one, 0.0);
  PROBE(stance_dispatch, world, entity, "flick", with, one);
  PROBE(stance_offer, world, entity, "flick", with, one, &reaction);
  PROBE(stance_preview, world, entity, "flick", with, one, &reaction);
  PROBE(stance_task_finish, world, task, true);
  PROBE(stance_task_running, world, task, &yes);
  PROBE(stance_observe, world, &observer, none);
  PROBE(stance_unobserve, world, Id{taken_off - 1, taken_off});
  PROBE(stance_reload, world, &path, one, none);
  PROBE(stance_reload_text, world, "{}", 2, path, none);
  PROBE(stance_watch, world, none);
  PROBE(stance_save, world, path, none);
  PROBE(stance_save_text, world, none, &text);
  PROBE(stance_restore, world, path, none, none);
  PROBE(stance_restore_text, world, "{}", 2, none, none);
  PROBE(stance_snapshot_create, &prober.snapshot);
  PROBE(stance_snapshot_destroy, snapshot);
  PROBE(stance_capture, world, snapshot);
  PROBE(stance_rewind, world, snapshot);
  PROBE(stance_record, world, path);
  PROBE(stance_record_finish, world);
  PROBE(stance_inspector_open, world, 0, &text);
  PROBE(
      stance_inspector_frame, world, +[](void* /*user*/) {}, none);
  PROBE(stance_inspector_close, world);

  CHECK(prober.probed == functions_in_header());
  CHECK(c.state(entity) == "probing");
}

TEST_CASE("an error has its text, its code and each of its diagnostics") {
  CWorld c;
  c.begin();
  const std::string text = "{\"global\": {\"update\": \"a += 1\"},\n \"initial\": \"b\", \"states\": {\"c\": {}}}";
  stance_machine machine = 7;
  REQUIRE(stance_load_text(c.world, text.data(), text.size(), "bad.json", nullptr, &machine) == STANCE_REFUSED);
  CHECK(machine == 7);
  c.tick();
  CHECK(std::string(stance_error_code()) == "unknown-name");
  CHECK(std::string(stance_error_text()).find("bad.json:1:") != std::string::npos);
  REQUIRE(stance_error_at(1) != nullptr);
  CHECK(std::string(stance_error_at(1)->file) == "bad.json");
  CHECK(stance_error_at(1)->line == 2);
  CHECK(stance_error_at(2) == nullptr);

  std::string elsewhere = "unread";
  std::thread([&] { elsewhere = stance_error_code(); }).join();
  CHECK(elsewhere.empty());
}

TEST_CASE("options from a later header are taken if what is new in them is zero") {
  struct {
    stance_world_options known = sized<stance_world_options>();
    std::uint64_t added = 0;
  } later;
  later.known.struct_size = sizeof(later);
  later.known.max_entities = 1;
  CWorld c;
  c.begin(&later.known);
  const stance_machine machine = c.load("{}");
  c.add(machine);
  CHECK(code_of(stance_spawn(c.world, machine, nullptr, nullptr)) == "limit");

  stance_world* other = nullptr;
  later.added = 1;
  CHECK(says(stance_world_create(nullptr, &later.known, &other), "does not have"));
  later.known.struct_size = 0;
  CHECK(says(stance_world_create(nullptr, &later.known, &other), "STANCE_NEW"));
}

TEST_CASE("a wrong registration says what is wrong") {
  CWorld c;
  c.type("T", 16);
  CHECK(says(stance_add_field(c.types, "T", "x", 0, 4, "flaot", 0), "did you mean 'float'"));
  CHECK(says(stance_add_field(c.types, "U", "x", 0, 4, "int", 0), "'U' is not a type that has been added"));
  CHECK(says(stance_add_field(c.types, "T", "x", 0, 3, "int", 0), "no int is 3 bytes wide"));
  CHECK(says(stance_add_field(c.types, "T", "x", 0, 4, "ref", 0), "no ref is 4 bytes wide"));
  CHECK(says(stance_add_field(c.types, "T", "x", 0, 8, "vec3", 0), "no vec3 is 8 bytes wide"));
  CHECK(says(stance_add_field(c.types, "T", "x", 13, 4, "int", 0), "past the end"));
  CHECK(says(stance_add_field(c.types, "T", "x", SIZE_MAX, 4, "int", 0), "past the end"));
  CHECK(says(stance_add_field(c.types, "T", "x", 0, 8, "string", 0), "STANCE_STORED"));
  CHECK(says(stance_add_field(c.types, "T", "x", 0, 4, "int", STANCE_DEFERRED), "flags"));

  const auto with_parameters = [&](const std::string& parameters) {
    const stance_function function{sizeof(function), "f", parameters.c_str(), nullptr, do_nothing, nullptr, 0};
    return stance_add_function(c.types, "T", &function);
  };
  CHECK(says(with_parameters("int,"), "'f': '' is not a type"));
  CHECK(says(with_parameters("list<list<int>>"), "cannot hold lists"));
  CHECK(says(with_parameters("int,int,int,int,int,int,int,int,int,int,int,int,int,int,int,int,int"), "at most 16"));

  const auto with_flags = [&](const char* result, std::uint32_t flags) {
    const stance_function function{sizeof(function), "g", nullptr, result, do_nothing, nullptr, flags};
    return stance_add_function(c.types, "T", &function);
  };
  CHECK(says(with_flags("int", STANCE_COSMETIC), "flags"));
  CHECK(says(with_flags(nullptr, STANCE_COSMETIC | STANCE_SENDS), "leave out STANCE_COSMETIC or STANCE_SENDS"));
  CHECK(with_flags(nullptr, STANCE_COSMETIC | STANCE_DEFERRED) == STANCE_OK);

  auto type = sized<stance_type>();
  type.name = type.base = "Own";
  CHECK(says(stance_add_type(c.types, &type), "not a type that has been added"));
  type.base = "T";
  type.size = 8;
  CHECK(says(stance_add_type(c.types, &type), "smaller than its base"));
  type.alignment = 3;
  CHECK(says(stance_add_type(c.types, &type), "power of two"));

  OK(with_parameters(" ref<Nobody> , list< int >"));
  CHECK(says(stance_world_create(c.types, nullptr, &c.world), "T.f uses a Ref to a type that is not registered"));
  CHECK(says(with_parameters(""), "already uses the registry"));
}

TEST_CASE("threads make and destroy worlds of one registry") {
  CWorld c;
  const auto churn = [&](int& failures) {
    for (int round = 0; round < 20; ++round) {
      stance_world* world = nullptr;
      failures += stance_world_create(c.types, nullptr, &world) + stance_tick(world, 1) + stance_world_destroy(world);
    }
  };
  int ours = 0;
  int theirs = 0;
  std::thread other(churn, std::ref(theirs));
  churn(ours);
  other.join();
  CHECK(ours + theirs == 0);
}

}  // namespace c_tests
