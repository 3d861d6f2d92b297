-- A guard who sees what is in a cone, unless something is in the way. It prints a map
-- of the yard, with the places where a thief would be seen.
--
--   examples/run examples/guard.lua

local cull = require "cull"

local SCENERY, PEOPLE = 1, 2 -- Layers.
local HEAD_HEIGHT = 1.6
local BODY = cull.Aabb.from_center({ 0, 0.9, 0 }, { 0.25, 0.9, 0.25 })
local SIGHT_RANGE, SIGHT_ANGLE = 16, math.rad(45) -- The angle is from the cone's axis.

local scene = cull.Scene.new()
scene:add("guard", BODY, { layers = PEOPLE })
scene:add("thief", BODY, { layers = PEOPLE })

---@param name string
---@param x number
---@param z number
---@param half number[] Its half extents.
---@param turn number
local function add_scenery(name, x, z, half, turn)
  local rotation = { 0, math.sin(turn / 2), 0, math.cos(turn / 2) }
  local transform = cull.mat4.trs({ x, half[2], z }, rotation)
  local options = { transform = transform, layers = SCENERY, occluder = true }
  scene:add(name, cull.Aabb.from_center({ 0, 0, 0 }, half), options)
end

add_scenery("wall", -4, -8, { 2.2, 1.5, 0.5 }, math.rad(35))
add_scenery("pillar", 1, -6, { 0.5, 2, 0.5 }, 0)
add_scenery("low crate", 5, -8, { 1, 0.5, 0.5 }, 0)

local eye = { 0, HEAD_HEIGHT, 0 }
-- The frustum round the cone finds the few people who are worth a closer look.
local round_the_cone =
  cull.Frustum.perspective { position = eye, fov = 2 * SIGHT_ANGLE, near = 0.5, far = SIGHT_RANGE }
local body = cull.Aabb.empty()

---Only occluders block a line of sight, so neither person's own body does.
---@param person string
---@return boolean
local function is_head_in_sight(person)
  local x, _, z = scene:world_bounds(person, body):center()
  local distance = math.sqrt(x * x + z * z)
  return distance <= SIGHT_RANGE
    and -z >= distance * math.cos(SIGHT_ANGLE)
    and scene:line_of_sight(eye, { x, HEAD_HEIGHT, z })
end

-- What a guard sees is not on the player's screen, so it must not count as visible this frame.
local LOOKING = { layers = PEOPLE, filter = is_head_in_sight, mark_visible = false }

---@param x number
---@param z number
---@return string
local function symbol_at(x, z)
  local spot = cull.Sphere.new(x, 0.5, z, 0.1)
  local there = scene:query_sphere(spot, nil, { layers = SCENERY, shapes = true })[1]
  if there then
    return there == "low crate" and "=" or "#"
  elseif x == 0 and z == 0 then
    return "G"
  end
  scene:set_position("thief", x, 0, z)
  return scene:cull(round_the_cone, nil, LOOKING)[1] == "thief" and "!" or "."
end

print "G the guard   ! seen   . unseen   # a wall or pillar   = a low crate"
for z = -SIGHT_RANGE - 1, 0 do
  local row = {}
  for x = -12, 12, 0.5 do
    row[#row + 1] = symbol_at(x, z)
  end
  print(table.concat(row))
end
