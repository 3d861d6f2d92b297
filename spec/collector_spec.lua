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
    it(name, function()
      local output, finished = child.run(SCRIPT:format(make))
      assert(finished, output)
      expect.that(tonumber(output) <= 50, "%s of 400 were alive at once", output)
    end)
  end
end)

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
    for _, refers_to_renderer in ipairs { false, true } do
      local left = survivors(function()
        local scene, crate = cull.Scene.new(), {}
        local shadows = cull.ShadowRenderer.new(scene)
        scene:add(crate, cube(0, 0, -5))
        local passes = shadows:cull(lamp)
        if refers_to_renderer then
          crate.shadows = shadows
          shadows:close()
        end
        return { scene = scene, crate = crate, shadows = shadows, passes = passes }
      end)
      assert.same({}, left)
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
