-- Makes the observations that spec/love_spec.lua judges.
local Flight = require "spec.love.flight"
local cull = require "cull"
local json = require "dkjson"
local path = require "spec.love.path"

local EVERY_PART = { "camera", "sun", "lamps" }
local IN_THE_SQUARE, BEHIND_A_HOUSE = path[5], path[#path]

-- Places in the example's first picture, as shares of its width and height.
local POINTER = {
  tower = { 0.536, 0.52 },
  beside_the_spire = { 0.521, 0.275 },
  sky = { 0.5, 0.05 },
}

local function casters(flight, lights)
  local shadows, plain = flight.stage.shadows, cull.ShadowRenderer.new(flight.stage.scene)
  return {
    example = flight:count_casters(path, lights, shadows, true),
    without_occlusion = flight:count_casters(path, lights, shadows, false),
    without_receivers = flight:count_casters(path, lights, plain, false),
  }
end

local function sound_flights(report)
  local flight = Flight.new()
  report.world = { objects = #flight.world.objects, trees = #flight.world.trees }
  report.culled = flight:fly(path, EVERY_PART)
  report.casters =
    { sun = casters(flight, { flight.stage.sun }), lamps = casters(flight, flight.stage.lamps) }
  flight.renderer.occlusion = false
  report.without_occlusion = flight:fly({ BEHIND_A_HOUSE }, EVERY_PART)[1]
  report.unculled = Flight.new():fly(path, {})

  local walled = Flight.new()
  walled.stage.shadows:set { occlusion = true }
  report.stopped_at_walls = walled:fly(path, EVERY_PART)

  local popping = Flight.new()
  popping.stage.view:set { fade = 0 }
  report.without_fades = popping:fly({ path[1] }, EVERY_PART)[1]
end

local function in_the_square_with_shrunken_bounds(culled)
  return Flight.new("shrunken"):fly({ IN_THE_SQUARE }, culled)[1]
end

local function faulty_flights(report)
  -- Bounds also set the cascades' depth ranges, so the picture to match has the same small bounds.
  report.shrunken = { none = in_the_square_with_shrunken_bounds {} }
  for _, part in ipairs(EVERY_PART) do
    report.shrunken[part] = in_the_square_with_shrunken_bounds { part }
  end
  report.oversized = {
    none = Flight.new("oversized"):fly({ IN_THE_SQUARE }, {})[1],
    camera = Flight.new("oversized"):fly({ IN_THE_SQUARE }, { "camera" })[1],
  }
  report.untold = Flight.new("untold"):fly({ path[1], path[2] }, EVERY_PART)
end

-- Calls `note` with the arguments of each call of `owner[name]`.
local function watch(owner, name, note)
  local original = owner[name]
  owner[name] = function(...)
    original(...)
    note(...)
  end
end

-- Starts the example itself. The function returned presses a key, and tells what is then displayed.
local function start_example()
  require "examples.love.main"
  local hud, canvas, shown = require "examples.love.hud", love.graphics.newCanvas(1, 1), nil
  watch(hud, "draw_counts", function(renderer)
    shown.trees, shown.world = renderer.parts.camera.trees, #renderer.stage.world.trees
  end)
  watch(hud, "draw_pick", function(pick)
    shown.picked = pick.model.name
  end)
  watch(require "examples.love.depth_inset", "draw", function(inset)
    shown.inset = { inset.image:getDimensions() }
  end)
  love.load()
  return function(key)
    shown = {}
    love.keypressed(key)
    love.update(0)
    Flight.hash(canvas, love.draw)
    return shown
  end
end

-- luacheck: push ignore 122
local function point_at_things(report, after)
  report.picked = {}
  function love.window.hasMouseFocus()
    return true
  end
  for name, place in pairs(POINTER) do
    function love.mouse.getPosition()
      return place[1] * love.graphics.getWidth(), place[2] * love.graphics.getHeight()
    end
    report.picked[name] = after("space").picked or "nothing"
  end
end

local function press_keys(report, after)
  report.keys = { frozen = after "f" }
  function love.keyboard.isScancodeDown(key)
    return key == "s"
  end
  love.update(2)
  report.keys.flown = after "s"
  report.keys.thawed = after "f"
  report.keys.unoccluded = after "o"
  report.keys.unculled = after "c"
end
-- luacheck: pop

function love.run()
  local report = {}
  sound_flights(report)
  faulty_flights(report)
  local after = start_example()
  point_at_things(report, after)
  press_keys(report, after)
  print(json.encode(report))
  return function()
    return 0
  end
end
