-- A frame is one timed piece of work, stated so that any contender can do it: boxes and volumes.
local native = require "bench.support.native"

---A frustum as it was when the frame was made.
---@class bench.Volume
---@field planes number[][] Six, as `{a, b, c, d}`.
---@field min number[] Its bounding box.
---@field max number[]

---@class bench.Frame
---@field world bench.World
---@field volumes bench.Volume[] Each gives one list.

local NO_PLANE = { 0, 0, 0, 1 }

local frames = {}

---@param frustum cull.Frustum
---@return bench.Volume
local function volume_of(frustum)
  local planes, bounds = frustum:planes(), frustum:bounds()
  -- A cascade is open toward the light, and the peers always take six planes.
  planes[6] = planes[6] or NO_PLANE
  return { planes = planes, min = { bounds:min() }, max = { bounds:max() } }
end

---@param world bench.World
---@param cameras cull.Frustum[]
---@return bench.Frame[] frames One for each camera.
function frames.of_cameras(world, cameras)
  local list = {}
  for i, camera in ipairs(cameras) do
    list[i] = { world = world, volumes = { volume_of(camera) } }
  end
  return list
end

---@param world bench.World
---@param passes cull.Pass[]
---@return bench.Frame
function frames.of_passes(world, passes)
  local volumes = {}
  for i, pass in ipairs(passes) do
    volumes[i] = volume_of(pass.frustum)
  end
  return { world = world, volumes = volumes }
end

---@param list bench.Frame[]
---@return string[] planes For each frame, 24 float32 values a volume.
function frames.packed_planes(list)
  local packed = {}
  for i, frame in ipairs(list) do
    local planes = {}
    for _, volume in ipairs(frame.volumes) do
      for _, plane in ipairs(volume.planes) do
        planes[#planes + 1] = native.pack("float32", plane)
      end
    end
    packed[i] = table.concat(planes)
  end
  return packed
end

return frames
