-- Asks why each item in the picture was kept or dropped, and chooses the ones to draw.

local crowding = require "cull.debug.crowding"
local cull = require "cull"
local sample = require "cull.debug.sample"

local survey = {}

local MOST_EXAMINED = 50000
local MOST_DRAWN = 8000

---One item's place in the picture.
---@class cull.debug.Mark
---@field item cull.Item
---@field explanation cull.Explanation
---@field class string Its reason, or "caster" if it only casts and is not occluded.
---@field only_casts boolean Only a shadow pass keeps it.
---@field x number
---@field y number
---@field width number
---@field height number
---@field rank number Breaks ties in size.
---@field shade? "hollow"|"faint" How far it gives way to the marks on it.

---@class cull.debug.Survey
---@field total integer The items in the scene.
---@field marks cull.debug.Mark[] Those to draw, largest first.
---@field counts table<string, integer> Of the items examined in the picture, by class.
---@field left_out table<string, integer> The other items, by cause.

---@param a cull.debug.Mark
---@param b cull.debug.Mark
---@return boolean
local function is_larger(a, b)
  local a_size, b_size = (a.width + 1) * (a.height + 1), (b.width + 1) * (b.height + 1)
  return a_size > b_size or (a_size == b_size and a.rank < b.rank)
end

---How many marks of each class fit, so that a rare class is drawn whole beside a common one.
---@param counts table<string, integer>
---@return number
local function quota(counts)
  local sizes, room = {}, MOST_DRAWN
  for _, count in pairs(counts) do
    sizes[#sizes + 1] = count
  end
  table.sort(sizes)
  for index, size in ipairs(sizes) do
    local share = math.floor(room / (#sizes - index + 1))
    if size > share then
      return share
    end
    room = room - size
  end
  return math.huge
end

---@param result cull.debug.Survey
local function keep_largest(result)
  local most, taken, kept = quota(result.counts), {}, {}
  table.sort(result.marks, is_larger)
  for _, mark in ipairs(result.marks) do
    taken[mark.class] = (taken[mark.class] or 0) + 1
    if taken[mark.class] <= most then
      kept[#kept + 1] = mark
    end
  end
  result.marks, result.left_out.small = kept, #result.marks - #kept
end

---@class cull.debug.Subject
---@field scene cull.Scene
---@field items cull.Item[]
---@field explain fun(item: cull.Item): cull.Explanation
---@field map cull.debug.Map
---@field casters table<cull.Item, boolean>

---@param subject cull.debug.Subject
---@param item cull.Item
---@param box cull.Aabb Scratch.
---@return cull.debug.Mark|string mark Or else why the item has none.
local function examine(subject, item, box)
  -- One of the view's callbacks may have removed it.
  if not subject.scene:has(item) or subject.scene:world_bounds(item, box):is_empty() then
    return "empty"
  end
  local x, y, width, height = subject.map:rectangle(box)
  if not x then
    return "outside"
  end
  local explanation = subject.explain(item)
  local only_casts = not explanation.visible and subject.casters[item] == true
  local class = only_casts and explanation.reason ~= "occluded" and "caster" or explanation.reason
  local mark =
    { item = item, explanation = explanation, class = class, only_casts = only_casts, rank = 0 }
  mark.x, mark.y, mark.width, mark.height = x, y, width, height
  return mark
end

---A large scene is narrowed by its index, which passes over hidden items, and then sampled.
---@param subject cull.debug.Subject
---@param left_out table<string, integer>
---@return cull.Item[]
local function candidates(subject, left_out)
  if #subject.items <= MOST_EXAMINED then
    return subject.items
  end
  local in_picture = subject.scene:query_aabb(subject.map:column())
  local examined = sample(in_picture, MOST_EXAMINED)
  left_out.outside_or_hidden = #subject.items - #in_picture
  left_out.unsampled = #in_picture - #examined
  return examined
end

---@param subject cull.debug.Subject
---@return cull.debug.Survey
function survey.take(subject)
  local marks, counts, left_out, box = {}, {}, {}, cull.Aabb.empty()
  for index, item in ipairs(candidates(subject, left_out)) do
    local mark = examine(subject, item, box)
    if type(mark) == "string" then
      left_out[mark] = (left_out[mark] or 0) + 1
    else
      -- Scattered, so that thinning items of one size leaves no part of the world bare.
      mark.rank = (index * 0.6180339887) % 1
      marks[#marks + 1] = mark
      counts[mark.class] = (counts[mark.class] or 0) + 1
    end
  end
  if left_out.outside_or_hidden then -- The index was asked for a little more than the picture.
    left_out.outside_or_hidden = left_out.outside_or_hidden + (left_out.outside or 0)
    left_out.outside = nil
  end
  local result = { total = #subject.items, marks = marks, counts = counts, left_out = left_out }
  keep_largest(result)
  crowding.shade(result.marks)
  return result
end

return survey
