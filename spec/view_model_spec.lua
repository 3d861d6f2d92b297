-- A long-lived view, under churn and changing options, answers as its rules do when stated plainly.
local Camera = require "spec.support.camera"
local Model = require "spec.support.view_model"
local Random = require "spec.support.random"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local lists = require "spec.support.lists"
local views = require "spec.support.views"

local COUNT, FRAMES = 70, 400
local REASONS = "hidden layers group proxy frustum distance screen_size filter policy budget"

-- The first three items are the proxies of these groups, and keep their places among them.
local GROUPS = { "street", "square", "town", "land" }
local PARENTS = { street = "town", square = "town", town = "land", land = false }

local function sometimes(random, probability, value)
  return random:chance(probability) and value
end

local function random_options(random, item)
  local near, far, kind = random:number(20, 50), random:number(50, 80), random:integer(1, 3)
  return {
    visible = random:chance(0.93),
    layers = random:pick { 1, 2, 3, 3, 3 },
    group = item <= 3 and PARENTS[GROUPS[item]] or sometimes(random, 0.7, random:pick(GROUPS)),
    cull = random:chance(0.95),
    min_distance = sometimes(random, 0.2, random:number(20, 50)),
    max_distance = sometimes(random, 0.3, random:number(40, 80)),
    lods = kind == 1 and { near, far },
    lod_sizes = kind == 2 and { 2 / near, 2 / far },
  }
end

local function filter(item)
  return item % 7 ~= 0
end

local function policy(item)
  return item % 11 ~= 0 and (item % 5 == 0 and item % 4 + 1 or nil)
end

local function random_policy(random)
  local sort = random:pick { false, "near", "far", "size" }
  return {
    layers = random:pick { 1, 2, 3, 3 },
    group = sometimes(random, 0.2, random:pick(GROUPS)),
    measure = random:pick { "center", "bounds", "depth", false },
    sort = sort,
    max_count = sort and sometimes(random, 0.6, random:integer(0, 25)),
    max_distance = sometimes(random, 0.5, random:number(50, 90)),
    min_screen_size = random:pick { 0, random:number(0, 0.04) },
    distance_scale = random:pick { 1, random:number(0.6, 1.4) },
    lod_scale = random:pick { 1, random:number(0.6, 1.4) },
    hysteresis = random:pick { 0, random:number(0, 0.2) },
    limit_hysteresis = random:pick { 0, random:number(0, 0.2) },
    filter = sometimes(random, 0.3, filter),
    policy = sometimes(random, 0.3, policy),
  }
end

local World = {}
World.__index = World

function World:place(item)
  local random, scene = self.random, self.scene
  if item > 3 and scene:has(item) and random:chance(0.5) then
    scene:remove(item)
    self.model.levels[item] = nil
  end
  if not scene:has(item) then
    scene:add(item, fixtures.cube())
  end
  local options = random_options(random, item)
  local thing = lists.with(options, { stands_for = item <= 3 and GROUPS[item] })
  thing.position = { random:number(-40, 40), random:number(-5, 5), random:number(-80, -25) }
  thing.radius = random:number(0.5, 3)
  scene:set_bounds(item, cull.Sphere.new(0, 0, 0, thing.radius))
  scene:set_position(item, thing.position):set(item, options)
  self.model.things[item] = thing
end

function World:change_group(number, changes)
  local name, groups = GROUPS[number], self.model.groups
  groups[name] = lists.with(groups[name] or {}, changes)
  self.scene:set(name, changes)
end

function World.new(seed, index)
  local world = setmetatable({ random = Random.new(seed), model = Model.new({}, {}) }, World)
  world.scene = cull.Scene.new { index = index }
  for _, name in ipairs(GROUPS) do
    world.scene:add_group(name)
  end
  for item = 1, COUNT do
    world:place(item)
  end
  for number, name in ipairs(GROUPS) do
    world:change_group(number, { visible = true, group = PARENTS[name] })
  end
  for number, distance in ipairs { 50, 60, 80 } do
    world:change_group(number, { proxy = number, proxy_distance = distance })
  end
  return world
end

local function camera_at(frame)
  local pose = {
    position = { 3, 1, 15 * math.sin(frame / 15) },
    direction = { 0.3 * math.sin(frame / 7), 0, -1 },
    near = 1,
    far = 120,
  }
  local zoom = 1 + 0.3 * math.sin(frame / 10)
  local lens = frame % 100 < 80 and { fov = 1.2 * zoom } or { width = 70, height = 90 * zoom }
  return Camera.new(lists.with(pose, lens))
end

function World:churn()
  local random = self.random
  self:place(random:integer(1, COUNT))
  if random:chance(0.2) then
    self:change_group(random:integer(1, 4), { visible = random:chance(0.9) })
  end
  if not self.options or random:chance(0.08) then
    self.options = random_policy(random)
    self.view:set(self.options)
  end
end

local function check_frame(world, camera, tally)
  local model, view = world.model, world.view
  local expected, levels, reasons = model:cull(camera, world.options)
  local items, _, lods = view:cull(fixtures.frustum(camera))
  local distances, sizes = view:distances(), view:screen_sizes()
  model:remember(items, lods)
  for i, item in ipairs(items) do
    expect.close(model:distance(model.things[item]), distances[i], 1e-3)
    expect.close(model:size(model.things[item]), sizes[i], 1e-4)
  end
  -- An explanation asks the rules again, and by now hysteresis holds only what was kept.
  model:choose_proxies()
  for item, thing in ipairs(model.things) do
    reasons[item] = reasons[item] and (model:judge(item, thing) or "budget")
  end
  if model.is_close then
    return
  end
  tally.frames = tally.frames + 1
  for item = 1, COUNT do
    local reason, found = reasons[item] or "visible", view:explain(item).reason
    expect.that(reason == found, "%d has the reason %s, not %s", item, found, reason)
    tally[reason] = (tally[reason] or 0) + 1
  end
  expect.items(expected, items)
  for i, item in ipairs(items) do
    expect.that(lods[i] == levels[item], "%d is at level %d, not %d", item, lods[i], levels[item])
    expect.that(item == expected[i] or not world.options.sort, "%d is out of order", item)
  end
end

-- Replaying the events must give the result and its levels.
local function check_events(log, told, levels)
  for i, event in ipairs(log) do
    local kind, item, level, previous = event:match "^(%a+) (%d+) ?(%d*) ?(%d*)$"
    item, log[i] = tonumber(item), nil
    expect.that((kind == "enter") == (told[item] == nil), "%s came out of turn", event)
    expect.that(kind ~= "lod" or told[item] == tonumber(previous) and level ~= previous, event)
    told[item] = kind == "enter" and levels[item] or tonumber(level)
  end
  assert.same(levels, told)
end

describe("a long-lived view", function()
  for seed, index in ipairs(fixtures.INDEXES) do
    it("follows the rules through churn and changing options, with the index " .. index, function()
      local world, log, told, tally = World.new(seed, index), {}, {}, { frames = 0 }
      world.view = cull.View.new(world.scene, views.logging_to(log))
      for frame = 1, FRAMES do
        world:churn()
        local ok, message = pcall(check_frame, world, camera_at(frame), tally)
        expect.that(ok, "frame %d: %s", frame, tostring(message))
        check_events(log, told, world.model.levels)
      end
      expect.at_least(0.9 * FRAMES, tally.frames, "frames with no near tie")
      for reason in REASONS:gmatch "%S+" do
        expect.at_least(50, tally[reason] or 0, "items with the reason " .. reason)
      end
    end)
  end
end)
