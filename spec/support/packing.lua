-- Arrays of numbers to and from the bytes of a little-endian machine.
local compat = require "spec.support.compat"

local function ffi_codec(c_type)
  local ffi = require "ffi"
  local function pack(numbers)
    return ffi.string(ffi.new(c_type .. "[?]", #numbers, numbers), 4 * #numbers)
  end
  local function unpack(bytes)
    local numbers, values = {}, ffi.cast("const " .. c_type .. "*", bytes)
    for i = 1, #bytes / 4 do
      numbers[i] = values[i - 1]
    end
    return numbers
  end
  return pack, unpack
end

-- Fetched on use: the WebAssembly host can load no C module, and only reads integers.
local function string_function(name)
  return rawget(compat.version >= 5.3 and string or require "compat53.string", name)
end

local function string_codec(format)
  local function pack(numbers)
    local parts, pack_one = {}, string_function "pack"
    for i, number in ipairs(numbers) do
      parts[i] = pack_one(format, number)
    end
    return table.concat(parts)
  end
  local function unpack(bytes)
    local numbers, unpack_one = {}, string_function "unpack"
    for at = 1, #bytes, 4 do
      numbers[#numbers + 1] = unpack_one(format, bytes, at)
    end
    return numbers
  end
  return pack, unpack
end

local function codec(c_type, format)
  if compat.jit then
    return ffi_codec(c_type)
  end
  return string_codec(format)
end

local packing = {}

packing.pack_floats, packing.unpack_floats = codec("float", "=f")
packing.pack_uints = codec("uint32_t", "=I4")

function packing.unpack_uints(bytes)
  local numbers = {}
  for at = 1, #bytes, 4 do
    local a, b, c, d = bytes:byte(at, at + 3)
    numbers[#numbers + 1] = a + 256 * (b + 256 * (c + 256 * d))
  end
  return numbers
end

-- The numbers, each rounded to the nearest float32.
function packing.to_float32(numbers)
  return packing.unpack_floats(packing.pack_floats(numbers))
end

return packing
