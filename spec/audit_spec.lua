local Lens = require "spec.support.lens"
local Random = require "spec.support.random"
local Solid = require "spec.support.solid"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local lists = require "spec.support.lists"
local matrix = require "spec.support.matrix"
local packing = require "spec.support.packing"
local reference_level = require "spec.support.reference_level"

local audit = require("cull.debug").audit

local WALL = cull.Aabb.from_min_max({ -5, -5, -10.1 }, { 5, 5, -9.9 })
local QUAD = { -5, -5, -10, 5, -5, -10, 5, 5, -10, -5, -5, -10, 5, 5, -10, -5, 5, -10 }

local function audited(scene, options, camera, resolution)
  local view = cull.View.new(scene, options)
  view:cull(camera or fixtures.camera())
  return audit(view, resolution or 100)
end

-- A view that keeps nothing misses all that shows.
local function pixels_of(scene, camera, resolution)
  local pixels = {}
  for _, miss in ipairs(audited(scene, { filter = function() end }, camera, resolution).missed) do
    pixels[miss.item] = miss.pixels
  end
  return pixels
end

local function walled(wall, options)
  local scene = fixtures.scene { behind = { 0, 0, -20 }, before = { 0, 0, -5 } }
  return scene:add("wall", wall or WALL, lists.with({ occluder = true }, options))
end

describe("cull.debug.audit", function()
  it("lists what shows, and what was kept for nothing", function()
    local report = audited(walled())
    expect.items({ "wall", "before" }, report.seen)
    assert.same({ {}, { "behind" } }, { report.missed, report.wasted })
    assert.same({}, audited(walled(), { occlusion = true }).wasted)
  end)

  it("gives each miss its pixels and reason, worst first", function()
    local scene = walled():add("speck", fixtures.cube(0, 30, -50, 1), { max_distance = 1 })
    local report = audited(scene:set("wall", { max_distance = 9 }), { min_screen_size = 0.9 })
    assert.same({
      { item = "wall", pixels = 50 * 50, reason = "distance" },
      { item = "before", pixels = 12 * 12, reason = "screen_size" },
      { item = "speck", pixels = 2 * 4, reason = "distance" },
    }, report.missed)
  end)

  it("has a picture 270 high by default, of the camera's aspect", function()
    local view = cull.View.new(cull.Scene.new():add(1, fixtures.infinite_box()))
    view:set({ filter = function() end }):cull(fixtures.camera { aspect = 16 / 9 })
    assert.equal(480 * 270, audit(view).missed[1].pixels)
  end)

  it("sees through what is no occluder, and sees what lies in an occluder's surface", function()
    expect.items({ "wall", "before", "behind" }, audited(walled(WALL, { occluder = false })).seen)
    local decal = cull.Aabb.from_min_max({ 2, 2, -9.9 }, { 3, 3, -9.9 })
    local camera = fixtures.camera { position = { 9, 0, -6 }, target = { 0, 0, -10 } }
    assert.is_true(lists.set(audited(walled():add("decal", decal), nil, camera).seen).decal)
  end)

  it("shows a mesh, and stops rays at it, only from its side", function()
    local function seen(side, transform)
      local quad = cull.Mesh.new(QUAD, nil, { side = side })
      return audited(walled(quad, { transform = transform })).seen
    end
    expect.items({ "wall", "before" }, seen "front")
    expect.items({ "wall", "before" }, seen "both")
    expect.items({ "behind", "before" }, seen "back")
    expect.items({ "wall", "before" }, seen("front", matrix.scaling(-1, 1, 1)))
  end)

  it("ignores an occluder that is round the eye, or outside the near and far planes", function()
    expect.items({ "wall", "before", "behind" }, audited(walled(fixtures.cube(0, 0, 0, 3))).seen)
    expect.items(
      { "before", "behind" },
      audited(walled(WALL, { transform = fixtures.at(0, 0, 9.5) })).seen
    )
    expect.items({ "before" }, audited(walled(), nil, fixtures.camera { far = 8 }).seen)
  end)

  it("stops rays at an endless floor, and at an occluder that is in no result", function()
    local huge = math.huge
    local scene = fixtures.scene { above = { 0, -1, -20 }, below = { 0, -5, -20 } }
    scene:add_occluder("floor", cull.Aabb.from_min_max({ -huge, -3, -huge }, { huge, -2, huge }))
    expect.items({ "above" }, audited(scene).seen)
  end)

  it("sees a vast floor as it does an endless one", function()
    local function pixels_over(reach)
      local scene = fixtures.scene { above = { 0, -1, -20 }, sunk = { 4, -2, -20 } }
      local floor = cull.Aabb.from_min_max({ -reach, -3, -reach }, { reach, -2, reach })
      local camera = fixtures.camera { position = { 1, 0, 0 }, target = { 3, -2, -20 } }
      return pixels_of(scene:add("floor", floor, { occluder = true }), camera)
    end
    assert.same(pixels_over(math.huge), pixels_over(1e25))
  end)

  it("leaves out what is hidden, on other layers or outside the group", function()
    expect.items({ "before", "behind" }, audited(walled(WALL, { visible = false })).seen)
    expect.items({ "before", "behind" }, audited(walled(WALL, { layers = 2 }), { layers = 1 }).seen)
    local scene = walled():add_group("room"):set("behind", { group = "room" })
    assert.same(
      { seen = { "behind" }, missed = {}, wasted = {}, pixels_lost = 0 },
      audited(scene, { group = "room" })
    )
  end)

  it("counts the pixels of a sphere, and of a margin", function()
    local camera = cull.Frustum.orthographic { width = 10, height = 10, near = 0, far = 50 }
    local scene = cull.Scene.new()
    scene:add("ball", cull.Sphere.new(0, 0, -9, 2))
    scene:add("egg", cull.Sphere.new(0, 0, -9, 2), { transform = matrix.scaling(2, 0.5, 1) })
    scene:add("grown", cull.Sphere.new(0, 0, -9, 1), { margin = 1 })
    scene:add("box", fixtures.cube(0, 0, -9, 1), { margin = 1 })
    local disc = 400 * math.pi
    expect.close(
      { ball = disc, egg = disc, grown = disc, box = 1200 + disc / 4 },
      pixels_of(scene, camera),
      12
    )
  end)

  it("adds up several frustums, and looks only through a portal", function()
    local aside = fixtures.camera { position = { 12, 0, 0 } }
    local each = { pixels_of(walled()), pixels_of(walled(), aside) }
    local both = pixels_of(walled(), { fixtures.camera(), aside })
    assert.same({ each[1].wall + each[2].wall, each[2].behind }, { both.wall, both.behind })
    local door =
      fixtures.camera():through { { 0, 0, -8 }, { 0, 8, -8 }, { 8, 8, -8 }, { 8, 0, -8 } }
    assert.same({ wall = 25 * 25 }, pixels_of(walled(), door))
  end)

  it("misses neither a group's members nor its proxy while the other is drawn", function()
    local function village(proxy_distance)
      local scene =
        cull.Scene.new():add("stand-in", fixtures.cube(0, 0, -20, 3), { occluder = true })
      scene:add_group("village", { proxy = "stand-in", proxy_distance = proxy_distance })
      scene:add("hut", fixtures.cube(0, 0, -20), { group = "village" })
      return scene:add("mast", fixtures.cube(0, 6, -20), { group = "village" })
    end
    local near, far = audited(village(50)), audited(village(10))
    expect.items({ "stand-in", "hut", "mast" }, near.seen)
    expect.items({ "stand-in", "mast" }, far.seen)
    assert.same({ {}, {}, {}, {} }, { near.missed, near.wasted, far.missed, far.wasted })
    expect.items({ "hut", "mast" }, lists.keys(pixels_of(village(50))))
    expect.items({ "stand-in", "mast" }, lists.keys(pixels_of(village(10))))
  end)

  it("leaves out what was removed after the cull, and disturbs no event", function()
    local scene, leaves = walled(), {}
    local view = cull.View.new(scene, {
      on_leave = function(item)
        leaves[#leaves + 1] = item
      end,
    })
    view:cull(fixtures.camera())
    scene:remove("behind"):add("late", fixtures.cube(0, 0, -30))
    assert.same({}, audit(view, 50).wasted)
    view:cull(fixtures.camera())
    assert.same({ "behind" }, leaves)
  end)

  it("finds a batch where it is now", function()
    local forest = fixtures.instances { { 0, 0, -20 } }
    local view = cull.View.new(walled():add("forest", forest))
    view:cull(fixtures.camera())
    forest:set_batch_transform(fixtures.at(15, 0, 0))
    assert.is_true(lists.set(audit(view, 50).seen).forest)
  end)

  it("refuses what it cannot audit", function()
    local view = cull.View.new(walled())
    expect.error({ "cull.debug.audit", "View" }, audit, walled())
    expect.error("view:cull first", audit, view)
    view:cull(cull.Frustum.from_planes { { 0, 0, -1, 0 } })
    expect.error("planes", audit, view)
    view:cull(fixtures.camera())
    expect.error({ "resolution", "4320" }, audit, view, 5000)
    view:close()
    expect.error("closed", audit, view)
  end)

  local function add_random_item(random, lens, scene, item)
    local size = random:magnitude(1, 12)
    local transform = packing.to_float32(
      matrix.multiply(
        matrix.rotation(random:direction(), random:number(0, 6)),
        matrix.scaling(size * random:pick { -1, 1 }, size * random:number(0.2, 1), size)
      )
    )
    local place = lens:point(random:number(-1, 1), random:number(-1, 1), random:number(-2, 40))
    transform[13], transform[14], transform[15] = place[1], place[2], place[3]
    local options = { transform = transform, occluder = random:chance(0.5) }
    if random:chance(0.3) and select(3, lens:project(place)) > 16 + size then
      scene:add(item, fixtures.cube(), options)
      local box = { min = { -0.5, -0.5, -0.5 }, max = { 0.5, 0.5, 0.5 } }
      return Solid.of_box(box, transform), options.occluder
    end
    local side = random:pick { "front", "back", "both" }
    local vertices = lists.generate(9, function()
      return packing.to_float32(random:vector(-1, 1))
    end)
    scene:add(item, cull.Mesh.new(vertices, nil, { side = side }), options)
    return Solid.new(vertices, lists.range(1, 9), transform, side), options.occluder
  end

  for seed, kind in ipairs(Lens.KINDS) do
    it("counts what a ray for each pixel does, for a lens that is " .. kind, function()
      local random, total, height = Random.new(seed), 0, 24
      for _, distance in ipairs { 0, 50, 1e6 } do
        local lens, scene = Lens.new(random, kind, distance), cull.Scene.new()
        local solids, occluders, expected = {}, {}, {}
        for item = 1, 14 do
          local solid, occludes = add_random_item(random, lens, scene, item)
          solids[item], occluders[#occluders + 1] = solid, occludes and solid or nil
        end
        local half_width, half_height = lens.camera:half_size(1)
        local width = math.floor(height * half_width / half_height + 0.5)
        for pixel = 0, width * height - 1 do
          local column, row = pixel % width, math.floor(pixel / width)
          local ray = lens:ray((2 * column + 1) / width - 1, (2 * row + 1) / height - 1)
          ray.last = math.min(ray.last, Solid.nearest_hit(occluders, ray))
          for item, solid in ipairs(solids) do
            if solid:hit(ray) < math.huge then
              expected[item], total = (expected[item] or 0) + 1, total + 1
            end
          end
        end
        assert.same(expected, pixels_of(scene, lens.frustum, height))
      end
      expect.at_least(200, total, "pixels")
    end)
  end

  for _, name in ipairs(reference_level.NAMES) do
    it("sees what Embree does in " .. name, function()
      local scene, views = reference_level.open(name, pending)
      for number = 1, #views, 24 do
        local pixels, reference = pixels_of(scene, views[number].frustum, 720), views[number].seen
        for item = 1, #scene do
          local ours, theirs = pixels[item] or 0, reference[item] or 0
          local agrees = math.min(ours, theirs) > 0 or math.max(ours, theirs) <= 2
          expect.that(
            agrees,
            "camera %d: item %d has %d pixels, not %d",
            number,
            item,
            ours,
            theirs
          )
        end
      end
    end)
  end
end)
