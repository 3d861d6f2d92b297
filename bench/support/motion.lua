-- A tenth of a world's objects, each walking on in a straight line of its own.
local cull = require "cull"
local native = require "bench.support.native"
local random = require "bench.support.random"
local worlds = require "bench.support.worlds"

---@class bench.Motion
---@field items integer[] Those that move.
---@field buffer cull.Buffer Their positions or matrices in the current frame, as float32.
---@field velocity string What each frame adds to `buffer`.
---@field package world bench.World
---@field package frame integer
---@field package start string
---@field package stride integer
---@field package x_slot integer
local Motion = {}
Motion.__index = Motion

local motion = {}

---In world units a frame: 18 metres a second at 60 frames a second.
motion.TOP_SPEED = 0.3

---A sample is a second of play, because an index pays for movement in bursts. With no least time
---for a turn, all contenders go through the same frames.
---@type bench.Schedule
motion.SCHEDULE = { turn = 0, runs = 60 }

---@param stride integer
---@param x_slot integer
---@param between bench.Random
---@return number[]
local function random_velocity(stride, x_slot, between)
  local heading, speed = between(0, 2 * math.pi), between(0, motion.TOP_SPEED)
  local velocity = {}
  for slot = 1, stride do
    velocity[slot] = 0
  end
  velocity[x_slot], velocity[x_slot + 2] = speed * math.cos(heading), speed * math.sin(heading)
  return velocity
end

---@param world bench.World
---@param stride integer Numbers in a record.
---@param x_slot integer Where its position starts.
---@param record_of fun(world: bench.World, item: integer): number[]
---@return bench.Motion
local function new(world, stride, x_slot, record_of)
  local items, start, velocity, between = {}, {}, {}, random.new(4)
  for i = 1, math.floor(world.count / 10) do
    items[i] = 10 * i
    start[i] = native.pack("float32", record_of(world, items[i]))
    velocity[i] = native.pack("float32", random_velocity(stride, x_slot, between))
  end
  local self = { world = world, items = items, stride = stride, x_slot = x_slot, frame = 0 }
  self.start, self.velocity = table.concat(start), table.concat(velocity)
  self.buffer = cull.Buffer.from_string(self.start)
  return setmetatable(self, Motion)
end

---@param world bench.World
---@return bench.Motion
function motion.of_positions(world)
  return new(world, 3, 1, function(_, item)
    return { world.x[item], world.y[item], world.z[item] }
  end)
end

---@param world bench.World
---@return bench.Motion
function motion.of_matrices(world)
  return new(world, 16, 13, worlds.turned_matrix)
end

---@param frame? integer By default the next.
function Motion:advance(frame)
  self.frame = frame or self.frame + 1
  native.extrapolate(self.start, self.velocity, self.frame, self.buffer:pointer())
end

---@return number[] numbers What `buffer` holds.
function Motion:numbers()
  return native.unpack("float32", self.buffer:pointer(), #self.items * self.stride)
end

---@param first integer What the first object is called: 1 in a scene, 0 among instances.
---@return cull.Buffer
function Motion:item_buffer(first)
  local names = {}
  for i, item in ipairs(self.items) do
    names[i] = item - 1 + first
  end
  return cull.Buffer.from_string(native.pack("uint32", names))
end

---@return bench.World world As it stands in the current frame.
function Motion:snapshot()
  local world, numbers = worlds.copy(self.world), self:numbers()
  for i, item in ipairs(self.items) do
    local slot = (i - 1) * self.stride + self.x_slot
    world.x[item], world.z[item] = numbers[slot], numbers[slot + 2]
  end
  return world
end

---@param name string
---@param run fun() Applies `buffer`.
---@return bench.Contender contender Whose every run has a new frame to apply.
function Motion:contender(name, run)
  return {
    name = name,
    run = run,
    prepare = function()
      self:advance()
    end,
  }
end

return motion
