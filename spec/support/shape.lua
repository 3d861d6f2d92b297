-- An item's own shape in world space, and brute-force answers about it in double precision.
local Box = require "spec.support.box"
local Solid = require "spec.support.solid"
local Volume = require "spec.support.volume"
local lists = require "spec.support.lists"
local matrix = require "spec.support.matrix"
local vector = require "spec.support.vector"

local Shape = {}

local Ball = {}
Ball.__index = Ball

function Shape.ball(center, radius)
  local bounds = Box.around(center, { radius, radius, radius })
  return setmetatable({ center = center, radius = radius, bounds = bounds }, Ball)
end

function Ball:distance(point)
  return math.max(0, vector.distance(point, self.center) - self.radius)
end

-- Above zero they are apart.
function Ball:gap(box)
  return Box.distance(box, self.center) - self.radius
end

-- As Solid:hit, for a unit direction; 0 from inside.
function Ball:hit(ray)
  local offset = vector.subtract(self.center, ray.origin)
  local along = vector.dot(offset, ray.direction)
  local half_chord = math.sqrt(self.radius ^ 2 - vector.dot(offset, offset) + along ^ 2)
  local distance = along + half_chord >= 0 and math.max(0, along - half_chord)
  return distance and distance <= ray.last and distance or math.huge
end

local Block = {}
Block.__index = Block

-- A box that is not flat, under any transform. Rays meet `surface` in its place, if there is one.
function Shape.block(box, transform, surface)
  local corners = Box.corners(box, transform)
  return setmetatable({
    bounds = Box.of_points(corners),
    volume = Volume.new({ 0, 0, 0 }, corners),
    walls = Solid.of_box(box, transform, "both"),
    surface = surface,
    center = matrix.apply(transform, Box.center(box)),
  }, Block)
end

function Block:holds(point)
  return self.volume:plane_gap { min = point, max = point } <= 0
end

local function distance_to_segment(point, from, span)
  local share = vector.dot(vector.subtract(point, from), span) / vector.dot(span, span)
  return vector.distance(point, vector.along(from, span, math.max(0, math.min(1, share))))
end

-- The nearest point is on an edge of a triangle, or straight down on a face.
function Block:distance(point)
  if self:holds(point) then
    return 0
  end
  local nearest = math.huge
  for _, triangle in ipairs(self.walls.triangles) do
    local corner, first, second = triangle[1], triangle[2], triangle[3]
    nearest = math.min(
      nearest,
      distance_to_segment(point, corner, first),
      distance_to_segment(point, corner, second),
      distance_to_segment(point, vector.add(corner, first), vector.subtract(second, first))
    )
  end
  for _, plane in ipairs(self.volume.planes) do
    local down = { origin = point, direction = lists.slice(plane, 1, 3), first = 0, last = nearest }
    nearest = math.min(nearest, self.walls:hit(down))
  end
  return nearest
end

function Block:gap(box)
  return self.volume:gap(box)
end

function Block:hit(ray)
  if self.surface then
    return self.surface:hit(ray)
  end
  return self:holds(ray.origin) and 0 or self.walls:hit(ray)
end

return Shape
