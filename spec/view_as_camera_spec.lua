-- After its cull, a view stands for its camera in the culls of instances, cells and lights.
local cull = require "cull"
local draws = require "spec.support.draws"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local lists = require "spec.support.lists"
local steady = require "spec.support.steady"
local walls = require "spec.support.walls"

local camera = fixtures.camera()

local function culled_view(options, frustum)
  local view = cull.View.new(cull.Scene.new(), options)
  view:cull(frustum or camera)
  return view
end

-- Each gives the level of every instance that is drawn, by its number.
local CULLS = {}

function CULLS.instances(instances, ...)
  local levels = {}
  for index, mesh in pairs(draws.by_instance(fixtures.survivors(instances, ...))) do
    levels[index] = mesh[2]
  end
  return levels
end

function CULLS.cells(instances, ...)
  local cells, buffer, levels = instances:partition { cell_size = 2 }, cull.Buffer.new(), {}
  cells:write(buffer)
  local records, count, ranges = fixtures.floats(buffer), cells:cull(...)
  for position, draw in pairs(draws.by_record(ranges, count)) do
    levels[records[17 * position]] = draw.lod
  end
  return levels
end

local function batch(positions, options)
  local instances = cull.Instances.new(fixtures.cube(), lists.with({ extra = 1 }, options))
  for number, position in ipairs(positions) do
    instances:add(cull.mat4.trs(position), { data = { number } })
  end
  return instances
end

local ROW = { { 0, 0, -10 }, { 0, 0, -30 }, { 0, 0, -60 }, { 0, 0, 20 } }

for _, name in ipairs(lists.keys(CULLS)) do
  local levels = CULLS[name]

  describe("a view as the camera of " .. name, function()
    it("gives the frustums of its latest cull", function()
      local frustum = fixtures.camera()
      local view = culled_view(nil, frustum)
      frustum:set_perspective { fov = 1, near = 1, far = 50, direction = { 0, 0, 1 } }
      assert.same({ 1, 1, 1 }, levels(batch(ROW), view))
      view:cull { frustum, fixtures.camera { far = 20 } }
      assert.same({ 1, [4] = 1 }, levels(batch(ROW), view))
    end)

    it("gives its occlusion", function()
      local instances = batch { { 0, 0, -5 }, { 15, 0, -20 }, { 0, 0, -20 } }
      assert.same({ 1, 1 }, levels(instances, walls.culled_view(walls.scene())))
      local stereo = { camera, fixtures.camera { position = { -14, 0, 0 } } }
      assert.same({ 1, 1, 1 }, levels(instances, walls.culled_view(walls.scene(), nil, stereo)))
    end)

    it("gives its eye, limits and lod_scale", function()
      local instances = batch(ROW, { lods = { 20, 50 } })
      assert.same({ 1, 2, 3 }, levels(instances, culled_view()))
      assert.same({ 3, 2, 1 }, levels(instances, culled_view { eye = { 0, 0, -70 } }))
      assert.same({ 1, 2 }, levels(instances, culled_view { max_distance = 45 }))
      assert.same({ 1 }, levels(instances, culled_view { min_screen_size = 0.05 }))
      assert.same({ 1, 1, 2 }, levels(instances, culled_view { lod_scale = 0.5 }))
    end)

    it("gives only its distance limits and levels as the `eye`", function()
      local instances = batch({ { 0, 0, 10 }, { 0, 0, -20 }, { 0, 0, -60 } }, { lods = { 15 } })
      local view = walls.culled_view(walls.scene(), { max_distance = 45, min_screen_size = 0.9 })
      local light = fixtures.camera { position = { 0, 50, -20 }, direction = { 0, -1, 0 }, fov = 2 }
      assert.same({ 1, 2 }, levels(instances, light, { eye = view }))
    end)

    it("gives no layers, filter, sort or events", function()
      local view = culled_view { layers = 2, filter = error, sort = "key", on_enter = error }
      assert.same({ 1, 1, 1 }, levels(batch(ROW), view))
    end)

    it("is an error before its first cull and once it is closed", function()
      local view = cull.View.new(cull.Scene.new())
      expect.error({ "view", "cull" }, levels, batch(ROW), view)
      expect.error({ "view", "cull" }, levels, batch(ROW), camera, { eye = view })
      view:cull(camera)
      view:close()
      expect.error("closed", levels, batch(ROW), view)
    end)
  end)
end

describe("a view as the camera of instances", function()
  it("leaves them their own sort and filter, which may yield or close the view", function()
    local view = walls.culled_view(walls.scene())
    local instances = batch { { 0, 0, -5 }, { 0, 0, -20 }, { 15, 0, -20 }, { 1, 0, -7 } }
    local resume = coroutine.wrap(function()
      return (fixtures.survivors(instances, view, { sort = "far", filter = coroutine.yield }))
    end)
    local answer = resume()
    while type(answer) == "number" do
      answer = resume(answer ~= 4)
    end
    assert.same({ 3, 1 }, answer)

    local function close_view()
      view:close()
      return true
    end
    local ok, result = pcall(fixtures.survivors, instances, view, { filter = close_view })
    assert.is_truthy(ok and lists.set(result)[3] or not ok and result:find "closed")
  end)
end)

describe("a view as the camera of visible_lights", function()
  local function listed(light, view)
    local shadows = cull.ShadowRenderer.new(cull.Scene.new())
    return select(2, shadows:visible_lights({ light }, view)) == 1
  end

  local function omni(z, range)
    return cull.Light.omni { position = { 0, 0, z }, range = range }
  end

  it("leaves out a light whose whole volume is hidden", function()
    local view = walls.culled_view(walls.scene())
    assert.is_false(listed(omni(-20, 3), view))
    assert.is_true(listed(omni(-20, 15), view))
    assert.is_true(listed(cull.Light.directional { direction = { 0, -1, 0 } }, view))
    for range, expected in pairs { [3] = false, [20] = true } do
      local options = { position = { 0, 0, -20 }, direction = { 1, 0, 0 }, half_angle = 0.3 }
      assert.equal(expected, listed(cull.Light.spot(lists.with(options, { range = range })), view))
    end
  end)

  it("takes every frustum, and no limits", function()
    assert.is_false(listed(omni(20, 3), culled_view()))
    local back = fixtures.camera { direction = { 0, 0, 1 } }
    assert.is_true(listed(omni(20, 3), culled_view({ max_distance = 1 }, { camera, back })))
  end)

  it("is an error before its first cull", function()
    expect.error({ "view", "cull" }, listed, omni(-20, 3), cull.View.new(cull.Scene.new()))
  end)
end)

describe("a view as a camera", function()
  it("allocates nothing in a steady frame", function()
    local scene, instances = walls.scene(), batch(ROW, { lods = { 20 } })
    local view = walls.view(scene, { occlusion = { resolution = 64 } })
    local cells, shadows = instances:partition { cell_size = 2 }, cull.ShadowRenderer.new(scene)
    local items, lit, buffer, from_view = {}, {}, cull.Buffer.new(), { eye = view }
    local lamps = { cull.Light.omni { position = { 0, 0, -20 }, range = 3 } }
    steady.expect_no_garbage(function(frame)
      scene:set_position("wall", 2 * frame, 0, 0)
      view:cull(camera, items)
      instances:cull(view, buffer)
      instances:cull(camera, buffer, from_view)
      cells:cull(view)
      shadows:visible_lights(lamps, view, lit)
    end)
  end)
end)
