-- Visibility culling for games. The annotations in cull/types describe what this returns.

local own_name = ... or "cull"
if own_name ~= "cull" and own_name ~= "cull.init" then
  require(own_name:gsub("[./]init$", "") .. ".alias")(own_name)
end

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
cull._VERSION = "2.0.0"

-- Most games never load these.
return setmetatable(cull, {
  __index = function(_, key)
    return (key == "debug" or key == "love") and require("cull." .. key) or nil
  end,
})
