-- A convex volume with eight corners, and its distance from boxes by brute force.
-- Gaps are signed: above zero the shapes are apart, below zero they overlap.
local Box = require "spec.support.box"
local lists = require "spec.support.lists"
local vector = require "spec.support.vector"

-- Corners count along x, then y, then from near to far. Left, right, bottom, top, near, far.
local FACES = { { 1, 5, 7 }, { 2, 6, 8 }, { 1, 5, 6 }, { 3, 7, 8 }, { 1, 2, 3 }, { 5, 6, 7 } }
local EDGES = { { 5, 6 }, { 5, 7 }, { 1, 5 }, { 2, 6 }, { 3, 7 }, { 4, 8 } }

local Volume = {}
Volume.__index = Volume

local function interval(points, direction)
  local low, high = math.huge, -math.huge
  for _, point in ipairs(points) do
    local value = vector.dot(point, direction)
    low, high = math.min(low, value), math.max(high, value)
  end
  return low, high
end

local function inward_normal(corners, face)
  local a, b, c = corners[face[1]], corners[face[2]], corners[face[3]]
  local normal = vector.unit(vector.cross(vector.subtract(b, a), vector.subtract(c, b)))
  local middle = vector.lerp(corners[1], corners[8], 0.5)
  return vector.dot(normal, vector.subtract(middle, a)) > 0 and normal or vector.scale(normal, -1)
end

-- Every direction that can separate the volume from a box with these edges, with its interval.
local function separating_axes(volume, box_edges)
  local axes = {}
  local function add(direction)
    if vector.length(direction) > 1e-12 then
      direction = vector.unit(direction)
      axes[#axes + 1] = { direction, interval(volume.corners, direction) }
    end
  end
  for _, plane in ipairs(volume.planes) do
    add(plane)
  end
  for i, box_edge in ipairs(box_edges) do
    add(vector.cross(box_edge, box_edges[i % 3 + 1]))
    for _, edge in ipairs(volume.edges) do
      add(vector.cross(box_edge, edge))
    end
  end
  return axes
end

local function widest_gap(axes, interval_of, shape)
  local gap = -math.huge
  for _, axis in ipairs(axes) do
    local low, high = interval_of(shape, axis[1])
    gap = math.max(gap, low - axis[3], axis[2] - high)
  end
  return gap
end

-- The corners are given from `origin`, so that directions stay precise in a distant world.
function Volume.new(origin, offsets)
  local volume = setmetatable({}, Volume)
  volume.corners = lists.map(offsets, function(offset)
    return vector.add(origin, offset)
  end)
  volume.planes = lists.map(FACES, function(face)
    local n = inward_normal(offsets, face)
    return { n[1], n[2], n[3], -vector.dot(n, volume.corners[face[1]]) }
  end)
  volume.edges = lists.map(EDGES, function(edge)
    return vector.subtract(offsets[edge[2]], offsets[edge[1]])
  end)
  volume.bounds = Box.of_points(volume.corners)
  volume.axes = separating_axes(volume, vector.AXES)
  return volume
end

function Volume:gap(box)
  return widest_gap(self.axes, Box.interval, box)
end

function Volume:oriented_gap(box, transform)
  local edges = lists.generate(3, function(column)
    return lists.slice(transform, 4 * column - 3, 4 * column - 1)
  end)
  return widest_gap(separating_axes(self, edges), interval, Box.corners(box, transform))
end

-- How far the box is outside the plane that it misses by most, and that plane's number.
function Volume:plane_gap(box, plane_count)
  local widest, number = -math.huge, nil
  for i = 1, plane_count or 6 do
    local _, high = Box.interval(box, self.planes[i])
    local gap = -(high + self.planes[i][4])
    if gap > widest then
      widest, number = gap, i
    end
  end
  return widest, number
end

-- The gap that a scene must notice: to a plane, or to the volume's own box.
function Volume:coarse_gap(box)
  return math.max(self:plane_gap(box), Box.gap(self.bounds, box))
end

return Volume
