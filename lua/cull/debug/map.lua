-- The projection from the world to the picture's pixels, looking down one axis.

local cull = require "cull"
local edges = require "cull.debug.edges"
local hull = require "cull.debug.hull"

---@class cull.debug.Map
---@field across integer The world axis that runs to the right.
---@field down integer The world axis that runs down or up the picture.
---@field down_sign integer 1 if it runs down, -1 if up.
---@field scale number Pixels to a world unit.
---@field center number[]
---@field low number[] The corners of the part of the world that is shown.
---@field high number[]
local Map = { WIDTH = 780, HEIGHT = 680 }
Map.__index = Map

local BORDER = 1.08
local OFF_PICTURE = 1e6 -- Pixels. Renderers give up on coordinates much larger.

-- For each up axis, the others as seen from its positive end in a right-handed world.
local AXES = {
  { across = 2, down = 3, down_sign = -1 },
  { across = 1, down = 3, down_sign = 1 },
  { across = 1, down = 2, down_sign = -1 },
}

---@param up cull.Vector
---@return integer across, integer down, integer down_sign
local function axes_under(up)
  local components = { cull.Sphere.new(up, 0):center() }
  local axis = components[1] ~= 0 and 1 or components[2] ~= 0 and 2 or 3
  local axes = AXES[axis]
  return axes.across, axes.down, components[axis] > 0 and axes.down_sign or -axes.down_sign
end

---@param region cull.debug.Region
---@param up cull.Vector
---@return cull.debug.Map
function Map.new(region, up)
  local map = setmetatable({ center = {}, low = {}, high = {} }, Map)
  map.across, map.down, map.down_sign = axes_under(up)
  local size = {}
  for axis = 1, 3 do
    map.center[axis] = (region.low[axis] + region.high[axis]) / 2
    -- A region that is a point still needs a size, and one that doubles can resolve where it lies.
    local least = math.max(math.abs(map.center[axis]) * 1e-9, 1e-6)
    size[axis] = math.max(region.high[axis] - region.low[axis], least) * BORDER
  end
  map.scale = math.min(Map.WIDTH / size[map.across], Map.HEIGHT / size[map.down])
  size[map.across], size[map.down] = Map.WIDTH / map.scale, Map.HEIGHT / map.scale
  for axis = 1, 3 do
    -- A little past the picture's edge, so that the cut ends of outlines do not show.
    local half = size[axis] / 2 + 8 / map.scale
    map.low[axis], map.high[axis] = map.center[axis] - half, map.center[axis] + half
  end
  return map
end

---@param value number
---@param low number
---@param high number
---@return number
local function clamp(value, low, high)
  return math.max(low, math.min(value, high))
end

---@param ... number A point's x, y and z.
---@return number x, number y
function Map:project(...)
  local right = select(self.across, ...) - self.center[self.across]
  local down = (select(self.down, ...) - self.center[self.down]) * self.down_sign
  return clamp(Map.WIDTH / 2 + right * self.scale, -OFF_PICTURE, OFF_PICTURE),
    clamp(Map.HEIGHT / 2 + down * self.scale, -OFF_PICTURE, OFF_PICTURE)
end

---@param distance number In world units.
---@return number
function Map:pixels(distance)
  return math.min(distance * self.scale, OFF_PICTURE)
end

---The part of a box that is in the picture.
---@param box cull.Aabb Not empty.
---@return number? x, number y, number width, number height Nil if it is all outside.
function Map:rectangle(box)
  local left, one_end = self:project(box:min())
  local right, other_end = self:project(box:max())
  local top, bottom = math.min(one_end, other_end), math.max(one_end, other_end)
  if right < 0 or left > Map.WIDTH or bottom < 0 or top > Map.HEIGHT then
    return nil, 0, 0, 0
  end
  left, top = math.max(left, 0), math.max(top, 0)
  return left, top, math.min(right, Map.WIDTH) - left, math.min(bottom, Map.HEIGHT) - top
end

---All that lies under or over the picture, at any height.
---@return cull.Aabb
function Map:column()
  local low, high = { -math.huge, -math.huge, -math.huge }, { math.huge, math.huge, math.huge }
  for _, axis in ipairs { self.across, self.down } do
    low[axis], high[axis] = self.low[axis], self.high[axis]
  end
  return cull.Aabb.from_min_max(low, high)
end

---The outline of a convex volume, cut to the picture and to the heights at which the scene lies.
---@param planes cull.Plane[] With unit inward normals. The picture's own are appended.
---@return number[][] points
function Map:outline(planes)
  local count = #planes
  for axis = 1, 3 do
    count = edges.append_slab(planes, count, axis, self.low[axis], self.high[axis])
  end
  local numbers, points = {}, {}
  for last = 3, edges.of_planes(planes, count, numbers), 3 do
    points[#points + 1] = { self:project(numbers[last - 2], numbers[last - 1], numbers[last]) }
  end
  return hull(points)
end

return Map
