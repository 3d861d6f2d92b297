-- The loops on LuaJIT, over FFI arrays of float32.
local ffi = require "ffi"
local loops = require "bench.peers.loops"

local ffi_boxes = {}

---@param world bench.World
---@return table
function ffi_boxes.columns(world)
  return loops.columns(world, function()
    return ffi.new("float[?]", world.count + 1)
  end)
end

---@param name string
---@param loop bench.Loop
---@param frames bench.Frame[]
---@param columns table
---@return bench.Contender
local function contender(name, loop, frames, columns)
  local count = frames[1].world.count
  ---@type any
  local out = ffi.new("uint32_t[?]", count + 1)
  local function run(frame)
    return loop(columns, count, frames[frame].volumes[1].planes, out), out
  end
  return {
    name = name,
    run = run,
    lists = function(frame)
      local list = {}
      for i = 1, run(frame) do
        list[i] = out[i]
      end
      return { list }
    end,
  }
end

---@param frames bench.Frame[] Of one world, with one volume each.
---@param columns table
---@return bench.Contender[] contenders Their `run` returns a count and the array of items.
function ffi_boxes.contenders(frames, columns)
  return {
    contender("FFI loop, early out", loops.early_out(), frames, columns),
    contender("FFI loop, one branch", loops.one_branch(), frames, columns),
  }
end

return ffi_boxes
