-- Builds low-polygon meshes, and their bounds, from coloured solids.
local attribute = require "examples.love.attribute"
local cull = require "cull"

---@class village.Model
---@field name string
---@field mesh love.Mesh
---@field bounds cull.Mesh the same triangles: culled as their box, and picked one by one
---@field occluder? boolean|cull.Aabb as the scene's option

---@class village.Shape
---@field vertices number[][]
---@field indices integer[]
local Shape = {}
Shape.__index = Shape

-- A colour's fourth value is how much it glows.
local FORMAT = { attribute("VertexPosition", 3), attribute("Paint", 4) }

---@return village.Shape
function Shape.new()
  return setmetatable({ vertices = {}, indices = {} }, Shape)
end

---@param color number[]
---@param x number
---@param y number
---@param z number
---@return integer index
function Shape:vertex(color, x, y, z)
  table.insert(self.vertices, { x, y, z, color[1], color[2], color[3], color[4] or 0 })
  return #self.vertices
end

---@param a integer
---@param b integer
---@param c integer
function Shape:triangle(a, b, c)
  if a ~= b and b ~= c and c ~= a then
    local last = #self.indices
    self.indices[last + 1], self.indices[last + 2], self.indices[last + 3] = a, b, c
  end
end

---Joins two equally long rows of vertices.
---@param below integer[]
---@param above integer[]
function Shape:strip(below, above)
  for i = 2, #below do
    self:triangle(below[i - 1], below[i], above[i])
    self:triangle(below[i - 1], above[i], above[i - 1])
  end
end

---@param color number[]
---@param at number[]
---@param sides integer
---@param level number[]
---@return integer[] loop
function Shape:ring(color, at, sides, level)
  local y, half_x, half_z = at[2] + level[1], level[2], level[3] or level[2]
  local tip = half_x + half_z == 0 and self:vertex(color, at[1], y, at[3])
  local loop, corner = {}, 1 / math.cos(math.pi / sides)
  for side = 1, sides do
    local angle = (2 * side - 1) * math.pi / sides
    local x, z = half_x * corner * math.cos(angle), half_z * corner * math.sin(angle)
    loop[side] = tip or self:vertex(color, at[1] + x, y, at[3] + z)
  end
  loop[sides + 1] = loop[1]
  return loop
end

---An upright solid through cross sections of `{height, half width [, half depth]}`.
---@param color number[]
---@param at number[]
---@param sides integer
---@param levels number[][]
---@return village.Shape
function Shape:solid(color, at, sides, levels)
  local below = self:ring(color, at, sides, levels[1])
  for i = 2, #levels do
    local above = self:ring(color, at, sides, levels[i])
    self:strip(below, above)
    below = above
  end
  return self
end

---A box that stands on the point `at`.
---@param color number[]
---@param at number[]
---@param size number[]
---@return village.Shape
function Shape:box(color, at, size)
  local x, y, z = size[1] / 2, size[2], size[3] / 2
  return self:solid(color, at, 4, { { 0, 0 }, { 0, x, z }, { y, x, z }, { y, 0 } })
end

---@param name string
---@param occluder? boolean whether it is large enough to be worth hiding things behind
---@return village.Model
function Shape:model(name, occluder)
  local mesh = love.graphics.newMesh(FORMAT, self.vertices, "triangles", "static")
  mesh:setVertexMap(self.indices)
  -- The renderer draws both sides of a triangle, so both hide.
  local bounds = cull.Mesh.new(self.vertices, self.indices, { side = "both" })
  return { name = name, mesh = mesh, bounds = bounds, occluder = occluder }
end

return Shape
