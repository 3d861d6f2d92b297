-- docs/hosts.md, whose code the specs run.
local cull = require "cull"
local lists = require "spec.support.lists"
local markdown = require "spec.support.markdown"

local hosts_page = {}

local file = assert(io.open "docs/hosts.md")
hosts_page.TEXT = file:read "*a"
file:close()

function hosts_page.evaluate(expression, globals)
  return assert(
    load("return " .. expression, expression, "t", lists.with(globals, { cull = cull }))
  )()
end

function hosts_page.find_function(name, globals)
  for _, snippet in ipairs(markdown.read("docs/hosts.md").snippets) do
    if snippet.code:find("local function " .. name, 1, true) then
      local environment = lists.with(globals, { cull = cull, ipairs = ipairs })
      return assert(load(snippet.code .. "return " .. name, name, "t", environment))()
    end
  end
end

return hosts_page
