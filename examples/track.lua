-- A long race track with a million props and thousands of moving cars. The work that a frame takes
-- follows what the camera sees, not the size of the world.
--
--   examples/run examples/track.lua [PROPS]

local cull = require "cull"

local PROPS = tonumber((arg[1] or "1000000"):match "^%d+$" or "")
if not PROPS then
  io.stderr:write("usage: examples/run examples/track.lua [PROPS], with a whole number\n")
  os.exit(2)
end

local CARS, FRAMES = 4000, 300
local RADIUS = 8000 -- Metres, as are all lengths here.
local PROP_LAYER, CAR_LAYER = 1, 2
local PLAYER = PROPS + 1

---@param lap number How far round the track, from 0 to 1.
---@param aside number From the middle of the road.
---@return number x, number z
local function on_track(lap, aside)
  local angle = 2 * math.pi * lap
  local radius = RADIUS * (1 + 0.2 * math.sin(3 * angle) + 0.05 * math.sin(11 * angle)) + aside
  return radius * math.cos(angle), radius * math.sin(angle)
end

---@return number
local function track_length()
  local length, steps = 0, 10000
  for step = 1, steps do
    local x, z = on_track(step / steps, 0)
    local last_x, last_z = on_track((step - 1) / steps, 0)
    length = length + math.sqrt((x - last_x) ^ 2 + (z - last_z) ^ 2)
  end
  return length
end

local LENGTH = track_length()

---Integer items are the fast path, so the props are numbered from 1, and the cars after them.
---@param scene cull.Scene
local function add_props(scene)
  local box = cull.Aabb.empty() -- The scene copies bounds, so one box serves for all.
  for prop = 1, PROPS do
    local side = prop % 2 == 0 and 1 or -1
    local x, z = on_track(math.random(), side * (15 + 200 * math.random()))
    local size = 0.3 + 2 * math.random()
    scene:add(prop, box:set_from_center(x, size, z, size / 2, size, size / 2))
  end
end

---@param scene cull.Scene
---@return integer[] cars
local function add_cars(scene)
  local cars, body = {}, cull.Aabb.from_center({ 0, 0.7, 0 }, { 2, 0.7, 2 })
  for car = 1, CARS do
    cars[car] = PROPS + car
    scene:add(cars[car], body, { layers = CAR_LAYER })
  end
  return cars
end

---@param car integer From 1.
---@param seconds number
---@return number x, number z
local function car_at(car, seconds)
  local lane = car % 3 - 1
  return on_track(car / CARS + seconds * (60 + 5 * lane) / LENGTH, 5 * lane)
end

---@param positions number[] Three numbers a car.
---@param seconds number
local function drive(positions, seconds)
  for car = 1, CARS do
    local x, z = car_at(car, seconds)
    positions[3 * car - 2], positions[3 * car - 1], positions[3 * car] = x, 0, z
  end
end

---@param seconds number
---@return cull.PerspectiveOptions
local function chase_camera(seconds)
  local x, z = car_at(1, seconds - 0.2)
  local ahead_x, ahead_z = car_at(1, seconds + 1)
  local eye, target = { x, 4, z }, { ahead_x, 1, ahead_z }
  return { position = eye, target = target, fov = 1, aspect = 16 / 9, near = 0.5, far = 500 }
end

---@param scene cull.Scene
---@param cars integer[]
local function race(scene, cars)
  local camera, visible = cull.Frustum.perspective(chase_camera(0)), cull.Buffer.new()
  local positions, seen, tested, moving, culling = {}, 0, 0, 0, 0
  for frame = 1, FRAMES do
    drive(positions, frame / 60)
    camera:set_perspective(chase_camera(frame / 60))
    local started = os.clock()
    scene:set_positions(cars, positions)
    local moved = os.clock()
    local _, count = scene:cull(camera, visible)
    moving, culling = moving + moved - started, culling + os.clock() - moved
    seen, tested = seen + count, tested + scene:stats().boxes_tested
  end
  print(("Mean over %d frames"):format(FRAMES))
  print(("  items in view   %8.0f"):format(seen / FRAMES))
  print(("  boxes tested    %8.0f"):format(tested / FRAMES))
  print(("  moving the cars %8.0f us"):format(moving / FRAMES * 1e6))
  print(("  culling         %8.0f us"):format(culling / FRAMES * 1e6))
end

---The index that culls also answers the game's own questions.
---@param scene cull.Scene
local function look_around(scene)
  local x, y, z = scene:world_bounds(PLAYER):center()
  local _, near = scene:query_sphere(cull.Sphere.new(x, y, z, 100), nil, { layers = CAR_LAYER })
  print(("Other cars within 100 m of the player: %d"):format(near - 1))
  local ahead_x, ahead_z = car_at(1, FRAMES / 60 + 1)
  local ahead = { ahead_x - x, 0, ahead_z - z }
  local prop, distance = scene:raycast({ x, y, z }, ahead, { layers = PROP_LAYER })
  local hit = prop and ("prop %d after %.0f m"):format(prop, distance) or "nothing"
  print("Driving straight on hits " .. hit)
end

math.randomseed(1)
local scene = cull.Scene.new()
add_props(scene)
local cars = add_cars(scene)
local heading = "%.0f miles of track, %d props, %d cars, %.0f bytes an item"
print(heading:format(LENGTH / 1609.344, PROPS, CARS, scene:stats().bytes / #scene))
race(scene, cars)
look_around(scene)
