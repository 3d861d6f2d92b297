-- Lists of triangles, each three points, and rays against them in double precision.
local cull = require "cull"
local lists = require "spec.support.lists"
local vector = require "spec.support.vector"

local triangles = {}

function triangles.mesh(list, options)
  return cull.Mesh.new(lists.flatten(list), nil, options)
end

-- Meets the plane, then asks how far inside the edges the point is, as a share of the triangle.
-- Returns the distance, that share (negative outside), and whether the ray meets the front.
function triangles.meet(triangle, origin, direction)
  local a, b, c = triangle[1], triangle[2], triangle[3]
  local normal = vector.cross(vector.subtract(b, a), vector.subtract(c, a))
  local speed = vector.dot(normal, direction)
  if speed == 0 then
    return math.huge, -math.huge, false
  end
  local distance = vector.dot(normal, vector.subtract(a, origin)) / speed
  local point, inside = vector.along(origin, direction, distance), math.huge
  for i = 1, 3 do
    local from, to = triangle[i], triangle[i % 3 + 1]
    local area = vector.cross(vector.subtract(to, from), vector.subtract(point, from))
    inside = math.min(inside, vector.dot(area, normal) / vector.dot(normal, normal))
  end
  return distance, inside, speed < 0
end

-- The distance and number of the nearest that the ray hits, or nil.
function triangles.raycast(list, origin, direction)
  local nearest, number
  for i, triangle in ipairs(list) do
    local distance, inside = triangles.meet(triangle, origin, direction)
    if inside >= 0 and distance >= 0 and distance < (nearest or math.huge) then
      nearest, number = distance, i
    end
  end
  return nearest, number
end

-- A closed surface that faces outward: an octahedron, split `depth` times, whose every point of
-- the unit sphere is moved by `place`.
function triangles.ball(depth, place)
  local list = {}
  local function add(a, b, c, left)
    if left == 0 then
      list[#list + 1] = { place(a), place(b), place(c) }
      return
    end
    local function middle(p, q)
      return vector.unit(vector.add(p, q))
    end
    local ab, bc, ca = middle(a, b), middle(b, c), middle(c, a)
    for _, part in ipairs { { a, ab, ca }, { ab, b, bc }, { ca, bc, c }, { ab, bc, ca } } do
      add(part[1], part[2], part[3], left - 1)
    end
  end
  for octant = 0, 7 do
    local x, y, z = octant % 2 * 2 - 1, octant % 4 < 2 and 1 or -1, octant < 4 and 1 or -1
    local b, c = { 0, y, 0 }, { 0, 0, z }
    add({ x, 0, 0 }, x * y * z > 0 and b or c, x * y * z > 0 and c or b, depth)
  end
  return list
end

return triangles
