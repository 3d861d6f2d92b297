local cull = require "cull"
local fixtures = require "spec.support.fixtures"

describe("scene:nearest from afar", function()
  local SIDE = 200
  local scene = cull.Scene.new()
  for i = 0, SIDE * SIDE - 1 do
    scene:add(i, fixtures.cube(i % SIDE * 2, 0, math.floor(i / SIDE) * 2))
  end

  it("looks at few items from high above, or from far off a corner", function()
    local points = { [100 * SIDE + 50] = { 100, 300, 200 }, [0] = { -5000, 0, -5000 } }
    for nearest, point in pairs(points) do
      local items, count = scene:nearest(point, 8)
      assert.same({ nearest, 8 }, { items[1], count })
      assert.is_true(scene:stats().boxes_tested < 1500)
    end
  end)

  it("asks a filter once about each item, nearest first, and stops when it has enough", function()
    local asked, times = {}, 0
    local items = scene:nearest({ -10, 0, 0 }, 2, nil, {
      filter = function(item)
        assert.is_nil(asked[item])
        asked[item], times = true, times + 1
        return item == 9 or item == 12
      end,
    })
    assert.same({ 9, 12 }, items)
    assert.is_true(times < 200)
  end)
end)
