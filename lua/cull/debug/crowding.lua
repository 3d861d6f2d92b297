-- Finds the marks that share their place with others. Filled, they would pile up into a blot.

local Map = require "cull.debug.map"

local crowding = {}

local CELL = 2 -- Pixels.
local COLUMNS, ROWS = math.floor(Map.WIDTH / CELL) + 1, math.floor(Map.HEIGHT / CELL) + 1
local SPECK = 25 -- Square pixels. A mark this small hides nothing.
local LARGE = Map.WIDTH * Map.HEIGHT / 100
local FEW, MANY = 3, 40

---@param pixels number
---@return integer # From 1.
local function cell_of(pixels)
  return math.floor(pixels / CELL) + 1
end

---A summed-area table: `sums[row][column]` counts the centres up to that cell on both axes.
---@param marks cull.debug.Mark[]
---@return integer[][] sums
local function sum_centres(marks)
  local sums = { [0] = {} }
  for row = 1, ROWS do
    sums[row] = {}
  end
  for _, mark in ipairs(marks) do
    local row, column = sums[cell_of(mark.y + mark.height / 2)], cell_of(mark.x + mark.width / 2)
    row[column] = (row[column] or 0) + 1
  end
  for row = 0, ROWS do
    local in_row = 0
    for column = 0, COLUMNS do
      in_row = in_row + (sums[row][column] or 0)
      sums[row][column] = in_row + (row > 0 and sums[row - 1][column] or 0)
    end
  end
  return sums
end

---@param sums integer[][]
---@param mark cull.debug.Mark
---@return integer # The other marks whose centres lie on it.
local function others_on(sums, mark)
  local above, bottom = sums[cell_of(mark.y) - 1], sums[cell_of(mark.y + mark.height)]
  local before, right = cell_of(mark.x) - 1, cell_of(mark.x + mark.width)
  return bottom[right] - bottom[before] - above[right] + above[before] - 1
end

---Sets each mark's `shade`.
---@param marks cull.debug.Mark[]
function crowding.shade(marks)
  local sums = sum_centres(marks)
  for _, mark in ipairs(marks) do
    local area = mark.width * mark.height
    local others = area > SPECK and others_on(sums, mark) or 0
    mark.shade = others >= MANY and "faint" or (others >= FEW or area >= LARGE) and "hollow" or nil
  end
end

return crowding
