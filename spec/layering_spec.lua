-- A file needs the headers that it includes, and the C files whose functions or data it names, also
-- through the inline functions of headers.
local dir = require "pl.dir"
local file = require "pl.file"
local lists = require "spec.support.lists"

local function code_of(path)
  return (file.read(path):gsub("//[^\n]*", ""))
end

-- What other files can link to: at the margin, and followed by a body or a value.
local function definitions_in(code)
  local names = {}
  for _, pattern in ipairs {
    "\n[%a_][%w_ *]-[ *](cull_[%w_]+)%b() {",
    "\nconst [%w_ *]-[ *](CULL_[%w_]+)[%[%]]* =",
    "\nDEFINE_OPTIONS%((cull_[%w_]+)",
  } do
    for name in code:gmatch(pattern) do
      names[#names + 1] = name
    end
  end
  return names
end

local function inline_bodies_of(sources)
  local bodies = {}
  for path, code in pairs(sources) do
    for name, body in code:gmatch "\nstatic inline [^(]-([%w_]+)%b() (%b{})" do
      bodies[name] = path:find "%.h$" and body or bodies[name]
    end
  end
  return bodies
end

-- From each file to those that it needs, each with a reason.
local function needs_among(sources)
  local definers, needs, inline_bodies = {}, {}, inline_bodies_of(sources)
  for path, code in pairs(sources) do
    for _, name in ipairs(path:find "%.c$" and definitions_in(code) or {}) do
      definers[name] = path
    end
  end
  for path, code in pairs(sources) do
    local needed, followed = {}, {}
    needs[path] = needed
    local function follow(text)
      for name, opening in text:gmatch "([%a_][%w_]*)(%(?)" do
        needed[definers[name] or path] = name
        if opening == "(" and inline_bodies[name] and not followed[name] then
          followed[name] = true
          follow(inline_bodies[name])
        end
      end
    end
    follow(path:find "%.c$" and code or "")
    for header in code:gmatch '#include "([^"]+)"' do
      needed[header] = "an include"
    end
    needed[path] = nil
  end
  return needs
end

local function cycles_among(sources)
  local needs, cycles, trail, depth_of = needs_among(sources), {}, {}, {}
  local function visit(path)
    depth_of[path] = #trail + 1
    for _, other in ipairs(lists.keys(needs[path] or {})) do
      trail[#trail + 1] = ("%s needs %s for %s"):format(path, other, needs[path][other])
      if depth_of[other] then
        cycles[#cycles + 1] = table.concat(trail, "; ", depth_of[other])
      elseif depth_of[other] == nil then
        visit(other)
      end
      trail[#trail] = nil
    end
    depth_of[path] = false
  end
  for _, path in ipairs(lists.keys(needs)) do
    if depth_of[path] == nil then
      visit(path)
    end
  end
  return cycles
end

describe("the C files", function()
  it("form no cycle, by includes or by calls", function()
    local sources = {}
    for _, path in ipairs(dir.getallfiles "src") do
      if path:find "%.[ch]$" then
        sources[path:gsub("\\", "/"):match "src/(.*)"] = code_of(path)
      end
    end
    assert.is_string(sources["binding/module.c"])
    local cycles = cycles_among(sources)
    assert(#cycles == 0, table.concat(cycles, "\n"))
  end)

  it("would be caught in one", function()
    local cycles = cycles_among {
      ["a.h"] = '#include "b.h"\nstatic inline int b(void) {\n    return cull_b(1);\n}',
      ["b.h"] = '#include "a.h"',
      ["a.c"] = "\nint cull_a(void) {\n    return b() + CULL_C[0];\n}",
      ["b.c"] = "\nconst char *cull_b(int x) {\n    cull_a();\n}",
      ["c.c"] = "\nconst int CULL_C[] = {0};\nvoid cull_c(void) {\n    cull_a();\n}",
    }
    assert.same({
      "a.c needs b.c for cull_b; b.c needs a.c for cull_a",
      "a.c needs c.c for CULL_C; c.c needs a.c for cull_a",
      "a.h needs b.h for an include; b.h needs a.h for an include",
    }, cycles)
  end)
end)
