-- Lays out the village and its forest as plain data, the same on every run.
local mat4 = require("cull").mat4
local models = require "examples.love.models"
local terrain = require "examples.love.terrain"

---@class village.Object
---@field model village.Model
---@field transform number[] relative to its joint, if it has one
---@field joint? village.Joint
---@field is_flower? boolean
---@field motion? fun(time: number): number[] its transform at that time

---What several objects turn with.
---@class village.Joint
---@field transform number[]
---@field motion fun(time: number): number[]

---@class village.Tree
---@field species integer
---@field transform number[]
---@field tint number[]

---@class village.World
---@field objects village.Object[]
---@field flowers village.Object[] too small to cast shadows, or to be drawn from afar
---@field joints village.Joint[]
---@field species village.Model[]
---@field trees village.Tree[]
---@field lamps number[][] where the lights are
---@field sunlight number[] the way it travels
local World = {}
World.__index = World

local TURN = 2 * math.pi
local PINE, BIRCH = 1, 2
local LAMP_COUNT, LAMP_HEIGHT = 6, 3.4
local FLOWER_COUNT = 120
local CLEARING, TREE_SPACING, CROWN_RADIUS = 41, 6, 2
local WALLS =
  { { 0.8, 0.72, 0.58 }, { 0.75, 0.45, 0.16 }, { 0.45, 0.1, 0.07 }, { 0.3, 0.45, 0.55 } }
local PLOTS = 10.6 -- round the square, with a gap on the camera's side
local OUTER_HOUSES = { 0.04, 0.15, 0.25, 0.34, 0.66, 0.72, 0.78, 0.85 }
local ROOFS = { { 0.45, 0.11, 0.05 }, { 0.12, 0.14, 0.19 }, { 0.33, 0.14, 0.07 } }

---@param position number[]
---@param yaw number
---@param scale? number
---@return number[]
local function pose(position, yaw, scale)
  local size = scale or 1
  return mat4.trs(position, { 0, math.sin(yaw / 2), 0, math.cos(yaw / 2) }, { size, size, size })
end

---A place on a circle round the fountain, facing it.
---@param turns number
---@param radius number
---@param height? number
---@return number[]
local function facing_middle(turns, radius, height)
  local angle = turns * TURN
  return pose({ -radius * math.sin(angle), height or 0, -radius * math.cos(angle) }, angle)
end

---@param model village.Model
---@param transform number[]
function World:place(model, transform)
  table.insert(self.objects, { model = model, transform = transform })
end

---@param model village.Model
---@param motion fun(time: number): number[]
function World:place_moving(model, motion)
  table.insert(self.objects, { model = model, transform = motion(0), motion = motion })
end

function World:build_houses()
  local fence = models.fence()
  for i = 1, 8 do
    local house = models.house(WALLS[i % #WALLS + 1], ROOFS[i % #ROOFS + 1], i % 3 == 1 and 2 or 1)
    local turns = (i < 5 and i or i + 1.6) / PLOTS
    self:place(house, facing_middle(turns, 21 + i * 5 % 4))
    self:place(house, facing_middle(OUTER_HOUSES[i], 33 + i % 3))
    self:place(fence, facing_middle(turns, 16))
  end
  self:place(models.tower(), facing_middle(0, 22))
end

function World:build_square()
  local lamp = models.lamp(LAMP_HEIGHT)
  for i = 1, LAMP_COUNT do
    local transform = facing_middle((i + 0.42) / LAMP_COUNT, 11.5, LAMP_HEIGHT)
    self:place(lamp, transform)
    self.lamps[i] = { transform[13], transform[14], transform[15] }
  end
  self:place(models.fountain(), pose({ 0, 0, 0 }, 0))
  self:place_moving(models.van(), function(time)
    return mat4.multiply(facing_middle(0.6 + time / 20, 7.5, 0.1), pose({ 0, 0, 0 }, -TURN / 4))
  end)
end

function World:build_mill()
  local site = facing_middle(-0.062, 36)
  self:place(models.mill(), site)
  local function turning(time)
    local spin = { 0, 0, math.sin(time / 4 + 0.3), math.cos(time / 4 + 0.3) }
    return mat4.multiply(site, mat4.trs({ 0, 11.5, 3.6 }, spin))
  end
  local hub, sail = { transform = turning(0), motion = turning }, models.sail()
  table.insert(self.joints, hub)
  for quarter = 1, 4 do
    local angle = quarter * TURN / 4
    local transform = mat4.trs({ 0, 0, 0 }, { 0, 0, math.sin(angle / 2), math.cos(angle / 2) })
    table.insert(self.objects, { model = sail, transform = transform, joint = hub })
  end
end

---Crowns never touch: where two surfaces meet, a pixel's colour depends on which is drawn first.
---@param random love.RandomGenerator
---@param cell_x number
---@param cell_z number
function World:plant(random, cell_x, cell_z)
  local scale = 0.7 + 0.7 * random:random()
  local slack = TREE_SPACING - 2 * CROWN_RADIUS * scale
  local x, z = cell_x + slack * (random:random() - 0.5), cell_z + slack * (random:random() - 0.5)
  local is_birch = love.math.noise(x / 45, z / 45) + 0.7 * random:random() > 1.1
  local hue = random:random()
  table.insert(self.trees, {
    species = is_birch and BIRCH or PINE,
    transform = pose({ x, terrain.height(x, z), z }, TURN * random:random(), scale),
    tint = is_birch and { 0.6, 0.16 + 0.26 * hue, 0.03 }
      or { 0.03 + 0.07 * hue, 0.14 + 0.08 * hue, 0.06 },
  })
end

function World:plant_gardens()
  for _, gap in ipairs { 1.5, 2.5, 7.1, 8.1, 9.1 } do
    local tree = { species = BIRCH, tint = { 0.65, 0.1 + 0.03 * gap, 0.04 } }
    tree.transform = mat4.multiply(facing_middle(gap / PLOTS, 17.5), pose({ 0, 0, 0 }, gap, 0.7))
    table.insert(self.trees, tree)
  end
end

function World:plant_flowers()
  local kinds = { models.flower { 0.9, 0.7, 0.1 }, models.flower { 0.8, 0.15, 0.3 } }
  for i = 1, FLOWER_COUNT do
    local angle, radius = TURN * i / FLOWER_COUNT, 15.1 + i % 3 / 5
    local transform = pose({ radius * math.sin(angle), 0, radius * math.cos(angle) }, 0)
    self.flowers[i] = { model = kinds[i % #kinds + 1], transform = transform, is_flower = true }
  end
end

---@param reach number
function World:plant_forest(reach)
  local random = love.math.newRandomGenerator(1)
  for z = -reach, reach, TREE_SPACING do
    local stagger = TREE_SPACING * random:random()
    for x = stagger - reach, reach, TREE_SPACING do
      if x * x + z * z > (CLEARING + 6 * random:random()) ^ 2 then
        self:plant(random, x, z)
      end
    end
  end
end

---@param reach number how far the forest stretches from the village
---@return village.World
function World.new(reach)
  local self =
    setmetatable({ objects = {}, flowers = {}, joints = {}, trees = {}, lamps = {} }, World)
  self.species = { [PINE] = models.pine(), [BIRCH] = models.birch() }
  self.sunlight = { 0.88, -0.33, -0.34 }
  self:build_houses()
  self:build_square()
  self:build_mill()
  self:plant_gardens()
  self:plant_flowers()
  self:plant_forest(reach)
  for _, tile in ipairs(terrain.tiles(reach)) do
    self:place(tile, pose({ 0, 0, 0 }, 0))
  end
  return self
end

---@param time number
function World:animate(time)
  for _, joint in ipairs(self.joints) do
    joint.transform = joint.motion(time)
  end
  for _, object in ipairs(self.objects) do
    if object.motion then
      object.transform = object.motion(time)
    end
  end
end

return World
