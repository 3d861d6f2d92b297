-- Embree, with a level's triangles in one static scene of high quality.
local files = require "bench.support.files"
local native = require "bench.support.native"

---The methods of embree.c.
---@class bench.Tracer
---@field add function
---@field commit function
---@field sight fun(self: bench.Tracer, others: bench.Tracer, camera: string, ...: integer): string
---@field raycast fun(self: bench.Tracer, ...: number): integer?, number?

---The items in one picture.
---@class bench.Sighting
---@field seen integer[]
---@field grazed integer[] Those that show only through gaps that rounding could have opened.

local SIGHTINGS = { "grazed", "seen" }

local new_tracer = assert(package.loadlib(files.built("embree.so"), "luaopen_embree"))()

local embree = {}

---@param level bench.Level
---@param part "occluders"|"others"|"everything"
---@return bench.Tracer
function embree.tracer(level, part)
  local tracer = new_tracer(part ~= "everything")
  for item, object in ipairs(level.objects) do
    if part == "everything" or part == (object.occluder and "occluders" or "others") then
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

---@param occluders bench.Tracer
---@param others bench.Tracer
---@param items integer
---@param shots bench.Shot[]
---@param rows integer Of a picture of 16 by 9.
---@return bench.Sighting[] sightings One for each shot.
local function take_pictures(occluders, others, items, shots, rows)
  local sightings, columns = {}, math.floor(rows * 16 / 9)
  for number, shot in ipairs(shots) do
    local bytes = occluders:sight(others, packed_camera(shot), columns, rows, items)
    sightings[number] = { seen = {}, grazed = {} }
    for item, byte in bytes:gmatch "()([\1\2])" do
      table.insert(sightings[number][SIGHTINGS[byte:byte()]], item)
    end
  end
  return sightings
end

---@param level bench.Level
---@param rows integer
---@return bench.Sighting[] sightings One for each camera.
function embree.sightings(level, rows)
  local occluders, others = embree.tracer(level, "occluders"), embree.tracer(level, "others")
  return take_pictures(occluders, others, #level.objects, level.shots, rows)
end

---Adds the next item, from 1. Its vertices are packed float32, and its indices uint32 from 0.
---@alias bench.AddShape fun(hides: boolean, matrix: number[], vertices: string, indices: string)

---The same for shapes that are no level's.
---@param add_shapes fun(add: bench.AddShape)
---@param shots bench.Shot[]
---@param rows integer
---@return bench.Sighting[]
function embree.sightings_of_shapes(add_shapes, shots, rows)
  local occluders, others, count = new_tracer(true), new_tracer(true), 0
  add_shapes(function(occludes, transform, vertices, indices)
    local tracer = occludes and occluders or others
    count = count + 1
    tracer:add(count, native.pack("float32", transform), vertices, 12, indices, 4)
  end)
  occluders:commit()
  others:commit()
  return take_pictures(occluders, others, count, shots, rows)
end

return embree
