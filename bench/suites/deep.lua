-- Sprites whose boxes are long on one axis, against the same sprites with thin boxes.
local agreement = require "bench.support.agreement"
local harness = require "bench.support.harness"
local random = require "bench.support.random"
local report = require "bench.support.report"
local sprites = require "bench.support.sprites"
local subjects = require "bench.support.subjects"

local COUNT, CAMERAS = 100000, 16

local list, path, between = sprites.scatter(COUNT), {}, random.new(9)
for i = 1, CAMERAS do
  path[i] = sprites.camera(random.in_disc(between, 0.8 * sprites.reach(COUNT)))
end

---@param name string
---@param depth number
---@return bench.Contender
local function culler(name, depth)
  local contender = subjects.into_buffer(sprites.scene(list, depth), path)
  contender.name = name
  return contender
end

report.section "A screenful of 100,000 sprites, into a Buffer"
local thin = culler("the same sprites 1 deep", 1)
for _, deep in ipairs { culler("20,000 deep", 20000), culler("infinitely deep", math.huge) } do
  for frame = 1, CAMERAS do
    local ours, theirs = deep.lists(frame)[1], thin.lists(frame)[1]
    assert(#theirs > 0 and #agreement.missing(theirs, ours) == 0, "depth lost a sprite")
    assert(#ours <= 1.01 * #theirs, "depth added sprites")
  end
  harness.time(CAMERAS, { deep, thin })
  report.cost(deep.name, deep, thin, { target = 3 })
end
