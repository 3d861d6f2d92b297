-- Arrays of numbers to and from native-endian bytes.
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

local function string_codec(format)
  local library = compat.version >= 5.3 and string or require "compat53.string"
  local pack_one, unpack_one = rawget(library, "pack"), rawget(library, "unpack")
  local function pack(numbers)
    local parts = {}
    for i, number in ipairs(numbers) do
      parts[i] = pack_one(format, number)
    end
    return table.concat(parts)
  end
  local function unpack(bytes)
    local numbers = {}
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
packing.pack_uints, packing.unpack_uints = codec("uint32_t", "=I4")

-- The numbers, each rounded to the nearest float32.
function packing.to_float32(numbers)
  return packing.unpack_floats(packing.pack_floats(numbers))
end

return packing
