-- The scores as a table for people, and as JSON.

local json = require "dkjson"
local text = require "cull.tools.text"

local KEYS = { "name", "items", "triangles", "draws", "pixels_lost", "pop_ins", "microseconds" }
local HEADINGS = { "policy", "items", "triangles", "draws", "pixels lost", "pop-ins", "µs" }
local WIDEST_NAME = 32

local scoreboard = {}

---@param number number
---@param noun string?
---@return string # With commas between thousands. What is not 0 never reads as 0.
function scoreboard.figure(number, noun)
  local digits = (number % 1 == 0 or number >= 100) and "%.0f" or number < 0.1 and "%.1g" or "%.1f"
  local figure, commas = digits:format(number), 1
  while commas > 0 do
    figure, commas = figure:gsub("^(%d+)(%d%d%d)", "%1,%2")
  end
  return noun and ("%s %s%s"):format(figure, noun, number == 1 and "" or "s") or figure
end

---@param rows string[][]
---@return string # The first and last columns hold words, and the others figures.
local function aligned(rows)
  local widths, lines = {}, {}
  for _, row in ipairs(rows) do
    for column, cell in ipairs(row) do
      widths[column] = math.max(widths[column] or 0, text.width(cell))
    end
  end
  for line, row in ipairs(rows) do
    for column = 1, #row - 1 do
      local padding = (" "):rep(widths[column] - text.width(row[column]))
      row[column] = column == 1 and row[column] .. padding or padding .. row[column]
    end
    lines[line] = table.concat(row, "  "):gsub(" +$", "")
  end
  return table.concat(lines, "\n")
end

---@param scores tools.Score[]
---@param names string[] By item.
---@return string
function scoreboard.table(scores, names)
  local rows = { {} }
  for column, heading in ipairs(HEADINGS) do
    rows[1][column] = heading
  end
  table.insert(rows[1], "lost most")
  for _, score in ipairs(scores) do
    local row = { text.printable(score.name) }
    for column = 2, #KEYS do
      row[column] = scoreboard.figure(score[KEYS[column]])
    end
    row[#row + 1] = text.shortened(text.printable(names[score.lost_most] or ""), WIDEST_NAME)
    rows[#rows + 1] = row
  end
  return aligned(rows)
end

---@param score tools.Score
---@return table # The fields that are published.
function scoreboard.row(score)
  local row = {}
  for _, key in ipairs(KEYS) do
    row[key] = score[key]
  end
  row.name = text.as_utf8(score.name)
  return row
end

---@param scores tools.Score[]
---@return string
function scoreboard.json(scores)
  local rows = {}
  for rank, score in ipairs(scores) do
    rows[rank] = scoreboard.row(score)
  end
  return json.encode({ policies = rows }, { indent = true, keyorder = KEYS }) --[[@as string]]
end

return scoreboard
