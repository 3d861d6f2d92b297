-- A grid of whole numbers as short text, which drawing.js decodes. It is a list of runs, in reading
-- order. Each is twice its length, plus one if it repeats the row above; otherwise its value
-- follows. A number is in base 32, low digits first, with 32 added to every digit but the last.

local ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"

---@class tools.Grid
---@field width integer
---@field height integer
---@field step integer? How many of the original cells each one spans, both ways.
---@field runs string

local grid = {}

---@type table<integer, string>
local spelled = setmetatable({}, {
  __index = function(self, number)
    local digit, rest = number % 32, math.floor(number / 32)
    local place = rest > 0 and digit + 33 or digit + 1
    self[number] = ALPHABET:sub(place, place) .. (rest > 0 and self[rest] or "")
    return self[number]
  end,
})

---@param values integer[]
---@param width integer
---@param height integer
---@return tools.Grid
function grid.exact(values, width, height)
  local runs, at, count = {}, 1, width * height
  while at <= count do
    local value, same, copied = values[at], at + 1, at
    while values[same] == value do
      same = same + 1
    end
    while copied <= count and values[copied] == values[copied - width] do
      copied = copied + 1
    end
    runs[#runs + 1] = copied >= same and spelled[2 * (copied - at) + 1]
      or spelled[2 * (same - at)] .. spelled[value]
    at = math.max(same, copied)
  end
  return { width = width, height = height, runs = table.concat(runs) }
end

---@param values integer[]
---@param width integer
---@param height integer
---@param step integer
---@param keeps_specks boolean? Takes each block's largest value, and not its first.
---@return tools.Grid
local function coarse(values, width, height, step, keeps_specks)
  local cells, columns, stride = {}, math.ceil(width / step), keeps_specks and 1 or step
  for y = 0, height - 1, stride do
    local row = math.floor(y / step) * columns + 1
    for x = 0, width - 1, stride do
      local cell, value = row + (x - x % step) / step, values[y * width + x + 1]
      if not cells[cell] or value > cells[cell] then
        cells[cell] = value
      end
    end
  end
  local encoded = grid.exact(cells, columns, math.ceil(height / step))
  encoded.step = step
  return encoded
end

---@param values integer[]
---@param width integer
---@param height integer
---@param bytes number The most that it may take, which it is made coarser to keep to.
---@param keeps_specks boolean?
---@return tools.Grid
function grid.within(values, width, height, bytes, keeps_specks)
  local encoded, step = grid.exact(values, width, height), 1
  while #encoded.runs > bytes do
    step = math.max(step + 1, math.floor(step * math.sqrt(#encoded.runs / bytes)))
    encoded = coarse(values, width, height, step, keeps_specks)
  end
  return encoded
end

return grid
