-- The Amazon Lumberyard Bistro, from the folder that CULL_REFERENCE_DATA names.
local cull = require "cull"

local bistro = {}

---@param camera table
---@return cull.Frustum
local function frustum_of(camera)
  local m = camera.world
  return cull.Frustum.perspective {
    position = { m[13], m[14], m[15] },
    direction = { -m[9], -m[10], -m[11] },
    up = { m[5], m[6], m[7] },
    fov = camera.yfov,
    aspect = camera.aspect,
    near = camera.near,
    far = camera.far,
  }
end

---@param folder string
---@return cull.Scene
---@return cull.Frustum camera The level's own.
function bistro.load(folder)
  local level, scene = dofile(folder .. "/bistro.lua"), cull.Scene.new()
  for item, object in ipairs(level.objects) do
    scene:add(item, cull.Aabb.from_min_max(object.min, object.max), { transform = object.matrix })
  end
  return scene, frustum_of(level.cameras[1])
end

return bistro
