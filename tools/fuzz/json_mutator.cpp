// Mutations that keep JSON valid, since changes of bytes alone would seldom get past the parser and the checker.
// An input may be several documents, with NULs between them or one to a line. A string may hold a document too.
#include <algorithm>
#include <array>
#include <optional>
#include <random>
#include <vector>

#include "fuzzing.hpp"
#include "syntax/json.hpp"
#include "syntax/json_writer.hpp"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

namespace {

using stance::syntax::Json;
using Random = std::minstd_rand;

constexpr auto odd_values = std::to_array<std::string_view>({"null",
                                                             "true",
                                                             "false",
                                                             "[]",
                                                             "{}",
                                                             R"("")",
                                                             "0",
                                                             "1",
                                                             "2",
                                                             "-1",
                                                             "0.5",
                                                             "255",
                                                             "65535",
                                                             "2147483647",
                                                             "4294967295",
                                                             "9223372036854775807",
                                                             "-9223372036854775808",
                                                             "18446744073709551615",
                                                             "1e308",
                                                             "1e-320"});

/// A value, or the key before it.
struct Spot {
  std::string kind;  ///< The key that leads to it, which says what may take its place.
  Json value;
  std::size_t member_begin = 0;  ///< With its key.
};

/// One document of an input.
struct Tree {
  std::size_t begin = 0;
  std::shared_ptr<const stance::syntax::Document> document;
  std::vector<Spot> spots = {};

  void collect(const Json& value, const std::string& kind, std::size_t member_begin) {
    spots.push_back({kind, value, member_begin});
    for (const Json& item : value.items()) {
      collect(item, kind + "[]", item.where.offset);
    }
    for (const stance::syntax::JsonMember& member : value.members()) {
      spots.push_back({"a key", Json::of_string(member.where, member.key), member.where.offset});
      collect(member.value, member.key, member.where.offset);
    }
  }
};

std::optional<Tree> any_tree(const std::string& input, Random& random) {
  const std::size_t inside = random() % (input.size() + 1);
  for (const char separator : {'\0', '\n'}) {
    const std::size_t begin = std::string_view(input).substr(0, inside).rfind(separator) + 1;
    const std::string text = input.substr(begin, input.find(separator, inside) - begin);
    // In another encoding, its offsets would not be the input's.
    if (const auto parsed = stance::syntax::parse_json(text, ""); parsed && (*parsed)->source->text() == text) {
      Tree tree{begin, *parsed};
      tree.collect((*parsed)->root, "", (*parsed)->root.where.offset);
      return tree;
    }
  }
  return std::nullopt;
}

template <class Items>
const auto& one_of(const Items& items, Random& random) {
  return items[random() % items.size()];
}

/// Half of the time by size, so that a string which holds a whole document gets its share.
const Spot& any_spot(const Tree& tree, Random& random) {
  if (random() % 2 == 0) {
    return one_of(tree.spots, random);
  }
  const std::size_t offset = random() % tree.document->source->text().size();
  const auto innermost = std::find_if(tree.spots.rbegin(), tree.spots.rend(), [&](const Spot& each) {
    return offset - each.value.where.offset < each.value.where.length;
  });
  return innermost != tree.spots.rend() ? *innermost : tree.spots.front();
}

/// Puts a value of `giver` in the place of one of the same kind, or beside it.
std::string graft(std::string input, const Tree& taker, const Tree& giver, Random& random) {
  const Spot& place = one_of(taker.spots, random);
  std::vector<Spot> gifts = giver.spots;
  const bool takes_any_string = place.value.kind == Json::Kind::string && random() % 4 == 0;
  std::erase_if(gifts, [&](const Spot& gift) {
    return takes_any_string ? gift.value.kind != Json::Kind::string : gift.kind != place.kind;
  });
  if (gifts.empty()) {
    return {};
  }
  const Json& gift = one_of(gifts, random).value;
  const std::size_t at = taker.begin + place.value.where.offset;
  if (place.value.kind == Json::Kind::object && !gift.members().empty() && random() % 2 == 0) {
    const stance::syntax::JsonMember& member = one_of(gift.members(), random);
    return input.insert(at + 1, std::string(text_at(member.where)) + ":" + std::string(text_at(member.value.where)) +
                                    (place.value.members().empty() ? "" : ","));
  }
  return place.kind.ends_with("[]") && random() % 2 == 0
             ? input.insert(at, std::string(text_at(gift.where)) + ",")
             : input.replace(at, place.value.where.length, text_at(gift.where));
}

std::string with_other_bytes(std::string text) {
  constexpr std::size_t most_growth = 40;
  const std::size_t size = text.size();
  text.resize(size + most_growth);
  text.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(text.data()), size, text.size()));
  return text;
}

/// Empty if it has found nothing to change.
std::string mutated(std::string input, Random& random) {
  const std::optional<Tree> tree = any_tree(input, random);
  if (!tree) {
    return {};
  }
  if (random() % 3 == 0) {
    return graft(input, *tree, *tree, random);
  }
  const Spot& spot = any_spot(*tree, random);
  const std::size_t begin = tree->begin + spot.value.where.offset;
  const std::size_t end = begin + spot.value.where.length;
  if (spot.value.kind == Json::Kind::string && (spot.kind == "a key" || random() % 4 != 0)) {
    const std::string text(spot.value.string());
    const std::string inner = text.starts_with('{') && random() % 4 != 0 ? mutated(text, random) : "";
    return input.replace(begin, end - begin,
                         stance::syntax::JsonWriter().value(inner.empty() ? with_other_bytes(text) : inner).take());
  }
  if (!spot.value.is_number() && random() % 3 != 0) {
    // A comma that is left at the end does no harm.
    const std::size_t first = tree->begin + spot.member_begin;
    return input.erase(first, end - first + (input[end] == ',' ? 1 : 0));
  }
  return input.replace(begin, end - begin, one_of(odd_values, random));
}

std::size_t copy_out(const std::string& text, std::uint8_t* out, std::size_t most) {
  const std::size_t size = text.size() <= most ? text.size() : 0;
  std::copy_n(text.begin(), size, out);
  return size;
}

}  // namespace

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t most, unsigned seed) {
  Random random(seed);
  const std::size_t made = seed % 6 == 0 ? 0 : copy_out(mutated(fuzzing::text_of(data, size), random), data, most);
  return made != 0 ? made : LLVMFuzzerMutate(data, size, most);
}

extern "C" std::size_t LLVMFuzzerCustomCrossOver(const std::uint8_t* first, std::size_t first_size,
                                                 const std::uint8_t* second, std::size_t second_size, std::uint8_t* out,
                                                 std::size_t most, unsigned seed) {
  Random random(seed);
  const std::string input = fuzzing::text_of(first, first_size);
  const std::optional<Tree> taker = any_tree(input, random);
  const std::optional<Tree> giver = any_tree(fuzzing::text_of(second, second_size), random);
  return taker && giver ? copy_out(graft(input, *taker, *giver, random), out, most) : 0;
}
