-- Digging a tunnel through chunks of voxels. The rock hides every chunk that the tunnel has not
-- reached, with an occluder made from each chunk's own voxels.
--
--   examples/run examples/caves.lua

local cull = require "cull"

local CHUNKS, EDGE = 8, 16
local SIZE = { size = { EDGE, EDGE, EDGE } }
local CHUNK = cull.Aabb.from_min_max({ 0, 0, 0 }, { EDGE, EDGE, EDGE })

local scene, voxels = cull.Scene.new(), {}
for chunk = 0, CHUNKS * CHUNKS * CHUNKS - 1 do
  local x, y, z =
    chunk % CHUNKS, math.floor(chunk / CHUNKS) % CHUNKS, math.floor(chunk / CHUNKS ^ 2)
  voxels[chunk] = ("\1"):rep(EDGE * EDGE * EDGE)
  scene:add(chunk, CHUNK, {
    transform = cull.mat4.trs { x * EDGE, y * EDGE, z * EDGE },
    occluder = cull.Mesh.from_voxels(voxels[chunk], SIZE),
  })
end

---@param x integer
---@param y integer
---@param z integer
local function dig(x, y, z)
  local chunk = math.floor(x / EDGE)
    + CHUNKS * (math.floor(y / EDGE) + CHUNKS * math.floor(z / EDGE))
  local at = x % EDGE + EDGE * (y % EDGE + EDGE * (z % EDGE))
  voxels[chunk] = voxels[chunk]:sub(1, at) .. "\0" .. voxels[chunk]:sub(at + 2)
  scene:set(chunk, { occluder = cull.Mesh.from_voxels(voxels[chunk], SIZE) })
end

local view = cull.View.new(scene, { occlusion = true })
local eye = { 72.5, 72.5, 127.5 }
local camera =
  cull.Frustum.perspective { position = eye, fov = 1, aspect = 16 / 9, near = 0.1, far = 500 }

print "voxels dug  chunks in the frustum  not hidden"
for dug = 1, 120 do
  dig(72, 72, 128 - dug)
  if dug % 24 == 0 then
    print(("%10d  %21d  %10d"):format(dug, #scene:cull(camera), #view:cull(camera)))
  end
end
