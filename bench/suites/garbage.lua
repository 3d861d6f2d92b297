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

local function measure_occlusion()
  local scene = scenes.of(world, nil, function(_, item)
    return (scenes.fixed(world, item)), { occluder = item % 10 == 0 }
  end)
  local view = cull.View.new(scene, { occlusion = true, sort = "size", max_count = 200 })
  local contender = subjects.view_into_table("view with occlusion and a budget", view, path)
  measure(contender.name, #path, contender.run)
  local shadows, sun = cull.ShadowRenderer.new(scene, { receivers = true }), scenes.sun(150)
  measure("cascades for that view", #path, function(frame)
    contender.run(frame)
    shadows:cull(sun, view)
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
measure_occlusion()
