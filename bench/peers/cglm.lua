-- The glm_aabb_frustum loop: one pass over all the boxes for each volume, into a C array.
local lists = require "bench.peers.lists"
local worlds = require "bench.support.worlds"

local cglm = {}

---@param name string
---@param frames bench.Frame[]
---@return bench.Contender
function cglm.contender(name, frames)
  local boxes = {}
  for i, frame in ipairs(frames) do
    boxes[i] = worlds.packed(frame.world)
  end
  return lists.contender("cglm", name, frames, boxes)
end

return cglm
