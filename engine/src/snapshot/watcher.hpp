// What a Watcher does. The tools also give it a file that holds definitions among other things.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "model/library.hpp"
#include "stance/watcher.hpp"

namespace stance::snapshot {

/// A file with definitions inside it, such as a scenario.
struct Holder {
  struct Version {
    std::shared_ptr<const core::Source> source;
    model::ByName<model::Origin> edited = {};  ///< The definitions to reload, by their machines.
  };

  std::shared_ptr<const core::Source> in_force;
  /// Called when the file's text is no longer that.
  std::function<Result<Version>(const model::ReadFile& read)> read_again;
};

/// It compares contents and never times, so two saves within a tick of the file system's clock are both seen, and any
/// loader will do.
class FileWatch {
 public:
  FileWatch(World& world, WatchOptions options, Holder holder = {});

  /// These are as Watcher's.
  std::optional<Result<ReloadReport>> poll();
  const Error& error() const { return error_; }

 private:
  using Clock = std::chrono::steady_clock;
  /// By path; nothing for a file that cannot be read.
  using Contents = std::map<std::string, std::optional<std::string>>;

  Contents read_all() const;
  bool is_edited(const core::Source& source) const;
  bool is_edited(const model::Machine& machine) const;
  bool is_holder_edited() const { return holder_.in_force != nullptr && is_edited(*holder_.in_force); }
  bool is_in_force() const;
  bool is_half_saved() const;
  std::optional<Result<ReloadReport>> recover();
  Result<ReloadReport> reload();

  host::Host& host_;
  WatchOptions options_;
  Holder holder_;
  Clock::time_point next_reading_;
  Contents latest_;
  int steady_readings_ = 0;
  Contents tried_;                ///< What the last reload was given, which is not tried again.
  std::set<std::string> wanted_;  ///< Files that only the refused edit names.
  Error error_;
};

}  // namespace stance::snapshot
