-- A place in a glTF document. Reading it checks its type, and a failure names the place.

local json = require "dkjson"

---@class gltf.Field
---@field value any nil where the document has nothing
---@field private parent gltf.Field?
---@field private key string|integer?
---@field private root gltf.Field
local Field = {}
Field.__index = Field

---@param value any
---@return string
local function kind_of(value)
  if value == json.null then
    return "null"
  end
  return type(value) == "table" and getmetatable(value).__jsontype or type(value)
end

---@param value any
---@return string
local function describe(value)
  local kind = kind_of(value)
  if kind == "array" then
    return "an array of " .. #value
  elseif kind == "string" then
    return '"' .. value:sub(1, 60):gsub("%c", "?") .. '"'
  end
  local words = { ["nil"] = "missing", object = "an object", null = "null" }
  return words[kind] or tostring(value)
end

---@param document any as dkjson decoded it
---@return gltf.Field
function Field.document(document)
  local root = setmetatable({ value = document }, Field)
  root.root = root
  return root
end

---@return string # such as `nodes[3].scale`
function Field:path()
  if not self.parent then
    return "the document"
  elseif self.parent == self.root then
    return tostring(self.key)
  end
  return (type(self.key) == "number" and "%s[%d]" or "%s.%s"):format(self.parent:path(), self.key)
end

---@param complaint string
function Field:refuse(complaint)
  error(self:path() .. " " .. complaint, 0)
end

---@param holds any
---@param wanted string
---@return any value
function Field:expect(holds, wanted)
  if not holds then
    self:refuse(("is %s, but must be %s"):format(describe(self.value), wanted))
  end
  return self.value
end

---@private
---@param key string|integer
---@param value any
---@return gltf.Field
function Field:child(key, value)
  return setmetatable({ value = value, parent = self, key = key, root = self.root }, Field)
end

---@param key string
---@return gltf.Field
function Field:get(key)
  return self:child(key, self:expect(kind_of(self.value) == "object", "an object")[key])
end

---@param key string
---@return gltf.Field?
function Field:find(key)
  local member = self:get(key)
  return member.value ~= nil and member or nil
end

---@return integer # 0 if the array is missing
function Field:length()
  return #(self:expect(self.value == nil or kind_of(self.value) == "array", "an array") or "")
end

---@param index integer from 0
---@return gltf.Field?
function Field:element(index)
  return index < self:length() and self:child(index, self.value[index + 1]) or nil
end

---@return gltf.Field[] # none if the array is missing
function Field:elements()
  local elements = {}
  for i = 1, self:length() do
    elements[i] = self:child(i - 1, self.value[i])
  end
  return elements
end

---@return table<string, gltf.Field> # none if the object is missing
function Field:members()
  local members = {}
  self:expect(self.value == nil or kind_of(self.value) == "object", "an object")
  for key, value in pairs(self.value or {}) do
    members[key] = self:child(key, value)
  end
  return members
end

---@return "object"|"array"|"string"|"number"|"boolean"|"null"|"nil"
function Field:kind()
  return kind_of(self.value)
end

---Follows this index into one of the document's top-level arrays.
---@param collection string
---@return gltf.Field
function Field:follow(collection)
  local array = self.root:get(collection)
  local count = kind_of(array.value) == "array" and #array.value or 0
  local index = self.value
  local valid = type(index) == "number" and index % 1 == 0 and index >= 0 and index < count
  self:expect(valid, ("an index into the %d %s"):format(count, collection))
  return array:child(index, array.value[index + 1])
end

---@return string
function Field:string()
  return self:expect(type(self.value) == "string", "a string")
end

---@return number
function Field:number()
  local value = self.value
  return self:expect(type(value) == "number" and math.abs(value) < math.huge, "a finite number")
end

---@param default integer? for a missing value
---@return integer # a count, size or offset
function Field:size(default)
  local value = self.value == nil and default or self.value
  local valid = type(value) == "number" and value % 1 == 0 and value >= 0 and value < 2 ^ 53
  self:expect(valid, "a whole number from 0")
  return math.floor(value)
end

---@return boolean # false for a missing value
function Field:flag()
  return self:expect(self.value == nil or type(self.value) == "boolean", "true or false") or false
end

---@param name string without the vendor's prefix, which changes when an extension is ratified
---@return gltf.Field?
function Field:extension(name)
  local extensions = self:find("extensions")
  return extensions and (extensions:find("KHR_" .. name) or extensions:find("EXT_" .. name))
end

---@param count integer
---@return number[]
function Field:numbers(count)
  local valid = kind_of(self.value) == "array" and #self.value == count
  self:expect(valid, ("an array of %d numbers"):format(count))
  local numbers = {}
  for i, element in ipairs(self:elements()) do
    numbers[i] = element:number() + 0.0 -- integer products would wrap round
  end
  return numbers
end

---Calls a function of `cull` on values read from here, and names this place if it refuses them.
---@generic T
---@param call fun(...): T
---@return T
function Field:build(call, ...)
  local ok, result = pcall(call, ...)
  if not ok then
    self:refuse("cannot be used: " .. tostring(result):gsub("^.-:%d+: ", "", 1))
  end
  return result
end

return Field
