-- No shadow is lost: whatever lies between a light and a point in view is drawn into its map.
local Camera = require "spec.support.camera"
local Random = require "spec.support.random"
local conventions = require "spec.support.conventions"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local generate = require "spec.support.generate"
local lights = require "spec.support.lights"
local lists = require "spec.support.lists"
local vector = require "spec.support.vector"

local TRIALS, POINTS = 14, 20

-- Two points of the camera's frustum: a light goes on their line, or shines along it.
local LINES = {
  ["anywhere"] = function(random, camera)
    local point = generate.point_in_view(random, camera)
    return point, vector.along(point, random:direction(), camera.far)
  end,
  ["on the axis"] = function(_, camera)
    return camera.position, camera:point(0, 0, camera.far)
  end,
  ["in line with a side edge"] = function(random, camera)
    local x, y = random:pick { -1, 1 }, random:pick { -1, 1 }
    return camera:point(x, y, camera.near), camera:point(x, y, camera.far)
  end,
  ["in line with a near or far edge"] = function(random, camera)
    local y, depth = random:pick { -1, 1 }, random:pick { camera.near, camera.far }
    return camera:point(-1, y, depth), camera:point(1, y, depth)
  end,
  ["in line with a side face"] = function(random, camera)
    local x = random:pick { -1, 1 }
    return camera:point(x, random:number(-1, 1), camera.near),
      camera:point(x, random:number(-1, 1), camera.far)
  end,
  ["in line with the near or far face"] = function(random, camera)
    local depth = random:pick { camera.near, camera.far }
    return camera:point(0, 0, depth), camera:point(random:number(-1, 1), 1, depth)
  end,
  ["inside the frustum, or along a world axis"] = function(random, camera)
    local point = generate.point_in_view(random, camera)
    return point, vector.add(point, random:pick(vector.AXES))
  end,
}

-- Exactly on the line, or just off it.
local function nudged(random, point)
  return random:chance(0.7) and point
    or vector.along(point, random:direction(), random:magnitude(1e-12, 1e-3))
end

local function random_camera(random)
  local camera = random:chance(0.2) and Camera.new(fixtures.LENS)
    or generate.camera(random, random:pick { 0, 100, 1e5 })
  if camera.fov and random:chance(0.25) then
    return camera, cull.Frustum.perspective(lists.with(camera.options, { far = math.huge }))
  elseif random:chance(0.3) then
    local convention = random:pick(conventions.ALL)
    local projection, view = fixtures.matrices(camera, convention)
    return camera, cull.Frustum.from_camera(projection, view, convention)
  end
  return camera, fixtures.frustum(camera)
end

local function lamp_options(random, camera, from, to)
  local share = random:pick { 0, 0, 1, random:number(0, 1), random:number(-1, 2) }
  return {
    position = nudged(random, vector.lerp(from, to, share)),
    range = random:number(1, 4) * camera.far,
  }
end

-- A point between a lamp and a lit point in view, which is `depth` along the pass's axis.
local function between(random, options, lit, depth)
  local least = 1.01 * options.range / 1000 / depth
  if depth < options.range and depth > 0 and least < 1 then
    local share = random:pick { least, 1, random:number(least, 1), random:number(least, 1) }
    return vector.lerp(options.position, lit, share)
  end
end

-- Each makes a light's options, and a function that picks a point in view and gives the number of
-- its pass, a point that shades it, and the point itself. It gives no shade where no light falls.
local LIGHTS = {}

function LIGHTS.omni(random, camera, from, to)
  local options = lamp_options(random, camera, from, to)
  options.fov = random:pick { math.pi / 2, 1.7 }
  return options,
    function()
      local lit = generate.point_in_view(random, camera)
      local ray, axis = vector.subtract(lit, options.position), 1
      for other = 2, 3 do
        axis = math.abs(ray[other]) > math.abs(ray[axis]) and other or axis
      end
      local reached = vector.length(ray) < options.range
      local shade = reached and between(random, options, lit, math.abs(ray[axis]))
      return 2 * axis - (ray[axis] > 0 and 1 or 0), shade, lit
    end
end

function LIGHTS.spot(random, camera, from, to)
  local options = lamp_options(random, camera, from, to)
  local target = camera:point(0.1, 0.2, 0.6 * camera.far)
  options.direction = vector.unit(vector.subtract(target, options.position))
  options.half_angle = random:number(0.6, 1.5)
  return options,
    function()
      local lit = generate.point_in_view(random, camera)
      local ray = vector.subtract(lit, options.position)
      local depth = vector.dot(ray, options.direction)
      local in_cone = depth > vector.length(ray) * math.cos(options.half_angle)
      return 1, in_cone and between(random, options, lit, depth), lit
    end
end

function LIGHTS.directional(random, camera, from, to)
  local direction = vector.scale(vector.unit(vector.subtract(to, from)), random:pick { 1, -1 })
  local options = {
    direction = nudged(random, direction),
    cascades = random:integer(1, 8),
    distance = camera.far * random:pick { 1, 0.5 },
    lambda = random:number(0, 1),
    resolution = random:pick { 128, 2048 },
  }
  return options,
    function(passes)
      local number = random:integer(1, #passes)
      local lit =
        generate.point_in_view(random, camera, passes[number].split_near, passes[number].split_far)
      return number, vector.along(lit, options.direction, -random:magnitude(1e-3, 1e4)), lit
    end
end

-- The number of casters that it checked.
local function run_trial(random, kind, line)
  local camera, frustum = random_camera(random)
  local options, pick_shadow = LIGHTS[kind](random, camera, line(random, camera))
  local light, scene =
    cull.Light[kind](options), cull.Scene.new { index = random:pick(fixtures.INDEXES) }
  local layout, shadows = cull.ShadowRenderer.new(scene):cull(light, frustum), {}
  for _ = 1, POINTS do
    local number, shade, lit = pick_shadow(layout)
    if shade then
      table.insert(shadows, { number = number, shade = shade, lit = lit })
      scene:add(#shadows, fixtures.aabb(generate.box_from(random, shade, 2)))
    end
  end

  for _, receivers in ipairs { false, true } do
    local renderer =
      cull.ShadowRenderer.new(scene, { receivers = receivers, exact = random:chance(0.3) })
    local passes = renderer:cull(light, frustum)
    for item, shadow in ipairs(shadows) do
      local pass = passes[shadow.number]
      expect.that(
        lists.set(pass.casters)[item],
        "%d was lost, with receivers = %s",
        item,
        tostring(receivers)
      )
      expect.that(
        fixtures.pass_draws(pass, shadow.shade),
        "%d is outside its pass's matrices",
        item
      )
      expect.that(fixtures.pass_draws(pass, shadow.lit), "the shadow of %d is off the map", item)
    end
    local _, count = renderer:visible_lights({ light }, frustum)
    expect.that(count == 1 or #shadows == 0, "the light was judged invisible")
  end
  return #shadows
end

describe("a caster between a light and a point in view", function()
  for kind_number, kind in ipairs(lights.KINDS) do
    for line_number, placement in ipairs(lists.keys(LINES)) do
      it(("is listed and drawn, with the %s light %s"):format(kind, placement), function()
        local random, casters = Random.new(100 * kind_number + line_number), 0
        for _ = 1, TRIALS do
          casters = casters + run_trial(random, kind, LINES[placement])
        end
        expect.at_least(TRIALS * POINTS / 4, casters, "casters")
      end)
    end
  end

  it("is listed and drawn for either eye, with a frustum that encloses both", function()
    local random = Random.new(7)
    for _ = 1, TRIALS do
      local head =
        Camera.new(lists.with(fixtures.LENS, { direction = random:direction(), near = 0.1 }))
      local eyes = lists.map({ -0.032, 0.032 }, function(offset)
        return Camera.new(lists.with(head.options, { position = vector.scale(head.right, offset) }))
      end)
      local direction, scene = random:direction(), cull.Scene.new()
      local shades = lists.generate(2 * POINTS, function(item)
        local lit = generate.point_in_view(random, random:pick(eyes))
        local shade = vector.along(lit, direction, -random:magnitude(0.01, 100))
        scene:add(item, cull.Aabb.from_min_max(shade, shade))
        return shade
      end)
      local both = cull.Frustum.enclosing(lists.map(eyes, fixtures.frustum))
      local sun = cull.Light.directional { direction = direction }
      local passes = cull.ShadowRenderer.new(scene, { receivers = true }):cull(sun, both)
      for item, shade in ipairs(shades) do
        local number = lights.passes_with(passes, item)[1]
        expect.that(number and fixtures.pass_draws(passes[number], shade), "%d was lost", item)
      end
    end
  end)
end)
