-- Culling the parts of LÖVE's own meshes, and so of g3d's, Menori's and 3DreamEngine's.
-- luacheck: read globals love

-- The folder may have another name.
local cull = require((... or "cull.love"):match "^(.*)[./]love$")

---@class cull.love
local glue = {}

---@param call string
---@param name string
---@param value any
---@param fix string
local function refuse(call, name, value, fix)
  error(("cull.love.%s: %s is %s; %s"):format(call, name, tostring(value), fix), 3)
end

---@param value any
---@return boolean
local function is_love_mesh(value)
  local metatable = type(value) == "userdata" and getmetatable(value)
  return type(metatable) == "table" and metatable.typeOf ~= nil and value:typeOf "Mesh"
end

---LÖVE 11 describes an attribute by an array, and 12 by fields.
---@param format table[]
---@return integer first Its place among the values of `getVertex`.
---@return integer count 0 if there is none.
local function find_position(format)
  local first = 1
  for _, attribute in ipairs(format) do
    local count = attribute[3] or tonumber(attribute.format:match "vec(%d)$") or 1
    if (attribute[1] or attribute.name) == "VertexPosition" or attribute.location == 0 then
      return first, count
    end
    first = first + count
  end
  return first, 0
end

---@param love_mesh love.Mesh
---@param first integer
---@param count integer
---@return number[] positions Flat.
local function positions_of(love_mesh, first, count)
  local positions = {}
  for i = 1, love_mesh:getVertexCount() do
    local x, y, z = select(first, love_mesh:getVertex(i))
    positions[3 * i - 2], positions[3 * i - 1] = x, count > 1 and y or 0
    positions[3 * i] = count > 2 and z or 0
  end
  return positions
end

---By draw mode, the corners of triangle `i` among what is drawn. Both count from 0.
---@type table<string, fun(i: integer): integer, integer, integer>
local CORNERS = {
  triangles = function(i)
    return 3 * i, 3 * i + 1, 3 * i + 2
  end,
  strip = function(i)
    return i + i % 2, i + 1 - i % 2, i + 2
  end,
  fan = function(i)
    return 0, i + 1, i + 2
  end,
}

---@param love_mesh love.Mesh
---@return integer[] indices Three for each triangle that it draws.
local function triangles_of(love_mesh)
  local map, mode, indices = love_mesh:getVertexMap(), love_mesh:getDrawMode(), {}
  local length = map and #map or love_mesh:getVertexCount()
  local start, count = love_mesh:getDrawRange()
  start, count = start or 1, math.min(count or length, length - (start or 1) + 1)
  for i = 0, (mode == "triangles" and math.floor(count / 3) or count - 2) - 1 do
    local a, b, c = CORNERS[mode](i)
    a, b, c = start + a, start + b, start + c
    if map then
      a, b, c = map[a], map[b], map[c]
    end
    indices[3 * i + 1], indices[3 * i + 2], indices[3 * i + 3] = a, b, c
  end
  return indices
end

---A mesh of the triangles that `love_mesh` draws. That then draws the same ones, in the order of
---`mesh:indices()`: its vertex map is replaced, its mode is "triangles" and it has no draw range.
---@param love_mesh love.Mesh
---@param options? { side: "front"|"back"|"both"|nil }
---@return cull.Mesh
function glue.mesh(love_mesh, options)
  if not is_love_mesh(love_mesh) then
    refuse("mesh", "love_mesh", love_mesh, "pass a Mesh from love.graphics.newMesh")
  elseif not CORNERS[love_mesh:getDrawMode()] then
    local fix = 'pass a mesh of "triangles", a "strip" or a "fan"'
    refuse("mesh", "the draw mode", love_mesh:getDrawMode(), fix)
  end
  local first, count = find_position(love_mesh:getVertexFormat())
  if count == 0 then
    refuse("mesh", "VertexPosition", "missing", "pass a mesh with that in its own vertex format")
  end
  local mesh =
    cull.Mesh.new(positions_of(love_mesh, first, count), triangles_of(love_mesh), options)
  if #mesh > 0 then
    love_mesh:setVertexMap((mesh:indices()))
    love_mesh:setDrawMode "triangles"
    love_mesh:setDrawRange()
  end
  return mesh
end

---Draws ranges from `scene:cull_mesh`, and leaves the mesh's draw range as it was.
---@param love_mesh love.Mesh One that `glue.mesh` has reordered.
---@param draws cull.Range[]
function glue.draw(love_mesh, draws)
  if not is_love_mesh(love_mesh) then
    refuse("draw", "love_mesh", love_mesh, "pass the Mesh that was given to cull.love.mesh")
  elseif type(draws) ~= "table" then
    refuse("draw", "draws", draws, "pass the second result of scene:cull_mesh")
  end
  local start, count = love_mesh:getDrawRange()
  for i = 1, #draws do
    love_mesh:setDrawRange(draws[i].first + 1, draws[i].count)
    love.graphics.draw(love_mesh)
  end
  if start then
    love_mesh:setDrawRange(start, count)
  else
    love_mesh:setDrawRange()
  end
end

return glue
