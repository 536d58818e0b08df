#include "syntax/decode.hpp"

#include <string_view>
#include <utility>

#include "core/unicode.hpp"

namespace stance::syntax {
namespace {

constexpr const char* save_as_utf8 = "save the file as UTF-8";

Error bad_encoding_at(const std::string& path, std::string text, std::size_t offset, std::string message) {
  const core::Source source(path, std::move(text));
  const core::Location where{&source, static_cast<std::uint32_t>(offset), 1};
  return {{core::diagnose(where, "bad-encoding", std::move(message), save_as_utf8)}};
}

Result<std::string> from_utf16(std::string_view bytes, const std::string& path) {
  const std::size_t high = bytes[0] == '\xFE' ? 0 : 1;
  const auto unit_at = [&](std::size_t at) {
    return static_cast<char32_t>(static_cast<unsigned char>(bytes[at + high]) * 256U +
                                 static_cast<unsigned char>(bytes[at + 1 - high]));
  };
  std::string text;
  text.reserve(bytes.size() / 2);
  for (std::size_t at = 2; at < bytes.size(); at += 2) {
    if (at + 1 == bytes.size()) {
      return bad_encoding_at(path, text, text.size(), "this UTF-16 file is cut off in the middle of a character");
    }
    char32_t code = unit_at(at);
    if ((code & 0xFC00U) == 0xD800 && at + 3 < bytes.size() && (unit_at(at + 2) & 0xFC00U) == 0xDC00) {
      at += 2;
      code = 0x10000 + ((code & 0x3FFU) << 10U) + (unit_at(at) & 0x3FFU);
    } else if ((code & 0xF800U) == 0xD800) {
      return bad_encoding_at(path, text, text.size(), "this UTF-16 file has half of a surrogate pair");
    }
    core::append_utf8(text, code);
  }
  return text;
}

/// What the first bytes show the file to be, if it is something that we do not read.
std::string_view foreign_encoding(std::string_view bytes) {
  using namespace std::string_view_literals;
  if (bytes.starts_with("\xFF\xFE\0\0"sv) || bytes.starts_with("\0\0\xFE\xFF"sv)) {
    return "the file's encoding is UTF-32";
  }
  if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\x1F\x8B")) {
    return "the file is a compressed archive, not text in a known encoding";
  }
  if (bytes.size() >= 2 && (bytes[0] == '\0') != (bytes[1] == '\0')) {
    return "the file's encoding looks like UTF-16 or UTF-32 without a byte-order mark";
  }
  return {};
}

}  // namespace

Result<std::shared_ptr<const core::Source>> decode(std::string bytes, const std::string& path) {
  if (const std::string_view foreign = foreign_encoding(bytes); !foreign.empty()) {
    return core::file_error(path, "bad-encoding", std::string(foreign), save_as_utf8);
  }
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    Result<std::string> text = from_utf16(bytes, path);
    if (!text) {
      return text.error();
    }
    bytes = std::move(*text);
  }
  // A tool that adds a mark without looking leaves two.
  std::size_t marks = 0;
  while (bytes.compare(marks, 3, "\xEF\xBB\xBF") == 0) {
    marks += 3;
  }
  bytes.erase(0, marks);
  if (const std::size_t bad = core::find_bad_utf8(bytes); bad != std::string::npos) {
    const bool cut_off = bytes.size() - bad < 4 && static_cast<unsigned char>(bytes.back()) >= 0x80;
    return bad_encoding_at(path, std::move(bytes), bad,
                           cut_off ? "the file is cut off in the middle of a character, or is not UTF-8"
                                   : "the file is not UTF-8: it may be in another encoding, such as CP949 or Latin-1");
  }
  return std::make_shared<const core::Source>(path, std::move(bytes));
}

}  // namespace stance::syntax
