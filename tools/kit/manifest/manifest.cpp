#include "kit/manifest/manifest.hpp"

#include <array>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "core/files.hpp"
#include "core/text.hpp"
#include "kit/manifest/stand_ins.hpp"
#include "model/common_checks.hpp"
#include "model/literals.hpp"
#include "record/manifest_writer.hpp"
#include "snapshot/type_names.hpp"
#include "syntax/json_writer.hpp"
#include "syntax/object_reader.hpp"

namespace stance::manifest {
namespace {

using record::manifest_marker;
using record::narrow_storages;

constexpr auto manifest_keys = std::to_array<syntax::Key>({
    {manifest_marker, syntax::kinds::whole},
    {"note", syntax::kinds::string},
    {"enums", syntax::kinds::array},
    {"types", syntax::kinds::array},
    {"properties", syntax::kinds::array},
    {"functions", syntax::kinds::array},
});
constexpr auto manifest_enum_keys =
    std::to_array<syntax::Key>({{"name", syntax::kinds::string}, {"members", syntax::kinds::array}});
constexpr auto manifest_type_keys = std::to_array<syntax::Key>({
    {"name", syntax::kinds::string},
    {"base", syntax::kinds::string},
    {"attach_only", syntax::kinds::boolean},
    {"fields", syntax::kinds::array},
    {"functions", syntax::kinds::array},
});
constexpr auto manifest_field_keys = std::to_array<syntax::Key>({
    {"name", syntax::kinds::string},
    {"type", syntax::kinds::string},
    {"storage", syntax::kinds::string},
    {"value", syntax::kinds::scalar | syntax::kinds::array},
    {"read_only", syntax::kinds::boolean},
    {"property", syntax::kinds::boolean},
    {"local", syntax::kinds::boolean},
});
constexpr auto manifest_function_keys = std::to_array<syntax::Key>({
    {"name", syntax::kinds::string},
    {"parameters", syntax::kinds::array},
    {"result", syntax::kinds::string},
    {"local", syntax::kinds::boolean},
    {"context", syntax::kinds::boolean},
    {"deferred", syntax::kinds::boolean},
    {"cosmetic", syntax::kinds::boolean},
    {"task", syntax::kinds::boolean},
    {"parts", syntax::kinds::array},
});

class ManifestReader {
 public:
  Result<std::shared_ptr<const core::Types>> run(const syntax::Json& manifest) {
    const syntax::Json* version = manifest.find(manifest_marker);
    if (version == nullptr) {
      return Error{{core::diagnose(manifest.where, "not-a-manifest", "this is not a manifest of types",
                                   "`stance types` writes one")}};
    }
    if (version->whole() != 1) {
      return Error{{core::diagnose(version->where, "newer-format", "this manifest is not in format 1",
                                   "write it again with this version of Stance")}};
    }
    const Object top(manifest, manifest_keys, "a manifest", report_);
    for (const syntax::Json& each : top["enums"].items()) {
      read_enum(Object(each, manifest_enum_keys, "an enum", report_), each.where);
    }
    read_types(top["types"].items());
    read_globals(top);
    if (!report_.empty()) {
      return report_.finish();
    }
    return std::make_shared<const core::Types>(std::move(types_));
  }

 private:
  using Object = syntax::ObjectReader;
  using Taken = std::set<std::string, std::less<>>;
  using Inherited = std::map<std::string, std::size_t, std::less<>>;  ///< The places of members.

  std::string read_name(const syntax::Json* name, std::string_view what, Taken& taken,
                        decltype(model::check_name)* check = model::check_name) {
    if (name == nullptr || !syntax::expect_kind(*name, syntax::kinds::string, "a name", report_)) {
      return {};
    }
    if (check(name->string(), name->where, what, report_) && !taken.emplace(name->string()).second) {
      report_.error(name->where, "name-clash", core::quote(name->string()) + " is given twice");
    }
    return std::string(name->string());
  }

  void read_enum(const Object& object, core::Location where) {
    core::Enum read{read_name(object.require("name"), "an enum", enum_names_), {}};
    Taken taken;
    for (const syntax::Json& member : object["members"].items()) {
      read.members.push_back(
          {read_name(&member, "an enum's member", taken, model::check_inner_name), read.members.size()});
    }
    if (object.require("members") != nullptr && read.members.empty()) {
      report_.error(where, "bad-value", "an enum needs at least one member");
    }
    const auto index = static_cast<std::uint32_t>(types_.enums.size());
    known_types_.emplace(read.name, core::Type{core::Kind::enumeration, core::RefTo::anything, index});
    types_.enums.push_back(std::move(read));
  }

  /// All are named first, since a member may point to a later type.
  void read_types(std::span<const syntax::Json> written) {
    std::vector<Object> objects;
    Taken taken;
    for (std::size_t index = 0; index < written.size() && !report_.full(); ++index) {
      const Object& object = objects.emplace_back(written[index], manifest_type_keys, "a type", report_);
      const std::string name = read_name(object.require("name"), "a type", taken);
      known_types_.emplace("ref<" + name + ">",
                           core::Type{core::Kind::ref, core::RefTo::cpp_type, static_cast<std::uint32_t>(index)});
      types_.classes.push_back({stand_in_class(name), {}, {}, object["attach_only"].boolean()});
    }
    for (std::size_t index = 0; index < objects.size(); ++index) {
      if (const syntax::Json* base = objects[index].find("base")) {
        read_base(*base, static_cast<std::uint32_t>(index));
      }
      read_members(objects[index]["fields"], objects[index]["functions"], types_.classes[index]);
    }
  }

  void read_base(const syntax::Json& name, std::uint32_t heir) {
    constexpr std::size_t max_inherited = 1'000'000;
    const auto found = known_types_.find("ref<" + std::string(name.string()) + ">");
    if (found == known_types_.end() || found->second.kind != core::Kind::ref || found->second.index >= heir) {
      report_.error(name.where, "unknown-type", core::quote(name.string()) + " is not an earlier type of this manifest",
                    "list a base before the types that derive from it");
      return;
    }
    const std::uint32_t base = found->second.index;
    for (std::uint32_t each = base; each != core::no_index && inherited_ <= max_inherited;
         each = types_.classes[each].base) {
      ++inherited_;
    }
    inherited_ += types_.classes[base].members.size() + types_.classes[base].functions.size();
    if (inherited_ > max_inherited) {
      report_.error(name.where, "limit", "the types inherit more than 1,000,000 bases and members in all");
      return;
    }
    types_.inherit(heir, base, 0);
  }

  void read_members(const syntax::Json& fields, const syntax::Json& functions, core::CppType& owner) {
    Inherited inherited;
    Taken field_names;
    Taken function_names;
    for (std::size_t index = 0; index < owner.members.size(); ++index) {
      inherited.emplace(owner.members[index].name, index);
    }
    for (const core::Function& function : owner.functions) {
      function_names.insert(function.name);
    }
    for (const syntax::Json& each : fields.items()) {
      read_field(Object(each, manifest_field_keys, "a field", report_), owner, inherited, field_names);
    }
    for (const auto& each : inherited) {
      field_names.insert(each.first);
    }
    for (const syntax::Json& each : functions.items()) {
      read_function(Object(each, manifest_function_keys, "a function", report_), owner, field_names, function_names);
    }
  }

  void read_globals(const Object& top) {
    core::CppType all;
    is_global_ = true;
    read_members(top["properties"], top["functions"], all);
    types_.functions = std::move(all.functions);
    for (const core::Member& member : all.members) {
      types_.add_property(member);
    }
  }

  core::Type read_type(const syntax::Json* name) {
    if (name == nullptr || !syntax::expect_kind(*name, syntax::kinds::string, "a type", report_)) {
      return {};
    }
    const auto stored = snapshot::StoredType::read(name->string());
    const std::optional<core::Kind> kind = core::kind_named(stored.name);
    const auto found = stored.is_hidden ? known_types_.end() : known_types_.find(stored.name);
    if (!kind && found == known_types_.end()) {
      report_.error(name->where, "unknown-type", core::quote(name->string()) + " is not a type of this manifest");
      return {};
    }
    const bool is_own = found != known_types_.end() && (!kind || core::traits_of(*kind).can_be_hidden);
    const core::Type item = is_own ? found->second : core::Type{*kind};
    return stored.is_list ? core::list_of(item) : item;
  }

  /// Adds its numbers and texts to those of `first`. Unlike a definition's literal, it may be null or not finite.
  void read_parts(const syntax::Json& value, core::Type type, record::KeptValue& first) {
    const bool is_list = type.kind == core::Kind::list;
    const std::size_t size = value.items().size();
    if (core::holds_block(type.kind) && value.kind == syntax::Json::Kind::array &&
        (is_list ? size <= core::max_list_size : size == core::width_of(type.kind))) {
      for (const syntax::Json& item : value.items()) {
        read_parts(item, is_list ? core::element_of(type) : core::Type{core::Kind::floating}, first);
      }
    } else if (const std::optional<model::Literal> literal = model::literal_of(types_.enums, type, value)) {
      core::holds_string(type.kind) ? first.texts.push_back(literal->text) : first.words.push_back(literal->bits);
    } else if (type.kind == core::Kind::floating && syntax::float_of(value)) {
      first.words.push_back(core::from_float(syntax::float_of(value).value_or(0)));
    } else if (type.kind == core::Kind::ref && value.kind == syntax::Json::Kind::null) {
      first.words.push_back(0);
    } else if (model::is_known(type)) {
      report_.error(value.where, "type-mismatch", "this value does not have the field's type");
    }
  }

  void read_first_value(const syntax::Json& value, StandInSlot& slot) {
    read_parts(value, slot.type, slot.first);
    if (!core::holds_block(slot.type.kind) && !slot.first.words.empty()) {
      slot.first.word = std::exchange(slot.first.words, {}).front();
    }
  }

  void read_storage(const syntax::Json& name, StandInSlot& slot) {
    slot.storage =
        model::read_choice<core::Storage>(name, narrow_storages, "a kind of storage", report_).value_or(slot.storage);
    const core::Kind kind = core::element_of(slot.type).kind;
    const bool fits = slot.storage == core::Storage::f32 ? core::is_made_of_floats(kind) : kind == core::Kind::integer;
    if (slot.storage != core::Storage::none && !fits && kind != core::Kind::nothing) {
      report_.error(name.where, "type-mismatch", "this storage cannot hold the field's type");
    }
  }

  /// An inherited one is written again where it has another first value.
  void read_field(const Object& object, core::CppType& owner, const Inherited& inherited, Taken& taken) {
    const auto again = inherited.find(object["name"].string());
    const bool is_again = again != inherited.end() && owner.members[again->second].access != core::Access::hidden;
    StandInSlot slot{is_again ? again->second : owner.members.size(), read_type(object.require("type"))};
    slot.is_global = is_global_;
    if (const syntax::Json* value = object.find("value")) {
      read_first_value(*value, slot);
    }
    if (const syntax::Json* storage = object.find("storage")) {
      read_storage(*storage, slot);
    }
    core::Member member = stand_in_member(read_name(object.require("name"), "a field", taken), slot);
    member.is_field = !is_global_ && !object["property"].boolean();
    member.local = member.is_field || object["local"].boolean();
    member.access = object["read_only"].boolean() ? core::Access::read_only : core::Access::full;
    if (!is_again) {
      if (again != inherited.end()) {
        owner.members[again->second].name += "()";  // It holds the value of a query.
      }
      owner.members.push_back(std::move(member));
    } else if (core::Member& base = owner.members[slot.index];
               std::tie(base.type, base.is_field, base.local, base.access, base.width) ==
               std::tie(member.type, member.is_field, member.local, member.access, member.width)) {
      base = std::move(member);
    } else {
      report_.error(object.where("name"), "name-clash", core::quote(member.name) + " is a field of the base too",
                    "only its \"value\" may differ");
    }
  }

  void read_task(const Object& object, core::Function& function) {
    if (function.is_query() || function.deferred) {
      report_.error(object.where("task"), "bad-value", "a task has no result, and cannot be deferred");
    }
    if (is_global_) {
      report_.error(object.where("task"), "bad-value", "a task belongs to a type",
                    "list it among that type's functions");
    }
    core::Task task;
    task.is_only_stepped = true;  // Nothing outside knows that a stand-in runs.
    const auto add = [&](core::Function core::Task::*part) {
      task.*part = stand_in_task_part(function, part == &core::Task::start);
    };
    if (object.find("parts") == nullptr) {
      add(&core::Task::start);
    }
    for (const syntax::Json& name : object["parts"].items()) {
      if (const auto part = syntax::expect_kind(name, syntax::kinds::string, "a part of a task", report_)
                                ? model::read_choice<core::Function core::Task::*>(name, record::task_parts,
                                                                                   "a part of a task", report_)
                                : std::nullopt) {
        add(*part);
      }
    }
    function.task = std::make_shared<const core::Task>(std::move(task));
  }

  void read_function(const Object& object, core::CppType& owner, const Taken& fields, Taken& taken) {
    core::Function function;
    function.name = read_name(object.require("name"), "a function", taken);
    function.result = read_type(object.find("result"));
    function.local = object["local"].boolean();
    function.takes_context = object["context"].boolean();
    function.deferred = object["deferred"].boolean();
    if (function.deferred && function.is_query()) {
      report_.error(object.where("deferred"), "bad-value", "a query cannot be deferred", "only an action can be");
    }
    function.cosmetic = object["cosmetic"].boolean();
    if (function.cosmetic && (function.is_query() || object["task"].boolean())) {
      report_.error(object.where("cosmetic"), "bad-value",
                    std::string(function.is_query() ? "a query" : "a task") + " cannot be cosmetic",
                    "only an action can be: remove this key");
    }
    for (const syntax::Json& parameter : object["parameters"].items()) {
      function.parameters.push_back(read_type(&parameter));
    }
    if (function.parameters.size() > detail::max_parameters) {
      report_.error(object.where("parameters"), "limit", "a function is past the limit of 16 parameters");
    }
    if (object["task"].boolean()) {
      read_task(object, function);
    } else if (object.find("parts") != nullptr) {
      report_.error(object.where("parts"), "bad-value", "only a task has parts", R"(add "task": true)");
    } else if (function.is_query()) {
      const StandInSlot slot{.index = owner.members.size(), .type = function.result, .is_global = is_global_};
      const std::string name = fields.contains(function.name) ? function.name + "()" : function.name;
      owner.members.push_back(stand_in_member(name, slot));
      owner.members.back().access = core::Access::hidden;
      function.thunk = owner.members.back().getter;
    } else {
      function.thunk = stand_in_action(function.name, function.parameters);
    }
    owner.functions.push_back(std::move(function));
  }

  core::Report report_;
  core::Types types_;
  Taken enum_names_;
  std::size_t inherited_ = 0;
  bool is_global_ = false;                                      ///< What is being read belongs to the whole registry.
  std::map<std::string, core::Type, std::less<>> known_types_;  ///< Its enums, and refs to its types.
};

}  // namespace

Result<std::shared_ptr<const core::Types>> read_manifest(const syntax::Json& manifest) {
  return ManifestReader().run(manifest);
}

Result<std::shared_ptr<const core::Types>> read_manifest_file(const std::string& path) {
  Result<std::string> bytes = core::read_file(path);
  const auto document = bytes ? syntax::parse_json(std::move(*bytes), path) : bytes.error();
  if (!document || !(*document)->errors.empty()) {
    return document ? Error{(*document)->errors} : document.error();
  }
  return read_manifest((*document)->root);
}

}  // namespace stance::manifest
