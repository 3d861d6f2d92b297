-- Double-precision axis-aligned boxes, as {min = vector, max = vector}.
local lists = require "spec.support.lists"
local matrix = require "spec.support.matrix"
local vector = require "spec.support.vector"

local Box = {}

function Box.around(center, half)
  return { min = vector.subtract(center, half), max = vector.add(center, half) }
end

function Box.of_points(points)
  local min, max = { math.huge, math.huge, math.huge }, { -math.huge, -math.huge, -math.huge }
  for _, point in ipairs(points) do
    for axis = 1, 3 do
      min[axis], max[axis] = math.min(min[axis], point[axis]), math.max(max[axis], point[axis])
    end
  end
  return { min = min, max = max }
end

function Box.center(box)
  return vector.lerp(box.min, box.max, 0.5)
end

-- The eight corners, under `transform` if there is one.
function Box.corners(box, transform)
  local corners = {}
  for _, z in ipairs { box.min[3], box.max[3] } do
    for _, y in ipairs { box.min[2], box.max[2] } do
      for _, x in ipairs { box.min[1], box.max[1] } do
        corners[#corners + 1] = transform and matrix.apply(transform, { x, y, z }) or { x, y, z }
      end
    end
  end
  return corners
end

function Box.transformed(box, transform)
  return Box.of_points(Box.corners(box, transform))
end

-- The lowest and highest value of direction . p over the box.
function Box.interval(box, direction)
  local low, high, min, max = 0, 0, box.min, box.max
  for axis = 1, 3 do
    local a, b = direction[axis] * min[axis], direction[axis] * max[axis]
    if a > b then
      a, b = b, a
    end
    low, high = low + a, high + b
  end
  return low, high
end

-- The widest gap along an axis; negative when the boxes overlap.
function Box.gap(a, b)
  local gap = -math.huge
  for axis = 1, 3 do
    gap = math.max(gap, a.min[axis] - b.max[axis], b.min[axis] - a.max[axis])
  end
  return gap
end

function Box.distance(box, point)
  return vector.length(lists.generate(3, function(axis)
    return math.max(box.min[axis] - point[axis], 0, point[axis] - box.max[axis])
  end))
end

-- The distance at which a ray with a unit direction and no zero component enters, or nil.
function Box.raycast(box, origin, direction)
  local enter, leave = 0, math.huge
  for axis = 1, 3 do
    local a = (box.min[axis] - origin[axis]) / direction[axis]
    local b = (box.max[axis] - origin[axis]) / direction[axis]
    enter, leave = math.max(enter, math.min(a, b)), math.min(leave, math.max(a, b))
  end
  return enter <= leave and enter or nil
end

return Box
