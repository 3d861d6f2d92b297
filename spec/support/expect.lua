-- Assertions that luassert lacks, cheap enough for the inner loops of property specs.
local expect = {}

local function fail(format, ...)
  error(format:format(...), 3)
end

function expect.that(condition, format, ...)
  if not condition then
    fail(format, ...)
  end
end

-- Guards a property spec against passing because it met too few cases.
function expect.at_least(least, count, what)
  if count < least then
    fail("only %d %s; at least %d are needed", count, what, least)
  end
end

local function difference(expected, actual, tolerance)
  if type(expected) == "table" and type(actual) == "table" then
    if #expected ~= #actual then
      return (": expected %d values, got %d"):format(#expected, #actual)
    end
    for key, value in pairs(expected) do
      local found = difference(value, actual[key], tolerance)
      if found then
        return "[" .. key .. "]" .. found
      end
    end
  elseif expected ~= actual then
    local near = type(actual) == "number" and math.abs(expected - actual) <= tolerance
    return not near and (": expected %s, got %s"):format(tostring(expected), tostring(actual))
  end
end

-- Numbers, or nested tables of them.
function expect.close(expected, actual, tolerance)
  local found = difference(expected, actual, tolerance or 1e-9)
  if found then
    fail("value%s", found)
  end
end

-- The same items in any order, each once. `count` is checked when a call returned one.
function expect.items(expected, actual, count)
  local wanted = {}
  for _, item in ipairs(expected) do
    wanted[item] = true
  end
  for _, item in ipairs(actual) do
    if not wanted[item] then
      fail("%s is %s", tostring(item), wanted[item] == nil and "not expected" or "listed twice")
    end
    wanted[item] = false
  end
  for item, missing in pairs(wanted) do
    if missing then
      fail("%s is missing", tostring(item))
    end
  end
  if count and count ~= #expected then
    fail("the count is %s for %d items", tostring(count), #expected)
  end
end

-- call(...) raises a message that holds `words`: one string, or an array of them.
function expect.error(words, call, ...)
  local ok, message = pcall(call, ...)
  if ok then
    fail("expected an error")
  end
  for _, word in ipairs(type(words) == "table" and words or { words }) do
    if not tostring(message):lower():find(word:lower(), 1, true) then
      fail("expected %q in the error %q", word, tostring(message))
    end
  end
end

-- The same for object:method(...).
function expect.refusal(words, object, method, ...)
  return expect.error(words, assert(object[method], method), object, ...)
end

return expect
