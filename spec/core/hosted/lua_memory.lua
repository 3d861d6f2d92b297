-- Each allocation of each call fails in turn. The call either copes, or raises a clean error and
-- changes nothing; made again, it then does all that it would have done.
local World = require "hosted.world"
local calls = require "hosted.calls"

local starve = rawget(_G, "starve") -- from lua_memory_test.c

-- Returns whether the call got as far as the allocation that was to fail.
local function attempt(call, world, expected, grants, lasting)
  collectgarbage() -- also shrinks the stack, so that growing it can fail
  local refused, ok, result = starve(grants, lasting, call.run, world)
  if not ok then
    assert(refused and result:find("not enough memory$"), result)
    assert(world:state() == expected.state, "the failed call changed something")
    result = call.run(world)
  end
  assert(world:outcome(call, result) == expected.outcome, "the outcome differs")
  return refused
end

local function count_refusals(call, size, is_used, lasting)
  local model = World.new(size, is_used)
  local expected = { state = model:state() }
  expected.outcome = model:outcome(call, call.run(model))
  for grants = 0, math.huge do
    local ok, refused = pcall(attempt, call, World.new(size, is_used), expected, grants, lasting)
    if not ok then
      local case = "%s (%d items, used: %s), refusing request %d (and the rest: %s): %s"
      error(case:format(call.name, size, is_used, grants + 1, lasting, refused), 0)
    elseif not refused then
      return grants
    end
  end
end

-- These need no memory of their own, though Lua may ask for some along the way.
local MAY_NEED_NOTHING = World.set_of {
  "scene:remove",
  "scene:remove_group",
  "scene:set of a proxy",
  "view:set",
  "shadows:set",
}

local total = 0
for _, call in ipairs(calls) do
  -- A lone refusal fails the core, but Lua collects garbage and asks again.
  local refusals = 0
  for _, lasting in ipairs { false, true } do
    -- With 15 and the named one, the next item outgrows its block.
    refusals = refusals + count_refusals(call, 4, false, lasting)
    refusals = refusals + count_refusals(call, 15, true, lasting)
  end
  assert(refusals > 0 or MAY_NEED_NOTHING[call.name], call.name .. " allocates nothing")
  total = total + refusals
end

-- Calling a callback can itself take memory, for its frame: the more so in a new coroutine.
local function count_lost_events(grants)
  local world, heard = World.new(4, false), { 0 }
  local source = "local heard = ... return function() local %s_ heard[1] = heard[1] + 1 end"
  world.view:set { on_enter = assert(load(source:format(("_, "):rep(190))))(heard) }
  local refused = coroutine.wrap(starve)(grants, true, world.view.cull, world.view, World.camera)
  return select(2, world.view:cull(World.camera)) - heard[1], refused
end

for grants = 0, math.huge do
  local lost, refused = count_lost_events(grants)
  assert(lost == 0, "an event was lost")
  if not refused then
    break
  end
end

print(("%d refusals in %d calls"):format(total, #calls))
