-- Limits judge what is large by its nearest point, and a batch by its instances.
local Box = require "spec.support.box"
local Random = require "spec.support.random"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local lists = require "spec.support.lists"

local function eye_at(position)
  return cull.Frustum.perspective {
    position = position,
    fov = 1,
    aspect = 16 / 9,
    near = 0.1,
    far = 500,
  }
end

local camera = eye_at { 0, 1.7, 0 }
local GROUND = cull.Aabb.from_min_max({ -10, -1, -1000 }, { 1000, 0, 10 })

local function keeps(scene, options)
  return select(2, cull.View.new(scene, options):cull(camera)) == 1
end

describe("distance limits", function()
  it("keep the ground underfoot, for a view, an item and a batch", function()
    assert.is_true(keeps(cull.Scene.new():add("ground", GROUND), { max_distance = 300 }))
    assert.is_true(keeps(cull.Scene.new():add("ground", GROUND, { max_distance = 300 })))
    assert.is_false(keeps(cull.Scene.new():add("ground", GROUND, { min_distance = 300 })))
    local fields = cull.Instances.new(GROUND, { max_distance = 300 })
    fields:add(fixtures.at(0, 0, 0))
    assert.same({ 1 }, (fixtures.survivors(fields, camera)))
  end)

  it("leave levels and distances to the centre", function()
    local scene = cull.Scene.new():add("ground", GROUND, { lods = { 300 } })
    local view = cull.View.new(scene, { max_distance = 300 })
    assert.same({ 2 }, (select(3, view:cull(camera))))
    expect.close({ 495 * math.sqrt(2) }, view:distances(), 0.01)
  end)

  it("go by a measure that is given, until it is cleared", function()
    local scene = cull.Scene.new():add("ground", GROUND)
    local view = cull.View.new(scene, { max_distance = 300, measure = "center" })
    assert.same({}, (view:cull(camera)))
    assert.equal("distance", view:explain("ground").reason)
    assert.same({ "ground" }, (view:set({ measure = false }):cull(camera)))
    assert.is_nil(view:get().measure)
  end)

  it("agree with the distance to each box", function()
    local random, scene, expected = Random.new(18), cull.Scene.new(), {}
    for item = 1, 1000 do
      local half = { random:number(0, 30), random:number(0, 5), random:number(0, 30) }
      local box = Box.around({ random:number(-5, 5), 0, -random:number(40, 300) }, half)
      local min, max = random:number(0, 100), random:number(100, 300)
      scene:add(item, fixtures.aabb(box), { min_distance = min, max_distance = max })
      local distance = Box.distance(box, { 0, 1.7, 0 })
      expected[#expected + 1] = distance >= min and distance <= math.min(max, 200) and item or nil
    end
    expect.items(expected, cull.View.new(scene, { max_distance = 200 }):cull(camera))
  end)
end)

describe("a batch's item", function()
  local function forest(options)
    local trees = fixtures.instances { { 0, 0, -10 }, { 0, 0, -1000 } }
    return cull.Scene.new():add("forest", trees, options)
  end

  for _, measure in ipairs { false, "center", "bounds", "depth" } do
    it("passes any limit that an instance passes, with measure " .. tostring(measure), function()
      local scene, options = forest(), { measure = measure }
      local view = cull.View.new(scene, lists.with(options, { max_distance = 300 }))
      assert.same({ "forest" }, (view:cull(camera)))
      local sun = cull.Light.directional { direction = { 0, -1, 0 }, cascades = 1 }
      assert.same({ "forest" }, (fixtures.casters(scene, sun, view)))
      assert.is_true(keeps(forest { max_distance = 20 }, options))
      assert.is_true(keeps(forest { min_distance = 900 }, options))
      assert.is_false(keeps(forest { max_distance = 5 }, options))
      assert.is_false(keeps(forest { min_distance = 1100 }, options))
    end)
  end

  it("is not too small while an instance is large enough", function()
    local trees = fixtures.instances { { 0, 1.7, -0.7 }, { 0, 1.7, -400 } }
    local scene = cull.Scene.new():add("forest", trees)
    local view = cull.View.new(scene, { min_screen_size = 2 })
    assert.same({ "forest" }, (view:cull(camera)))
    assert.same({ 1 }, (fixtures.survivors(trees, view)))
  end)
end)

describe("a kept shadow map", function()
  local lamp =
    cull.Light.spot { position = { 0, 9, 0 }, direction = { 0, -1, 0 }, half_angle = 1, range = 20 }

  -- The distances of a walk away from the batch at which the map changes.
  local function changes(batch_options, view_options, gives_view)
    local batch = fixtures.instances({ { 0, 0, 0 }, { 0, 0, 500 } }, batch_options)
    local scene = cull.Scene.new():add("batch", batch)
    local view, shadows = cull.View.new(scene, view_options), cull.ShadowRenderer.new(scene)
    return lists.filter(lists.range(10, 30), function(distance)
      local eye = eye_at { 0, 0, distance + 0.25 }
      view:cull(eye)
      return shadows:cull(lamp, gives_view and view or eye)[1].changed
    end)
  end

  it("changes just when an instance in it takes another level", function()
    assert.same({ 10, 20 }, changes({ lods = { 20 } }, nil, true))
    assert.same({ 10, 20 }, changes({ lods = { 20 } }, nil, false))
    assert.same({ 10, 15 }, changes({ lods = { 30 } }, { lod_scale = 2 }, true))
    assert.same({ 10 }, changes(nil, nil, true))
  end)

  it("changes just when one passes a limit", function()
    assert.same({ 10, 21 }, changes({ max_distance = 20 }, nil, true))
    assert.same({ 10, 26 }, changes(nil, { max_distance = 25 }, true))
  end)
end)
