-- A world that streams: in every frame one chunk leaves, another comes and a view culls.
local cull = require "cull"
local harness = require "bench.support.harness"
local native = require "bench.support.native"
local report = require "bench.support.report"
local statistics = require "bench.support.statistics"
local worlds = require "bench.support.worlds"

local ROWS, CHUNKS, CHUNK_ITEMS, RUNS, HEAP_BYTES = 20, 400, 500, 3, 100e6
-- Every chunk is replaced so many times.
local TURNOVERS = harness.QUICK and 2 or 3

local props = worlds.uniform(CHUNK_ITEMS)
local box = cull.Aabb.empty()

---Chunks are numbered from 0, and fill a strip `ROWS` wide that grows along X.
---@class bench.Stream
---@field scene cull.Scene
---@field private view cull.View
---@field private camera cull.Frustum
---@field private pose cull.PerspectiveOptions
---@field private options table
---@field private out table
---@field private objects table[]? The items, if they are not integers.
local Stream = {}
Stream.__index = Stream

---@param objects? table[]
---@return bench.Stream
function Stream.new(objects)
  local scene = cull.Scene.new { capacity = CHUNKS * (CHUNK_ITEMS + 1) }
  local position, direction = { 0, 12, ROWS * props.side / 2 }, { 1, -0.1, 0.2 }
  local pose = { position = position, direction = direction, aspect = 16 / 9, near = 1, far = 500 }
  pose.fov = math.rad(60)
  local self = { scene = scene, pose = pose, options = {}, out = {}, objects = objects }
  self.view, self.camera = cull.View.new(scene), cull.Frustum.perspective(pose)
  return setmetatable(self, Stream)
end

---@param chunk integer
---@param number integer 0 for the chunk's group.
---@return integer|table
function Stream:item(chunk, number)
  local serial = chunk * (CHUNK_ITEMS + 1) + number + 1
  return self.objects and self.objects[serial] or serial
end

---@param chunk integer
function Stream:load(chunk)
  local scene, options = self.scene, self.options
  local x, z = math.floor(chunk / ROWS) * props.side, chunk % ROWS * props.side
  options.group = self:item(chunk, 0)
  scene:add_group(options.group)
  for i = 1, CHUNK_ITEMS do
    local ex, ey, ez = props.ex[i], props.ey[i], props.ez[i]
    box:set_from_center(x + props.x[i], props.y[i], z + props.z[i], ex, ey, ez)
    scene:add(self:item(chunk, i), box, options)
  end
end

---@param oldest integer The first chunk that is loaded.
function Stream:look(oldest)
  self.pose.position[1] = (oldest + CHUNKS / 2) / ROWS * props.side
  local _, count = self.view:cull(self.camera:set_perspective(self.pose), self.out)
  assert(count > 0, "the camera has left the world")
end

---@param frame integer
function Stream:play(frame)
  self.scene:remove_group(self:item(frame - 1, 0))
  self:load(frame - 1 + CHUNKS)
  self:look(frame)
end

---@return number
local function heap_bytes()
  collectgarbage()
  return collectgarbage("count") * 1024
end

---Lowers each frame's best time.
---@param best number[]
---@param objects? table[]
---@param collector "stop"|"restart"
---@param memory? number[] Receives the bytes held after each turnover.
local function run(best, objects, collector, memory)
  local heap, stream = heap_bytes(), Stream.new(objects)
  for chunk = 0, CHUNKS - 1 do
    stream:load(chunk)
  end
  stream:look(0)
  collectgarbage(collector)
  for frame = 1, TURNOVERS * CHUNKS do
    local started = native.now()
    stream:play(frame)
    best[frame] = math.min(native.now() - started, best[frame] or math.huge)
    if memory and frame % CHUNKS == 0 then
      memory[frame / CHUNKS] = stream.scene:stats().bytes + heap_bytes() - heap
    end
  end
  collectgarbage("restart")
  stream.scene:close()
end

---@param case string
---@param objects? table[]
---@param collector "stop"|"restart"
---@param goals? bench.Goals
local function measure(case, objects, collector, goals)
  local best, memory = {}, {}
  for number = 1, RUNS do
    run(best, objects, collector, number == 1 and memory or nil)
  end
  local median = statistics.median(best)
  report.duration(case .. ": the median frame", median)
  report.duration(case .. ": the slowest frame", statistics.greatest(best))
  report.times(case .. ": the slowest over the median", statistics.greatest(best) / median, goals)
  report.bytes(case .. ": memory an item", memory[TURNOVERS] / (CHUNKS * CHUNK_ITEMS))
  local growth = memory[TURNOVERS] / memory[1]
  report.times(case .. ": memory, last turnover over first", growth, { target = 1.05 })
end

-- The game's own objects, which a full collection would have to visit.
local objects = {}
while
  collectgarbage("count") * 1024 < HEAP_BYTES
  or #objects < (TURNOVERS + 1) * CHUNKS * (CHUNK_ITEMS + 1)
do
  objects[#objects + 1] = { health = 100 }
end

report.section "Streaming 500 objects a frame through a scene of 200,000"
measure("integers", nil, "stop", { target = 5 })
if not harness.QUICK then
  measure("integers, collector running", nil, "restart")
  measure("tables", objects, "stop", { target = 5 })
end
