-- As much of C as it takes to list a file's top-level names, and to rename them.
local c_source = {}

---@class c_source.Token
---@field text string
---@field kind "blank"|"name"|"other" Comments are blank.
---@field directive? string The word after the `#` of the line that it is on.

local function set_of(words)
  local set = {}
  for word in words:gmatch "%S+" do
    set[word] = true
  end
  return set
end

local TAGGED = set_of "struct union enum"
local ENDS_A_DECLARATOR = set_of "( [ = ; ,"
local BUILT_IN = set_of "alignas sizeof static_assert"

local BLANKS = { "^\n", "^[ \t]+", "^\\\n", "^//[^\n]*", "^/%*.-%*/" }
local OTHERS = { "^%.?%d[%w.]*", "^%->", "^%.%.%.", "^." }

local function first_match(text, at, patterns)
  for _, pattern in ipairs(patterns) do
    local found = text:match(pattern, at)
    if found then
      return found
    end
  end
end

local function literal_at(text, at)
  local quote, last = text:match("^[\"']", at), at + 1
  while quote and last <= #text and text:sub(last, last) ~= quote do
    last = last + (text:sub(last, last) == "\\" and 2 or 1)
  end
  return quote and text:sub(at, last)
end

---@param text string
---@return c_source.Token[]
function c_source.tokens(text)
  local tokens, at, directive = {}, 1, nil
  while at <= #text do
    local blank, name = first_match(text, at, BLANKS), text:match("^[%a_][%w_]*", at)
    local found = blank or name or literal_at(text, at) or first_match(text, at, OTHERS)
    if found == "#" and not directive then
      found, directive = text:match("^(#%s*(%a*))", at)
    elseif found == "\n" then
      directive = nil
    end
    local kind = blank and "blank" or name and "name" or "other"
    tokens[#tokens + 1] = { text = found, kind = kind, directive = directive }
    at = at + #found
  end
  return tokens
end

-- The tokens that the compiler proper sees, each with the innermost bracket that it stands in:
-- "struct", "union", "enum", "(", "[", "{", or nil at the top level.
local function code_of(tokens)
  local code, open = {}, {}
  for _, token in ipairs(tokens) do
    if token.kind ~= "blank" and not token.directive then
      local text = token.text
      if text:find "^[%)%]}]$" then
        open[#open] = nil
      end
      code[#code + 1] = { token = token, text = text, within = open[#open], outermost = open[1] }
      for back = 1, text == "{" and 2 or 0 do
        local before = code[#code - back]
        text = before and TAGGED[before.text] and before.text or text
      end
      if token.text:find "^[%(%[{]$" then
        open[#open + 1] = text
      end
    end
  end
  return code
end

-- What the name at a position declares, if anything.
local function declared_at(code, position, statement)
  local function text(offset)
    return (code[position + offset] or {}).text
  end
  local here, ordinary = code[position], statement.is_typedef and "type" or "value"
  if BUILT_IN[here.text] or TAGGED[here.text] or here.outermost == "{" then
    return nil
  elseif TAGGED[text(-1)] then
    return text(1) == "{" and "type" or nil
  elseif here.within == "enum" then
    return (text(-1) == "{" or text(-1) == ",") and "constant" or nil
  elseif statement.is_initializer then
    return nil
  elseif not here.within then
    local returns_through_pointer = text(1) == "(" and text(2) == "*"
    return ENDS_A_DECLARATOR[text(1)] and not returns_through_pointer and ordinary or nil
  end
  local is_function_pointer = text(-1) == "*" and text(-2) == "(" and not code[position - 2].within
  return is_function_pointer and ordinary or nil
end

---@param tokens c_source.Token[]
---@return table<string, "macro"|"type"|"constant"|"value">
function c_source.declarations(tokens)
  local names, code, statement = {}, code_of(tokens), {}
  for position, token in ipairs(tokens) do
    if token.directive == "define" and token.text:find "^#%s*define" then
      names[tokens[position + 2].text] = "macro"
    end
  end
  for position, here in ipairs(code) do
    if here.token.kind == "name" then
      statement.is_typedef = statement.is_typedef or here.text == "typedef" and not here.within
      statement.is_extern = statement.is_extern or here.text == "extern" and not here.within
      if not statement.is_extern then
        names[here.text] = names[here.text] or declared_at(code, position, statement)
      end
    elseif not here.within then
      statement = here.text == ";" and {} or statement
      statement.is_initializer = here.text == "=" or statement.is_initializer and here.text ~= ","
    end
  end
  return names
end

---Renames all but the members of structures, which are in a name space of their own.
---@param tokens c_source.Token[]
---@param scope table<string, { name: string, kind: string }>
---@return string
function c_source.renamed(tokens, scope)
  local among_members, texts, previous = {}, {}, nil
  local code = code_of(tokens)
  for position, here in ipairs(code) do
    local is_pointer = position > 2 and code[position - 1].text == "*" and here.within == "("
    local within = is_pointer and code[position - 2].within or here.within -- as in `(*name)(void)`
    among_members[here.token] = within == "struct" or within == "union"
  end
  for position, token in ipairs(tokens) do
    local entry = token.kind == "name" and token.directive ~= "include" and scope[token.text]
    local is_member = entry
      and entry.kind ~= "macro"
      and (previous == "." or previous == "->" or among_members[token] and entry.kind == "value")
    texts[position] = entry and not is_member and entry.name or token.text
    previous = token.kind == "blank" and previous or token.text
  end
  return table.concat(texts)
end

return c_source
