-- Makes a contender of a native peer that has the call described in lists.h.
local builds = require "bench.peers.builds"
local cull = require "cull"
local frames = require "bench.support.frames"
local native = require "bench.support.native"

local lists = {}

---@param words integer[] Each list's length, followed by its items.
---@return integer[][]
local function split(words)
  local result, at = {}, 1
  while at <= #words do
    local list = {}
    for i = 1, words[at] do
      list[i] = words[at + i]
    end
    result[#result + 1], at = list, at + #list + 1
  end
  return result
end

---@param peer "cglm"|"bullet"
---@param name string
---@param list bench.Frame[]
---@param sources any[] For each frame, what the peer culls.
---@param lights? string[] For each frame, the boxes of its omni lights, if the peer is to use them.
---@return bench.Contender contender The fastest build.
function lists.contender(peer, name, list, sources, lights)
  local planes, candidates = frames.packed_planes(list), {}
  local out = cull.Buffer.new(4 * #list[1].volumes * (list[1].world.count + 1))
  local pointer = out:pointer()
  for i, build in ipairs(builds.load(peer)) do
    local write_lists = build.module[lights and "cull_omni" or "cull"]
    local function run(frame)
      return write_lists(sources[frame], planes[frame], pointer, lights and lights[frame])
    end
    candidates[i] = {
      name = ("%s (%s)"):format(name, build.name),
      run = run,
      lists = function(frame)
        return split(native.unpack("uint32", out:pointer(), run(frame)))
      end,
    }
  end
  return builds.audition(candidates, #list)
end

return lists
