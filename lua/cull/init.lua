-- Visibility culling for games. The annotations in cull/types describe what this returns.

local core = require "cull.core"
local dispatch = require "cull.dispatch"

core.Explanation.__tostring = require "cull.explanation"

for methods, starters in pairs(core.deferred) do
  for name, start in pairs(starters) do
    methods[name] = dispatch(start)
  end
end

---@type cull
local cull = core.public
cull._VERSION = "1.0.0"

return cull
