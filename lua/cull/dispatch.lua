-- Runs the callbacks of a cull on LuaJIT, where they could not yield if C called them.
--
-- The C side returns either false and its results, or a job, a callback and its arguments.

local resume = require("cull.core").resume

---@param callback function
---@param ... any
---@return any answer
local function invoke(callback, ...)
  return callback(...)
end

---@param job userdata|false
---@param ... any
---@return any ... The results.
local function settle(job, ...)
  if not job then
    return ...
  end
  return settle(resume(job, (invoke(...))))
end

---@param start fun(...): userdata|false, ... The C side of a method.
---@return function method
return function(start)
  return function(...)
    return settle(start(...))
  end
end
