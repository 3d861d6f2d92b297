-- Writes a file whole or not at all, so that a failure leaves an earlier one as it was.

local output = {}

---@param path string
---@return file*? handle
---@return string # The draft's path, or why there is none.
local function open_draft(path)
  local draft = ("%s.%s%d.part"):format(path, tostring({}):match "%x+$", os.time())
  local handle, problem = io.open(draft, "wb")
  return handle, handle and draft or tostring(problem):sub(#draft + #": " + 1)
end

---@param draft string
---@param path string
---@return boolean?, string? problem
local function replace(draft, path)
  if package.config:sub(1, 1) == "/" then
    return os.rename(draft, path)
  end
  local earlier = draft .. ".old" -- Windows renames nothing onto a file
  os.rename(path, earlier)
  local is_done, problem = os.rename(draft, path)
  if is_done then
    os.remove(earlier)
  else
    os.rename(earlier, path)
  end
  return is_done, problem
end

---@param path string
---@return string? # Why nothing can be written there, to find out before long work.
function output.problem(path)
  local existing = io.open(path, "rb")
  if existing then
    local _, unreadable = existing:read(0)
    existing:close()
    if unreadable or path:find "^/dev/[^/]*$" then -- a rename would put a file in its place
      return "it is a folder or a device; name a file"
    end
  end
  local handle, draft = open_draft(path)
  if not handle then
    return draft
  end
  handle:close()
  os.remove(draft)
end

---@param path string
---@param pieces string[]
---@return true?, string? problem
function output.write(path, pieces)
  local problem = output.problem(path)
  if problem then
    return nil, problem
  end
  local handle, draft = open_draft(path)
  if not handle then
    return nil, draft
  end
  for _, piece in ipairs(pieces) do
    problem = problem or select(2, handle:write(piece))
  end
  local _, unclosed = handle:close()
  problem = problem or unclosed or select(2, replace(draft, path))
  if problem then
    os.remove(draft)
    return nil, problem
  end
  return true
end

return output
