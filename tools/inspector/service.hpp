// The inspector's parts, put together. `stance inspect` uses this directly; games use stance::Inspector.
#pragma once

#include <functional>
#include <utility>

#include "inspector/api.hpp"
#include "inspector/mailbox.hpp"
#include "inspector/server.hpp"
#include "inspector/session.hpp"

namespace stance::inspector {

class Service {
 public:
  explicit Service(World& world, SessionOptions options = {}) : session_(world, std::move(options)) {}

  Session& session() { return session_; }
  Server& server() { return server_; }

  void frame(const std::function<void()>& step, double ticks_in_frame = 1) {
    mailbox_.serve(std::chrono::milliseconds(2));
    session_.advance(step, ticks_in_frame);
  }

 private:
  Session session_;
  Mailbox mailbox_;
  Api api_{session_, mailbox_};
  Server server_{api_};  ///< Last, so that its threads have ended before the rest goes.
};

}  // namespace stance::inspector
