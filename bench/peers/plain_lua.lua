-- The tuned loop in plain Lua, into a reused table.
local loops = require "bench.peers.loops"

local plain_lua = {}

---@param frames bench.Frame[] Of one world, with one volume each.
---@return bench.Contender
function plain_lua.contender(frames)
  local world, loop, out, old_count = frames[1].world, loops.early_out(), {}, 0
  local columns = loops.columns(world, function()
    return {}
  end)
  local function run(frame)
    local count = loop(columns, world.count, frames[frame].volumes[1].planes, out)
    for i = count + 1, old_count do
      out[i] = nil
    end
    old_count = count
  end
  return {
    name = "tuned plain Lua",
    run = run,
    lists = function(frame)
      run(frame)
      return { out }
    end,
  }
end

return plain_lua
