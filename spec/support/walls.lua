-- A wall across the view of fixtures.camera(), with a cube behind it.
local cull = require "cull"
local fixtures = require "spec.support.fixtures"
local lists = require "spec.support.lists"

local walls = {}

-- A part of the wall, or all of it.
function walls.slab(left, right, bottom, top)
  return cull.Aabb.from_min_max({ left or -5, bottom or -5, -10.1 }, { right or 5, top or 5, -9.9 })
end

-- The wall as two triangles whose front faces the eye.
function walls.quad(side)
  local corners = { { -5, -5, -10 }, { 5, -5, -10 }, { 5, 5, -10 }, { -5, 5, -10 } }
  return cull.Mesh.new(corners, { 1, 2, 3, 1, 3, 4 }, { side = side })
end

-- The items "wall" and "cube". `options` are the wall's.
function walls.scene(options, scene_options)
  local scene = fixtures.scene({ cube = { 0, 0, -20 } }, scene_options)
  return scene:add("wall", walls.slab(), lists.with({ occluder = true }, options))
end

function walls.view(scene, options)
  return cull.View.new(scene, lists.with({ occlusion = true }, options))
end

-- A view with occlusion, after its first cull.
function walls.culled_view(scene, options, camera)
  local view = walls.view(scene, options)
  view:cull(camera or fixtures.camera())
  return view
end

-- What such a view keeps, and the count.
function walls.kept(scene, options, camera)
  local items, count = walls.view(scene, options):cull(camera or fixtures.camera())
  return items, count
end

return walls
