#include "core/types.hpp"

namespace stance::core {

const EnumMember* Enum::find(std::string_view member) const {
  const auto index = index_of(members, member);
  return index ? &members[*index] : nullptr;
}

const EnumMember* Enum::find(Word value) const {
  if (value < members.size() && members[value].value == value) {
    return &members[value];
  }
  for (const EnumMember& member : members) {
    if (member.value == value) {
      return &member;
    }
  }
  return nullptr;
}

}  // namespace stance::core
