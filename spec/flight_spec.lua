-- The flights that the command `cull` plans for a level.
local camera = require "cull.tools.camera"
local command = require "spec.support.command"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local gltf = require "cull.gltf"
local levels = require "cull.tools.level"
local plan_flight = require "cull.tools.flight"
local reference_data = require "spec.support.reference_data"
local sample = require "spec.support.gltf_sample"
local vector = require "spec.support.vector"

local SHAPES = { shapes = true }

local function flight_through(scene, cameras, frames)
  local path = command.save(command.folder(finally) "level.glb", scene, cameras or {})
  return plan_flight(levels.open(path), frames).cameras
end

local function expect_a_walk(scene, cameras)
  for frame, shot in ipairs(cameras) do
    local _, drop = scene:raycast(shot.position, { 0, -1, 0 }, SHAPES)
    expect.that(drop and math.abs(drop - 1.6) <= 0.46, "frame %d is %s up", frame, tostring(drop))
    for turn = 1, 12 do
      local direction = { math.cos(turn * math.pi / 6), 0, math.sin(turn * math.pi / 6) }
      local _, room = scene:raycast(shot.position, direction, SHAPES)
      expect.that((room or 1) > shot.near, "frame %d is in a wall", frame)
    end
  end
end

describe("a flight", function()
  it("is the file's cameras if it has several, spread over the frames asked for", function()
    local own = {}
    for i = 1, 4 do
      own[i] = fixtures.camera { position = { i, 0, 0 } }
    end
    local function places(frames)
      local list = {}
      for frame, shot in ipairs(flight_through(fixtures.scene { { 0, 0, -9 } }, own, frames)) do
        list[frame] = shot.position[1]
      end
      return list
    end
    assert.same(
      { { 1, 2, 3, 4 }, { 1, 3 }, { 1, 1, 2, 3, 3, 4 } },
      { places(), places(2), places(6) }
    )
  end)

  it("walks from room to room by the door, and up the stairs, and not on the roof", function()
    local scene = cull.Scene.new()
    local function solid(...)
      scene:add(#scene + 1, cull.Aabb.from_min_max(...), { occluder = true })
    end
    solid(-8, -1, -3, 8, 0, 3)
    solid(-9, 5, -4, 9, 5.2, 4)
    solid(-8, 0, -3.1, 8, 5, -3)
    solid(-8, 0, 3, 8, 5, 3.1)
    solid(-8.1, 0, -3, -8, 5, 3)
    solid(8, 0, -3, 8.1, 5, 3)
    solid(-2, 0, -3, -1.98, 5, 1.5) -- a thin wall, with a door beside it
    for step = 1, 8 do
      solid(2 + 0.3 * step, 0, -3, 8, 0.18 * step, 3)
    end
    local cameras, flown = flight_through(scene, nil, 300), {}
    expect_a_walk(scene, cameras)
    for frame, shot in ipairs(cameras) do
      assert.is_true(scene:line_of_sight(flown[frame - 1] or shot.position, shot.position))
      flown[frame] = shot.position
    end
    local box = cull.Aabb.from_points(flown)
    assert.is_true(box:min() < -5 and box:max() > 5)
    expect.close({ 1.6, 1.6 + 8 * 0.18 }, { select(2, box:min()), (select(2, box:max())) }, 1e-4)
  end)

  for _, name in ipairs { "zdm2", "apartment", "tokyo" } do
    it("stays on the floors and out of the walls of " .. name, function()
      local path = reference_data.path("exported/" .. name .. ".glb", pending)
      local cameras, length = plan_flight(levels.open(path)).cameras, 0
      expect_a_walk(gltf.load(path).scene, cameras)
      for frame = 2, #cameras do
        length = length + vector.distance(cameras[frame - 1].position, cameras[frame].position)
      end
      expect.at_least(20, length, "metres")
    end)
  end

  describe("where there is no floor", function()
    local function cube(x, scale)
      return { mesh = 0, translation = { x, 0, 0 }, scale = scale or { 0.4, 0.4, 0.4 } }
    end
    local function flight_round(changes)
      return plan_flight(sample.with_file(sample.document(changes), levels.open), 8).cameras
    end

    for name, case in pairs {
      ["one mesh"] = { cube(0), reach = 0.4 },
      ["one point"] = { cube(0, { 0, 0, 0 }), reach = 0 },
      ["three meshes in a sky"] = {
        cube(0),
        cube(6),
        cube(-6),
        cube(0, { 9e3, 9e3, 9e3 }),
        reach = 6.4,
      },
    } do
      it("goes round " .. name .. ", with all in view from close by", function()
        local nodes, roots = {}, {}
        for i, node in ipairs(case) do
          nodes[i], roots[i] = node, i - 1
        end
        for _, shot in ipairs(flight_round { nodes = nodes, scenes = { { nodes = roots } } }) do
          local frustum = camera.frustum(shot)
          assert.is_true(
            frustum:contains_point(case.reach, 0, 0) and frustum:contains_point(-case.reach, 0, 0)
          )
          assert.is_true(vector.distance(shot.position, { 0, 0, 0 }) < 3 * case.reach + 3)
        end
      end)
    end

    it("starts from the file's one camera", function()
      local cameras = flight_round {
        scenes = { { nodes = { 0, 1 } } },
        nodes = { cube(0), { camera = 0, translation = { 0, 2, 9 } } },
        cameras = { { type = "perspective", perspective = { yfov = 1, znear = 0.1 } } },
      }
      expect.close({ { 0, 2, 9 }, { 0, 2, -9 } }, { cameras[1].position, cameras[5].position })
    end)
  end)
end)
