-- The host's script. No file of cull's is installed: `require` finds it inside the program.
local cull = require "cull"

local scene = cull.Scene.new()
scene:add("tower", cull.Aabb.from_center({ 0, 0, -20 }, { 2, 10, 2 }))
scene:add("well", cull.Aabb.from_center({ 20, 0, 0 }, { 1, 1, 1 }))

local camera = cull.Frustum.perspective { fov = 1, aspect = 16 / 9, near = 0.1, far = 100 }
for _, look in ipairs { { "north", { 0, 0, -1 } }, { "east", { 1, 0, 0 } } } do
  camera:set_perspective { direction = look[2] }
  print(("Looking %s: %s"):format(look[1], table.concat(scene:cull(camera), ", ")))
end
