// The classic pattern: one shared object for each state, and in each entity a pointer to the current one.
#pragma once

namespace bench {

template <class Owner, class Message = int>
class State {
 public:
  virtual ~State() = default;

  virtual void enter(Owner& /*owner*/) const {}
  virtual void execute(Owner& /*owner*/) const {}
  virtual void exit(Owner& /*owner*/) const {}
  virtual void receive(Owner& /*owner*/, const Message& /*message*/) const {}
};

template <class Owner, class Message = int>
struct StateMachine {
  const State<Owner, Message>* current = nullptr;
  const State<Owner, Message>* previous = nullptr;

  void change(Owner& owner, const State<Owner, Message>& next) {
    previous = current;
    current->exit(owner);
    current = &next;
    current->enter(owner);
  }
};

/// The one object of a state's class.
template <class Class>
inline const Class the{};

}  // namespace bench
