-- A walk through a level of your own. Start it with examples/love/run LEVEL.glb.
---@diagnostic disable: duplicate-set-field -- The village is another program.
local Camera = require "examples.love.camera"
local Level = require "examples.love.level.level"

local atan2 = rawget(math, "atan2") -- LuaJIT's

local METRES_A_SECOND, NEAR = 5, 0.1
local KEYS = "C  culling on or off     W A S D Q E  move     drag  look     Esc  quit"

local level ---@type walk.Level
local camera ---@type village.Camera
local is_culled = true

---The latest frame of each kind.
---@type table<boolean, { counts: walk.Counts?, seconds: number? }>
local frames = { [true] = {}, [false] = {} }

---@param arguments string[]
function love.load(arguments)
  local is_loaded, result = pcall(Level.load, arguments[1])
  if not is_loaded then
    io.stderr:write(tostring(result), "\n")
    os.exit(2)
  end
  level = result
  for _, note in ipairs(level.notes) do
    print(note)
  end
  local ahead = level.start.direction
  camera = Camera.new(level.start.position, atan2(ahead[1], -ahead[3]), 0, NEAR)
end

local drawn_culled ---@type boolean?

---@param seconds number
function love.update(seconds)
  if drawn_culled ~= nil then
    local frame = frames[drawn_culled]
    frame.seconds = frame.seconds and 0.9 * frame.seconds + 0.1 * seconds or seconds
  end
  camera:follow_keys(METRES_A_SECOND * seconds)
end

---@param is_on boolean
---@param top number
local function draw_row(is_on, top)
  local counts, seconds = frames[is_on].counts, frames[is_on].seconds
  local text = counts
    and seconds
    and ("%d triangles, %d draws, %.1f ms"):format(counts.triangles, counts.draws, 1000 * seconds)
  love.graphics.setColor(is_on == is_culled and { 1, 0.8, 0.4 } or { 0.72, 0.76, 0.85 })
  love.graphics.print(is_on and "Culling on" or "Culling off", 24, top)
  love.graphics.print(text or "", 110, top)
end

function love.draw()
  -- One frame is drawn the other way first, so that both rows have figures.
  drawn_culled = is_culled and frames[false].counts ~= nil
  frames[drawn_culled].counts = level:draw(camera, drawn_culled)
  love.graphics.setColor(0.04, 0.05, 0.1, 0.8)
  love.graphics.rectangle("fill", 14, 14, love.graphics.getFont():getWidth(KEYS) + 20, 72, 6)
  draw_row(true, 22)
  draw_row(false, 42)
  love.graphics.setColor(1, 1, 1)
  love.graphics.print(KEYS, 24, 62)
end

---@param right number
---@param down number
function love.mousemoved(_, _, right, down)
  camera:follow_mouse(right, down)
end

---@param key love.KeyConstant
function love.keypressed(key)
  if key == "c" then
    is_culled = not is_culled
  elseif key == "escape" then
    love.event.quit()
  end
end
