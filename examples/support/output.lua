-- Where the examples put their pictures.

local output = {}

---Writes a file into the build folder, and prints its path.
---@param label string
---@param name string
---@param content string
function output.save(label, name, content)
  local path = (os.getenv("BUILD_DIR") or ".") .. "/" .. name
  local file = assert(io.open(path, "wb"))
  assert(file:write(content))
  assert(file:close())
  print(label .. ": " .. path)
end

return output
