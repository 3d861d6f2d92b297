-- Puts what the audit's rays found into its report, with the view's reason for each miss.

---@class cull.Miss
---@field item cull.Item
---@field pixels integer In which it shows.
---@field reason cull.Reason Why the view drops it.

---@class cull.Audit
---@field seen cull.Item[] Those that show in some pixel.
---@field missed cull.Miss[] Those of them that the cull dropped, most pixels first.
---@field wasted cull.Item[] Those that were kept, and do not show.

---@param view cull.View
---@param seen cull.Item[]
---@param wasted cull.Item[]
---@param items cull.Item[] Those that were missed.
---@param pixels integer[] For each of those.
---@return cull.Audit
return function(view, seen, wasted, items, pixels)
  local order = {}
  for index = 1, #items do
    order[index] = index
  end
  table.sort(order, function(a, b)
    return pixels[a] > pixels[b] or (pixels[a] == pixels[b] and a < b)
  end)
  local missed = {}
  for place, index in ipairs(order) do
    local item = items[index]
    missed[place] = { item = item, pixels = pixels[index], reason = view:explain(item).reason }
  end
  return { seen = seen, missed = missed, wasted = wasted }
end
