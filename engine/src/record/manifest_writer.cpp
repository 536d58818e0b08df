#include "record/manifest_writer.hpp"

#include <algorithm>
#include <span>

#include "model/library.hpp"
#include "snapshot/type_names.hpp"
#include "stance/world.hpp"
#include "syntax/value_json.hpp"

namespace stance::record {
namespace {

class ManifestWriter {
 public:
  explicit ManifestWriter(const std::shared_ptr<const core::Types>& types) : library_(model::empty_library(types)) {}

  std::string run() {
    out_.begin_object().member(manifest_marker, 1).key("enums").begin_array();
    for (const core::Enum& each : library_.enums) {
      out_.begin_object(one_line).member("name", each.name).key("members").begin_array();
      for (const core::EnumMember& member : each.members) {
        out_.value(member.name);
      }
      out_.end().end();
    }
    out_.end().key("types").begin_array();
    for (const core::CppType& type : library_.types->classes) {
      write_type(type);
    }
    out_.end();
    write_globals(*library_.types);
    return out_.end().take() + '\n';
  }

 private:
  static constexpr auto one_line = syntax::JsonWriter::Layout::compact;

  void write_flag(std::string_view key, bool is_set) {
    if (is_set) {
      out_.member(key, true);
    }
  }

  std::string name_of(core::Type type) const {
    const core::Type item = core::element_of(type);
    const std::string name = model::type_name(library_, item);
    const bool is_hidden = core::traits_of(item.kind).can_be_hidden && library_.find_enum(name);
    return snapshot::StoredType{name, type.kind == core::Kind::list, is_hidden}.text();
  }

  void write_type(const core::CppType& type) {
    World world(core::registry_of(library_.types));
    const Result<Machine> machine =
        world.load_text(syntax::JsonWriter().begin_object().member("entity", type.spec.name).end().take());
    const Result<Entity> sample = machine ? world.spawn(*machine) : machine.error();

    out_.begin_object().member("name", type.spec.name);
    const core::CppType* base = type.base != core::no_index ? &library_.types->classes[type.base] : nullptr;
    if (base != nullptr) {
      out_.member("base", base->spec.name);
    }
    write_flag("attach_only", !type.can_be_spawned());
    out_.key("fields").begin_array();
    std::vector<Value> values;
    for (const core::Member& member : type.members) {
      const Result<Value> value = sample && member.is_field ? world.get(*sample, member.name) : Value();
      const std::size_t index = values.size();
      const bool is_inherited = base != nullptr && index < base->members.size();
      values.push_back(value && (sample || !is_inherited) ? *value
                       : is_inherited                     ? first_values_[type.base][index]
                                                          : Value());
      if (member.access != core::Access::hidden &&
          !(is_inherited && values.back() == first_values_[type.base][index])) {
        write_field(member, values.back());
      }
    }
    first_values_.push_back(std::move(values));
    out_.end().key("functions").begin_array();
    for (const core::Function& function :
         std::span(type.functions).subspan(base != nullptr ? base->functions.size() : 0)) {
      write_function(function);
    }
    out_.end().end();
  }

  /// Nothing for a registry that has none, so that earlier releases can read its manifest.
  void write_globals(const core::Types& types) {
    if (types.functions.empty()) {
      return;
    }
    out_.key("properties").begin_array();
    for (const core::Property& property : types.properties) {
      if (property.access != core::Access::hidden) {
        const core::Function& getter = types.function(core::no_index, property.getter);
        write_field(
            {.name = property.name,
             .type = property.type,
             .local = getter.local,
             .getter = getter.thunk,
             .setter = property.writable() ? types.function(core::no_index, property.setter).thunk : detail::Thunk(),
             .width = getter.width,
             .access = property.access},
            {});
      }
    }
    out_.end().key("functions").begin_array();
    for (const core::Function& function : types.functions) {
      if (!function.is_accessor) {
        write_function(function);
      }
    }
    out_.end();
  }

  void write_field(const core::Member& member, const Value& value) {
    const core::Kind kind = core::element_of(member.type).kind;
    out_.begin_object(one_line).member("name", member.name).member("type", name_of(member.type));
    for (const auto& storage : narrow_storages) {
      if (storage.meaning == member.width && (core::is_number(kind) || core::is_vector(kind))) {
        out_.member("storage", storage.name);
      }
    }
    // Neither a ref nor an enum's unregistered number can be a first value.
    const auto is_unnamed = [&](const Value& each) {
      return kind == core::Kind::enumeration && each.kind() == Value::Kind::integer;
    };
    if (value.kind() != Value::Kind::ref && !is_unnamed(value) &&
        std::none_of(value.as_list().begin(), value.as_list().end(), is_unnamed)) {
      syntax::write_value(out_.key("value"), value);
    }
    write_flag("read_only", !member.assignable());
    write_flag("property", !member.is_field);
    write_flag("local", !member.is_field && member.local);
    out_.end();
  }

  void write_function(const core::Function& function) {
    out_.begin_object(one_line).member("name", function.name).key("parameters").begin_array();
    for (const core::Type parameter : function.parameters) {
      out_.value(name_of(parameter));
    }
    out_.end();
    if (function.is_query()) {
      out_.member("result", name_of(function.result));
    }
    if (function.task) {
      out_.member("task", true).key("parts").begin_array();
      for (const auto& part : task_parts) {
        if (((*function.task).*part.meaning).thunk.invoke != nullptr) {
          out_.value(part.name);
        }
      }
      out_.end();
    }
    write_flag("local", function.local);
    write_flag("context", function.takes_context);
    write_flag("deferred", function.deferred);
    write_flag("cosmetic", function.cosmetic);
    out_.end();
  }

  model::Library library_;
  std::vector<std::vector<Value>> first_values_;  ///< By class and member.
  syntax::JsonWriter out_{syntax::JsonWriter::Layout::indented};
};

}  // namespace

Result<std::string> write_manifest(const std::shared_ptr<const core::Types>& types) {
  if (!types->problems.empty()) {
    return Error{types->problems};
  }
  return ManifestWriter(types).run();
}

}  // namespace stance::record
