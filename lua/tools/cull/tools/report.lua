-- Gathers what the page shows of a flight, within a few megabytes however large the level is.

local Map = require "cull.tools.report.map"
local camera = require "cull.tools.camera"
local cull = require "cull"
local grid = require "cull.tools.report.grid"
local json = require "dkjson"
local scoreboard = require "cull.tools.scoreboard"
local text = require "cull.tools.text"
local trial = require "cull.tools.trial"

local MOST_SHOTS = 120 -- frames with pictures, besides each policy's worst
local MOST_VERDICTS = 35000 -- in a frame: items on the map, times policies
local MOST_MAPPED, MOST_LISTED, WIDEST_NAME = 5000, 8, 120
local PICTURE_BYTES, ITEMS_BYTES, LOSSES_BYTES = 24000, 4000, 7000 -- in a frame

local REMOVED = "It is dropped: the policy's setup removed it."
local OUTSIDE = "It is dropped: it is outside the frustum."
local IN_PART = "It is kept, but triangles of it that show are in no range."

---@class tools.Report
---@field private level tools.Level
---@field private cameras tools.Camera[]
---@field private map tools.Map
---@field private boxes table<integer, cull.Aabb> By item.
---@field private mapped integer[] The items that get a verdict in every shot.
---@field private items table[] The page's: first those, then others that were lost.
---@field private places table<integer, integer> Of each item among the page's.
---@field private sentences string[]
---@field private sentence_numbers table<string, integer>
---@field private series table[] By policy.
---@field private shots table<integer, table> By frame.
local Report = {}
Report.__index = Report

---@param name string
---@return string
local function label(name)
  return text.shortened(text.as_utf8(name), WIDEST_NAME)
end

---Those that look largest from the flight.
---@param boxes table<integer, cull.Aabb>
---@param cameras tools.Camera[]
---@param most integer
---@return integer[]
local function most_prominent(boxes, cameras, most)
  local items, sizes, eyes = {}, {}, cull.Scene.new()
  for frame, shot in ipairs(cameras) do
    eyes:add(frame, cull.Sphere.new(shot.position, 0))
  end
  for item, box in pairs(boxes) do
    local _, _, distances = eyes:nearest({ box:center() }, 1)
    items[#items + 1] = item
    sizes[item] = math.max(box:half_extents()) / math.max(distances[1], 1e-30)
  end
  table.sort(items, function(a, b)
    return sizes[a] > sizes[b] or sizes[a] == sizes[b] and a < b
  end)
  for place = #items, most + 1, -1 do
    items[place] = nil
  end
  table.sort(items) -- neighbours in a file tend to share their fate, which makes long runs
  return items
end

---@param level tools.Level
---@param flight tools.Flight
---@param policy_count integer
---@return tools.Report
function Report.new(level, flight, policy_count)
  local self = { level = level, cameras = flight.cameras, map = Map.new(level, flight.cameras) }
  self.boxes, self.items, self.places, self.shots = {}, {}, {}, {}
  self.sentences, self.sentence_numbers, self.series = {}, {}, {}
  setmetatable(self, Report)
  for _, body in ipairs(level.bodies) do
    self.boxes[body.item] = body.is_drawn and body.box:merged(self.boxes[body.item] or body.box)
      or nil
  end
  local most = math.min(MOST_MAPPED, math.floor(MOST_VERDICTS / policy_count))
  self.mapped = most_prominent(self.boxes, flight.cameras, most)
  for _, item in ipairs(self.mapped) do
    self:place_of(item)
  end
  for number = 1, policy_count do
    self.series[number] = { lost = {}, drawn = {}, kept = {} }
  end
  return self
end

---@private
---@param item integer
---@return integer # From 1.
function Report:place_of(item)
  if not self.places[item] then
    local outline = self.boxes[item] and self.map:outline(self.boxes[item])
    self.items[#self.items + 1] = { item, label(self.level.plan.entries[item].name), outline }
    self.places[item] = #self.items
  end
  return self.places[item]
end

---@private
---@param sentence string
---@return integer # From 1.
function Report:number_of(sentence)
  if not self.sentence_numbers[sentence] then
    self.sentences[#self.sentences + 1] = label(sentence)
    self.sentence_numbers[sentence] = #self.sentences
  end
  return self.sentence_numbers[sentence]
end

---@private
---@param entrant tools.Entrant
---@param item integer
---@param index integer? Of an instance.
---@return string
function Report:why_dropped(entrant, item, index)
  if not entrant.scene:has(item) then
    return REMOVED
  end
  local batch = entrant.kept[item] and index and entrant:instances_of(item)
  if entrant.kept[item] and not batch then
    return IN_PART
  end
  local explanation = batch and index and batch:explain(index, entrant.view)
    or entrant.view:explain(item)
  local occluder = self.level.plan.entries[explanation.occluder]
  explanation.occluder = occluder and occluder.name or explanation.occluder
  return explanation.reason == "frustum" and OUTSIDE or tostring(explanation)
end

---@private
---@param sight cull.Sight
---@param outcome tools.Outcome
---@return table[] # The largest losses: an item's place, its instance or 0, pixels and a sentence.
function Report:losses(sight, outcome)
  local things, pixels, losses = {}, outcome.loss.by_thing, {}
  for thing in pairs(pixels) do
    things[#things + 1] = thing
  end
  table.sort(things, function(a, b)
    return pixels[a] > pixels[b] or pixels[a] == pixels[b] and a < b
  end)
  for rank = 1, math.min(#things, MOST_LISTED) do
    local item, index = sight.items[things[rank]], sight.indices[things[rank]]
    local why = self:why_dropped(outcome.entrant, item, index > 0 and index or nil)
    losses[rank] = { self:place_of(item), index, pixels[things[rank]], self:number_of(why) }
  end
  return losses
end

---Each is twice the number of its sentence, or 0 if it is kept, plus one if the item lost pixels.
---@private
---@param sight cull.Sight
---@param outcome tools.Outcome
---@param in_view table<integer, boolean> By item. Most are not, and need no explanation.
---@param verdicts integer[] To add to.
function Report:add_verdicts(sight, outcome, in_view, verdicts)
  local entrant, is_lost = outcome.entrant, {}
  for thing in pairs(outcome.loss.by_thing) do
    is_lost[sight.items[thing]] = true
  end
  for _, item in ipairs(self.mapped) do
    local why = not entrant.kept[item]
      and (in_view[item] and self:why_dropped(entrant, item) or OUTSIDE)
    local number = why and self:number_of(why) or 0
    verdicts[#verdicts + 1] = 2 * number + (is_lost[item] and 1 or 0)
  end
end

---@param sight cull.Sight
---@param loss tools.Loss
---@param bytes integer
---@return tools.Grid?
local function lost_pixels(sight, loss, bytes)
  if loss.pixels == 0 then
    return nil
  end
  local values, layers, is_lost = {}, sight.layers, loss.is_lost
  for pixel = 1, #layers do
    values[pixel] = is_lost[layers[pixel]] and 1 or 0
  end
  return grid.within(values, sight.width, sight.height, bytes, true)
end

---@private
---@param frame integer
---@param sight cull.Sight
---@param outcomes tools.Outcome[]
---@return table
function Report:shoot(frame, sight, outcomes)
  local frustum, in_view = camera.frustum(self.cameras[frame]), {}
  for _, item in ipairs(self.mapped) do
    in_view[item] = frustum:contains_aabb(self.boxes[item])
  end
  local policies, verdicts, losers, showing, fronts = {}, {}, 0, {}, {}
  for _, outcome in ipairs(outcomes) do
    losers = losers + (outcome.loss.pixels > 0 and 1 or 0)
  end
  for number, outcome in ipairs(outcomes) do
    policies[number] = trial.blaming(outcome.entrant.policy, function()
      self:add_verdicts(sight, outcome, in_view, verdicts)
      local mask = lost_pixels(sight, outcome.loss, LOSSES_BYTES / losers)
      return { losses = self:losses(sight, outcome), mask = mask }
    end)
  end
  local places, shows = { [0] = 0 }, {}
  for thing, item in ipairs(sight.items) do
    places[thing], shows[item] = self.places[item] or 0, true
  end
  for place, item in ipairs(self.mapped) do
    showing[place] = shows[item] and 1 or 0
  end
  for pixel, thing in ipairs(sight.fronts) do
    fronts[pixel] = places[thing]
  end
  return {
    width = sight.width,
    height = sight.height,
    shades = grid.within(sight.shades, sight.width, sight.height, PICTURE_BYTES),
    fronts = grid.within(fronts, sight.width, sight.height, ITEMS_BYTES),
    showing = grid.exact(showing, #showing, 1),
    verdicts = grid.exact(verdicts, #self.mapped, #outcomes),
    policies = policies,
  }
end

---@private
---@param frame integer
---@return boolean
function Report:needs_shot(frame)
  for _, series in ipairs(self.series) do
    if series.worst == frame then
      return true
    end
  end
  return (frame - 1) % math.ceil(#self.cameras / MOST_SHOTS) == 0
end

---@param frame integer
---@param sight cull.Sight With its pixels.
---@param outcomes tools.Outcome[]
function Report:add_frame(frame, sight, outcomes)
  for number, outcome in ipairs(outcomes) do
    local series, lost = self.series[number], outcome.loss.pixels
    series.lost[frame] = lost
    series.drawn[frame], series.kept[frame] = outcome.cost.triangles, outcome.cost.items
    series.worst = lost > (series.lost[series.worst] or 0) and frame or series.worst
  end
  for earlier, shot in pairs(self.shots) do
    self.shots[earlier] = self:needs_shot(earlier) and shot or nil
  end
  self.shots[frame] = self:needs_shot(frame) and self:shoot(frame, sight, outcomes) or nil
end

---@param name string Of a file in the folder `report`, beside this one.
---@return string
local function asset(name)
  local folder = debug.getinfo(1, "S").source:match "^@(.*)%.lua$"
  local file = assert(io.open(folder .. "/" .. name, "rb"))
  local content = file:read "*a"
  file:close()
  return content
end

---@param summary string Of the level and the flight.
---@param scores tools.Score[]
---@return string[] # The page, in pieces.
function Report:page(summary, scores)
  local data = { name = label(self.level.name), summary = summary, sentences = self.sentences }
  data.notes, data.policies, data.shots, data.cameras, data.items = {}, {}, {}, {}, self.items
  data.map = { width = self.map.width, height = self.map.height, plans = self.map:plans() }
  data.mapped, data.total = #self.mapped, #self.level.plan.entries
  for i, note in ipairs(self.level.plan.notes) do
    data.notes[i] = text.as_utf8(note)
  end
  for rank, score in ipairs(scores) do
    local row = scoreboard.row(score)
    row.number, row.series = score.number - 1, self.series[score.number]
    data.policies[rank] = row
  end
  for frame, shot in ipairs(self.cameras) do
    data.cameras[frame] = self.map:sightline(shot)
    if self.shots[frame] then
      self.shots[frame].frame = frame - 1
      table.insert(data.shots, self.shots[frame])
    end
  end
  local parts = {
    style = asset "page.css",
    script = asset "drawing.js" .. asset "charts.js" .. asset "page.js",
    data = (json.encode(data) --[[@as string]]):gsub("<", "\\u003c"), -- no name can end its script
  }
  return { (asset("page.html"):gsub("/%* (%a+) %*/", parts)) }
end

return Report
