-- Calls the library from a finalizer that is older than it, as the state closes.
local cull
local proxy = rawget(_G, "newproxy")(true)
getmetatable(proxy).__gc = function()
  print("closed with " .. cull.simd())
end
rawset(_G, "kept", proxy)
cull = require "cull"
