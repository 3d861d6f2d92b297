-- The usual short program, in a host where the global `cull` is all there is.
local cull = rawget(_G, "cull")
assert(not require and not package)

rawset(_G, "require", function(name)
  return name == "cull.debug" and cull.debug or cull
end)
dofile ".ci/rock_user.lua"
