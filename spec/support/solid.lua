-- Triangles in world space, and a double-precision ray caster for them.
local Box = require "spec.support.box"
local lists = require "spec.support.lists"
local matrix = require "spec.support.matrix"
local vector = require "spec.support.vector"

local Solid = {}
Solid.__index = Solid

-- The outward triangles of a box, as indices into Box.corners.
-- stylua: ignore
Solid.BOX_INDICES = {
  1, 3, 4, 1, 4, 2, 5, 6, 8, 5, 8, 7,
  1, 2, 6, 1, 6, 5, 3, 7, 8, 3, 8, 4,
  1, 5, 7, 1, 7, 3, 2, 4, 8, 2, 8, 6,
}

local SIGNS = { front = 1, back = -1, both = 0 }

local function handedness(m)
  local x, y, z = lists.slice(m, 1, 3), lists.slice(m, 5, 7), lists.slice(m, 9, 11)
  return vector.dot(vector.cross(x, y), z) < 0 and -1 or 1
end

-- `side` is as for a Mesh: the one from which a triangle hides things, in local space.
function Solid.new(vertices, indices, transform, side)
  local points = lists.map(vertices, function(vertex)
    return (matrix.apply(transform, vertex))
  end)
  local bounds = Box.of_points(points)
  return setmetatable({
    points = points,
    center = Box.center(bounds),
    radius = vector.distance(bounds.min, bounds.max) / 2,
    sign = SIGNS[side or "front"] * handedness(transform),
    triangles = lists.generate(#indices / 3, function(i)
      local a, b, c = points[indices[3 * i - 2]], points[indices[3 * i - 1]], points[indices[3 * i]]
      return { a, vector.subtract(b, a), vector.subtract(c, a) }
    end),
  }, Solid)
end

function Solid.of_box(box, transform, side)
  return Solid.new(Box.corners(box), Solid.BOX_INDICES, transform, side)
end

-- Moller and Trumbore's test. The determinant is positive from the front.
local function meet(triangle, o, d)
  local a, e, f = triangle[1], triangle[2], triangle[3]
  local px, py, pz = d[2] * f[3] - d[3] * f[2], d[3] * f[1] - d[1] * f[3], d[1] * f[2] - d[2] * f[1]
  local determinant = e[1] * px + e[2] * py + e[3] * pz
  local sx, sy, sz = o[1] - a[1], o[2] - a[2], o[3] - a[3]
  local u = (sx * px + sy * py + sz * pz) / determinant
  if u >= 0 and u <= 1 then
    local qx, qy, qz = sy * e[3] - sz * e[2], sz * e[1] - sx * e[3], sx * e[2] - sy * e[1]
    local v = (d[1] * qx + d[2] * qy + d[3] * qz) / determinant
    if v >= 0 and u + v <= 1 then
      return (f[1] * qx + f[2] * qy + f[3] * qz) / determinant, determinant
    end
  end
end

local function passes_by(solid, o, d)
  local x, y, z = solid.center[1] - o[1], solid.center[2] - o[2], solid.center[3] - o[3]
  local along = x * d[1] + y * d[2] + z * d[3]
  return x * x + y * y + z * z - along * along / vector.dot(d, d) > 1.01 * solid.radius ^ 2
end

-- The least t from `ray.first` to `ray.last` at which `ray.origin + t * ray.direction` meets a
-- triangle from its side, or math.huge.
function Solid:hit(ray)
  local nearest = math.huge
  if passes_by(self, ray.origin, ray.direction) then
    return nearest
  end
  for _, triangle in ipairs(self.triangles) do
    local t, facing = meet(triangle, ray.origin, ray.direction)
    if t and t >= ray.first and t <= ray.last and t < nearest and facing * self.sign >= 0 then
      nearest = t
    end
  end
  return nearest
end

function Solid.nearest_hit(solids, ray)
  local nearest = math.huge
  for _, solid in ipairs(solids) do
    nearest = math.min(nearest, solid:hit(ray))
  end
  return nearest
end

return Solid
