-- Embree, with a level's triangles in one static scene of high quality.
local files = require "bench.support.files"
local harness = require "bench.support.harness"
local native = require "bench.support.native"

---The methods of embree.c.
---@class bench.Tracer
---@field add function
---@field commit function
---@field fill_depth fun(self: bench.Tracer, camera: string, step: integer)
---@field raycast fun(self: bench.Tracer, ...: number): integer?, number?

-- A quick run casts one in so many rows of tiles, and scales the time up.
local ROW_STEP = harness.QUICK and 6 or 1

local new_tracer = assert(package.loadlib(files.built("embree.so"), "luaopen_embree"))()

local embree = {}

---@param level bench.Level
---@param part "occluders"|"everything"
---@return bench.Tracer
function embree.tracer(level, part)
  local tracer = new_tracer()
  for item, object in ipairs(level.objects) do
    if object.occluder or part == "everything" then
      local vertices, indices, layout = object.triangles:arguments()
      assert(type(vertices) ~= "table" and type(indices) ~= "table", "a mesh has an unusual layout")
      local transform, stride = native.pack("float32", object.transform), layout.stride
      tracer:add(item, transform, vertices:string(), stride, indices:string(), layout.index_size)
    end
  end
  tracer:commit()
  return tracer
end

---@param shot bench.Shot
---@return string camera As embree.c's struct.
local function packed_camera(shot)
  local parts = {}
  for i, numbers in ipairs { shot.position, shot.direction, shot.right, shot.up, shot.range } do
    parts[i] = native.pack("float32", numbers)
  end
  return table.concat(parts)
end

---@param level bench.Level
---@return bench.Contender contender Fills a depth buffer of 1280 by 720 with the occluders.
function embree.yardstick(level)
  local tracer, cameras = embree.tracer(level, "occluders"), {}
  for i, shot in ipairs(level.shots) do
    cameras[i] = packed_camera(shot)
  end
  return {
    name = "Embree's depth buffer",
    times_itself = true,
    run = function(frame)
      local started = native.now()
      tracer:fill_depth(cameras[frame], ROW_STEP)
      return (native.now() - started) * ROW_STEP
    end,
  }
end

return embree
