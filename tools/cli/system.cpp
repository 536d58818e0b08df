#include "cli/system.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "core/text.hpp"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <windows.h>
// It needs <windows.h> first.
#include <shellapi.h>
#else
#include <unistd.h>
#endif

namespace stance::cli {
namespace {

bool is_plain_word(std::string_view word, std::string_view plain_signs) {
  return std::all_of(word.begin(), word.end(), [&](char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || (letter >= '0' && letter <= '9') ||
           plain_signs.find(letter) != std::string_view::npos;
  });
}

std::string in_single_quotes(std::string_view word, std::string_view for_a_quote) {
  std::string quoted = "'";
  for (const char& letter : word) {
    quoted += letter == '\'' ? for_a_quote : std::string_view(&letter, 1);
  }
  return quoted + "'";
}

void put_bytes(std::FILE* stream, std::string_view text) {
  if (!text.empty()) {
    std::fwrite(text.data(), 1, text.size(), stream);
  }
}

}  // namespace

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

#ifdef _WIN32

namespace {

std::string narrowed(std::wstring_view text, UINT code_page) {
  const auto convert = [&](std::string& into) {
    return static_cast<std::size_t>(WideCharToMultiByte(code_page, 0, text.data(), static_cast<int>(text.size()),
                                                        into.data(), static_cast<int>(into.size()), nullptr, nullptr));
  };
  std::string bytes;
  bytes.resize(convert(bytes));  // Given no room, it tells how much it needs.
  convert(bytes);
  return bytes;
}

HANDLE windows_handle(std::FILE* stream) { return reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream))); }

}  // namespace

std::vector<std::string> in_utf8(std::vector<std::string> arguments) {
  int count = 0;
  wchar_t** const typed = CommandLineToArgvW(GetCommandLineW(), &count);
  wchar_t** next = typed;
  for (std::string& argument : arguments) {
    // In order, since two may differ only in letters that were lost.
    wchar_t** const own =
        std::find_if(next, typed + count, [&](const wchar_t* each) { return narrowed(each, CP_ACP) == argument; });
    if (own != typed + count) {
      argument = narrowed(*own, CP_UTF8);
      next = own + 1;
    }
  }
  LocalFree(typed);
  return arguments;
}

void make_standard_streams_binary() {
  std::fflush(nullptr);
  for (std::FILE* stream : {stdin, stdout, stderr}) {
    _setmode(_fileno(stream), _O_BINARY);
  }
}

// _isatty would say so of NUL too.
bool is_terminal(std::FILE* stream) {
  DWORD mode = 0;
  return GetConsoleMode(windows_handle(stream), &mode) != 0 &&
         SetConsoleMode(windows_handle(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

void put(std::FILE* stream, std::string_view text) {
  DWORD mode = 0;
  if (_isatty(_fileno(stream)) == 0 || GetConsoleMode(windows_handle(stream), &mode) == 0) {
    put_bytes(stream, text);
    return;
  }
  // A console would read bytes by its own code page.
  std::wstring units(text.size(), L'\0');
  const int size = static_cast<int>(text.size());
  const int count = MultiByteToWideChar(CP_UTF8, 0, text.data(), size, units.data(), size);
  DWORD written = 0;
  WriteConsoleW(windows_handle(stream), units.data(), static_cast<DWORD>(count), &written, nullptr);
}

std::string quote_for_shell(const std::string& word) {
  if (is_plain_word(word, "-_./+:\\")) {
    return word;
  }
  // Both shells take double quotes, but still act on these. Then it is for PowerShell.
  return word.find_first_of("\"$`%!") == std::string::npos ? '"' + word + '"' : in_single_quotes(word, "''");
}

#else

std::vector<std::string> in_utf8(std::vector<std::string> arguments) { return arguments; }

void make_standard_streams_binary() {}

bool is_terminal([[maybe_unused]] std::FILE* stream) {
#ifdef __EMSCRIPTEN__
  return false;  // Its isatty says so of pipes and files too.
#else
  return isatty(fileno(stream)) != 0 && environment("TERM") != "dumb";
#endif
}

void put(std::FILE* stream, std::string_view text) { put_bytes(stream, text); }

std::string quote_for_shell(const std::string& word) {
  if (core::printable(word) != word) {
    // Only this kind of quotes can spell what must not reach a terminal.
    std::string spelled = "$'";
    for (const char letter : word) {
      const bool is_safe = letter >= ' ' && letter <= '~' && letter != '\'' && letter != '\\';
      spelled += is_safe ? std::string(1, letter) : fmt::format("\\{:03o}", static_cast<unsigned char>(letter));
    }
    return spelled + "'";
  }
  const bool is_plain = is_plain_word(word, "-_./+,:@%=") && !word.starts_with('=');
  return is_plain ? word : in_single_quotes(word, R"('\'')");
}

#endif

}  // namespace stance::cli
