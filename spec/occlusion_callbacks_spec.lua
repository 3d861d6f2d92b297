-- Callbacks do not make an occluding cull follow the frustum, and change nothing that it hides.
local Random = require "spec.support.random"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local lists = require "spec.support.lists"
local walls = require "spec.support.walls"

local SIDE = 60
local camera = fixtures.camera { position = { 5, 1.7, 5 }, direction = { 0.4, 0, -1 }, far = 1000 }

-- Houses, which are the odd items, each with a crate in the street.
local function town(is_there)
  local scene = cull.Scene.new()
  local house = cull.Aabb.from_min_max({ -4, 0, -4 }, { 4, 12, 4 })
  for i = 0, SIDE * SIDE - 1 do
    local x, z = (i % SIDE - SIDE / 2) * 10, math.floor(i / SIDE) * -10
    scene:add(
      2 * i + 1,
      house,
      { transform = fixtures.at(x, 0, z), occluder = true, visible = is_there(2 * i + 1) }
    )
    scene:add(2 * i + 2, fixtures.cube(x, 0.5, z + 5), { visible = is_there(2 * i + 2) })
  end
  return scene
end

local function keep()
  return true
end

describe("an occluding view with callbacks", function()
  local whole = town(keep)
  local in_frustum = select(2, whole:cull(camera))

  for _, share in ipairs { 0, 0.1, 0.5, 0.9 } do
    it(("asks about little more than is seen when %g are refused"):format(share), function()
      local random = Random.new(20)
      local is_kept = lists.generate(2 * SIDE * SIDE, function()
        return not random:chance(share)
      end)
      local function answer(item)
        return is_kept[item]
      end
      local expected, seen = walls.kept(town(answer), nil, camera)
      for _, callback in ipairs { "filter", "policy" } do
        local asked, times = {}, 0
        local function counted(item)
          expect.that(not asked[item], "%d is asked about twice", item)
          asked[item], times = true, times + 1
          return is_kept[item]
        end
        expect.items(expected, walls.kept(whole, { [callback] = counted }, camera))
        expect.that(
          times <= 8 * seen / (1 - share) and times < in_frustum / 2,
          "%d questions for %d of %d",
          times,
          seen,
          in_frustum
        )
      end
    end)
  end

  it("tests no more boxes for one is_visible", function()
    local scene = town(keep)
    local plain = walls.culled_view(scene, nil, camera):stats()
    scene:set(2, { is_visible = function() end })
    assert.same(plain, walls.culled_view(scene, nil, camera):stats())
  end)

  local EDITS = {
    moves = function(scene)
      scene:set_position("wall", 40, 0, 0)
    end,
    hides = function(scene)
      scene:set("wall", { visible = false })
    end,
    removes = function(scene)
      scene:remove "wall"
    end,
    unmarks = function(scene)
      scene:set("wall", { occluder = false })
    end,
    shrinks = function(scene)
      scene:set("wall", { occluder = walls.slab(4, 5) })
    end,
  }
  for _, edit in ipairs(lists.keys(EDITS)) do
    it("keeps what was behind a wall that a callback " .. edit, function()
      for _, when in ipairs { "wall", "near" } do
        local scene = walls.scene():add("near", fixtures.cube(0, 0, -5))
        local function filter(item)
          return item ~= when or EDITS[edit](scene) == nil
        end
        assert.is_true(lists.set((walls.kept(scene, { filter = filter }))).cube)
      end
    end)
  end

  it("ends, and loses nothing, though each answer moves the wall and adds an item", function()
    local scene, added = walls.scene(), 0
    local function filter()
      added = added + 1
      scene:add(added, fixtures.cube(0, 0, -5)):set_position("wall", added % 2, 0, 0)
      return true
    end
    assert.is_true(lists.set((walls.kept(scene, { filter = filter }))).wall)
    assert.is_true(added < 100)
  end)

  it("is not misled by a cull of the same view in between", function()
    local view = walls.view(walls.scene():add("aside", fixtures.cube(15, 0, -20)))
    local waiting = coroutine.wrap(view.cull)
    waiting(view:set { filter = coroutine.yield }, fixtures.camera())
    view:set({ filter = false }):cull { fixtures.camera { position = { 3, 0, -8 } }, camera }
    local result
    repeat
      result = waiting(true)
    until type(result) == "table"
    expect.items({ "wall", "aside" }, result)
  end)
end)

describe("an item with occludable = false", function()
  it("shows through a wall, but not outside the frustum or past a limit", function()
    local scene = walls.scene():set("cube", { occludable = false })
    scene:add("behind", fixtures.cube(0, 0, 20), { occludable = false })
    scene:add(
      "turned",
      fixtures.cube(),
      { occludable = false, transform = cull.mat4.trs({ 0, 0, -30 }, { 0, 1, 0, 2 }) }
    )
    local view = walls.view(scene)
    expect.items({ "wall", "cube", "turned" }, (view:cull(fixtures.camera())))
    assert.equal("visible", view:explain("cube").reason)
    assert.equal("frustum", view:explain("behind").reason)
    expect.items({ "wall", "cube", "turned" }, walls.kept(scene, { filter = keep }))
    expect.items({ "wall" }, walls.kept(scene, { max_distance = 15 }))
    assert.equal("cube", (scene:raycast(0, 0, -15, 0, 0, -1)))
    assert.is_false(scene:get("cube").occludable)
    expect.items({ "wall", "turned" }, walls.kept(scene:set("cube", { occludable = true })))
  end)
end)
