-- A closed room 8 wide round the origin, of six solid walls, with 96 crates outside it.
local cull = require "cull"
local fixtures = require "spec.support.fixtures"

local room = {}

-- In the order of an omni light's faces.
room.WALLS = { "east", "west", "ceiling", "floor", "south", "north" }

function room.wall(number, thickness)
  local outer = 4 + (thickness or 0.5)
  local min, max = { -outer, -outer, -outer }, { outer, outer, outer }
  local axis = math.ceil(number / 2)
  if number % 2 == 1 then
    min[axis] = 4
  else
    max[axis] = -4
  end
  return cull.Aabb.from_min_max(min, max)
end

-- The crates are the items 1 to 96, in a ring. With `is_unlisted` the walls only occlude.
function room.scene(is_unlisted)
  local scene = cull.Scene.new()
  for number, name in ipairs(room.WALLS) do
    if is_unlisted then
      scene:add_occluder(name, room.wall(number))
    else
      scene:add(name, room.wall(number), { occluder = true })
    end
  end
  for item = 1, 96 do
    local angle = item * math.pi / 48
    scene:add(
      item,
      fixtures.cube(),
      { transform = fixtures.at(15 * math.cos(angle), 0, 15 * math.sin(angle)) }
    )
  end
  return scene
end

return room
