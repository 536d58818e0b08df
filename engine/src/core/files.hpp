// Reading files, and paths. A path is UTF-8 with `/`, on every system.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "stance/result.hpp"

namespace stance::core {

/// Of a definition or a scenario, in bytes.
inline constexpr std::size_t max_file_size = std::size_t{64} << 20U;

/// At most the first `most` bytes, so by default enough to tell that a file is past the limit. The error's code is
/// "missing-file", or "unreadable-file" for a folder, a device, a pipe, or a file that may not be read.
Result<std::string> read_file(const std::string& path, std::size_t most);
Result<std::string> read_file(const std::string& path);

std::filesystem::path to_native(std::string_view path);
std::string from_native(const std::filesystem::path& path);

/// Without `.`, and without `..` wherever a folder stands before it. Looks at no file.
std::string normal_path(std::string_view path);

/// Where `written` leads when it stands in the file `from`. A backslash in it counts as `/`.
std::string path_beside(std::string_view from, std::string_view written);

/// "miner" for "definitions/miner.json".
std::string stem_of(std::string_view path);

/// Whether they are spelled alike, or lead to one file on disk.
bool same_file(std::string_view first, std::string_view second);

}  // namespace stance::core
