-- Draws the headline ratios as bars on a logarithmic axis: wins to the right, losses to the left.
-- The picture brings its own background, so it reads the same on a light page and on a dark one.
local WIDTH, PADDING = 1000, 32
local AXIS_LEFT, AXIS_RIGHT, TOP = 500, 915, 92
local PEER_RIGHT = 480
local GROUP_HEIGHT, ROW_HEIGHT, BAR_HEIGHT = 36, 26, 16
local PAPER, EDGE, INK, MUTED = "#161c27", "#39445a", "#eef2f8", "#a3afc2"
local WIN, TIE, LOSS = "#58b7f5", "#8793a8", "#f5a25c"
-- Runs differ by a tenth and processors by more, so a smaller lead is no win.
local LEAST_LEAD = 1.25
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

---@param ratio number
---@return string
local function times(ratio)
  return (ratio < 0.995 and "%.2f×" or ratio < 9.95 and "%.1f×" or "%.0f×"):format(ratio)
end

---@param results bench.Result[]
---@return bench.Group[] groups In order of first appearance.
---@return integer lowest The powers of ten that the axis spans.
---@return integer highest
local function group_headlines(results)
  local groups, by_title, lowest, highest = {}, {}, 0, 1
  for _, result in ipairs(results) do
    local title = result.headline and result.headline[1]
    if title then
      if not by_title[title] then
        by_title[title] = { title = title, rows = {} }
        groups[#groups + 1] = by_title[title]
      end
      table.insert(by_title[title].rows, result)
      local power = math.log(result.speed, 10)
      lowest, highest = math.min(lowest, math.floor(power)), math.max(highest, math.ceil(power))
    end
  end
  return groups, lowest, highest
end

---@param result bench.Result
---@param y number
---@param scale bench.Scale
---@return string
local function draw_row(result, y, scale)
  local ratio, baseline = assert(result.speed), y + BAR_HEIGHT - 3.5
  local colour = ratio >= LEAST_LEAD and WIN or ratio <= 1 / LEAST_LEAD and LOSS or TIE
  local left, right = scale(math.min(ratio, 1)), scale(math.max(ratio, 1))
  return table.concat({
    text(PADDING, baseline, font(INK, 13), result.headline[2]),
    text(PEER_RIGHT, baseline, font(MUTED, 13, "end"), "vs " .. result.headline[3]),
    bar(left, y, math.max(right - left, 2), BAR_HEIGHT, colour),
    text(right + 8, baseline, font(INK, 13, nil, 700), times(ratio)),
  }, "\n")
end

---@param groups bench.Group[]
---@param scale bench.Scale
---@return string
---@return number bottom
local function draw_groups(groups, scale)
  local parts, y = {}, TOP
  for _, group in ipairs(groups) do
    parts[#parts + 1] = text(PADDING, y + GROUP_HEIGHT - 12, font(INK, 14, nil, 700), group.title)
    y = y + GROUP_HEIGHT
    for _, result in ipairs(group.rows) do
      parts[#parts + 1] = draw_row(result, y, scale)
      y = y + ROW_HEIGHT
    end
  end
  return table.concat(parts, "\n"), y
end

---@param lowest integer
---@param highest integer
---@param scale bench.Scale
---@param bottom number
---@return string
local function draw_axis(lowest, highest, scale, bottom)
  local parts, top = {}, TOP + GROUP_HEIGHT - 6
  for power = lowest, highest do
    local x, label = scale(10 ^ power), ("%g×"):format(10 ^ power)
    parts[#parts + 1] = bar(x - 0.5, top, 1, bottom - top, power == 0 and MUTED or EDGE)
    parts[#parts + 1] = text(x, bottom + 18, font(MUTED, 12, "middle"), label)
  end
  return table.concat(parts, "\n")
end

---@param results bench.Result[]
---@param caption string
---@return string
function chart.svg(results, caption)
  local groups, lowest, highest = group_headlines(results)
  local function scale(ratio)
    return AXIS_LEFT
      + (AXIS_RIGHT - AXIS_LEFT) * (math.log(ratio, 10) - lowest) / (highest - lowest)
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
    text(PADDING, 74, font(MUTED, 13), caption .. ". Blue wins, grey ties, orange loses."),
    draw_axis(lowest, highest, scale, bottom),
    rows,
    "</svg>\n",
  }, "\n")
end

return chart
