#include "syntax/expression.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <span>
#include <utility>

#include "core/tables.hpp"
#include "core/text.hpp"
#include "core/unicode.hpp"

namespace stance::syntax {
namespace {

constexpr int loosest_binding = 1;
constexpr int unary_binding = 7;

/// How tightly a binary operator binds; 0 for any other token.
int binding_of(const Token& token) {
  static constexpr std::array<std::string_view, 6> loosest_first = {"||", "&&", "== !=", "< <= > >=", "+ -", "* / %"};
  const auto has_it = [&](std::string_view symbols) { return core::is_among(token.text, symbols); };
  const auto* level = token.kind == Token::Kind::symbol ? core::find_where(loosest_first, has_it) : nullptr;
  return level != nullptr ? loosest_binding + static_cast<int>(level - loosest_first.data()) : 0;
}

/// For what other languages write.
std::string help_for_token(const Token& token) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 20> helps = {{
      {"and AND &", "write '&&'"},
      {"or OR |", "write '||'"},
      {"=", "to compare, write '=='"},
      {"=== is", "write '=='"},
      {"!== <>", "write '!='"},
      {"~", "write '!' or '!='"},
      {"=>", "write '>='"},
      {"=<", "write '<='"},
      {"->", "write '.'"},
      {"** ^", "there is no power operator: write x * x, or pow(x, y)"},
      {"for", "a loop in an expression goes in brackets: [x * 2 for x in xs]"},
      {"in", "write contains(xs, x) for a list, and in(state) for a state"},
      {"%=", "write x = x % e"},
      {";", "a string holds one action: put several in an array"},
      {"\"", "text in an expression takes single quotes: 'text'"},
      {"@", "parameters are replaced only in an included file"},
      {",", "a decimal number is written with a point: 0.5"},
      {")", "no '(' is open here"},
      {"{", "braces belong only in a log, and in text('...')"},
      {"if", "write condition ? a : b"},
  }};
  for (const auto& each : helps) {
    if (core::is_among(token.text, each.first)) {
      return std::string(each.second);
    }
  }
  const char32_t code = token.kind == Token::Kind::symbol ? core::first_code_point(token.text).value : 0;
  if (code >= 0x2018 && code <= 0x201F) {
    return "this is a curly quote: use the straight single quote '";
  }
  return code >= 0x80 ? "this character is neither a letter nor ASCII: retype it" : "";
}

/// Operator precedence, with stacks of its own, so that a deep expression needs no deep call stack.
class ExpressionParser {
 public:
  ExpressionParser(const Snippet& snippet, core::Report& report)
      : snippet_(snippet), report_(report), token_(next_token(snippet.text(), 0)) {}

  std::optional<Terms> expression() {
    parse();
    return finish();
  }

  std::optional<Terms> loop_head() { return binding(0, "in", R"(write "name in list")"); }

  std::optional<Hole> hole() {
    const std::uint32_t end = parse().end;
    if (!token_.is(":")) {
      std::optional<Terms> terms = finish();
      return terms ? std::optional(Hole{snippet_, std::move(*terms), {}}) : std::nullopt;
    }
    const auto format = parse_hole_format(snippet_.part(token_.end, snippet_.text().size()), report_);
    return format ? std::optional(Hole{snippet_.part(0, end), std::move(terms_), *format}) : std::nullopt;
  }

  std::optional<Terms> statement() {
    if (token_.is_word("let") && next_token(snippet_.text(), token_.end).kind == Token::Kind::name) {
      return binding(take().begin, "=", "write let name = e");
    }
    const Parsed target = parse();
    if (core::is_among(token_.text, "= += -= *= /=")) {
      const Token symbol = take();
      parse();
      add(Term::Form::assignment, symbol, 2, target.begin);
    } else if (!failed_ && token_.kind == Token::Kind::end && terms_.back().form != Term::Form::call &&
               terms_.back().form != Term::Form::method) {
      fail(target.begin, target.end, "this is a value, but an action is an assignment or a call",
           terms_.back().word.is("==")              ? "to assign, write '='"
           : terms_.back().form == Term::Form::name ? "to call a function, add ()"
                                                    : "write x = e, or f(a, b)");
    }
    return finish();
  }

 private:
  /// A term, and its span with any parentheses.
  struct Parsed {
    std::uint32_t term = 0;
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    std::uint32_t depth = 0;
  };

  /// What has been opened, and waits for the operand that is being read.
  struct Open {
    enum class Waits : std::uint8_t {
      unary,
      binary,
      if_true,
      if_false,
      group,
      call,
      item,
      list,
      source,
      condition,
      key
    };

    Waits waits = Waits::group;
    Token word;
    int binding = 0;
    std::size_t first_operand = 0;  ///< Of a call or a list: its place in `values_`.
    bool is_method = false;
    std::uint64_t clauses = 0;  ///< Of a comprehension, as in Term::bits.
  };
  using Waits = Open::Waits;

  /// A name that is being bound, and the word or symbol after it.
  Token bound_name(std::string_view joint, const char* help) {
    if (token_.kind != Token::Kind::name) {
      unexpected("a name", help);
    }
    const Token name = take();
    if (token_.text != joint) {
      unexpected("'" + std::string(joint) + "'", help);
    }
    take();
    return name;
  }

  std::optional<Terms> binding(std::uint32_t begin, std::string_view joint, const char* help) {
    const Token name = bound_name(joint, help);
    parse();
    add(Term::Form::binding, name, 1, begin);
    return finish();
  }

  std::optional<Terms> finish() {
    if (token_.kind != Token::Kind::end) {
      unexpected("an operator or the end");
    }
    return failed_ ? std::nullopt : std::optional(std::move(terms_));
  }

  Token take() {
    last_ = token_;
    token_ = failed_ ? Token{} : next_token(snippet_.text(), token_.end);
    return last_;
  }

  bool accept(std::string_view symbol) {
    const bool found = token_.is(symbol);
    if (found) {
      take();
    }
    return found;
  }

  /// Whether this is the first error.
  bool stop() {
    token_ = {};
    return !std::exchange(failed_, true);
  }

  void fail(std::size_t begin, std::size_t end, std::string message, std::string help = {},
            std::string code = "expression-syntax") {
    if (stop()) {
      report_.error(snippet_.locate(begin, end), std::move(code), std::move(message), std::move(help));
    }
  }

  void unexpected(const std::string& wanted, std::string help = {}) {
    const Token found = token_;
    if (last_.text == "not" && found.kind == Token::Kind::name) {
      fail(last_.begin, last_.end, "'not' is not an operator", "write '!'");
    } else if ((last_.is_word("var") || last_.is_word("const")) && found.kind == Token::Kind::name) {
      fail(last_.begin, last_.end, core::quote(last_.text) + " declares nothing here",
           R"(to name a value, write let; a value that changes is declared in "vars")");
    } else if (found.kind == Token::Kind::open_text) {
      fail(found.begin, found.end, "this text has no closing quote", "end it with '");
    } else if (found.kind == Token::Kind::bad_number) {
      fail(found.begin, found.end, core::quote(found.text) + " is not a number", "write numbers like 3, 0.5 or 1e3");
    } else if (found.kind == Token::Kind::end) {
      fail(found.begin, found.end, "expected " + wanted + ", but the expression ends", std::move(help));
    } else {
      std::string known = found.is(")") && brackets_ > 0 ? "" : help_for_token(found);
      fail(found.begin, found.end, "expected " + wanted + ", but found " + core::quote(found.text),
           known.empty() ? std::move(help) : std::move(known));
    }
  }

  void check_depth(std::uint32_t depth) {
    const Token at = last_;
    if (depth > max_expression_depth && stop()) {
      report_too_deep(snippet_.locate(at.begin, at.end), report_);
    }
  }

  void check_operations(std::size_t operations) {
    if (operations > max_operations && stop()) {
      report_too_long(snippet_.where(), report_);
    }
  }

  /// Makes a term of the last `count` values, in their place.
  void add(Term::Form form, const Token& word, std::size_t count, std::uint32_t begin) {
    Term term{form, word, begin, last_.end};
    std::uint32_t depth = 0;
    for (const Parsed& operand : std::span(values_).last(count)) {
      depth = std::max(depth, operand.depth + term.nesting_of(term.operands.size()));
      term.operands.push_back(operand.term);
    }
    operations_ += term.operations();
    check_operations(operations_);
    check_depth(depth);
    values_.resize(values_.size() - count);
    values_.push_back({static_cast<std::uint32_t>(terms_.size()), begin, last_.end, depth});
    terms_.push_back(std::move(term));
  }

  std::uint32_t begin_of_last(std::size_t count) const { return values_[values_.size() - count].begin; }

  /// Leaves one more value. After an error every token is the end, so what is open closes by itself.
  Parsed parse() {
    bool has_operand = false;
    while (true) {
      if (!has_operand) {
        has_operand = begin_operand();
      } else if (accept(".")) {
        has_operand = member();
      } else if (token_.is("[")) {
        open_.push_back({Waits::item, take()});
        check_depth(++brackets_);
        has_operand = false;
      } else if (const int binding = binding_of(token_); binding != 0 || token_.is("?")) {
        begin_operator(binding);
        has_operand = false;
      } else {
        reduce(loosest_binding);
        if (open_.empty()) {
          return values_.back();
        }
        has_operand = end_part();
      }
    }
  }

  // Each of the steps that gives a bool says whether it has left a whole operand.

  bool begin_operand() {
    // The nesting that is known on the way down. It bounds the stacks; add() has the exact figure.
    check_depth(static_cast<std::uint32_t>(open_.size()) - groups_);
    const Token::Kind kind = token_.kind;
    if (token_.is("(")) {
      open_.push_back({Waits::group, take()});
      ++groups_;
      check_depth(++brackets_);
      return false;
    }
    if (token_.is("[")) {
      open_.push_back({Waits::list, take(), 0, values_.size()});
      check_depth(++brackets_);
      return token_.is("]") && end_part();
    }
    if (token_.is("!") || token_.is("-")) {
      return unary();
    }
    if (kind == Token::Kind::integer || kind == Token::Kind::floating) {
      number();
      return true;
    }
    if (kind != Token::Kind::name && kind != Token::Kind::text) {
      unexpected(last_.text.empty() ? "a value" : "a value after " + core::quote(last_.text));
    }
    const Token word = take();
    if (kind == Token::Kind::name && token_.is("(")) {
      return begin_call(word, false);
    }
    add(kind == Token::Kind::text ? Term::Form::text : Term::Form::name, word, 0, word.begin);
    return true;
  }

  bool unary() {
    const Token symbol = take();
    if (symbol.is("-") && token_.text == "9223372036854775808") {  // The least int has no positive twin.
      add(Term::Form::integer, take(), 0, symbol.begin);
      terms_.back().bits = std::uint64_t{1} << 63U;
      return true;
    }
    open_.push_back({Waits::unary, symbol, unary_binding});
    return false;
  }

  bool member() {
    if (token_.kind != Token::Kind::name) {
      unexpected("a name after '.'");
    }
    const Token name = take();
    if (token_.is("(")) {
      return begin_call(name, true);
    }
    add(Term::Form::member, name, 1, begin_of_last(1));
    return true;
  }

  /// A binary one, or with a binding of 0, `?`.
  void begin_operator(int binding) {
    reduce(std::max(binding, loosest_binding));
    const Token symbol = take();
    if (symbol.is("+") && token_.is("+")) {
      fail(symbol.begin, token_.end, "there is no '++'", "write x += 1");
    }
    open_.push_back({binding != 0 ? Waits::binary : Waits::if_true, symbol, binding});
  }

  /// Closes the operators that bind at least so tightly.
  void reduce(int least_binding) {
    while (!open_.empty() && open_.back().binding >= least_binding) {
      end_part();
    }
  }

  /// The innermost that is open has the operand that it waited for.
  bool end_part() {
    const Open part = open_.back();
    switch (part.waits) {
      case Waits::unary: add(Term::Form::unary, part.word, 1, part.word.begin); break;
      case Waits::binary: add(Term::Form::binary, part.word, 2, begin_of_last(2)); break;
      case Waits::if_true:
        if (!accept(":")) {
          unexpected("':'", "write condition ? a : b");
        }
        open_.back().waits = Waits::if_false;
        return false;
      case Waits::if_false: add(Term::Form::conditional, part.word, 3, begin_of_last(3)); break;
      case Waits::group:
        close_bracket(")", "')'");
        --groups_;
        values_.back().begin = part.word.begin;
        values_.back().end = last_.end;
        break;
      case Waits::call:
        check_operations(values_.size() - part.first_operand - 1);
        if (accept(",")) {
          return false;
        }
        end_call(part);
        break;
      case Waits::item:
        close_bracket("]", "']'");
        add(Term::Form::item, part.word, 2, begin_of_last(2));
        break;
      case Waits::list:
        if (goes_on_in_list(values_.size() - part.first_operand)) {
          return false;
        }
        close_bracket("]", "',' or ']'");
        add(Term::Form::list, part.word, values_.size() - part.first_operand, part.word.begin);
        break;
      case Waits::source:
      case Waits::condition:
      case Waits::key:
        if (begins_clause(open_.back())) {
          return false;
        }
        end_comprehension(part);
        break;
    }
    open_.pop_back();
    return true;
  }

  bool goes_on_in_list(std::size_t items) {
    check_operations(std::max<std::size_t>(items, 1) - 1);
    if (items != 1 || !token_.is_word("for")) {
      return accept(",");
    }
    take();
    const Token name = bound_name("in", "write [value for name in list]");
    add(Term::Form::binder, name, 0, name.begin);
    open_.back().waits = Waits::source;
    return true;
  }

  bool begins_clause(Open& comprehension) {
    const bool is_condition = comprehension.waits == Waits::source && token_.is_word("if");
    if (!is_condition && (comprehension.waits == Waits::key || !token_.is_word("sort_by"))) {
      return false;
    }
    take();
    comprehension.waits = is_condition ? Waits::condition : Waits::key;
    comprehension.clauses |= is_condition ? Term::has_condition : Term::has_key;
    return true;
  }

  void end_comprehension(const Open& part) {
    if (token_.is_word("for") || token_.is_word("if")) {
      fail(token_.begin, token_.end, core::quote(token_.text) + " cannot stand here",
           "write [value for name in list if condition sort_by key], with each part at most once");
    }
    close_bracket("]", part.waits == Waits::source ? "'if', 'sort_by' or ']'" : "']'");
    const auto value = values_.begin() + static_cast<std::ptrdiff_t>(part.first_operand);
    std::swap(value[1], value[2]);
    std::rotate(value, value + 1, values_.end());
    add(Term::Form::comprehension, part.word, values_.size() - part.first_operand, part.word.begin);
    terms_.back().bits = part.clauses;
  }

  void close_bracket(std::string_view bracket, const std::string& wanted) {
    if (!accept(bracket)) {
      unexpected(wanted, token_.kind != Token::Kind::end ? ""
                         : bracket == ")"                ? "a '(' is still open"
                                                         : "a '[' is still open");
    }
    --brackets_;
  }

  void number() {
    const Token word = take();
    const bool is_integer = word.kind == Token::Kind::integer;
    add(is_integer ? Term::Form::integer : Term::Form::floating, word, 0, word.begin);
    std::int64_t whole = 0;
    const std::optional<double> floating = is_integer ? std::nullopt : core::parse_float(word.text);
    if (floating) {
      terms_.back().bits = std::bit_cast<std::uint64_t>(*floating);
    } else if (is_integer &&
               std::from_chars(word.text.data(), word.text.data() + word.text.size(), whole).ec == std::errc{}) {
      terms_.back().bits = static_cast<std::uint64_t>(whole);
    } else {
      fail(word.begin, word.end,
           "the number " + core::quote(word.text) + " is too large for " + (is_integer ? "an int" : "a float"),
           is_integer ? "for a float, add .0" : "", "number-too-large");
    }
  }

  static bool tests_state(const Token& name) { return name.text == "in" || name.text == "was"; }

  /// A method's first operand is what stands before the dot.
  bool begin_call(const Token& name, bool is_method) {
    const Open call{Waits::call, name, 0, values_.size() - (is_method ? 1 : 0), is_method};
    take();
    check_depth(++brackets_);
    if (tests_state(name)) {
      state_path();
    } else if (!token_.is(")")) {
      open_.push_back(call);
      return false;
    }
    end_call(call);
    return true;
  }

  void end_call(const Open& call) {
    const Term::Form form = tests_state(call.word) ? Term::Form::state_test
                            : call.is_method       ? Term::Form::method
                                                   : Term::Form::call;
    close_bracket(")", form == Term::Form::state_test ? "')'" : "',' or ')'");
    const std::size_t count = values_.size() - call.first_operand;
    add(form, call.word, count, call.is_method ? begin_of_last(count) : call.word.begin);
  }

  void state_path() {
    Token path = token_;
    do {
      if (token_.kind != Token::Kind::name) {
        unexpected("the name of a state", token_.kind == Token::Kind::text ? "write it without quotes" : "");
      }
      path.end = take().end;
    } while (accept("."));
    path.text = failed_ ? "" : snippet_.text().substr(path.begin, path.end - path.begin);
    add(Term::Form::state_path, path, 0, path.begin);
  }

  const Snippet& snippet_;
  core::Report& report_;
  Token token_;
  Token last_;
  Terms terms_;
  std::vector<Parsed> values_;  ///< Those that are no operand yet.
  std::vector<Open> open_;
  std::uint32_t operations_ = 0;
  std::uint32_t brackets_ = 0;  ///< Those that are open: of groups and of calls.
  std::uint32_t groups_ = 0;
  bool failed_ = false;
};

}  // namespace

std::uint32_t Term::operations() const {
  switch (form) {
    case Form::call:
    case Form::list:
    case Form::method: return std::max(static_cast<std::uint32_t>(operands.size()), 2U) - 1;
    case Form::assignment: return word.is("=") ? 0 : 1;
    case Form::member:
    case Form::item:
    case Form::comprehension:
    case Form::state_test:
    case Form::unary:
    case Form::binary:
    case Form::conditional: return 1;
    case Form::integer:
    case Form::floating:
    case Form::text:
    case Form::name:
    case Form::binder:
    case Form::binding:
    case Form::state_path: break;
  }
  return 0;
}

std::uint32_t Term::nesting_of(std::size_t operand) const {
  const bool chains = form == Form::binary || form == Form::member || form == Form::method || form == Form::item;
  return form == Form::assignment || form == Form::binding || form == Form::state_test || (chains && operand == 0) ? 0
                                                                                                                   : 1;
}

std::optional<Terms> parse_expression(const Snippet& snippet, core::Report& report) {
  return ExpressionParser(snippet, report).expression();
}

std::optional<Terms> parse_statement(const Snippet& snippet, core::Report& report) {
  return ExpressionParser(snippet, report).statement();
}

std::optional<Terms> parse_loop_head(const Snippet& snippet, core::Report& report) {
  return ExpressionParser(snippet, report).loop_head();
}

std::optional<Hole> parse_hole(const Snippet& snippet, core::Report& report) {
  return ExpressionParser(snippet, report).hole();
}

void report_too_deep(core::Location where, core::Report& report) {
  report.error(where, "limit", "this expression's nesting is past the limit of 256",
               "each use of a computed value counts as a level, with all of its own");
}

void report_too_long(core::Location where, core::Report& report) {
  report.error(where, "limit", "this expression is past the limit of 10,000 operations",
               "the computed values that it uses count as if written out");
}

}  // namespace stance::syntax
