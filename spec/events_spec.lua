-- A view's on_enter and on_leave.
local Random = require "spec.support.random"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local lists = require "spec.support.lists"

local camera, backward = fixtures.camera(), fixtures.camera { direction = { 0, 0, 1 } }

describe("a view's events", function()
  local scene, view, log, after_event

  local function logger(sign)
    return function(item)
      log[#log + 1] = sign .. tostring(item)
      after_event(item)
    end
  end

  local function events(frustum)
    log = {}
    view:cull(frustum or camera)
    return log
  end

  before_each(function()
    scene =
      fixtures.scene { a = { 0, 0, -5 }, b = { 0, 0, -20 }, c = { 0, 0, -40 }, z = { 0, 0, 5 } }
    view = cull.View.new(scene, { on_enter = logger "+", on_leave = logger "-" })
    log, after_event = {}, function() end
  end)

  it("come once, with leaves before enters", function()
    assert.same({ "+z" }, events(backward))
    assert.same({}, events(backward))
    assert.equal("-z", events()[1])
    expect.items({ "-z", "+a", "+b", "+c" }, log)
  end)

  it("follow every rule of the cull", function()
    events()
    view:set { max_distance = 30 }
    assert.same({ "-c" }, events())
    scene:set("a", { visible = false })
    assert.same({ "-a" }, events())
    view:set {
      filter = function(item)
        return item ~= "b"
      end,
    }
    assert.same({ "-b" }, events())
  end)

  it("report a removed item in the next cull, even if another has its place", function()
    events()
    scene:remove "a"
    scene:add("d", fixtures.cube(0, 0, -5))
    assert.same({ "-a", "+d" }, events())
    scene:clear()
    expect.items({ "-b", "-c", "-d" }, events())
  end)

  it("hold a removed item until it has left, and no longer", function()
    local weak = setmetatable({}, { __mode = "v" })
    coroutine.wrap(function()
      local item = setmetatable({}, {
        __tostring = function()
          return "entity"
        end,
      })
      weak.item = item
      scene:add(item, fixtures.cube(0, 0, -5))
      events()
      scene:remove(item)
    end)()
    collectgarbage()
    assert.same({ "-entity" }, coroutine.wrap(events)())
    collectgarbage()
    collectgarbage()
    assert.is_nil(weak.item)
  end)

  it("belong to each view, and may be of one kind only", function()
    events()
    view = cull.View.new(scene, { on_leave = logger "-" })
    assert.same({}, events(backward))
    assert.same({ "-z" }, events())
    view = cull.View.new(scene, { on_enter = logger "+" })
    for _ = 1, 2 do
      expect.items({ "+a", "+b", "+c" }, events())
      assert.same({ "+z" }, events(backward))
    end
  end)

  for name, interrupt in pairs { raises = error, ["yields for good"] = coroutine.yield } do
    it("that are left when a callback " .. name .. " come in the next cull", function()
      after_event = interrupt
      coroutine.resume(coroutine.create(events))
      local first = log
      assert.equal(1, #first)
      after_event = tostring
      expect.items({ "+a", "+b", "+c" }, lists.flatten { first, events() })
    end)
  end

  it("skip an item that is removed before its turn", function()
    local entered
    after_event = function(item)
      entered = item
      scene:clear()
    end
    local items, count, lods = view:cull(camera)
    assert.same({ {}, 0, {} }, { items, count, lods })
    assert.same({ "+" .. entered }, log)
    assert.same({ "-" .. log[1]:sub(2) }, events())
  end)

  it("may cull their own view, which then settles", function()
    after_event = function()
      after_event = tostring
      view:cull(backward)
    end
    events()
    events()
    assert.same({}, events())
    expect.items({ "-a", "-b", "-c", "+z" }, events(backward))
  end)
end)

describe("replaying a view's events", function()
  local THROWN = {}

  for seed, index in ipairs(fixtures.INDEXES) do
    it("gives the visible set, whatever the callbacks do, on the " .. index .. " index", function()
      local random, scene = Random.new(seed), cull.Scene.new { index = index }
      local pool = lists.generate(60, function(i)
        return ({ i, "item " .. i, {} })[i % 3 + 1]
      end)
      local inside = {}
      local edited, unruly
      local tally = { raised = 0, yielded = 0, compared = 0 }

      local function edit()
        local item = random:pick(pool)
        edited = true
        if not scene:has(item) then
          scene:add(item, fixtures.cube())
        elseif random:chance(0.4) then
          return scene:remove(item)
        end
        scene:set_position(item, random:vector(-30, 30))
      end

      local function misbehave()
        if unruly and random:chance(0.3) then
          random:pick {
            edit,
            edit,
            coroutine.yield,
            function()
              error(THROWN)
            end,
          }()
        end
      end

      local view = cull.View.new(scene, {
        on_enter = function(item)
          expect.that(not inside[item], "%s entered twice", tostring(item))
          expect.that(scene:has(item), "%s entered after its removal", tostring(item))
          inside[item] = true
          misbehave()
        end,
        on_leave = function(item)
          expect.that(inside[item], "%s left without entering", tostring(item))
          inside[item] = nil
          misbehave()
        end,
      })

      -- The items, or nil if a callback raised.
      local function run(frustum)
        local thread = coroutine.create(view.cull)
        local ok, result = coroutine.resume(thread, view, frustum)
        while coroutine.status(thread) == "suspended" do
          tally.yielded = tally.yielded + 1
          edit()
          ok, result = coroutine.resume(thread)
        end
        expect.that(ok or result == THROWN, "%s", tostring(result))
        tally.raised = tally.raised + (ok and 0 or 1)
        return ok and result or nil
      end

      for _ = 1, 600 do
        for _ = 1, random:integer(0, 6) do
          edit()
        end
        edited, unruly = false, random:chance(0.6)
        local frustum = fixtures.camera { direction = random:direction(), fov = 2 }
        local items = run(frustum)
        if items and not edited then
          tally.compared = tally.compared + 1
          expect.items(scene:cull(frustum), items)
          expect.items(lists.keys(inside), items)
        end
        for _, item in ipairs(items or {}) do
          expect.that(
            scene:has(item) and inside[item],
            "%s is wrongly in the result",
            tostring(item)
          )
        end
      end
      for what, count in pairs(tally) do
        expect.at_least(100, count, "culls " .. what)
      end
    end)
  end
end)
