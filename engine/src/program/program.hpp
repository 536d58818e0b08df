// A machine as bytecode. Both drivers run the same instructions.
//
// The code is a graph without loops: each instruction names the `next` one, and the one to `jump` to if its test
// holds or it faults. A routine runs until it reaches one of the three exits.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "program/layout.hpp"

namespace stance::program {

using Address = std::uint32_t;

inline constexpr Address exit_done = 0;
inline constexpr Address exit_again = 1;   ///< A round of settling did something, so another is due.
inline constexpr Address exit_failed = 2;  ///< An expression faulted, or the entity was detached.
inline constexpr Address first_address = 3;

// X(name): the comment gives the meaning, in terms of Instruction's fields.
#define STANCE_OPCODES(X)                                                                              \
  X(move)     /* out = a */                                                                            \
  X(to_float) /* out = f(a), down to abs_float */                                                      \
  X(negate_int)                                                                                        \
  X(negate_float)                                                                                      \
  X(abs_int)                                                                                           \
  X(abs_float)                                                                                         \
  X(add_int) /* out = f(a, b), down to max_float */                                                    \
  X(subtract_int)                                                                                      \
  X(multiply_int)                                                                                      \
  X(min_int)                                                                                           \
  X(max_int)                                                                                           \
  X(add_float)                                                                                         \
  X(subtract_float)                                                                                    \
  X(multiply_float)                                                                                    \
  X(min_float)                                                                                         \
  X(max_float)                                                                                         \
  X(divide) /* out = f(a, b) or a fault, down to finite */                                             \
  X(modulo_int)                                                                                        \
  X(modulo_float)                                                                                      \
  X(floor)                                                                                             \
  X(ceil)                                                                                              \
  X(round)                                                                                             \
  X(sqrt)                                                                                              \
  X(finite)   /* out = a, if that is finite in `storage` */                                            \
  X(if_equal) /* jump if a ? b, down to if_none */                                                     \
  X(if_less_int)                                                                                       \
  X(if_equal_float)                                                                                    \
  X(if_less_float)                                                                                     \
  X(if_at_most_float)                                                                                  \
  X(if_none)                                                                                           \
  X(load_field)    /* out = the field at byte `index` of the object */                                 \
  X(store_field)   /* that field = a */                                                                \
  X(add_to_field)  /* that field += a */                                                               \
  X(if_field_less) /* jump if that field < a */                                                        \
  X(call)          /* out = callees[index](...) */                                                     \
  X(self)                                                                                              \
  X(sender)                                                                                            \
  X(event_field) /* `index`; with `other`, the field named names[index] */                             \
  X(resumed)                                                                                           \
  X(time_in_state) /* of state `index` */                                                              \
  X(count)         /* of machine `index` */                                                            \
  X(as)            /* out = a, if it is of machine `index` */                                          \
  X(read_var)      /* `index` of the entity a, down to read_computed; `other` is its C++ type */       \
  X(read_member)                                                                                       \
  X(read_in)                                                                                           \
  X(read_computed)                                                                                     \
  X(read_shared) /* read_var or read_member through a `uses`, once for all lanes */                    \
  X(random)                                                                                            \
  X(random_int)                                                                                        \
  X(chance)                                                                                            \
  X(perform)    /* performs[index]: a log, raise, send, cancel, spawn, despawn or pause */             \
  X(if_track)   /* jump if the track of state `index` holds a state from `index` to `other` */         \
  X(if_younger) /* jump if state `index`, entered at b, has been active for less than a flicks */      \
  X(if_was)                                                                                            \
  X(switch_child) /* go to tables[other + the rank of the active child of state `index`] */            \
  X(enter)        /* state `index` becomes active; `other` is an Arrival, b the trail, in `storage` */ \
  X(leave)        /* it stops being active, and is marked as left */                                   \
  X(start_timers)                                                                                      \
  X(stop_timers)                                                                                       \
  X(review_sleep) /* decide anew whether the entity needs its turns */                                 \
  X(unmark)       /* clear the marks `other` of state `index`; of the root, those of all states */     \
  X(if_marked)                                                                                         \
  X(if_no_trail) /* of state `index` */                                                                \
  X(choose)      /* the weighted pick of transition `index`; jump if it is not enabled */              \
  X(release_holds)                                                                                     \
  X(hold)       /* transition `index` holds */                                                         \
  X(if_held)    /* jump if a hold keeps transition `index` from being tried */                         \
  X(reject)     /* tell observers that transition `index` was not taken, for the Reason `other` */     \
  X(select)     /* add transition `index` to the next step */                                          \
  X(step)       /* take the selected transitions; jump if the entity is finished */                    \
  X(settle)     /* jump if the entity then does nothing more */                                        \
  X(next_event) /* go to the handler of the oldest waiting event; jump if there is none */

enum class Opcode : std::uint8_t {
#define STANCE_ENUMERATOR(name) name,
  STANCE_OPCODES(STANCE_ENUMERATOR)
#undef STANCE_ENUMERATOR
};

enum class Reason : std::uint8_t { guard, no_trail, no_weight, holds, held, conflict };

/// What entering a state does to its parent's trail.
enum class Arrival : std::uint8_t {
  same,   ///< Nothing: it is a region, or the child that has just been left.
  first,  ///< Its parent has just been entered, so it is the whole trail.
  other,  ///< It follows another child.
  any,    ///< The runtime works it out, and clears the state's own trail too.
};

/// Leaving a state sets all its marks. Code that must know whether a state is left meanwhile clears its own first.
inline constexpr std::uint32_t turn_mark = 1;
inline constexpr std::uint32_t event_mark = 2;

/// Registers and the row have a word for each lane; the other spaces have one for all.
enum class Space : std::uint8_t { registers, row, constants, clock, uses, shared };
inline constexpr std::size_t space_count = 6;

/// The words of Space::shared. Each holds one value that is read through one `uses`, whichever instruction reads it.
inline constexpr std::size_t max_shared = 16;

/// Words between one register and the next; more than max_lanes, so that they fall into different cache sets.
inline constexpr std::uint32_t register_stride = max_lanes + 8;

inline constexpr std::uint32_t clock_dt = 0;
inline constexpr std::uint32_t clock_now = 1;

struct Operand {
  Space space = Space::constants;
  std::uint32_t offset = 0;  ///< In words.

  bool is_by_lane() const { return space <= Space::row; }
  friend bool operator==(Operand, Operand) = default;
};

struct Instruction {
  Opcode op = Opcode::move;
  Operand out = {};
  Operand a = {};
  Operand b = {};
  std::uint32_t index = 0;
  std::uint32_t other = 0;
  core::Storage storage = core::Storage::none;
  Address next = exit_done;
  Address jump = exit_done;
  std::uint32_t site = 0;  ///< Into Program::sites, for a fault.
};

/// A registered function, or one of a member's accessors.
struct Callee {
  const detail::Thunk* thunk = nullptr;
  const core::Function* function = nullptr;
  const core::Member* member = nullptr;
  std::vector<Operand> arguments = {};
};

/// An expression that an instruction works out in the frame that it runs in. A constant or a var needs no routine.
struct Formula {
  Address routine = exit_done;
  Operand result = {};
  bool is_float = false;
};

/// An action that the runtime performs.
struct Perform {
  const model::Action* action = nullptr;
  Formula value = {};
  Formula delay = {};
  std::vector<Formula> arguments = {};
};

struct StateCode {
  Address enter = exit_done;
  Address exit = exit_done;
  Address on_done = exit_again;
};

struct TransitionCode {
  Address actions = exit_done;
  Address duration = exit_done;
  Flicks length = 0;         ///< The duration, if it is a constant that cannot fault; else 0.
  Address fire = exit_done;  ///< Tries a timer's transition.
  std::vector<Address> weights;
};

/// What nobody observes is not compiled.
enum class Variant : std::uint8_t {
  quiet,
  logged,
  traced,  ///< Takes every step and touches every member through the runtime, which tells those who listen.
};
inline constexpr std::size_t variant_count = 3;

/// It points into the model that it was compiled from. An expression's routine leaves its value in register 0.
struct Program {
  Variant variant = Variant::quiet;
  std::vector<Instruction> code;
  std::uint32_t registers = 1;
  std::vector<Word> constants;
  std::vector<std::pair<std::uint32_t, std::string>> strings;  ///< Constants that the runtime fills with string ids.
  std::vector<std::string> names;
  std::vector<Address> tables;
  std::vector<core::Location> sites;
  std::vector<Callee> callees;
  std::vector<Perform> performs;

  Address turn = exit_done;       ///< The entity's whole update phase.
  Address round = exit_done;      ///< One round of settling.
  Address unsettled = exit_done;  ///< Leaves by exit_again if an immediate transition is enabled, and takes none.
  std::vector<Address> handlers;  ///< By event; events that it lacks are ignored.
  std::vector<Address> computed;
  std::vector<Address> invariants;
  std::vector<StateCode> states;
  std::vector<TransitionCode> transitions;
};

Program compile(const model::Library& library, model::MachineIndex machine, const Layout& layout, Variant variant);

/// A program with just a routine for each of these nodes of `expression`, in `computed`. For a scenario's condition,
/// `machine` is no_index and `layout` null.
Program compile_parts(const model::Library& library, model::MachineIndex machine, const Layout* layout,
                      const model::Expression& expression, const std::vector<std::uint32_t>& nodes);

std::string disassemble(const Program& program, const model::Library& library, const model::Machine& machine);

}  // namespace stance::program
