-- Rooms seen through doorways. Each room is a group, and each doorway narrows the frustum that the
-- next room is culled with, so the work follows the rooms that are seen, however many there are.
--
--   examples/run examples/portals.lua

local cull = require "cull"

local FURNITURE = cull.Aabb.from_center({ 0, 0.5, 0 }, { 0.5, 0.5, 0.5 })
local DOOR_WIDTH, DOOR_HEIGHT = 1.6, 2.2
local GALLERY_ROOMS = 21

---A room is also the scene's group of the items in it.
---@class examples.Room
---@field box cull.Aabb
---@field doors { corners: number[][], room: examples.Room }[]
---@field guests string[] The items of other rooms that reach into it.

local scene = cull.Scene.new()

---@type examples.Room[]
local rooms = {}

---@param x number Its middle. It is 10 by 10.
---@param z number
---@param items table<string, number[]> Their places.
---@return examples.Room
local function add_room(x, z, items)
  local room =
    { box = cull.Aabb.from_center({ x, 1.5, z }, { 5, 1.5, 5 }), doors = {}, guests = {} }
  table.insert(rooms, room)
  scene:add_group(room)
  for item, place in pairs(items) do
    scene:add(item, FURNITURE, { transform = cull.mat4.trs(place), group = room })
  end
  return room
end

---What swings out through a doorway can be seen with the doorway out of sight, so it must also be
---tested from the room that it reaches into. Call this again when such a thing has moved.
local function find_guests()
  for _, room in ipairs(rooms) do
    scene:query_aabb(room.box, room.guests, {
      filter = function(item)
        return scene:get(item).group ~= room
      end,
    })
  end
end

---Opens a doorway in a wall that runs along X.
---@param room examples.Room
---@param other examples.Room
---@param x number
---@param z number
local function connect(room, other, x, z)
  local left, right, top = x - DOOR_WIDTH / 2, x + DOOR_WIDTH / 2, DOOR_HEIGHT
  local corners = { { left, 0, z }, { left, top, z }, { right, top, z }, { right, 0, z } }
  table.insert(room.doors, { corners = corners, room = other })
  table.insert(other.doors, { corners = corners, room = room })
end

---@class examples.Sight
---@field items table<string, true> A set, since two doorways may show the same item.
---@field culls integer
---@field on_the_way table<examples.Room, true?> The rooms between the eye and the current one.

---@param room examples.Room
---@param frustum cull.Frustum
---@param sight examples.Sight
local function look_into(room, frustum, sight)
  for _, item in ipairs((scene:cull(frustum, nil, { group = room }))) do
    sight.items[item] = true
  end
  for _, item in ipairs(room.guests) do
    if frustum:contains_aabb(scene:world_bounds(item)) then
      sight.items[item] = true
    end
  end
  sight.culls, sight.on_the_way[room] = sight.culls + 1, true
  for _, door in ipairs(room.doors) do
    local narrowed = not sight.on_the_way[door.room] and frustum:through(door.corners)
    if narrowed then
      look_into(door.room, narrowed, sight)
    end
  end
  sight.on_the_way[room] = nil
end

---@param label string
---@param items string[]
local function report(label, items)
  table.sort(items)
  print(("  %-18s%s"):format(label, table.concat(items, ", ")))
end

---@param title string
---@param room examples.Room The one that the eye is in.
---@param x number
---@param z number
---@param direction? number[] By default along -Z.
local function look_from(title, room, x, z, direction)
  local lens = { position = { x, 1.6, z }, fov = 1.2, aspect = 16 / 9, near = 0.1, far = 250 }
  lens.direction = direction
  local camera = cull.Frustum.perspective(lens)
  local sight, seen = { items = {}, culls = 0, on_the_way = {} }, {}
  look_into(room, camera, sight)
  for item in pairs(sight.items) do
    seen[#seen + 1] = item
  end
  print(title)
  report("camera alone", (scene:cull(camera)))
  report("through doorways", seen)
  report("rooms culled", { tostring(sight.culls) })
end

-- Four rooms in a row along -Z.
local porch = add_room(0, 5, {})
local hall = add_room(0, -5, { bench = { 2, 0, -8 } })
local library =
  add_room(0, -15, { desk = { 0, 0, -15 }, globe = { -4, 0, -17 }, ladder = { 4, 0, -12 } })
local vault = add_room(0, -25, { gold = { 0, 0, -27 }, crown = { 4, 0, -22 } })
scene:add("gate", cull.Aabb.from_min_max({ 0.9, 0, -0.2 }, { 1, 2.2, 1 }), { group = hall })
connect(porch, hall, 0, 0)
connect(hall, library, 0, -10)
connect(library, vault, 0, -20)

-- Far off to the side, a gallery whose doorways are all in line.
local gallery = { add_room(500, -5, {}) }
for number = 2, GALLERY_ROOMS do
  local z, is_last = -10 * (number - 1), number == GALLERY_ROOMS
  gallery[number] =
    add_room(500, z - 5, is_last and { statue = { 500, 0, z - 5 }, vase = { 504, 0, z - 5 } } or {})
  connect(gallery[number - 1], gallery[number], 500, z)
end
find_guests()

look_from("From the porch, away from the door", porch, 0, 1.2, { 1, 0, 0 })
look_from("From the middle of the hall", hall, 0, -2)
look_from("From the side of the hall", hall, 4, -2)
look_from("From the library's doorway", hall, 0, -9.95)
look_from("From the start of the gallery", gallery[1], 500, -2)
look_from("From the side of the gallery", gallery[1], 504, -2)
