-- The seeded sets of boxes that every contender is given.
local native = require "bench.support.native"
local random = require "bench.support.random"

---Boxes as columns of centres and half extents, on a square round the origin. Y is up.
---@class bench.World
---@field count integer
---@field side number
---@field x number[]
---@field y number[]
---@field z number[]
---@field ex number[]
---@field ey number[]
---@field ez number[]
---@field packed? string

local COLUMNS = { "x", "y", "z", "ex", "ey", "ez" }
local TOWNS, TOWN_RADIUS = 256, 0.01

local worlds = {}

---Rounds so that float32 holds the value, and a box's corners, exactly.
---@param value number
---@return number
local function snap(value)
  return math.floor(value * 1024 + 0.5) / 1024
end

---@param count integer
---@param side number
---@return bench.World
local function blank(count, side)
  return { count = count, side = side, x = {}, y = {}, z = {}, ex = {}, ey = {}, ez = {} }
end

---@param count integer
---@param place fun(between: bench.Random): number, number Gives x and z as shares of the side.
---@return bench.World
local function scatter(count, place)
  local world, between = blank(count, 10 * math.sqrt(count)), random.new(1)
  for i = 1, count do
    local x, z = place(between)
    world.x[i], world.y[i] = snap(x * world.side), snap(between(0, 20))
    world.z[i] = snap(z * world.side)
    local largest = between(0, 1) < 0.01 and 20 or 2.5
    world.ex[i], world.ey[i] = snap(between(0.5, largest)), snap(between(0.5, largest))
    world.ez[i] = snap(between(0.5, largest))
  end
  return world
end

---@param between bench.Random
---@return number x, number z
local function anywhere(between)
  return between(-0.5, 0.5), between(-0.5, 0.5)
end

---@param count integer
---@return bench.World
function worlds.uniform(count)
  return scatter(count, anywhere)
end

---@param count integer
---@return bench.World
function worlds.clustered(count)
  local towns, founding = {}, random.new(2)
  for town = 1, TOWNS do
    towns[town] = { anywhere(founding) }
  end
  return scatter(count, function(between)
    local town = towns[math.ceil(between(0, TOWNS))]
    local x, z = random.in_disc(between, TOWN_RADIUS)
    return town[1] + x, town[2] + z
  end)
end

---@param world bench.World
---@param keep? fun(item: integer): boolean
---@return integer[] items
function worlds.items(world, keep)
  local items = {}
  for item = 1, world.count do
    if not keep or keep(item) then
      items[#items + 1] = item
    end
  end
  return items
end

---@param world bench.World
---@param items? integer[] The boxes to take, in their new order; by default all.
---@return bench.World
function worlds.copy(world, items)
  items = items or worlds.items(world)
  local copy = blank(#items, world.side)
  for _, column in ipairs(COLUMNS) do
    local from, to = world[column], copy[column]
    for i, item in ipairs(items) do
      to[i] = from[item]
    end
  end
  return copy
end

---@param u number In 0..1.
---@param v number In 0..1.
---@return number
local function morton_code(u, v)
  local code = 0
  for _ = 1, 20 do
    u, v = u % 1 * 2, v % 1 * 2
    code = code * 4 + math.floor(u) * 2 + math.floor(v)
  end
  return code
end

---The uniform world, listed along a Z-order curve.
---@param count integer
---@return bench.World
function worlds.sorted(count)
  local world = worlds.uniform(count)
  local items, codes = worlds.items(world), {}
  for i = 1, count do
    codes[i] = morton_code(world.x[i] / world.side + 0.5, world.z[i] / world.side + 0.5)
  end
  table.sort(items, function(a, b)
    return codes[a] < codes[b] or codes[a] == codes[b] and a < b
  end)
  return worlds.copy(world, items)
end

---A matrix that scales the cube -1..1 to a box's size, turns it about Y and puts it in its place.
---@param world bench.World
---@param item integer
---@return number[]
function worlds.turned_matrix(world, item)
  local cos, sin, ex, ez = math.cos(item), math.sin(item), world.ex[item], world.ez[item]
  -- stylua: ignore
  return {
    snap(cos * ex), 0, snap(-sin * ex), 0,
    0, world.ey[item], 0, 0,
    snap(sin * ez), 0, snap(cos * ez), 0,
    world.x[item], world.y[item], world.z[item], 1,
  }
end

---@param world bench.World
---@return bench.World bounds Of the cubes under their `turned_matrix`.
function worlds.turned(world)
  local turned = worlds.copy(world)
  for item = 1, world.count do
    local m = worlds.turned_matrix(world, item)
    turned.ex[item] = math.abs(m[1]) + math.abs(m[9])
    turned.ez[item] = math.abs(m[3]) + math.abs(m[11])
  end
  return turned
end

---@param world bench.World
---@param i integer
---@return number[] corners The minimum, then the maximum.
function worlds.corners(world, i)
  local x, y, z = world.x[i], world.y[i], world.z[i]
  local ex, ey, ez = world.ex[i], world.ey[i], world.ez[i]
  return { x - ex, y - ey, z - ez, x + ex, y + ey, z + ez }
end

---@param world bench.World
---@return string boxes Each one's corners, as six float32 values.
function worlds.packed(world)
  if not world.packed then
    local boxes = {}
    for i = 1, world.count do
      boxes[i] = native.pack("float32", worlds.corners(world, i))
    end
    world.packed = table.concat(boxes)
  end
  return world.packed
end

return worlds
