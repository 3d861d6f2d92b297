-- The `extras.occluder` with which a level's author marks nodes, meshes and materials.

-- Editors save a tick box as a boolean, a number or text.
local TICKS = { [true] = true, [false] = false, [1] = true, [0] = false }
TICKS["true"], TICKS["false"], TICKS["1"], TICKS["0"] = true, false, true, false

local marks = {}

---@param field gltf.Field
---@return boolean? # nil if it is not marked
function marks.read(field)
  local extras = field:get("extras")
  if type(extras.value) ~= "table" or extras.value.occluder == nil then
    return nil
  end
  local mark = extras:get("occluder")
  local tick = TICKS[type(mark.value) == "string" and mark.value:lower() or mark.value]
  mark:expect(tick ~= nil, "true or false")
  return tick
end

---@param nearer boolean?
---@param further boolean?
---@return boolean?
function marks.nearest(nearer, further)
  if nearer == nil then
    return further
  end
  return nearer
end

return marks
