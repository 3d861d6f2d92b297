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
local RIGHT, TOP = sprites.SCREEN_WIDTH / 2, sprites.SCREEN_HEIGHT / 2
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

---The sprites are kept in arrays, which LuaJIT reads several times as fast as a table for each.
---@return bench.Contender contender Its `run` returns the items.
local function plain_loop()
  local xs, ys, halves, out, advance, positions = {}, {}, {}, {}, new_clock()
  local floats = ffi.cast("float *", positions:pointer())
  for i, sprite in ipairs(list) do
    halves[i] = sprite.half
  end
  local function prepare()
    advance()
    for i = 1, COUNT do
      xs[i], ys[i] = floats[3 * i - 3], floats[3 * i - 2]
    end
  end
  local function run()
    local count, abs, max = 0, math.abs, math.max
    for i = 1, COUNT do
      if max(abs(xs[i]) - RIGHT, abs(ys[i]) - TOP) < halves[i] then
        count = count + 1
        out[count] = i
      end
    end
    for i = #out, count + 1, -1 do
      out[i] = nil
    end
    return out
  end
  return { name = "a plain loop", prepare = prepare, run = run }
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
local still_loop = plain_loop()
still_loop.prepare(1)
still_loop.prepare = nil
harness.time(1, { still, still_loop })
report.speed("octree, still", still, still_loop)
