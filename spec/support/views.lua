-- Short ways to cull with a view and read what it made of each item.
local cull = require "cull"
local fixtures = require "spec.support.fixtures"

local views = {}

-- A new view, after its first cull.
function views.culled(scene, options, camera)
  local view = cull.View.new(scene, options)
  view:cull(camera or fixtures.camera())
  return view
end

-- What a new view keeps, and the count.
function views.kept(scene, options, camera)
  local items, count = cull.View.new(scene, options):cull(camera or fixtures.camera())
  return items, count
end

-- Culls, and gives the level of each item that is kept.
function views.levels(view, camera)
  local items, count, lods = view:cull(camera or fixtures.camera())
  assert(#items == count and #lods == count, "the lists are not as long as the count")
  local by_item = {}
  for i, item in ipairs(items) do
    by_item[item] = lods[i]
  end
  return by_item
end

-- Callbacks for a view that append their events to `log`, as in "enter 1" and "lod 1 3 2".
function views.logging_to(log)
  local function logger(name)
    return function(...)
      log[#log + 1] = table.concat({ name, ... }, " ")
    end
  end
  return { on_enter = logger "enter", on_leave = logger "leave", on_lod = logger "lod" }
end

return views
