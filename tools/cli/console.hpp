// Standard output and standard error, and what they can show.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

#include "stance/result.hpp"

namespace stance::cli {

enum class Colour : std::uint8_t { bold, dim, red, green, yellow, cyan };

class Console {
 public:
  Console();
  ~Console() { clear_progress(); }
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;

  /// Standard output. Text from a user must be made printable first.
  void print(std::string_view text);
  void print(const Diagnostic& diagnostic);
  /// Standard error.
  void print_error(std::string_view text);
  void complain(const Diagnostic& diagnostic);
  /// False if any output was lost, as on a full disk.
  bool flush();
  /// The same for what has been written so far, as when a pipe's reader has gone. Cheap enough to ask every tick.
  bool has_failed() const;

  /// Whether standard output is a terminal, and NO_COLOR is not set.
  bool colour() const { return colour_; }
  /// For standard output.
  std::string paint(Colour shade, std::string_view text) const;

  /// Whether standard error is a terminal.
  bool shows_progress() const { return error_is_terminal_; }
  /// True a few times a second on a terminal, once the command has taken a while. Cheap enough to ask every tick.
  bool progress_due();
  /// One line on standard error, which the next one and any other output replace.
  void show_progress(std::string_view text);
  void clear_progress();

 private:
  bool colour_;
  bool error_colour_;
  bool error_is_terminal_;
  bool progress_shown_ = false;
  std::chrono::steady_clock::time_point next_progress_;
};

/// A path as one argument for this system's shell, and printable.
std::string shell_argument(std::string_view path);

/// With spaces after it, up to that many columns.
std::string padded(std::string text, std::size_t width);

/// "1 error", "2 errors".
std::string counted(std::uint64_t count, std::string_view one, std::string_view many = {});

}  // namespace stance::cli
