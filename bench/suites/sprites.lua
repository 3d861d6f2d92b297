-- On LuaJIT: a 2D game in which everything moves, against a loop that tests rectangles.
local agreement = require "bench.support.agreement"
local cull = require "cull"
local ffi = require "ffi"
local harness = require "bench.support.harness"
local motion = require "bench.support.motion"
local native = require "bench.support.native"
local report = require "bench.support.report"
local sprites = require "bench.support.sprites"
local subjects = require "bench.support.subjects"

local COUNT = 20000
local HEADLINE = { "Game logic", "20,000 sprites, all moving", "a plain LuaJIT loop" }

local list = sprites.scatter(COUNT)
local camera = sprites.camera(0, 0)

---Writes every sprite's position for the next frame. A game pays for that with or without cull.
---@return fun() advance
---@return cull.Buffer positions
local function new_clock()
  local start, velocity = {}, {}
  for i, sprite in ipairs(list) do
    start[i] = native.pack("float32", { sprite.x, sprite.y, 0 })
    velocity[i] = native.pack("float32", { sprite.dx, sprite.dy, 0 })
  end
  local from, step, frame = table.concat(start), table.concat(velocity), 0
  local positions = cull.Buffer.from_string(from)
  return function()
    frame = frame + 1
    native.extrapolate(from, step, frame, positions:pointer())
  end,
    positions
end

---@param index "octree"|"flat"
---@return bench.Contender contender Its `run` returns the items.
local function scene_mover(index)
  local scene, out, advance, positions = sprites.scene(list, 1, index), {}, new_clock()
  local items = subjects.item_buffer(COUNT)
  return {
    name = index,
    prepare = advance,
    run = function()
      scene:set_positions(items, positions)
      return (scene:cull(camera, out))
    end,
  }
end

---@param own bench.Sprite[]
---@param out integer[]
---@return integer[]
local function on_screen(own, out)
  local right, top, count = sprites.SCREEN_WIDTH / 2, sprites.SCREEN_HEIGHT / 2, 0
  for i = 1, #own do
    local sprite = own[i]
    if math.abs(sprite.x) < right + sprite.half and math.abs(sprite.y) < top + sprite.half then
      count = count + 1
      out[count] = i
    end
  end
  for i = #out, count + 1, -1 do
    out[i] = nil
  end
  return out
end

---@return bench.Contender contender Its `run` returns the items.
local function plain_loop()
  local own, out, advance, positions = sprites.scatter(COUNT), {}, new_clock()
  local floats = ffi.cast("float *", positions:pointer())
  return {
    name = "a plain loop",
    prepare = function()
      advance()
      for i, sprite in ipairs(own) do
        sprite.x, sprite.y = floats[3 * i - 3], floats[3 * i - 2]
      end
    end,
    run = function()
      return on_screen(own, out)
    end,
  }
end

---@param subject bench.Contender
---@param peer bench.Contender
local function check_agreement(subject, peer)
  local ours, theirs = subject.run(1), peer.run(1)
  assert(#theirs > 0 and #agreement.missing(theirs, ours) == 0, "cull lost a sprite")
  assert(#ours <= #theirs + 1, "cull kept more than a sprite that touches the screen's edge")
end

report.section "LuaJIT: 20,000 sprites, all moved in bulk and culled into a table"
local flat, octree, loop = scene_mover "flat", scene_mover "octree", plain_loop()
harness.time(1, { flat, octree, loop }, motion.SCHEDULE)
local fastest = harness.fastest { flat, octree }
for _, subject in ipairs { flat, octree } do
  check_agreement(subject, loop)
  local goals = { target = 2, aim = 1, headline = HEADLINE }
  report.cost(subject.name, subject, loop, subject == fastest and goals or nil)
end

report.section "LuaJIT: 20,000 sprites that stand still, culled into a table"
local still = subjects.into_table(sprites.scene(list, 1), { camera })
local out = {}
local still_loop = {
  name = "a plain loop",
  run = function()
    return on_screen(list, out)
  end,
}
harness.time(1, { still, still_loop })
report.speed("octree", still, still_loop)
