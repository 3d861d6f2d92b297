-- Flies policies through a level side by side, and scores them all against one picture a frame.

local Entrant = require "cull.tools.entrant"
local Judge = require "cull.tools.judge"

local MEANS = { "items", "triangles", "draws", "pixels_lost", "microseconds" }

---@class tools.Score
---@field name string
---@field items number This and the next four are means a frame.
---@field triangles number
---@field draws number
---@field pixels_lost number
---@field microseconds number
---@field pop_ins integer Times that something was lost in one frame, and drawn in the next.
---@field lost_most integer? The item that lost most pixels over the flight.
---@field number integer The policy's place among those given.

---One policy's frame.
---@class tools.Outcome
---@field entrant tools.Entrant
---@field cost tools.Cost
---@field loss tools.Loss

---@class tools.Watcher
---@field wants_pixels boolean?
---@field on_frame fun(frame: integer, sight: cull.Sight, outcomes: tools.Outcome[])

---@class tools.Tally
---@field sums table<string, number>
---@field pop_ins integer
---@field missing table<string, true> In the latest frame.
---@field by_item table<integer, integer> Pixels lost.

local trial = {}

---A policy's functions are the user's, and so is any error from its options.
---@generic T
---@param policy tools.Policy
---@param work fun(): T
---@return T
function trial.blaming(policy, work)
  local is_done, result = pcall(work)
  if not is_done then
    local cause = tostring(result):gsub("^[^\n]-cull[/\\]tools[/\\][%w/\\]+%.lua:%d+: ", "")
    error(('policy "%s": %s'):format(policy.name, cause), 0)
  end
  return result
end

---@param tally tools.Tally
---@param sight cull.Sight
---@param outcome tools.Outcome
local function add_frame(tally, sight, outcome)
  local cost, loss, missing = outcome.cost, outcome.loss, {}
  local values = { cost.items, cost.triangles, cost.draws, loss.pixels, cost.seconds * 1e6 }
  for i, key in ipairs(MEANS) do
    tally.sums[key] = (tally.sums[key] or 0) + values[i]
  end
  for thing, item in ipairs((next(loss.by_thing) or next(tally.missing)) and sight.items or {}) do
    local key, pixels = item .. " " .. sight.indices[thing], loss.by_thing[thing]
    if pixels then
      missing[key], tally.by_item[item] = true, (tally.by_item[item] or 0) + pixels
    elseif tally.missing[key] then
      tally.pop_ins = tally.pop_ins + 1
    end
  end
  tally.missing = missing
end

---@param tally tools.Tally
---@param frames integer
---@return table
local function score_of(tally, frames)
  local score, most = { pop_ins = tally.pop_ins }, 0
  for _, key in ipairs(MEANS) do
    score[key] = tally.sums[key] / frames
  end
  for item, pixels in pairs(tally.by_item) do
    if pixels > most or pixels == most and item < score.lost_most then
      score.lost_most, most = item, pixels
    end
  end
  return score
end

---@param a tools.Score
---@param b tools.Score
---@return boolean
local function is_better(a, b)
  for _, key in ipairs { "pixels_lost", "triangles", "draws" } do
    if a[key] ~= b[key] then
      return a[key] < b[key]
    end
  end
  return a.number < b.number
end

---@param plan tools.Blueprint
---@param policies tools.Policy[]
---@param cameras tools.Camera[]
---@param watcher tools.Watcher
---@return tools.Score[] # By the fewest pixels lost, and then the least drawn.
function trial.run(plan, policies, cameras, watcher)
  local judge, entrants, tallies, detail = Judge.new(plan), {}, {}, "items"
  for number, policy in ipairs(policies) do
    entrants[number] = trial.blaming(policy, function()
      return Entrant.new(plan, policy)
    end)
    tallies[number] = { sums = {}, pop_ins = 0, missing = {}, by_item = {} }
    detail = policy.parts and "triangles" or detail
  end
  for frame, shot in ipairs(cameras) do
    local sight, outcomes = judge:look(shot, watcher.wants_pixels and "pixels" or detail), {}
    for number, entrant in ipairs(entrants) do
      outcomes[number] = trial.blaming(entrant.policy, function()
        local cost = entrant:cull(shot)
        return { entrant = entrant, cost = cost, loss = judge:loss(sight, entrant) }
      end)
      add_frame(tallies[number], sight, outcomes[number])
    end
    watcher.on_frame(frame, sight, outcomes)
  end
  local scores = {}
  for number, tally in ipairs(tallies) do
    scores[number] = score_of(tally, #cameras)
    scores[number].name, scores[number].number = policies[number].name, number
  end
  table.sort(scores, is_better)
  return scores
end

return trial
