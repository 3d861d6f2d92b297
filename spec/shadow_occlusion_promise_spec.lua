-- A renderer's occlusion leaves its maps as they were, by rays cast against plain boxes.
local Box = require "spec.support.box"
local Random = require "spec.support.random"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local lists = require "spec.support.lists"
local vector = require "spec.support.vector"

local COUNT, WALLS = 60, 24

local function random_box(random, item)
  local half = random:vector(0.1, 0.8)
  if item <= WALLS then
    half = random:vector(3, 9)
    half[random:integer(1, 3)] = 0.2
  end
  return Box.around(random:vector(-14, 14), half)
end

local World = {}
World.__index = World

-- The first few walls are from add_occluder.
function World.new(random)
  local world = setmetatable({ scene = cull.Scene.new(), boxes = {}, random = random }, World)
  for item = 1, COUNT do
    world:place(item)
  end
  return world
end

function World:place(item)
  self.boxes[item] = random_box(self.random, item)
  local bounds = fixtures.aabb(self.boxes[item])
  if item <= 4 then
    self.scene:add_occluder(item, bounds)
  else
    self.scene:add(item, bounds, { occluder = item <= WALLS })
  end
end

function World:edit()
  local random, scene = self.random, self.scene
  local item = random:integer(1, COUNT)
  if not self.boxes[item] or random:chance(0.4) then
    scene:remove(item)
    self:place(item)
  elseif random:chance(0.5) then
    self.boxes[item] = nil
    scene:set(item, { visible = false })
  else
    self.boxes[item] = random_box(random, item)
    scene:set_bounds(item, fixtures.aabb(self.boxes[item]))
  end
end

-- Boxes are drawn from outside.
function World:first_hit(origin, direction, length)
  local first, nearest = nil, length
  for item, box in pairs(self.boxes) do
    local distance = Box.raycast(box, origin, direction)
    if distance and distance > 0 and distance < nearest then
      first, nearest = item, distance
    end
  end
  return first, nearest
end

local function point_in(random, box)
  return lists.generate(3, function(axis)
    return random:number(box.min[axis], box.max[axis])
  end)
end

local LIGHTS = {
  omni = function(random)
    return { position = random:vector(-8, 8), range = 30, near = 1e-6 }
  end,
  spot = function(random)
    return {
      position = random:vector(-8, 8),
      direction = random:direction(),
      half_angle = 1.2,
      range = 30,
      near = 1e-6,
    }
  end,
  directional = function(random)
    return { direction = random:direction(), cascades = 2, distance = 20 }
  end,
}

-- The item that a ray of the light toward a point meets first, and where.
local function lit_point(world, options, target)
  local origin = options.position or vector.along(target, options.direction, -100)
  local direction = vector.unit(vector.subtract(target, origin))
  local item, distance = world:first_hit(origin, direction, 1000)
  return item, vector.along(origin, direction, distance)
end

describe("a renderer with occlusion", function()
  for seed, kind in ipairs(lists.keys(LIGHTS)) do
    it("keeps each caster that a ray meets first, through edits, for a light: " .. kind, function()
      local random, hits, dropped, reused = Random.new(230 + seed), 0, 0, 0
      for trial = 1, kind == "spot" and 16 or 8 do
        local world, options = World.new(random), LIGHTS[kind](random)
        local light, camera = cull.Light[kind](options), fixtures.camera { position = { 0, 0, 10 } }
        local occlusion = { resolution = random:pick { 16, 50, 128 } }
        local shadows = cull.ShadowRenderer.new(world.scene, { occlusion = occlusion })
        local plain, maps = cull.ShadowRenderer.new(world.scene), {}
        for _ = 1, 12 do
          world:edit()
          local passes, all = shadows:cull(light, camera), plain:cull(light, camera)
          for number, pass in ipairs(passes) do
            if pass.changed then -- else the host's map keeps the boxes that it was drawn with
              maps[number] = {}
              for _, item in ipairs(lists.flatten { pass.casters, { 1, 2, 3, 4 } }) do
                maps[number][item] = world.boxes[item]
              end
            end
            dropped, reused =
              dropped + all[number].count - pass.count, reused + (pass.changed and 0 or 1)
          end
          for _, box in
            ipairs(lists.map(lists.keys(world.boxes), function(item)
              return world.boxes[item]
            end))
          do
            local item, point = lit_point(world, options, point_in(random, box))
            for number, pass in ipairs(item and passes or {}) do
              local is_listed = item <= 4 and options.position
                or lists.set(all[number].casters)[item]
              if
                is_listed
                and fixtures.pass_draws(pass, point)
                and all[number].frustum:contains_point(point)
              then
                expect.that(
                  maps[number][item] == world.boxes[item],
                  "trial %d: %d is not in its map",
                  trial,
                  item
                )
                hits = hits + 1
              end
            end
          end
        end
      end
      expect.at_least(1000, hits, "rays that hit")
      expect.at_least(500, dropped, "dropped casters")
      expect.at_least(10, reused, "maps reused")
    end)
  end

  it("lists each lamp that lights a point which the view sees", function()
    local random, shut_in = Random.new(234), 0
    for trial = 1, 60 do
      local world, eye = World.new(random), random:vector(-14, 14)
      local camera = fixtures.camera { position = eye, direction = random:direction(), near = 1e-3 }
      local view = cull.View.new(world.scene, { occlusion = true })
      view:cull(camera)
      local shadows, plain =
        cull.ShadowRenderer.new(world.scene, { occlusion = true }),
        cull.ShadowRenderer.new(world.scene)
      local function is_clear(from, to)
        local offset = vector.subtract(to, from)
        return not world:first_hit(from, vector.unit(offset), vector.length(offset))
      end
      for _ = 1, 10 do
        local position = random:vector(-14, 14)
        local lamps = { cull.Light.omni { position = position, range = 6, near = 1e-6 } }
        if #plain:visible_lights(lamps, view) > #shadows:visible_lights(lamps, view) then
          shut_in = shut_in + 1
          for _ = 1, 300 do
            local point =
              vector.along(position, random:direction(), 6 * random:number(0, 1) ^ (1 / 3))
            local is_seen = camera:contains_point(point) and is_clear(eye, point)
            expect.that(
              not (is_seen and is_clear(position, point)),
              "trial %d: a lit point is seen",
              trial
            )
          end
        end
      end
    end
    expect.at_least(5, shut_in, "lamps left out")
  end)
end)
