-- The Park-Miller generator. Its products stay below 2^53, so every Lua gives the same numbers.
local MODULUS, MULTIPLIER = 2147483647.0, 48271.0

local Random = {}
Random.__index = Random

function Random.new(seed)
  local random = setmetatable({ state = seed % (MODULUS - 1) + 1 }, Random)
  for _ = 1, 4 do -- Small seeds start with small numbers.
    random:number(0, 1)
  end
  return random
end

-- Strictly between low and high.
function Random:number(low, high)
  self.state = self.state * MULTIPLIER % MODULUS
  return low + (high - low) * (self.state / MODULUS)
end

function Random:integer(low, high)
  return low + math.floor(self:number(0, high - low + 1))
end

-- Every order of magnitude between low and high is equally likely.
function Random:magnitude(low, high)
  return math.exp(self:number(math.log(low), math.log(high)))
end

function Random:chance(probability)
  return self:number(0, 1) < probability
end

function Random:pick(list)
  return list[self:integer(1, #list)]
end

function Random:vector(low, high)
  return { self:number(low, high), self:number(low, high), self:number(low, high) }
end

function Random:direction()
  local v = self:vector(-1, 1)
  local length = math.sqrt(v[1] * v[1] + v[2] * v[2] + v[3] * v[3])
  if length > 1 or length < 0.1 then
    return self:direction()
  end
  return { v[1] / length, v[2] / length, v[3] / length }
end

return Random
