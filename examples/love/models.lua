-- What the village is made of. Colours are linear, lengths are metres, fronts face +Z.
local Shape = require "examples.love.shape"

local ORIGIN = { 0, 0, 0 }
local OCCLUDER = true
local WOOD, STONE, IRON = { 0.16, 0.08, 0.04 }, { 0.42, 0.39, 0.36 }, { 0.03, 0.03, 0.04 }
local WHITE, RED, SLATE = { 0.8, 0.75, 0.66 }, { 0.5, 0.06, 0.04 }, { 0.1, 0.13, 0.18 }
local WINDOW, FLAME = { 1, 0.42, 0.08, 1.6 }, { 1, 0.7, 0.3, 6 }

local models = {}

---A trunk that reaches into the ground. Each tree's tint colours its crown.
---@return village.Shape
local function trunk()
  return Shape.new():solid(WOOD, ORIGIN, 3, { { -1.5, 0.22 }, { 2.6, 0.14 } })
end

---@return village.Model
function models.pine()
  return trunk()
    :solid({ 0.7, 0.7, 0.7 }, ORIGIN, 6, { { 1.2, 1.7 }, { 5, 0 } })
    :solid({ 0.9, 0.9, 0.9 }, ORIGIN, 5, { { 3.2, 1.25 }, { 6.6, 0 } })
    :solid({ 1.1, 1.1, 1.1 }, ORIGIN, 6, { { 5, 0.85 }, { 8.2, 0 } })
    :model("pine")
end

---@return village.Model
function models.birch()
  local crown = { { 1.5, 0 }, { 2.4, 1.6 }, { 4, 1.55 }, { 5.3, 0.85 }, { 5.8, 0 } }
  return trunk():solid({ 1, 1, 1 }, ORIGIN, 5, crown):model("birch")
end

---@param wall number[]
---@param roof number[]
---@param storeys integer
---@return village.Model
function models.house(wall, roof, storeys)
  local eaves = 0.6 + 2.5 * storeys
  local shape = Shape.new()
    :box(STONE, { 0, -1, 0 }, { 7.2, 1.5, 5.2 })
    :solid(wall, ORIGIN, 4, { { 0, 3.5, 2.5 }, { eaves, 3.5, 2.5 }, { eaves + 2.3, 3.5, 0 } })
    :box(STONE, { 2, eaves, -0.8 }, { 0.7, 3.2, 0.7 })
    :box(WOOD, { 0, 0, 2.5 }, { 1.1, 2.3, 0.3 })
  for storey = 1, storeys do
    local sill = 2.5 * storey - 1.2
    shape:box(WINDOW, { -2.1, sill, 0 }, { 0.9, 1, 5.1 })
    shape:box(storey == 1 and WINDOW or SLATE, { 2.1, sill, 0 }, { 0.9, 1, 5.1 })
    shape:box(WINDOW, { 0, sill, 0 }, { 7.1, 1, 0.9 })
  end
  local function slope_edge(y, z)
    return { shape:vertex(roof, -4, y, z), shape:vertex(roof, 4, y, z) }
  end
  shape:strip(slope_edge(eaves - 0.35, -3.1), slope_edge(eaves + 2.5, 0))
  shape:strip(slope_edge(eaves - 0.35, 3.1), slope_edge(eaves + 2.5, 0))
  return shape:model("house", OCCLUDER)
end

---@return village.Model
function models.tower()
  return Shape.new()
    :box(WHITE, { 0, -1, 0 }, { 4.4, 14, 4.4 })
    :box(STONE, { 0, 8.4, 0 }, { 4.8, 0.4, 4.8 })
    :box(WINDOW, { 0, 9.8, 0 }, { 1, 2, 4.5 })
    :box(WINDOW, { 0, 9.8, 0 }, { 4.5, 2, 1 })
    :box(WOOD, { 0, 0, 2.2 }, { 1.6, 3, 0.3 })
    :solid(RED, { 0, 13, 0 }, 4, { { 0, 2.7 }, { 1.6, 1.3 }, { 8, 0 } })
    :model("tower", OCCLUDER)
end

---@return village.Model
function models.mill()
  return Shape.new()
    :solid(WHITE, ORIGIN, 8, { { -2, 3.4 }, { 11, 2 } })
    :solid(RED, { 0, 11, 0 }, 8, { { 0, 2.4 }, { 1.8, 1.6 }, { 3, 0 } })
    :box(WOOD, { 0, 11.25, 2 }, { 0.5, 0.5, 3 })
    :box(WINDOW, { 0, 5, 0 }, { 5.4, 1.2, 0.8 })
    :model("mill", OCCLUDER)
end

---@return village.Model
function models.sail()
  return Shape.new()
    :box(WOOD, { 0, 0.15, 0 }, { 0.3, 7.85, 0.3 })
    :box(WHITE, { 0.9, 2, 0 }, { 1.5, 6, 0.1 })
    :model("sail")
end

---@return village.Model
function models.van()
  local shape = Shape.new()
    :box(RED, { 0, 0.4, 0 }, { 1.8, 0.8, 3.8 })
    :box(WHITE, { 0, 1.2, -0.35 }, { 1.7, 0.85, 3 })
    :box(SLATE, { 0, 1.35, 0.5 }, { 1.76, 0.5, 1.36 })
  for side = -1, 1, 2 do
    shape:box(IRON, { 0, 0, 1.2 * side }, { 1.9, 0.7, 0.7 })
    shape:box(FLAME, { 0.6 * side, 0.8, 1.9 }, { 0.3, 0.2, 0.1 })
  end
  return shape:model("van")
end

---@return village.Model
function models.fence()
  local shape = Shape.new():box(WHITE, { 0, 0.7, 0 }, { 5, 0.12, 0.06 })
  for x = -2.4, 2.5, 0.6 do
    shape:box(WHITE, { x, -0.3, 0 }, { 0.2, 1.5, 0.12 })
  end
  return shape:model("fence")
end

---@param color number[]
---@return village.Model
function models.flower(color)
  return Shape.new()
    :solid({ 0.1, 0.25, 0.05 }, ORIGIN, 3, { { 0, 0.04 }, { 0.4, 0.02 } })
    :solid(color, ORIGIN, 5, { { 0.35, 0 }, { 0.55, 0.2 }, { 0.5, 0 } })
    :model("flower")
end

---@return village.Model
function models.fountain()
  return Shape.new()
    :solid({ 0.2, 0.18, 0.17 }, ORIGIN, 20, { { 0, 14.8 }, { 0.1, 14.5 }, { 0.1, 0 } })
    :solid(STONE, ORIGIN, 10, { { 0, 2.8 }, { 0.8, 2.8 }, { 0.8, 2.4 }, { 0.2, 2.4 } })
    :solid({ 0.1, 0.35, 0.55, 0.2 }, ORIGIN, 10, { { 0.6, 2.5 }, { 0.6, 0 } })
    :solid(STONE, ORIGIN, 6, { { 0, 0.5 }, { 1.7, 0.25 }, { 2.1, 1 }, { 2.1, 0.2 }, { 3.4, 0 } })
    :model("fountain")
end

---A lantern at the origin, and its post behind it.
---@param height number
---@return village.Model
function models.lamp(height)
  return Shape.new()
    :box(IRON, { 0, -height - 0.3, -0.9 }, { 0.16, height + 0.8, 0.16 })
    :box(IRON, { 0, 0.3, -0.45 }, { 0.08, 0.08, 0.9 })
    :solid(FLAME, ORIGIN, 6, { { -0.3, 0 }, { -0.15, 0.22 }, { 0.15, 0.26 }, { 0.3, 0 } })
    :model("lamp")
end

return models
