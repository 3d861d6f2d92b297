-- The kinds of misuse. Each runs against every call, in a process of its own since it might crash.
local Random = require "spec.support.random"
local World = require "spec.misuse.world"
local calls = require "spec.misuse.calls"
local compat = require "spec.support.compat"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local lists = require "spec.support.lists"

local random = Random.new(tonumber(os.getenv "CULL_MISUSE_SEED") or 17)

local POINTER = cull.Buffer.new(1):pointer()
local NUMBERS = {
  fixtures.NAN,
  math.huge,
  -math.huge,
  0,
  -1,
  0.5,
  1e-30,
  5e-324,
  65537,
  2 ^ 31,
  -2 ^ 31,
  2 ^ 32,
  2 ^ 53,
  2 ^ 63,
  1e30,
  -1e30,
  3e38,
  1.7e308,
  rawget(math, "mininteger"),
  rawget(math, "maxinteger"),
}

local function answering(value)
  local function answer()
    return value
  end
  return setmetatable({}, {
    __index = answer,
    __len = function()
      return 2 ^ 40
    end,
  })
end

local function raising()
  local function raise()
    error "raised by a metamethod"
  end
  return setmetatable(
    {},
    { __index = raise, __newindex = raise, __len = raise, __tostring = raise }
  )
end

local function wrong_value(world)
  if random:chance(0.4) then
    return random:pick(NUMBERS)
  elseif random:chance(0.4) then
    return world[random:pick(lists.keys(world))]
  elseif random:chance(0.1) then
    return nil
  end
  local loop = {}
  loop[1], loop.x, loop.layout = loop, loop, loop
  return random:pick {
    true,
    false,
    "",
    "1",
    "%s%n\0",
    ("long"):rep(500),
    {},
    loop,
    raising(),
    io.stdout,
    coroutine.create(function() end),
    POINTER,
    answering(fixtures.NAN),
    answering "text",
    fixtures.infinite_box(),
    cull.Aabb.empty(),
  }
end

-- Every place in the arguments that holds a value, as {table, key}, and one past the last argument.
local function places(name, arguments)
  local found = {}
  local function visit(holder)
    local keys = lists.keys(holder)
    for _, key in ipairs(keys) do
      if #keys <= 13 or random:chance(4 / #keys) then
        found[#found + 1] = { holder, key }
      end
      if type(holder[key]) == "table" then
        visit(holder[key])
      end
    end
  end
  -- Without a Buffer for its owner, Buffer.wrap has to trust its pointer and size.
  if name == "Buffer.wrap" then
    return { { arguments, 1 }, { arguments, 2 } }
  end
  visit(arguments)
  found[#found + 1] = { arguments, #arguments + 1 }
  return found
end

local function new_world()
  return World.new(random:pick(fixtures.INDEXES))
end

-- Whether the call went through. What it makes is then put to use in the world.
local function attempt(world, call, arguments, count)
  local ok, result = pcall(call, compat.unpack(arguments, 1, count))
  if ok then
    world:adopt(result)
  else
    expect.that(type(result) == "string" and #result < 1000, "a poor message: %s", tostring(result))
  end
  return ok
end

-- A function that wrecks the world on its nth call, and reports to `struck`.
local function saboteur(world, sabotage, nth, struck)
  return function()
    nth = nth - 1
    if nth == 0 then
      struck()
      pcall(sabotage, world)
    end
    return true
  end
end

local trials = {}

function trials.values(name, count)
  local world = new_world()
  for _ = 1, 4 + 4 * #places(name, select(2, calls[name](world))) do
    local call, arguments = calls[name](world)
    local place, length = random:pick(places(name, arguments)), #arguments
    place[1][place[2]] = wrong_value(world)
    if attempt(world, call, arguments, math.max(length, #arguments)) then
      world:use()
      world = new_world()
    else
      count()
    end
  end
  world:use()
end

function trials.closed(name, count)
  for _, owner in ipairs(World.OWNERS) do
    local world = new_world()
    local call, arguments = calls[name](world)
    world[owner]:close()
    if not attempt(world, call, arguments, #arguments) then
      count()
    end
    world:use()
  end
end

function trials.resurrected(name, count)
  local risen
  coroutine.wrap(function()
    local world = new_world()
    local call, arguments = calls[name](world)
    compat.with_finalizer(function()
      risen = { world, call, arguments }
    end)
  end)()
  while not risen do
    collectgarbage()
  end
  attempt(risen[1], risen[2], risen[3], #risen[3])
  risen[1]:use()
  count()
end

function trials.metamethods(name, count)
  for _, sabotage in ipairs(World.SABOTAGE) do
    for _ = 1, 3 do
      local world = new_world()
      local call, arguments = calls[name](world)
      local tables = lists.filter(places(name, arguments), function(place)
        return type(place[1][place[2]]) == "table"
      end)
      if #tables == 0 then
        return
      end
      local place = random:pick(tables)
      local real, strike =
        place[1][place[2]], saboteur(world, sabotage, random:integer(1, 3), count)
      place[1][place[2]] = setmetatable({}, {
        __index = function(_, key)
          return strike() and real[key]
        end,
        __newindex = function(_, key, value)
          real[key] = strike() and value
        end,
        __len = function()
          return strike() and #real
        end,
      })
      attempt(world, call, arguments, #arguments)
      world:use()
    end
  end
end

function trials.callbacks(name, count)
  for nth = 1, 8 do
    for _, sabotage in ipairs(World.SABOTAGE) do
      local world, struck = new_world(), false
      local call, arguments = calls[name](world)
      world.hook = saboteur(world, sabotage, nth, function()
        struck = true
      end)
      attempt(world, call, arguments, #arguments)
      world:use()
      if not struck then
        return
      end
      count()
    end
  end
end

-- Any allocation inside a call may run a finalizer.
function trials.finalizers(name, count)
  compat.collect_constantly()
  collectgarbage "stop"
  for nth = 1, 3 do
    for _, sabotage in ipairs(World.SABOTAGE) do
      local world, calling, struck = new_world(), true, false
      local call, arguments = calls[name](world)
      local strike = saboteur(world, sabotage, random:integer(nth, nth ^ 3), function()
        struck = true
        count()
      end)
      local function arm()
        compat.with_finalizer(function()
          if calling and strike() and not struck then
            arm()
          end
        end)
      end
      arm()
      collectgarbage "restart"
      pcall(call, compat.unpack(arguments))
      calling = false
      collectgarbage "stop"
      world:use()
      if not struck and nth == 1 then
        return
      end
    end
  end
end

-- Prints each call's name first, so that a crash shows where it was, and at the end a count.
return function(kind)
  local total = 0
  io.stdout:setvbuf "no"
  for _, name in ipairs(lists.keys(calls)) do
    print(name)
    trials[kind](name, function()
      total = total + 1
    end)
  end
  print(total)
end
