-- A native peer is built with several compilers and flags. The fastest on the work at hand races.
local files = require "bench.support.files"
local harness = require "bench.support.harness"

---@class bench.Build
---@field name string Such as "gcc-O3-native".
---@field module table<string, function>

local AUDITION_FRAMES = 2
local AUDITION = { turn = 0.001 }

local builds = {}

---@param peer "cglm"|"bullet"
---@return bench.Build[]
function builds.load(peer)
  local list = {}
  for name in io.lines(files.built("builds.txt")) do
    local path = files.built(("%s/%s.so"):format(peer, name))
    list[#list + 1] = { name = name, module = assert(package.loadlib(path, "luaopen_" .. peer))() }
  end
  return list
end

---@param candidates bench.Contender[]
---@param frame_count integer
---@return bench.Contender
function builds.audition(candidates, frame_count)
  harness.time(math.min(frame_count, AUDITION_FRAMES), candidates, AUDITION)
  return harness.fastest(candidates)
end

return builds
