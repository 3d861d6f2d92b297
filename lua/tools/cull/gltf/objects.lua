-- Turns the placed nodes of a glTF scene into objects: one for each copy of each primitive.

local cull = require "cull"
local instancing = require "cull.gltf.instancing"
local limits = require "cull.gltf.limits"
local marks = require "cull.gltf.marks"
local mesh = require "cull.gltf.mesh"
local nodes = require "cull.gltf.nodes"
local skin = require "cull.gltf.skin"

local IDENTITY = cull.mat4.trs({ 0, 0, 0 })

---@class gltf.Object
---@field name string
---@field bounds cull.Aabb in local space; objects may share it
---@field transform number[] column-major; objects may share it
---@field occluder boolean
---@field visible boolean
---@field triangles gltf.Triangles? if they could be read and are rigid; objects may share them

---@class gltf.Drawn
---@field placement gltf.Placement
---@field mesh gltf.Field
---@field primitives gltf.Primitive[]
---@field instances integer?

---@class gltf.Builder
---@field read gltf.Read
---@field worlds table<integer, number[]> by node
---@field objects gltf.Object[]
---@field notes table<string, integer> what is lacking, and for how many objects
local Builder = {}
Builder.__index = Builder

---@param field gltf.Field a mesh
---@param read gltf.Read
---@return {primitives: gltf.Primitive[], triangles: number, targets: number}
local function measure_mesh(field, read)
  local measured = { primitives = mesh.primitives(field, read), triangles = 0.0, targets = 0.0 }
  for _, primitive in ipairs(measured.primitives) do
    measured.triangles = measured.triangles
      + (primitive.triangles and primitive.triangles.count or 0)
    measured.targets = measured.targets + primitive.targets
  end
  return measured
end

---@param placements gltf.Placement[]
---@param read gltf.Read
---@return gltf.Drawn[] # within the limits
local function drawn_meshes(placements, read)
  local drawn, meshes, count, triangles, deformers = {}, {}, 0.0, 0.0, 0.0
  for _, placement in ipairs(placements) do
    local node = placement.node
    local field = node:find("mesh") and node:get("mesh"):follow("meshes")
    if field and not meshes[field.value] then
      meshes[field.value] = measure_mesh(field, read)
      triangles = triangles + meshes[field.value].triangles
    end
    local primitives = field and meshes[field.value].primitives
    if field and primitives and primitives[1] then
      local instances = instancing.count(node)
      local joints = node:find("skin") and node:get("skin"):follow("skins"):get("joints"):length()
      local targets = node:find("weights") and meshes[field.value].targets
      count = count + #primitives * (1.0 * (instances or 1))
      deformers = deformers + #primitives * (joints or 0) + (targets or 0)
      drawn[#drawn + 1] =
        { placement = placement, mesh = field, primitives = primitives, instances = instances }
    end
  end
  if count == 0 then
    error("its scene has no mesh with positions, so there is nothing to cull", 0)
  end
  limits.check(count, limits.OBJECTS, "primitives")
  limits.check(triangles, limits.TRIANGLES, "triangles")
  limits.check(deformers, limits.DEFORMERS, "uses of joints and morph targets")
  return drawn
end

---@param field gltf.Field a node or a mesh
---@return string?
local function name_of(field)
  local name = field:find("name")
  return name and name:string() ~= "" and name.value or nil
end

---@param note string
---@param count integer
function Builder:note(note, count)
  self.notes[note] = (self.notes[note] or 0) + count
end

---@param drawn gltf.Drawn
---@param shape {bounds: cull.Aabb, triangles: gltf.Triangles?, occluder: boolean}
---@param transforms number[][]
function Builder:add(drawn, shape, transforms)
  local node, world_box = drawn.placement.node, cull.Aabb.empty()
  local name = name_of(node) or name_of(drawn.mesh) or ("node %d"):format(drawn.placement.index)
  for _, transform in ipairs(transforms) do
    nodes.check_matrix(node, transform)
    shape.bounds:transformed(transform, world_box)
    if math.max(-math.min(world_box:min()), world_box:max()) > limits.REACH then
      node:refuse(("has a mesh that reaches past the limit of %g"):format(limits.REACH))
    end
    self.objects[#self.objects + 1] = {
      name = name,
      bounds = shape.bounds,
      transform = transform,
      triangles = shape.triangles,
      occluder = shape.occluder,
      visible = drawn.placement.visible,
    }
  end
end

---Joints place a skinned primitive, not its node.
---@param drawn gltf.Drawn
---@param part integer
---@param bounds cull.Aabb in the bind pose
function Builder:add_skinned(drawn, part, bounds)
  local field = drawn.placement.node:get("skin"):follow("skins")
  local pose, cause = skin.pose(field, self.worlds, self.read)
  if pose then
    bounds = skin.bounds(drawn.primitives[part].field, bounds, pose, self.read)
  else
    self:note("bounded in the bind pose: " .. cause, 1)
  end
  self:add(drawn, { bounds = bounds, occluder = false }, { IDENTITY })
end

---@param drawn gltf.Drawn
function Builder:add_node(drawn)
  local node, world = drawn.placement.node, drawn.placement.world
  local transforms = drawn.instances and instancing.transforms(node, world, self.read) or { world }
  local weights = node:find("weights")
  for part, primitive in ipairs(drawn.primitives) do
    local bounds = weights and mesh.bounds(primitive.field, weights) or primitive.bounds
    if node:find("skin") and primitive.field:get("attributes"):find("JOINTS_0") then
      self:add_skinned(drawn, part, bounds)
    else
      local triangles = primitive.triangles
      local mark = marks.nearest(drawn.placement.own_mark, primitive.mark)
      mark = marks.nearest(mark, drawn.placement.mark)
      local occluder = triangles ~= nil and marks.nearest(mark, primitive.opaque) == true
      local shape = { bounds = bounds, triangles = triangles, occluder = occluder }
      self:add(drawn, shape, transforms)
      if triangles then
        triangles:fetch()
      elseif primitive.cause then
        self:note("without triangles: " .. primitive.cause, #transforms)
      end
    end
  end
end

---@param counts table<string, integer>
---@return string[]
local function sentences(counts)
  local lines = {}
  for note, count in pairs(counts) do
    lines[#lines + 1] = ("%d %s %s"):format(count, count == 1 and "object" or "objects", note)
  end
  table.sort(lines)
  return lines
end

local objects = {}

---@param placements gltf.Placement[]
---@param read gltf.Read
---@return gltf.Object[] # in the order of the scene's nodes
---@return string[] notes what could not be read, and why
function objects.read(placements, read)
  local builder = setmetatable({ read = read, worlds = {}, objects = {}, notes = {} }, Builder)
  for _, placement in ipairs(placements) do
    builder.worlds[placement.index] = placement.world
  end
  for _, drawn in ipairs(drawn_meshes(placements, read)) do
    builder:add_node(drawn)
  end
  return builder.objects, sentences(builder.notes)
end

return objects
