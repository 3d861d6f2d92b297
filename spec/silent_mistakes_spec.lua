-- Slips that would otherwise give a plausible, wrong result.
local cull = require "cull"
local dir = require "pl.dir"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"

local camera, box, ball = fixtures.camera(), fixtures.cube(0, 0, -5), cull.Sphere.new(0, 0, -5, 1)
local HERE, AHEAD = { 0, 0, 0 }, { 0, 0, -1 }

local function one_crate()
  return cull.Scene.new():add_group("g"):add(1, box)
end

-- The fields of the annotated classes that are options.
local function annotated_keys()
  local keys = {}
  for _, path in ipairs(dir.getfiles("lua/cull/types", "*.lua")) do
    local class = ""
    for line in io.lines(path) do
      class = line:match "^%-%-%-@class cull%.(%w+)" or class
      if class:find "Options$" or class:find "Query$" then
        keys[#keys + 1] = line:match "^%-%-%-@field ([%w_]+)"
      end
    end
  end
  return keys
end

describe("an `out`", function()
  it("that is really the options is refused", function()
    local scene = one_crate()
    expect.refusal({ "group", "after it" }, scene, "cull", camera, { group = "g" })
    expect.refusal({ "shapes", "after it" }, scene, "query_sphere", ball, { shapes = true })
    expect.refusal("max_count", scene, "raycast_all", HERE, AHEAD, { max_count = 1 })
    expect.refusal("max_count", scene, "nearest", HERE, 1, { 7, 8, max_count = 1 })
    expect.refusal(
      { "occlusion", "view:set" },
      cull.View.new(scene),
      "cull",
      camera,
      { occlusion = true }
    )
  end)

  it("is refused for the key of any option, each time", function()
    local scene, keys = one_crate(), annotated_keys()
    expect.at_least(50, #keys, "options")
    for _, key in ipairs(keys) do
      local out = { [key] = false }
      expect.refusal(key, scene, "cull", camera, out)
      expect.refusal(key, scene, "items", out)
    end
  end)

  it("may hold other fields, and is not kept alive", function()
    local outs = setmetatable({}, { __mode = "v" })
    coroutine.wrap(function()
      local out = { name = "visible", n = 3 }
      assert.same({ 1, name = "visible", n = 3 }, (one_crate():cull(camera, out)))
      outs[1] = out
    end)()
    collectgarbage()
    assert.is_nil(outs[1])
  end)
end)

describe("a table after the last argument", function()
  it("is refused, whether vectors come whole or as numbers", function()
    local scene = one_crate()
    expect.refusal("last argument", scene, "cull", camera, nil, nil, { layers = 2 })
    expect.refusal("last argument", scene, "raycast", HERE, AHEAD, nil, { layers = 2 })
    expect.refusal("last argument", scene, "raycast", 0, 0, 0, 0, 0, -1, nil, { layers = 2 })
    expect.refusal("last argument", scene, "set_position", 1, 9, 9, 9, {})
    expect.items({ 1 }, scene:cull(camera))
    expect.refusal("view:set", cull.View.new(scene), "cull", camera, {}, { layers = 2 })
  end)
end)

describe("an option that the call would ignore", function()
  local VALUES = {
    exact = true,
    eye = HERE,
    group = "g",
    mark_visible = false,
    max_count = 1,
    max_distance = 5,
    measure = "bounds",
    shapes = true,
    sort = "near",
  }
  local function expect_refused(keys, call)
    for key in keys:gmatch "%S+" do
      expect.error({ key, "leave it out" }, call, { [key] = VALUES[key] })
    end
  end

  it("is refused, with those that it takes", function()
    local scene, batch = one_crate(), fixtures.instances { { 0, 0, -5 } }
    expect_refused("shapes max_distance", function(query)
      scene:cull(camera, nil, query)
    end)
    expect_refused("exact mark_visible max_distance", function(query)
      scene:query_aabb(box, nil, query)
    end)
    expect_refused("exact sort eye measure mark_visible", function(query)
      scene:raycast(HERE, AHEAD, query)
    end)
    expect_refused("exact sort eye measure mark_visible", function(query)
      scene:nearest(HERE, 1, nil, query)
    end)
    expect_refused("exact sort eye measure group mark_visible", function(query)
      batch:raycast_all(HERE, AHEAD, nil, query)
    end)
    expect_refused("shapes exact sort eye measure max_count max_distance", function(query)
      scene:line_of_sight(HERE, AHEAD, query)
    end)
    expect.refusal(
      "layers, filter or group",
      scene,
      "line_of_sight",
      HERE,
      AHEAD,
      { shapes = true }
    )
  end)

  it("includes `index_size` for indices that are no Buffer", function()
    expect.error(
      "index_size",
      cull.Mesh.new,
      { HERE, AHEAD, { 1, 0, 0 } },
      { 1, 2, 3 },
      { index_size = 2 }
    )
  end)
end)

describe("a mask", function()
  it("is refused outside -2^32 to 2^32 - 1", function()
    local scene = one_crate()
    for _, mask in ipairs { 2 ^ 32, -2 ^ 32 - 1, 2 ^ 40 } do
      expect.refusal({ "layers", "32 bits" }, scene, "cull", camera, nil, { layers = mask })
      expect.refusal("layers", scene, "set", 1, { layers = mask })
      expect.refusal("cascade_mask", scene, "add", 2, box, { cascade_mask = mask })
      expect.error("layers", cull.Light.omni, { range = 1, layers = mask })
    end
    assert.equal(2 ^ 32 - 1, scene:set(1, { layers = 2 ^ 32 - 1 }):get(1).layers)
    assert.equal(0, scene:set(1, { layers = -2 ^ 32 }):get(1).layers)
  end)
end)
