-- Prints the library as one C file. rockspec/bundle runs it, from the checkout's root:
--
--   lua5.4 rockspec/amalgamate/main.lua CGLM_INCLUDE_DIR FILE...
--
-- A header appears once, unless it is written in the SIMD vocabulary: then once for each kernel.
-- The names that a C file keeps to itself get a suffix, and so does a header's name that another
-- header has taken. A clash that this misses is a redefinition, which the compiler refuses.
local c_source = require "rockspec.amalgamate.c_source"

local cglm_root, paths = arg[1], { table.unpack(arg, 2) }
local VOCABULARY =
  { LANES = true, WIDE = true, WIDE_TARGET = true, Wide = true, ints_append = true }

local function read(path)
  local file = assert(io.open(path, "rb"))
  local text = file:read "a"
  file:close()
  return text
end

local function banner(title)
  return ("\n// ---- %s ----\n\n"):format(title)
end

-- cglm's headers have guards, and prefixes on their names, so they go in as they are.
local cglm_parts, cglm_seen = {}, {}

local function cglm_header(path)
  local steps_up
  repeat
    path, steps_up = path:gsub("[^/.]+/%.%./", "", 1)
  until steps_up == 0
  if cglm_seen[path] then
    return ""
  end
  cglm_seen[path] = true
  local text = read(cglm_root .. "/" .. path):gsub("/%*.-%*/", ""):gsub("\n%s*\n", "\n")
  return (
    text:gsub('#%s*include "(.-)"', function(relative)
      return cglm_header(path:match "^.*/" .. relative)
    end)
  )
end

-- Each module as a string, in the table that src/static/open.c expects.
local function lua_modules()
  local parts = {}
  for _, path in ipairs(paths) do
    local file = path:match "^lua/(.*%.lua)$"
    if file then
      local name = file:gsub("%.lua$", ""):gsub("/init$", ""):gsub("/", ".")
      local source = read(path):gsub('[\\"?]', "\\%0"):gsub("(.-)\n", '\n     "%1\\n"')
      parts[#parts + 1] = ('    {"%s", "@%s",%s},\n'):format(name, file, source)
    end
  end
  return "static const LuaModule LUA_MODULES[] = {\n" .. table.concat(parts) .. "};\n"
end

local INCLUDE = '#include "([^"\n]*)"[^\n]*\n'

local files = {}

local function load_file(path)
  if files[path] then
    return files[path]
  end
  local text = read(path):gsub("#pragma once\n", "")
  text = text:gsub('#include "lua_modules.inc"\n', lua_modules)
  text = text:gsub("#include <(cglm/.-)>[^\n]*\n", function(header)
    cglm_parts[#cglm_parts + 1] = cglm_header(header)
    return ""
  end)
  local file = { path = path, tokens = c_source.tokens(text), includes = {} }
  files[path] = file
  for _, token in ipairs(file.tokens) do
    file.is_per_unit = file.is_per_unit or VOCABULARY[token.text]
  end
  for name in text:gmatch(INCLUDE) do
    local header = load_file("src/" .. name)
    file.includes[#file.includes + 1] = header
    file.is_per_unit = file.is_per_unit or header.is_per_unit
  end
  return file
end

-- A file and all that it includes, each after what it needs.
local function closure(file, list)
  if not list[file] then
    list[file] = true
    for _, header in ipairs(file.includes) do
      closure(header, list)
    end
    list[#list + 1] = file
  end
  return list
end

local function is_external(name)
  return name:find "^cull_" or name:find "^CULL_" or name:find "^luaopen_" or name:find "^_"
end

local namesakes = {}

local function suffix_of(file)
  if not file.suffix then
    local stem = file.path:match "([%w_]+)%.%a$"
    namesakes[stem] = (namesakes[stem] or 0) + 1
    file.suffix = "__" .. stem .. (namesakes[stem] > 1 and namesakes[stem] or "")
  end
  return file.suffix
end

local taken = {}

-- Adds a file's names to a scope. With a `unit` they are that C file's own.
local function declare(file, scope, unit)
  for name, kind in pairs(c_source.declarations(file.tokens)) do
    if not scope[name] and not is_external(name) then
      local clashes = unit or taken[name]
      scope[name] = { kind = kind, name = clashes and name .. suffix_of(unit or file) or name }
      taken[name] = taken[name] or not unit
    end
  end
end

-- The per-unit headers go where they are included, which may be under an #ifdef.
local function expand(file, scope, expanded)
  if expanded[file] then
    return ""
  end
  expanded[file] = true
  local count = 0
  return (
    c_source.renamed(file.tokens, scope):gsub(INCLUDE, function()
      count = count + 1
      local header = file.includes[count]
      return header.is_per_unit and expand(header, scope, expanded) or ""
    end)
  )
end

local body = {}

-- Appends a C file or a shared header, after the shared headers that it needs.
local function append(file, is_unit)
  local scope, own = {}, {}
  for _, part in ipairs(closure(file, {})) do
    if part == file or part.is_per_unit then
      own[#own + 1] = part
    else
      part.scope = part.scope or append(part, false)
      for name, entry in pairs(part.scope) do
        scope[name] = entry
      end
    end
  end
  for _, part in ipairs(own) do
    declare(part, scope, is_unit and file)
  end
  body[#body + 1] = banner(file.path) .. expand(file, scope, {})
  return scope
end

for _, path in ipairs(paths) do
  if path:find "%.c$" then
    append(load_file(path), true)
  end
end

local parts = {
  LICENSES = (read "LICENSE" .. "\n" .. read "rockspec/folder/LICENSE-cglm"):gsub(
    "(.-\n)",
    "// %1"
  ),
  CGLM = banner "cglm" .. table.concat(cglm_parts),
  LIBRARY = table.concat(body),
}
io.write((read("rockspec/amalgamate/frame.h"):gsub("// @(%u+)@\n", parts)))
