-- Shadows whose camera is a view: its distances, proxies and levels, and what its occluders hide.
local Lens = require "spec.support.lens"
local Random = require "spec.support.random"
local Solid = require "spec.support.solid"
local clutter = require "spec.support.clutter"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local generate = require "spec.support.generate"
local lights = require "spec.support.lights"
local lists = require "spec.support.lists"
local reference_level = require "spec.support.reference_level"
local steady = require "spec.support.steady"
local vector = require "spec.support.vector"
local views = require "spec.support.views"
local walls = require "spec.support.walls"

local camera, cube = fixtures.camera(), fixtures.cube

-- The level of each caster, from all of a light's passes.
local function caster_levels(passes)
  local levels = {}
  for _, pass in ipairs(passes) do
    assert.same({ pass.count, pass.count }, { #pass.casters, #pass.lods })
    for i, item in ipairs(pass.casters) do
      assert.equal(levels[item] or pass.lods[i], pass.lods[i])
      levels[item] = pass.lods[i]
    end
  end
  return levels
end

for _, kind in ipairs(lights.KINDS) do
  describe(("the passes of a %s light, with a view as the camera,"):format(kind), function()
    local light = lights.new(kind, kind ~= "directional" and { range = 200 } or nil)
    local function levels(scene, view_options, options)
      local view = views.culled(scene, view_options)
      return caster_levels(cull.ShadowRenderer.new(scene, options):cull(light, view))
    end

    it("leave out what it drops for distance", function()
      local scene = fixtures.scene {
        { 0, 0, -10 },
        { 0, -40, -45, max_distance = 50 },
        { 0, 0, -8, min_distance = 9 },
        { 0, -40, -45, max_distance = 50, cull = false },
      }
      assert.same({ 1, [4] = 1 }, levels(scene))
      assert.same({ 1, 1, [4] = 1 }, levels(scene, { distance_scale = 0.5 }))
      assert.same({ [4] = 1 }, levels(scene, { max_distance = 5 }))
    end)

    it("take the group or its proxy, as it does", function()
      local scene = fixtures.scene { { 0, 0, -10 }, { 0, 0, -12 } }
      scene:add_group("hut", { proxy = 2, proxy_distance = 20 }):set(1, { group = "hut" })
      assert.same({ 1 }, levels(scene))
      assert.same({ [2] = 1 }, levels(scene, { distance_scale = 2 }))
    end)

    it("have its levels, also for what is out of its sight", function()
      local scene = fixtures.scene {
        { 0, 0, -10, lods = { 5, 15 } },
        { 0, 15, -10, lods = { 5, 15 } },
        { 0, 0, -12, lod_sizes = { 0.1 } },
      }
      assert.same({ 2, 3, 2 }, levels(scene, nil, { sort = "near" }))
      assert.same({ 1, 2, 1 }, levels(scene, { lod_scale = 0.4 }))
    end)

    it("have the levels that its hysteresis holds and its policy sets", function()
      local scene = fixtures.scene { { 0, 0, -11, lods = { 10 } }, { 0, 0, -12 } }
      local view = views.culled(scene, {
        hysteresis = 0.2,
        policy = function(item)
          return item == 2 and 7 or nil
        end,
      })
      scene:set_position(1, 0, 0, -9)
      assert.same({ 2, 7 }, views.levels(view))
      assert.same({ 2, 7 }, caster_levels(cull.ShadowRenderer.new(scene):cull(light, view)))
    end)

    it("keep what its limit_hysteresis holds", function()
      local scene = fixtures.scene { { 0, 0, -9, max_distance = 10 } }
      local view = views.culled(scene, { limit_hysteresis = 0.2 })
      scene:set_position(1, 0, 0, -11)
      assert.same({ 1 }, views.levels(view))
      assert.same({ 1 }, caster_levels(cull.ShadowRenderer.new(scene):cull(light, view)))
    end)

    it("take none of its layers, filter, policy, size limit or budget", function()
      local function refuse()
        return false
      end
      for _, options in ipairs {
        { layers = 2 },
        { filter = refuse },
        { policy = refuse },
        { min_screen_size = 0.9 },
        { sort = "near", max_count = 0 },
      } do
        assert.same({ 1 }, levels(fixtures.scene { { 0, 0, -10 } }, options))
      end
    end)

    it("have changed when a level has", function()
      local scene = fixtures.scene { { 0, 0, -10, lods = { 15 } } }
      local view, shadows = views.culled(scene), cull.ShadowRenderer.new(scene)
      local function changed_with(lod_scale)
        view:set({ lod_scale = lod_scale }):cull(camera)
        return shadows:cull(light, view)[lights.PASS_BELOW[kind]].changed
      end
      assert.same({ true, false, true, false }, lists.map({ 1, 1.2, 2, 3 }, changed_with))
      assert.is_nil(shadows:cull(light, camera)[1].lods)
    end)

    it("keep their levels beside their casters when a filter yields and removes one", function()
      local scene = fixtures.scene(lists.generate(4, function(item)
        return { 0, 0, -9 - item / 2, lods = lists.range(1, item) }
      end))
      local shadows = cull.ShadowRenderer.new(scene, { filter = coroutine.yield, sort = "far" })
      local resume = coroutine.wrap(shadows.cull)
      local answer = resume(shadows, light, views.culled(scene))
      scene:remove(2)
      while type(answer) == "number" do
        answer = resume(answer ~= 3)
      end
      assert.same({ 2, [4] = 5 }, caster_levels(answer))
    end)
  end)
end

describe("shadows with a view as the camera", function()
  local function casters(scene, light, view, receivers)
    local passes = cull.ShadowRenderer.new(scene, { receivers = receivers }):cull(light, view)
    return caster_levels(passes)
  end

  it("keep a hidden caster whose shadow falls in view", function()
    local scene = walls.scene()
    local view = walls.culled_view(scene)
    for _, light in ipairs {
      cull.Light.directional { direction = { 1, 0, 0 } },
      cull.Light.omni { position = { -3, 0, -20 }, range = 30 },
      cull.Light.spot {
        position = { -3, 0, -20 },
        direction = { 1, 0, 0 },
        half_angle = 0.5,
        range = 30,
      },
    } do
      assert.equal(1, casters(scene, light, view, true).cube)
    end
  end)

  it("drop a caster whose shadow falls only on hidden places, with receivers", function()
    local scene = fixtures.scene { cube = { 0, 0, -40 } }
    scene:add_occluder("wall", walls.slab(-8, 8, -8, 8))
    local view = walls.culled_view(scene)
    for _, light in ipairs {
      cull.Light.directional { direction = { 0, 0, -1 } },
      cull.Light.omni { position = { 0, 0, -35 }, range = 60 },
      cull.Light.spot {
        position = { 0, 0, -5 },
        direction = { 0, 0, -1 },
        half_angle = 1,
        range = 60,
      },
    } do
      assert.same({}, casters(scene, light, view, true))
      assert.same({ cube = 1 }, casters(scene, light, view, false))
    end
  end)

  it("fit cascades round all of its frustums", function()
    local eyes = { fixtures.camera { position = { -1, 0, 0 } }, camera }
    local scene, sun = fixtures.scene { { 0, 0, -10 } }, lights.new "directional"
    local expected = cull.ShadowRenderer.new(scene):cull(sun, cull.Frustum.enclosing(eyes))
    local view = views.culled(scene, nil, eyes)
    for i, pass in ipairs(cull.ShadowRenderer.new(scene):cull(sun, view)) do
      expect.close({ expected[i].view, expected[i].projection }, { pass.view, pass.projection })
    end
  end)

  it("need an open view that has culled", function()
    local scene = walls.scene()
    local shadows, view = cull.ShadowRenderer.new(scene), cull.View.new(scene)
    expect.refusal({ "view", "cull" }, shadows, "cull", lights.new "omni", view)
    view:cull(camera)
    view:close()
    expect.refusal("closed", shadows, "cull", lights.new "omni", view)
  end)

  it("allocate nothing in a steady frame", function()
    local scene = fixtures.scene { { 0, 0, -20 } }
    scene:add(2, walls.slab(), { occluder = true, lods = { 12 } })
    local items, all = {}, lists.map(lights.KINDS, lights.new)
    local view = walls.view(scene, { occlusion = { resolution = 64 } })
    local renderers = {
      cull.ShadowRenderer.new(scene, { receivers = true, min_screen_size = 0.001 }),
      cull.ShadowRenderer.new(scene, { buffers = true, sort = "near" }),
    }
    steady.expect_no_garbage(function(frame)
      scene:set_position(2, 2 * frame, 0, 0)
      view:cull(camera, items)
      for _, light in ipairs(all) do
        renderers[1]:cull(light, view)
        renderers[2]:cull(light, view)
      end
    end)
  end)
end)

-- Each makes a light's options, and a function from a point to one that shades it, if it is lit.
local LIGHTS = {}

function LIGHTS.omni(random, lens)
  local position = lens:point(random:number(-2, 2), random:number(-2, 2), random:number(-10, 50))
  local options = { position = position, range = random:number(40, 120) }
  return options,
    function(lit)
      return vector.distance(lit, position) < options.range
        and vector.lerp(lit, position, random:pick { 0, random:number(0, 0.9) })
    end
end

function LIGHTS.spot(random, lens)
  local options, shade = LIGHTS.omni(random, lens)
  options.direction = vector.unit(vector.subtract(lens:point(0, 0, 15), options.position))
  options.half_angle = random:number(0.5, 1.4)
  return options,
    function(lit)
      local ray = vector.unit(vector.subtract(lit, options.position))
      return vector.dot(ray, options.direction) > math.cos(options.half_angle) and shade(lit)
    end
end

function LIGHTS.directional(random, lens)
  local along_the_view = vector.scale(lens.camera.forward, random:pick { 1, -1 })
  local direction = random:chance(0.25) and along_the_view or random:direction()
  return { direction = direction, cascades = random:integer(1, 5), distance = 60 }, function(lit)
    return vector.along(lit, direction, -random:magnitude(1e-3, 300))
  end
end

-- A point on the sight line through a pixel's centre, often the very one at which it ends.
local function point_in_sight(random, lens, occluders, width, height)
  local x, y = (random:integer(1, width) - 0.5) / width, (random:integer(1, height) - 0.5) / height
  local ray = lens:ray(2 * x - 1, 2 * y - 1)
  local last = math.min(Solid.nearest_hit(occluders, ray), ray.last, 60)
  local depth = ray.first + (last - ray.first) * random:pick { 0.9999, random:number(0, 1) }
  return vector.along(ray.origin, ray.direction, depth), depth
end

local function shades_in(pass, shadow)
  if pass.split_far then
    return shadow.depth >= pass.split_near and shadow.depth <= pass.split_far
  end
  return fixtures.pass_draws(pass, shadow.lit) and fixtures.pass_draws(pass, shadow.shade)
end

local function count_entries(passes)
  local count = 0
  for _, pass in ipairs(passes) do
    count = count + pass.count
  end
  return count
end

local function check_shadows(random, kind, lens, tally)
  local scene = cull.Scene.new { index = random:pick(fixtures.INDEXES) }
  local occluders = clutter.add_occluders(random, scene, lens, 12)
  local view =
    views.culled(scene, { occlusion = { resolution = random:integer(16, 200) } }, lens.frustum)
  local width, height = view:depth(cull.Buffer.new())
  local options, shade_of = LIGHTS[kind](random, lens)
  local shadows = {}
  for decoy = 1, 60 do
    local lit, depth = point_in_sight(random, lens, occluders, width, height)
    local shade = shade_of(lit)
    if shade then
      table.insert(shadows, { lit = lit, depth = depth, shade = shade })
      scene:add(#shadows, fixtures.aabb(generate.box_from(random, shade, 0.5)))
    end
    local anywhere = lens:point(random:number(-1, 1), random:number(-1, 1), random:number(20, 60))
    scene:add(1000 + decoy, cube()):set_position(1000 + decoy, anywhere)
  end

  view:cull(lens.frustum)
  local light, renderer =
    cull.Light[kind](options), cull.ShadowRenderer.new(scene, { receivers = true })
  local without_occlusion = count_entries(renderer:cull(light, lens.frustum))
  local passes = renderer:cull(light, view)
  tally.dropped = tally.dropped + without_occlusion - count_entries(passes)
  for number, pass in ipairs(passes) do
    local listed = lists.set(pass.casters)
    for item, shadow in ipairs(shadows) do
      if shades_in(pass, shadow) then
        expect.that(listed[item], "%d is missing from pass %d", item, number)
        expect.that(fixtures.pass_draws(pass, shadow.shade), "%d is outside pass %d", item, number)
        tally.casters = tally.casters + 1
      end
    end
  end
  local _, count = renderer:visible_lights({ light }, view)
  expect.that(count == 1 or #shadows == 0, "the light was judged hidden")
end

describe("a caster between a light and a point that the eye really sees", function()
  for number, kind in ipairs(lights.KINDS) do
    it(("is never missing for a %s light, with any lens"):format(kind), function()
      local random, tally = Random.new(number), { casters = 0, dropped = 0 }
      for _, lens_kind in ipairs(Lens.KINDS) do
        for _, distance in ipairs { 0, 100, 100, 1e5 } do
          check_shadows(random, kind, Lens.new(random, lens_kind, distance), tally)
        end
      end
      expect.at_least(600, tally.casters, "casters")
      expect.at_least(30, tally.dropped, "entries that occlusion removed")
    end)
  end
end)

describe("occlusion in the reference levels", function()
  it("removes half of the cascade entries that receivers alone leaves", function()
    local sun, share = cull.Light.directional { direction = { 1, -2, 0.5 }, distance = 100 }, 0
    for _, name in ipairs(reference_level.NAMES) do
      local scene, cameras = reference_level.open(name, pending)
      local view, shadows = walls.view(scene), cull.ShadowRenderer.new(scene, { receivers = true })
      local before, after = 0, 0
      for _, pose in ipairs(cameras) do
        view:cull(pose.frustum)
        before = before + count_entries(shadows:cull(sun, pose.frustum))
        after = after + count_entries(shadows:cull(sun, view))
      end
      share = share + (1 - after / before) / #reference_level.NAMES
    end
    expect.that(share >= 0.5, "only %.1f%% are removed", 100 * share)
  end)
end)
