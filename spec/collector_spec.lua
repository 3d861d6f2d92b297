-- What the garbage collector frees, and what it must not.
local child = require "spec.support.child"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local lists = require "spec.support.lists"

local cube, camera = fixtures.cube, fixtures.camera()

local function collect()
  for _ = 1, 4 do -- A finalizer delays what its object holds by a cycle.
    collectgarbage()
  end
end

-- The keys of what survives, of the table that `make` returns. Its coroutine leaves no stale stack.
local function survivors(make)
  local weak = setmetatable(coroutine.wrap(make)(), { __mode = "v" })
  collect()
  return lists.keys(weak)
end

local MODES = { incremental = "" }
if _VERSION >= "Lua 5.4" then
  MODES = {
    incremental = 'collectgarbage "incremental"\n',
    generational = 'collectgarbage "generational"\n',
  }
end

local function number_from(script)
  local output, finished = child.run(script)
  assert(finished, output)
  return assert(tonumber(output), output)
end

describe("dropped objects do not pile up:", function()
  -- In a new process, whose small heap would hardly ever be collected for its own sake.
  local SCRIPT = [[
    local cull = require "cull"
    local box, matrix = cull.Aabb.from_center(0, 0, 0, 1, 1, 1), cull.mat4.trs { 0, 0, 0 }
    local alive, most = setmetatable({}, { __mode = "v" }), 0
    for turn = 1, 400 do
      local object
      %s
      alive[turn] = object
      local count = 0
      for _ in pairs(alive) do count = count + 1 end
      most = math.max(most, count)
    end
    io.write(most)
  ]]

  for name, make in pairs {
    scenes = "object = cull.Scene.new(); for item = 1, 2000 do object:add(item, box) end",
    instances = "object = cull.Instances.new(box); for _ = 1, 2000 do object:add(matrix) end",
    buffers = "object = cull.Buffer.new(2 ^ 19)",
  } do
    for mode, choose in pairs(MODES) do
      it(name .. ", " .. mode, function()
        local most = number_from(choose .. SCRIPT:format(make))
        expect.that(most <= 50, "%d of 400 were alive at once", most)
      end)
    end
  end
end)

describe("beside a large Lua heap,", function()
  -- `watch` drops an old object, and returns a function that says whether it has been collected.
  local PRELUDE = [[
    local cull = require "cull"
    local box, heap = cull.Aabb.from_center(0, 0, 0, 1, 1, 1), {}
    while collectgarbage "count" < 30e3 do heap[#heap + 1] = { 1, 2, 3, 4 } end
    local function watch()
      local weak = setmetatable({}, { __mode = "v" })
      heap.old = {}
      weak[1] = heap.old
      collectgarbage()
      collectgarbage()
      heap.old = nil
      return function() return weak[1] == nil end
    end
  ]]

  for mode, choose in pairs(MODES) do
    it("no frame after loading runs a collection, " .. mode, function()
      local script = [[
        local scene, movers, positions, out = cull.Scene.new(), {}, {}, cull.Buffer.new()
        local camera = cull.Frustum.perspective { fov = 1, aspect = 1, near = 1, far = 100 }
        for item = 1, 300000 do
          scene:add(item, box:set_from_center(item % 600 * 4, 0, -item / 150, 1, 1, 1))
        end
        for i = 1, 300 do movers[i] = i * 1000 end
        for i = 1, 900 do positions[i] = 0 end
        local is_collected = watch()
        for frame = 1, 1500 do
          for i = 1, 900, 3 do positions[i] = frame end
          scene:set_positions(movers, positions):cull(camera, out)
          if is_collected() then return io.write(frame) end
        end
        io.write(0)
      ]]
      assert.equal(0, number_from(choose .. PRELUDE .. script))
    end)
  end

  -- The weak value goes when marking ends, and sweeping then gives back the Lua garbage.
  it("an incremental collection is spread over many calls", function()
    local script = [[
      local is_collected, calls = watch(), 0
      for i = 1, #heap, 2 do heap[i] = false end
      for _ = 1, 4000 do
        local before = collectgarbage "count"
        cull.Buffer.new(2 ^ 16)
        calls = calls + (collectgarbage "count" < before - 20 and 1 or 0)
      end
      io.write(is_collected() and calls or 0)
    ]]
    local calls = number_from(MODES.incremental .. PRELUDE .. script)
    expect.that(calls >= 3, "the garbage went in %d calls", calls)
  end)
end)

for mode, choose in pairs(MODES) do
  it("a stopped collector stays stopped, " .. mode, function()
    local script = [[
      local cull = require "cull"
      collectgarbage "stop"
      local weak, heap = setmetatable({ {} }, { __mode = "v" }), collectgarbage "count"
      for _ = 1, 60 do cull.Buffer.new(2 ^ 20) end
      local growth = collectgarbage "count" / heap
      for _ = 1, 1e5 do local _ = {} end
      io.write(weak[1] and growth or -1)
    ]]
    local growth = number_from(choose .. script)
    expect.that(growth > 0, "the collector ran")
    expect.that(growth < 4, "the Lua heap grew %g times", growth)
  end)
end

if MODES.generational then
  it("the collector is left in the mode that the host chose", function()
    for mode, choose in pairs(MODES) do
      local script = [[
        for _ = 1, 100 do require("cull").Buffer.new(2 ^ 20) end
        io.write(collectgarbage "incremental")
      ]]
      assert.equal(mode, (child.run(choose .. script)))
    end
  end)
end

describe("the collector", function()
  it("frees cycles through items and callbacks", function()
    assert.same(
      {},
      survivors(function()
        local all = { scene = cull.Scene.new(), instances = fixtures.instances { { 0, 0, -5 } } }
        local function callback()
          return all.scene ~= nil
        end
        all.item, all.callback = { all }, callback
        all.scene:add_group(all)
        all.scene:add(all.item, cube(0, 0, -5), { is_visible = callback, group = all })
        all.scene:add(all.scene, all.instances)
        all.view =
          cull.View.new(all.scene, { filter = callback, on_enter = callback, on_leave = callback })
        all.shadows = cull.ShadowRenderer.new(all.scene, { filter = callback })
        all.lamp = cull.Light.omni { position = { 0, 0, 0 }, range = 9 }
        all.view:cull(camera)
        all.passes = all.shadows:cull(all.lamp)
        return lists.with(all)
      end)
    )
  end)

  for name, release in pairs {
    removed = function(scene, item)
      scene:remove(item)
    end,
    cleared = function(scene)
      scene:clear()
    end,
    closed = function(scene)
      scene:close()
    end,
  } do
    it("frees an item and its callback once " .. name .. ", and no sooner", function()
      local scene, weak = cull.Scene.new(), setmetatable({}, { __mode = "v" })
      coroutine.wrap(function()
        local item = {}
        local function is_visible()
          return item ~= nil
        end
        scene:add(item, cube(), { is_visible = is_visible })
        scene:cull(camera, nil, { filter = is_visible })
        weak.item, weak.is_visible = item, is_visible
      end)()
      collect()
      assert.same({ "is_visible", "item" }, lists.keys(weak))
      coroutine.wrap(function()
        release(scene, weak.item)
      end)()
      collect()
      assert.same({}, lists.keys(weak))
      assert.is_userdata(scene)
    end)
  end

  it("leaves what a view, a renderer, a scene or cells depend on", function()
    local function two_cubes()
      return fixtures.scene { { 0, 0, -5 }, { 0, 0, 5 } }
    end
    local view, shadows = cull.View.new(two_cubes()), cull.ShadowRenderer.new(two_cubes())
    local cells = fixtures.instances({ { 0, 0, -5 } }):partition { cell_size = 1 }
    local scene = cull.Scene.new()
    scene:add("forest", fixtures.instances { { 0, 0, -5 } })
    collect()
    expect.items({ 1 }, view:cull(camera))
    expect.items(
      { 2 },
      shadows:cull(cull.Light.omni { position = { 0, 0, 0 }, range = 9 })[5].casters
    )
    expect.items({ "forest" }, scene:cull(camera))
    assert.equal(1, cells:write(cull.Buffer.new()))
  end)

  it("frees a light that its own removed caster refers to", function()
    local scene = cull.Scene.new()
    local shadows = cull.ShadowRenderer.new(scene)
    local left = survivors(function()
      local torch = { light = cull.Light.omni { range = 9 } }
      scene:add(torch, cube(0, 0, -5))
      assert.equal(torch, shadows:cull(torch.light)[6].casters[1])
      scene:remove(torch)
      return { torch = torch, light = torch.light }
    end)
    assert.same({}, left)
    assert.is_userdata(shadows)
  end)

  it("frees a level's passes while its light lives on", function()
    local lamp = cull.Light.omni { range = 9 }
    for _, buffers in ipairs { false, true } do
      local left = survivors(function()
        local scene, crate = cull.Scene.new(), {}
        local shadows = cull.ShadowRenderer.new(scene, { buffers = buffers })
        local view = cull.View.new(scene)
        scene:add(crate, cube(0, 0, buffers and -50 or -5))
        crate.shadows, crate.lamp = shadows, lamp
        view:cull(camera)
        local passes = shadows:cull(lamp, view)
        return { scene = scene, crate = crate, shadows = shadows, view = view, passes = passes }
      end)
      assert.same({}, left)
    end
  end)

  it("frees level after level, each of which refers to its renderer", function()
    local lamp, heaps = cull.Light.omni { range = 9 }, {}
    for level = 1, 100 do
      local scene = cull.Scene.new()
      local shadows = cull.ShadowRenderer.new(scene)
      scene:add({ shadows = shadows, data = lists.range(1, 10000) }, cube(0, 0, -5))
      assert.equal(1, shadows:cull(lamp)[6].count)
      if level == 10 or level == 100 then
        collect()
        heaps[level] = collectgarbage "count"
      end
    end
    expect.that(heaps[100] - heaps[10] < 300, "it grew by %g KB", heaps[100] - heaps[10])
  end)

  it("leaves a light's passes, held or not, while it and its renderer live", function()
    for _, buffers in ipairs { false, true } do
      local scene, lamp = fixtures.scene { { 0, 0, -5 } }, cull.Light.omni { range = 9 }
      local shadows = cull.ShadowRenderer.new(scene, { buffers = buffers })
      local first = setmetatable({}, { __mode = "v" })
      coroutine.wrap(function()
        local view = cull.View.new(scene)
        view:cull(camera)
        first.pass = shadows:cull(lamp, view)[6]
      end)()
      collect()
      assert.is_true(shadows:explain(1, lamp, 6).visible)
      local view = cull.View.new(scene)
      view:cull(camera)
      local pass = shadows:cull(lamp, view)[6]
      assert.equal(first.pass, pass)
      assert.is_false(pass.changed)
      assert.is_true(pass.frustum:contains_point(0, 0, -5))
    end
  end)

  it("frees a scene while the batch that it followed lives on", function()
    local forest = fixtures.instances { { 0, 0, -5 } }
    assert.same(
      {},
      survivors(function()
        local scene = cull.Scene.new()
        scene:add("forest", forest)
        return { scene }
      end)
    )
    forest:set_transform(1, fixtures.at(0, 0, 5))
    assert.same({}, (fixtures.survivors(forest, camera)))
  end)
end)
