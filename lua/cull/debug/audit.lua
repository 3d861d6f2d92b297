-- Puts what the audit's rays found into its report, with the reason for each miss.

local core = require "cull.core"

local DROPPED, KEPT = 0, 1 -- a third standing is for what a proxy, or a proxy's group, replaces

---@class cull.Miss
---@field item cull.Item
---@field index? integer Of the instance, if the item follows a batch.
---@field pixels integer In which it shows.
---@field reason cull.Reason Why it is dropped.

---@class cull.Audit
---@field seen cull.Item[] Those that show in some pixel.
---@field missed cull.Miss[] What shows and was dropped, most pixels first.
---@field wasted cull.Item[] Those that were kept, and do not show.
---@field pixels_lost integer In which something dropped would show, each counted once.

---@class cull.AuditOptions
---@field camera? cull.Camera Whose picture is the truth. Default that of the cull.
---@field layers? integer In place of the view's.
---@field group? cull.Item In place of the view's; false for all.

---What `core.audit` finds. A thing is an item or instance that shows in one frustum's picture, and
---src/core/audit/picture.h explains layers.
---@class cull.Sight
---@field scene cull.Scene
---@field kept cull.Item[] By the view.
---@field items cull.Item[] This and the next three are by thing.
---@field indices integer[] 0 for what is no instance.
---@field pixels integer[]
---@field standings integer[]
---@field parents integer[] This and the next three are by layer.
---@field things integer[]
---@field triangles integer[] From 0, in the order of `mesh:indices`.
---@field counts integer[] Of pixels.
---@field layers integer[] This and the next two are by pixel.
---@field fronts integer[] The nearest thing, or 0.
---@field shades integer[]
---@field width integer
---@field height integer
---@field pixels_lost integer Those that have no layer.

---@param view cull.View
---@param sight cull.Sight
---@param thing integer
---@return cull.Reason? # Nil if it is not missed.
local function reason_for(view, sight, thing)
  local item, index, standing = sight.items[thing], sight.indices[thing], sight.standings[thing]
  if standing == DROPPED then
    return view:explain(item).reason
  elseif standing == KEPT and index > 0 then
    local _, batch = core.bounds_of(sight.scene, item)
    local explanation = batch:explain(index, view)
    return not explanation.visible and explanation.reason or nil
  end
end

---@param sight cull.Sight
---@param misses table<integer, cull.Miss|false> By thing.
---@return integer
local function count_lost(sight, misses)
  local pixels, is_lost = sight.pixels_lost, {}
  for layer, parent in ipairs(sight.parents) do
    is_lost[layer] = is_lost[parent] or misses[sight.things[layer]]
    pixels = pixels + (is_lost[layer] and not is_lost[parent] and sight.counts[layer] or 0)
  end
  return pixels
end

---@param view cull.View
---@param sight cull.Sight
---@return cull.Audit
return function(view, sight)
  local seen, missed, wasted, order = {}, {}, {}, {}
  local by_thing, by_item = {}, {} -- several frustums may each see the same miss
  for thing, item in ipairs(sight.items) do
    local index = sight.indices[thing]
    if not by_item[item] then
      seen[#seen + 1], by_item[item] = item, {}
    end
    local miss = by_item[item][index]
    if miss == nil then
      local reason = reason_for(view, sight, thing)
      miss = reason and { item = item, index = index > 0 and index or nil, pixels = 0 } or false
      if miss then
        missed[#missed + 1], order[miss], miss.reason = miss, thing, reason
      end
    end
    by_item[item][index], by_thing[thing] = miss, miss
    if miss then
      miss.pixels = miss.pixels + sight.pixels[thing]
    end
  end
  table.sort(missed, function(a, b)
    return a.pixels > b.pixels or (a.pixels == b.pixels and order[a] < order[b])
  end)
  for _, item in ipairs(sight.kept) do
    wasted[#wasted + 1] = not by_item[item] and item or nil
  end
  local lost = count_lost(sight, by_thing)
  return { seen = seen, missed = missed, wasted = wasted, pixels_lost = lost }
end
