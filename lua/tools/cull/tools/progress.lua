-- A line that says how far long work has come, if there is a terminal to show it.

local PATIENCE, INTERVAL = 1, 0.2 -- seconds

---@class tools.Progress
---@field private due number
---@field private width integer Of what is on the line.
---@field private has_terminal boolean?
local Progress = {}
Progress.__index = Progress

---@return tools.Progress
function Progress.new()
  return setmetatable({ due = os.clock() + PATIENCE, width = 0 }, Progress)
end

---Lua cannot ask this itself. Windows has no such test, and gets no progress.
---@return boolean
local function has_terminal()
  local status = package.config:sub(1, 1) == "/" and os.execute "test -t 2"
  return status == true or status == 0
end

---@private
---@param line string
function Progress:replace(line)
  io.stderr:write("\r", (" "):rep(self.width), "\r", line)
  self.width = #line
end

---@param line string
function Progress:show(line)
  if os.clock() < self.due then
    return
  elseif self.has_terminal == nil then
    self.has_terminal = has_terminal()
  end
  if self.has_terminal then
    self:replace(line)
  end
  self.due = os.clock() + INTERVAL
end

function Progress:clear()
  if self.width > 0 then
    self:replace ""
  end
end

return Progress
