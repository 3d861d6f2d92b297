-- What the versions of Lua spell differently.
local compat = {}

compat.jit = rawget(_G, "jit")
compat.version = tonumber(_VERSION:match "%d%.%d")
compat.unpack = rawget(table, "unpack") or rawget(_G, "unpack")

-- A value that calls `finalizer` when it is collected.
function compat.with_finalizer(finalizer)
  if compat.version > 5.1 then
    return setmetatable({}, { __gc = finalizer })
  end
  local proxy = rawget(_G, "newproxy")(true)
  getmetatable(proxy).__gc = finalizer
  return proxy
end

-- From now on, every allocation runs a whole collection and its finalizers.
function compat.collect_constantly()
  local tune = rawget(_G, "collectgarbage")
  if compat.jit then
    compat.jit.off()
  end
  if compat.version < 5.4 then
    tune("setpause", 0)
    tune("setstepmul", compat.version == 5.1 and 0 or 1e6)
  elseif _VERSION == "Lua 5.4" then
    tune("incremental", 1, 1000, 40)
  else
    tune("incremental")
    tune("param", "pause", 0)
    tune("param", "stepmul", 0)
  end
  collectgarbage()
end

-- What ten calls of `frame` allocate once it has warmed up. The compiler's traces would count too.
function compat.bytes_allocated(frame)
  if compat.jit then
    compat.jit.off()
  end
  collectgarbage "stop"
  local before
  for call = 1, 13 do
    before = call == 4 and collectgarbage "count" or before
    frame()
  end
  local bytes = (collectgarbage "count" - before) * 1024
  collectgarbage "restart"
  if compat.jit then
    compat.jit.on()
  end
  return bytes
end

return compat
