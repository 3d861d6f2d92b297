-- The world as cull knows it: a scene, a batch of trees, a view, and the lights.
local cull = require "cull"

---@class village.Stage
---@field world village.World
---@field scene cull.Scene its items are the world's objects, flowers and joints, and `forest`
---@field forest cull.Instances
---@field view cull.View the camera's; its latest cull also serves the trees, lamps and shadows
---@field sun cull.Light
---@field lamps cull.Light[]
---@field shadows cull.ShadowRenderer
local Stage = {
  SUN = { cascades = 4, resolution = 2048, distance = 260, lambda = 0.6 },
  -- The lantern round each light is nearer than `near`, and so casts no shadow.
  LAMP = { near = 0.4, range = 15 },
  -- A flower is dropped at `distance`, and fades over that last share of the way.
  FLOWERS = { distance = 70, fade = 0.3 },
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
  for _, joint in ipairs(world.joints) do
    scene:add_group(joint, { transform = joint.transform })
  end
  for order, object in ipairs(world.objects) do
    scene:add(object, object.model.bounds, {
      transform = object.transform,
      group = object.joint,
      occluder = object.model.occluder,
      margin = FILTER_REACH,
      sort_key = order,
    })
  end
  scene:add(forest, forest, { sort_key = #world.objects + 1 })
  for i, flower in ipairs(world.flowers) do
    scene:add(flower, flower.model.bounds, {
      transform = flower.transform,
      max_distance = Stage.FLOWERS.distance,
      cast_shadows = false,
      sort_key = #world.objects + 1 + i,
    })
  end
  return scene
end

---@param world village.World
---@return village.Stage
function Stage.new(world)
  local self = setmetatable({ world = world, forest = new_forest(world), lamps = {} }, Stage)
  self.scene = new_scene(world, self.forest)
  -- Drawing in the world's order settles ties in depth the same way with and without culling.
  self.view = cull.View.new(self.scene, { sort = "key", fade = Stage.FLOWERS.fade })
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
  self:follow_joints()
  for _, object in ipairs(self.world.objects) do
    if object.motion then
      self.scene:set_transform(object, object.transform)
    end
  end
end

---A joint is a group, so one call moves all that is on it.
function Stage:follow_joints()
  for _, joint in ipairs(self.world.joints) do
    self.scene:set_transform(joint, joint.transform)
  end
end

local product = {}

---@param object village.Object
---@return number[] transform good until the next call
function Stage:world_transform(object)
  if not object.joint then
    return object.transform
  end
  self.scene:world_transform(object, product)
  return product
end

---What `view:fades` says of a flower, worked out by hand for drawing without a cull.
---@param flower village.Object
---@param eye number[]
---@return number
function Stage.fade_without_culling(flower, eye)
  local box = flower.model.bounds:bounds()
  local low, high, sum = { box:min() }, { box:max() }, 0
  for axis = 1, 3 do
    local along = eye[axis] - flower.transform[12 + axis]
    sum = sum + math.max(low[axis] - along, along - high[axis], 0) ^ 2
  end
  return 1 - (1 - math.sqrt(sum) / Stage.FLOWERS.distance) / Stage.FLOWERS.fade
end

---@class village.Pick
---@field model village.Model
---@field transform number[]
---@field distance number

---What a ray meets first. `shapes` tests triangles, so it passes between the sails and the posts of
---a fence, where it would meet their boxes.
---@param origin number[]
---@param direction number[]
---@return village.Pick?
function Stage:pick(origin, direction)
  local function is_object(item)
    return item ~= self.forest
  end
  local object, distance =
    self.scene:raycast(origin, direction, { shapes = true, filter = is_object })
  local index, tree_distance =
    self.forest:raycast(origin, direction, { shapes = true, max_distance = distance })
  if index then
    local tree = self.world.trees[index]
    return {
      model = self.world.species[tree.species],
      transform = tree.transform,
      distance = tree_distance,
    }
  end
  local transform = object and self.scene:world_transform(object)
  return object and { model = object.model, transform = transform, distance = distance }
end

return Stage
