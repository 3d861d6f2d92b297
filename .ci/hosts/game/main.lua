-- A LÖVE game with nothing but the bundle's folder. Its threads race it to load the library.
package.cpath = ""

local SCRIPT = [[
  local cull = require "libs.cull"
  local scene = cull.Scene.new()
  scene:add("ahead", cull.Aabb.from_center({ 0, 0, -10 }, { 1, 1, 1 }))
  scene:add("behind", cull.Aabb.from_center({ 0, 0, 10 }, { 1, 1, 1 }))
  local camera = cull.Frustum.perspective { fov = 1, near = 1, far = 100 }
  assert(table.concat((scene:cull(camera))) == "ahead")
  assert(require("libs.cull.debug").svg({ scene = scene, camera = camera }):find "behind")
  assert(select(2, pcall(require("libs.cull.love").mesh, scene)):find "newMesh")
]]

local threads = {}
for i = 1, 3 do
  threads[i] = love.thread.newThread(SCRIPT)
  threads[i]:start()
end
assert(load(SCRIPT))()
for _, thread in ipairs(threads) do
  thread:wait()
  assert(not thread:getError(), thread:getError())
end

print(love.filesystem.isFused() and "fused" or "not fused")
love.event.quit()
