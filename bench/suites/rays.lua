-- Single rays against a level's triangles, beside Embree called from Lua in the same way.
local embree = require "bench.peers.embree"
local harness = require "bench.support.harness"
local levels = require "bench.support.levels"
local random = require "bench.support.random"
local report = require "bench.support.report"

local RAYS_A_CAMERA = 100
local SHAPES = { shapes = true }
-- Embree works in float32, and its fast test lets a ray slip between triangles now and then.
local TOLERANCE, MAX_DISPUTED_SHARE = 1e-3, 0.002

---@param shot bench.Shot
---@param between bench.Random
---@return number[] ray An origin and a unit direction, through any point of the picture.
local function pick(shot, between)
  local u, v, d = between(-1, 1), between(-1, 1), {}
  for axis = 1, 3 do
    d[axis] = shot.direction[axis] + u * shot.right[axis] + v * shot.up[axis]
  end
  local eye, length = shot.position, math.sqrt(d[1] ^ 2 + d[2] ^ 2 + d[3] ^ 2)
  return { eye[1], eye[2], eye[3], d[1] / length, d[2] / length, d[3] / length }
end

---@param level bench.Level
---@return number[][] rays Each from another camera than the one before.
local function rays_of(level)
  local rays, between = {}, random.new(7)
  for _ = 1, RAYS_A_CAMERA do
    for _, shot in ipairs(level.shots) do
      rays[#rays + 1] = pick(shot, between)
    end
  end
  return rays
end

---@param name string
---@param caster cull.Scene|bench.Tracer
---@param rays number[][]
---@param query? table
---@return bench.Contender
---@return number[] distances Of the latest run, with -1 for a miss.
local function contender(name, caster, rays, query)
  local distances = {}
  local function run()
    for i = 1, #rays do
      local ray = rays[i]
      local _, distance = caster:raycast(ray[1], ray[2], ray[3], ray[4], ray[5], ray[6], query)
      distances[i] = distance or -1
    end
  end
  return { name = name, run = run, calls = #rays }, distances
end

---@param ours number[]
---@param theirs number[]
local function check_agreement(ours, theirs)
  local disputed, hits = 0, 0
  for i, distance in ipairs(ours) do
    disputed = disputed + (math.abs(distance - theirs[i]) > TOLERANCE * (2 + distance) and 1 or 0)
    hits = hits + (distance >= 0 and 1 or 0)
  end
  assert(hits > #ours / 2, "most rays hit nothing, so little was compared")
  assert(disputed <= MAX_DISPUTED_SHARE * #ours, disputed .. " rays end elsewhere for Embree")
end

report.section "One ray against all of a level's triangles"
for _, level in ipairs(levels.load()) do
  local rays = rays_of(level)
  local subject, ours = contender("scene:raycast", levels.scene(level, "none"), rays, SHAPES)
  local peer, theirs = contender("Embree rtcIntersect1", embree.tracer(level, "everything"), rays)
  harness.time(1, { subject, peer })
  check_agreement(ours, theirs)
  local headline = { "Game logic", "a ray among 1,000,000 triangles", "Embree" }
  local goals = { target = 2, aim = 1, headline = level.name == "castle" and headline or nil }
  report.cost(level.name, subject, peer, goals)
end
