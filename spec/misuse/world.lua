-- One object of each type, wired together, with ways to wreck them and then check them.
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local lists = require "spec.support.lists"

local at, cube = fixtures.at, fixtures.cube

local World = {}
World.__index = World

World.OWNERS = { "scene", "view", "shadows", "instances", "cells", "buffer", "wrapped", "mesh" }

-- `world.hook`, once set, runs inside every callback.
function World.new(index)
  local world = setmetatable({}, World)
  function world.callback()
    return not world.hook or world.hook()
  end
  world.box, world.sphere = cube(0, 0, -5, 9), cull.Sphere.new(0, 0, -5, 9)
  world.mesh = cull.Mesh.new { -1, -1, -5, 1, -1, -5, 0, 1, -5 }
  world.frustum = fixtures.camera()
  world.instances = fixtures.instances(
    { { 0, 0, -5 }, { 0, 0, -9 }, { 3, 0, -40 } },
    { extra = 1, lods = { 20 } }
  )
  world.cells = world.instances:partition { cell_size = 4 }
  world.scene = cull.Scene.new { index = index }
  world.scene:add_group "group"
  for item = 1, 6 do
    world.scene:add(item, cube(0, 0, -3 * item), { is_visible = item % 3 == 0 and world.callback })
  end
  world.scene:add(7, world.instances, { group = "group", lods = { 10 } })
  world.scene:set(2, { occluder = true, lod_sizes = { 0.2 } })
  world.scene:add_occluder("wall", world.mesh, { transform = at(0, 0, -6) })
  world.scene:set("group", { proxy = 5, proxy_distance = 30 })
  local callback = world.callback
  world.view = cull.View.new(world.scene, {
    occlusion = { resolution = 16 },
    filter = callback,
    policy = callback,
    on_enter = callback,
    on_leave = callback,
    on_lod = callback,
  })
  world.view:cull(fixtures.camera { far = 10, fov = 1 })
  world.shadows =
    cull.ShadowRenderer.new(world.scene, { filter = callback, sort = "near", receivers = true })
  world.omni = cull.Light.omni { position = { 0, 1, -5 }, range = 20 }
  world.spot =
    cull.Light.spot { position = { 0, 1, 0 }, direction = { 0, 0, -1 }, half_angle = 1, range = 20 }
  world.sun = cull.Light.directional { direction = { 1, -2, 0 }, cascades = 2 }
  world.shadows:cull(world.sun, world.view)
  world.buffer = cull.Buffer.from_string(("\1\0\0\0"):rep(64))
  world.wrapped = cull.Buffer.wrap(world.buffer:pointer(), 256, world.buffer)
  return world
end

-- Each frees or moves memory that a call in progress may be using.
World.SABOTAGE = {
  function(world)
    world.scene:clear()
  end,
  function(world)
    world.scene:remove(1)
    world.scene:remove(6)
    world.scene:remove "group"
  end,
  function(world)
    world.scene:remove_group "group"
    world.scene:remove "wall"
    world.scene:set(2, { occluder = false })
    world.shadows:set { buffers = true }
    world.view:set { occlusion = { resolution = 64 } }
    world.view:cull { world.frustum, world.frustum }
  end,
  function(world)
    for item = 100, 400 do
      world.scene:add(item, world.box)
    end
    world.scene:cull(world.frustum, world.buffer)
  end,
  function(world)
    for index = 1, 3 do
      world.instances:remove(index)
    end
  end,
  function(world)
    local transform = at(0, 0, -5)
    for _ = 1, 200 do
      world.instances:add(transform)
    end
    world.instances:cull(world.frustum, world.buffer)
  end,
  function(world)
    world.frustum:set_planes { { 0, 0, -1, 0 } }
    world.sun:set { cascades = 8 }
    world.view:set { sort = "key", on_enter = false }
  end,
  function(world)
    world:use()
  end,
  function(world)
    for _, name in ipairs(World.OWNERS) do
      world[name]:close()
    end
  end,
}
for _, name in ipairs(World.OWNERS) do
  table.insert(World.SABOTAGE, function(world)
    world[name]:close()
  end)
end

-- Takes a new object in the place of the world's own of that type.
function World:adopt(object)
  for _, name in ipairs {
    "frustum",
    "view",
    "shadows",
    "instances",
    "cells",
    "wrapped",
    "omni",
    "mesh",
  } do
    if debug.getmetatable(object) == debug.getmetatable(self[name]) then
      self[name] = object
    end
  end
end

local function try(object, method, ...)
  local ok, result = pcall(object[method], object, ...)
  return ok and result or nil
end

-- Reads everything. A wrecked object may refuse, but an open scene lists only its items, once each.
function World:use()
  self.hook = nil
  try(self.view, "stats")
  try(self.view, "levels")
  try(self.shadows, "explain", 4, self.sun, 1)
  try(self.shadows, "cull", self.sun, self.view)
  try(self.instances, "cull", self.view, self.buffer)
  try(self.view, "cull", self.frustum)
  for _, light in ipairs { self.omni, self.spot, self.sun } do
    try(self.shadows, "cull", light, self.frustum)
  end
  try(self.instances, "cull", self.frustum, self.wrapped)
  try(self.cells, "write", self.buffer)
  try(self.cells, "cull", self.frustum)
  try(self.wrapped, "string")
  try(self.mesh, "raycast", 0, 0, 0, 0, 0, -1)
  local items = try(self.scene, "items")
  if items then
    local held, found = lists.set(items), self.scene:query_aabb(fixtures.infinite_box())
    expect.that(#items == #self.scene, "%d items are listed, of %d", #items, #self.scene)
    for _, list in ipairs { found, try(self.scene, "cull", self.frustum) } do
      expect.items(
        lists.filter(list, function(item)
          return held[item]
        end),
        list
      )
    end
  end
end

return World
