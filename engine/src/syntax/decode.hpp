// From a file's bytes to its text.
#pragma once

#include <memory>
#include <string>

#include "core/source.hpp"
#include "stance/result.hpp"

namespace stance::syntax {

/// Takes UTF-8, or UTF-16 with a byte-order mark. The text is UTF-8 without a mark.
Result<std::shared_ptr<const core::Source>> decode(std::string bytes, const std::string& path);

}  // namespace stance::syntax
