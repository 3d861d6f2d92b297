-- The world as cull knows it: a scene, a batch of trees, and the lights.
local cull = require "cull"

---@class village.Stage
---@field world village.World
---@field scene cull.Scene its items are the world's objects, and `forest`
---@field forest cull.Instances
---@field sun cull.Light
---@field lamps cull.Light[]
---@field shadows cull.ShadowRenderer
local Stage = {
  SUN = { cascades = 4, resolution = 2048, distance = 260, lambda = 0.6 },
  -- The lantern round each light is nearer than `near`, and so casts no shadow.
  LAMP = { near = 0.4, range = 15 },
}
Stage.__index = Stage

-- A soft shadow reads the texels beside a point, so a caster matters even if its shadow falls just
-- out of view. This covers the filter and its offset at the largest cascade's texel size.
local FILTER_REACH = 1

---@param world village.World
---@return cull.Instances
local function new_forest(world)
  local bounds = {}
  for i, model in ipairs(world.species) do
    bounds[i] = model.bounds
  end
  local forest = cull.Instances.new(bounds, { extra = 3 })
  for _, tree in ipairs(world.trees) do
    forest:add(tree.transform, { geometry = tree.species, data = tree.tint })
  end
  return forest
end

---@param world village.World
---@param forest cull.Instances
---@return cull.Scene
local function new_scene(world, forest)
  local scene = cull.Scene.new()
  for order, object in ipairs(world.objects) do
    local options = { transform = object.transform, margin = FILTER_REACH, sort_key = order }
    scene:add(object, object.model.bounds, options)
  end
  scene:add(forest, forest, { sort_key = #world.objects + 1 })
  return scene
end

---@param world village.World
---@return village.Stage
function Stage.new(world)
  local self = setmetatable({ world = world, forest = new_forest(world), lamps = {} }, Stage)
  self.scene = new_scene(world, self.forest)
  self.shadows = cull.ShadowRenderer.new(self.scene, { receivers = true })
  self.sun = cull.Light.directional { direction = world.sunlight }
  self.sun:set(Stage.SUN)
  for i, position in ipairs(world.lamps) do
    self.lamps[i] =
      cull.Light.omni { position = position, near = Stage.LAMP.near, range = Stage.LAMP.range }
  end
  return self
end

---Tells the scene where the moving objects are now.
function Stage:follow_world()
  for _, object in ipairs(self.world.objects) do
    if object.motion then
      self.scene:set_transform(object, object.transform)
    end
  end
end

return Stage
