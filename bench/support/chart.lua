-- Draws the headline ratios as bars on a logarithmic axis. The picture brings its own background,
-- so it reads the same on a light page and on a dark one.
local report = require "bench.support.report"

local WIDTH, PADDING = 900, 32
local AXIS_LEFT, AXIS_RIGHT, TOP = 380, 815, 92
local GROUP_HEIGHT, ROW_HEIGHT, BAR_HEIGHT = 36, 26, 16
local PAPER, EDGE, INK, MUTED = "#161c27", "#39445a", "#eef2f8", "#a3afc2"
local COLOURS = { "#58b7f5", "#5fd3a6", "#f5c15c", "#f58f7c", "#b9a0f7" }
local FONTS = "'Segoe UI', 'Helvetica Neue', Arial, 'DejaVu Sans', sans-serif"
local ESCAPES = { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;" }

---@alias bench.Scale fun(ratio: number): number

---@class bench.Group
---@field title string
---@field rows bench.Result[]

local chart = {}

---@param x number
---@param y number
---@param style string
---@param content string
---@return string
local function text(x, y, style, content)
  local escaped = content:gsub("[&<>]", ESCAPES)
  return ('<text x="%.1f" y="%.1f" %s>%s</text>'):format(x, y, style, escaped)
end

---@param colour string
---@param size number
---@param anchor? "middle"|"end"
---@param weight? integer
---@return string
local function font(colour, size, anchor, weight)
  local style = 'fill="%s" font-size="%g" text-anchor="%s" font-weight="%d"'
  return style:format(colour, size, anchor or "start", weight or 400)
end

---@param x number
---@param y number
---@param width number
---@param height number
---@param colour string
---@return string
local function bar(x, y, width, height, colour)
  local element = '<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" rx="3" fill="%s"/>'
  return element:format(x, y, width, height, colour)
end

---@param results bench.Result[]
---@return bench.Group[] groups In order of first appearance.
---@return integer decades How many powers of ten the axis spans.
local function group_headlines(results)
  local groups, by_title, decades = {}, {}, 1
  for _, result in ipairs(results) do
    local title = result.headline and result.headline[1]
    if title then
      if not by_title[title] then
        by_title[title] = { title = title, rows = {} }
        groups[#groups + 1] = by_title[title]
      end
      table.insert(by_title[title].rows, result)
      decades = math.max(decades, math.ceil(math.log(result.value, 10)))
    end
  end
  return groups, decades
end

---@param result bench.Result
---@param y number
---@param scale bench.Scale
---@param colour string
---@return string
local function draw_row(result, y, scale, colour)
  local tip, baseline = scale(math.max(result.value, 1)), y + BAR_HEIGHT - 3.5
  local ratio = (result.value < 9.95 and "%.1f×" or "%.0f×"):format(result.value)
  return table.concat({
    text(PADDING, baseline, font(INK, 13), result.headline[2]),
    text(AXIS_LEFT - 12, baseline, font(MUTED, 13, "end"), "vs " .. result.headline[3]),
    bar(AXIS_LEFT, y, tip - AXIS_LEFT, BAR_HEIGHT, colour),
    text(tip + 8, baseline, font(INK, 13, nil, 700), ratio),
  }, "\n")
end

---@param groups bench.Group[]
---@param scale bench.Scale
---@return string
---@return number bottom
local function draw_groups(groups, scale)
  local parts, y = {}, TOP
  for i, group in ipairs(groups) do
    local colour = COLOURS[(i - 1) % #COLOURS + 1]
    parts[#parts + 1] =
      text(PADDING, y + GROUP_HEIGHT - 12, font(colour, 13, nil, 700), group.title)
    y = y + GROUP_HEIGHT
    for _, result in ipairs(group.rows) do
      parts[#parts + 1] = draw_row(result, y, scale, colour)
      y = y + ROW_HEIGHT
    end
  end
  return table.concat(parts, "\n"), y
end

---@param decades integer
---@param scale bench.Scale
---@param bottom number
---@return string
local function draw_axis(decades, scale, bottom)
  local parts, top = {}, TOP + GROUP_HEIGHT - 6
  for decade = 0, decades do
    local x, label = scale(10 ^ decade), report.count(10 ^ decade) .. "×"
    parts[#parts + 1] = bar(x - 0.5, top, 1, bottom - top, EDGE)
    parts[#parts + 1] = text(x, bottom + 18, font(MUTED, 12, "middle"), label)
  end
  return table.concat(parts, "\n")
end

---@param results bench.Result[]
---@param caption string
---@return string
function chart.svg(results, caption)
  local groups, decades = group_headlines(results)
  local function scale(ratio)
    return AXIS_LEFT + (AXIS_RIGHT - AXIS_LEFT) * math.log(ratio, 10) / decades
  end
  local rows, bottom = draw_groups(groups, scale)
  local title, height = "How many times as fast cull is", bottom + 44
  local root = '<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %d %d"'
    .. ' role="img" font-family="%s">'
  local card = '<rect x="0.5" y="0.5" width="%d" height="%d" rx="12" fill="%s" stroke="%s"/>'
  return table.concat({
    root:format(WIDTH, height, WIDTH, height, FONTS),
    "<title>" .. title .. "</title>",
    card:format(WIDTH - 1, height - 1, PAPER, EDGE),
    text(PADDING, 50, font(INK, 22, nil, 700), title),
    text(PADDING, 74, font(MUTED, 13), caption .. ". Logarithmic scale."),
    draw_axis(decades, scale, bottom),
    rows,
    "</svg>\n",
  }, "\n")
end

return chart
