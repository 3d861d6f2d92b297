-- Where a glTF skin puts a primitive, in the pose that the file's nodes give its joints.

local cull = require "cull"

local skin = {}

---@param field gltf.Field a skin
---@param worlds table<integer, number[]> by node
---@param read gltf.Read
---@return number[][]? # for each joint, from the bind pose to the world
---@return string? cause
function skin.pose(field, worlds, read)
  local joints, reference = field:get("joints"):elements(), field:find("inverseBindMatrices")
  field:get("joints"):expect(#joints > 0, "an array of nodes")
  local inverses, matrices = nil, {}
  if reference then
    local accessor, cause = read(reference, "MAT4")
    if not accessor then
      return nil, cause
    elseif accessor.count < #joints then
      reference:refuse(("has %d matrices for %d joints"):format(accessor.count, #joints))
    end
    inverses = accessor
  end
  for i, joint in ipairs(joints) do
    local world = joint:follow("nodes") and worlds[joint.value]
    if not world then
      return nil, "a joint is not in the scene"
    end
    matrices[i] = inverses and field:build(cull.mat4.multiply, world, inverses:element(i - 1))
      or world
    -- Exporters leave rounding errors in the bottom row.
    matrices[i][4], matrices[i][8], matrices[i][12], matrices[i][16] = 0, 0, 0, 1
  end
  return matrices
end

---@type table<gltf.Accessor, table<gltf.Accessor, table<integer, true>>>
local known = setmetatable({}, { __mode = "k" })

---@param joints gltf.Accessor
---@param weights gltf.Accessor
---@return table<integer, true> # the joints, from 1, that have a weight
local function weighted(joints, weights)
  known[joints] = known[joints] or setmetatable({}, { __mode = "k" })
  if not known[joints][weights] then
    local used, shares = {}, weights:numbers()
    for i, joint in ipairs(joints:numbers()) do
      used[joint + 1] = shares[i] ~= 0 or used[joint + 1]
    end
    known[joints][weights] = used
  end
  return known[joints][weights]
end

---@param attributes gltf.Field
---@param read gltf.Read
---@return table<integer, true>? # nil if that is not known
local function joints_in_use(attributes, read)
  local used, set = {}, 0
  while attributes:find("JOINTS_" .. set) do
    local joints = read(attributes:get("JOINTS_" .. set), "VEC4")
    local weights = joints and read(attributes:get("WEIGHTS_" .. set), "VEC4")
    if not (joints and weights and joints.source and weights.source) then
      return nil
    end
    for joint in pairs(weighted(joints, weights)) do
      used[joint] = true
    end
    set = set + 1
  end
  return next(used) and used
end

---A vertex is a weighted mean of where its joints take it, so the box round those places holds it.
---@param primitive gltf.Field
---@param bind_bounds cull.Aabb
---@param pose number[][]
---@param read gltf.Read
---@return cull.Aabb # in world space
function skin.bounds(primitive, bind_bounds, pose, read)
  local bounds, used = cull.Aabb.empty(), joints_in_use(primitive:get("attributes"), read)
  for joint in pairs(used or pose) do
    if not pose[joint] then
      primitive:refuse(("uses joint %g, but its skin has %d"):format(joint - 1, #pose))
    end
    bounds:merged(primitive:build(bind_bounds.transformed, bind_bounds, pose[joint]), bounds)
  end
  return bounds
end

return skin
