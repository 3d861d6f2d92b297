-- Turns the placed nodes of a glTF scene into objects: one for each copy of each primitive.

local cull = require "cull"
local instancing = require "cull.gltf.instancing"
local mesh = require "cull.gltf.mesh"
local nodes = require "cull.gltf.nodes"
local skin = require "cull.gltf.skin"

local MAX_OBJECTS = 1000000
local MAX_REACH = 1e24 -- leaves room for a flight and lamps within what the library accepts
local IDENTITY = cull.mat4.trs({ 0, 0, 0 })

-- Editors save a tick box as a boolean or as a number.
local TICKS = { [true] = true, [false] = false, [1] = true, [0] = false }

---@class gltf.Object: examples.Object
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

---Counts before any object is made, since a small file can repeat a large mesh without end.
---@param placements gltf.Placement[]
---@param read gltf.Read
---@return gltf.Drawn[]
local function drawn_meshes(placements, read)
  local drawn, primitives_of, count = {}, {}, 0.0
  for _, placement in ipairs(placements) do
    local reference = placement.node:find("mesh")
    if reference then
      local field, instances = reference:follow("meshes"), instancing.count(placement.node)
      local primitives = primitives_of[field.value] or mesh.primitives(field, read)
      primitives_of[field.value], count = primitives, count + #primitives * (instances or 1.0)
      drawn[#drawn + 1] =
        { placement = placement, mesh = field, primitives = primitives, instances = instances }
    end
  end
  if count == 0 then
    error("its scene has no mesh with positions, so there is nothing to cull", 0)
  elseif count > MAX_OBJECTS then
    error(("its scene has %.0f primitives, over the limit of %d"):format(count, MAX_OBJECTS), 0)
  end
  return drawn
end

---@param field gltf.Field a node or a mesh
---@return string?
local function name_of(field)
  local name = field:find("name")
  return name and name:string() ~= "" and name:string():sub(1, 200) or nil
end

---Names repeat in glTF, and a scene's items must not.
---@param drawn gltf.Drawn
---@param copy integer
---@param part integer
---@return string
local function unique_name(drawn, copy, part)
  return ("%s (node %d%s%s)"):format(
    name_of(drawn.placement.node) or name_of(drawn.mesh) or "mesh",
    drawn.placement.index,
    drawn.instances and ", instance " .. copy or "",
    #drawn.primitives > 1 and ", part " .. part or ""
  )
end

---@param node gltf.Field
---@return boolean? # its `extras.occluder`
local function chosen_as_occluder(node)
  local extras = node:get("extras")
  local choice = type(extras.value) == "table" and extras.value.occluder ~= nil
  if choice then
    local field = extras:get("occluder")
    return TICKS[field:expect(TICKS[field.value] ~= nil, "true or false")]
  end
end

---@param note string
---@param count integer
function Builder:note(note, count)
  self.notes[note] = (self.notes[note] or 0) + count
end

---@param drawn gltf.Drawn
---@param part integer
---@param shape {bounds: cull.Aabb, triangles: gltf.Triangles?, occluder: boolean}
---@param transforms number[][]
function Builder:add(drawn, part, shape, transforms)
  local node, world_box = drawn.placement.node, cull.Aabb.empty()
  for copy, transform in ipairs(transforms) do
    nodes.check_matrix(node, transform)
    shape.bounds:transformed(transform, world_box)
    if math.max(-math.min(world_box:min()), world_box:max()) > MAX_REACH then
      node:refuse(("has a mesh that reaches past the limit of %g"):format(MAX_REACH))
    end
    self.objects[#self.objects + 1] = {
      name = unique_name(drawn, copy, part),
      bounds = shape.bounds,
      transform = transform,
      triangles = shape.triangles,
      occluder = shape.occluder,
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
  self:add(drawn, part, { bounds = bounds, occluder = false }, { IDENTITY })
end

---@param drawn gltf.Drawn
function Builder:add_node(drawn)
  local node, world = drawn.placement.node, drawn.placement.world
  local transforms = drawn.instances and instancing.transforms(node, world, self.read) or { world }
  local weights, chosen = node:find("weights"), chosen_as_occluder(node)
  for part, primitive in ipairs(drawn.primitives) do
    local bounds = weights and mesh.bounds(primitive.field, weights) or primitive.bounds
    if node:find("skin") and primitive.field:get("attributes"):find("JOINTS_0") then
      self:add_skinned(drawn, part, bounds)
    else
      local triangles = primitive.triangles
      local occluder = triangles ~= nil and (chosen or chosen == nil and primitive.opaque)
      local shape = { bounds = bounds, triangles = triangles, occluder = occluder }
      self:add(drawn, part, shape, transforms)
      if primitive.cause then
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
