-- Takes each frame's picture from a scene that no policy has touched, and finds what each lost.

local blueprint = require "cull.tools.blueprint"
local camera = require "cull.tools.camera"
local core = require "cull.core"
local cull = require "cull"

local ALL_LAYERS = 0xffffffff

---What a policy lost of one picture.
---@class tools.Loss
---@field pixels integer Each counted once.
---@field by_thing table<integer, integer> Pixels, for those of the sight's things that lost any.
---@field is_lost table<integer, boolean> By the sight's layers.

---@class tools.Judge
---@field private view cull.View It keeps nothing, and is there to be traced.
---@field private entries tools.Entry[]
local Judge = { HEIGHT = 270 }
Judge.__index = Judge

---@param plan tools.Blueprint
---@return tools.Judge
function Judge.new(plan)
  local scene = blueprint.build(plan)
  for _, entry in ipairs(plan.entries) do
    if entry.options.proxy then -- the truth is what it stands in for
      scene:set(entry.options.proxy, { visible = false })
    end
  end
  local view = cull.View.new(scene, { layers = 0 })
  return setmetatable({ view = view, entries = plan.entries }, Judge)
end

---@param shot tools.Camera
---@param detail "items"|"triangles"|"pixels"
---@param height integer?
---@return cull.Sight
function Judge:look(shot, detail, height)
  self.view:cull(camera.frustum(shot))
  return core.audit(self.view, height or Judge.HEIGHT, { layers = ALL_LAYERS }, detail)
end

---Only the level's own proxies count: one from `setup` could stand in for anything.
---@private
---@param item integer
---@param kept table<cull.Item, true>
---@return boolean
function Judge:is_stood_in_for(item, kept)
  local group = self.entries[item].options.group
  while group and not kept[self.entries[group].options.proxy or false] do
    group = self.entries[group].options.group
  end
  return group ~= nil
end

---@param edges integer[] Ascending: a range's first triangle, then the one after its last.
---@param triangle integer
---@return boolean
local function is_in_a_range(edges, triangle)
  local passed, beyond = 0, #edges + 1
  while beyond - passed > 1 do
    local middle = math.floor((passed + beyond) / 2)
    if edges[middle] <= triangle then
      passed = middle
    else
      beyond = middle
    end
  end
  return passed % 2 == 1
end

---@private
---@param sight cull.Sight
---@param entrant tools.Entrant
---@return table<integer, true|integer[]> # By thing: true if dropped, or the ranges that are drawn.
function Judge:gaps(sight, entrant)
  local gaps, instances = {}, {}
  for thing, item in ipairs(sight.items) do
    local index = sight.indices[thing]
    if not entrant.kept[item] then
      gaps[thing] = not self:is_stood_in_for(item, entrant.kept) or nil
    elseif index > 0 then
      if instances[item] == nil then
        instances[item] = select(2, entrant:instances_of(item)) or false
      end
      gaps[thing] = instances[item] and not instances[item][index] or nil
    else
      gaps[thing] = entrant:ranges_of(item)
    end
  end
  return gaps
end

---@param sight cull.Sight With triangles, if the entrant draws parts.
---@param entrant tools.Entrant After its cull.
---@return tools.Loss
function Judge:loss(sight, entrant)
  local gaps, is_lost, by_thing, pixels = self:gaps(sight, entrant), {}, {}, 0
  local things, parents = sight.things, sight.parents
  for layer = 1, next(gaps) and #things or 0 do
    local thing = things[layer]
    local gap = gaps[thing]
    local is_dropped = gap == true or gap and not is_in_a_range(gap, sight.triangles[layer])
    if is_dropped then
      by_thing[thing] = math.min((by_thing[thing] or 0) + sight.counts[layer], sight.pixels[thing])
      pixels = pixels + (is_lost[parents[layer]] and 0 or sight.counts[layer])
    end
    is_lost[layer] = is_dropped or is_lost[parents[layer]] or false
  end
  return { pixels = pixels, by_thing = by_thing, is_lost = is_lost }
end

return Judge
