// What an entity consists of. Saves, restores, reloads and the hash all go by these two tables.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <string_view>

#include "runtime/chunk.hpp"

namespace stance::runtime {

enum class When : std::uint8_t { never, unless_usual, always };

/// How one word stands in saves and in the hash. Leave `saved` and `hashed` as they are for a new one: a run that does
/// not use it then keeps its hash, and older saves open.
struct NumberForm {
  std::string_view key;
  core::Kind kind = core::Kind::integer;  ///< A bool, an int from 0 up, or a float from 0 up.
  Word usual = 0;
  Word most = std::numeric_limits<Word>::max();  ///< A save with more is damaged. Such floats sort as their words do.
  When saved = When::unless_usual;
  When hashed = When::unless_usual;
};

/// The data that are one word each.
enum class Datum : std::uint8_t {
  ordinal,
  stream,
  unstarted,
  leaving,
  paused,
  owned,
  time_scale,
  last_time_scale,
  clock_lead,
  interval,
  turn_phase,
  skipped,
  gathered
};

struct DatumRow {
  Datum datum;
  NumberForm form;
  Word (*get)(Row);
  void (*set)(Row, Word);
};

template <Word Flag>
constexpr DatumRow flag_row(Datum datum, std::string_view key, When saved, When hashed) {
  return {datum,
          {key, core::Kind::boolean, 0, 1, saved, hashed},
          [](Row row) -> Word { return row.has(Flag) ? 1 : 0; },
          [](Row row, Word on) { row.set(Flag, on != 0); }};
}

template <auto Part>
constexpr DatumRow clock_row(Datum datum, NumberForm form) {
  return {datum, form, [](Row row) { return std::bit_cast<Word>(row.own_clock().*Part); },
          [](Row row, Word value) {
            OwnClock clock = row.own_clock();
            clock.*Part = std::bit_cast<std::remove_reference_t<decltype(clock.*Part)>>(value);
            row.set_own_clock(clock);
          }};
}

constexpr NumberForm scale_form(std::string_view key) {
  return {key, core::Kind::floating, std::bit_cast<Word>(1.0), std::bit_cast<Word>(core::max_time_scale)};
}

/// The hash takes them in this order, so a new row goes last.
inline constexpr auto entity_datums = std::to_array<DatumRow>({
    {Datum::ordinal,
     {.key = "number", .saved = When::always, .hashed = When::always},
     [](Row row) { return row.ordinal(); },
     [](Row row, Word ordinal) { row.tag() = ordinal << flag::bits | row.tag() % (Word{1} << flag::bits); }},
    {Datum::stream,
     {.key = "random", .saved = When::always, .hashed = When::always},
     [](Row row) { return row.stream(); },
     [](Row row, Word stream) { row.stream() = stream; }},
    // A save tells this by having no states.
    flag_row<flag::unstarted>(Datum::unstarted, "unstarted", When::never, When::always),
    flag_row<flag::leaving>(Datum::leaving, "leaving", When::unless_usual, When::always),
    flag_row<flag::paused>(Datum::paused, "paused", When::unless_usual, When::always),
    // A save tells this by having no key, and a replay owns the objects that the game did.
    flag_row<flag::owned>(Datum::owned, "owned", When::never, When::never),
    clock_row<&OwnClock::scale>(Datum::time_scale, scale_form("time_scale")),
    clock_row<&OwnClock::last_scale>(Datum::last_time_scale, scale_form("last_time_scale")),
    clock_row<&OwnClock::lead>(Datum::clock_lead, {.key = "clock_lead", .most = core::max_clock}),
    {Datum::interval, {.key = "interval", .usual = 1, .most = max_interval}, interval_of, restore_interval},
    {Datum::turn_phase, {.key = "turn_phase", .most = max_interval}, phase_of, restore_phase},
    {Datum::skipped, {.key = "skipped", .most = 2 * max_interval}, skipped_by, restore_skipped},
    {Datum::gathered, {.key = "gathered", .most = core::max_clock}, gathered_by, restore_gathered},
});

/// The rest, whose form depends on the definition. Each has a case wherever entities are read, written or placed.
enum class Part : std::uint8_t { name, vars, object, states, events };

struct PartRow {
  Part part;
  std::array<std::string_view, 6> keys;  ///< In a save. Each is left out while it has nothing to hold.
};

/// In the hash's order too. A new part adds nothing to the hash while it is empty.
inline constexpr auto entity_parts = std::to_array<PartRow>({
    {Part::name, {"name"}},
    {Part::vars, {"vars"}},
    {Part::object, {"fields", "key"}},
    {Part::states, {"active", "complete", "trails", "visited", "tasks", "owns"}},
    {Part::events, {"messages", "deferred"}},
});

}  // namespace stance::runtime
