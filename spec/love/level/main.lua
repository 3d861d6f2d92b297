-- Makes the observations that spec/glue_love_spec.lua judges. Its arguments are levels.
local Camera = require "examples.love.camera"
local Flight = require "spec.love.flight"
local Level = require "examples.love.level.level"
local cull = require "cull"
local glue = require "cull.love"
local json = require "dkjson"

local graphics, atan2 = love.graphics, rawget(math, "atan2")

local function hash(draw)
  return Flight.hash(graphics.newCanvas(160, 90), draw)
end

local function picture_of(mesh)
  return hash(function()
    graphics.draw(mesh)
  end)
end

local function box_of(mesh)
  return { { mesh:bounds():min() }, { mesh:bounds():max() } }
end

-- Enough triangles for several parts, wound one way, in a mode.
local function ribbon(mode)
  local vertices = {}
  for i = 0, 119 do
    local angle, x = i / 20, 10 + i
    vertices[i + 1] = mode == "fan" and { 80 + 40 * math.cos(angle), 45 + 40 * math.sin(angle) }
      or { x, 20 + (mode == "strip" and i % 2 or i % 3 % 2) * 30 }
  end
  return graphics.newMesh(vertices, mode)
end

local function convert(mesh)
  local before = {}
  for _, side in ipairs { "front", "back" } do
    graphics.setMeshCullMode(side)
    before[side] = picture_of(mesh)
  end
  local made, is_same = glue.mesh(mesh), true
  for side, picture in pairs(before) do
    graphics.setMeshCullMode(side)
    is_same = is_same and picture == picture_of(mesh)
  end
  graphics.setMeshCullMode "none"
  local is_in_order = table.concat(mesh:getVertexMap(), " ") == table.concat(made:indices(), " ")
  return { triangles = #made, is_same = is_same, is_in_order = is_in_order }
end

local function observe_glue()
  local report = { converted = {} }
  for _, mode in ipairs { "triangles", "strip", "fan" } do
    report.converted[mode] = convert(ribbon(mode))
  end
  local ranged = ribbon "strip"
  ranged:setVertexMap { 9, 10, 41, 42, 81, 82, 119, 120 }
  ranged:setDrawRange(2, 5)
  report.converted.ranged = convert(ranged)

  local format =
    { { "VertexColor", "byte", 4 }, { "Wind", "float", 1 }, { "VertexPosition", "float", 4 } }
  local corners =
    { { 1, 1, 1, 1, 7, 2, 3, 4, 1 }, { 1, 1, 1, 1, 7, 5, 3, 4, 1 }, { 1, 1, 1, 1, 7, 2, 9, 6, 1 } }
  report.bounds = box_of(glue.mesh(graphics.newMesh(format, corners), { side = "both" }))
  report.flat_bounds = box_of(glue.mesh(graphics.newMesh { { 1, 2, 9, 9 }, { 5, 2 }, { 1, 7 } }))

  local mesh, scene = ribbon "strip", cull.Scene.new()
  scene:add(1, glue.mesh(mesh))
  local function through(plane)
    return hash(function()
      glue.draw(mesh, select(2, scene:cull_mesh(1, cull.Frustum.from_planes { plane })))
    end)
  end
  report.pictures =
    { whole = picture_of(mesh), all = through { 1, 0, 0, 0 }, half = through { 1, 0, 0, -80 } }
  report.ranges = { unset = { mesh:getDrawRange() } }
  mesh:setDrawRange(4, 6)
  through { 1, 0, 0, 0 }
  report.ranges.set = { mesh:getDrawRange() }

  local unplaced = graphics.newMesh({ { "Wind", "float", 1 } }, 3)
  report.errors = {
    no_mesh = select(2, pcall(glue.mesh, scene)),
    points = select(2, pcall(glue.mesh, graphics.newMesh(3, "points"))),
    no_position = select(2, pcall(glue.mesh, unplaced)),
    side = select(2, pcall(glue.mesh, mesh, { side = "top" })),
    count = select(2, pcall(glue.draw, mesh, 3, {})),
  }
  return report
end

local function walk(path)
  local level, frames, canvas = Level.load(path), {}, graphics.newCanvas(320, 180)
  local views = loadfile((path:gsub("glb$", "views.lua")))
  for i = 1, 4 do
    local shot = views and views()[9 * i]
    local camera = shot
        and Camera.new(shot.position, atan2(shot.direction[1], -shot.direction[3]), 0, 0.1)
      or Camera.new(level.start.position, 1.5 * i, -0.2, 0.1)
    frames[i] = {}
    for name, is_culled in pairs { on = true, off = false } do
      local counts
      local picture = Flight.hash(canvas, function()
        counts = level:draw(camera, is_culled)
      end)
      frames[i][name] = { hash = picture, triangles = counts.triangles, draws = counts.draws }
    end
  end
  return frames
end

-- The example itself: what it prints over its picture.
local function run_example(path)
  require "examples.love.level.main"
  local printed = {}
  function love.graphics.print(text) -- luacheck: ignore 122
    printed[#printed + 1] = text
  end
  love.load { path }
  for _ = 1, 3 do
    printed = {}
    love.update(0.01)
    hash(love.draw)
  end
  return table.concat(printed, "\n")
end

function love.run()
  local paths, report = { unpack(arg, 2) }, observe_glue()
  report.walks = {}
  for i, path in ipairs(paths) do
    report.walks[i] = walk(path)
  end
  report.shown = run_example(paths[1])
  print(json.encode(report))
  return function()
    return 0
  end
end
