-- Generates a town: blocks of houses on a street grid, parks, and a market square in the middle.
-- Lengths are in metres, and +Y is up.

local cull = require "cull"

local BLOCKS_EAST, BLOCKS_SOUTH = 4, 3 -- on each side of the square
local PITCH = 64 -- from one street to the next
local KERB = 27 -- from a block's middle
local FRONTAGE = 24 -- likewise, to the house fronts
local LAMP_HEIGHT, LAMP_RANGE = 5, 20
local EYE_HEIGHT = 1.7
local QUARTER_TURN = math.pi / 2
local SOLID = { house = true } -- the kinds that fill their boxes, and are large enough to hide much

-- The flight's corners, in blocks. It follows the streets and starts beside the square.
local ROUTE = { { -1.5, 0.5 }, { 2.5, 0.5 }, { 2.5, -1.5 }, { -1.5, -1.5 } }
local ROUTE_LENGTH = 12

---A place on the ground and a heading: what is put there is laid out along its own axes.
---@class town.Site
---@field x number
---@field z number
---@field heading number

---@param site town.Site
---@param x number
---@param z number
---@param turn number?
---@return town.Site
local function at(site, x, z, turn)
  local cos, sin = math.cos(site.heading), math.sin(site.heading)
  return {
    x = site.x + x * cos + z * sin,
    z = site.z - x * sin + z * cos,
    heading = site.heading + (turn or 0),
  }
end

---@class town.Object
---@field name string
---@field bounds cull.Aabb
---@field transform number[]
---@field occluder boolean?

---@class town.Town
---@field objects town.Object[]
---@field lights cull.Light[]
---@field camera_at fun(t: number): cull.PerspectiveOptions along the streets, for t from 0 to 1

---@class town.Builder
---@field objects town.Object[]
---@field lamps town.Site[]
---@field counts table<string, integer>
---@field seed number
local Builder = {}
Builder.__index = Builder

---Unlike `math.random`, this gives the same town on every interpreter.
---@param low number
---@param high number
---@return number
function Builder:between(low, high)
  self.seed = self.seed * 16807 % 2147483647
  return low + (high - low) * self.seed / 2147483647
end

---@param kind string
---@param site town.Site
---@param size number[] width, height and depth
---@param elevation number? of its underside
function Builder:put(kind, site, size, elevation)
  local position, half_turn = { site.x, elevation or 0, site.z }, site.heading / 2
  local half = { size[1] / 2, size[2] / 2, size[3] / 2 }
  self.counts[kind] = (self.counts[kind] or 0) + 1
  self.objects[#self.objects + 1] = {
    name = kind .. " " .. self.counts[kind],
    bounds = cull.Aabb.from_center({ 0, half[2], 0 }, half),
    transform = cull.mat4.trs(position, { 0, math.sin(half_turn), 0, math.cos(half_turn) }),
    occluder = SOLID[kind],
  }
end

---@param block town.Site
---@param reach number
---@return town.Site
function Builder:somewhere(block, reach)
  local x = self:between(-reach, reach)
  local z = self:between(-reach, reach)
  return at(block, x, z, self:between(0, 2 * math.pi))
end

---@param block town.Site
---@param count integer
---@param reach number
function Builder:trees(block, count, reach)
  for _ = 1, count do
    local crown = self:between(2, 4)
    self:put("tree", self:somewhere(block, reach), { crown, 2.5 * crown, crown })
  end
end

---A terrace that stops short of the far corner, where the next side's begins.
---@param side town.Site the block's middle, turned so that +Z faces the street
function Builder:terrace(side)
  local width = 9.5
  for plot = 0, 3 do
    local height = self:between(6, 18)
    local depth = self:between(7, width)
    local house = at(side, (plot + 0.5) * width - FRONTAGE, FRONTAGE - depth / 2)
    self:put("house", house, { width - 0.8, height, depth })
    self:put("chimney", at(house, 2, -1), { 0.8, 1.5, 0.8 }, height)
  end
end

---@param side town.Site
function Builder:street(side)
  for _, along in ipairs { -14, 14 } do
    local lamp = at(side, along, KERB - 0.5)
    self.lamps[#self.lamps + 1] = lamp
    self:put("lamp post", lamp, { 0.4, LAMP_HEIGHT, 0.4 })
  end
  self:put("cable", at(side, 0, KERB - 0.5), { 28, 0.05, 0.05 }, LAMP_HEIGHT - 0.5)
  for bay = -3, 3 do
    if self:between(0, 1) < 0.35 then
      self:put("car", at(side, 6 * bay, KERB + 1, self:between(-0.08, 0.08)), { 4.3, 1.5, 1.8 })
    end
  end
end

---@param block town.Site
function Builder:houses(block)
  for quarter = 0, 3 do
    self:terrace(at(block, 0, 0, quarter * QUARTER_TURN))
  end
  self:trees(block, 4, 10)
  for _ = 1, 5 do
    self:put("crate", self:somewhere(block, 12), { 1.2, 1, 0.8 })
  end
end

---@param block town.Site
---@param kind string
---@param count integer
---@param radius number
---@param size number[]
function Builder:ring(block, kind, count, radius, size)
  for i = 1, count do
    self:put(kind, at(at(block, 0, 0, 2 * math.pi * i / count), 0, radius), size)
  end
end

---@param block town.Site
function Builder:park(block)
  self:trees(block, 45, FRONTAGE - 2)
  self:ring(block, "bench", 8, 9, { 1.8, 0.9, 0.6 })
end

---@param block town.Site
function Builder:square(block)
  self:put("fountain", block, { 6, 4, 6 })
  self:ring(block, "bench", 10, 8, { 1.8, 0.9, 0.6 })
  self:ring(block, "market stall", 16, 15, { 3.5, 2.6, 2.2 })
  self:ring(block, "parasol", 24, 22, { 2, 2.4, 2 })
end

---@param column integer
---@param row integer
function Builder:block(column, row)
  local block = { x = column * PITCH, z = row * PITCH, heading = 0 }
  if column == 0 and row == 0 then
    self:square(block)
  elseif (3 * column + 5 * row) % 11 == 2 then
    self:park(block)
  else
    self:houses(block)
  end
  for quarter = 0, 3 do
    self:street(at(block, 0, 0, quarter * QUARTER_TURN))
  end
end

---@param t number laps of the route
---@return number x, number z
local function along_route(t)
  local left, leg = t % 1 * ROUTE_LENGTH, 1
  while true do
    local from, to = ROUTE[(leg - 1) % #ROUTE + 1], ROUTE[leg % #ROUTE + 1]
    local dx, dz = to[1] - from[1], to[2] - from[2]
    local length = math.abs(dx) + math.abs(dz)
    if left <= length then
      return PITCH * (from[1] + dx * left / length), PITCH * (from[2] + dz * left / length)
    end
    left, leg = left - length, leg + 1
  end
end

---@param t number
---@return cull.PerspectiveOptions
local function camera_at(t)
  local x, z = along_route(t)
  local ahead_x, ahead_z = along_route(t + 0.05) -- looking ahead rounds off the corners
  return {
    position = { x, EYE_HEIGHT, z },
    target = { ahead_x, 2 * EYE_HEIGHT, ahead_z },
    fov = math.rad(45),
    aspect = 16 / 9,
    near = 0.5,
    far = 250,
  }
end

---@param sites town.Site[]
---@param x number
---@param z number
---@return town.Site
local function take_nearest(sites, x, z)
  local nearest, least = 1, math.huge
  for i, site in ipairs(sites) do
    local distance = (site.x - x) ^ 2 + (site.z - z) ^ 2
    if distance < least then
      nearest, least = i, distance
    end
  end
  return table.remove(sites, nearest)
end

local town = {}

---The same town every time.
---@param light_count integer how many of the lamps along the flight are lit
---@return town.Town
function town.generate(light_count)
  local builder = setmetatable({ objects = {}, lamps = {}, counts = {}, seed = 20240607 }, Builder)
  for row = -BLOCKS_SOUTH, BLOCKS_SOUTH do
    for column = -BLOCKS_EAST, BLOCKS_EAST do
      builder:block(column, row)
    end
  end
  local lights = {}
  for i = 1, light_count do
    local lamp = take_nearest(builder.lamps, along_route((i - 0.5) / light_count))
    local position = { lamp.x, LAMP_HEIGHT + 0.3, lamp.z }
    lights[i] = cull.Light.omni { position = position, range = LAMP_RANGE }
  end
  return { objects = builder.objects, lights = lights, camera_at = camera_at }
end

return town
