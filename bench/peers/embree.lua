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

---@param level bench.Level
---@param rows integer Of a picture of 16 by 9.
---@return bench.Sighting[] sightings One for each camera.
function embree.sightings(level, rows)
  local occluders, others = embree.tracer(level, "occluders"), embree.tracer(level, "others")
  local sightings, columns = {}, math.floor(rows * 16 / 9)
  for number, shot in ipairs(level.shots) do
    local bytes = occluders:sight(others, packed_camera(shot), columns, rows, #level.objects)
    sightings[number] = { seen = {}, grazed = {} }
    for item, byte in bytes:gmatch "()([\1\2])" do
      table.insert(sightings[number][SIGHTINGS[byte:byte()]], item)
    end
  end
  return sightings
end

return embree
