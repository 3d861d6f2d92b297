-- Hills of fractal noise, and a world of voxels made from them.
local levels = require "bench.support.levels"
local native = require "bench.support.native"
local random = require "bench.support.random"

local move, pack = rawget(table, "move"), rawget(string, "pack")

local ground = {}

---@param columns integer
---@param wavelength integer Of the longest of five octaves.
---@param height number From the lowest point to the highest, roughly.
---@return number[] heights A square of them, row by row.
function ground.hills(columns, wavelength, height)
  local between, heights, amplitude = random.new(4), {}, height / 1.5
  for _ = 1, 5 do
    local lattice, width = {}, math.floor(columns / wavelength) + 2
    for i = 0, width * width do
      lattice[i] = between(0, amplitude)
    end
    for i = 0, columns * columns - 1 do
      local x, z = i % columns, math.floor(i / columns)
      local at, u, v =
        math.floor(z / wavelength) * width + math.floor(x / wavelength),
        x / wavelength % 1,
        z / wavelength % 1
      u, v = u * u * (3 - 2 * u), v * v * (3 - 2 * v)
      local near = lattice[at] + u * (lattice[at + 1] - lattice[at])
      local far = lattice[at + width] + u * (lattice[at + width + 1] - lattice[at + width])
      heights[i + 1] = (heights[i + 1] or 0) + near + v * (far - near)
    end
    wavelength, amplitude = math.floor(wavelength / 2), amplitude / 2
  end
  return heights
end

---@param heights number[]
---@param columns integer
---@return string vertices, string indices Packed, for every cell.
function ground.triangles(heights, columns)
  local vertices, indices = {}, {}
  for i = 0, #heights - 1 do
    vertices[i + 1] = pack("=fff", i % columns, heights[i + 1], math.floor(i / columns))
    if i % columns > 0 and i >= columns then
      local a = i - columns - 1
      indices[#indices + 1] = pack("=I4I4I4I4I4I4", a, i - 1, i, a, i, a + 1)
    end
  end
  return table.concat(vertices), table.concat(indices)
end

---@param between bench.Random
---@param pitch number
---@param place fun(): number[]
---@return bench.Shot[] shots Sixteen, which look all round.
---@return cull.Frustum[] cameras
function ground.shots(between, pitch, place)
  local shots, cameras = {}, {}
  for i = 1, 16 do
    local yaw, level = between(0, 2 * math.pi), math.cos(pitch)
    local direction = { level * math.sin(yaw), math.sin(pitch), level * math.cos(yaw) }
    shots[i] = { position = place(), direction = direction }
    cameras[i] = levels.aim(shots[i])
  end
  return shots, cameras
end

---@class bench.Chunk
---@field origin number[]
---@field voxels string
---@field vertices string Of its render mesh, which has a quad for each face that meets air.
---@field indices string

---@class bench.VoxelWorld
---@field chunks bench.Chunk[] Those with a solid voxel.
---@field height_at fun(x: integer, z: integer): number
---@field is_solid fun(x: integer, y: integer, z: integer): boolean

local WIDTH = 24 * 16

-- The step to the voxel that each face meets, and the face's corners.
local FACES = {
  { -1, 0, 0, { 0, 0, 0, 0, 0, 1, 0, 1, 1, 0, 1, 0 } },
  { 1, 0, 0, { 1, 0, 0, 1, 1, 0, 1, 1, 1, 1, 0, 1 } },
  { 0, -1, 0, { 0, 0, 0, 1, 0, 0, 1, 0, 1, 0, 0, 1 } },
  { 0, 1, 0, { 0, 1, 0, 0, 1, 1, 1, 1, 1, 1, 1, 0 } },
  { 0, 0, -1, { 0, 0, 0, 0, 1, 0, 1, 1, 0, 1, 0, 0 } },
  { 0, 0, 1, { 0, 0, 1, 1, 0, 1, 1, 1, 1, 0, 1, 1 } },
}

---@param is_solid fun(x: integer, y: integer, z: integer): boolean
---@param origin integer[]
---@return bench.Chunk
local function make_chunk(is_solid, origin)
  local solid, bytes, vertices, indices = {}, {}, {}, {}
  for i = 0, 18 * 18 * 18 - 1 do -- With a border of its neighbours' voxels.
    solid[i] = is_solid(
      origin[1] + i % 18 - 1,
      origin[2] + math.floor(i / 18) % 18 - 1,
      origin[3] + math.floor(i / 324) - 1
    )
  end
  for i = 0, 4095 do
    local x, y, z = i % 16, math.floor(i / 16) % 16, math.floor(i / 256)
    local at = x + 18 * y + 324 * z + 343
    bytes[i + 1] = solid[at] and 1 or 0
    for face = 1, solid[at] and 6 or 0 do
      local step = FACES[face]
      if not solid[at + step[1] + 18 * step[2] + 324 * step[3]] then
        local first, corners = math.floor(#vertices / 3), step[4]
        move(
          { first, first + 1, first + 2, first, first + 2, first + 3 },
          1,
          6,
          #indices + 1,
          indices
        )
        for c = 1, 12, 3 do
          move(
            { x + corners[c], y + corners[c + 1], z + corners[c + 2] },
            1,
            3,
            #vertices + 1,
            vertices
          )
        end
      end
    end
  end
  return {
    origin = origin,
    voxels = string.char(table.unpack(bytes)),
    vertices = native.pack("float32", vertices),
    indices = native.pack("uint32", indices),
  }
end

---24 by 8 by 24 chunks. Its caves are where three fields of noise, each over two axes, are high.
---@return bench.VoxelWorld
function ground.voxels()
  local heights, noise = ground.hills(WIDTH, 128, 60), ground.hills(2 * WIDTH, 24, 1)
  local function height_at(x, z)
    return 45 + heights[z * WIDTH + x + 1]
  end
  local function is_solid(x, y, z)
    if x < 0 or x >= WIDTH or z < 0 or z >= WIDTH or y < 0 then
      return y < 0
    end
    local row = 2 * WIDTH * (WIDTH + 2 * y) + 1
    return y < height_at(x, z)
      and noise[2 * WIDTH * z + x + 1] + noise[row + x] + noise[row + WIDTH + z] < 2.4
  end
  local chunks = {}
  for i = 0, 24 * 8 * 24 - 1 do
    local chunk =
      make_chunk(is_solid, { i % 24 * 16, math.floor(i / 576) * 16, math.floor(i / 24) % 24 * 16 })
    chunks[#chunks + 1] = chunk.voxels:find "\1" and chunk or nil
  end
  return { chunks = chunks, height_at = height_at, is_solid = is_solid }
end

return ground
