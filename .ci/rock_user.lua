-- A program that has no checkout to lean on: it reaches the C module and each Lua module.
local cull = require "cull"

local scene = cull.Scene.new()
scene:add("ahead", cull.Aabb.from_center({ 0, 0, -10 }, { 1, 1, 1 }))
scene:add("behind", cull.Aabb.from_center({ 0, 0, 10 }, { 1, 1, 1 }))

local camera = cull.Frustum.perspective { fov = 1, near = 1, far = 100 }
local view = cull.View.new(scene)
local visible, count = view:cull(camera)
assert(count == 1 and visible[1] == "ahead")
assert(tostring(view:explain("behind")):find("near"))

local lamp = cull.Light.omni { position = { 0, 0, 0 }, range = 20 }
assert(cull.ShadowRenderer.new(scene):cull(lamp)[5].casters[1] == "behind")
assert(require("cull.debug").svg({ scene = scene, view = view }):find("behind"))

local lua = jit and jit.version or _VERSION
print(("cull %s runs on %s with %s"):format(cull._VERSION, lua, cull.simd()))
