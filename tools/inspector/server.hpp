// HTTP on loopback: who may ask, and what is served. This is the only part that knows cpp-httplib.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <thread>

#include "inspector/api.hpp"
#include "stance/result.hpp"

namespace httplib {
class Server;
}  // namespace httplib

namespace stance::inspector {

class Server {
 public:
  explicit Server(Api& api);
  ~Server();
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  /// Call it once.
  Result<> listen(std::uint16_t port);
  const std::string& url() const { return url_; }

 private:
  Api& api_;
  std::string prefix_;  ///< Of every path: "/TOKEN/".
  std::string url_;
  std::unique_ptr<httplib::Server> http_;
  std::atomic<bool> has_stopped_ = false;
  std::thread listener_;
};

}  // namespace stance::inspector
