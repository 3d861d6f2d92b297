-- Rooms seen through doorways: each doorway narrows the frustum that the next room is culled with.
--
--   examples/run examples/portals.lua

local cull = require "cull"

local FURNITURE = cull.Aabb.from_center({ 0, 0.5, 0 }, { 0.5, 0.5, 0.5 })

---@class examples.Room
---@field layer integer Its items are on this layer alone, so that it can be culled by itself.
---@field items table<string, number[]> Their places.
---@field door? { x: number, z: number, room: examples.Room } A doorway in its far wall.

-- Three rooms in a row along -Z, each 10 by 10.
---@type examples.Room
local vault = { layer = 4, items = { gold = { 0, 0, -27 }, crown = { 4, 0, -22 } } }
---@type examples.Room
local library = {
  layer = 2,
  items = { desk = { 0, 0, -15 }, globe = { -4, 0, -17 }, ladder = { 4, 0, -12 } },
  door = { x = 0, z = -20, room = vault },
}
---@type examples.Room
local hall = {
  layer = 1,
  items = { bench = { 2, 0, -8 } },
  door = { x = 0, z = -10, room = library },
}

local scene = cull.Scene.new()
for _, room in ipairs { hall, library, vault } do
  for item, place in pairs(room.items) do
    scene:add(item, FURNITURE, { transform = cull.mat4.trs(place), layers = room.layer })
  end
end

---The plane through the eye and an edge. It faces inward if the edges run clockwise on screen.
---@param eye number[]
---@param from number[]
---@param to number[]
---@return cull.Plane
local function plane_through(eye, from, to)
  local ux, uy, uz = from[1] - eye[1], from[2] - eye[2], from[3] - eye[3]
  local vx, vy, vz = to[1] - eye[1], to[2] - eye[2], to[3] - eye[3]
  local a, b, c = uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx
  return { a, b, c, -(a * eye[1] + b * eye[2] + c * eye[3]) }
end

---The part of a frustum that passes through a doorway. Each adds 4 planes, of the 16 allowed.
---@param frustum cull.Frustum
---@param eye number[]
---@param corners number[][] Clockwise as the eye sees them.
---@return cull.Frustum
local function narrowed(frustum, eye, corners)
  local planes = frustum:planes()
  for index, corner in ipairs(corners) do
    planes[#planes + 1] = plane_through(eye, corner, corners[index % #corners + 1])
  end
  return cull.Frustum.from_planes(planes)
end

---@param room examples.Room
---@param frustum cull.Frustum
---@param eye number[]
---@param seen string[]
---@return string[] seen
local function look_into(room, frustum, eye, seen)
  for _, item in ipairs((scene:cull(frustum, nil, { layers = room.layer }))) do
    seen[#seen + 1] = item
  end
  local door = room.door
  if door then
    local left, right, z = door.x - 0.8, door.x + 0.8, door.z
    local corners = { { left, 0, z }, { left, 2.2, z }, { right, 2.2, z }, { right, 0, z } }
    if frustum:contains_aabb(cull.Aabb.from_points(corners)) then
      look_into(door.room, narrowed(frustum, eye, corners), eye, seen)
    end
  end
  return seen
end

---@param label string
---@param items string[]
local function report(label, items)
  table.sort(items)
  print(("  %-18s%s"):format(label, table.concat(items, ", ")))
end

for _, x in ipairs { 0, 4 } do
  local eye = { x, 1.6, -2 }
  local camera =
    cull.Frustum.perspective { position = eye, fov = 1.2, aspect = 16 / 9, near = 0.1, far = 50 }
  print(("From x = %d in the hall"):format(x))
  report("camera alone", (scene:cull(camera)))
  report("through doorways", look_into(hall, camera, eye, {}))
end
