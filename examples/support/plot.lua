-- An SVG plot of policies' scores: the objects that each draws against the pixels that it loses.

local markup = require "cull.debug.markup"

local WIDTH, HEIGHT = 900, 560
local LEFT, RIGHT, TOP, BOTTOM = 90, 860, 84, 480
local LETTER, LINE = 7, 16 -- The room that a label's text takes.

local OPENING = [[
<svg xmlns="http://www.w3.org/2000/svg" width="%s" height="%s" viewBox="0 0 %s %s">
<style>
text{font-family:Helvetica,Arial,sans-serif;font-size:13px;fill:#d5dbe5}
.heading{font-size:17px;font-weight:bold;fill:#fff}
.note{fill:#9aa6b8}.middle{text-anchor:middle}.end{text-anchor:end}
.grid{stroke:#27303f}.leader{stroke:#566379}
circle{stroke:#10151d;stroke-width:1.5}.lossless{fill:#3ddc97}.lossy{fill:#f0a04b}
</style>
<rect width="%s" height="%s" fill="#10151d"/>]]

---@param value number
---@return number
local function log10(value)
  return math.log(value) / math.log(10)
end

---@class examples.Axes
---@field step number Objects between two ticks.
---@field steps integer
---@field decades integer Of pixels.

---@param scores examples.Score[]
---@return examples.Axes
local function axes_for(scores)
  local drawn, lost = 5, 10
  for _, score in ipairs(scores) do
    drawn, lost = math.max(drawn, score.drawn), math.max(lost, score.lost)
  end
  local power = 10 ^ math.floor(log10(drawn / 5))
  local step = power * (drawn > 20 * power and 5 or drawn > 10 * power and 2 or 1)
  return { step = step, steps = math.ceil(drawn / step), decades = math.ceil(log10(lost)) }
end

---Pixels are on a logarithmic scale, but for a linear part from 0 to 1.
---@param axes examples.Axes
---@param drawn number
---@param lost number
---@return number x, number y
local function place(axes, drawn, lost)
  local height = lost < 1 and lost or 1 + log10(lost)
  return LEFT + (RIGHT - LEFT) * drawn / (axes.step * axes.steps),
    BOTTOM - (BOTTOM - TOP) * height / (axes.decades + 1)
end

---@param class string
---@param ... number The x and y of one end, then of the other.
---@return string
local function line(class, ...)
  return markup.fill('<path class="%s" d="M%s %sL%s %s"/>', class, ...)
end

---@param parts string[]
---@param axes examples.Axes
local function draw_axes(parts, axes)
  for tick = 0, axes.steps do
    local drawn = math.floor(tick * axes.step + 0.5)
    local x = place(axes, drawn, 0)
    parts[#parts + 1] = line("grid", x, TOP, x, BOTTOM)
    parts[#parts + 1] = markup.text("note middle", x, BOTTOM + 24, markup.count(drawn))
  end
  for decade = -1, axes.decades do
    local lost = math.floor(10 ^ decade)
    local _, y = place(axes, 0, lost)
    parts[#parts + 1] = line("grid", LEFT, y, RIGHT, y)
    parts[#parts + 1] = markup.text("note end", LEFT - 12, y + 4, markup.count(lost))
  end
  parts[#parts + 1] = markup.text("note", 20, TOP - 20, "pixels lost a frame")
  parts[#parts + 1] =
    markup.text("note middle", (LEFT + RIGHT) / 2, BOTTOM + 52, "objects drawn a frame")
end

---@alias examples.Patch { left: number, right: number, y: number }

---@param patch examples.Patch
---@param taken examples.Patch[]
---@return boolean
local function is_free(patch, taken)
  for _, other in ipairs(taken) do
    if
      patch.left < other.right
      and other.left < patch.right
      and math.abs(patch.y - other.y) < LINE
    then
      return false
    end
  end
  return patch.left > LEFT and patch.right < WIDTH and patch.y > TOP - LINE and patch.y <= BOTTOM
end

---The nearest free place for a label beside a point, or above or below that.
---@param x number
---@param y number
---@param width number
---@param taken examples.Patch[]
---@return examples.Patch
local function room_near(x, y, width, taken)
  for distance = 0, BOTTOM - TOP, LINE / 2 do
    for _, row in ipairs { y - distance, y + distance } do
      for _, left in ipairs { x + 10, x - 10 - width } do
        local patch = { left = left, right = left + width, y = row }
        if is_free(patch, taken) then
          return patch
        end
      end
    end
  end
  return { left = x + 10, right = x + 10 + width, y = y }
end

---@param parts string[]
---@param axes examples.Axes
---@param scores examples.Score[]
local function draw_labels(parts, axes, scores)
  local taken = {}
  for index, score in ipairs(scores) do
    local x, y = place(axes, score.drawn, score.lost)
    taken[index] = { left = x - 6, right = x + 6, y = y }
  end
  for _, score in ipairs(scores) do
    local x, y = place(axes, score.drawn, score.lost)
    local patch = room_near(x, y, LETTER * #score.name, taken)
    local side = patch.left > x and 1 or -1
    taken[#taken + 1] = patch
    parts[#parts + 1] = line("leader", x, y, x + 8 * side, patch.y)
    parts[#parts + 1] =
      markup.text(side == 1 and "label" or "end", x + 10 * side, patch.y + 4, score.name)
  end
end

---@param title string
---@param scores examples.Score[]
---@return string
return function(title, scores)
  local axes = axes_for(scores)
  local parts = {
    markup.fill(OPENING, WIDTH, HEIGHT, WIDTH, HEIGHT, WIDTH, HEIGHT),
    markup.text("heading", 20, 34, markup.shorten(title, 60)),
    markup.text("note end", RIGHT, 34, "down and to the left is better"),
  }
  draw_axes(parts, axes)
  draw_labels(parts, axes, scores)
  for _, score in ipairs(scores) do
    local x, y = place(axes, score.drawn, score.lost)
    parts[#parts + 1] = markup.circle(score.lost == 0 and "lossless" or "lossy", x, y, 6)
  end
  return table.concat(parts, "\n") .. "\n</svg>\n"
end
