local Random = require "spec.support.random"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local lists = require "spec.support.lists"
local pictures = require "cull.debug"

local MAP_WIDTH, MAP_HEIGHT = 780, 680

local function draw(scene, options)
  local defaults = { scene = scene, camera = not (options or {}).view and fixtures.camera() or nil }
  return pictures.svg(lists.with(defaults, options))
end

-- The items' rectangles, by the name that hovering shows.
local function marks(svg)
  local found = {}
  local pattern = '<rect class="([%w_]+)[^"]*" x="(%S+)" y="(%S+)" width="(%S+)" height="(%S+)">'
  for class, x, y, width, height, name in svg:gmatch(pattern .. "<title>([^<]*): ") do
    x, y, width, height = tonumber(x), tonumber(y), tonumber(width), tonumber(height)
    found[name] = { class = class, x = x + width / 2, y = y + height / 2, width = width }
  end
  return found
end

-- The polygons of a class on the map, which comes before the legend's panel.
local function polygons(svg, class)
  local found, map = {}, svg:sub(1, (svg:find('<rect class="panel"', 1, true)))
  for numbers in map:gmatch('<polygon class="' .. class .. '" points="([^"]*)"') do
    found[#found + 1] = {}
    for x, y in numbers:gmatch "(%S+),(%S+)" do
      table.insert(found[#found], { tonumber(x), tonumber(y) })
    end
  end
  return found
end

local function encloses(polygon, mark)
  for index, from in ipairs(polygon) do
    local to = polygon[index % #polygon + 1]
    if (to[1] - from[1]) * (mark.y - from[2]) < (to[2] - from[2]) * (mark.x - from[1]) then
      return false
    end
  end
  return #polygon >= 3
end

local function whole_number(text)
  return text and tonumber((text:gsub(",", "")))
end

local function legend_count(svg, label)
  return whole_number(svg:match(">" .. label .. '</text>%s*<text class="count"[^>]*>([%d,]+)'))
end

local function left_out(svg, cause)
  return whole_number(svg:match(">([%d,]+) " .. cause)) or 0
end

local function assert_finite(svg)
  assert.is_nil(svg:match '[" ,M-]inf' or svg:match '[" ,M-]nan')
end

local function grid(side, spacing)
  local scene, box = cull.Scene.new(), cull.Aabb.empty()
  for item = 1, side * side do
    local x, z = (item - 1) % side - side / 2, math.floor((item - 1) / side) - side / 2
    scene:add(item, box:set_from_center(x * spacing, 0, z * spacing, 0.1, 0.1, 0.1))
  end
  return scene
end

local function never()
  return false
end

describe("cull.debug.svg", function()
  it("colours each item by its reason", function()
    local scene = fixtures.scene {
      visible = { 0, 0, -5 },
      hidden = { 1, 0, -5, visible = false },
      layers = { 2, 0, -5, layers = 2 },
      frustum = { 0, 0, 5 },
      callback = { -1, 0, -5, is_visible = never },
      distance = { 0, 0, -20, max_distance = 10 },
      screen_size = { 0, 0, -90 },
      filter = { -2, 0, -5 },
    }
    local view = cull.View.new(scene, { layers = 1, min_screen_size = 0.02 })
    view:set {
      filter = function(item)
        return item ~= "filter"
      end,
    }
    view:cull(fixtures.camera())
    local svg = draw(scene, { view = view })
    local colours = {}
    for _, item in ipairs((scene:items())) do
      assert.equal(item, marks(svg)[item].class)
      colours[svg:match("\n%." .. item .. "{fill:(#%x+)")] = true
    end
    assert.equal(8, #lists.keys(colours))
    assert.equal(1, legend_count(svg, "too far"))
    assert.truthy(svg:find("frustum: frustum (near, by 5.5)", 1, true))
  end)

  it("colours what occlusion, a budget, a policy, a proxy and a group drop", function()
    local scene = cull.Scene.new()
    local function add(item, x, z, group)
      scene:add(item, fixtures.cube(x, 0, z), { group = group })
    end
    scene:add_group "town"
    scene:add("<wall>", fixtures.cube(0, 0, -3), { group = "town", occluder = true })
    add("visible", 4, -6, "town")
    scene:add_group("street", { group = "town", proxy = "visible", proxy_distance = 1 })
    add("proxy", 5, -7, "street")
    add("occluded", 0, -20, "town")
    add("budget", 20, -30, "town")
    add("policy", -4, -6, "town")
    add("group", -6, -8)
    local view = cull.View.new(scene, { occlusion = true, sort = "near", max_count = 2 })
    view:set {
      group = "town",
      policy = function(item)
        return item ~= "policy"
      end,
    }
    view:cull(fixtures.camera())
    local svg, colours = draw(scene, { view = view }), {}
    for _, item in ipairs { "visible", "proxy", "occluded", "budget", "policy", "group" } do
      assert.equal(item, marks(svg)[item].class)
      colours[svg:match("\n%." .. item .. "{fill:(#%x+)")] = true
    end
    assert.equal(6, #lists.keys(colours))
    assert.truthy(svg:find("occluded: occluded by &lt;wall&gt;", 1, true))
  end)

  it("agrees with the cull for a bare camera and for a stereo pair", function()
    local random, scene = Random.new(5), cull.Scene.new()
    for item = 1, 90 do
      local center = random:vector(-40, 40)
      scene:add(item, fixtures.cube(center[1], 0, center[3]), { layers = 2 ^ (item % 32) })
    end
    local pair = { fixtures.camera(), fixtures.camera { direction = { 1, 0, 0 } } }
    for _, camera in ipairs { pair[1], pair } do
      local svg = draw(scene, { camera = camera })
      local found = marks(svg)
      local green = lists.filter(lists.range(1, 90), function(item)
        return found[tostring(item)].class == "visible"
      end)
      expect.at_least(10, #green, "visible items")
      expect.items(scene:cull(camera), green)
      assert.equal(camera == pair and 2 or 1, #polygons(svg, "camera"))
    end
  end)

  it("judges a bare camera as scene:cull does, whatever limits the items have", function()
    local scene = fixtures.scene {
      detailed = { 0, 0, -20, lods = { 5, 10 } },
      distant = { 3, 0, -20, max_distance = 10 },
      behind = { 0, 0, 20, max_distance = 10 },
      close = { -3, 0, -20, min_distance = 50 },
      sized = { 6, 0, -20, lod_sizes = { 0.2, 0.05 } },
    }
    local planes = cull.Frustum.from_planes((fixtures.camera():planes()))
    for _, camera in ipairs { fixtures.camera(), planes, { planes, fixtures.camera() } } do
      local found = marks(draw(scene, { camera = camera }))
      assert.same(
        { "visible", "visible", "frustum" },
        { found.detailed.class, found.distant.class, found.behind.class }
      )
      assert.same({ "visible", "visible" }, { found.close.class, found.sized.class })
    end
  end)

  it("shows a bare camera a group's members, and never its proxy", function()
    for _, distance in ipairs { 0, 5, 500 } do
      local scene = fixtures.scene { stand_in = { 0, 0, -20 } }
      scene:add_group("street", { proxy = "stand_in", proxy_distance = distance })
      scene:add("house", fixtures.cube(2, 0, -20), { group = "street" })
      local found = marks(draw(scene))
      assert.same({ "visible", "proxy" }, { found.house.class, found.stand_in.class })
    end
  end)

  it("outlines the camera round what it sees, closed or open", function()
    local scene =
      fixtures.scene { seen = { 0, 0, -20 }, aside = { 30, 0, -20 }, back = { 0, 0, 9 } }
    local wedge = cull.Frustum.from_planes { { 1, 0, -1, 0 }, { -1, 0, -1, 0 } }
    for _, camera in ipairs { fixtures.camera(), fixtures.camera { far = math.huge }, wedge } do
      local svg = draw(scene, { camera = camera })
      local outline, found = polygons(svg, "camera")[1], marks(svg)
      assert.is_true(encloses(outline, found.seen))
      assert.is_false(encloses(outline, found.aside) or encloses(outline, found.back))
      assert_finite(svg)
    end
  end)

  it("looks down the `up` axis without mirroring the world", function()
    local scene =
      fixtures.scene { o = { 0, 0, 0 }, x = { 9, 0, 0 }, y = { 0, 9, 0 }, z = { 0, 0, 9 } }
    for _, case in ipairs {
      { up = { 0, 1, 0 }, right = "x", other = "z", down = true },
      { up = { 0, -1, 0 }, right = "x", other = "z", down = false },
      { up = { x = 0, y = 0, z = 2 }, right = "x", other = "y", down = false },
      { up = { 1, 0, 0 }, right = "y", other = "z", down = false },
    } do
      local found = marks(draw(scene, { up = case.up }))
      assert.is_true(found[case.right].x > found.o.x + 100)
      expect.close(case.down and 9 or -9, (found[case.other].y - found.o.y) / found.o.width, 0.1)
    end
  end)

  it("has a scale bar that measures the items", function()
    local svg = draw(fixtures.scene { a = { -15, 0, -20 }, b = { 15, 0, -20 } })
    local units, pixels = svg:match ">([%d.]+) units</text>%s*<path [^>]*v6h([%d.]+)"
    expect.close(30, (marks(svg).b.x - marks(svg).a.x) * tonumber(units) / tonumber(pixels), 0.1)
  end)

  describe("shows a name as text:", function()
    for description, case in pairs {
      markup = { "</title><script>&%s%1", "&lt;/title&gt;&lt;script&gt;&amp;%s%1" },
      ["control characters"] = { "a\0b\n\27\127\194\133", [[a\x00b\x0A\x1B\x7F\xC2\x85]] },
      ["valid UTF-8"] = { "é 樹 🌲", "é 樹 🌲" },
      ["stray and cut sequences"] = { "\255a\128b\226\130", [[\xFFa\x80b\xE2\x82]] },
      ["an overlong form"] = { "\192\188\224\128\188", [[\xC0\xBC\xE0\x80\xBC]] },
      ["a surrogate"] = { "\237\160\128", [[\xED\xA0\x80]] },
      ["what XML forbids"] = { "\239\191\191\244\144\128\128", [[\xEF\xBF\xBF\xF4\x90\x80\x80]] },
      ["a long one, cut"] = { "a" .. ("樹"):rep(1e5), "a" .. ("樹"):rep(20) .. "..." },
    } do
      it(description, function()
        local scene = cull.Scene.new()
        scene:add(case[1], fixtures.cube(0, 0, -5))
        assert.same({ case[2] }, lists.keys(marks(draw(scene))))
      end)
    end
  end)

  it("cuts infinite bounds to the picture, and counts empty ones and groups", function()
    local scene = fixtures.scene { crate = { 0, 0, -5 } }
    scene:add("sky", fixtures.infinite_box())
    scene:add("vast", fixtures.cube(0, 0, 0, 1e300))
    scene:add("point", fixtures.cube(1, 0, -5, 0))
    scene:add("nothing", cull.Aabb.empty())
    scene:add_group("group")
    local svg = draw(scene)
    local found = marks(svg)
    assert.same({ "crate", "point", "sky", "vast" }, lists.keys(found))
    assert.equal(MAP_WIDTH, found.sky.width)
    assert.is_true(found.crate.width > 20 and found.point.width > 1)
    assert.equal(2, left_out(svg, "groups and empty bounds"))
    assert_finite(svg)
  end)

  it("draws an empty scene for any camera", function()
    for _, camera in ipairs {
      fixtures.camera(),
      fixtures.camera { far = math.huge, position = { 1e7, 0, 0 } },
      cull.Frustum.from_planes { { 1, 0, 0, 0 } },
    } do
      local svg = draw(cull.Scene.new(), { camera = camera })
      assert.truthy(svg:find("0 of 0 items drawn", 1, true))
      expect.at_least(3, #polygons(svg, "camera")[1], "corners")
      assert_finite(svg)
    end
  end)

  it("is not shrunk by a far-off item", function()
    local scene = grid(20, 1)
    scene:add("stray", fixtures.cube(1e6, 0, -1e6))
    local svg = draw(scene, { camera = fixtures.camera { far = math.huge } })
    assert.equal(1, left_out(svg, "outside the picture"))
    assert.is_true(marks(svg)["20"].x - marks(svg)["1"].x > MAP_HEIGHT / 2)
  end)

  it("thins a crowd, and keeps a rare reason whole", function()
    local scene = grid(110, 0.5)
    scene:add("rare", fixtures.cube(0, 0, 0, 0), { visible = false })
    local svg = draw(scene)
    local drawn = #lists.keys(marks(svg))
    assert.equal("hidden", marks(svg).rare.class)
    assert.is_true(drawn > 7900 and drawn <= 8000)
    assert.equal(#scene - drawn, left_out(svg, "smallest"))
    assert.equal(#scene:cull(fixtures.camera()), legend_count(svg, "visible"))
  end)

  it("bounds its work and size for a large scene, and accounts for every item", function()
    local scene, explained = grid(260, 1), 0
    local view = cull.View.new(scene)
    view:cull(cull.Frustum.from_planes { { 0, 1, 0, 9 } })
    view:set {
      filter = function()
        explained = explained + 1
        return true
      end,
    }
    local svg = draw(scene, { view = view })
    assert.equal(50000, explained)
    assert.is_true(#svg < 1e6)
    local missing = left_out(svg, "not sampled") + left_out(svg, "smallest")
    assert.equal(#scene, #lists.keys(marks(svg)) + missing)

    local close = draw(scene, { camera = fixtures.camera { far = 10 } })
    assert.equal(#scene:cull(fixtures.camera { far = 10 }), legend_count(close, "visible"))
    assert.equal(#scene, #lists.keys(marks(close)) + left_out(close, "outside the picture or"))
  end)

  it("draws a box fainter the more others lie on it", function()
    local scene = grid(20, 1)
    for name, half in pairs { floor = 9, table = 1.2 } do
      scene:add(name, cull.Aabb.from_center(0.5, 0, 0.5, half, 1, half))
    end
    local svg = draw(scene)
    local function shade(name)
      return svg:match('class="[%w_]+ ?(%a*)"[^>]*><title>' .. name .. ":")
    end
    assert.same({ "faint", "hollow", "" }, { shade "floor", shade "table", shade "1" })
  end)

  it("draws what is kept over what is dropped, even if that is smaller", function()
    local scene = fixtures.scene { kept = { 0, 0, -5 } }
    scene:add("upstairs", cull.Aabb.from_center({ 0, 50, -5 }, { 0.4, 0.4, 0.4 }))
    assert.matches("upstairs: frustum.*kept: visible", draw(scene))
  end)

  it("survives a callback that removes items", function()
    local scene = fixtures.scene { a = { 0, 0, -5 }, b = { 1, 0, -5 }, c = { 2, 0, -5 } }
    local function remove_the_others(item)
      for _, other in ipairs((scene:items())) do
        if other ~= item then
          scene:remove(other)
        end
      end
    end
    for _, item in ipairs { "a", "b", "c" } do
      scene:set(item, { is_visible = remove_the_others })
    end
    assert.equal(1, #lists.keys(marks(draw(scene))))
  end)

  describe("with lights", function()
    local scene, shadows, lamp, sun

    before_each(function()
      scene = fixtures.scene { seen = { 0, 0, -8 }, back = { 0, 0, 4 }, far = { 40, 0, 20 } }
      shadows = cull.ShadowRenderer.new(scene)
      lamp = cull.Light.omni { position = { 0, 2, 0 }, range = 10 }
      sun = cull.Light.directional { direction = { 0, -1, 0 }, cascades = 3, distance = 15 }
    end)

    it("colours the unseen casters of the lights that reach the view", function()
      local idle = cull.Light.omni { position = { 40, 2, 20 }, range = 5 }
      local svg = draw(scene, { shadows = shadows, lights = { idle, lamp } })
      local found = marks(svg)
      assert.same({ "visible", "caster" }, { found.seen.class, found.back.class })
      assert.equal("frustum", found.far.class)
      assert.equal(1, legend_count(svg, "lights that reach the view"))
      assert.equal(1, legend_count(svg, "other lights"))
      assert.equal("frustum", marks(draw(scene, { lights = { lamp } })).back.class)
    end)

    it("leaves out a light, and its casters, that a view's occluders hide", function()
      scene:add_occluder("wall", cull.Aabb.from_min_max({ -5, -5, -10.1 }, { 5, 5, -9.9 }))
      scene:add("behind", fixtures.cube(1, 0, -20))
      local lights = { cull.Light.omni { position = { 0, 0, -20 }, range = 3 } }
      local view = cull.View.new(scene, { occlusion = true })
      view:cull(fixtures.camera())
      local svg = draw(scene, { view = view, shadows = shadows, lights = lights })
      assert.same({ "occluded", 1 }, { marks(svg).behind.class, legend_count(svg, "other lights") })
      assert.is_nil(svg:find "wall, casts a shadow")
      svg = draw(scene, { view = view, shadows = shadows, lights = { sun } })
      assert.same({ "occluded", 3 }, { marks(svg).behind.class, #polygons(svg, "cascade") })
      assert.truthy(svg:find "behind: occluded by wall, casts a shadow")
    end)

    it("outlines a spot's cone, whichever way it points", function()
      for _, pose in ipairs { { { 0, 0, 1 }, { 0, 0, -1 } }, { { 0, 12, -8 }, { 0, -1, 0 } } } do
        local spot =
          cull.Light.spot { position = pose[1], direction = pose[2], half_angle = 0.5, range = 15 }
        local svg = draw(scene, { lights = { spot } })
        assert.is_true(encloses(polygons(svg, "light")[1], marks(svg).seen))
        assert.is_false(encloses(polygons(svg, "light")[1], marks(svg).back))
      end
    end)

    it("outlines each cascade", function()
      local svg = draw(scene, { lights = { sun } })
      local outlines = polygons(svg, "cascade")
      assert.equal(3, #outlines)
      assert.is_true(encloses(outlines[3], marks(svg).seen))
      assert.is_false(encloses(outlines[3], marks(svg).far))
    end)

    it("says how many lights it left out", function()
      local lights = lists.generate(300, function(index)
        return cull.Light.omni { position = { 0, 0, 290.5 - index }, range = 0.1 }
      end)
      local svg = draw(scene, { lights = lights })
      assert.equal(44, left_out(svg, "of the lights"))
      assert.equal(9, legend_count(svg, "lights that reach the view"))
    end)

    it("does not use up `changed`, or overwrite passes", function()
      local camera = fixtures.camera()
      shadows:cull(sun, camera)
      local minus_z = shadows:cull(lamp)[6]
      scene:set_position("seen", 0, 0, -13)
      draw(scene, { shadows = shadows, lights = { lamp, sun } })
      assert.same({ "seen" }, minus_z.casters)
      assert.is_true(shadows:cull(lamp)[6].changed)
      assert.is_true(shadows:cull(sun, camera)[3].changed)
    end)

    it("leaves visible_this_frame alone without `shadows`", function()
      scene:begin_frame()
      draw(scene, { lights = { lamp, sun } })
      assert.is_false(scene:visible_this_frame("seen") or scene:visible_this_frame("back"))
    end)
  end)

  it("sends no event, and loses none", function()
    local scene, entered = fixtures.scene { crate = { 0, 0, 5 } }, {}
    local view = cull.View.new(scene, {
      on_enter = function(item)
        entered[#entered + 1] = item
      end,
    })
    view:cull(fixtures.camera())
    scene:set_position("crate", 0, 0, -5)
    draw(scene, { view = view })
    assert.same({}, entered)
    view:cull(fixtures.camera())
    assert.same({ "crate" }, entered)
  end)

  it("names what is wrong with its options", function()
    local scene, camera = cull.Scene.new(), fixtures.camera()
    local view = cull.View.new(scene)
    local function refuses(words, changes)
      local options = lists.with({ scene = scene, camera = camera }, changes)
      expect.error({ "cull.debug.svg", words }, pictures.svg, options)
    end
    expect.error("options is a Scene", pictures.svg, scene)
    expect.error("scene is nil", pictures.svg, { camera = camera })
    expect.error("neither camera nor view", pictures.svg, { scene = scene })
    expect.error("call view:cull first", pictures.svg, { scene = scene, view = view })
    refuses('unknown option "light"', { light = {} })
    refuses("scene is a View", { scene = view })
    refuses("camera is an Aabb", { camera = fixtures.cube() })
    refuses("camera has 0 frustums", { camera = {} })
    refuses("camera[2] is 7", { camera = { camera, 7 } })
    refuses("lights[1] is a Frustum", { lights = { camera } })
    refuses("lights is a Frustum", { lights = camera })
    refuses("shadows is true", { shadows = true, lights = {} })
    refuses("without lights", { shadows = cull.ShadowRenderer.new(scene) })
    refuses("along one axis", { up = { 1, 1, 0 } })
    refuses('up is "z"', { up = "z" })
    refuses("camera is made from planes", {
      camera = cull.Frustum.from_planes { { 1, 0, 0, 0 } },
      lights = { cull.Light.omni { range = 1 } },
    })
    view:cull(camera)
    refuses("both", { view = view })
  end)
end)
