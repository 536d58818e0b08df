// Built once against Lua 5.4 and once against LuaJIT.
#include <lua.hpp>
#include <stdexcept>

#include "tick/miners.hpp"

namespace bench {
namespace {

Miner& miner_in(lua_State* lua) { return **static_cast<Miner**>(lua_touserdata(lua, 1)); }

/// The first letter tells the fields apart.
std::int32_t& field_of(Miner& miner, char initial) {
  return initial == 'g'   ? miner.gold_carried
         : initial == 'm' ? miner.money_in_bank
         : initial == 't' ? miner.thirst
                          : miner.fatigue;
}

int get_field(lua_State* lua) {
  lua_pushinteger(lua, field_of(miner_in(lua), *lua_tostring(lua, 2)));
  return 1;
}

int set_field(lua_State* lua) {
  const char initial = *lua_tostring(lua, 2);
  const auto value = static_cast<std::int32_t>(lua_tointeger(lua, 3));
  if (initial == 'l') {
    miner_in(lua).location = static_cast<Place>(value);
  } else {
    field_of(miner_in(lua), initial) = value;
  }
  return 0;
}

int wrap_miner(lua_State* lua) {
  Miner* const miner = static_cast<Miner*>(lua_touserdata(lua, 1)) + lua_tointeger(lua, 2);
  *static_cast<void**>(lua_newuserdata(lua, sizeof(void*))) = miner;
  luaL_setmetatable(lua, "Miner");
  return 1;
}

class LuaMiners final : public Contender {
 public:
  LuaMiners(std::size_t count, const char* script)
      : miners_(random_miners<Miner>(count)), lua_(luaL_newstate(), lua_close) {
    lua_State* const lua = lua_.get();
    luaL_openlibs(lua);
    luaL_newmetatable(lua, "Miner");
    lua_pushcfunction(lua, get_field);
    lua_setfield(lua, -2, "__index");
    lua_pushcfunction(lua, set_field);
    lua_setfield(lua, -2, "__newindex");
    check(luaL_loadfile(lua, script));
    lua_pushlightuserdata(lua, miners_.data());
    lua_pushinteger(lua, static_cast<lua_Integer>(count));
    lua_pushcfunction(lua, wrap_miner);
    check(lua_pcall(lua, 3, 1, 0));
  }

  void run(std::size_t ticks) override {
    for (; ticks > 0; --ticks) {
      lua_pushvalue(lua_.get(), -1);
      check(lua_pcall(lua_.get(), 0, 0, 0));
    }
  }
  std::uint64_t digest() const override { return digest_of_miners(miners_); }

 private:
  void check(int status) const {
    if (status != 0) {
      throw std::runtime_error(lua_tostring(lua_.get(), -1));
    }
  }

  std::vector<Miner> miners_;
  std::unique_ptr<lua_State, void (*)(lua_State*)> lua_;
};

}  // namespace
}  // namespace bench

extern "C" bench::Contender* make_lua_miners(std::size_t count, const char* script) {
  return new bench::LuaMiners(count, script);
}
