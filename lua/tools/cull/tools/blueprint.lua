-- A scene as plain data, from which any number of equal scenes can be built. Levels and snapshots
-- are read into one, and a snapshot is written from one.

local cull = require "cull"
local core = require "cull.core"

---@alias tools.Shape cull.Aabb|cull.Sphere|cull.Mesh

---@class tools.Instance: cull.InstanceOptions
---@field index integer
---@field transform number[]

---@class tools.Batch
---@field geometries tools.Shape[]
---@field options table As `Instances.new` takes them.
---@field instances tools.Instance[] By ascending index.

---@class tools.Entry
---@field name string
---@field kind "item"|"group"|"occluder"
---@field shape tools.Shape?
---@field batch tools.Batch? In place of a shape.
---@field options table<string, any> As `scene:get` gives them, but column-major, and no function.

---@class tools.Blueprint
---@field entries tools.Entry[] Entry `i` becomes the item `i`.
---@field cameras tools.Camera[]
---@field notes string[]

local blueprint = {}

local LINKS = { "group", "proxy" } -- the options whose values are items

---@param value any
---@return string? # "Aabb", "Mesh" and so on, for the library's objects.
function blueprint.type_of(value)
  return type(value) == "userdata" and (getmetatable(value) or {}).__name or nil
end

---@param instances cull.Instances
---@return tools.Shape[]
function blueprint.geometries_of(instances)
  local geometries = {}
  repeat
    local geometry = core.geometry_of(instances, #geometries + 1)
    geometries[#geometries + 1] = geometry
  until not geometry
  return geometries
end

---@param instances cull.Instances
---@return tools.Batch
local function describe_batch(instances)
  local options, indices = core.batch_of(instances)
  local batch =
    { geometries = blueprint.geometries_of(instances), options = options, instances = {} }
  for place, index in ipairs(indices) do
    local instance = instances:get(index) --[[@as tools.Instance]]
    instance.index, instance.transform = index, core.column_major(instances, instance.transform)
    batch.instances[place] = instance
  end
  return batch
end

---@param scene cull.Scene
---@return cull.Item[] # In their own order if they are already the integers from 1.
local function ordered_items(scene)
  local integers = {}
  for item = 1, #scene do
    if not scene:has(item) then
      return (scene:items())
    end
    integers[item] = item
  end
  return integers
end

---@param scene cull.Scene
---@return tools.Entry[] entries, cull.Item[] items
function blueprint.describe(scene)
  local items, numbers, entries, batches = ordered_items(scene), {}, {}, {}
  for number, item in ipairs(items) do
    numbers[item] = number
  end
  for number, item in ipairs(items) do
    local options = scene:get(item) --[[@as table]]
    for _, key in ipairs(LINKS) do
      options[key] = numbers[options[key]]
    end
    for key, value in pairs(options) do
      if type(value) == "function" then
        options[key] = nil
      end
    end
    options.transform = options.transform and core.column_major(scene, options.transform)
    local kind, bounds = core.bounds_of(scene, item)
    entries[number] = { name = tostring(item), kind = kind, shape = bounds, options = options }
    if blueprint.type_of(bounds) == "Instances" then
      batches[bounds] = batches[bounds] or describe_batch(bounds)
      entries[number].shape, entries[number].batch = nil, batches[bounds]
    end
  end
  return entries, items
end

---Indices are handed out in order, so a gap is made by adding an instance and removing it later.
---@param batch tools.Batch
---@return cull.Instances
local function build_batch(batch)
  local instances, gaps = cull.Instances.new(batch.geometries, batch.options), {}
  for _, instance in ipairs(batch.instances) do
    local options = { geometry = instance.geometry, data = instance.data }
    options.visible = instance.visible
    while #instances < instance.index - 1 do
      gaps[#gaps + 1] = instances:add(instance.transform)
    end
    instances:add(instance.transform, options)
  end
  for _, index in ipairs(gaps) do
    instances:remove(index)
  end
  return instances
end

---@param entries tools.Entry[]
---@param step fun(item: integer, entry: tools.Entry)
local function for_each(entries, step)
  for item, entry in ipairs(entries) do
    local is_done, problem = pcall(step, item, entry)
    if not is_done then
      error(("item %d cannot be used: %s"):format(item, (problem:gsub("^.-:%d+: ", "", 1))), 0)
    end
  end
end

---@param self tools.Blueprint
---@return cull.Scene scene
---@return table<integer, cull.Instances> batches By item.
function blueprint.build(self)
  local scene, batches, built = cull.Scene.new(), {}, {}
  for_each(self.entries, function(item, entry)
    if entry.kind == "group" then
      scene:add_group(item)
    end
  end)
  for_each(self.entries, function(item, entry)
    if entry.kind == "group" then
      local options = {}
      for key, value in pairs(entry.options) do
        options[key] = value
      end
      options.proxy, options.proxy_distance = nil, nil -- its proxy is not there yet
      scene:set(item, options)
    end
  end)
  for_each(self.entries, function(item, entry)
    if entry.batch then
      built[entry.batch] = built[entry.batch] or build_batch(entry.batch)
      batches[item] = built[entry.batch]
    end
    if entry.kind ~= "group" then
      local add = entry.kind == "item" and scene.add or scene.add_occluder
      add(scene, item, batches[item] or assert(entry.shape), entry.options)
    end
  end)
  for_each(self.entries, function(item, entry)
    if entry.options.proxy then
      scene:set(
        item,
        { proxy = entry.options.proxy, proxy_distance = entry.options.proxy_distance }
      )
    end
  end)
  return scene, batches
end

---@param entries tools.Entry[]
---@return table<integer, boolean> # By item: whether it and all its groups are visible.
function blueprint.shown(entries)
  local shown = {}
  for item = 1, #entries do
    local chain, link = {}, item
    while link and shown[link] == nil do
      chain[#chain + 1], link = link, entries[link].options.group
    end
    for i = #chain, 1, -1 do
      shown[chain[i]] = shown[link or 0] ~= false and entries[chain[i]].options.visible ~= false
      link = chain[i]
    end
  end
  return shown
end

---@param self tools.Blueprint
---@return string[] # By item.
function blueprint.names(self)
  local names = {}
  for item, entry in ipairs(self.entries) do
    names[item] = entry.name
  end
  return names
end

return blueprint
