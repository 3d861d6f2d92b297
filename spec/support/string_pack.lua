-- `string.pack` and `string.unpack` for Lua 5.1 and 5.2, for the formats "=f" and "=I4".
local bytes = require "examples.support.bytes"

local frexp = rawget(math, "frexp")
local INFINITE_BITS = 0x7f800000

local function round_to_even(number)
  local whole = math.floor(number)
  local is_up = number - whole > 0.5 or number - whole == 0.5 and whole % 2 == 1
  return is_up and whole + 1 or whole
end

local function float_bits(number)
  local sign, size = (number < 0 or 1 / number < 0) and 2 ^ 31 or 0, math.abs(number)
  if number ~= number then
    return INFINITE_BITS + 2 ^ 22
  elseif size == 0 or size == math.huge then
    return sign + (size == 0 and 0 or INFINITE_BITS)
  end
  local exponent = math.max(select(2, frexp(size)), -125)
  local bits = (exponent + 125) * 2 ^ 23 + round_to_even(size * 2 ^ (24 - exponent))
  return sign + math.min(bits, INFINITE_BITS)
end

return {
  pack = function(format, number)
    local bits, floor = format == "=f" and float_bits(number) or number, math.floor
    return string.char(
      bits % 256,
      floor(bits / 2 ^ 8) % 256,
      floor(bits / 2 ^ 16) % 256,
      floor(bits / 2 ^ 24)
    )
  end,
  unpack = function(format, data, at)
    return (format == "=f" and bytes.float32 or bytes.uint32)(data, at - 1)
  end,
}
