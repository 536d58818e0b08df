// Types that are made at run time.
#include "registry.hpp"

#include <array>
#include <bit>
#include <span>

#include "core/accessors.hpp"
#include "core/run_time_types.hpp"
#include "core/text.hpp"
#include "record/manifest_writer.hpp"
#include "world/host.hpp"

namespace stance::c {
namespace {

using core::Storage;

constexpr std::size_t max_object_size = std::size_t{1} << 30U;
constexpr std::size_t max_alignment = 4096;

struct alignas(std::max_align_t) TaskBytes {
  std::array<std::byte, STANCE_TASK_DATA_SIZE> bytes{};
};

template <class Work>
stance_status adding_to(stance_registry* handle, Needs needs, const Work& work) {
  return guarded([&]() -> Result<> {
    auto* const registry = find<RegistryResource>(handle);
    const Result<> sound = registry == nullptr ? bad_handle("a registry")
                           : registry->is_frozen
                               ? core::refusal("bad-registration", "a world or a manifest already uses the registry")
                               : check(needs);
    return sound ? work(*registry) : sound;
  });
}

Result<std::size_t> owner_named(const RegistryResource& registry, const char* name) {
  if (name == nullptr) {
    return detail::no_type;
  }
  if (const auto index = core::index_of(registry.classes, name)) {
    return std::size_t{*index};
  }
  return host::unknown_name(name, "a type that has been added", core::names_in(registry.classes));
}

/// Says what the first diagnostic is about.
Result<> about(const char* name, Result<> result) {
  if (result || name == nullptr) {
    return result;
  }
  Error error = result.error();
  error.diagnostics.front().message.insert(0, core::quote(name) + ": ");
  return error;
}

/// For a struct with a name, which becomes a member of `owner`.
template <class Given, class Work>
stance_status adding_member(stance_registry* handle, const char* owner, const Given* description, const Work& work) {
  return adding_to(handle, {STANCE_NEED(description)}, [&](RegistryResource& registry) -> Result<> {
    const Result<Given> given = options_from(description);
    const Result<std::size_t> type = given ? owner_named(registry, owner) : given.error();
    if (!type || given->name == nullptr) {
      return type ? bad_argument("`name` is null") : type.error();
    }
    Callback callback;
    callback.user = given->user;
    callback.walker_callback = registry.walker;
    callback.flags = given->flags;
    callback.has_owner = owner != nullptr;
    return about(given->name, work(registry, *type, *given, callback));
  });
}

Result<> check_flags(std::uint64_t flags, std::uint64_t allowed) {
  return (flags & ~allowed) == 0 ? Result<>()
                                 : bad_argument("it cannot have the flags " + std::to_string(flags & ~allowed));
}

FunctionOptions options_for(std::uint64_t flags) {
  return {.local = (flags & STANCE_LOCAL) != 0,
          .deferred = (flags & STANCE_DEFERRED) != 0,
          .cosmetic = (flags & STANCE_COSMETIC) != 0};
}

/// `none` if no such value is that wide.
Storage storage_for(core::Kind kind, std::size_t width, std::uint64_t flags) {
  constexpr std::array integers{Storage::i8,  Storage::u8,  Storage::i16, Storage::u16,
                                Storage::i32, Storage::u32, Storage::i64, Storage::u64};
  const bool is_unsigned = kind == core::Kind::boolean || (flags & STANCE_UNSIGNED) != 0;
  if (!std::has_single_bit(width) || width > sizeof(Word)) {
    return Storage::none;
  }
  if (kind == core::Kind::integer || (kind == core::Kind::enumeration && width < sizeof(Word)) ||
      (kind == core::Kind::boolean && width == 1)) {
    return integers[2 * std::countr_zero(width) + (is_unsigned ? 1 : 0)];
  }
  if (kind == core::Kind::floating) {
    return width == sizeof(float) ? Storage::f32 : width == sizeof(double) ? Storage::f64 : Storage::none;
  }
  return (kind == core::Kind::enumeration || kind == core::Kind::ref) && width == sizeof(Word) ? Storage::i64
                                                                                               : Storage::none;
}

Result<detail::FieldShape> shape_for(TypeNames& names, const char* text, std::size_t width, std::uint32_t flags) {
  const Result<TypeSpec> type = names.type(text, width == sizeof(float));
  if (!type) {
    return type.error();
  }
  if (type->kind == core::Kind::string || type->kind == core::Kind::list) {
    return bad_argument("a string or a list has no one form in C", "add it as a property with STANCE_STORED");
  }
  const std::size_t axes = core::width_of(type->kind);
  const bool is_single = width == axes * sizeof(float);
  detail::FieldShape shape{*type, storage_for(type->kind, width, flags), true};
  if (axes > 1 && (is_single || width == axes * sizeof(double))) {
    shape = axes == 2 ? (is_single ? detail::field_shape<Vec2<float>> : detail::field_shape<Vec2<double>>)
                      : (is_single ? detail::field_shape<Vec3<float>> : detail::field_shape<Vec3<double>>);
  } else if (shape.storage == Storage::none) {
    return bad_argument("no " + std::string(text) + " is " + std::to_string(width) + " bytes wide");
  }
  if ((flags & STANCE_READ_ONLY) != 0) {
    shape.is_writable = false;
    shape.setter = nullptr;
  }
  return shape;
}

detail::ClassSpec spec_for_type(TypeNames& names, const stance_type& type) {
  detail::ClassSpec spec;
  spec.name = type.name;
  spec.key = names.class_key(type.name);
  spec.base = type.base != nullptr ? names.class_key(type.base) : nullptr;
  spec.alignment = type.alignment != 0 ? type.alignment : alignof(std::max_align_t);
  spec.size = (std::max<std::size_t>(type.size, 1) + spec.alignment - 1) / spec.alignment * spec.alignment;
  if (type.size == 0) {
    return spec;
  }
  spec.construct = [create = type.create, user = type.user](void* memory, std::size_t size) -> const char* {
    thread_local std::string failure;
    std::memset(memory, 0, size);
    stance_call call;
    if (create != nullptr) {
      create(&call, user, memory);
    }
    return call.failure ? (failure = *call.failure).c_str() : nullptr;
  };
  if (type.destroy != nullptr) {
    spec.destroy = [destroy = type.destroy, user = type.user](void* object) { destroy(user, object); };
  }
  if (type.copy != nullptr) {
    spec.copy = [copy = type.copy, user = type.user](void* to, const void* from) { copy(user, to, from); };
  } else if (type.destroy == nullptr) {
    spec.copy = [size = type.size](void* to, const void* from) { std::memcpy(to, from, size); };
    spec.is_plain = true;
  }
  return spec;
}

Result<> add_type(RegistryResource& registry, const stance_type& type) {
  const Result<std::size_t> base = owner_named(registry, type.base);
  if (!base) {
    return base.error();
  }
  if (core::index_of(registry.classes, type.name)) {
    return core::refusal("bad-registration", "a type of that name has been added already");
  }
  if (type.size > max_object_size || type.alignment > max_alignment || std::popcount(type.alignment) > 1) {
    return bad_argument("a size is at most 2^30, and an alignment is a power of two up to 4,096");
  }
  if (type.base != nullptr && type.size != 0 && type.size < registry.classes[*base].size) {
    return bad_argument("it is smaller than its base");
  }
  core::add_class(registry.registry, spec_for_type(registry.names, type));
  registry.classes.push_back({type.name, type.size});
  return {};
}

Result<> add_property(RegistryResource& registry, std::size_t owner, const stance_property& property, Callback getter) {
  const std::size_t width = property.width != 0 ? property.width : sizeof(Word);
  const bool is_stored = (property.flags & STANCE_STORED) != 0;
  const std::uint64_t allowed =
      STANCE_LOCAL | STANCE_UNSIGNED | (is_stored && getter.has_owner ? STANCE_STORED : STANCE_SENDS);
  Result<> sound = check({STANCE_NEED(property.type), STANCE_NEED(property.get)});
  sound = sound ? check_flags(property.flags, allowed) : sound;
  const Result<TypeSpec> type = sound ? registry.names.type(property.type, width == sizeof(float)) : sound.error();
  if (!type) {
    return type.error();
  }
  Callback setter = getter;
  setter.function = property.set;
  setter.parameters = {*type};
  getter.function = property.get;
  getter.result = *type;
  getter.role = Callback::Role::query;
  const detail::Erased get = describe(getter, 0);
  const detail::Erased set = describe(setter, 1);
  detail::RegistryData& data = core::data_of(registry.registry);
  detail::add_property(data, owner, property.name, {&get, &getter}, {property.set != nullptr ? &set : nullptr, &setter},
                       is_stored ? local : options_for(property.flags));
  if (is_stored) {
    detail::make_last_a_field(data, owner, storage_for(type->kind, width, property.flags));
  }
  return {};
}

Result<> add_function(RegistryResource& registry, std::size_t owner, const stance_function& function,
                      Callback callback) {
  const bool is_query = function.result != nullptr;
  Result<> sound = check({STANCE_NEED(function.call)});
  constexpr int of_actions = STANCE_DEFERRED | STANCE_SENDS | STANCE_COSMETIC;
  sound = sound ? check_flags(function.flags, STANCE_LOCAL | (is_query ? 0 : of_actions)) : sound;
  if (sound && (function.flags & STANCE_COSMETIC) != 0 && (function.flags & STANCE_SENDS) != 0) {
    return bad_argument("an action that sends events is not cosmetic: leave out STANCE_COSMETIC or STANCE_SENDS");
  }
  const auto parameters = sound ? registry.names.parameters(text_or_empty(function.parameters)) : sound.error();
  const auto result = !parameters ? parameters.error() : is_query ? registry.names.type(function.result) : TypeSpec{};
  if (!result) {
    return result.error();
  }
  callback.function = function.call;
  callback.parameters = *parameters;
  callback.result = *result;
  callback.role = is_query ? Callback::Role::query : Callback::Role::action;
  const detail::Erased erased = describe(callback, 0);
  detail::add_function(core::data_of(registry.registry), owner, function.name, {&erased, &callback},
                       options_for(function.flags));
  return {};
}

Result<> add_task(RegistryResource& registry, std::size_t owner, const stance_task_type& task, Callback callback) {
  const Result<> sound = !callback.has_owner ? bad_argument("a task needs an `owner`")
                         : task.start == nullptr && task.step == nullptr
                             ? bad_argument("a task needs `start` or `step`")
                             : check_flags(task.flags, STANCE_LOCAL | STANCE_SENDS | STANCE_REPORTS);
  const auto parameters = sound ? registry.names.parameters(text_or_empty(task.parameters)) : sound.error();
  if (!parameters) {
    return parameters.error();
  }
  callback.result = {core::Kind::integer};
  callback.role = Callback::Role::task;
  const auto part = [&](stance_callback function, const std::vector<TypeSpec>& taken) {
    callback.function = function;
    callback.parameters = taken;
    const detail::Erased erased = describe(callback, 0);
    return core::take_function({function != nullptr ? &erased : nullptr, &callback});
  };
  detail::TaskSpec spec{
      part(task.start, *parameters),
      part(task.step, *parameters),
      part(task.cancel, {}),
      {sizeof(TaskBytes), alignof(TaskBytes), [](void* memory) { ::new (memory) TaskBytes(); }, [](void* /*data*/) {}},
      (task.flags & STANCE_REPORTS) == 0 && task.cancel == nullptr};
  if (spec.is_only_stepped) {
    spec.data.copy = [](void* to, const void* from) { std::memcpy(to, from, sizeof(TaskBytes)); };
  }
  detail::add_task(core::data_of(registry.registry), owner, task.name, std::move(spec), options_for(task.flags));
  return {};
}

}  // namespace

Result<std::shared_ptr<const core::Types>> RegistryResource::freeze() {
  is_frozen = true;
  std::shared_ptr<const core::Types> types = core::freeze(registry);
  if (!types->problems.empty()) {
    return Error{types->problems};
  }
  return types;
}

}  // namespace stance::c

using namespace stance;
using namespace stance::c;

stance_status stance_registry_create(stance_registry** registry) {
  return guarded([&] {
    auto made = std::make_unique<RegistryResource>();
    made->registry.add_vector<Vec2<float>>().add_vector<Vec2<double>>();
    made->registry.add_vector<Vec3<float>>().add_vector<Vec3<double>>();
    return registry != nullptr ? publish(std::move(made), registry) : check({STANCE_NEED(registry)});
  });
}

stance_status stance_registry_destroy(stance_registry* registry) {
  return guarded([&]() -> Result<> {
    if (find<RegistryResource>(registry) == nullptr) {
      return bad_handle("a registry");
    }
    Resource::withdraw(registry);
    return {};
  });
}

stance_status stance_private_use_walker(stance_registry* registry, const char* version, WalkerCallback walker) {
  return adding_to(registry, {STANCE_NEED(version), STANCE_NEED(walker)}, [&](RegistryResource& types) -> Result<> {
    if (std::string_view(version) != STANCE_VERSION) {
      return bad_argument("the native library is of Stance " STANCE_VERSION ", and the package of " +
                          core::quote(version));
    }
    types.walker = walker;
    return {};
  });
}

stance_status stance_add_enum(stance_registry* registry, const char* name, const stance_enum_member* members,
                              size_t count) {
  return adding_to(registry, {STANCE_NEED(name), STANCE_NEED(members)}, [&](RegistryResource& types) -> Result<> {
    std::vector<std::pair<std::string, Word>> numbered;
    for (const stance_enum_member& member : std::span(members, count)) {
      if (member.name == nullptr) {
        return about(name, bad_argument("a member's `name` is null"));
      }
      numbered.emplace_back(member.name, core::from_int(member.value));
    }
    core::add_enum(types.registry, name, types.names.add_enum(name), numbered);
    return {};
  });
}

stance_status stance_add_type(stance_registry* registry, const stance_type* type) {
  return adding_to(registry, {STANCE_NEED(type)}, [&](RegistryResource& types) -> Result<> {
    const Result<stance_type> given = options_from(type);
    if (!given || given->name == nullptr) {
      return given ? bad_argument("`name` is null") : given.error();
    }
    return about(given->name, add_type(types, *given));
  });
}

stance_status stance_add_field(stance_registry* registry, const char* owner, const char* name, size_t offset,
                               size_t width, const char* type, uint32_t flags) {
  return adding_to(
      registry, {STANCE_NEED(owner), STANCE_NEED(name), STANCE_NEED(type)}, [&](RegistryResource& types) -> Result<> {
        const Result<> allowed = check_flags(flags, STANCE_UNSIGNED | STANCE_READ_ONLY);
        const auto index = allowed ? owner_named(types, owner) : allowed.error();
        const auto shape = index ? shape_for(types.names, type, width, flags) : index.error();
        if (!shape) {
          return about(name, shape.error());
        }
        const std::size_t size = types.classes[*index].size != 0 ? types.classes[*index].size : max_object_size;
        if (offset > size || width > size - offset) {
          return about(name, bad_argument("it lies past the end of its type"));
        }
        detail::add_field(core::data_of(types.registry), *index, name, *shape,
                          static_cast<detail::MemberOffset>(offset));
        return {};
      });
}

stance_status stance_add_property(stance_registry* registry, const char* owner, const stance_property* property) {
  return adding_member(registry, owner, property, c::add_property);
}

stance_status stance_add_function(stance_registry* registry, const char* owner, const stance_function* function) {
  return adding_member(registry, owner, function, c::add_function);
}

stance_status stance_add_task(stance_registry* registry, const char* owner, const stance_task_type* task) {
  return adding_member(registry, owner, task, c::add_task);
}

stance_status stance_manifest(stance_registry* registry, const char** json) {
  return guarded([&]() -> Result<> {
    auto* const found = find<RegistryResource>(registry);
    const Result<> sound = found != nullptr ? check({STANCE_NEED(json)}) : bad_handle("a registry");
    const auto types = sound ? found->freeze() : sound.error();
    const InWorld in_none(nullptr);
    return give(types ? record::write_manifest(*types) : types.error(), json, returned_text);
  });
}
