-- The panel beside the map: what the colours mean, what was left out, the axes and the scale.

local Map = require "cull.debug.map"
local markup = require "cull.debug.markup"
local style = require "cull.debug.style"

local legend = { WIDTH = 260 }

local LEFT, RIGHT = Map.WIDTH + 20, Map.WIDTH + legend.WIDTH - 20
local ROW = 22
local AXIS_NAMES = { "X", "Y", "Z" }

local OMISSIONS = {
  { cause = "outside", label = "outside the picture" },
  { cause = "outside_or_hidden", label = "outside the picture or hidden" },
  { cause = "unsampled", label = "not sampled or counted" },
  { cause = "small", label = "smallest, but counted above" },
  { cause = "empty", label = "groups and empty bounds" },
}

---Rows of text, from the top of the panel down.
---@class cull.debug.Panel
---@field parts string[]
---@field y number

---@param panel cull.debug.Panel
---@param swatch string An element centred on the origin.
---@param label string
---@param count integer? Nothing is written for none.
local function key(panel, swatch, label, count)
  if (count or 0) > 0 then
    local parts = panel.parts
    panel.y = panel.y + ROW
    parts[#parts + 1] = markup.fill('<g transform="translate(%s %s)">', LEFT + 6, panel.y - 4.5)
    parts[#parts + 1] = swatch .. "</g>"
    parts[#parts + 1] = markup.text("label", LEFT + 22, panel.y, label)
    parts[#parts + 1] = markup.text("count", RIGHT, panel.y, markup.count(count or 0))
  end
end

---@param class string
---@return string
local function square(class)
  return markup.polygon(class, { { -6, -6 }, { 6, -6 }, { 6, 6 }, { -6, 6 } })
end

---@param panel cull.debug.Panel
---@param lamps cull.debug.Lamp[]
local function light_keys(panel, lamps)
  local counts, cascades = { [true] = 0, [false] = 0 }, 0
  for _, lamp in ipairs(lamps) do
    counts[lamp.in_view] = counts[lamp.in_view] + (lamp.kind == "directional" and 0 or 1)
    cascades = cascades + #lamp.cascades
  end
  key(panel, markup.circle("light", 0, 0, 6), "lights that reach the view", counts[true])
  key(panel, markup.circle("idle-light", 0, 0, 6), "other lights", counts[false])
  key(panel, square("cascade"), "shadow cascades", cascades)
end

---@param survey cull.debug.Survey
---@param lighting cull.debug.Lighting
---@return string[]
local function omissions(survey, lighting)
  local notes = {}
  local function note(count, label)
    if (count or 0) > 0 then
      notes[#notes + 1] = markup.count(count) .. " " .. label
    end
  end
  for _, omission in ipairs(OMISSIONS) do
    note(survey.left_out[omission.cause], omission.label)
  end
  note(lighting.undrawn, "of the lights")
  note(lighting.unculled, "lights' casters")
  return notes
end

---@param panel cull.debug.Panel
---@param notes string[]
local function list_omissions(panel, notes)
  if #notes > 0 then
    panel.y = panel.y + 1.8 * ROW
    table.insert(panel.parts, markup.text("label", LEFT, panel.y, "Left out"))
  end
  for _, note in ipairs(notes) do
    panel.y = panel.y + 18
    table.insert(panel.parts, markup.text("note", LEFT, panel.y, note))
  end
end

---The longest of 1, 2 and 5 times a power of ten that fits.
---@param most number
---@return number
local function round_length(most)
  local power = 10 ^ tonumber(("%.17e"):format(most):match "e(.*)")
  return power * (most >= 5 * power and 5 or most >= 2 * power and 2 or 1)
end

---@param parts string[]
---@param map cull.debug.Map
local function draw_scale(parts, map)
  local length, y = round_length((RIGHT - LEFT) / map.scale), Map.HEIGHT - 42
  local axes = ("+%s right, +%s %s"):format(
    AXIS_NAMES[map.across],
    AXIS_NAMES[map.down],
    map.down_sign == 1 and "down" or "up"
  )
  local units = ("%g %s"):format(length, length == 1 and "unit" or "units")
  local bar = '<path class="rule" d="M%s %sv6h%sv-6"/>'
  parts[#parts + 1] = markup.text("label", LEFT, y - 8, units)
  parts[#parts + 1] = markup.fill(bar, LEFT, y, map:pixels(length))
  parts[#parts + 1] = markup.text("note", LEFT, y + 25, axes)
end

---@param parts string[]
---@param map cull.debug.Map
---@param survey cull.debug.Survey
---@param lighting cull.debug.Lighting
---@param frustums integer
function legend.draw(parts, map, survey, lighting, frustums)
  local background = '<rect class="panel" x="%s" width="%s" height="%s"/>'
  local drawn = ("%s of %s items drawn"):format(
    markup.count(#survey.marks),
    markup.count(survey.total)
  )
  parts[#parts + 1] = markup.fill(background, Map.WIDTH, legend.WIDTH, Map.HEIGHT)
  parts[#parts + 1] = markup.text("heading", LEFT, 36, "What the camera keeps")
  parts[#parts + 1] = markup.text("note", LEFT, 56, drawn)
  local panel = { parts = parts, y = 68 }
  for _, entry in ipairs(style.ITEMS) do
    key(panel, square(entry.class), entry.label, survey.counts[entry.class])
  end
  panel.y = panel.y + ROW / 2
  key(panel, markup.polygon("camera", { { 0, 6 }, { -6, -6 }, { 6, -6 } }), "camera", frustums)
  light_keys(panel, lighting.lamps)
  list_omissions(panel, omissions(survey, lighting))
  draw_scale(parts, map)
end

return legend
