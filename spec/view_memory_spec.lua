-- A view remembers its levels from frame to frame. Whatever happens in between, they must be those
-- that the rules give.
local Random = require "spec.support.random"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local lists = require "spec.support.lists"
local vector = require "spec.support.vector"

local COUNT = 120

local function place(random, scene, item)
  local thing = {
    position = { random:number(-10, 10), 0, random:number(-90, -40) },
    radius = random:number(0.5, 3),
    lods = { random:number(40, 60), random:number(60, 80) },
  }
  if scene:has(item) and random:chance(0.5) then
    scene:remove(item)
  end
  if not scene:has(item) then
    scene:add(item, fixtures.cube())
    thing.is_new = true
  end
  scene:set_bounds(item, cull.Sphere.new(0, 0, 0, thing.radius))
  scene:set_position(item, thing.position):set(item, { lods = thing.lods })
  return thing
end

local function random_policy(random)
  return {
    measure = "center",
    max_distance = random:number(60, 100),
    min_screen_size = random:number(0, 0.03),
    lod_scale = random:number(0.8, 1.2),
    hysteresis = random:number(0, 0.1),
  }
end

-- Nil if it is dropped.
local function level_by_the_rules(thing, held, eye, fov, policy)
  local distance = vector.distance(thing.position, eye)
  local size = thing.radius / (distance * math.tan(fov / 2))
  if distance > policy.max_distance or size < policy.min_screen_size then
    return nil
  end
  local level = 1
  for step, start in ipairs(thing.lods) do
    local share = step < (held or 0) and 1 - policy.hysteresis or 1
    level = level + (distance * policy.lod_scale >= start * share and 1 or 0)
  end
  return level
end

describe("a view that has been culling for a while", function()
  it("answers as the rules do, through creeping, zooming, edits and failed culls", function()
    local random, scene = Random.new(21), cull.Scene.new()
    local things = lists.generate(COUNT, function(item)
      return place(random, scene, item)
    end)
    local policy = random_policy(random)
    local view, other = cull.View.new(scene, policy), cull.View.new(scene)
    local eye, fov, held, switches = { 0, 0, 0 }, 1.5, {}, 0

    for frame = 1, 600 do
      eye[3] = 15 * math.sin(frame / 40)
      fov = fov + (random:chance(0.05) and random:number(-0.1, 0.1) or 0)
      local camera = fixtures.camera { position = eye, fov = fov, far = 200 }
      local edited = random:integer(1, COUNT)
      things[edited] = place(random, scene, edited)
      held[edited] = not things[edited].is_new and held[edited] or nil
      if random:chance(0.02) then
        policy = random_policy(random)
        view:set(policy)
      elseif random:chance(0.05) then
        expect.error(
          "refused",
          view.cull,
          view:set {
            filter = function()
              error "refused"
            end,
          },
          camera
        )
        view:set { filter = false }
      elseif frame > 1 and random:chance(0.05) then
        view:explain(random:integer(1, COUNT))
      elseif random:chance(0.05) then
        for _ = 1, random:pick { 1, 255, 256 } do
          other:cull(camera)
        end
      end

      local items, _, lods = view:cull(camera)
      local levels = {}
      for i, item in ipairs(items) do
        levels[item] = lods[i]
      end
      for item, thing in ipairs(things) do
        local level = level_by_the_rules(thing, held[item], eye, fov, policy)
        expect.that(level == levels[item], "frame %d: item %d has the wrong level", frame, item)
        switches = switches + (level ~= held[item] and 1 or 0)
      end
      held = levels
    end
    expect.at_least(1500, switches, "changes of level")
  end)
end)
