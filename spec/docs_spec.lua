local markdown = require "spec.support.markdown"

-- Their snippets need a game engine, so they are only compiled.
local NEEDS_A_HOST = { ["docs/hosts.md"] = true }

-- Snippets may set globals, print and save files, and leave no trace.
local function scratch_environment()
  local function open(path, mode)
    if mode and mode:find "[wa]" then
      return io.tmpfile()
    end
    return io.open(path, mode)
  end
  local environment =
    { io = setmetatable({ open = open }, { __index = io }), print = function() end }
  return setmetatable(environment, { __index = _G })
end

-- The snippets as one chunk, so that they share locals, with each line where the page has it.
local function compile(path, snippets)
  local source, line = "", 1
  for _, snippet in ipairs(snippets) do
    source = source .. ("\n"):rep(snippet.line - line) .. snippet.code
    line = snippet.line + select(2, snippet.code:gsub("\n", ""))
  end
  return assert(load(source, "@" .. path, "t", scratch_environment()))
end

local function link_problem(page, link)
  local file, anchor = link:match "^([^#]*)#?(.*)$"
  local path = file == "" and page or page:match "^(.-)[^/]*$" .. file
  local handle = io.open(path)
  if not handle then
    return "no file " .. path
  end
  handle:close()
  if anchor ~= "" and path:find "%.md$" and not markdown.read(path).anchors[anchor] then
    return "no heading #" .. anchor .. " in " .. path
  end
end

local pages = markdown.pages()

describe("the manual", function()
  it("has pages with snippets and links to check", function()
    local guide = markdown.read "docs/guide.md"
    assert.is_true(#pages > 5 and #guide.snippets > 5 and #guide.links > 5)
  end)

  for _, path in ipairs(pages) do
    local page = markdown.read(path)

    if NEEDS_A_HOST[path] then
      it(path .. " has snippets that compile", function()
        for _, snippet in ipairs(page.snippets) do
          compile(path, { snippet })
        end
      end)
    elseif #page.snippets > 0 then
      it(path .. " has snippets that run", function()
        compile(path, page.snippets)()
      end)
    end

    if #page.links > 0 then
      it(path .. " has links that lead somewhere", function()
        for _, link in ipairs(page.links) do
          assert.is_nil(link_problem(path, link))
        end
      end)
    end
  end
end)
