-- Saves a scene and a flight as a game would, for the command `cull` to try policies on.
--
--   examples/run examples/snapshot.lua [FILE.glb]

local cull = require "cull"
local gltf = require "cull.gltf"

local FRAMES = 120

local town = require("examples.support.town").generate(0)
local scene = cull.Scene.new()
scene:add(
  "ground",
  cull.Aabb.from_min_max({ -290, -1, -225 }, { 290, 0, 225 }),
  { occluder = true }
)
for _, object in ipairs(town.objects) do
  scene:add(
    object.name,
    object.bounds,
    { transform = object.transform, occluder = object.occluder }
  )
end

local cameras = {}
for frame = 1, FRAMES do
  cameras[frame] = cull.Frustum.perspective(town.camera_at((frame - 1) / FRAMES))
end

assert(gltf.save(arg[1] or "town.glb", scene, cameras))
