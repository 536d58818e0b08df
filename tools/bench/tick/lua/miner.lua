-- The miner as tables of closures, on the C++ objects: through the FFI in LuaJIT, and through userdata in Lua.
local address, count, wrap = ...

local miners
local has_ffi, ffi = pcall(require, "ffi")
if has_ffi then
  ffi.cdef("typedef struct { int32_t gold_carried, money_in_bank, thirst, fatigue; uint8_t location; } Miner;")
  miners = ffi.cast("Miner*", address) - 1
else
  miners = {}
  for index = 1, count do
    miners[index] = wrap(address, index - 1)
  end
end

local max_nuggets, comfort_level, thirst_level, tiredness_level, drink_price = 3, 5, 5, 5, 2
local home, mine, bank, saloon = { place = 0 }, { place = 1 }, { place = 2 }, { place = 3 }

function home.execute(miner)
  local fatigue = miner.fatigue
  if fatigue <= tiredness_level then
    return mine
  end
  miner.fatigue = fatigue - 1
end

function mine.execute(miner, thirst)
  local gold = miner.gold_carried + 1
  miner.gold_carried = gold
  miner.fatigue = miner.fatigue + 1
  if thirst >= thirst_level then
    return saloon
  elseif gold >= max_nuggets then
    return bank
  end
end

function bank.execute(miner)
  local money = math.max(miner.money_in_bank + miner.gold_carried, 0)
  miner.money_in_bank = money
  miner.gold_carried = 0
  return money >= comfort_level and home or mine
end

function saloon.execute(miner)
  miner.thirst = 0
  miner.money_in_bank = miner.money_in_bank - drink_price
  return mine
end

local states = {}
for index = 1, count do
  states[index] = home
end

return function()
  for index = 1, count do
    local miner = miners[index]
    local thirst = miner.thirst + 1
    miner.thirst = thirst
    local target = states[index].execute(miner, thirst)
    if target then
      states[index] = target
      miner.location = target.place
    end
  end
end
