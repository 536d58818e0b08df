// The files of the page, which embed.cmake builds into the library.
#pragma once

#include <span>
#include <string_view>

namespace stance::inspector {

struct PageFile {
  std::string_view name;
  std::span<const unsigned char> bytes;
};

std::span<const PageFile> page_files();

}  // namespace stance::inspector
