-- What a steady frame allocates, on the Lua heap or straight from the state's allocator.
local native = require "bench.support.native"

native.allocated() -- Starts counting before cull can take note of the allocator.

local Policy = require "bench.support.policy"
local cameras = require "bench.support.cameras"
local cull = require "cull"
local omni_scene = require "bench.support.omni_scene"
local report = require "bench.support.report"
local scenes = require "bench.support.scenes"
local subjects = require "bench.support.subjects"
local worlds = require "bench.support.worlds"

local WARMING_CYCLES, MEASURED_CYCLES = 3, 5
local GROUP_SIZE = 100

---@param run fun(frame: integer): any
---@param frame_count integer
---@return number heap
---@return number requested
local function allocated_by(run, frame_count)
  local heap, requested = collectgarbage("count"), native.allocated()
  for frame = 1, frame_count do
    run(frame)
  end
  return (collectgarbage("count") - heap) * 1024, native.allocated() - requested
end

---@param case string
---@param frame_count integer
---@param run fun(frame: integer): any
local function measure(case, frame_count, run)
  local bytes = 0
  -- A collection would hide growth, and would shrink the stack that the first frames have grown.
  collectgarbage("stop")
  for cycle = 1, WARMING_CYCLES + MEASURED_CYCLES do
    local cycle_bytes = math.max(allocated_by(run, frame_count))
    bytes = bytes + (cycle > WARMING_CYCLES and cycle_bytes or 0)
  end
  collectgarbage("restart")
  report.bytes(case, bytes / (MEASURED_CYCLES * frame_count), { target = 0 })
end

local world = worlds.uniform(10000)
local lens = cameras.lenses(world)[2]
local path = cameras.jumping(lens)

---@param index "octree"|"flat"
local function measure_scene(index)
  local scene, out, query = scenes.of(world, index), {}, { sort = "near", exact = true }
  measure(index .. ": cull into a table", #path, subjects.into_table(scene, path).run)
  measure(index .. ": cull into a Buffer", #path, subjects.into_buffer(scene, path).run)
  measure(index .. ": cull, exact and sorted", #path, function(frame)
    scene:cull(path[frame], out, query)
  end)
  for _, moving in ipairs { "lights", "casters" } do
    local subject, frames = omni_scene.new { range = 40, index = index, moving = moving }
    measure(("%s: omni lights, moving %s"):format(index, moving), #frames, subject.run)
  end
end

local function measure_cascades()
  local shadows = cull.ShadowRenderer.new(scenes.of(world), { receivers = true })
  local sun = scenes.sun(150)
  measure("cascades with receivers", #path, function(frame)
    shadows:cull(sun, path[frame])
  end)
end

local function ignore() end

---A tenth of the items are occluders, and every hundred form a group with a proxy.
---@return cull.Scene
local function furnished_scene()
  local scene = cull.Scene.new()
  local wall = cull.Mesh.new({ -2, -2, 0, 2, -2, 0, 0, 2, 0 }, nil, { side = "both" })
  scene:add_group "all"
  for item = 1, world.count do
    local group, is_proxy = world.count + math.ceil(item / GROUP_SIZE), item % GROUP_SIZE == 1
    local bounds, options = scenes.movable(world, item)
    options.group, options.occluder = is_proxy and "all" or group, item % 10 == 0
    options.lod_sizes, options.min_distance = { 0.1, 0.02 }, 2
    scene:add(item, item % 20 == 0 and wall or bounds, options)
    if is_proxy then
      scene:add_group(group, { group = "all", proxy = item, proxy_distance = lens.far })
    end
  end
  return scene
end

---@param scene cull.Scene
local function measure_policies(scene)
  local view, out, column = cull.View.new(scene), {}, cull.Buffer.new()
  view:set { sort = "size", max_count = 200, measure = "bounds", group = "all" }
  view:set { limit_hysteresis = 0.1, distance_scale = 1.1, policy = ignore, on_lod = ignore }
  local distances, sizes = {}, {}
  measure("view with a budget, proxies, a policy and its lists", #path, function(frame)
    view:cull(path[frame], out)
    view:distances(distances)
    view:screen_sizes(sizes)
    view:levels(column)
  end)
  local opening, narrowed = { { -9, 0, 0 }, { 9, 0, 0 }, { 0, 30, 0 } }, cameras.jumping(lens)[1]
  measure("cull through a portal", #path, function(frame)
    if path[frame]:through(opening, narrowed) then
      scene:cull(narrowed, out)
    end
  end)
end

---@param scene cull.Scene
local function measure_occlusion(scene)
  local view, out, depths = cull.View.new(scene, { occlusion = true }), {}, cull.Buffer.new()
  local function with_view(case, run)
    measure(case, #path, function(frame)
      view:cull(path[frame], out)
      run()
    end)
  end
  with_view("view with occlusion, its depths and sees", function()
    view:depth(depths)
    view:sees(scenes.CUBE)
  end)
  local lamps, seen = { cull.Light.omni { position = { 0, 10, 0 }, range = 60 } }, {}
  local sun = scenes.sun(150)
  for _, buffers in ipairs { false, true } do
    local options = { receivers = true, min_screen_size = 0.002, buffers = buffers }
    local shadows = cull.ShadowRenderer.new(scene, options)
    with_view("shadows for that view, into " .. (buffers and "Buffers" or "tables"), function()
      shadows:visible_lights(lamps, view, seen)
      shadows:cull(lamps[1], view)
      shadows:cull(sun, view)
    end)
  end
  local instances, records, from_view = scenes.instances(world), cull.Buffer.new(), { eye = view }
  local cells = instances:partition { cell_size = 50 }
  with_view("instances and cells for that view", function()
    instances:cull(view, records)
    instances:cull(path[1], records, from_view)
    cells:cull(view)
  end)
end

---@param scene cull.Scene
local function measure_game_logic(scene)
  local out, distances, shapes, sphere = {}, {}, { shapes = true }, cull.Sphere.new(0, 0, 0, 1)
  measure("rays, overlaps, nearest, sight lines and members", #path, function(frame)
    local x, y, z = path[frame]:eye()
    assert(x and y and z)
    scene:raycast(x, y, z, 1, -0.02, 0.3, shapes)
    scene:raycast_all(x, y, z, 1, -0.02, 0.3, out, shapes, distances)
    scene:query_sphere(sphere:set(x, y, z, 30), out, shapes)
    scene:nearest(x, y, z, 4, out, shapes, distances)
    scene:line_of_sight(x, y, z, x + 200, 5, z)
    scene:members(world.count + frame, out)
  end)
  measure("moving an occluder, and shifting the origin", 2, function(frame)
    scene:set_position(10, frame, 0, 0)
    scene:translate(frame == 1 and 100 or -100, 0, 0)
  end)
end

local function measure_instances()
  local instances, buffer = scenes.instances(world), cull.Buffer.new()
  measure("instances, culled and packed", #path, function(frame)
    instances:cull(path[frame], buffer)
  end)
end

if jit then
  jit.off() -- The compiler keeps its traces on the heap.
end
report.section("Allocation in a steady frame, on " .. (jit and "LuaJIT" or _VERSION))
measure_scene "octree"
measure_scene "flat"
measure_cascades()
measure(
  "view with levels, limits and events",
  #path,
  Policy.new(world, lens):contender("view", path).run
)
measure_instances()
local furnished = furnished_scene()
measure_policies(furnished)
measure_occlusion(furnished)
measure_game_logic(furnished)
