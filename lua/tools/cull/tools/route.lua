-- A long walk over a floor's cells, which keeps away from walls where it can.

local ROOMY = 5 -- cells from a wall, at which a step costs least

---Dijkstra's search, with a bucket for each whole distance.
---@param starts tools.Cell[]
---@param cost fun(cell: tools.Cell): integer Of a step onto it.
---@return table<tools.Cell, integer> distances
---@return table<tools.Cell, tools.Cell> previous
---@return tools.Cell? furthest
local function search(starts, cost)
  local distances, previous, buckets, last, furthest = {}, {}, { [0] = starts }, 0, nil
  for _, cell in ipairs(starts) do
    distances[cell] = 0
  end
  local distance = 0
  while distance <= last do
    for _, cell in ipairs(buckets[distance] or {}) do
      furthest = cell
      for _, other in ipairs(cell.neighbours) do
        if not distances[other] then -- every way onto a cell costs the same, so the first is best
          local total = distance + cost(other)
          distances[other], previous[other], last = total, cell, math.max(last, total)
          buckets[total] = buckets[total] or {}
          table.insert(buckets[total], other)
        end
      end
    end
    distance = distance + 1
  end
  return distances, previous, furthest
end

---@return integer
local function one()
  return 1
end

---Goes each time to the place furthest from all where it has been.
---@param floor tools.Cell[]
---@param length integer In cells. A small floor gives a shorter walk.
---@return tools.Cell[]
return function(floor, length)
  local rim = {}
  for _, cell in ipairs(floor) do
    rim[#rim + 1] = #cell.neighbours < 4 and cell or nil
  end
  local room = search(rim, one)
  local function cost(cell)
    return math.max(ROOMY - (room[cell] or ROOMY), 1)
  end
  ---@param from tools.Cell[]
  ---@return tools.Cell, integer
  local function remotest(from)
    local distances, best, most = search(from, one), from[1], 0
    for _, cell in ipairs(floor) do
      local worth = (distances[cell] or 0) / cost(cell)
      if worth > most then
        best, most = cell, worth
      end
    end
    return best, distances[best]
  end

  local walk = { (remotest { floor[1] }) }
  repeat
    local goal, distance = remotest(walk)
    local _, toward_goal = search({ goal }, cost)
    local is_reached = toward_goal[walk[#walk]] ~= nil
    while toward_goal[walk[#walk]] and #walk < length do
      walk[#walk + 1] = toward_goal[walk[#walk]]
    end
  until #walk >= length or distance < ROOMY or not is_reached
  return walk
end
