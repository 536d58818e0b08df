// Users' text in XML and HTML.
#pragma once

#include <string>
#include <string_view>

namespace stance::wording {

/// For an element, or an attribute in double quotes. What XML 1.0 cannot hold at all becomes U+FFFD.
std::string xml_escaped(std::string_view text);

}  // namespace stance::wording
