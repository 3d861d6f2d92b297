-- Chooses the part of the world to show: the scene, or of a large one the camera's surroundings.

local sample = require "cull.debug.sample"

local region = {}

local MOST_MEASURED = 5000
local OUTLIERS = 0.01 -- The share of the items at each end that may be left out as far off.
local SURROUNDINGS = 0.5 -- Shown on each side of the camera's volume, as a share of its size.
local FARTHEST = 1e30

---@class cull.debug.Region
---@field low number[]
---@field high number[]

---The lowest of the values, leaving out a few that lie far below the rest.
---@param values number[] Ascending.
---@param span number
---@return number
local function lowest_usual(values, span)
  local index = math.floor(#values * OUTLIERS) + 1
  local limit = values[index] - span / 4
  while index > 1 and values[index - 1] >= limit do
    index = index - 1
  end
  return values[index]
end

---The range along one axis in which nearly all of the boxes lie.
---@param boxes cull.Aabb[]
---@param axis integer
---@return number low, number high Inverted if no box is finite.
local function usual_range(boxes, axis)
  local lows, negated_highs = {}, {}
  for _, box in ipairs(boxes) do
    local low, high = select(axis, box:min()), select(axis, box:max())
    if not box:is_empty() and low >= -FARTHEST and high <= FARTHEST then
      lows[#lows + 1], negated_highs[#lows + 1] = low, -high
    end
  end
  if #lows == 0 then
    return math.huge, -math.huge
  end
  table.sort(lows)
  table.sort(negated_highs)
  local usual = math.floor(#lows * OUTLIERS) + 1
  local span = -negated_highs[usual] - lows[usual]
  return lowest_usual(lows, span), -lowest_usual(negated_highs, span)
end

---@param frustums cull.Frustum[]
---@return cull.Aabb
local function surroundings(frustums)
  local box = frustums[1]:bounds()
  for index = 2, #frustums do
    box:merged(frustums[index]:bounds(), box)
  end
  local size = 2 * math.max(box:half_extents())
  return box:expanded(math.min(size * SURROUNDINGS, FARTHEST))
end

---@param boxes cull.Aabb[]
---@param near cull.Aabb The camera's surroundings.
---@param eye number? The camera's place on this axis.
---@param axis integer
---@return number low, number high
local function range(boxes, near, eye, axis)
  local low, high = usual_range(boxes, axis)
  local near_low, near_high = select(axis, near:min()), select(axis, near:max())
  if low <= near_high and high >= near_low and low <= high then
    low, high = math.max(low, near_low), math.min(high, near_high)
  elseif near_low >= -FARTHEST and near_high <= FARTHEST and near_low <= near_high then
    low, high = near_low, near_high
  elseif low > high then
    low, high = (eye or 0) - 1, (eye or 0) + 1
  end
  return math.min(low, eye or low), math.max(high, eye or high)
end

---@param scene cull.Scene
---@param items cull.Item[]
---@param frustums cull.Frustum[]
---@return cull.debug.Region
function region.choose(scene, items, frustums)
  local boxes = {}
  for index, item in ipairs(sample(items, MOST_MEASURED)) do
    boxes[index] = scene:world_bounds(item)
  end
  local near, eye = surroundings(frustums), { frustums[1]:eye() }
  local low, high = {}, {}
  for axis = 1, 3 do
    low[axis], high[axis] = range(boxes, near, eye[axis], axis)
  end
  return { low = low, high = high }
end

return region
