-- The surfaces of a level that a walker can stand on or bump into, felt with rays.

local binary = require "cull.gltf.binary"
local blueprint = require "cull.tools.blueprint"
local core = require "cull.core"
local cull = require "cull"
local vector = require "cull.tools.vector"

---@class tools.Solids
---@field private scene cull.Scene Its items index `bodies`.
---@field private bodies tools.Body[]
---@field private query table
---@field private triangles table<cull.Mesh, {vertices: string, indices: string, side: string}>
---@field private inverses table<tools.Body, number[]|false>
---@field bounds cull.Aabb
local Solids = {}
Solids.__index = Solids

---@param bodies tools.Body[]
---@return tools.Solids
function Solids.new(bodies)
  local scene, bounds, has_meshes = cull.Scene.new(), cull.Aabb.empty(), false
  for _, body in ipairs(bodies) do
    has_meshes = has_meshes or blueprint.type_of(body.shape) == "Mesh"
  end
  for number, body in ipairs(bodies) do
    -- Among meshes, a mere box stands for lines or for something that moves, and is mostly air.
    if not has_meshes or body.occludes or blueprint.type_of(body.shape) == "Mesh" then
      scene:add(number, body.shape, { transform = body.world })
    end
    bounds:merged(body.box, bounds)
  end
  local self = { scene = scene, bodies = bodies, bounds = bounds, triangles = {}, inverses = {} }
  self.query = { shapes = true }
  return setmetatable(self, Solids)
end

---@param origin number[]
---@param direction number[]
---@param reach number
---@return number? distance, tools.Body? body
function Solids:distance(origin, direction, reach)
  self.query.max_distance = reach
  local number, distance = self.scene:raycast(origin, direction, self.query)
  return distance, self.bodies[number]
end

---@private
---@param mesh cull.Mesh
---@param triangle integer
---@return number[] normal, string side
function Solids:front_of(mesh, triangle)
  if not self.triangles[mesh] then
    local vertices, indices = cull.Buffer.new(), cull.Buffer.new()
    local side = core.triangles_of(mesh, vertices, indices)
    self.triangles[mesh] = { vertices = vertices:string(), indices = indices:string(), side = side }
  end
  local stored, corners = self.triangles[mesh], {}
  for i = 1, 3 do
    local index = binary.unpack("=I4", stored.indices, 12 * triangle + 4 * i - 15)
    corners[i] = { binary.unpack("=fff", stored.vertices, 12 * index + 1) }
  end
  local a, b = vector.along(corners[2], corners[1], -1), vector.along(corners[3], corners[1], -1)
  return vector.cross(a, b), stored.side
end

---@param origin number[]
---@param direction number[] Of length 1.
---@param reach number
---@return number? distance
---@return number? facing 1 for a surface that faces the ray squarely, below 0 for its unseen side.
---@return string? face The same for all that meet one triangle, or one box.
function Solids:feel(origin, direction, reach)
  local distance, body = self:distance(origin, direction, reach)
  if not body or blueprint.type_of(body.shape) ~= "Mesh" then
    return distance, distance and (distance > 0 and 1 or -1), body and tostring(body)
  end
  if self.inverses[body] == nil then
    local has_one, inverse = pcall(cull.mat4.invert, body.world)
    self.inverses[body] = has_one and inverse
  end
  local inverse, mesh = self.inverses[body], body.shape --[[@as cull.Mesh]]
  local _, triangle = nil, nil
  if inverse then
    local start = vector.transformed(inverse, origin, 1)
    _, triangle = mesh:raycast(start, vector.transformed(inverse, direction, 0))
  end
  if not (inverse and triangle) then
    return distance, 0
  end
  local front, side = self:front_of(mesh, triangle)
  local normal = {}
  for axis = 1, 3 do
    normal[axis] = vector.dot(vector.column(inverse, axis), front)
  end
  local facing = -vector.dot(vector.unit(normal), direction)
  facing = side == "both" and math.abs(facing) or side == "back" and -facing or facing
  return distance, facing, tostring(body) .. " " .. triangle
end

return Solids
