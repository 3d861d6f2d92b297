-- Occluders made from heights and from voxels: what they keep and lose, by Embree's rays.
local agreement = require "bench.support.agreement"
local cull = require "cull"
local embree = require "bench.peers.embree"
local ground = require "bench.support.ground"
local harness = require "bench.support.harness"
local native = require "bench.support.native"
local random = require "bench.support.random"
local report = require "bench.support.report"
local sightings = require "bench.support.sightings"
local subjects = require "bench.support.subjects"

local SOURCES = "bench/support/ground.lua bench/suites/ground.lua"
local IDENTITY = cull.mat4.trs { 0, 0, 0 }

---@param case string
---@param pictures bench.Sighting[]
---@param kept_by fun(frame: integer): integer[]
---@param goals bench.Goals
local function report_kept(case, pictures, kept_by, goals)
  local seen, kept, lost = 0, 0, 0
  for frame, picture in ipairs(pictures) do
    local list = kept_by(frame)
    seen, kept = seen + #picture.seen, kept + #list
    lost = lost + #agreement.missing(picture.seen, list)
  end
  report.times(case .. " kept, over those really seen", kept / seen, goals)
  report.amount(case .. " really seen", seen / #pictures)
  report.amount(case .. " lost, by all cameras", lost, { target = 0 })
end

local function hills()
  local columns, between = 1025, random.new(9)
  local heights = ground.hills(columns, 256, 60)
  local function spot(margin, above)
    local x, z =
      math.floor(between(margin, 1024 - margin)), math.floor(between(margin, 1024 - margin))
    return { x, heights[z * columns + x + 1] + above, z }
  end
  local shots, cameras = ground.shots(between, 0, function()
    return spot(200, 1.7)
  end)
  local trees, places = cull.Instances.new(cull.Aabb.from_min_max(-1, 0, -1, 1, 6, 1)), {}
  for i = 1, 50000 do
    places[i] = cull.mat4.trs(spot(1, 0))
    trees:add(places[i])
  end
  local pictures = sightings.kept("hills", SOURCES, function()
    local corners =
      { -1, 0, -1, 1, 0, -1, -1, 6, -1, 1, 6, -1, -1, 0, 1, 1, 0, 1, -1, 6, 1, 1, 6, 1 }
    local box =
      { 0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5, 2, 6, 3, 3, 6, 7 }
    return embree.sightings_of_shapes(function(add)
      for _, place in ipairs(places) do
        add(false, place, native.pack("float32", corners), native.pack("uint32", box))
      end
      add(true, IDENTITY, ground.triangles(heights, columns))
    end, shots, 720)
  end)
  for _, picture in ipairs(pictures) do
    picture.seen = agreement.missing(picture.seen, { #places + 1 }) -- The ground itself.
  end

  local scene, buffer, as_indices = cull.Scene.new(), cull.Buffer.new(), { format = "index" }
  scene:add_occluder(0, cull.Mesh.from_heights(heights, { columns = columns }))
  local view = cull.View.new(scene, { occlusion = true })
  local function run(frame)
    view:cull(cameras[frame], buffer)
    return (trees:cull(view, buffer, as_indices))
  end
  report_kept("trees", pictures, function(frame)
    local count = run(frame)
    local list = native.unpack("uint32", buffer:pointer(), count)
    for i = 1, count do
      list[i] = list[i] + 1
    end
    return list
  end, { target = 1.5, aim = 1.2 })
  local subject = { name = "hills", run = run }
  harness.time(#cameras, { subject })
  report.time("view:cull and instances:cull", subject)
end

---@param drawn bench.Chunk[]
local function race_builders(drawn)
  local size, buffers, from_string = { size = { 16, 16, 16 } }, {}, cull.Buffer.from_string
  for frame = 1, 64 do
    local chunk = drawn[math.floor(frame * #drawn / 64)]
    buffers[frame] = { chunk.voxels, from_string(chunk.vertices), from_string(chunk.indices) }
  end
  local ours, theirs = { name = "from_voxels" }, { name = "Mesh.new on the render mesh" }
  function ours.run(frame)
    cull.Mesh.from_voxels(buffers[frame][1], size):close()
  end
  function theirs.run(frame)
    cull.Mesh.new(buffers[frame][2], buffers[frame][3]):close()
  end
  harness.time(#buffers, { ours, theirs })
  report.cost("from_voxels on 16 cubed", ours, theirs, { target = 0.2, aim = 0.05 })
end

local function voxels()
  local world, scene, drawn = ground.voxels(), cull.Scene.new(), {}
  local from_string = cull.Buffer.from_string
  for i, chunk in ipairs(world.chunks) do
    local placed = { transform = cull.mat4.trs(chunk.origin) }
    scene:add_occluder(-i, cull.Mesh.from_voxels(chunk.voxels, { size = { 16, 16, 16 } }), placed)
    if #chunk.indices > 0 then
      drawn[#drawn + 1] = chunk
      scene:add(
        #drawn,
        cull.Mesh.new(from_string(chunk.vertices), from_string(chunk.indices)),
        placed
      )
    end
  end
  local between, view = random.new(10), cull.View.new(scene, { occlusion = true })
  local function column()
    return math.floor(between(64, 320)), math.floor(between(64, 320))
  end
  local function above(height)
    return function()
      local x, z = column()
      return { x + 0.5, math.ceil(world.height_at(x, z)) + height, z + 0.5 }
    end
  end
  local function in_a_cave()
    local y, x, z = math.floor(between(4, 40)), column()
    return world.is_solid(x, y, z) and in_a_cave() or { x + 0.5, y + 0.5, z + 0.5 }
  end
  local flights =
    { { "surface", 0, above(1.7) }, { "caves", 0, in_a_cave }, { "flying", -0.4, above(40) } }
  for _, flight in ipairs(flights) do
    local name, shots, cameras = flight[1], ground.shots(between, flight[2], flight[3])
    local pictures = sightings.kept("voxels-" .. name, SOURCES, function()
      return embree.sightings_of_shapes(function(add)
        for _, chunk in ipairs(drawn) do
          add(true, cull.mat4.trs(chunk.origin), chunk.vertices, chunk.indices)
        end
      end, shots, 720)
    end)
    report_kept(name .. ": chunks", pictures, function(frame)
      return (view:cull(cameras[frame]))
    end, { target = 1.7, aim = 1.2 })
    local subject = subjects.view_into_buffer(name, view, cameras)
    harness.time(#cameras, { subject })
    report.time(name .. ": view:cull", subject)
  end
  race_builders(drawn)
end

report.section "50,000 trees on 1025 by 1025 heights: means over 16 cameras"
hills()
report.section "24 by 8 by 24 chunks of voxels: means over 16 cameras"
voxels()
