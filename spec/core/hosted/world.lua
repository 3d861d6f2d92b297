-- One of each object that owns memory, built the same way every time, and ways to observe them.
local cull = require "cull"

local World = {}
World.__index = World

World.box = cull.Aabb.from_center({ 0, 0, 0 }, { 1, 1, 1 })
World.mesh = cull.Mesh.new({ -9, -9, 0, 9, -9, 0, 9, 9, 0, -9, 9, 0 }, { 1, 2, 3, 1, 3, 4 })
World.everywhere = World.box:expanded(math.huge)
World.camera = cull.Frustum.perspective { fov = 2, near = 0.1, far = 900, position = { 0, 9, 60 } }
World.narrow = cull.Frustum.perspective { fov = 0.1, near = 0.1, far = 50, position = { 4, 0, 40 } }

function World.keep()
  return true
end

-- Spells out any value, with keys in order.
function World.show(value)
  if type(value) ~= "table" then
    return type(value) == "function" and "function" or tostring(value)
  end
  local parts = {}
  for key, field in pairs(value) do
    parts[#parts + 1] = key .. "=" .. World.show(field)
  end
  table.sort(parts)
  return "{" .. table.concat(parts, ",") .. "}"
end

-- The order of a list is unspecified.
function World.set_of(list)
  local set = {}
  for _, item in ipairs(list) do
    set[item] = (set[item] or 0) + 1
  end
  return set
end

local function append(list, values)
  for _, value in ipairs(values) do
    list[#list + 1] = value
  end
end

local function fill(world, size)
  world.scene:add_group("group")
  world.scene:add("named", World.box, { occluder = World.mesh, margin = 8 })
  for item = 1, size do
    local transform = cull.mat4.trs { item % 8 * 4, 0, math.floor(item / 8) * -4 }
    world.scene:add(item, World.box, { transform = transform, group = item == 4 and "group" })
    world.instances:add(transform, { geometry = item % 2 + 1 })
    world.entered[item], world.items[item] = 0, item
    append(world.matrices, cull.mat4.trs({ item, 1, 2 }, { 0, 1, 0, 1 }))
    append(world.positions, { item, 3, 4 })
  end
end

-- Gives views and renderers a past, which the scene then leaves behind.
local function use(world)
  world.scene:set(2, { is_visible = World.keep, lods = { 30 } })
  world.view:cull(World.narrow)
  world.occluding:cull(World.narrow)
  world.occluding:stats()
  for _, light in pairs(world.lights) do
    light:set { layers = 2 }
    world.shadows:cull(light, World.narrow)
    light:set { layers = 1 }
  end
  world.scene:begin_frame()
end

function World.new(size, is_used)
  local entered = { named = 0 } -- has all its keys, so that the callbacks allocate nothing
  local scene = cull.Scene.new()
  local world = setmetatable({
    scene = scene,
    is_used = is_used,
    entered = entered,
    view = cull.View.new(scene, {
      on_enter = function(item)
        entered[item] = (entered[item] or 0) + 1
      end,
      on_leave = function(item)
        entered[item] = entered[item] - 1
      end,
    }),
    occluding = cull.View.new(scene, { occlusion = { resolution = 32 }, mark_visible = false }),
    shadows = cull.ShadowRenderer.new(scene, { sort = "near" }),
    tight_shadows = cull.ShadowRenderer.new(scene, { receivers = true }),
    lights = {
      omni = cull.Light.omni { position = { 3, 3, -3 }, range = 50 },
      spot = cull.Light.spot {
        position = { 0, 30, 0 },
        direction = { 0, -1, 0 },
        half_angle = 1,
        range = 50,
      },
      sun = cull.Light.directional { direction = { 1, -2, 0.5 }, cascades = 2 },
    },
    instances = cull.Instances.new({ World.box, World.box }, { lods = { 65 }, extra = 1 }),
    buffer = cull.Buffer.from_string("abc"),
    out = cull.Buffer.new(),
    items = {},
    positions = {},
    matrices = {},
  }, World)
  fill(world, size)
  world.cells = world.instances:partition { cell_size = 8 }
  world.long_list = world.occluding:cull(World.camera)
  world.occluding:stats() -- The first call counts, in the scene as it is then.
  if is_used then
    use(world)
  end
  return world
end

-- All that can be read without changing anything.
function World:state()
  local scene, items = self.scene, {}
  for _, item in ipairs(scene:items()) do
    local bounds = item ~= "group" and item ~= "new group" and scene:world_bounds(item)
    items[item] = { scene:get(item), bounds, scene:visible_this_frame(item) }
  end
  local records = cull.Buffer.new()
  self.instances:cull(World.camera, records, { sort = "near" })
  return World.show {
    #scene,
    items,
    World.set_of(scene:query_aabb(World.everywhere)),
    #self.instances,
    self.instances:bounds(),
    records:string(),
    self.buffer:string(),
    self.occluding:get(),
    self.occluding:stats(),
    (self.occluding:distances()),
    self.shadows:get(),
    (pcall(self.cells.cell_size, self.cells)),
  }
end

local function contents(passes)
  local list = {}
  for i, pass in ipairs(passes) do
    list[i] = { World.set_of(pass.casters), pass.count, pass.view, pass.projection, pass.lods }
  end
  return list
end

-- For a light's first cull since `use`: a pass with casters must say that it changed.
function World.changed_passes(passes)
  for _, pass in ipairs(passes) do
    assert(pass.changed or pass.count == 0, "a change went unreported")
  end
  return contents(passes)
end

-- A call's result, the state that it left, and what a further frame gives.
function World:outcome(call, result)
  local frame = { World.show(call.read and call.read(result) or result), self:state() }
  frame.visible, frame.entered = World.set_of(self.view:cull(World.camera)), self.entered
  for name, light in pairs(self.lights) do
    frame[name] = contents(self.shadows:cull(light, World.camera))
  end
  return World.show(frame)
end

return World
