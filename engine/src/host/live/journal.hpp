// What a recording hears of the host's calls.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "model/library.hpp"
#include "stance/value.hpp"

namespace stance::live {

enum class CallKind : std::uint8_t {
  tick,
  add,
  start,
  detach,
  despawn,
  pause,
  send,
  dispatch,
  change_state,
  revert,
  set,
  context_raise,
  context_send,
};

/// A call that changes the world. Each kind uses the members that it has arguments for.
struct Call {
  CallKind kind = CallKind::tick;
  Entity entity = {};
  model::MachineIndex machine = core::no_index;
  std::string name = {};  ///< Of the new entity, the event or the state.
  Values values = {};
  double seconds = 0;
  bool on = false;  ///< Whether to pause, or to start the new entity.
};

/// Each call is told just before it takes effect.
class Journal {
 public:
  virtual ~Journal() = default;

  virtual void note(const Call& call) = 0;
  virtual void note_library(const model::Library& library, bool is_reload) = 0;
  virtual void note_restore(std::string_view save) = 0;
  virtual void world_ends() = 0;

  /// A restore is clearing the world and filling objects. What the game's code does meanwhile leaves no trace.
  bool muted = false;
};

}  // namespace stance::live
