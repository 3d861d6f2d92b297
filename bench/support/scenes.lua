-- Puts a world into cull. Box `i` becomes the integer item `i`.
local cull = require "cull"
local worlds = require "bench.support.worlds"

---@alias bench.Placement fun(world: bench.World, item: integer): cull.Aabb, table?

local scenes = {}

local box = cull.Aabb.empty()

scenes.CUBE = cull.Aabb.from_center(0, 0, 0, 1, 1, 1)

---Bounds in world space, with no transform.
---@type bench.Placement
function scenes.fixed(world, i)
  local x, y, z = world.x[i], world.y[i], world.z[i]
  return box:set_from_center(x, y, z, world.ex[i], world.ey[i], world.ez[i])
end

---Local bounds and a translation.
---@type bench.Placement
function scenes.movable(world, i)
  box:set_from_center(0, 0, 0, world.ex[i], world.ey[i], world.ez[i])
  return box, { transform = cull.mat4.trs({ world.x[i], world.y[i], world.z[i] }) }
end

---Local bounds and a transform that scales and rotates.
---@type bench.Placement
function scenes.turned(world, i)
  return scenes.CUBE, { transform = worlds.turned_matrix(world, i) }
end

---@param world bench.World
---@param index? "octree"|"flat" By default the library's own default.
---@param placement? bench.Placement By default `fixed`.
---@return cull.Scene
function scenes.of(world, index, placement)
  local scene, place = cull.Scene.new { index = index }, placement or scenes.fixed
  for item = 1, world.count do
    scene:add(item, place(world, item))
  end
  return scene
end

---@param world bench.World
---@return cull.Instances instances Of one cube, each under its `worlds.turned_matrix`.
function scenes.instances(world)
  local instances = cull.Instances.new(scenes.CUBE)
  for item = 1, world.count do
    instances:add(worlds.turned_matrix(world, item))
  end
  return instances
end

---@param distance? number
---@return cull.Light
function scenes.sun(distance)
  return cull.Light.directional { direction = { 1, -2, 0.5 }, cascades = 4, distance = distance }
end

local speck = cull.Frustum.orthographic { width = 1, height = 1, near = 1, far = 2 }
local scratch = cull.Buffer.new()

---A cull that sees almost nothing. After timed changes it brings any deferred work into the timing.
---@param culled cull.Scene|cull.Instances
function scenes.settle(culled)
  culled:cull(speck, scratch)
end

return scenes
