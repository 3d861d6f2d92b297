-- A level as the command needs it: its blueprint, and where everything that is drawn stands.

local blueprint = require "cull.tools.blueprint"
local cull = require "cull"
local limits = require "cull.gltf.limits"
local reader = require "cull.gltf.reader"

local MOST_BACKDROPS = 3
local FEW_BODIES = 100
local BOX_TRIANGLES = 12

---An item or an instance that is not hidden.
---@class tools.Body
---@field item integer
---@field shape tools.Shape
---@field world number[]
---@field box cull.Aabb In the world.
---@field is_drawn boolean False if it only occludes.
---@field occludes boolean

---@class tools.Level
---@field name string
---@field plan tools.Blueprint
---@field bodies tools.Body[] Without those that are endless or empty.
---@field region cull.Aabb Where most of them are.
---@field is_small boolean Whether they are so few that the region holds all but backdrops.
---@field triangles integer

local level = {}

---@param shape any
---@return integer # A box or sphere counts as a box.
function level.triangles_of(shape)
  return blueprint.type_of(shape) == "Mesh" and #shape or BOX_TRIANGLES
end

---@param plan tools.Blueprint
---@return tools.Body[]
local function bodies_of(plan)
  local scene, shown, bodies = blueprint.build(plan), blueprint.shown(plan.entries), {}
  local function add(item, shape, world)
    local entry, kind = plan.entries[item], blueprint.type_of(shape)
    local own = kind == "Mesh" and shape:bounds() or kind == "Sphere" and shape:bounding_box()
    local box = (own or shape):transformed(world)
    if not box:is_empty() and math.max(-math.min(box:min()), box:max()) <= limits.REACH then
      local body = { item = item, shape = shape, world = world, box = box }
      body.is_drawn = entry.kind == "item"
      body.occludes = not body.is_drawn or entry.options.occluder == true
      bodies[#bodies + 1] = body
    end
  end
  for item, entry in ipairs(plan.entries) do
    local world = shown[item] and entry.kind ~= "group" and scene:world_transform(item)
    if world and entry.shape then
      add(item, entry.shape, world)
    end
    for _, instance in ipairs(entry.batch and entry.batch.instances or {}) do
      if world and instance.visible then
        local shape = entry.batch.geometries[instance.geometry]
        add(item, shape, cull.mat4.multiply(world, instance.transform))
      end
    end
  end
  scene:close()
  return bodies
end

---Whether a box is a ground plane or a sky round the rest.
---@param box cull.Aabb
---@param rest cull.Aabb
---@return boolean
local function dwarfs(box, rest)
  local size, rest_size = math.max(box:half_extents()), math.max(rest:half_extents())
  local is_flat = select(2, box:half_extents()) < size / 20
  return size > (is_flat and 4 or 100) * rest_size
end

---@param bodies tools.Body[]
---@return cull.Aabb[]
local function without_backdrops(bodies)
  local order, sizes = {}, {}
  for i, body in ipairs(bodies) do
    order[i], sizes[i] = i, math.max(body.box:half_extents())
  end
  table.sort(order, function(a, b)
    return sizes[a] < sizes[b] or sizes[a] == sizes[b] and a < b
  end)
  local kept, rest = {}, cull.Aabb.empty()
  for rank, i in ipairs(order) do
    local box = bodies[i].box
    if rank == 1 or rank <= #order - MOST_BACKDROPS or not dwarfs(box, rest) then
      kept[#kept + 1] = box
      rest:merged(box, rest)
    end
  end
  return kept
end

---@param boxes cull.Aabb[]
---@param corner "min"|"max"
---@param share number
---@return number[] # On each axis, the value that this share of the corners lie below.
local function percentile(boxes, corner, share)
  local point = {}
  for axis = 1, 3 do
    local values = {}
    for i, box in ipairs(boxes) do
      values[i] = select(axis, box[corner](box))
    end
    table.sort(values)
    point[axis] = values[1 + math.floor(share * (#values - 1) + 0.5)]
  end
  return point
end

---Raises `path: cause` for a file that cannot be used.
---@param path string
---@return tools.Level
function level.open(path)
  local plan = reader.blueprint(path)
  local is_built, bodies = pcall(bodies_of, plan)
  if not is_built or #bodies == 0 then
    local cause = is_built and "nothing in it is visible, so there is nothing to cull" or bodies
    error(("%s: %s"):format(path, cause), 0)
  end
  local boxes, triangles = without_backdrops(bodies), 0
  for _, body in ipairs(bodies) do
    triangles = triangles + (body.is_drawn and level.triangles_of(body.shape) or 0)
  end
  local is_small = #boxes < FEW_BODIES
  local strays = is_small and 0 or 0.05 -- a stray prop must not set the scale
  local low, high = percentile(boxes, "min", strays), percentile(boxes, "max", 1 - strays)
  return {
    name = path:match "[^/\\]*$",
    plan = plan,
    bodies = bodies,
    region = cull.Aabb.from_min_max(low, high),
    is_small = is_small,
    triangles = triangles,
  }
end

---@param self tools.Level
---@return number # Of the region, and never 0.
function level.radius(self)
  local radius = self.region:bounding_sphere():radius()
  return radius > 1e-20 and radius or 1
end

return level
