-- What other viewers show of a snapshot. glTF has no boxes, spheres or shear, so this is only a
-- likeness, and loading never reads it.

local binary = require "cull.gltf.binary"
local blueprint = require "cull.tools.blueprint"
local cull = require "cull"
local vector = require "cull.tools.vector"

local unpack = table.unpack or unpack ---@diagnostic disable-line: deprecated

local INSTANCING = "EXT_mesh_gpu_instancing"
local LARGEST = 1e15 -- bounds may be infinite
local X, Y = { 1, 0, 0 }, { 0, 1, 0 }

local likeness = {}

---@param v number[]
---@param axis number[]? of length 1
---@return number[] # of length 1 and across the axis, along `v` if that can be
local function direction_of(v, axis)
  for _, candidate in ipairs { v, X, Y } do
    local part = axis and vector.across(candidate, axis) or candidate
    if vector.length(part) > 1e-6 * vector.length(candidate) then
      return vector.unit(part)
    end
  end
  error "no axis lies along both X and Y"
end

---@param x number[]
---@param y number[]
---@param z number[]
---@return number[] quaternion
local function rotation_of(x, y, z)
  local best = { y[3] - z[2], z[1] - x[3], x[2] - y[1], 1 + x[1] + y[2] + z[3] }
  local largest = best[4]
  for axis, candidate in ipairs {
    { 1 + x[1] - y[2] - z[3], x[2] + y[1], x[3] + z[1], best[1] },
    { x[2] + y[1], 1 - x[1] + y[2] - z[3], y[3] + z[2], best[2] },
    { x[3] + z[1], y[3] + z[2], 1 - x[1] - y[2] + z[3], best[3] },
  } do
    if candidate[axis] > largest then
      best, largest = candidate, candidate[axis]
    end
  end
  local length = 2 * math.sqrt(largest)
  return { best[1] / length, best[2] / length, best[3] / length, best[4] / length }
end

---@param matrix number[]
---@return {translation: number[], rotation: number[], scale: number[]}
local function decomposed(matrix)
  local x = direction_of(vector.column(matrix, 1))
  local y = direction_of(vector.column(matrix, 2), x)
  local z, scale = vector.cross(x, y), {}
  for column, axis in ipairs { x, y, z } do
    scale[column] = vector.dot(vector.column(matrix, column), axis)
  end
  return { translation = vector.column(matrix, 4), rotation = rotation_of(x, y, z), scale = scale }
end

---A cube from -1 to 1 with each face cut into squares, and for a ball pushed onto the sphere.
---@param document gltf.Document
---@param is_ball boolean
---@return integer mesh
local function add_unit_solid(document, is_ball)
  local cuts, corners, indices = is_ball and 4 or 1, {}, {}
  for face = 0, 5 do
    local axis, sign, first = face % 3, face < 3 and 1 or -1, #corners
    for row = 0, cuts do
      for column = 0, cuts do
        local point, at = {}, first + row * (cuts + 1) + column
        point[axis + 1] = sign
        point[(axis + 1) % 3 + 1] = sign * (2 * column / cuts - 1)
        point[(axis + 2) % 3 + 1] = 2 * row / cuts - 1
        corners[at + 1] = binary.pack("<fff", unpack(is_ball and vector.unit(point) or point))
        if row < cuts and column < cuts then
          local above = at + cuts + 1
          indices[#indices + 1] =
            binary.pack("<I4I4I4I4I4I4", at, at + 1, above + 1, at, above + 1, above)
        end
      end
    end
  end
  local vertices = cull.Buffer.from_string(table.concat(corners))
  return document:add_mesh(vertices, cull.Buffer.from_string(table.concat(indices)), false)
end

---@class gltf.Likeness
---@field private document gltf.Document
---@field private meshes table<cull.Mesh|string, integer> the document's
local Likeness = {}
Likeness.__index = Likeness

---@param document gltf.Document
---@param meshes table<cull.Mesh, integer> those that it has
---@return gltf.Likeness
function likeness.new(document, meshes)
  return setmetatable({ document = document, meshes = meshes }, Likeness)
end

---@private
---@param shape tools.Shape
---@return integer? mesh, number[]? matrix that makes the mesh that shape
function Likeness:stand_in(shape)
  local kind = blueprint.type_of(shape) --[[@as string]]
  if kind == "Mesh" then
    return self.meshes[shape], cull.mat4.trs { 0, 0, 0 }
  end
  local box = kind == "Sphere" and shape:bounding_box() or shape --[[@as cull.Aabb]]
  if box:is_empty() or math.max(-math.min(box:min()), box:max()) > LARGEST then
    return nil
  end
  self.meshes[kind] = self.meshes[kind] or add_unit_solid(self.document, kind == "Sphere")
  return self.meshes[kind], cull.mat4.trs({ box:center() }, nil, { box:half_extents() })
end

---@param shape tools.Shape
---@param world number[]
---@return table node
function Likeness:of_shape(shape, world)
  local mesh, fit = self:stand_in(shape)
  local node = mesh and fit and decomposed(cull.mat4.multiply(world, fit)) or {} --[[@as table]]
  node.mesh = mesh
  return node
end

---@private
---@param shape tools.Shape
---@param transforms number[][]
---@return integer? node
function Likeness:add_copies(shape, transforms)
  local mesh, fit = self:stand_in(shape)
  if not (mesh and fit) then
    return nil
  end
  local places, turns, scales, document = {}, {}, {}, self.document
  for i, transform in ipairs(transforms) do
    local pose = decomposed(cull.mat4.multiply(transform, fit))
    places[i] = binary.pack("<fff", unpack(pose.translation))
    turns[i] = binary.pack("<ffff", unpack(pose.rotation))
    scales[i] = binary.pack("<fff", unpack(pose.scale))
  end
  local attributes = {
    TRANSLATION = document:add_vectors(table.concat(places), 3),
    ROTATION = document:add_vectors(table.concat(turns), 4),
    SCALE = document:add_vectors(table.concat(scales), 3),
  }
  document.json.extensionsUsed = { INSTANCING }
  local extensions = { [INSTANCING] = { attributes = attributes } }
  return document:add("nodes", { mesh = mesh, extensions = extensions })
end

---Adds a node for each geometry that is in use.
---@param batch tools.Batch
---@param world number[]
---@return table node their parent
function Likeness:of_batch(batch, world)
  local by_geometry, children = {}, {}
  for _, instance in ipairs(batch.instances) do
    if instance.visible then
      by_geometry[instance.geometry] = by_geometry[instance.geometry] or {}
      table.insert(by_geometry[instance.geometry], instance.transform)
    end
  end
  for number, shape in ipairs(batch.geometries) do
    children[#children + 1] = by_geometry[number] and self:add_copies(shape, by_geometry[number])
  end
  local node = decomposed(world) --[[@as table]]
  node.children = children[1] and children
  return node
end

---@param camera tools.Camera
---@return table node
function Likeness:of_camera(camera)
  local kind, near = camera.fov and "perspective" or "orthographic", math.max(camera.near, 0)
  local lens = camera.fov and { yfov = camera.fov, aspectRatio = camera.aspect }
    or { xmag = camera.width / 2, ymag = camera.height / 2, zfar = LARGEST }
  lens.znear = near
  lens.zfar = camera.far > near and camera.far < math.huge and camera.far or lens.zfar
  local back = vector.scaled(camera.direction, -1)
  return {
    camera = self.document:add("cameras", { type = kind, [kind] = lens }),
    translation = camera.position,
    rotation = rotation_of(vector.cross(camera.up, back), camera.up, back),
  }
end

return likeness
