-- Files and commands.
local files = {}

---@param name string
---@return string path Where bench/run and its Makefile keep that product.
function files.built(name)
  return ".build/bench/" .. name
end

---@param name string
---@return string? path Of that folder of the reference data, if CULL_REFERENCE_DATA is set.
function files.reference_data(name)
  local folder = os.getenv "CULL_REFERENCE_DATA"
  return folder and folder ~= "" and folder .. "/" .. name or nil
end

---@param path string
---@return boolean
function files.exists(path)
  local file = io.open(path)
  if file then
    file:close()
  end
  return file ~= nil
end

---@param path string
---@return string
function files.read(path)
  local file = assert(io.open(path, "rb"))
  local content = file:read "*a"
  file:close()
  return content
end

---@param path string
---@param content string
---@param mode? "ab" To append.
function files.write(path, content, mode)
  local file = assert(io.open(path, mode or "wb"))
  assert(file:write(content))
  assert(file:close())
end

---@param command string
---@return string line The first that it prints.
function files.first_line(command)
  local pipe = assert(io.popen(command))
  local output = pipe:read("*a")
  pipe:close()
  return output:match("[^\n]*")
end

return files
