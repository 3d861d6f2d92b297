-- What each thread runs: every call, on worlds small and large. Returns all that it saw.
local World = require "hosted.world"
local calls = require "hosted.calls"

local seen = {}
for i, call in ipairs(calls) do
  local world = World.new(i % 4 == 0 and 600 or 20, true)
  seen[i] = world:outcome(call, call.run(world))
end
return table.concat(seen)
