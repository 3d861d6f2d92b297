-- Draws the forest with one instanced call for each species.
local attribute = require "examples.love.attribute"
local cull = require "cull"

-- A record as cull packs it: the matrix's columns, then the three extra values.
local RECORD = {
  attribute("Column1", 4),
  attribute("Column2", 4),
  attribute("Column3", 4),
  attribute("Column4", 4),
  attribute("Tint", 3),
}
local RECORD_BYTES = 19 * 4

---@class village.Trees
---@field species village.Model[]
---@field buffer cull.Buffer where a cull packs the survivors
---@field bytes love.ByteData the memory behind `buffer`
---@field survivors love.Mesh
---@field everything love.Mesh[] every tree of each species, packed without cull
local Trees = {}
Trees.__index = Trees

---@param trees village.Tree[]
---@param species integer
---@return love.Mesh
local function pack_all(trees, species)
  local records = {}
  for _, tree in ipairs(trees) do
    if tree.species == species then
      local record = {}
      for i = 1, 19 do
        record[i] = tree.transform[i] or tree.tint[i - 16]
      end
      records[#records + 1] = record
    end
  end
  return love.graphics.newMesh(RECORD, records, "points", "static")
end

---@param world village.World
---@return village.Trees
function Trees.new(world)
  local self = setmetatable({ species = world.species, everything = {} }, Trees)
  self.bytes = love.data.newByteData(#world.trees * RECORD_BYTES)
  self.buffer = cull.Buffer.wrap(self.bytes:getPointer(), self.bytes:getSize(), self.bytes)
  self.survivors = love.graphics.newMesh(RECORD, #world.trees, "points", "dynamic")
  for species in ipairs(world.species) do
    self.everything[species] = pack_all(world.trees, species)
  end
  return self
end

---@param model village.Model
---@param records love.Mesh
---@param count integer
local function draw_instanced(model, records, count)
  for _, entry in ipairs(RECORD) do
    model.mesh:attachAttribute(entry.key, records, "perinstance")
  end
  love.graphics.drawInstanced(model.mesh, count)
end

---Draws what a cull left in `buffer`. LÖVE 11 cannot start a draw at a later instance, so each
---range is uploaded to the front.
---@param draws cull.Draw[]
function Trees:draw_survivors(draws)
  for _, draw in ipairs(draws) do
    local range =
      love.data.newDataView(self.bytes, draw.first * RECORD_BYTES, draw.count * RECORD_BYTES)
    self.survivors:setVertices(range)
    range:release()
    draw_instanced(self.species[draw.geometry], self.survivors, draw.count)
  end
end

---@return integer count
function Trees:draw_all()
  local count = 0
  for species, records in ipairs(self.everything) do
    draw_instanced(self.species[species], records, records:getVertexCount())
    count = count + records:getVertexCount()
  end
  return count
end

return Trees
