-- Closes a run: counts the goals met, lists those missed and, given a path, draws the chart there.
local chart = require "bench.support.chart"
local cull = require "cull"
local files = require "bench.support.files"
local machine = require "bench.support.machine"
local report = require "bench.support.report"

---@param results bench.Result[]
---@param kind "target"|"aim"
local function count_goals(results, kind)
  local total, missed = 0, {}
  for _, result in ipairs(results) do
    local goal = result[kind]
    total = total + (goal and 1 or 0)
    if goal and not goal.met then
      local line = "  missed  %s; %s: %s, wanted %s"
      local case = result.case .. (result.peer and ", against " .. result.peer or "")
      missed[#missed + 1] = line:format(result.section, case, result.text, goal.text)
    end
  end
  if total > 0 then
    print(("\n%d of %d %ss met"):format(total - #missed, total, kind))
  end
  for _, line in ipairs(missed) do
    print(line)
  end
end

local results = {}
for _, result in ipairs(report.results()) do
  if result.simd == cull.simd() then -- Goals and the chart are for the processor's best path.
    results[#results + 1] = result
  end
end
count_goals(results, "target")
count_goals(results, "aim")

local chart_path = arg[1]
if chart_path then
  files.write(chart_path, chart.svg(results, machine.caption()))
  print("\nChart: " .. chart_path)
end
