-- The glm_aabb_frustum loop: one pass over all the boxes for each volume, into a C array.
local lists = require "bench.peers.lists"
local native = require "bench.support.native"
local worlds = require "bench.support.worlds"

local FACES = 6

local cglm = {}

---@param frames bench.Frame[]
---@return string[]
local function packed_boxes(frames)
  local boxes = {}
  for i, frame in ipairs(frames) do
    boxes[i] = worlds.packed(frame.world)
  end
  return boxes
end

---@param name string
---@param frames bench.Frame[]
---@return bench.Contender
function cglm.contender(name, frames)
  return lists.contender("cglm", name, frames, packed_boxes(frames))
end

---@param faces bench.Volume[] Six for each light.
---@return string boxes The one round each light's faces.
local function light_boxes(faces)
  local numbers = {}
  for i, face in ipairs(faces) do
    local start = 6 * math.floor((i - 1) / FACES)
    for axis = 1, 3 do
      local low, high = start + axis, start + axis + 3
      numbers[low] = math.min(numbers[low] or math.huge, face.min[axis])
      numbers[high] = math.max(numbers[high] or -math.huge, face.max[axis])
    end
  end
  return native.pack("float32", numbers)
end

---@param frames bench.Frame[] Of omni lights.
---@return bench.Contender contender Its passes see only what is in the light's own box.
function cglm.omni_contender(frames)
  local lights = {}
  for i, frame in ipairs(frames) do
    lights[i] = light_boxes(frame.volumes)
  end
  return lists.contender("cglm", "cglm, light's box first", frames, packed_boxes(frames), lights)
end

return cglm
