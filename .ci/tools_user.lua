-- What a user of the rock cull-tools would do first: save a snapshot, to the file given.
local cull = require "cull"
local gltf = require "cull.gltf"

local scene = cull.Scene.new()
scene:add("wall", cull.Aabb.from_center({ 0, 0, -5 }, { 4, 3, 0.2 }), { occluder = true })
scene:add("crate", cull.Aabb.from_center({ 0, 0, -10 }, { 1, 1, 1 }))
local camera = cull.Frustum.perspective { fov = 1, aspect = 16 / 9, near = 0.1, far = 100 }
assert(gltf.save(arg[1], scene, { camera, camera }))
assert(gltf.load(arg[1]).names[2] == "crate")
