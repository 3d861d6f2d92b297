-- SVG elements as strings. Whatever bytes a text holds, it comes out as well-formed XML text.

local markup = {}

local ENTITIES = { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;" }

-- The multi-byte UTF-8 sequences that XML allows, less the control characters U+0080 to U+009F.
local CHARACTERS = {
  "^\194[\160-\191]$",
  "^[\195-\223].$",
  "^\224[\160-\191].$",
  "^[\225-\236\238]..$",
  "^\237[\128-\159].$",
  "^\239[\128-\190].$",
  "^\239\191[\128-\189]$",
  "^\240[\144-\191]..$",
  "^[\241-\243]...$",
  "^\244[\128-\143]..$",
}

---@param byte string
---@return string
local function hex(byte)
  return ("\\x%02X"):format(byte:byte())
end

---@param sequence string A byte above 127, and the continuation bytes after it.
---@return string
local function character_or_hex(sequence)
  for _, pattern in ipairs(CHARACTERS) do
    if sequence:find(pattern) then
      return sequence
    end
  end
  return (sequence:gsub(".", hex))
end

---Control characters and invalid UTF-8 are spelled as `\xNN`, since XML cannot hold them.
---@param text string
---@return string
function markup.escape(text)
  text = text:gsub("[^ -~\128-\255]", hex):gsub("[\128-\255][\128-\191]*", character_or_hex)
  return (text:gsub("[&<>]", ENTITIES))
end

---Cuts a text to about `bytes` bytes, between two characters.
---@param text string
---@param bytes integer
---@return string
function markup.shorten(text, bytes)
  if #text <= bytes then
    return text
  end
  return text:sub(1, bytes)
    .. text:match("^[\128-\191]?[\128-\191]?[\128-\191]?", bytes + 1)
    .. "..."
end

---A coordinate to a tenth of a pixel, with a decimal point in every locale.
---@param value number
---@return string
function markup.number(value)
  return (("%.1f"):format(value):gsub(",", "."):gsub("%.0$", ""))
end

---A whole number with commas between its thousands.
---@param value integer
---@return string
function markup.count(value)
  return (("%d"):format(value):reverse():gsub("%d%d%d", "%0,"):reverse():gsub("^,", ""))
end

---Fills each `%s` of a template: numbers as coordinates, strings as they are.
---@param template string
---@param ... number|string
---@return string
function markup.fill(template, ...)
  local values, index = { ... }, 0
  local filled = template:gsub("%%s", function()
    index = index + 1
    local value = values[index]
    return type(value) == "number" and markup.number(value) or value
  end)
  return filled
end

---@param class string
---@param x number
---@param y number
---@param text string
---@return string
function markup.text(class, x, y, text)
  return markup.fill('<text class="%s" x="%s" y="%s">%s</text>', class, x, y, markup.escape(text))
end

---@param class string
---@param x number
---@param y number
---@param radius number
---@return string
function markup.circle(class, x, y, radius)
  return markup.fill('<circle class="%s" cx="%s" cy="%s" r="%s"/>', class, x, y, radius)
end

---@param class string
---@param points number[][]
---@return string
function markup.polygon(class, points)
  local pairs_of_numbers = {}
  for index, point in ipairs(points) do
    pairs_of_numbers[index] = markup.fill("%s,%s", point[1], point[2])
  end
  return markup.fill(
    '<polygon class="%s" points="%s"/>',
    class,
    table.concat(pairs_of_numbers, " ")
  )
end

return markup
