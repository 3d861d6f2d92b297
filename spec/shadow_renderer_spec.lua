-- What holds for the passes of every kind of light: rules, options and lifetimes.
local conventions = require "spec.support.conventions"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local lights = require "spec.support.lights"
local lists = require "spec.support.lists"
local matrix = require "spec.support.matrix"
local steady = require "spec.support.steady"

local camera = fixtures.camera()

-- From OpenGL's clip space to a convention's.
local function clip_change(convention)
  local near, far = conventions.depths(convention)
  local flip = conventions.fields(convention).flip_y and -1 or 1
  return matrix.multiply(
    fixtures.at(0, 0, (far + near) / 2),
    matrix.scaling(1, flip, (far - near) / 2)
  )
end

for _, kind in ipairs(lights.KINDS) do
  describe("ShadowRenderer with a light that is " .. kind, function()
    local light, BELOW = lights.new(kind), lights.PASS_BELOW[kind]

    local function passes_of(scene, options)
      return cull.ShadowRenderer.new(scene, options):cull(light, camera)
    end

    local function casters_below(scene, options)
      local pass = passes_of(scene, options)[BELOW]
      return pass.casters, pass.count
    end

    local function column()
      return fixtures.scene {
        { 0, 5, -10, sort_key = 9 },
        { 0, 10, -10, sort_key = 4 },
        { 0, 0, -10, sort_key = -2 },
      }
    end

    it("drops hidden items, other layers and those that cast no shadow", function()
      local scene = fixtures.scene {
        plain = { 0, 0, -10, layers = 3, max_distance = 1 },
        hidden = { 0, 0, -10, layers = 2, visible = false, cull = false },
        grouped = { 0, 0, -10, layers = 2 },
        glass = { 0, 0, -10, layers = 2, cast_shadows = false, cull = false, is_visible = error },
        elsewhere = { 0, 0, -10, layers = 4 },
      }
      scene:add_group("group", { visible = false })
      scene:set("grouped", { group = "group" })
      expect.items({ "plain", "elsewhere" }, casters_below(scene))
      expect.items(
        { "plain" },
        fixtures.casters(scene, lights.new(kind, { layers = 2 }), camera, BELOW)
      )
    end)

    it("puts `cull = false` in every pass", function()
      local passes =
        passes_of(fixtures.scene { sky = { 900, 0, 0, cull = false } }, { exact = true })
      assert.same(lists.range(1, lights.PASS_COUNT[kind]), lights.passes_with(passes, "sky"))
    end)

    it("asks is_visible once for each pass, and lets it override the geometry", function()
      local asked = {}
      local function in_the_first(item, frustum, cull_kind, asking)
        assert.same({ "distant", "shadow" }, { item, cull_kind })
        assert.equal(light, asking)
        asked[#asked + 1] = frustum
        return #asked == 1
      end
      local passes = passes_of(fixtures.scene {
        distant = { 900, 0, 0, is_visible = in_the_first },
        vetoed = {
          0,
          0,
          -10,
          is_visible = function()
            return false
          end,
        },
        undecided = { 0, 0, -10, is_visible = function() end },
        plain = { 0, 0, -10 },
      })
      expect.items(
        lists.map(passes, function(pass)
          return pass.frustum
        end),
        asked
      )
      local first = lights.passes_where(passes, function(pass)
        return pass.frustum == asked[1]
      end)
      assert.same(first, lights.passes_with(passes, "distant"))
      assert.same({}, lights.passes_with(passes, "vetoed"))
      assert.same(lights.passes_with(passes, "plain"), lights.passes_with(passes, "undecided"))
    end)

    it("gives the filter the last word, once for each caster", function()
      local scene, asked = column(), {}
      scene:add("sky", fixtures.infinite_box())
      scene:add("distant", fixtures.cube(900, 0, 0))
      local passes = passes_of(scene, {
        filter = function(item, asking)
          assert.equal(light, asking)
          asked[#asked + 1] = item
          return item == 2
        end,
      })
      expect.items({ 1, 2, 3, "sky" }, asked)
      expect.items({ 2 }, passes[BELOW].casters, passes[BELOW].count)
      assert.same({}, lights.passes_with(passes, "sky"))
    end)

    it("lets a callback yield while another light is culled", function()
      local shadows = cull.ShadowRenderer.new(column(), { filter = coroutine.yield })
      local resume = coroutine.wrap(shadows.cull)
      local first, second = resume(shadows, light, camera), resume(true)
      coroutine.wrap(shadows.cull)(shadows, lights.new(kind), camera)
      assert.is_number((resume(true)))
      expect.items({ first, second }, resume(false)[BELOW].casters)
    end)

    it("leaves out what a callback removes", function()
      local scene, asked = column(), {}
      local casters = casters_below(scene, {
        filter = function(item)
          asked[#asked + 1] = item
          if #asked == 2 then
            scene:remove(asked[1])
            scene:remove(6 - asked[1] - asked[2])
          end
          return true
        end,
      })
      assert.equal(2, #asked)
      assert.same({ asked[2] }, casters)
    end)

    it("sorts by distance from the light, or by key", function()
      for sort, order in pairs { near = { 2, 1, 3 }, far = { 3, 1, 2 }, key = { 3, 2, 1 } } do
        assert.same(order, (casters_below(column(), { sort = sort })))
      end
    end)

    it("refines with `exact`", function()
      -- A sphere beside a corner of the pass, with one corner of its box inside.
      local pass = passes_of(cull.Scene.new())[BELOW]
      local inverse = cull.mat4.invert(matrix.multiply(pass.projection, pass.view))
      local corner = matrix.apply(inverse, { 1, 1, 1 })
      local function past(value, middle)
        return value + (value > middle and 0.9 or -0.9)
      end
      local scene = column()
      scene:add(
        "ball",
        cull.Sphere.new(past(corner[1], 0), corner[2] + 0.9, past(corner[3], -10), 1)
      )
      expect.items({ 1, 2, 3, "ball" }, casters_below(scene))
      local exact = lists.set((casters_below(scene, { exact = true })))
      assert.is_true(exact[1] and exact[2] and exact[3])
      -- A cascade has no eight corners, so it may answer as the plane test does.
      assert.is_true(kind == "directional" or not exact.ball)
    end)

    it("marks its casters as visible this frame", function()
      local scene = fixtures.scene { caster = { 0, 15, -10 }, distant = { 900, 0, 0 } }
      scene:begin_frame()
      passes_of(scene)
      assert.same(
        { true, false },
        { scene:visible_this_frame "caster", scene:visible_this_frame "distant" }
      )
    end)

    it("returns matrices in every convention", function()
      local scene = column()
      local plain = passes_of(scene)
      for _, convention in ipairs(conventions.ALL) do
        for number, pass in ipairs(passes_of(scene, { convention = convention })) do
          local projection = matrix.multiply(
            clip_change(kind == "omni" and conventions.of_faces(convention) or convention),
            plain[number].projection
          )
          expect.close(conventions.lay_out(projection, convention), pass.projection)
          expect.close(conventions.lay_out(plain[number].view, convention), pass.view)
          expect.items(plain[number].casters, pass.casters, pass.count)
        end
      end
    end)

    it("overwrites the passes of the same light, and of no other", function()
      local scene = column()
      local shadows = cull.ShadowRenderer.new(scene)
      local pass = shadows:cull(light, camera)[BELOW]
      scene:remove(1)
      scene:remove(2)
      assert.equal(1, shadows:cull(lights.new(kind), camera)[BELOW].count)
      expect.items({ 1, 2, 3 }, pass.casters, pass.count)
      assert.equal(pass, shadows:cull(light, camera)[BELOW])
      assert.same({ { 3 }, 1 }, { pass.casters, pass.count })
    end)

    it("lets the light be collected, and a held pass outlive both", function()
      local shadows = cull.ShadowRenderer.new(column(), { filter = tostring })
      local weak = setmetatable({}, { __mode = "v" })
      local function cull_and_forget()
        local passing = lights.new(kind)
        weak.light = passing
        return shadows:cull(passing, camera)[BELOW]
      end
      local pass = coroutine.wrap(cull_and_forget)()
      collectgarbage()
      collectgarbage()
      assert.is_nil(weak.light)
      shadows:close()
      expect.items({ 1, 2, 3 }, pass.casters, pass.count)
      assert.is_true(
        pass.frustum:contains_point(0, 0, -10) and fixtures.pass_draws(pass, { 0, 0, -10 })
      )
    end)

    it("makes no garbage while the light, the camera and a caster move", function()
      local cameras = { camera, fixtures.camera { position = { 1, 2, 3 } } }
      for _, options in ipairs {
        {},
        { receivers = true, exact = true, sort = "near", convention = { layout = "nested_row" } },
        {
          filter = function()
            return true
          end,
          convention = "defold",
        },
      } do
        local scene, moving = column(), lights.new(kind)
        local shadows = cull.ShadowRenderer.new(scene, options)
        steady.expect_no_garbage(function(frame)
          scene:set_position(1, frame, 5, -10)
          if kind ~= "directional" then
            moving:set_position(0, 20, frame - 20)
          end
          shadows:cull(moving, cameras[frame % 2 + 1])
        end)
      end
    end)
  end)
end

describe("ShadowRenderer", function()
  it("names a bad argument or option", function()
    local scene = cull.Scene.new()
    expect.error("scene", cull.ShadowRenderer.new, camera)
    expect.refusal("light", cull.ShadowRenderer.new(scene), "cull", camera)
    for name, bad in pairs {
      sort = "upward",
      exact = 1,
      filter = "f",
      receivers = "yes",
      convention = "directx",
    } do
      expect.error(name, cull.ShadowRenderer.new, scene, { [name] = bad })
    end
  end)

  it("refuses a second eye, rather than lose its shadows", function()
    local shadows = cull.ShadowRenderer.new(cull.Scene.new())
    expect.refusal("Frustum.enclosing", shadows, "cull", lights.new "directional", camera, camera)
  end)

  it("keeps its scene alive", function()
    local shadows = cull.ShadowRenderer.new(fixtures.scene { crate = { 0, 0, -10 } })
    collectgarbage()
    assert.same({ "crate" }, shadows:cull(lights.new "spot")[1].casters)
  end)
end)
