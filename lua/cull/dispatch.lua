-- Runs the callbacks of a cull before Lua 5.3, where they could not yield if C called them.
--
-- The C side returns either false and its results, or a continuation, a callback and its arguments.

local resume = require("cull.core").resume

---@param callback function
---@param ... any
---@return any answer
local function invoke(callback, ...)
  return callback(...)
end

---@param continuation userdata|false
---@param ... any
---@return any ... The results.
local function settle(continuation, ...)
  if not continuation then
    return ...
  end
  return settle(resume(continuation, (invoke(...))))
end

---@param start fun(...): userdata|false, ... The C side of a method.
---@return function method
return function(start)
  return function(...)
    return settle(start(...))
  end
end
