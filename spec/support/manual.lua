-- Checks of a page of the manual. Each raises if the page is wrong.
local markdown = require "spec.support.markdown"

local manual = {}

local NEEDS_A_HOST = { ["docs/hosts.md"] = true }

-- Snippets may set globals, print and save files, and leave no trace.
local function scratch_environment(globals)
  local function open(path, mode)
    if mode and mode:find "[wa]" then
      return io.tmpfile()
    end
    return io.open(path, mode)
  end
  local environment =
    { io = setmetatable({ open = open }, { __index = io }), print = function() end }
  for name, value in pairs(globals or {}) do
    environment[name] = value
  end
  return setmetatable(environment, { __index = _G })
end

-- The snippets as one chunk, so that they share locals, with each line where the page has it.
local function compile(path, snippets, globals)
  local source, line = "", 1
  for _, snippet in ipairs(snippets) do
    source = source .. ("\n"):rep(snippet.line - line) .. snippet.code
    line = snippet.line + select(2, snippet.code:gsub("\n", ""))
  end
  return assert(load(source, "@" .. path, "t", scratch_environment(globals)))
end

-- Runs them, or only compiles those that need a game engine.
function manual.try_snippets(path, globals)
  local snippets = markdown.read(path).snippets
  if not NEEDS_A_HOST[path] then
    return compile(path, snippets, globals)()
  end
  for _, snippet in ipairs(snippets) do
    compile(path, { snippet })
  end
end

function manual.follow_links(page)
  for _, link in ipairs(markdown.read(page).links) do
    local file, anchor = link:match "^([^#]*)#?(.*)$"
    local path = file == "" and page or page:match "^(.-)[^/]*$" .. file
    local handle = io.open(path) or error(("%s links to a missing %s"):format(page, path))
    handle:close()
    if anchor ~= "" and path:find "%.md$" then
      assert(markdown.read(path).anchors[anchor], ("no heading #%s in %s"):format(anchor, path))
    end
  end
end

return manual
