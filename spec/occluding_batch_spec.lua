local Random = require "spec.support.random"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local generate = require "spec.support.generate"
local lists = require "spec.support.lists"
local matrix = require "spec.support.matrix"
local walls = require "spec.support.walls"

local at, cube, camera = fixtures.at, fixtures.cube, fixtures.camera()
local WALL = cull.Aabb.from_center(0, 0, 0, 9, 9, 0.5)
local CORE = cull.Aabb.from_center(0, 0, 0, 8, 8, 0.1)
local QUAD = cull.Mesh.new({ -9, -9, 0, 9, -9, 0, 9, 9, 0, -9, 9, 0 }, { 1, 2, 3, 1, 3, 4 })

-- One instance stands between the eye and a crate.
local function street(occluder, geometries, options)
  local batch = cull.Instances.new(geometries or WALL, options)
  batch:add(at(0, 0, -10))
  local scene = cull.Scene.new():add("crate", cube(0, 0, -20))
  return scene:add("houses", batch, { occluder = occluder }), batch
end

local function hides(scene, options)
  return not lists.set((walls.kept(scene, options))).crate
end

describe("a batch that occludes", function()
  it("hides by its instances' own boxes or meshes, or by a shape that is given", function()
    assert.is_false(hides((street(false))))
    assert.is_true(hides((street(true))))
    assert.is_true(hides((street(true, QUAD))))
    assert.is_true(hides((street(CORE))))
    assert.is_true(hides((street(QUAD))))
    assert.is_false(hides((street(cube(5, 0, 0, 0.4)))))
  end)

  it("takes a shape or false for each geometry, and gives them back", function()
    local scene, batch = street({ false, QUAD, CORE }, { WALL, WALL, WALL })
    assert.is_false(hides(scene))
    for geometry = 2, 3 do
      batch:set(1, { geometry = geometry })
      assert.is_true(hides(scene:set("houses", { layers = geometry + 1 })))
    end
    local shapes = scene:get("houses").occluder
    assert.same({ 3, false, 8 }, { #shapes, shapes[1], (shapes[3]:max()) })
    assert.equal(tostring(QUAD), tostring(shapes[2]))
    assert.is_true(hides(scene:set("houses", scene:get "houses")))
    assert.is_false(hides(scene:set("houses", { occluder = { CORE, CORE, false } })))
    assert.is_true(hides(scene:set("houses", { occluder = true })))
    assert.is_true(scene:get("houses").occluder)
  end)

  it("hides nothing where no instance stands", function()
    local scene, batch = street(CORE, nil, { transform = at(0, 0, -5) })
    assert.is_false((scene:line_of_sight(0, 0, 0, 0, 0, -19)))
    batch:set_transform(1, at(50, 0, -10))
    assert.is_false(hides(scene))
    assert.is_true(scene:line_of_sight(0, 0, 9, 0, 0, -19))
    assert.same({ false, "houses" }, { scene:line_of_sight(50, 0, 0, 50, 0, -19) })
  end)

  it("follows its group, and stops when an instance is hidden, removed or closed", function()
    local scene, batch = street(true)
    scene:add_group("block"):set("houses", { group = "block" })
    assert.is_false(hides(scene:set_position("block", 50, 0, 0)))
    assert.is_true(hides(scene:set_position("block", 0, 0, 1)))
    batch:set(1, { visible = false })
    assert.is_false(hides(scene))
    local other = batch:add(at(0, 0, -9))
    assert.is_true(hides(scene))
    batch:remove(other)
    assert.is_false(hides(scene))
    batch:set(1, { visible = true }):close()
    assert.is_false(hides(scene))
  end)

  it("hides nothing through an instance that a limit drops", function()
    local function with_near_instance(options)
      local scene, batch = street(true, nil, options)
      batch:add(matrix.multiply(at(1, 0, -2), matrix.scaling(0.01, 0.01, 0.01)))
      batch:add(at(30, 0, -40))
      return scene
    end
    assert.is_true(hides(with_near_instance { min_distance = 5, max_distance = 15 }))
    assert.is_false(hides(with_near_instance { max_distance = 8 }))
    assert.is_false(hides(with_near_instance { min_distance = 12 }))
    local scene = with_near_instance()
    scene:set_bounds("crate", cull.Aabb.from_min_max(-1, -1, -490, 1, 1, -11))
    assert.is_true(hides(scene, { min_screen_size = 0.5 }))
    local view = walls.culled_view(scene, { min_screen_size = 1.5 })
    assert.is_true(view:sees(cube(0, 0, -20)))
  end)

  it("hides nothing if a callback refuses its item", function()
    local function only_crate(item)
      return item == "crate"
    end
    assert.is_false(hides(street(true), { filter = only_crate }))
    assert.is_true(hides(street(true), { filter = tostring }))
  end)

  it("stops a lamp's light", function()
    local shadows = cull.ShadowRenderer.new(street(true), { occlusion = true })
    expect.items({ "houses" }, shadows:cull(cull.Light.omni { range = 50 })[6].casters)
  end)

  it("refuses shapes that do not suit its geometries", function()
    local scene = street(false, { WALL, cull.Sphere.new(0, 0, 0, 1) })
    local function refused(words, occluder, item)
      expect.refusal(words, scene, "set", item or "houses", { occluder = occluder })
    end
    refused({ "sticks out", "geometry 2" }, CORE)
    refused({ "sticks out", "geometry 2" }, { CORE, cube(0, 0, 0, 1) })
    refused("each of the batch's 2", { CORE })
    refused("occluder[2]", { CORE, true })
    refused("only an Instances", { CORE }, "crate")
    assert.is_nil(scene:get("houses").occluder)
    scene:set("houses", { occluder = { CORE, cube() } })
    expect.refusal("occluder to false", scene, "set_bounds", "houses", WALL)
  end)

  it("keeps what the same houses would as items, in a town of 1,000", function()
    local random, house = Random.new(1), cube(0, 4, 0, 4)
    local batch, town, plain = cull.Instances.new(house), cull.Scene.new(), cull.Scene.new()
    for i = 1, 1000 do
      local place = at(i % 32 * 14 - 217, 0, math.floor(i / 32) * -14 - 10)
      local turn = matrix.rotation({ 0, 1, 0 }, random:number(0, 3))
      batch:add(matrix.multiply(place, turn))
      plain:add(i, house, { transform = batch:get(i).transform, occluder = true })
      local crate = cube(place[13] + 7, 0.5, place[15] - 7)
      plain:add(-i, crate)
      town:add(-i, crate)
    end
    town:add(0, batch, { occluder = true })
    for _ = 1, 5 do
      local eye = fixtures.camera { position = { random:number(-50, 50), 1.7, 5 }, far = 500 }
      local expected, view = lists.set((walls.kept(plain, nil, eye))), walls.view(town)
      local kept = lists.set((view:cull(eye)))
      local houses = fixtures.survivors(batch, view)
      for _, index in ipairs(houses) do
        kept[index] = true
      end
      for item in pairs(expected) do
        expect.that(kept[item], "%d was lost", item)
      end
      assert.is_true(#houses < #fixtures.survivors(batch, eye) / 4)
      assert.is_true(#lists.keys(kept) < 1.5 * #lists.keys(expected))
    end
  end)
end)

describe("instances:explain", function()
  it("names the rule that drops an instance", function()
    local batch = fixtures.instances(
      { { 0, 0, -5 }, { 0, 0, -6 }, { 0, 0, 5 }, { 0, 0, -60 }, { 0, 0, -20 } },
      { max_distance = 50 }
    )
    batch:set(2, { visible = false })
    local function reasons(eye)
      return lists.generate(5, function(index)
        return batch:explain(index, eye).reason
      end)
    end
    assert.same({ "visible", "hidden", "frustum", "distance", "visible" }, reasons(camera))
    local view = walls.culled_view(walls.scene())
    assert.same({ "visible", "hidden", "frustum", "distance", "occluded" }, reasons(view))
    assert.equal('It is hidden behind "wall".', tostring(batch:explain(5, view)))
    assert.equal("near", batch:explain(3, camera).plane)
    view = walls.culled_view(cull.Scene.new(), { min_screen_size = 0.1 })
    assert.equal("screen_size", batch:explain(5, view).reason)
  end)

  it("names a batch's item as the occluder, of an instance or of an item", function()
    local scene, batch = street(true)
    local view = walls.culled_view(scene)
    local behind = batch:add(at(0, 0, -60))
    assert.equal("houses", view:explain("crate").occluder)
    assert.equal("houses", batch:explain(behind, view).occluder)
    assert.is_true(batch:explain(1, view).visible)
    scene:close()
    assert.matches("since moved or gone", tostring(batch:explain(behind, view)))
  end)

  it("refuses an index that is none, and a view that has not culled", function()
    local batch = fixtures.instances { { 0, 0, -5 } }
    expect.refusal("index", batch, "explain", 2, camera)
    expect.refusal("view:cull", batch, "explain", 1, cull.View.new(cull.Scene.new()))
  end)

  it("agrees with instances:cull", function()
    local random, counts = Random.new(2), {}
    local batch = cull.Instances.new({ cube(), cull.Sphere.new(0, 0, 0, 1) }, { min_distance = 8 })
    for _ = 1, 400 do
      local position = { random:number(-40, 40), random:number(-40, 40), random:number(-90, 9) }
      batch:add(generate.transform(random, position), { geometry = random:integer(1, 2) })
    end
    local scene = cull.Scene.new():add_occluder("wall", walls.slab(-9, 0, -9, 9))
    local view = walls.view(scene, { max_distance = 80, min_screen_size = 0.02 })
    for x = -4, 4, 2 do
      view:cull { fixtures.camera { position = { x, 0, 0 } }, camera }
      local kept = lists.set((fixtures.survivors(batch, view)))
      for index = 1, #batch do
        local why = batch:explain(index, view)
        expect.that(why.visible == (kept[index] or false), "%d: %s", index, why.reason)
        counts[why.reason] = (counts[why.reason] or 0) + 1
      end
    end
    for _, reason in ipairs { "visible", "frustum", "distance", "occluded" } do
      expect.at_least(20, counts[reason] or 0, reason)
    end
  end)
end)
