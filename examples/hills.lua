-- A forest on hills that hide most of it, with an occluder made from the heights alone.
--
--   examples/run examples/hills.lua

local cull = require "cull"

local SAMPLES, SPACING = 257, 2

---@param x number
---@param z number
---@return number
local function height_at(x, z)
  return 14 * math.sin(x / 37) * math.cos(z / 45) + 3 * math.sin(x / 11 + z / 13)
end

local heights = {}
for row = 0, SAMPLES - 1 do
  for column = 0, SAMPLES - 1 do
    heights[#heights + 1] = height_at(column * SPACING, row * SPACING)
  end
end
local ground = cull.Mesh.from_heights(heights, { columns = SAMPLES, spacing = SPACING })
local scene = cull.Scene.new()
scene:add_occluder("ground", ground)

local trees = cull.Instances.new(cull.Aabb.from_min_max({ -1, 0, -1 }, { 1, 6, 1 }))
for x = 2, 510, 4 do
  for z = 2, 510, 4 do
    trees:add(cull.mat4.trs { x, height_at(x, z), z })
  end
end

local view, records = cull.View.new(scene, { occlusion = true }), cull.Buffer.new()
local camera = cull.Frustum.perspective { fov = 1, aspect = 16 / 9, near = 0.1, far = 800 }

print(("%d trees, on ground that %d triangles stand for"):format(#trees, #ground))
print "eye height  in the frustum  not hidden"
for _, above in ipairs { 1.7, 15, 60 } do
  camera:set_perspective { position = { 256, height_at(256, 500) + above, 500 } }
  view:cull(camera)
  local in_frustum = trees:cull(camera, records)
  print(("%10.1f  %14d  %10d"):format(above, in_frustum, (trees:cull(view, records))))
end
