-- Runs spec/love/run, for the specs that need real LÖVE.
local json = require "dkjson"

local love_run = {}

local function output_of(command)
  local pipe = assert(io.popen(command))
  local output = pipe:read "*a"
  pipe:close()
  return output
end

-- `pending` is busted's, and is told of a program that is missing.
function love_run.is_possible(pending)
  for _, program in ipairs { "love", "xvfb-run", "xauth" } do
    if output_of("command -v " .. program) == "" then
      pending("needs the program " .. program)
      return false
    end
  end
  return true
end

-- `arguments` are words for the shell.
function love_run.report(arguments)
  local last_line = output_of("spec/love/run " .. arguments):match "([^\n]*)\n?$"
  return assert(json.decode(last_line), "spec/love/run failed: see above")
end

return love_run
