#include "snapshot/watcher.hpp"

#include <algorithm>
#include <utility>

#include "model/definition.hpp"
#include "snapshot/reload.hpp"
#include "syntax/decode.hpp"
#include "world/host.hpp"

namespace stance {
namespace snapshot {
namespace {

/// Readings for which a file may be gone or empty, as in the midst of a save, before that counts as an error.
constexpr int patience_for_a_save = 10;

/// Calls `visit` on the Source of each file that the machine was read from.
template <class Visit>
void for_each_file(const model::Machine& machine, const Visit& visit) {
  const model::Definition& definition = *machine.definition;
  for (std::size_t index = definition.has_own_file ? 0 : 1; index < definition.documents.size(); ++index) {
    visit(*definition.documents[index]->source);
  }
}

}  // namespace

FileWatch::FileWatch(World& world, WatchOptions options, Holder holder)
    : host_(host::Host::of(world)), options_(options), holder_(std::move(holder)) {}

std::optional<Result<ReloadReport>> FileWatch::poll() {
  const Clock::time_point now = Clock::now();
  if (host_.busy || now < next_reading_) {
    return std::nullopt;
  }
  next_reading_ = now + options_.interval;
  Contents present = read_all();
  steady_readings_ = present == latest_ ? steady_readings_ + 1 : 0;
  latest_ = std::move(present);
  if (is_in_force()) {
    return recover();
  }
  if (latest_ == tried_ || steady_readings_ < (is_half_saved() ? patience_for_a_save : 1)) {
    return std::nullopt;
  }
  Result<ReloadReport> result = reload();
  if (result) {
    wanted_.clear();
  }
  error_ = result.error();
  tried_ = latest_;
  return result;
}

FileWatch::Contents FileWatch::read_all() const {
  std::set<std::string> paths = wanted_;
  for (const auto& machine : host_.engine.library.machines) {
    for_each_file(*machine, [&](const core::Source& source) { paths.insert(source.path()); });
  }
  if (holder_.in_force != nullptr) {
    paths.insert(holder_.in_force->path());
  }
  Contents contents;
  for (const std::string& path : paths) {
    Result<std::string> bytes = host_.reader()(path);
    contents.emplace(path, bytes ? std::optional(std::move(*bytes)) : std::nullopt);
  }
  return contents;
}

bool FileWatch::is_edited(const core::Source& source) const {
  const std::optional<std::string>& bytes = latest_.at(source.path());
  if (bytes && *bytes == source.text()) {
    return false;
  }
  // It may yet be the same text, behind a byte-order mark.
  const auto decoded = syntax::decode(bytes.value_or(""), source.path());
  return !decoded || (*decoded)->text() != source.text();
}

bool FileWatch::is_edited(const model::Machine& machine) const {
  bool edited = false;
  for_each_file(machine, [&](const core::Source& source) { edited = edited || is_edited(source); });
  return edited;
}

bool FileWatch::is_in_force() const {
  const auto& machines = host_.engine.library.machines;
  return !is_holder_edited() &&
         std::none_of(machines.begin(), machines.end(), [&](const auto& machine) { return is_edited(*machine); });
}

bool FileWatch::is_half_saved() const {
  return std::any_of(latest_.begin(), latest_.end(), [&](const auto& file) {
    const auto before = tried_.find(file.first);
    return file.second.value_or("").empty() && (before == tried_.end() || before->second != file.second);
  });
}

/// A broken edit has been undone.
std::optional<Result<ReloadReport>> FileWatch::recover() {
  const bool was_broken = !error_.diagnostics.empty();
  error_ = {};
  tried_.clear();
  wanted_.clear();
  return was_broken ? std::optional<Result<ReloadReport>>(ReloadReport()) : std::nullopt;
}

Result<ReloadReport> FileWatch::reload() {
  // A broken edit may name a new file, and be mended there.
  const model::ReadFile read = [&](const std::string& path) -> Result<std::string> {
    if (const auto found = latest_.find(path); found != latest_.end() && found->second) {
      return *found->second;
    }
    Result<std::string> bytes = host_.reader()(path);
    wanted_.insert(path);
    latest_[path] = bytes ? std::optional(*bytes) : std::nullopt;
    return bytes;
  };
  const Result<Holder::Version> held =
      is_holder_edited() ? holder_.read_again(read) : Holder::Version{holder_.in_force};
  if (!held) {
    return held.error();
  }
  std::vector<model::Origin> origins;
  for (const auto& machine : host_.engine.library.machines) {
    const model::Definition& own = *machine->definition;
    if (const auto inside = held->edited.find(machine->name); inside != held->edited.end()) {
      origins.push_back(inside->second);
    } else if (is_edited(*machine)) {
      origins.push_back(
          own.has_own_file ? model::Origin{own.path}
                           : model::Origin{.path = own.path, .document = own.documents.front(), .value = &own.written});
    }
  }
  Result<ReloadReport> result = origins.empty() ? ReloadReport() : snapshot::reload(*host_.engine.world, origins, read);
  if (result) {
    holder_.in_force = held->source;
  }
  return result;
}

}  // namespace snapshot

class Watcher::State : public snapshot::FileWatch {
 public:
  using FileWatch::FileWatch;
};

Watcher::Watcher(World& world, WatchOptions options) : state_(std::make_unique<State>(world, options)) {}
Watcher::~Watcher() = default;
Watcher::Watcher(Watcher&& other) noexcept = default;
Watcher& Watcher::operator=(Watcher&& other) noexcept = default;

std::optional<Result<ReloadReport>> Watcher::poll() { return state_->poll(); }

const Error& Watcher::error() const { return state_->error(); }

}  // namespace stance
