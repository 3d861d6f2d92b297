-- The command `cull`: flies policies through a level, and says what each draws and loses.

local Judge = require "cull.tools.judge"
local Progress = require "cull.tools.progress"
local Report = require "cull.tools.report"
local argparse = require "argparse"
local blueprint = require "cull.tools.blueprint"
local cull = require "cull"
local levels = require "cull.tools.level"
local output = require "cull.tools.output"
local plan_flight = require "cull.tools.flight"
local policies = require "cull.tools.policies"
local scoreboard = require "cull.tools.scoreboard"
local text = require "cull.tools.text"
local trial = require "cull.tools.trial"

local MOST_FRAMES = 10000
local OK, LOST_TOO_MUCH, BAD_INPUT = 0, 1, 2

local DESCRIPTION = [[
Flies a camera through a level under several culling policies, judges them all
against what the camera really sees, and prints a table, best first.]]

local EPILOG = [[
Example:
   cull castle.glb --policies mine.lua --report castle.html

where mine.lua is:
   return {
     { name = "walls", view = { occlusion = true }, parts = true },
     { name = "walls, 50 m", view = { occlusion = true }, far = 50 },
   }

Exit status: 0; 1 past --max-lost; 2 for a bad argument, level or policy file.]]

---@param option string
---@param wanted string
---@param holds fun(number: number): boolean
---@return fun(word: string): number?, string?
local function number_for(option, wanted, holds)
  return function(word)
    local number = tonumber(word)
    if number and holds(number) then
      return number
    end
    return nil, ("%s is '%s'; give %s"):format(option, word, wanted)
  end
end

---@return table
local function new_parser()
  local parser = argparse("cull", DESCRIPTION, EPILOG):help_max_width(80)
  parser
    :argument("LEVEL", "A .gltf or .glb file: a level, or a snapshot from cull.gltf.save.")
    :target "level"
  parser:option("--policies", "A Lua file that returns the policies to compare."):argname "FILE"
  parser
    :option(
      "--frames",
      "The flight's length: by default 120, or a frame for each of the file's cameras."
    )
    :argname("N")
    :convert(number_for("--frames", "a whole number from 1 to " .. MOST_FRAMES, function(number)
      return number % 1 == 0 and number >= 1 and number <= MOST_FRAMES
    end))
  parser:option("--report", "Writes a page that shows every frame and item."):argname "FILE.html"
  parser:flag("--json", "Prints JSON in place of the table.")
  parser
    :option("--max-lost", "Exits with 1 if a policy loses more pixels a frame.")
    :argname("N")
    :convert(number_for("--max-lost", "a number, 0 or more", function(number)
      return number >= 0
    end))
  parser:flag("--version", "Shows the version and exits."):action(function()
    print("cull " .. cull._VERSION)
    os.exit(OK)
  end)
  return parser
end

---@param line string
local function complain(line)
  io.stderr:write("cull: ", text.printable(line), "\n")
end

---@param options table
local function check_report_path(options)
  local path = options.report
  local ending = path:lower():match "%.%a+$"
  local is_input = path == options.level or path == options.policies
  local problem = (is_input or ending == ".glb" or ending == ".gltf" or ending == ".lua")
      and "the report would overwrite a level or policies; name a .html file"
    or path == "" and "name a .html file for the report"
    or output.problem(path)
  if problem then
    error(("%s: %s"):format(path, problem), 0)
  end
end

---@param level tools.Level
---@param flight tools.Flight
---@return string
local function summary(level, flight)
  local figure = scoreboard.figure
  local items, triangles = figure(#level.plan.entries, "item"), figure(level.triangles, "triangle")
  return ("%s, %s; %s %s"):format(items, triangles, figure(#flight.cameras, "frame"), flight.kind)
end

---@param options table
---@param level tools.Level
---@param heading string
---@param scores tools.Score[]
local function print_scores(options, level, heading, scores)
  if options.json then
    for _, note in ipairs(level.plan.notes) do
      complain(note)
    end
    print(scoreboard.json(scores))
    return
  end
  print(text.printable(("%s: %s"):format(level.name, heading)))
  for _, note in ipairs(level.plan.notes) do
    print(text.printable(note))
  end
  print("\n" .. scoreboard.table(scores, blueprint.names(level.plan)) .. "\n")
  local legend = "Best first. All but pop-ins are means a frame, in a picture %d pixels high."
  print(legend:format(Judge.HEIGHT))
  if options.report then
    print("Report: " .. text.printable(options.report))
  end
end

---@param scores tools.Score[]
---@param most number?
---@return integer status
local function verdict(scores, most)
  local worst = scores[#scores]
  if not most or worst.pixels_lost <= most then
    return OK
  end
  local complaint = 'policy "%s" loses %s a frame, and --max-lost is %g'
  complain(complaint:format(worst.name, scoreboard.figure(worst.pixels_lost, "pixel"), most))
  return LOST_TOO_MUCH
end

---@param arguments string[]
---@param progress tools.Progress
---@return integer status
local function run(arguments, progress)
  local is_parsed, options = new_parser():pparse(arguments)
  if not is_parsed then
    error(options .. " (see cull --help)", 0)
  elseif options.report then
    check_report_path(options)
  end
  local chosen = options.policies and policies.load(options.policies)
  local level = levels.open(options.level)
  chosen = chosen or policies.default(level)
  progress:show "planning the flight"
  local flight = plan_flight(level, options.frames and math.floor(options.frames))
  local report = options.report and Report.new(level, flight, #chosen)
  local scores = trial.run(level.plan, chosen, flight.cameras, {
    wants_pixels = report ~= nil,
    on_frame = function(frame, sight, outcomes)
      if report then
        report:add_frame(frame, sight, outcomes)
      end
      progress:show(("frame %d of %d"):format(frame, #flight.cameras))
    end,
  })
  local heading = summary(level, flight)
  if report then
    local is_written, problem = output.write(options.report, report:page(heading, scores))
    if not is_written then
      error(("%s: %s"):format(options.report, problem), 0)
    end
  end
  progress:clear()
  print_scores(options, level, heading, scores)
  return verdict(scores, options.max_lost)
end

---@param arguments string[]
---@return integer status
return function(arguments)
  local progress = Progress.new()
  local is_done, result = pcall(run, arguments, progress)
  progress:clear()
  if not is_done then
    complain(tostring(result))
  end
  return is_done and result or BAD_INPUT
end
