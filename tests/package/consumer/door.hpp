#pragma once

#include <stance/stance.hpp>

struct Door {
  int creaks = 0;
  void creak() { ++creaks; }
};

inline stance::Registry door_types() {
  stance::Registry types;
  types.add<Door>("Door").field<&Door::creaks>("creaks").action<&Door::creak>("creak");
  return types;
}
