-- Vertex attributes that both LÖVE 11 and 12 take. The first reads an entry's array part and binds
-- by name. The second reads its fields and binds by location, which shaders.lua repeats.

local LOCATIONS =
  { VertexPosition = 0, Paint = 4, Column1 = 5, Column2 = 6, Column3 = 7, Column4 = 8, Tint = 9 }

---@param name string
---@param floats integer
---@return table entry Of a vertex format. Its `key` is what `attachAttribute` knows it by.
return function(name, floats)
  local entry = { name, "float", floats }
  entry.name, entry.format, entry.location = name, "floatvec" .. floats, LOCATIONS[name]
  entry.key = love.getVersion() >= 12 and entry.location or name
  return entry
end
