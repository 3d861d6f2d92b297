-- What a file may ask for. Each is checked before the work that it bounds, since a small file can
-- repeat a large mesh without end.

local limits = {
  JSON_MIB = 128,
  BINARY_GIB = 1,
  DEPTH = 1000,
  OBJECTS = 1000000,
  TRIANGLES = 30000000,
  MESH_TRIANGLES = 16777216, -- the most that a Mesh accepts
  DEFORMERS = 4000000, -- joints and morph targets, once for each object that they move
  MATRIX_ENTRY = 1e30, -- the most that a scene accepts
  REACH = 1e24, -- leaves room for a flight within what the library accepts
}

---@param count number
---@param limit integer
---@param what string
function limits.check(count, limit, what)
  if count > limit then
    error(("its scene has %.0f %s, over the limit of %d"):format(count, what, limit), 0)
  end
end

return limits
