// Lua 5.4 and LuaJIT export the same names, so each is loaded as a module of its own.
#include "tick/works.hpp"

#if defined(STANCE_LUA_MODULE) || defined(STANCE_LUAJIT_MODULE)
#include <dlfcn.h>

#include <stdexcept>

namespace bench {
namespace {

Entrant from_module(const char* path, std::size_t count) {
  void* const module = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  if (module == nullptr) {
    throw std::runtime_error(dlerror());
  }
  const auto make = reinterpret_cast<Contender* (*)(std::size_t, const char*)>(dlsym(module, "make_lua_miners"));
  return Entrant(make(count, STANCE_SOURCE_DIR "/tools/bench/tick/lua/miner.lua"));
}

}  // namespace
}  // namespace bench
#endif

bench::Entrant bench::lua_miners([[maybe_unused]] std::size_t count) {
#ifdef STANCE_LUA_MODULE
  return from_module(STANCE_LUA_MODULE, count);
#else
  return nullptr;
#endif
}

bench::Entrant bench::luajit_miners([[maybe_unused]] std::size_t count) {
#ifdef STANCE_LUAJIT_MODULE
  return from_module(STANCE_LUAJIT_MODULE, count);
#else
  return nullptr;
#endif
}
