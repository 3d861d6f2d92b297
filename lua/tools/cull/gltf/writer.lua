-- Writes a snapshot, which docs/snapshots.md describes.

local Document = require "cull.gltf.document"
local binary = require "cull.gltf.binary"
local blueprint = require "cull.tools.blueprint"
local core = require "cull.core"
local cull = require "cull"
local likeness = require "cull.gltf.likeness"
local limits = require "cull.gltf.limits"
local snapshot = require "cull.gltf.snapshot"
local text = require "cull.tools.text"

local unpack = table.unpack or unpack ---@diagnostic disable-line: deprecated

local OBJECT = { __jsontype = "object" } -- even when it is empty

---@class gltf.Writer
---@field document gltf.Document
---@field root table its `extras.cull`
---@field known table<any, integer> the index of each shape and batch that has been written
---@field meshes table<cull.Mesh, integer> the document's
---@field triangles number
local Writer = {}
Writer.__index = Writer

---@param value any
---@return any
function Writer:value(value)
  if type(value) == "number" then
    return Document.exact(value)
  elseif type(value) == "userdata" then
    return { shape = self:shape(value) }
  elseif type(value) == "table" then
    local copy = {}
    for key, member in pairs(value) do
      copy[key] = self:value(member)
    end
    return copy
  end
  return value
end

---@param mesh cull.Mesh
---@return table
function Writer:mesh(mesh)
  self.triangles = self.triangles + #mesh
  limits.check(self.triangles, limits.TRIANGLES, "triangles")
  local vertices, indices = cull.Buffer.new(), cull.Buffer.new()
  local side = core.triangles_of(mesh, vertices, indices)
  self.meshes[mesh] = #mesh > 0 and self.document:add_mesh(vertices, indices, side ~= "front")
    or nil
  return { type = "mesh", side = side, mesh = self.meshes[mesh] }
end

---@param shape any
---@return integer
function Writer:shape(shape)
  local kind, plain = blueprint.type_of(shape), nil
  if kind == "Sphere" then
    plain = { type = "sphere", center = { shape:center() }, radius = shape:radius() }
  elseif kind == "Aabb" then
    plain = shape:is_empty() and { type = "box" }
      or { type = "box", min = { shape:min() }, max = { shape:max() } }
  end
  local key = shape
  if plain then -- a scene holds a copy for each item, and they are mostly the same
    local first, second = plain.center or plain.min or {}, plain.max or { plain.radius }
    key = binary.pack(("d"):rep(#first), unpack(first))
      .. binary.pack(("d"):rep(#second), unpack(second))
  end
  if not self.known[key] then
    self.known[key] = #self.root.shapes
    table.insert(self.root.shapes, plain and self:value(plain) or self:mesh(shape))
  end
  return self.known[key]
end

---@param batch tools.Batch
---@return integer
function Writer:batch(batch)
  if self.known[batch] then
    return self.known[batch]
  end
  local format, records, geometries = snapshot.record_format(batch.options.extra), {}, {}
  for i, instance in ipairs(batch.instances) do
    local record = { instance.index, instance.geometry, instance.visible and 1 or 0 }
    for _, numbers in ipairs { instance.transform, instance.data } do
      for _, number in ipairs(numbers) do
        record[#record + 1] = number
      end
    end
    records[i] = binary.pack(format, unpack(record --[[@as any]]))
  end
  for i, shape in ipairs(batch.geometries) do
    geometries[i] = self:shape(shape)
  end
  self.known[batch] = #self.root.batches
  table.insert(self.root.batches, {
    geometries = geometries,
    options = self:value(batch.options),
    count = #records,
    slots = records[1] and batch.instances[#records].index or 0,
    bufferView = records[1] and self.document:add_view(table.concat(records)),
  })
  return self.known[batch]
end

---@param a any
---@param b any
---@return boolean
local function is_same(a, b)
  if type(a) ~= "table" or type(b) ~= "table" then
    return a == b
  end
  for i = 1, math.max(#a, #b) do
    if a[i] ~= b[i] then
      return false
    end
  end
  return true
end

---@return table<string, table> # the options of a new item of each kind
local function default_options()
  local scene, box = cull.Scene.new(), cull.Aabb.from_center({ 0, 0, 0 }, { 1, 1, 1 })
  scene:add("item", box):add_group("group"):add_occluder("occluder", box)
  return { item = scene:get "item", group = scene:get "group", occluder = scene:get "occluder" }
end

---@param entry tools.Entry
---@param defaults table
---@return table # its node's `extras.cull`
function Writer:entry(entry, defaults)
  local options = setmetatable({}, OBJECT)
  for key, value in pairs(entry.options) do
    if not is_same(value, defaults[key]) then
      options[key] = self:value(value)
    end
  end
  return {
    kind = entry.kind,
    shape = entry.shape and self:shape(entry.shape),
    batch = entry.batch and self:batch(entry.batch),
    options = options,
  }
end

---@param entries tools.Entry[]
local function check_size(entries)
  local objects, counted = #entries, {}
  for _, entry in ipairs(entries) do
    local instances = entry.batch and entry.batch.instances
    if instances and instances[1] and not counted[instances] then
      objects, counted[instances] = objects + instances[#instances].index, true
    end
  end
  limits.check(objects, limits.OBJECTS, "items and instances")
end

---@param scene cull.Scene
---@param cameras tools.Camera[]
---@return string[] # the file, in pieces
return function(scene, cameras)
  limits.check(#scene, limits.OBJECTS, "items")
  local entries, items = blueprint.describe(scene)
  check_size(entries)
  local document, roots = Document.new(), {}
  local root = { version = snapshot.VERSION, items = #entries, shapes = {}, batches = {} }
  local writer = { document = document, root = root, known = {}, meshes = {}, triangles = 0 }
  setmetatable(writer, Writer)
  local looks, defaults = likeness.new(document, writer.meshes), default_options()
  local shown = blueprint.shown(entries)
  for item in ipairs(entries) do
    roots[item] = document:add("nodes", {}) -- the items come first, before what shows a batch
  end
  for item, entry in ipairs(entries) do
    local extras, node = { cull = writer:entry(entry, defaults[entry.kind]) }, {}
    if entry.kind == "item" and shown[item] then
      local world = core.column_major(scene, scene:world_transform(items[item]))
      node = entry.batch and looks:of_batch(entry.batch, world)
        or looks:of_shape(entry.shape, world)
    end
    node.name, node.extras = text.as_utf8(entry.name), extras
    document.json.nodes[item] = node
  end
  for _, camera in ipairs(cameras) do
    roots[#roots + 1] = document:add("nodes", looks:of_camera(camera))
  end
  root.cameras = writer:value(cameras)
  document.json.scene, document.json.scenes =
    0, { { name = "snapshot", nodes = roots[1] and roots } }
  document.json.extras = { cull = root }
  return document:pieces()
end
