-- The level from above, with X to the right and Z downward, as the report draws it.

local Judge = require "cull.tools.judge"
local Solids = require "cull.tools.solids"
local cull = require "cull"
local grid = require "cull.tools.report.grid"

local SIZE, BYTES = 640, 100000
local MOST_STOREYS, LEAST_STOREY_HEIGHT = 4, 1.5
local LEAST_REACH = 15 -- of the map beyond the flight, where there is more of the level
local WALL = 11 -- its shade

---@class tools.Map
---@field private left number
---@field private top number
---@field private scale number Pixels in a unit of length.
---@field private level tools.Level
---@field private storeys table<tools.Camera, integer> Of each, from 1.
---@field private cuts number[] The height at which each storey's plan is cut.
---@field width integer
---@field height integer
local Map = {}
Map.__index = Map

---The level's region, but of a level much larger than the flight only the flight's surroundings.
---@param region cull.Aabb
---@param flown cull.Aabb
---@return cull.Aabb
local function frame_of(region, flown)
  local low, high = { region:min() }, { region:max() }
  local half_x, half_y, half_z = flown:half_extents()
  local reach = math.max(half_x, half_z, math.max(region:half_extents()) / 20, LEAST_REACH)
  local half = { math.max(half_x + reach, (half_z + reach) * 16 / 9), half_y, half_z + reach }
  local near = cull.Aabb.from_center({ flown:center() }, half)
  for axis = 1, 3 do
    local least, most = select(axis, near:min()), (select(axis, near:max()))
    low[axis] = math.min(math.max(low[axis], least), most)
    high[axis] = math.max(math.min(high[axis], most), least)
  end
  return cull.Aabb.from_min_max(low, high):merged(flown)
end

---@param cameras tools.Camera[]
---@param flown cull.Aabb
---@return table<tools.Camera, integer> storeys, number[] cuts
local function storeys_of(cameras, flown)
  local lowest, span = select(2, flown:min()), 2 * select(2, flown:half_extents())
  local band_height = math.max(1.001 * span / MOST_STOREYS, LEAST_STOREY_HEIGHT)
  local storeys, cuts, numbers = {}, {}, {}
  for _, shot in ipairs(cameras) do
    local band = math.floor((shot.position[2] - lowest) / band_height)
    numbers[band] = numbers[band] or #cuts + 1
    storeys[shot], cuts[numbers[band]] = numbers[band], cuts[numbers[band]] or shot.position[2]
  end
  return storeys, cuts
end

---@param level tools.Level
---@param cameras tools.Camera[]
---@return tools.Map
function Map.new(level, cameras)
  local eyes = {}
  for i, shot in ipairs(cameras) do
    eyes[i] = shot.position
  end
  local flown = cull.Aabb.from_points(eyes)
  local frame = frame_of(level.region, flown)
  local x, _, z = frame:center()
  local half_x, _, half_z = frame:half_extents()
  local half = math.max(half_x, half_z, 1e-6 * math.max(math.abs(x), math.abs(z)), 1e-6)
  half_x, half_z = math.max(half_x, half / 2) + half / 20, math.max(half_z, half / 2) + half / 20
  local scale = SIZE / (2.1 * half)
  local storeys, cuts = storeys_of(cameras, flown)
  return setmetatable({
    left = x - half_x,
    top = z - half_z,
    scale = scale,
    level = level,
    storeys = storeys,
    cuts = cuts,
    width = math.floor(2 * half_x * scale + 0.5),
    height = math.floor(2 * half_z * scale + 0.5),
  }, Map)
end

---@param x number
---@param z number
---@return number, number # In the map's pixels, to a tenth, and no further off it than matters.
function Map:place(x, z)
  local function rounded(pixels)
    return math.floor(math.min(math.max(pixels, -SIZE), 2 * SIZE) * 10 + 0.5) / 10
  end
  return rounded((x - self.left) * self.scale), rounded((z - self.top) * self.scale)
end

---@param box cull.Aabb
---@return number[] # Left, top, right and bottom.
function Map:outline(box)
  local min, max = { box:min() }, { box:max() }
  local left, top = self:place(min[1], min[3])
  return { left, top, self:place(max[1], max[3]) }
end

---@param shot tools.Camera
---@return number[] # Its place, its heading, half the angle that it sees, and its storey.
function Map:sightline(shot)
  local x, y = self:place(shot.position[1], shot.position[3])
  local ahead = { shot.direction[1], shot.direction[3] }
  local spread = shot.fov and math.atan(math.tan(shot.fov / 2) * shot.aspect) or 0
  local length = math.max(math.sqrt(ahead[1] ^ 2 + ahead[2] ^ 2), 1e-300)
  local heading = math.acos(math.min(math.max(ahead[1] / length, -1), 1))
  heading = ahead[2] < 0 and -heading or heading
  heading, spread = math.floor(heading * 1000) / 1000, math.floor(spread * 1000) / 1000
  return { x, y, heading, spread, self.storeys[shot] - 1 }
end

---Seen from above a wall is edge on, so rays along every row and column find where walls are cut.
---@private
---@param sight cull.Sight
---@param solids tools.Solids
---@param cut number
function Map:draw_walls(sight, solids, cut)
  local function sweep(column, row, across, down)
    local direction, length = { across, 0, down }, across * sight.width + down * sight.height
    local at = 0
    while at < length do
      local x, y = column + 0.5 * down + at * across, row + 0.5 * across + at * down
      local origin = { self.left + x / self.scale, cut, self.top + y / self.scale }
      local distance = solids:distance(origin, direction, (length - at) / self.scale)
      at = distance and math.floor(at + distance * self.scale) or length
      if at < length then
        sight.shades[(row + at * down) * sight.width + column + at * across + 1] = WALL
      end
      at = at + 1
    end
  end
  for row = 0, sight.height - 1 do
    sweep(0, row, 1, 0)
  end
  for column = 0, sight.width - 1 do
    sweep(column, 0, 0, 1)
  end
end

---@return tools.Grid[] # By storey.
function Map:plans()
  local judge, solids, plans = Judge.new(self.level.plan), Solids.new(self.level.bodies), {}
  local width, height = self.width / self.scale, self.height / self.scale
  for storey, cut in ipairs(self.cuts) do
    local from_above = {
      position = { self.left + width / 2, cut, self.top + height / 2 },
      direction = { 0, -1, 0 },
      up = { 0, 0, -1 },
      width = width,
      height = height,
      near = 0,
      far = 100 * math.max(width, height, math.abs(cut - select(2, self.level.region:min()))),
    }
    local sight = judge:look(from_above, "pixels", self.height)
    self:draw_walls(sight, solids, cut)
    plans[storey] = grid.within(sight.shades, sight.width, sight.height, BYTES)
  end
  return plans
end

return Map
