-- One policy in flight, with a scene of its own: what it draws in a frame, and what that costs.

local binary = require "cull.gltf.binary"
local blueprint = require "cull.tools.blueprint"
local camera = require "cull.tools.camera"
local core = require "cull.core"
local cull = require "cull"
local levels = require "cull.tools.level"

local BY_INDEX = { format = "index" }

---How a host would draw an item.
---@class tools.Model
---@field triangles integer|integer[] For a batch, of each geometry.
---@field batch cull.Instances?
---@field records cull.Buffer? The batch's survivors.
---@field has_parts boolean?

---@class tools.Cost
---@field items integer Instances count one by one.
---@field triangles integer
---@field draws integer
---@field seconds number

---@class tools.Entrant
---@field policy tools.Policy
---@field scene cull.Scene
---@field view cull.View
---@field kept table<cull.Item, true> In the latest frame.
---@field private list cull.Item[] The same.
---@field private models table<cull.Item, tools.Model>
---@field private entries tools.Entry[]
---@field private rebounded table<cull.Item, boolean>
local Entrant = {}
Entrant.__index = Entrant

---@param scene cull.Scene
---@param plan tools.Blueprint
---@param setup function
---@return table<cull.Item, boolean> rebounded Whether it gave each item other bounds.
local function set_up(scene, plan, setup)
  local before, rebounded = {}, {}
  for item in ipairs(plan.entries) do
    before[item] = select(2, core.bounds_of(scene, item))
  end
  setup(scene, blueprint.names(plan))
  for item, bounds in pairs(before) do
    rebounded[item] = scene:has(item) and select(2, core.bounds_of(scene, item)) ~= bounds
  end
  return rebounded
end

---@param plan tools.Blueprint
---@param policy tools.Policy
---@return tools.Entrant
function Entrant.new(plan, policy)
  local scene = blueprint.build(plan)
  local rebounded = policy.setup and set_up(scene, plan, policy.setup) or {}
  local self = { policy = policy, scene = scene, entries = plan.entries, list = {}, models = {} }
  self.rebounded = rebounded
  self.view = cull.View.new(scene, policy.view)
  return setmetatable(self, Entrant)
end

---An item of the level is drawn as the level has it, whatever bounds `setup` gave it.
---@private
---@param item cull.Item
---@return tools.Model
function Entrant:model_of(item)
  local entry, _, bounds = self.entries[item], core.bounds_of(self.scene, item)
  local shape = entry and entry.shape or bounds
  if blueprint.type_of(shape) ~= "Instances" then
    local has_parts = self.policy.parts
      and not self.rebounded[item]
      and blueprint.type_of(shape) == "Mesh"
    return { triangles = levels.triangles_of(shape), has_parts = has_parts }
  end
  local triangles = {}
  for number, geometry in ipairs(blueprint.geometries_of(bounds)) do
    triangles[number] = levels.triangles_of(geometry)
  end
  return { triangles = triangles, batch = bounds, records = cull.Buffer.new() }
end

---@private
---@param item cull.Item
---@param cost tools.Cost
function Entrant:draw(item, cost)
  local model = self.models[item]
  local items, triangles, draws = 1, model.triangles, 1
  if model.batch then
    local count, runs = model.batch:cull(self.view, model.records, BY_INDEX)
    items, triangles, draws = count, 0, #runs
    for _, run in ipairs(runs) do
      triangles = triangles + run.count * model.triangles[run.geometry]
    end
  elseif model.has_parts then
    local count, ranges = self.scene:cull_mesh(item, self.view)
    items, triangles, draws = count > 0 and 1 or 0, math.floor(count / 3), #ranges
  end
  cost.items, cost.draws = cost.items + items, cost.draws + draws
  cost.triangles = cost.triangles + triangles
end

---@param shot tools.Camera
---@return tools.Cost
function Entrant:cull(shot)
  local far, cost = self.policy.far, { items = 0, triangles = 0, draws = 0 }
  if far and far <= shot.near then
    error(("far is %g; give more than the cameras' near, which is %g"):format(far, shot.near), 0)
  end
  local frustum, started = camera.frustum(shot, far), os.clock()
  self.view:cull(frustum, self.list)
  cost.seconds, self.kept = os.clock() - started, {}
  local further = {} -- those that need a cull of their own, which is timed too
  for _, item in ipairs(self.list) do
    local model = self.models[item] or self:model_of(item)
    self.models[item], self.kept[item] = model, true
    if model.batch or model.has_parts then
      further[#further + 1] = item
    else
      self:draw(item, cost)
    end
  end
  started = os.clock()
  for _, item in ipairs(further) do
    self:draw(item, cost)
  end
  cost.seconds = cost.seconds + (further[1] and os.clock() - started or 0)
  return cost
end

---@param item cull.Item One that was kept.
---@return cull.Instances? batch
---@return table<integer, true>? # Its instances that were drawn.
function Entrant:instances_of(item)
  local model, drawn = self.models[item], {}
  if not model.batch then
    return nil
  end
  local records = model.records:string()
  for at = 1, #records, 4 do
    drawn[binary.unpack("=I4", records, at) + 1] = true
  end
  return model.batch, drawn
end

---@param item cull.Item One that was kept.
---@return integer[]? # If it was drawn in parts, the triangles at which ranges start and end.
function Entrant:ranges_of(item)
  if not self.models[item].has_parts then
    return nil
  end
  local edges, _, ranges = {}, self.scene:cull_mesh(item, self.view)
  for i, range in ipairs(ranges) do
    edges[2 * i - 1], edges[2 * i] = range.first / 3, (range.first + range.count) / 3
  end
  return edges
end

return Entrant
