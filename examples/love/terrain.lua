-- A valley with a level clearing in the middle, cut into tiles that can be culled.
local Shape = require "examples.love.shape"

local TILE_SIZE, STEP = 32, 4
local MEADOW, MOSS = { 0.14, 0.24, 0.055 }, { 0.06, 0.12, 0.035 }

local terrain = {}

---@param x number
---@param z number
---@return number
function terrain.height(x, z)
  local beyond_clearing = math.max(math.sqrt(x * x + z * z) - 42, 0)
  local relief = 48 * (1 - math.exp(-(beyond_clearing / 150) ^ 2))
  return relief * (0.5 + 0.3 * math.sin(x / 47 + 2) + 0.25 * math.sin(z / 37 + x / 90))
end

---@param x number
---@param z number
---@return number[]
local function color(x, z)
  local moss = math.min(math.sqrt(x * x + z * z) / 120 + love.math.noise(x / 13, z / 13) / 2, 1)
  local mixed = {}
  for i = 1, 3 do
    mixed[i] = MEADOW[i] + (MOSS[i] - MEADOW[i]) * moss
  end
  return mixed
end

---@param left number
---@param back number
---@return village.Model
local function tile(left, back)
  local shape, previous = Shape.new(), {}
  for z = back, back + TILE_SIZE, STEP do
    local row = {}
    for x = left, left + TILE_SIZE, STEP do
      row[#row + 1] = shape:vertex(color(x, z), x, terrain.height(x, z), z)
    end
    shape:strip(previous, row)
    previous = row
  end
  return shape:model("ground", true)
end

---Tiles, in world space, that cover a square round the origin.
---@param reach number half the square's side
---@return village.Model[]
function terrain.tiles(reach)
  local tiles, count = {}, math.ceil(reach / TILE_SIZE)
  for row = -count, count - 1 do
    for column = -count, count - 1 do
      tiles[#tiles + 1] = tile(column * TILE_SIZE, row * TILE_SIZE)
    end
  end
  return tiles
end

return terrain
