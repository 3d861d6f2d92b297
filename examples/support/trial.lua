-- Flies culling policies through a level side by side, and scores them against what the camera
-- really sees.

local cull = require "cull"
local levels = require "examples.support.level"
local audit = require("cull.debug").audit

local trial = { AUDIT_INTERVAL = 10, AUDIT_HEIGHT = 270 }

---@class examples.Policy
---@field name string
---@field view cull.ViewOptions
---@field add? fun(scene: cull.Scene, object: examples.Object) By default, its shape and transform.

---@class examples.Score
---@field name string
---@field drawn number Objects a frame.
---@field lost number Pixels an audited frame, of objects that show but are not drawn.
---@field pop_ins integer Objects that were lost at one audit, and are drawn at the next.
---@field microseconds number A frame.

---A policy in flight.
---@class examples.Entrant
---@field name string
---@field view cull.View
---@field drawn examples.Object[] In the latest frame.
---@field missing table<examples.Object, true> At the latest audit.
---@field totals { drawn: integer, lost: integer, pop_ins: integer, seconds: number }

---@param level examples.Level
---@param policy examples.Policy
---@return cull.View # Its items are the level's objects.
local function new_view(level, policy)
  local scene = cull.Scene.new()
  for _, object in ipairs(level.objects) do
    if policy.add then
      policy.add(scene, object)
    else
      levels.add(scene, object, object)
    end
  end
  return cull.View.new(scene, policy.view)
end

---The audit of a view that keeps nothing lists all that shows, with its pixels. One such audit
---serves every policy, and none can better its score by changing the scene that it is judged by.
---@param level examples.Level
---@return fun(camera: cull.Frustum): cull.Miss[]
local function new_judge(level)
  local view = new_view(level, { name = "nothing", view = { sort = "near", max_count = 0 } })
  return function(camera)
    view:cull(camera)
    return audit(view, trial.AUDIT_HEIGHT).missed
  end
end

---@param entrant examples.Entrant
---@param camera cull.Frustum
local function cull_frame(entrant, camera)
  local totals, started = entrant.totals, os.clock()
  totals.drawn = totals.drawn + #entrant.view:cull(camera, entrant.drawn)
  totals.seconds = totals.seconds + os.clock() - started
end

---@param entrant examples.Entrant
---@param showing cull.Miss[]
local function judge_frame(entrant, showing)
  local totals, is_drawn, missing = entrant.totals, {}, {}
  for _, object in ipairs(entrant.drawn) do
    is_drawn[object] = true
  end
  for _, shown in ipairs(showing) do
    if not is_drawn[shown.item] then
      totals.lost, missing[shown.item] = totals.lost + shown.pixels, true
    elseif entrant.missing[shown.item] then
      totals.pop_ins = totals.pop_ins + 1
    end
  end
  entrant.missing = missing
end

---@param entrants examples.Entrant[]
---@param frames integer
---@return examples.Score[]
local function ranked(entrants, frames)
  local scores, audits = {}, math.ceil(frames / trial.AUDIT_INTERVAL)
  for index, entrant in ipairs(entrants) do
    local totals = entrant.totals
    scores[index] = {
      name = entrant.name,
      drawn = totals.drawn / frames,
      lost = totals.lost / audits,
      pop_ins = totals.pop_ins,
      microseconds = totals.seconds / frames * 1e6,
    }
  end
  table.sort(scores, function(a, b)
    if a.lost ~= b.lost then
      return a.lost < b.lost
    end
    return a.drawn < b.drawn or a.drawn == b.drawn and a.name < b.name
  end)
  return scores
end

---@param level examples.Level
---@param policies examples.Policy[]
---@param frames integer
---@param on_frame fun(frame: integer, camera: cull.Frustum) Called before the frame is culled.
---@return examples.Score[] # By the fewest pixels lost, and then the fewest objects drawn.
function trial.run(level, policies, frames, on_frame)
  local entrants, what_shows = {}, new_judge(level)
  for index, policy in ipairs(policies) do
    local view, totals = new_view(level, policy), { drawn = 0, lost = 0, pop_ins = 0, seconds = 0 }
    entrants[index] = { name = policy.name, view = view, drawn = {}, missing = {}, totals = totals }
  end
  for frame = 0, frames - 1 do
    local camera = cull.Frustum.perspective(level.camera_at(frame / frames))
    on_frame(frame + 1, camera)
    local showing = frame % trial.AUDIT_INTERVAL == 0 and what_shows(camera)
    for _, entrant in ipairs(entrants) do
      cull_frame(entrant, camera)
      if showing then
        judge_frame(entrant, showing)
      end
    end
  end
  return ranked(entrants, frames)
end

return trial
