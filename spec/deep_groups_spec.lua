-- Searches up a long chain of groups leave shortcuts, which no edit may leave stale.
local Random = require "spec.support.random"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local lists = require "spec.support.lists"
local views = require "spec.support.views"

describe("groups nested hundreds deep", function()
  it("filter and give way to proxies rightly while the nesting changes", function()
    local COUNT, random, scene = 300, Random.new(1), cull.Scene.new()
    local outer, replaced, box = {}, nil, fixtures.cube(0, 0, -20)
    for group = 1, COUNT do
      outer[group] = group > 1 and group - 1
      scene:add_group(group, { group = outer[group] }):add(-group, box, { group = group })
    end
    scene:add("proxy", box)

    local function members(top, is_inside)
      return lists.filter(lists.range(-COUNT, -1), function(item)
        local group = -item
        while group and group ~= top do
          group = outer[group]
        end
        return (group == top) == is_inside
      end)
    end

    for step = 1, 60 do
      local group, top = random:integer(2, COUNT), random:pick { 1, 30, 100 }
      if step % 2 == 0 then
        outer[group] = random:chance(0.8) and math.max(1, group - random:integer(1, 90))
        scene:set(group, { group = outer[group] })
      else
        scene:set(replaced or 1, { proxy = false })
        replaced = random:integer(1, 150)
        scene:set(replaced, { proxy = "proxy", proxy_distance = 1 })
      end
      expect.items(members(top, true), scene:query_aabb(box, nil, { group = top }))
      local drawn = members(replaced, false)
      drawn[#drawn + 1] = "proxy"
      expect.items(drawn, views.kept(scene))
    end
  end)
end)
