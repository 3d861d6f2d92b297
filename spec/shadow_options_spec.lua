-- A renderer's size limit and buffers, its `set` and `get`, and its explanations.
local Random = require "spec.support.random"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local lights = require "spec.support.lights"
local lists = require "spec.support.lists"
local views = require "spec.support.views"
local walls = require "spec.support.walls"

local camera = fixtures.camera()

local function refuse()
  return false
end

local function crowd(seed)
  local random = Random.new(seed)
  return fixtures.scene(lists.generate(150, function(item)
    return lists.with(random:vector(-30, 30), {
      lods = { 20 },
      sort_key = -item,
      cast_shadows = random:chance(0.9),
      cascade_mask = random:integer(0, 15),
      max_distance = random:number(20, 80),
    })
  end))
end

describe("a renderer's min_screen_size", function()
  local function casters(scene, light, size, number)
    local shadows = cull.ShadowRenderer.new(scene, { min_screen_size = size })
    return shadows:cull(light, camera)[number].casters
  end

  for _, kind in ipairs(lights.KINDS) do
    it(("is a share of the width of a %s light's map"):format(kind), function()
      local scene = cull.Scene.new():add(1, cull.Sphere.new(0, 0, -10, 0.25))
      local light, number = lights.new(kind), lights.PASS_BELOW[kind]
      local projection = cull.ShadowRenderer.new(scene):cull(light, camera)[number].projection
      local share = 0.25 * math.abs(projection[1]) / (kind == "directional" and 1 or 20)
      assert.same({ 1 }, casters(scene, light, 0.99 * share, number))
      assert.same({}, casters(scene, light, 1.01 * share, number))
      assert.same({ 1 }, casters(scene:set(1, { cull = false }), light, 1.01 * share, number))
    end)
  end

  it("is judged for each cascade", function()
    local scene, sun = fixtures.scene { { 0, 0, -14 } }, lights.new "directional"
    assert.same({ 1 }, casters(scene, sun, 0.02, 1))
    assert.same({ 1 }, casters(scene, sun, 0, 4))
    assert.same({}, casters(scene, sun, 0.02, 4))
  end)
end)

describe("a renderer with buffers", function()
  it("gives the same casters and levels, with levels from 0", function()
    local scene = crowd(1)
    local view = views.culled(scene)
    for _, kind in ipairs(lights.KINDS) do
      local light = lights.new(kind)
      local plain = cull.ShadowRenderer.new(scene, { sort = "key" }):cull(light, view)
      local shadows = cull.ShadowRenderer.new(scene, { sort = "key", buffers = true })
      for i, pass in ipairs(shadows:cull(light, view)) do
        local levels = lists.map(fixtures.uints(pass.lods), function(level)
          return level + 1
        end)
        assert.same(
          { plain[i].casters, plain[i].lods, plain[i].count },
          { fixtures.uints(pass.casters), levels, pass.count }
        )
      end
    end
  end)

  it("reports changes, and can go back to tables", function()
    local scene, spot = fixtures.scene { { 0, 0, -10 } }, lights.new "spot"
    local shadows = cull.ShadowRenderer.new(scene, { buffers = true })
    assert.is_true(shadows:cull(spot)[1].changed)
    assert.is_false(shadows:cull(spot)[1].changed)
    assert.same({ 1 }, shadows:set({ buffers = false }):cull(spot)[1].casters)
    assert.same({ 1 }, fixtures.uints(shadows:set({ buffers = true }):cull(spot)[1].casters))
  end)

  it("refuses an item that is no uint32", function()
    local shadows = cull.ShadowRenderer.new(walls.scene(), { buffers = true })
    expect.refusal("Buffer", shadows, "cull", lights.new "omni")
  end)

  it("survives the closing of a pass's buffer", function()
    local spot = lights.new "spot"
    local shadows = cull.ShadowRenderer.new(fixtures.scene { { 0, 0, -10 } }, { buffers = true })
    shadows:cull(spot)[1].casters:close()
    local ok, result = pcall(shadows.cull, shadows, spot)
    assert.is_truthy(ok and result[1].casters:size() == 4 or not ok and result:find "closed")
  end)
end)

describe("shadows:set", function()
  it("changes the options given, which `get` reads back", function()
    local scene = walls.scene()
    local shadows = cull.ShadowRenderer.new(scene, { exact = true })
    local options =
      { sort = "far", filter = refuse, receivers = true, min_screen_size = 0.25, buffers = true }
    assert.equal(shadows, shadows:set(options))
    local all = shadows:get()
    assert.same(lists.with(all, options), all)
    assert.is_true(all.exact)
    assert.same(all, cull.ShadowRenderer.new(scene, all):get())
    all = shadows:set({ sort = false, filter = false }):get()
    assert.is_falsy(all.sort or all.filter)
  end)

  it("gives the passes of a renderer made with those options", function()
    local scene, light = crowd(2), lights.new "omni"
    local shadows, options = cull.ShadowRenderer.new(scene), {}
    for _, changes in ipairs {
      { sort = "key" },
      { convention = "vulkan" },
      { receivers = true },
      { convention = "defold" },
      { min_screen_size = 0.05 },
      { convention = "opengl" },
    } do
      options = lists.with(options, changes)
      local expected = cull.ShadowRenderer.new(scene, options):cull(light, camera)
      for i, pass in ipairs(shadows:set(changes):cull(light, camera)) do
        assert.same(
          { expected[i].casters, expected[i].view, expected[i].projection },
          { pass.casters, pass.view, pass.projection }
        )
        assert.is_true(pass.changed or not changes.convention)
      end
    end
  end)

  it("names a bad option, and changes nothing", function()
    local shadows = cull.ShadowRenderer.new(walls.scene())
    local before = shadows:get()
    for key, value in pairs { min_screen_size = -1, buffers = 1, sort = "size", size = 1 } do
      expect.refusal(key, shadows, "set", { [key] = value, exact = true })
    end
    assert.same(before, shadows:get())
  end)
end)

describe("shadows:explain", function()
  it("gives each reason", function()
    local scene = fixtures.scene {
      visible = { 0, 0, -10 },
      hidden = { 0, 0, -10, visible = false },
      layers = { 0, 0, -10, layers = 2 },
      no_shadow = { 0, 0, -10, cast_shadows = false },
      cascade_mask = { 0, 0, -10, cascade_mask = 2 },
      proxy = { 0, 0, -10 },
      callback = { 0, 0, -10, is_visible = refuse },
      frustum = { 300, 0, -10 },
      receivers = { 15, 0, -3 },
      distance = { 0, 0, -10, max_distance = 5 },
      filter = { 0, 0, -10 },
    }
    local reasons = scene:add("screen_size", fixtures.cube(0, 0, -10, 0.01)):items()
    scene:add_group("group", { proxy = "proxy", proxy_distance = 99 })
    local sun = lights.new("directional", { layers = 1 })
    local shadows = cull.ShadowRenderer.new(scene, {
      receivers = true,
      min_screen_size = 0.01,
      filter = function(item, light)
        return item ~= "filter" and light == sun
      end,
    })
    shadows:cull(sun, views.culled(scene))
    for _, reason in ipairs(reasons) do
      local why = shadows:explain(reason, sun, 1)
      assert.same({ reason, reason == "visible" }, { why.reason, why.visible })
      assert.matches("^It .*%.$", tostring(why))
    end
    assert.is_true(shadows:explain("frustum", sun, 1).margin > 200)
  end)

  it("agrees with every pass of each light's latest cull", function()
    local scene = crowd(3):add_occluder("wall", walls.slab())
    for _, eye in ipairs { camera, walls.culled_view(scene) } do
      local shadows = cull.ShadowRenderer.new(scene, { receivers = true, min_screen_size = 0.01 })
      local all, passes, listed = lists.map(lights.KINDS, lights.new), {}, 0
      for i, light in ipairs(all) do
        passes[i] = shadows:cull(light, eye)
      end
      for i, light in ipairs(all) do
        for number, pass in ipairs(passes[i]) do
          local casters = lists.set(pass.casters)
          for item = 1, 150 do
            local why = shadows:explain(item, light, number)
            expect.that(why.visible == (casters[item] or false), "%d: %s", item, why.reason)
          end
          listed = listed + pass.count
        end
      end
      expect.at_least(50, listed, "casters")
    end
  end)

  it("lets the filter yield", function()
    local scene, spot = fixtures.scene { { 0, 0, -10 } }, lights.new "spot"
    local shadows = cull.ShadowRenderer.new(scene)
    shadows:cull(spot)
    local resume = coroutine.wrap(shadows.explain)
    assert.equal(1, (resume(shadows:set { filter = coroutine.yield }, 1, spot, 1)))
    assert.equal("filter", resume(false).reason)
  end)

  it("needs an item, a light that it has culled, and one of its passes", function()
    local shadows, spot = cull.ShadowRenderer.new(walls.scene()), lights.new "spot"
    expect.refusal("cull", shadows, "explain", "cube", spot, 1)
    shadows:cull(spot)
    expect.refusal("ghost", shadows, "explain", "ghost", spot, 1)
    expect.refusal("0", shadows, "explain", "cube", spot, 0)
    expect.refusal("2", shadows, "explain", "cube", spot, 2)
  end)
end)
