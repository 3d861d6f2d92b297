local Random = require "spec.support.random"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local generate = require "spec.support.generate"
local lights = require "spec.support.lights"
local lists = require "spec.support.lists"
local matrix = require "spec.support.matrix"
local vector = require "spec.support.vector"

local ALL_FACES = { 1, 2, 3, 4, 5, 6 }

local function changed_passes(shadows, light, camera)
  return lights.passes_where(shadows:cull(light, camera), function(pass)
    assert.is_boolean(pass.changed)
    return pass.changed
  end)
end

describe("pass.changed", function()
  local scene, lamp, shadows

  local function expect_changed(faces)
    assert.same(faces, changed_passes(shadows, lamp))
    assert.same({}, changed_passes(shadows, lamp))
  end

  before_each(function()
    scene = fixtures.scene { crate = { 5, 0, 0 }, bin = { 0, 0, -5 }, distant = { 99, 0, 0 } }
    lamp, shadows =
      cull.Light.omni { position = { 0, 0, 0 }, range = 20 }, cull.ShadowRenderer.new(scene)
    expect_changed(ALL_FACES)
  end)

  it("marks only the faces that a moved caster left or is in", function()
    scene:set_position("crate", 6, 0, 0)
    expect_changed { 1 }
    scene:set_position("crate", 0, 6, 0)
    expect_changed { 1, 3 }
    scene:set_position("crate", 0, 60, 0)
    expect_changed { 3 }
    scene:set_position("distant", 98, 0, 0)
    expect_changed {}
  end)

  it("notices a touch, and a turn inside the same world box", function()
    scene:touch "bin"
    expect_changed { 6 }
    scene:set_transform("crate", matrix.multiply(fixtures.at(5, 0, 0), matrix.scaling(-1, 1, -1)))
    expect_changed { 1 }
  end)

  it("notices one caster put in the place of another", function()
    scene:remove "crate"
    scene:add("barrel", fixtures.cube(), { transform = fixtures.at(5, 0, 0) })
    expect_changed { 1 }
    scene:clear()
    scene:add("barrel", fixtures.cube(), { transform = fixtures.at(6, 0, 0) })
    expect_changed { 1, 6 }
  end)

  it("ignores equal values", function()
    scene:set_position("crate", 5, 0, 0)
    scene:set_positions({ "crate" }, { 5, 0, 0 })
    scene:set_transform("crate", fixtures.at(5, 0, 0))
    scene:set_transforms({ "crate" }, fixtures.at(5, 0, 0))
    scene:set_bounds("crate", fixtures.cube())
    scene:set("crate", { margin = 0, layers = 1, visible = true, cast_shadows = true })
    lamp:set_position(0, 0, 0):set { range = 20 }
    expect_changed {}
  end)

  it("ignores a crowd that comes and goes out of range", function()
    for item = 1, 600 do
      scene:add(item, fixtures.cube(30 + item, 0, 0))
    end
    expect_changed {}
    for item = 1, 600 do
      scene:remove(item)
    end
    expect_changed {}
  end)

  it("marks every face when the light moves or is resized", function()
    lamp:set_position(0, 0.01, 0)
    expect_changed(ALL_FACES)
    lamp:set { range = 21 }
    expect_changed(ALL_FACES)
  end)

  it("is kept for each light and each renderer", function()
    local twin = cull.Light.omni(lamp:get())
    assert.same(ALL_FACES, changed_passes(shadows, twin))
    assert.same(ALL_FACES, changed_passes(cull.ShadowRenderer.new(scene), lamp))
    scene:touch "crate"
    assert.same({ 1 }, changed_passes(shadows, twin))
    expect_changed { 1 }
  end)

  it("follows the answers of a filter", function()
    local unwanted
    shadows = cull.ShadowRenderer.new(scene, {
      filter = function(item)
        return item ~= unwanted
      end,
    })
    expect_changed(ALL_FACES)
    unwanted = "bin"
    expect_changed { 6 }
  end)

  it("is not used up by a cull that fails", function()
    local failing = false
    shadows = cull.ShadowRenderer.new(scene, {
      filter = function()
        return assert(not failing)
      end,
    })
    expect_changed(ALL_FACES)
    scene:touch "crate"
    failing = true
    assert.is_false((pcall(shadows.cull, shadows, lamp)))
    failing = false
    expect_changed { 1 }
  end)

  it("does not miss a touch made by a callback", function()
    local touching = false
    shadows = cull.ShadowRenderer.new(scene, {
      filter = function()
        if touching then
          scene:touch "crate"
        end
        return true
      end,
    })
    expect_changed(ALL_FACES)
    touching = true
    local seen_at_once = shadows:cull(lamp)[1].changed
    touching = false
    assert.is_true(seen_at_once or shadows:cull(lamp)[1].changed)
  end)

  it("counts any change to a batch as a touch", function()
    local batch = fixtures.instances({ { -5, -2, 0 }, { -5, 0, 0 }, { -5, 2, 0 } }, { extra = 1 })
    scene:add("batch", batch)
    expect_changed { 2 }
    for _, edit in ipairs {
      { "set_transform", 2, fixtures.at(-5, 0.5, 0) },
      { "set_transforms", { 2 }, fixtures.at(-5, 0, 0) },
      { "set", 2, { data = { 7 } } },
      { "set", 2, { visible = false } },
      { "remove", 2 },
      { "add", fixtures.at(-5, 1, 0) },
      { "set_batch_transform", fixtures.at(-1, 0, 0) },
    } do
      batch[edit[1]](batch, edit[2], edit[3])
      expect_changed { 2 }
    end
  end)

  it("is false for cascades while the camera creeps within a texel", function()
    local sun = lights.new "directional"
    assert.same(
      { 1, 2, 3, 4 },
      changed_passes(shadows, sun, fixtures.camera { position = { 0.3, 0, 0.3 } })
    )
    assert.same(
      {},
      changed_passes(shadows, sun, fixtures.camera { position = { 0.300001, 0, 0.3 } })
    )
    assert.same(
      { 1, 2, 3, 4 },
      changed_passes(shadows, sun, fixtures.camera { position = { 3, 0, 0.3 } })
    )
  end)
end)

describe("pass.changed under random edits", function()
  local ITEMS = 30

  local function place(random)
    return vector.add({ 0, 5, -15 }, random:vector(-25, 25))
  end

  -- Each returns true if it has moved, resized or touched the item.
  local EDITS = {
    function(random, scene, item)
      scene:set_position(item, place(random))
      return true
    end,
    function(random, scene, item)
      scene:set_transforms({ item }, generate.transform(random, place(random)))
      return true
    end,
    function(random, scene, item)
      scene:set_bounds(item, cull.Sphere.new(0, 0, 0, random:number(0.1, 5)))
      return true
    end,
    function(random, scene, item)
      scene:set(item, { margin = random:number(0, 2) })
      return true
    end,
    function(_, scene, item)
      scene:touch(item)
      return true
    end,
    function(random, scene, item)
      scene:remove(item)
      scene:add(item, fixtures.cube(), { transform = matrix.translation(place(random)) })
      return true
    end,
    function(random, scene, item)
      scene:set(item, { [random:pick { "visible", "cast_shadows" }] = random:chance(0.6) })
    end,
    function(random, scene, item)
      scene:set(item, { [random:pick { "layers", "cascade_mask" }] = random:integer(0, 15) })
    end,
    function(random, scene, item)
      scene:set(item, { group = "group" })
      scene:set("group", { visible = random:chance(0.6) })
    end,
  }

  -- All that decides the picture in a pass's map.
  local function content(pass, versions)
    local parts = lists.map(pass.casters, function(item)
      return item .. "@" .. versions[item]
    end)
    table.sort(parts)
    for _, number in ipairs(lists.flatten { pass.view, pass.projection }) do
      parts[#parts + 1] = ("%.17g"):format(number + 0.0)
    end
    return table.concat(parts, " ")
  end

  for seed, index in ipairs(fixtures.INDEXES) do
    for _, receivers in ipairs { false, true } do
      it(
        ("is true just when the content differs (%s, receivers %s)"):format(
          index,
          tostring(receivers)
        ),
        function()
          local random, scene, versions = Random.new(seed), cull.Scene.new { index = index }, {}
          scene:add_group "group"
          for item = 1, ITEMS do
            scene:add(item, fixtures.cube(), { transform = matrix.translation(place(random)) })
            versions[item] = 0
          end
          local shadows, camera =
            cull.ShadowRenderer.new(scene, { receivers = receivers }), fixtures.camera()
          local lamps = lists.map(lights.KINDS, function(kind)
            return { light = lights.new(kind, { layers = 3 }), maps = {} }
          end)

          local tally = { [true] = 0, [false] = 0 }
          for step = 1, 400 do
            local item = random:integer(1, ITEMS)
            versions[item] = random:pick(EDITS)(random, scene, item) and step or versions[item]
            if random:chance(0.03) then
              camera = fixtures.camera { position = random:vector(-3, 3) }
            elseif random:chance(0.03) then
              lamps[random:integer(1, 2)].light:set_position(
                vector.add({ 0, 20, -10 }, random:vector(-3, 3))
              )
            end
            local lamp = random:pick(lamps)
            for number, pass in ipairs(shadows:cull(lamp.light, camera)) do
              local map = content(pass, versions)
              local differs = map ~= lamp.maps[number]
              expect.that(
                pass.changed == differs,
                "step %d: pass %d of %s has changed = %s",
                step,
                number,
                tostring(lamp.light),
                tostring(pass.changed)
              )
              lamp.maps[number], tally[differs] = map, tally[differs] + 1
            end
          end
          expect.at_least(200, tally[true], "changed passes")
          expect.at_least(200, tally[false], "unchanged passes")
        end
      )
    end
  end
end)
