-- Fog of war as a callback: an enemy is drawn only while a scout is near it.
--
--   examples/run examples/fog_of_war.lua

local cull = require "cull"

local SIGHT = 12
local UNIT = cull.Aabb.from_center({ 0, 1, 0 }, { 0.5, 1, 0.5 })

local scene = cull.Scene.new()
local sight = cull.Sphere.new({ 0, 0, 0 }, SIGHT)
local bounds = cull.Aabb.empty()

---Returning true would keep the enemy even off screen; nil leaves it to the camera.
---@type cull.IsVisible
local function unless_in_fog(enemy)
  if not sight:intersects_aabb(scene:world_bounds(enemy, bounds)) then
    return false
  end
end

scene:add("scout", UNIT)
for enemy, x in pairs { archer = -20, knight = 0, catapult = 8, dragon = 60 } do
  scene:add(enemy, UNIT, { transform = cull.mat4.trs { x, 0, -5 }, is_visible = unless_in_fog })
end

local camera = cull.Frustum.orthographic {
  position = { 0, 50, 0 },
  direction = { 0, -1, 0 },
  width = 80,
  height = 80,
  near = 1,
  far = 100,
}
local view = cull.View.new(scene)

for _, x in ipairs { -35, -20, 0, 55 } do
  scene:set_position("scout", x, 0, 0)
  sight:set(x, 0, 0, SIGHT)
  local visible = view:cull(camera)
  table.sort(visible)
  print(("scout at %d: %s"):format(x, #visible > 0 and table.concat(visible, ", ") or "nothing"))
end

print(("knight: %s"):format(view:explain("knight").reason)) -- On screen, but in the fog.
print(("dragon: %s"):format(view:explain("dragon").reason)) -- Scouted, but off screen.
