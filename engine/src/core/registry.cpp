#include "stance/registry.hpp"

#include <mutex>
#include <optional>

#include "core/accessors.hpp"
#include "core/exceptions.hpp"
#include "core/run_time_types.hpp"
#include "core/source.hpp"
#include "core/text.hpp"
#include "core/types.hpp"

namespace stance::detail {

struct RegistryData {
  struct NamedFunction {
    std::string name;
    FunctionSpec spec;
    FunctionOptions options;
    std::optional<TaskSpec> task = {};
  };
  struct Class {
    ClassSpec spec;
    std::vector<core::MemberSpec> members;
    std::vector<NamedFunction> functions;
  };

  std::vector<Class> classes;
  Class global;
  std::vector<core::Enum> enums;
  std::vector<TypeKey> enum_keys;
  std::vector<TypeKey> vector_keys;
  bool has_shuffled_vector = false;
  std::mutex freezing;
  std::shared_ptr<const core::Types> frozen;

  Class& owner(std::size_t type) { return type == no_type ? global : classes[type]; }

  void require_open(std::string_view name) const {
    if (frozen) {
      core::throw_logic_error("stance: " + core::quote(name) +
                              " is registered after a world began to use the registry");
    }
  }
};

struct RegistryAccess {
  static RegistryData& data(const Registry& registry) { return *registry.data_; }
  static constexpr auto add_class = &Registry::add_class;
  static constexpr auto add_enum = &Registry::add_numbered_enum;
};

void set_copy(RegistryData& data, std::size_t type, std::function<void(void*, const void*)> copy) {
  ClassSpec& spec = data.classes[type].spec;
  data.require_open(spec.name);
  spec.copy = std::move(copy);
  spec.is_plain = false;
}

void add_task(RegistryData& data, std::size_t type, std::string_view name, TaskSpec task, FunctionOptions options) {
  data.require_open(name);
  FunctionSpec call;
  call.parameters = (task.start.thunk.invoke != nullptr ? task.start : task.step).parameters;
  call.takes_context = task.start.takes_context || task.step.takes_context || task.cancel.takes_context;
  data.classes[type].functions.push_back({std::string(name), call, options, std::move(task)});
}

void add_field(RegistryData& data, std::size_t type, std::string_view name, const FieldShape& shape,
               MemberOffset offset) {
  data.require_open(name);
  data.owner(type).members.push_back(core::field_at(std::string(name), shape, static_cast<std::size_t>(offset)));
}

KeyedSpec& keyed_spec(RegistryData& data, std::size_t type) {
  data.require_open(data.classes[type].spec.name);
  return *data.classes[type].spec.keyed;
}

void make_last_a_field(RegistryData& data, std::size_t type, Storage width) {
  core::MemberSpec& member = data.classes[type].members.back();
  member.is_field = true;
  member.width = width;
}

void add_field(RegistryData& data, std::size_t type, std::string_view name, Bound getter, Bound setter) {
  add_property(data, type, name, getter, setter, local);
  data.owner(type).members.back().is_field = true;
}

void add_property(RegistryData& data, std::size_t type, std::string_view name, Bound getter, Bound setter,
                  FunctionOptions options) {
  data.require_open(name);
  data.owner(type).members.push_back(
      {std::string(name), core::take_function(getter), core::take_function(setter), false, options});
}

void add_function(RegistryData& data, std::size_t type, std::string_view name, Bound function,
                  FunctionOptions options) {
  data.require_open(name);
  data.owner(type).functions.push_back({std::string(name), core::take_function(function), options});
}

}  // namespace stance::detail

namespace stance {

Registry::Registry() : data_(std::make_unique<detail::RegistryData>()) {}
Registry::~Registry() = default;
Registry::Registry(Registry&& other) noexcept = default;
Registry& Registry::operator=(Registry&& other) noexcept = default;

std::size_t Registry::add_class(detail::ClassSpec spec) {
  data_->require_open(spec.name);
  data_->classes.push_back({std::move(spec), {}, {}});
  return data_->classes.size() - 1;
}

void Registry::add_vector_type(detail::TypeKey key, bool is_in_order) {
  data_->require_open("a vector type");
  data_->vector_keys.push_back(key);
  data_->has_shuffled_vector |= !is_in_order;
}

void Registry::add_numbered_enum(std::string_view name, detail::TypeKey key,
                                 const std::vector<std::pair<std::string, detail::Word>>& members) {
  data_->require_open(name);
  core::Enum added{std::string(name), {}};
  for (const auto& member : members) {
    added.members.push_back({member.first, member.second});
  }
  data_->enums.push_back(std::move(added));
  data_->enum_keys.push_back(key);
}

}  // namespace stance

namespace stance::core {
namespace {

/// Resolves the types of members once everything is registered, so the order of registration does not matter.
class Freezer {
 public:
  explicit Freezer(const detail::RegistryData& data) : data_(data) {}

  Types run() {
    types_.enums = data_.enums;
    check_names(names_in(types_.enums), "an enum");
    for (const Enum& each : types_.enums) {
      check_names(names_in(each.members), "a member of " + each.name, true);
      if (each.members.empty()) {
        complain("the enum " + quote(each.name) + " has no members");
      }
    }
    if (data_.has_shuffled_vector) {
      complain("a type that add_vector() was given does not hold x, y and z in that order",
               "reorder its members, or register properties that convert it to a type which does");
    }
    put_bases_first();
    for (const Class* each : order_) {
      freeze_class(*each);
    }
    freeze_global();
    check_names(class_names(types_), "a type");
    return std::move(types_);
  }

 private:
  using Class = detail::RegistryData::Class;

  void complain(std::string message, std::string help = {}) {
    types_.problems.push_back(refusal("bad-registration", std::move(message), std::move(help)).diagnostics.front());
  }

  void check_names(const std::vector<std::string_view>& names, const std::string& what, bool may_be_reserved = false) {
    for (const std::string_view& name : names) {
      if (!is_name(name) || (is_reserved(name) && !may_be_reserved)) {
        complain(quote(name) + " cannot be the name of " + what, "use letters, digits and _, and no reserved word");
      } else if (&*std::find(names.begin(), names.end(), name) != &name) {
        complain(quote(name) + " is registered twice as " + what);
      }
    }
  }

  Type resolve(detail::TypeSpec spec, const std::string& user) {
    if (spec.kind == Kind::list) {
      return list_of(resolve({spec.item, spec.key}, user));
    }
    if (is_vector(spec.kind) && std::count(data_.vector_keys.begin(), data_.vector_keys.end(), spec.key) == 0) {
      complain(user + " uses a vector type that is not registered", "register it with add_vector()");
    }
    if (spec.key == nullptr || is_vector(spec.kind)) {
      return {spec.kind};
    }
    const bool is_enum = spec.kind == Kind::enumeration;
    for (std::uint32_t index = 0; index < (is_enum ? data_.enums.size() : order_.size()); ++index) {
      if ((is_enum ? data_.enum_keys[index] : order_[index]->spec.key) == spec.key) {
        return {spec.kind, is_enum ? RefTo::anything : RefTo::cpp_type, index};
      }
    }
    complain(user + " uses " + (is_enum ? "an enum" : "a Ref to a type") + " that is not registered",
             is_enum ? "register it with add_enum()" : "register it with add()");
    return {Kind::integer};
  }

  void refuse_action_options(FunctionOptions options, const std::string& label) {
    if (options.deferred) {
      complain(label + " gives a value, and so cannot be deferred", "only an action can be");
    }
    if (options.cosmetic) {
      complain(label + " gives a value that definitions read, and so cannot be cosmetic",
               "only an action can be: leave the option out");
    }
  }

  Member freeze_member(const MemberSpec& member, const std::string& label) {
    const Type type = resolve(member.getter.result, label);
    refuse_action_options(member.options, label);
    const auto& taken = member.setter.parameters;
    if (!member.getter.parameters.empty()) {
      complain("the getter of " + label + " takes arguments", "register it with query()");
    }
    const detail::TypeSpec& given = member.getter.result;
    if (member.setter.thunk.invoke != nullptr && (taken.size() != 1 || taken[0].kind != given.kind ||
                                                  taken[0].key != given.key || taken[0].item != given.item)) {
      complain("the setter of " + label + " must take one value, of the type that its getter returns");
    }
    return {member.name,
            type,
            member.is_field,
            member.options.local,
            member.storage,
            member.offset,
            placed(member.getter.thunk),
            placed(member.setter.thunk),
            given.is_single                   ? Storage::f32
            : member.storage != Storage::none ? member.storage
                                              : member.width,
            Access::full,
            !member.has_components ? Storage::none
            : given.is_single      ? Storage::f32
                                   : Storage::f64};
  }

  Function freeze_function(const std::string& name, const detail::FunctionSpec& spec, FunctionOptions options,
                           const std::string& label) {
    std::vector<Type> parameters;
    const Type result = resolve(spec.result, label);
    for (const detail::TypeSpec parameter : spec.parameters) {
      parameters.push_back(resolve(parameter, label));
    }
    Function frozen{
        name, result, std::move(parameters), options.local, spec.takes_context, placed(spec.thunk), options.deferred};
    frozen.cosmetic = options.cosmetic;
    return frozen;
  }

  Task freeze_task(const Function& call, const detail::TaskSpec& spec, FunctionOptions options,
                   const std::string& label) {
    if (options.deferred) {
      complain(label + " is a task, and so cannot be deferred", "only an action can be");
    }
    if (options.cosmetic) {
      complain(label + " is a task, whose end definitions see, and so cannot be cosmetic",
               "only an action can be: leave the option out, or register it with action()");
    }
    const auto part = [&](const detail::FunctionSpec& each) {
      return freeze_function(call.name, each, options, label);
    };
    Task task{part(spec.start), part(spec.step), part(spec.cancel), spec.data, spec.is_only_stepped};
    if (!task.step.parameters.empty() && task.step.parameters != call.parameters) {
      complain("the function that steps " + label + " must take the same arguments as the one that starts it, or none");
    }
    return task;
  }

  const Class* base_of(const Class& heir) const {
    return find_where(data_.classes, [&](const Class& each) { return each.spec.key == heir.spec.base; });
  }

  /// Otherwise they stay in the order registered.
  void put_bases_first() {
    std::vector<bool> is_placed(data_.classes.size());
    for (const Class& each : data_.classes) {
      const auto end = static_cast<std::ptrdiff_t>(order_.size());
      for (const Class* next = &each; next != nullptr; next = next->spec.base != nullptr ? base_of(*next) : nullptr) {
        if (const auto place = static_cast<std::size_t>(next - data_.classes.data()); !is_placed[place]) {
          is_placed[place] = true;
          order_.insert(order_.begin() + end, next);
        }
      }
    }
  }

  void freeze_functions(const Class& registered, const std::string& prefix, std::vector<Function>& functions) {
    for (const auto& function : registered.functions) {
      const std::string label = prefix + function.name;
      Function& frozen = functions.emplace_back(freeze_function(function.name, function.spec, function.options, label));
      if (frozen.is_query()) {
        refuse_action_options(function.options, label);
      }
      if (function.task) {
        frozen.task = std::make_shared<const Task>(freeze_task(frozen, *function.task, function.options, label));
      }
    }
  }

  template <class Own, class Inherited>
  void refuse_overriding(const Own& own, const Inherited& inherited, const std::string& owner) {
    for (const auto& each : own) {
      if (find_named(inherited, each.name) != nullptr) {
        complain(owner + " has " + quote(each.name) + " from its base already",
                 "give it another name; to override a function, make it virtual and register it on the base alone");
      }
    }
  }

  void freeze_class(const Class& registered) {
    const auto index = static_cast<std::uint32_t>(types_.classes.size());
    const std::string& owner = registered.spec.name;
    CppType& type = types_.classes.emplace_back(CppType{registered.spec, {}, {}});
    if (const Class* base = registered.spec.base != nullptr ? base_of(registered) : nullptr) {
      const auto place = std::find(order_.begin(), order_.end(), base) - order_.begin();
      types_.inherit(index, static_cast<std::uint32_t>(place), registered.spec.base_offset);
    } else if (registered.spec.base != nullptr) {
      complain("the base of " + owner + " is not registered", "register it with add()");
    }
    refuse_overriding(registered.members, type.members, owner);
    refuse_overriding(registered.functions, type.functions, owner);
    root_offset_ = type.root_offset;
    for (const auto& member : registered.members) {
      type.members.push_back(freeze_member(member, owner + "." + member.name));
    }
    freeze_functions(registered, owner + ".", type.functions);
    check_names(names_in(registered.members), "a field or property of " + owner);
    check_names(names_in(registered.functions), "a function of " + owner);
  }

  void freeze_global() {
    root_offset_ = 0;
    freeze_functions(data_.global, "", types_.functions);
    for (const auto& member : data_.global.members) {
      types_.add_property(freeze_member(member, member.name));
    }
    check_names(names_in(data_.global.members), "a property of the registry");
    check_names(names_in(data_.global.functions), "a function of the registry");
  }

  detail::Thunk placed(detail::Thunk thunk) const {
    thunk.root_offset = root_offset_;
    return thunk;
  }

  const detail::RegistryData& data_;
  std::vector<const Class*> order_;
  std::size_t root_offset_ = 0;  ///< Of the class that is being frozen.
  Types types_;
};

}  // namespace

detail::RegistryData& data_of(Registry& registry) { return detail::RegistryAccess::data(registry); }

std::size_t add_class(Registry& registry, detail::ClassSpec spec) {
  return (registry.*detail::RegistryAccess::add_class)(std::move(spec));
}

void add_enum(Registry& registry, std::string_view name, detail::TypeKey key,
              const std::vector<std::pair<std::string, detail::Word>>& members) {
  (registry.*detail::RegistryAccess::add_enum)(name, key, members);
}

std::shared_ptr<const Types> freeze(const Registry& registry) {
  detail::RegistryData& data = detail::RegistryAccess::data(registry);
  const std::lock_guard lock(data.freezing);
  if (!data.frozen) {
    data.frozen = std::make_shared<const Types>(Freezer(data).run());
  }
  return data.frozen;
}

Registry registry_of(std::shared_ptr<const Types> types) {
  Registry registry;
  detail::RegistryAccess::data(registry).frozen = std::move(types);
  return registry;
}

}  // namespace stance::core
