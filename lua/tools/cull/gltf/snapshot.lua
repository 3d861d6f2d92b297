-- Reads the `extras.cull` of a snapshot, which docs/snapshots.md describes.

local Accessor = require "cull.gltf.accessor"
local binary = require "cull.gltf.binary"
local camera = require "cull.tools.camera"
local cull = require "cull"
local limits = require "cull.gltf.limits"
local mesh = require "cull.gltf.mesh"

local unpack = table.unpack or unpack ---@diagnostic disable-line: deprecated

local INFINITIES = { ["inf"] = math.huge, ["-inf"] = -math.huge }
local KINDS = { item = true, group = true, occluder = true }
local MAX_EXTRA = 256

local snapshot = { VERSION = 1 }

---@param extra integer
---@return string # of an instance: its index, geometry and visibility, then its matrix and data
function snapshot.record_format(extra)
  return "<I4I4I4" .. ("f"):rep(16 + extra)
end

---@param index gltf.Field from 0
---@param list any[]
---@param what string
---@return any
local function pick(index, list, what)
  index:expect(list[index:size() + 1], ("an index into the %d %s"):format(#list, what))
  return list[index:size() + 1]
end

---@param field gltf.Field
---@param shapes tools.Shape[]
---@return any
local function read_value(field, shapes)
  local kind = field:kind()
  if kind == "object" then
    return pick(field:get("shape"), shapes, "shapes")
  elseif kind == "array" then
    local values = {}
    for i, element in ipairs(field:elements()) do
      values[i] = read_value(element, shapes)
    end
    return values
  end
  field:expect(kind ~= "null", "a value")
  return INFINITIES[field.value] or field.value
end

---@param field gltf.Field
---@param shapes tools.Shape[]
---@return table
local function read_options(field, shapes)
  local options = {}
  for key, member in pairs(field:members()) do
    options[key] = read_value(member, shapes)
  end
  return options
end

---@param field gltf.Field a shape that has a `mesh`
---@param read gltf.Read
---@return gltf.Triangles
local function read_triangles(field, read)
  local primitive = mesh.primitives(field:get("mesh"):follow("meshes"), read)[1] or {}
  if not primitive.triangles then
    field:refuse("has no triangles: " .. (primitive.cause or "its mesh holds none"))
  end
  primitive.triangles.side = field:get("side"):string()
  return primitive.triangles
end

---@param field gltf.Field a shape that has none
---@return tools.Shape
local function read_plain_shape(field)
  local values = read_options(field, {})
  if values.type == "sphere" then
    return field:build(cull.Sphere.new, values.center, values.radius)
  elseif values.type == "mesh" then
    return field:build(cull.Mesh.new, {}, nil, { side = values.side })
  end
  field:get("type"):expect(values.type == "box", '"box", "sphere" or "mesh"')
  return values.min and field:build(cull.Aabb.from_min_max, values.min, values.max)
    or cull.Aabb.empty()
end

---@param list gltf.Field
---@param read gltf.Read
---@return tools.Shape[]
local function read_shapes(list, read)
  local fields, triangles, count, shapes = list:elements(), {}, 0.0, {}
  for i, field in ipairs(fields) do
    triangles[i] = field:find("mesh") and read_triangles(field, read)
    count = count + (triangles[i] and triangles[i].count or 0)
  end
  limits.check(count, limits.TRIANGLES, "triangles")
  for i, field in ipairs(fields) do
    shapes[i] = triangles[i] and triangles[i]:mesh() or read_plain_shape(field)
  end
  return shapes
end

---@param field gltf.Field a batch
---@param buffers gltf.Buffers
---@return tools.Instance[]
local function read_instances(field, buffers)
  local count, extra = field:get("count"):size(), field:get("options"):get("extra")
  if count == 0 then
    return {}
  end
  extra:expect(extra:size() <= MAX_EXTRA, "at most " .. MAX_EXTRA)
  local format, instances = snapshot.record_format(extra:size()), {}
  local size, slots = binary.packsize(format), field:get("slots"):size()
  local read, cause = buffers:locate(field, count * size)
  if not read then
    field:refuse("has no instances: " .. cause)
  end
  local records = assert(read)()
  for i = 1, count do
    local record = { binary.unpack(format, records, (i - 1) * size + 1) }
    if record[1] <= (i > 1 and instances[i - 1].index or 0) or record[1] > slots then
      field:refuse("has indices that do not ascend from 1 to its slots")
    end
    instances[i] = {
      index = record[1],
      geometry = record[2],
      visible = record[3] ~= 0,
      transform = { unpack(record, 4, 19) },
      data = { unpack(record, 20, #record - 1) },
    }
  end
  return instances
end

---@param field gltf.Field
---@param shapes tools.Shape[]
---@param buffers gltf.Buffers
---@return tools.Batch
local function read_batch(field, shapes, buffers)
  local geometries = {}
  for i, index in ipairs(field:get("geometries"):elements()) do
    geometries[i] = pick(index, shapes, "shapes")
  end
  local options = read_options(field:get("options"), shapes)
  return { geometries = geometries, options = options, instances = read_instances(field, buffers) }
end

---@param node gltf.Field
---@param shapes tools.Shape[]
---@param batches tools.Batch[]
---@return tools.Entry
local function read_entry(node, shapes, batches)
  local field = node:get("extras"):get("cull")
  local kind, batch = field:get("kind"), field:find("batch")
  kind:expect(KINDS[kind.value], '"item", "group" or "occluder"')
  local has_shape = kind.value ~= "group" and not batch
  return {
    name = node:get("name"):string(),
    kind = kind.value,
    shape = has_shape and pick(field:get("shape"), shapes, "shapes") or nil,
    batch = batch and pick(batch, batches, "batches"),
    options = read_options(field:get("options"), shapes),
  }
end

---@param document gltf.Field
---@return boolean
function snapshot.is_one(document)
  local extras = document:get("extras")
  return extras:kind() == "object" and extras:find("cull") ~= nil
end

---@param document gltf.Field
---@param buffers gltf.Buffers
---@return tools.Blueprint
function snapshot.read(document, buffers)
  local root, nodes = document:get("extras"):get("cull"), document:get("nodes")
  local version, items = root:get("version"), root:get("items")
  if version:size() > snapshot.VERSION then
    local complaint = "it is a snapshot of version %d, and this cull-tools reads %d; upgrade it"
    error(complaint:format(version:size(), snapshot.VERSION), 0)
  end
  version:expect(version:size() == snapshot.VERSION, tostring(snapshot.VERSION))
  items:expect(items:size() <= nodes:length(), ("at most the %d nodes"):format(nodes:length()))
  local objects = items:size() + 0.0
  for _, batch in ipairs(root:get("batches"):elements()) do
    objects = objects + math.max(batch:get("slots"):size(), batch:get("count"):size())
  end
  limits.check(objects, limits.OBJECTS, "items and instances")

  local shapes, batches = read_shapes(root:get("shapes"), Accessor.reader(buffers)), {}
  for i, field in ipairs(root:get("batches"):elements()) do
    batches[i] = read_batch(field, shapes, buffers)
  end
  local read = { entries = {}, cameras = {}, notes = {} }
  for item = 1, items:size() do
    read.entries[item] = read_entry(assert(nodes:element(item - 1)), shapes, batches)
  end
  for i, field in ipairs(root:get("cameras"):elements()) do
    read.cameras[i] = read_options(field, {})
    field:build(camera.frustum, read.cameras[i])
  end
  return read
end

return snapshot
