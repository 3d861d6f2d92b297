-- Busted runs this first. It gives Lua 5.1 the `load` and `loadfile` that take an environment.
if _VERSION ~= "Lua 5.1" or rawget(_G, "jit") then
  return
end

local function with_environment(compile, place)
  return function(...)
    local chunk, problem = compile(...)
    local environment = select(place, ...)
    return chunk and environment and rawget(_G, "setfenv")(chunk, environment) or chunk, problem
  end
end

rawset(_G, "load", with_environment(rawget(_G, "loadstring"), 4))
rawset(_G, "loadfile", with_environment(loadfile, 3))
