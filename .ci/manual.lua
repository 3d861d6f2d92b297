-- Puts every page of the manual in the current folder to one check of spec/support/manual.lua.
local check = require("spec.support.manual")[arg[1]]
local pages = require("spec.support.markdown").pages()

local failures = 0
for _, page in ipairs(pages) do
  local passed, problem = pcall(check, page)
  if not passed then
    failures = failures + 1
    print(problem)
  end
end
print(("%s: %d of %d pages pass"):format(arg[1], #pages - failures, #pages))
os.exit(#pages > 1 and failures == 0 and 0 or 1)
