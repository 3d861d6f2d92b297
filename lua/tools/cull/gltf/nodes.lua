-- Walks a glTF scene's node trees, and gives each node what it inherits.

local limits = require "cull.gltf.limits"
local marks = require "cull.gltf.marks"
local mat4 = require("cull").mat4

local ORIGIN = { 0, 0, 0 }

---@class gltf.Placement
---@field node gltf.Field
---@field index integer
---@field world number[]
---@field visible boolean
---@field own_mark boolean?
---@field mark boolean? its own, or else its nearest ancestor's

local nodes = {}

---@param node gltf.Field
---@param key string
---@param count integer
---@return number[]?
local function optional_numbers(node, key, count)
  local field = node:find(key)
  return field and field:numbers(count)
end

---@param node gltf.Field
---@return number[]
local function local_matrix(node)
  local translation = optional_numbers(node, "translation", 3)
  local rotation = optional_numbers(node, "rotation", 4)
  local scale = optional_numbers(node, "scale", 3)
  local matrix = optional_numbers(node, "matrix", 16)
  if not matrix then
    return node:build(mat4.trs, translation or ORIGIN, rotation, scale)
  elseif translation or rotation or scale then
    node:refuse("has both a matrix and a translation, rotation or scale")
  end
  -- Exporters leave rounding errors in the bottom row.
  for column, wanted in ipairs { 0, 0, 0, 1 } do
    if math.abs(matrix[4 * column] - wanted) > 1e-5 then
      node:get("matrix"):refuse("must be column-major, with a bottom row of 0, 0, 0, 1")
    end
    matrix[4 * column] = wanted
  end
  return matrix
end

---@param node gltf.Field
---@param world number[]
function nodes.check_matrix(node, world)
  for _, entry in ipairs(world) do
    if math.abs(entry) > limits.MATRIX_ENTRY then
      node:refuse(("is moved or scaled past the limit of %g"):format(limits.MATRIX_ENTRY))
    end
  end
end

---@param node gltf.Field
---@param index integer
---@param parent gltf.Placement
---@return gltf.Placement
local function place(node, index, parent)
  local world = node:build(mat4.multiply, parent.world, local_matrix(node))
  nodes.check_matrix(node, world)
  local visibility, own_mark = node:extension("node_visibility"), marks.read(node)
  local flag = visibility and visibility:find("visible")
  return {
    node = node,
    index = index,
    world = world,
    visible = parent.visible and (not flag or flag:flag()),
    own_mark = own_mark,
    mark = marks.nearest(own_mark, parent.mark),
  }
end

---@param scene gltf.Field
---@return gltf.Placement[] # parents before their children
function nodes.place(scene)
  local placements, complaints = {}, {} -- what it would mean to meet each node again

  ---@param references gltf.Field
  ---@param parent table
  ---@param depth integer
  local function visit(references, parent, depth)
    for _, reference in ipairs(references:elements()) do
      local node, index = reference:follow("nodes"), reference.value
      if complaints[index] then
        node:refuse(complaints[index])
      elseif depth > limits.DEPTH then
        node:refuse(("is nested past the limit of %d levels"):format(limits.DEPTH))
      end
      placements[#placements + 1] = place(node, index, parent)
      complaints[index] = "is its own ancestor: the nodes form a cycle"
      visit(node:get("children"), placements[#placements], depth + 1)
      complaints[index] = "is in the scene twice: a node may have only one parent"
    end
  end

  visit(scene:get("nodes"), { world = mat4.trs(ORIGIN), visible = true }, 1)
  return placements
end

return nodes
