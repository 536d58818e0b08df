#include "kit/sweep/sharing.hpp"

#include <algorithm>
#include <unordered_set>

#include "core/unicode.hpp"

namespace stance::sweep {

Sharing find_sharing(const core::Types& types, const std::vector<std::string_view>& texts) {
  std::unordered_set<std::string_view> words;
  for (const std::string_view text : texts) {
    for (std::size_t at = 0; at < text.size();) {
      const std::size_t end = core::end_of_name(text, at);
      words.insert(text.substr(at, end - at));
      at = std::max(end, at + (text[at] == '\\' ? 2 : 1));  // The n of \n begins no name.
    }
  }
  Sharing sharing;
  const auto note = [&](const std::string& name, bool is_local) {
    if (!is_local && sharing.not_local.empty() && words.contains(name)) {
      sharing.not_local = name;
    }
  };
  for (const core::CppType& type : types.classes) {
    if (!words.contains(type.spec.name)) {
      continue;
    }
    note(type.spec.name, !type.spec.keyed);
    for (const core::Member& member : type.members) {
      note(member.name, member.is_field || member.local);
    }
    for (const core::Function& function : type.functions) {
      note(function.name, function.local);
    }
  }
  for (const core::Function& function : types.functions) {
    note(function.name, function.local);
  }
  for (const core::Property& property : types.properties) {
    if (property.writable() && words.contains(property.name)) {
      sharing.globals.push_back(property.name);
    }
  }
  return sharing;
}

}  // namespace stance::sweep
