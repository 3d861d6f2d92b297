-- A seeded generator (Park and Miller's) that gives the same numbers on every Lua.
local MODULUS, MULTIPLIER = 2147483647, 48271

---@alias bench.Random fun(low: number, high: number): number

local random = {}

---@param seed integer
---@return bench.Random
function random.new(seed)
  local state = seed * 1234567 % MODULUS
  return function(low, high)
    state = state * MULTIPLIER % MODULUS
    return low + (high - low) * state / MODULUS
  end
end

---@param between bench.Random
---@param radius number
---@return number x, number z
function random.in_disc(between, radius)
  local angle, distance = between(0, 2 * math.pi), radius * math.sqrt(between(0, 1))
  return distance * math.cos(angle), distance * math.sin(angle)
end

return random
