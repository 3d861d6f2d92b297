-- The calls that allocate, each on a world. `read` puts a result into a form that can be compared.
local World = require "hosted.world"
local cull = require "cull"

local box, camera, set_of = World.box, World.camera, World.set_of
local module_file = package.cpath:gsub("%?", "cull/core") -- CTest gives it a single template
local open_module = assert(package.loadlib(module_file, "luaopen_cull_core"))

local TURNED = cull.mat4.trs({ 1, 2, 3 }, { 0, 1, 0, 1 })
local ORIGIN, ALONG_X = { -5, 0, 0 }, { 1, 0, 0 }
local SPHERE = cull.Sphere.new({ 0, 0, 0 }, 20)
local BESIDE_THE_NAMED = cull.Aabb.from_min_max({ 10, -9, -99 }, { 99, 9, 9 })
local STEREO = { camera, World.narrow }
local IN_GROUP = { group = "group" }
local FILTERED = { filter = World.keep }
local QUERY = { filter = World.keep, sort = "far", exact = true }
local EVERY_OPTION = {
  transform = TURNED,
  margin = 9,
  group = "group",
  is_visible = World.keep,
  lods = { 10, 20 },
  min_distance = 1,
  occluder = World.mesh,
}
local BY_SIZE = { lod_sizes = { 0.1, 0.01 }, occluder = true }
local EACH_OCCLUDES = { occluder = { box, false } }
local STAND_IN = { proxy = 3, proxy_distance = 10 }
local BUDGET = { sort = "size", max_count = 3, measure = "bounds" }
local SHAPES = { shapes = true, filter = World.keep }
local EVERY_POLICY = { policy = World.keep, on_lod = World.keep, sort = "size", max_count = 3 }
local TRIANGLE = { 0, 0, 0, 1, 0, 0, 0, 1, 0 }

local calls = {}

local function call(name, run, read)
  calls[#calls + 1] = { name = name, run = run, read = read }
end

-- stylua: ignore start
call("opening the module", function() return open_module() end, type)
call("Scene.new", function() return cull.Scene.new() end)
call("Scene.new with capacity", function() return cull.Scene.new { capacity = 200 } end)
call("scene:shrink", function(w) return w.scene:shrink() end)
call("scene:add of an integer", function(w) return w.scene:add(1000, box, EVERY_OPTION) end)
call("scene:add of a string", function(w) return w.scene:add("new", box) end)
call("scene:add of instances", function(w) return w.scene:add("batch", w.instances) end)
call("scene:add of instances that occlude", function(w)
  return w.scene:add("batch", w.instances, EACH_OCCLUDES)
end)
call("scene:add_group", function(w) return w.scene:add_group("new group", IN_GROUP) end)
call("scene:add_occluder", function(w)
  return w.scene:add_occluder("wall", World.mesh, IN_GROUP)
end)
call("scene:set of an occluder and sizes", function(w) return w.scene:set(1, BY_SIZE) end)
call("scene:set of a proxy", function(w) return w.scene:set("group", STAND_IN) end)
call("scene:get of an occluder", function(w) return w.scene:get("named") end)
call("scene:set", function(w) return w.scene:set(1, EVERY_OPTION) end)
call("scene:get", function(w) return w.scene:get(2) end)
call("scene:set_bounds", function(w) return w.scene:set_bounds(1, w.instances) end)
call("scene:set_transform", function(w) return w.scene:set_transform(1, TURNED) end)
call("scene:set_transform of a group", function(w)
  return w.scene:set_transform("group", TURNED)
end)
call("scene:add_group with a transform", function(w)
  return w.scene:add_group("new group", { transform = TURNED })
end)
call("scene:world_transform", function(w) return w.scene:world_transform(4) end)
call("scene:set_positions", function(w) return w.scene:set_positions(w.items, w.positions) end)
call("scene:set_transforms", function(w) return w.scene:set_transforms(w.items, w.matrices) end)
call("scene:remove", function(w) return w.scene:remove("named") end)
call("scene:remove_group", function(w) return w.scene:remove_group("group") end)
call("scene:members", function(w) return w.scene:members("group") end, set_of)
call("scene:clear", function(w) return w.scene:clear() end)
call("scene:items", function(w) return w.scene:items() end, set_of)
call("scene:begin_frame", function(w) return w.scene:begin_frame() end)
call("scene:cull", function(w) return w.scene:cull(camera) end, set_of)
call("scene:cull with a query", function(w) return w.scene:cull(STEREO, nil, QUERY) end, set_of)
call("scene:cull with a budget", function(w) return w.scene:cull(camera, nil, BUDGET) end)
call("scene:query_aabb into a Buffer", function(w)
  return w.scene:query_aabb(BESIDE_THE_NAMED, w.out)
end)
call("scene:query_sphere", function(w)
  return w.scene:query_sphere(SPHERE, nil, SHAPES)
end, set_of)
call("scene:raycast", function(w) return w.scene:raycast(ORIGIN, ALONG_X, FILTERED) end)
call("scene:raycast_all", function(w) return w.scene:raycast_all(ORIGIN, ALONG_X) end)
call("scene:nearest", function(w) return w.scene:nearest(ORIGIN, 3, nil, SHAPES) end)
call("scene:line_of_sight", function(w)
  return select(2, w.scene:line_of_sight(0, 0, 5, 0, 0, -5, FILTERED))
end)
call("Mesh.new", function() return cull.Mesh.new(TRIANGLE) end)
call("View.new", function(w) return cull.View.new(w.scene, QUERY) end)
call("view:set", function(w) return w.view:set(QUERY) end)
call("view:cull", function(w) return w.view:cull(camera) end, set_of)
call("view:explain", function(w) return w.is_used and w.view:explain(2) end)
call("view:get", function(w) return w.occluding:get() end)
call("view:cull with occlusion", function(w)
  return w.occluding:cull(STEREO, w.long_list)
end, set_of)
call("view:cull with policies", function(w)
  return cull.View.new(w.scene, EVERY_POLICY):cull(camera)
end)
call("view:explain with occlusion", function(w) return w.occluding:explain(4) end)
call("view:stats", function(w) return w.occluding:stats() end)
call("view:depth", function(w) return w.occluding:depth(w.out) end)
call("view:distances", function(w) return w.occluding:distances() end)
call("view:screen_sizes", function(w) return w.occluding:screen_sizes() end)
call("view:levels into a Buffer", function(w) return w.occluding:levels(w.out) end)
call("ShadowRenderer.new", function(w) return cull.ShadowRenderer.new(w.scene, FILTERED) end)
call("shadows:cull of an omni light", function(w)
  return w.shadows:cull(w.lights.omni)
end, World.changed_passes)
call("shadows:cull of a spot", function(w)
  return w.shadows:cull(w.lights.spot)
end, World.changed_passes)
call("shadows:cull of cascades", function(w)
  return w.shadows:cull(w.lights.sun, camera)
end, World.changed_passes)
for _, name in ipairs { "omni", "spot", "sun" } do
  call("shadows:cull of the " .. name .. " for a view", function(w)
    return w.tight_shadows:cull(w.lights[name], w.occluding)
  end, World.changed_passes)
end
call("shadows:set", function(w) return w.shadows:set(FILTERED) end)
call("shadows:get", function(w) return w.shadows:get() end)
call("shadows:explain", function(w) return w.is_used and w.shadows:explain(2, w.lights.sun, 1) end)
call("shadows:visible_lights", function(w)
  return w.shadows:visible_lights({ w.lights.omni, w.lights.sun }, camera)
end)
call("Instances.new", function() return cull.Instances.new({ box, SPHERE }, { lods = { 5 } }) end)
call("Instances.new with capacity", function()
  return cull.Instances.new(box, { capacity = 200 })
end)
call("instances:explain", function(w) return w.instances:explain(1, w.occluding) end)
call("instances:shrink", function(w) return w.instances:shrink() end)
call("instances:add", function(w) return w.instances:add(TURNED, { data = { 7 } }) end)
call("instances:set", function(w) return w.instances:set(1, { data = { 7 }, geometry = 1 }) end)
call("instances:get", function(w) return w.instances:get(1) end)
call("instances:set_transforms", function(w)
  return w.instances:set_transforms(w.items, w.matrices)
end)
call("instances:cull", function(w) return select(2, w.instances:cull(camera, w.out, QUERY)) end)
call("instances:cull for a view", function(w)
  return select(2, w.instances:cull(w.occluding, w.out, BUDGET))
end)
call("instances:raycast_all", function(w)
  return w.instances:raycast_all(ORIGIN, ALONG_X, nil, FILTERED)
end)
call("instances:partition", function(w)
  return w.instances:partition { max_draws = 12, camera = camera }
end)
call("cells:write", function(w) return w.cells:write(w.buffer) end)
call("cells:cull", function(w) return select(2, w.cells:cull(camera)) end)
call("cells:cull for a view", function(w) return select(2, w.cells:cull(w.occluding)) end)
call("Buffer.new", function() return cull.Buffer.new(100) end)
call("Buffer.from_string", function() return cull.Buffer.from_string("abcd") end)
call("Buffer.wrap", function(w) return cull.Buffer.wrap(w.buffer:pointer(), 2, w.buffer) end)
call("buffer:string", function(w) return w.buffer:string() end)
-- stylua: ignore end

return calls
