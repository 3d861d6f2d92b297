-- Users' names and paths, made fit for where they go.

local utf8 = rawget(_G, "utf8") or require "compat53.utf8"

local text = {}

---@param bytes string
---@return string # With a question mark for each byte that is not UTF-8.
function text.as_utf8(bytes)
  local pieces, from = {}, 1
  while true do
    local _, bad = utf8.len(bytes, from)
    pieces[#pieces + 1] = bytes:sub(from, bad and bad - 1)
    if not bad then
      return table.concat(pieces, "?")
    end
    from = bad + 1
  end
end

---@param bytes string
---@return string # One line, with nothing in it that a terminal would obey.
function text.printable(bytes)
  return (
    text
      .as_utf8(bytes)
      :gsub("%s*[\r\n]%s*", " ")
      :gsub("[%z\1-\31\127]", "?")
      :gsub("\194[\128-\159]", "?")
  )
end

---@param line string In UTF-8.
---@return integer # Of characters.
function text.width(line)
  return utf8.len(line) or #line
end

---@param line string In UTF-8.
---@param width integer
---@return string
function text.shortened(line, width)
  return text.width(line) > width and line:sub(1, utf8.offset(line, width - 2) - 1) .. "..." or line
end

return text
