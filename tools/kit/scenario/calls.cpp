#include "kit/scenario/calls.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "core/files.hpp"
#include "core/tables.hpp"
#include "core/text.hpp"
#include "kit/manifest/stand_ins.hpp"
#include "kit/scenario/typed_value.hpp"
#include "model/mentions.hpp"
#include "snapshot/save.hpp"
#include "syntax/tokens.hpp"

namespace stance::scenario {
namespace {

/// Each argument is read as the type of its parameter wants it.
class ArgumentReader {
 public:
  ArgumentReader(const model::Library& library, const core::Function& query, const syntax::Written& call)
      : library_(library), query_(query), call_(call), next_(syntax::next_token(call.view(), call.view().find('('))) {}

  Result<Arguments> read() {
    take();
    std::vector<Value> values;
    for (const core::Type type : query_.parameters) {
      if (next_.is(")") || (!values.empty() && !accept(","))) {
        return wrong_form();
      }
      Result<Value> value = read_value(type);
      if (!value) {
        const Diagnostic& cause = value.error().diagnostics.front();
        return core::refusal(
            cause.code,
            "argument " + std::to_string(values.size() + 1) + " of " + core::quote(query_.name) + ": " + cause.message,
            cause.help);
      }
      values.push_back(std::move(*value));
    }
    if (!accept(")") || next_.kind != Token::Kind::end) {
      return wrong_form();
    }
    return Arguments{manifest::arguments_text(query_.parameters, values), std::move(names_)};
  }

 private:
  using Token = syntax::Token;
  using Kind = core::Kind;

  Token take() { return std::exchange(next_, syntax::next_token(call_.view(), next_.end)); }

  bool accept(std::string_view symbol) { return next_.is(symbol) && take().is(symbol); }

  std::string found() const { return next_.kind == Token::Kind::end ? "the end" : core::quote(next_.text); }

  Error wrong_form() const {
    const std::size_t count = query_.parameters.size();
    std::string types;
    for (const core::Type type : query_.parameters) {
      types += (types.empty() ? "" : ", ") + model::type_name(library_, type);
    }
    return core::refusal(
        "bad-call",
        next_.is(")") || next_.is(",") || (count == 0 && next_.kind != Token::Kind::end)
            ? core::quote(query_.name) + " takes " + std::to_string(count) + (count == 1 ? " argument" : " arguments")
            : "this call of " + core::quote(query_.name) + " cannot go on with " + found(),
        "write " + query_.name + "(" + types + "), with a literal or an entity's name for each type");
  }

  Error mismatch(core::Type type) const {
    const bool is_quoted = type.kind == Kind::string || type.kind == Kind::enumeration;
    const std::string seen = next_.kind == Token::Kind::text ? "the text " + core::printable(next_.text) : found();
    return core::refusal("type-mismatch", "expected " + model::type_name(library_, type) + ", but found " + seen,
                         is_quoted                 ? "write it between single quotes"
                         : type.kind == Kind::ref  ? "write an entity's name, or none"
                         : type.kind == Kind::vec2 ? "write its two numbers, as in vec2(1, 2.5)"
                         : type.kind == Kind::vec3 ? "write its three numbers, as in vec3(1, 2.5, 0)"
                         : type.kind == Kind::list ? "write its items between [ and ], with commas"
                                                   : "arguments are literals here, not expressions");
  }

  Result<Value> read_number(core::Type type) {
    const std::string sign = accept("-") ? "-" : "";
    const bool is_number = next_.kind == Token::Kind::integer || next_.kind == Token::Kind::floating;
    const std::optional<Value> number = is_number ? parse_number(sign + std::string(next_.text)) : std::nullopt;
    if (!number || (type.kind == Kind::integer && number->kind() != Value::Kind::integer)) {
      return mismatch(type);
    }
    take();
    return *number;
  }

  Result<Value> read_quoted(core::Type type) {
    if (next_.kind != Token::Kind::text) {
      return mismatch(type);
    }
    const Token token = take();
    std::string text = syntax::unquote(token);
    if (type.kind == Kind::enumeration && library_.enums[type.index].find(std::string_view(text)) == nullptr) {
      const core::Enum& enumeration = library_.enums[type.index];
      return core::refusal("unknown-member", core::quote(text) + " is not a member of " + core::quote(enumeration.name),
                           core::suggest(text, core::names_in(enumeration.members)));
    }
    if (type.kind != Kind::string && !(type.kind == Kind::ref && text == "none")) {
      names_.push_back({text, call_.part(token.begin + 1, token.end - 1), type});
    }
    return Value(std::move(text));
  }

  /// A name may be in quotes, since that of a machine's file may hold any character.
  Result<Value> read_entity(core::Type type) {
    if (next_.kind != Token::Kind::name) {
      return read_quoted(type);
    }
    const Token first = take();
    const syntax::Written name = call_.part(first.begin, accept("#") ? take().end : first.end);
    if (name.view() != "none") {
      names_.push_back({std::string(name.view()), name, type});
    }
    return Value(name.view());
  }

  /// For a vector or a list.
  Result<Value> read_items(core::Type type) {
    const bool is_vector = core::is_vector(type.kind);
    const bool is_named = is_vector && next_.is_word(type.kind == Kind::vec2 ? "vec2" : "vec3");
    const std::string_view closer = is_named ? ")" : "]";
    if (is_named) {
      take();
    }
    if (!accept(is_named ? "(" : "[")) {
      return mismatch(type);
    }
    const std::size_t most = is_vector ? core::width_of(type.kind) : core::max_list_size;
    std::vector<Value> items;
    while (!next_.is(closer) && items.size() < most && (items.empty() || accept(","))) {
      Result<Value> item = read_value(is_vector ? core::Type{Kind::floating} : core::element_of(type));
      if (!item) {
        return item;
      }
      items.push_back(std::move(*item));
    }
    if ((is_vector && items.size() != most) || !accept(closer)) {
      return mismatch(type);
    }
    return Value::list(std::move(items));
  }

  Result<Value> read_value(core::Type type) {
    switch (type.kind) {
      case Kind::integer:
      case Kind::floating: return read_number(type);
      case Kind::string:
      case Kind::enumeration: return read_quoted(type);
      case Kind::ref: return read_entity(type);
      case Kind::vec2:
      case Kind::vec3:
      case Kind::list: return read_items(type);
      case Kind::boolean:
        if (next_.is_word("true") || next_.is_word("false")) {
          return Value(take().is_word("true"));
        }
        break;
      case Kind::row:
      case Kind::nothing: break;
    }
    return mismatch(type);
  }

  const model::Library& library_;
  const core::Function& query_;
  syntax::Written call_;
  Token next_;
  std::vector<Arguments::Name> names_;
};

using CallTexts = std::set<std::string, std::less<>>;

void find_foreign_saves(const std::vector<Step>& steps, CallTexts& own, CallTexts& foreign) {
  for (const Step& step : steps) {
    if (step.kind == StepKind::save) {
      own.insert(step.path);
    } else if (step.kind == StepKind::restore && !own.contains(step.path)) {
      foreign.insert(step.path);
    }
    find_foreign_saves(step.steps, own, foreign);
  }
}

/// What is wrong with a save is left for its `restore` step to report.
void add_saved_calls(const std::string& path, CallTexts& calls) {
  Result<std::string> bytes = core::read_file(path, snapshot::max_save_size);
  if (!bytes || bytes->find(manifest::list_of_calls_suffix) == std::string::npos) {
    return;
  }
  const auto save = syntax::parse_json(std::move(*bytes), path, snapshot::max_save_size);
  const auto part = [](const syntax::Json& json, std::string_view key) {
    return json.find(key) != nullptr ? *json.find(key) : syntax::Json();
  };
  for (const syntax::Json& machine : part(save ? (*save)->root : syntax::Json(), "machines").items()) {
    for (const syntax::JsonMember& field : part(part(machine, "definition"), "fields").members()) {
      if (is_call(field.key) && calls.size() < 2 * max_calls) {
        calls.insert(manifest::call_in_member(field.key));
      }
    }
  }
}

}  // namespace

std::string_view query_of(std::string_view call) { return syntax::next_token(call, 0).text; }

std::size_t find_dot(std::string_view key) {
  // In MACHINE#N.NAME, the machine has its file's name, which may hold dots and brackets.
  const std::string_view head = key.substr(0, key.find('\''));
  for (std::size_t hash = head.find('#'); hash != std::string_view::npos; hash = head.find('#', hash + 1)) {
    const std::size_t end = head.find_first_not_of("0123456789", hash + 1);
    if (end > hash + 1 && end != std::string_view::npos && head[end] == '.') {
      return key.substr(0, key.find('(', end)).rfind('.');
    }
  }
  return key.substr(0, key.find('(')).rfind('.');
}

std::size_t find_equals(std::string_view text) {
  const std::size_t first = text.find('=');
  const std::size_t bracket = text.find('(');
  if (first <= bracket) {
    return first;
  }
  syntax::Token token = syntax::next_token(text, bracket);
  while (token.kind != syntax::Token::Kind::end && !token.text.starts_with('=')) {
    token = syntax::next_token(text, token.end);
  }
  return token.kind != syntax::Token::Kind::end ? token.begin : first;
}

Result<Arguments> read_arguments(const model::Library& library, const core::Function& query,
                                 const syntax::Written& call) {
  return ArgumentReader(library, query, call).read();
}

std::shared_ptr<const core::Types> with_answers(std::shared_ptr<const core::Types> types, const Scenario& scenario,
                                                const std::vector<std::string>& overrides) {
  const std::vector<manifest::QueryPlace> queries = manifest::queries_with_parameters(*types);
  if (queries.empty()) {
    return types;
  }
  CallTexts calls(scenario.calls.begin(), scenario.calls.end());
  for (const std::string_view text : overrides) {
    const std::string_view key = text.substr(0, find_equals(text));
    calls.emplace(key.substr(find_dot(key) + 1));
  }
  CallTexts own_saves;
  CallTexts foreign_saves;
  find_foreign_saves(scenario.steps, own_saves, foreign_saves);
  for (const std::string& path : foreign_saves) {
    add_saved_calls(path, calls);
  }
  std::map<std::string_view, std::vector<std::string_view>> by_query;
  for (const std::string& call : calls) {
    if (is_call(call)) {
      by_query[query_of(call)].push_back(call);
    }
  }
  const model::Library library = model::empty_library(types);
  std::shared_ptr<core::Types> wider;
  for (const manifest::QueryPlace place : queries) {
    const core::Function& query = types->function(place.type, place.function);
    std::set<std::string> answered;
    for (const std::string_view call : by_query[query.name]) {
      // One that does not fit is for another type's query of that name, or the check will report it.
      if (const Result<Arguments> read = read_arguments(library, query, {call, {}, 0, call.size()})) {
        answered.insert(read->text);
      }
    }
    if (!answered.empty()) {
      wider = wider ? wider : std::make_shared<core::Types>(*types);
      manifest::add_answers(*wider, place, {answered.begin(), answered.end()});
    }
  }
  return wider ? wider : types;
}

}  // namespace stance::scenario
