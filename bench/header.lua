-- Says what a run is measured on.
local machine = require "bench.support.machine"

print()
for _, fact in ipairs(machine.facts()) do
  print(("%-12s%s"):format(fact[1], fact[2]))
end
