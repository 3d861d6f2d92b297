-- Guards think only while they are on screen: a view's events wake them and put them to sleep.
--
--   examples/run examples/sleeping_ai.lua

local cull = require "cull"

local GUARDS, FRAMES = 200, 360
local BODY = cull.Aabb.from_center({ 0, 1, 0 }, { 0.4, 1, 0.4 })

local scene = cull.Scene.new()
for number = 1, GUARDS do
  local angle, radius = 2.4 * number, 5 + number / 2
  local guard = { x = radius * math.cos(angle), z = radius * math.sin(angle), steps = 0 }
  -- The margin wakes a guard just before it comes into view.
  scene:add(guard, BODY, { margin = 2, transform = cull.mat4.trs { guard.x, 0, guard.z } })
end

local awake, wakings, sleeps, thoughts = {}, 0, 0, 0

local view = cull.View.new(scene, {
  max_distance = 80,
  on_enter = function(guard)
    awake[guard], wakings = true, wakings + 1
  end,
  on_leave = function(guard)
    awake[guard], sleeps = nil, sleeps + 1
  end,
})

---@param guard { x: number, z: number, steps: integer }
local function think(guard)
  guard.steps, thoughts = guard.steps + 1, thoughts + 1
  scene:set_position(guard, guard.x + math.sin(guard.steps / 30), 0, guard.z)
end

local camera = cull.Frustum.perspective { fov = 1, aspect = 16 / 9, near = 0.1, far = 200 }
local visible = {}
for frame = 1, FRAMES do
  local heading = 2 * math.pi * frame / FRAMES
  local direction = { math.sin(heading), 0, -math.cos(heading) }
  view:cull(camera:set_perspective { direction = direction }, visible)
  for guard in pairs(awake) do
    think(guard)
  end
end

print(("The camera turned once among %d guards, in %d frames."):format(GUARDS, FRAMES))
print(("%d woke, %d fell asleep, and %d are on screen now."):format(wakings, sleeps, #visible))
print(("They thought %d times instead of %d."):format(thoughts, GUARDS * FRAMES))
