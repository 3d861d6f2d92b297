-- Makes the observations that spec/love_spec.lua judges.
local Flight = require "spec.love.flight"
local cull = require "cull"
local json = require "dkjson"
local path = require "spec.love.path"

local EVERY_PART = { "camera", "sun", "lamps" }

local function casters(flight, lights)
  return {
    example = Flight.count_casters(path, lights, flight.stage.shadows),
    without_receivers = Flight.count_casters(
      path,
      lights,
      cull.ShadowRenderer.new(flight.stage.scene)
    ),
  }
end

local function sound_flights(report)
  local flight = Flight.new()
  report.world = { objects = #flight.world.objects, trees = #flight.world.trees }
  report.culled = flight:fly(path, EVERY_PART)
  report.casters =
    { sun = casters(flight, { flight.stage.sun }), lamps = casters(flight, flight.stage.lamps) }
  report.unculled = Flight.new():fly(path, {})
end

local function in_the_square_with_shrunken_bounds(culled)
  return Flight.new("shrunken"):fly({ path[5] }, culled)[1]
end

local function faulty_flights(report)
  -- Bounds also set the cascades' depth ranges, so the picture to match has the same small bounds.
  report.shrunken = { none = in_the_square_with_shrunken_bounds {} }
  for _, part in ipairs(EVERY_PART) do
    report.shrunken[part] = in_the_square_with_shrunken_bounds { part }
  end
  report.untold = Flight.new("untold"):fly({ path[1], path[2] }, EVERY_PART)
end

-- Plays the example itself, and notes what it hands to its display of counts.
local function play(report)
  require "examples.love.main"
  local hud, canvas, shown = require "examples.love.hud", love.graphics.newCanvas(1, 1), nil
  local draw_counts = hud.draw_counts
  function hud.draw_counts(renderer, frozen)
    draw_counts(renderer, frozen)
    shown = { trees = renderer.parts.camera.trees, world = #renderer.stage.world.trees }
  end
  local function after(key)
    love.keypressed(key)
    love.update(0)
    Flight.hash(canvas, love.draw)
    return shown
  end
  love.load()
  report.keys = { frozen = after "f" }
  function love.keyboard.isScancodeDown(key) -- luacheck: ignore 122
    return key == "s"
  end
  love.update(2)
  report.keys.flown = after "s"
  report.keys.thawed = after "f"
  report.keys.unculled = after "c"
end

function love.run()
  local report = {}
  sound_flights(report)
  faulty_flights(report)
  play(report)
  print(json.encode(report))
  return function()
    return 0
  end
end
