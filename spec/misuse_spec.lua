-- No script can crash the library. Best run under the sanitizers; CULL_MISUSE_SEED varies it.
local World = require "spec.misuse.world"
local calls = require "spec.misuse.calls"
local child = require "spec.support.child"
local compat = require "spec.support.compat"
local cull = require "cull"
local expect = require "spec.support.expect"
local lists = require "spec.support.lists"

describe("misuse", function()
  it("starts from a correct call of every public function", function()
    local called = {}
    for name, prepare in pairs(calls) do
      local call, arguments = prepare(World.new())
      local ok, message = pcall(call, compat.unpack(arguments))
      expect.that(ok, "%s: %s", name, tostring(message))
      called[call] = true
    end
    local function expect_called(members)
      for name, member in pairs(members) do
        if type(member) == "table" then
          expect_called(member)
        end
        expect.that(type(member) ~= "function" or called[member], "%s is never called", name)
      end
    end
    expect_called(cull)
    for _, object in pairs(World.new()) do
      expect_called(type(object) == "userdata" and debug.getmetatable(object).__index or {})
    end
  end)

  it("by a table after the arguments is refused, wherever it stands", function()
    for name, prepare in pairs(calls) do
      local call, arguments = prepare(World.new())
      local given = #arguments
      for position = given + 1, 12 do
        arguments[position - 1] = position - 1 <= given and arguments[position - 1] or nil
        arguments[position] = { sort = "nowhere" }
        local ok = pcall(call, compat.unpack(arguments, 1, position))
        expect.that(not ok, "%s ignores a table as argument %d", name, position)
      end
      arguments[12] = "harmless"
      assert(pcall(call, compat.unpack(arguments, 1, 12)))
    end
  end)

  -- The kind, how often it must have taken effect, and what it is.
  for _, trial in ipairs {
    { "values", 2000, "wrong types, NaN and huge numbers" },
    { "closed", 50, "closed objects" },
    { "resurrected", #lists.keys(calls), "resurrected objects" },
    { "metamethods", 1000, "metamethods that change or close what is in use" },
    { "callbacks", 500, "callbacks that change or close what is being culled" },
    { "finalizers", 300, "finalizers that change or close what is in use" },
  } do
    it("by " .. trial[3] .. " is survived", function()
      local output, finished = child.run(("require 'spec.misuse.trials' %q"):format(trial[1]))
      assert(finished, output:match "[^\n]*\n[^\n]* .*" or output:sub(-200))
      expect.at_least(trial[2], tonumber(output:match "(%d+)\n$"), "misuses")
    end)
  end

  it("of the metamethods that a script can reach is survived", function()
    for _, name in ipairs(lists.keys(World.new())) do
      local world = World.new()
      local metatable = getmetatable(world[name])
      for _, key in ipairs(type(metatable) == "table" and lists.keys(metatable) or {}) do
        for _, other in ipairs(lists.keys(world)) do
          pcall(metatable[key], world[other])
          pcall(metatable[key], io.stdout)
        end
      end
      world:use()
    end
  end)
end)
