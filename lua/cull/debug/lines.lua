-- The outline of each kind of shape. Each function fills `out` and returns the count of numbers.

local edges = require "cull.debug.edges"

local lines = {}

local CIRCLE_SEGMENTS = 32

-- Reused, so that drawing into the same `out` every frame allocates nothing.
local frustum_planes, box_planes = {}, {}

---@param frustum cull.Frustum
---@param out number[]
---@return integer
function lines.Frustum(frustum, out)
  local planes, count = frustum:planes(frustum_planes)
  return edges.of_planes(planes, count, out)
end

---@param box cull.Aabb
---@param out number[]
---@return integer
function lines.Aabb(box, out)
  if box:is_empty() then
    return 0
  end
  local count = 0
  for axis = 1, 3 do
    local low, high = select(axis, box:min()), select(axis, box:max())
    count = edges.append_slab(box_planes, count, axis, low, high)
  end
  return edges.of_planes(box_planes, count, out)
end

---Appends a point of the sphere's great circle about an axis.
---@param sphere cull.Sphere
---@param axis integer
---@param step integer
---@param out number[]
---@param filled integer
---@return integer filled
local function append_circle_point(sphere, axis, step, out, filled)
  local angle = 2 * math.pi * (step % CIRCLE_SEGMENTS) / CIRCLE_SEGMENTS
  local across, along = filled + axis % 3 + 1, filled + (axis + 1) % 3 + 1
  out[filled + 1], out[filled + 2], out[filled + 3] = sphere:center()
  out[across] = out[across] + sphere:radius() * math.cos(angle)
  out[along] = out[along] + sphere:radius() * math.sin(angle)
  return filled + 3
end

---@param sphere cull.Sphere
---@param out number[]
---@return integer
function lines.Sphere(sphere, out)
  if sphere:radius() == math.huge then
    return 0
  end
  local filled = 0
  for axis = 1, 3 do
    for step = 1, CIRCLE_SEGMENTS do
      filled = append_circle_point(sphere, axis, step - 1, out, filled)
      filled = append_circle_point(sphere, axis, step, out, filled)
    end
  end
  return filled
end

return lines
