-- Little-endian numbers in a string. LuaJIT has no `string.unpack`.

local bytes = {}

---@param data string
---@param offset integer from 0
---@return integer
function bytes.uint8(data, offset)
  return data:byte(offset + 1)
end

---@param data string
---@param offset integer
---@return integer
function bytes.uint16(data, offset)
  local a, b = data:byte(offset + 1, offset + 2)
  return a + 256 * b
end

---@param data string
---@param offset integer
---@return integer
function bytes.uint32(data, offset)
  local a, b, c, d = data:byte(offset + 1, offset + 4)
  return a + 256 * (b + 256 * (c + 256 * d))
end

---@param data string
---@param offset integer
---@return integer
function bytes.int8(data, offset)
  return (bytes.uint8(data, offset) + 0x80) % 0x100 - 0x80
end

---@param data string
---@param offset integer
---@return integer
function bytes.int16(data, offset)
  return (bytes.uint16(data, offset) + 0x8000) % 0x10000 - 0x8000
end

---@param data string
---@param offset integer
---@return number
function bytes.float32(data, offset)
  local a, b, c, d = data:byte(offset + 1, offset + 4)
  local sign = d < 128 and 1 or -1
  local exponent, fraction = d % 128 * 2 + (c < 128 and 0 or 1), a + 256 * (b + 256 * (c % 128))
  if exponent == 255 then
    return fraction == 0 and sign * math.huge or 0 / 0
  elseif exponent == 0 then
    return sign * fraction * 2 ^ -149
  end
  return sign * (0x800000 + fraction) * 2 ^ (exponent - 150)
end

---@param value integer
---@return string
function bytes.of_uint32(value)
  local floor = math.floor
  return string.char(
    value % 256,
    floor(value / 2 ^ 8) % 256,
    floor(value / 2 ^ 16) % 256,
    floor(value / 2 ^ 24)
  )
end

return bytes
