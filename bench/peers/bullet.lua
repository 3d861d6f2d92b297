-- Bullet's btDbvt, optimised top-down once it is filled.
local builds = require "bench.peers.builds"
local lists = require "bench.peers.lists"
local worlds = require "bench.support.worlds"

local bullet = {}

---Building and reinsertion run in Bullet's own shared library, whichever build calls them.
---@return table<string, function>
local function optimised_module()
  for _, build in ipairs(builds.load("bullet")) do
    if build.name == "gcc-O3-native" then
      return build.module
    end
  end
  error("Bullet's peer is not built")
end

---@param world bench.World
---@param margin? number What each box is fattened by.
---@return userdata
function bullet.tree(world, margin)
  return optimised_module().new(worlds.packed(world), margin or 0)
end

---@param tree userdata
---@param frames bench.Frame[]
---@return bench.Contender contender collideKDOP, into a C array.
function bullet.contender(tree, frames)
  local trees = {}
  for i = 1, #frames do
    trees[i] = tree
  end
  return lists.contender("bullet", "Bullet", frames, trees)
end

---@param tree userdata
---@param walk bench.Motion
---@param margin number
---@param frames number Of travel, by which a box is also stretched.
---@return fun(): integer move Applies the walk's frame, and returns how many were reinserted.
function bullet.mover(tree, walk, margin, frames)
  local move, items = optimised_module().move, walk:item_buffer(1)
  return function()
    return move(tree, items:pointer(), walk.buffer:pointer(), walk.velocity, margin, frames)
  end
end

return bullet
