// From what each load has heard to the symbols of the whole project.
#include <algorithm>
#include <optional>
#include <tuple>
#include <unordered_map>

#include "kit/project/heard.hpp"

namespace stance::project {
namespace {

/// Its nodes are the keys of meanings, and places.
class SymbolGatherer {
 public:
  void add_library(const Hearing& library) {
    Keys own;
    for (const Heard* heard : library) {
      add(*heard, own);
    }
  }

  std::vector<Symbol> finish() {
    std::map<Node, Symbol> symbols;
    std::map<Node, bool> is_declared;
    for (const auto& [node, meaning] : meanings_) {
      const auto [entry, is_new] = symbols.try_emplace(root_of(node), meaning->symbol);
      const bool is_in_cpp = entry->second.is_in_cpp || meaning->symbol.is_in_cpp;
      if (bool& declared = is_declared[entry->first]; meaning->is_declared && !std::exchange(declared, true)) {
        entry->second = meaning->symbol;
      }
      entry->second.is_in_cpp = is_in_cpp;
    }
    for (const auto& [node, meaning] : meanings_) {
      if (meaning->is_declared) {
        symbols[root_of(node)].declared_as.emplace(meaning->symbol.owner, meaning->symbol.full_name);
      }
    }
    std::vector<Symbol*> in_order;
    for (const auto& [key, place] : places_) {
      const auto found = symbols.find(root_of(place.node));
      if (found == symbols.end()) {
        continue;
      }
      Symbol& symbol = found->second;
      if (symbol.occurrences.empty()) {
        in_order.push_back(&symbol);
      }
      symbol.occurrences.push_back({std::string(std::get<0>(key)), std::get<1>(key), place.kind.value_or(symbol.kind),
                                    place.declares, std::get<2>(key)});
    }
    std::vector<Symbol> all;
    all.reserve(in_order.size());
    for (Symbol* symbol : in_order) {
      all.push_back(std::move(*symbol));
    }
    return all;
  }

 private:
  using Node = std::uint32_t;
  using Keys = std::unordered_map<std::string_view, Node>;
  /// Several names may be implied at one place, so there the key has the name too.
  using PlaceKey = std::tuple<std::string_view, Range, Occurrence::Form, std::string_view>;

  struct Place {
    Node node = 0;
    std::optional<SymbolKind> kind = {};
    bool declares = false;
  };

  void add(const Heard& heard, Keys& own) {
    std::vector<Node> nodes;
    for (const Heard::Meaning& meaning : heard.meanings) {
      const auto [entry, is_new] = (meaning.is_everywhere ? everywhere_ : own).try_emplace(meaning.key);
      entry->second = is_new ? new_node() : entry->second;
      nodes.push_back(entry->second);
      meanings_.emplace_back(entry->second, &meaning);
      if (meaning.symbol.kind == SymbolKind::file) {
        use(place_at({meaning.symbol.name, {}, Occurrence::Form::implied, {}}), entry->second, SymbolKind::file, true);
      }
    }
    const auto key_of = [&](const Heard::Span& span, std::string_view name = {}) {
      return PlaceKey{heard.paths[span.file], span.range, span.form,
                      span.form == Occurrence::Form::implied ? name : ""};
    };
    for (const Heard::Use& each : heard.uses) {
      const Symbol& symbol = heard.meanings[each.meaning].symbol;
      use(place_at(key_of(each.span, symbol.name)), nodes[each.meaning], symbol.kind, each.declares);
    }
    for (const auto& [base, patch] : heard.merges) {
      const Node first = place_at(key_of(base)).node;
      join(first, place_at(key_of(patch)).node);
    }
    for (const auto& [first, second] : heard.ties) {
      join(nodes[first], nodes[second]);
    }
  }

  void use(Place& place, Node meaning, SymbolKind kind, bool declares) {
    join(place.node, meaning);
    place.kind = place.kind && !declares ? place.kind : kind;
    place.declares = place.declares || declares;
  }

  Place& place_at(const PlaceKey& key) {
    const auto [entry, is_new] = places_.try_emplace(key);
    entry->second.node = is_new ? new_node() : entry->second.node;
    return entry->second;
  }

  Node new_node() { return parents_.emplace_back(static_cast<Node>(parents_.size())); }

  Node root_of(Node node) {
    while (parents_[node] != node) {
      node = parents_[node] = parents_[parents_[node]];
    }
    return node;
  }

  void join(Node first, Node second) {
    const Node root = root_of(second);
    parents_[root_of(first)] = root;
  }

  std::vector<Node> parents_;
  Keys everywhere_;
  std::map<PlaceKey, Place> places_;
  std::vector<std::pair<Node, const Heard::Meaning*>> meanings_;
};

}  // namespace

std::vector<Symbol> gather_symbols(const std::vector<Hearing>& libraries) {
  SymbolGatherer gatherer;
  for (const Hearing& library : libraries) {
    gatherer.add_library(library);
  }
  return gatherer.finish();
}

std::string_view describe(SymbolKind kind) {
  switch (kind) {
    case SymbolKind::machine: return "a machine";
    case SymbolKind::state: return "a state";
    case SymbolKind::event: return "an event";
    case SymbolKind::field: return "an event's field";
    case SymbolKind::constant: return "a constant";
    case SymbolKind::var: return "a var";
    case SymbolKind::computed: return "a computed value";
    case SymbolKind::table: return "a table";
    case SymbolKind::column: return "a column";
    case SymbolKind::use: return "an entity in 'uses'";
    case SymbolKind::function: return "a function";
    case SymbolKind::action: return "a named action";
    case SymbolKind::parameter: return "a parameter";
    case SymbolKind::local: return "a name from 'let' or 'for'";
    case SymbolKind::enumeration: return "an enum";
    case SymbolKind::member: return "an enum's member";
    case SymbolKind::entity: return "an entity";
    case SymbolKind::param: return "a parameter";
    case SymbolKind::file: return "a file";
    case SymbolKind::cpp_type: return "a C++ type";
    case SymbolKind::cpp_value: return "a C++ member";
    case SymbolKind::cpp_function: return "a C++ function";
    case SymbolKind::built_in: break;
  }
  return "built in";
}

}  // namespace stance::project
