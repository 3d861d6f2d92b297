-- The cameras that every policy is flown with: the file's own, a walk, or a turn round the level.

local Solids = require "cull.tools.solids"
local floors = require "cull.tools.floors"
local levels = require "cull.tools.level"
local route = require "cull.tools.route"
local vector = require "cull.tools.vector"

local DEFAULT_FRAMES = 120
local FOV, ASPECT, NEAR = math.pi / 3, 16 / 9, 0.1
local LONGEST_WALK, LOOK_AHEAD = 150, 2.5 -- metres
local GLANCE, GLANCE_PERIOD = 0.6, 17 -- radians to each side, and metres for one look at both

---@class tools.Flight
---@field kind string Completes "frames ...".
---@field cameras tools.Camera[] One for each frame.

---@param point number[]
---@param pivot number[]
---@param angle number About the vertical.
---@return number[]
local function turned(point, pivot, angle)
  local x, z, cos, sin = point[1] - pivot[1], point[3] - pivot[3], math.cos(angle), math.sin(angle)
  return { point[1] + x * (cos - 1) + z * sin, point[2], point[3] + z * (cos - 1) - x * sin }
end

---@param cells tools.Cell[]
---@param place number From 1, and clamped to the walk.
---@return number[]
local function eye_at(cells, place)
  place = math.min(math.max(place, 1), #cells)
  local from, to = cells[math.floor(place)].eye, cells[math.ceil(place)].eye
  return vector.along(from, vector.along(to, from, -1), place % 1)
end

---@param cells tools.Cell[]
---@param far number
---@return fun(t: number): tools.Camera
local function walk(cells, far)
  local direction, ahead = { 0, 0, -1 }, LOOK_AHEAD / floors.CELL
  return function(t)
    local place = 1 + t * (#cells - 1)
    local way = vector.along(eye_at(cells, place + ahead), eye_at(cells, place - ahead / 2), -1)
    way[2] = 0
    direction = vector.length(way) > floors.CELL and vector.unit(way) or direction
    local glance = GLANCE * math.sin(2 * math.pi * place * floors.CELL / GLANCE_PERIOD)
    return {
      position = eye_at(cells, place),
      direction = turned(direction, { 0, 0, 0 }, glance),
      up = { 0, 1, 0 },
      fov = FOV,
      aspect = ASPECT,
      near = NEAR,
      far = far,
    }
  end
end

---From the file's camera if that is a perspective one. A level of few things is seen whole.
---@param level tools.Level
---@return fun(t: number): tools.Camera
local function orbit(level)
  local middle, radius, own = { level.region:center() }, levels.radius(level), level.plan.cameras[1]
  local distance = level.is_small and 2 * radius or radius / 2
  local start = own and own.fov and own
    or {
      position = vector.along(middle, { 0, 1, 4 }, distance / 4),
      direction = { 0, -1, -4 },
      up = { 0, 1, 0 },
      fov = FOV,
      aspect = ASPECT,
      near = radius / 1000,
      far = distance + 1.5 * radius,
    }
  return function(t)
    local angle, origin = 2 * math.pi * t, { 0, 0, 0 }
    return {
      position = turned(start.position, middle, angle),
      direction = turned(start.direction, origin, angle),
      up = turned(start.up, origin, angle),
      fov = start.fov,
      aspect = start.aspect,
      near = start.near,
      far = start.far,
    }
  end
end

---@param level tools.Level
---@return string kind, fun(t: number): tools.Camera
local function plan_path(level)
  local solids = Solids.new(level.bodies)
  local floor = floors.best(solids, level.region)
  if not floor then
    return "round it, as it has no floor to walk on", orbit(level)
  end
  local cells = route(floor, math.floor(LONGEST_WALK / floors.CELL))
  local far = 2 * solids.bounds:bounding_sphere():radius() + 10
  return ("along a walk of %.0f m"):format(#cells * floors.CELL), walk(cells, far)
end

---@param level tools.Level
---@param frames integer? By default, one for each of the file's cameras if it has several.
---@return tools.Flight
return function(level, frames)
  local own, cameras = level.plan.cameras, {}
  if #own > 1 then
    frames = frames or #own
    for frame = 1, frames do
      cameras[frame] = own[math.floor((frame - 1) * #own / frames) + 1]
    end
    return { kind = ("from its %d cameras"):format(#own), cameras = cameras }
  end
  local kind, camera_at = plan_path(level)
  frames = frames or DEFAULT_FRAMES
  for frame = 1, frames do
    cameras[frame] = camera_at((frame - 1) / frames)
  end
  return { kind = kind, cameras = cameras }
end
