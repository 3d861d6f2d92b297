-- The octree against Bullet's tree and against plain Lua.
local bullet = require "bench.peers.bullet"
local harness = require "bench.support.harness"
local open_world = require "bench.support.open_world"
local plain_lua = require "bench.peers.plain_lua"
local report = require "bench.support.report"
local scenes = require "bench.support.scenes"
local subjects = require "bench.support.subjects"

local GROUP, BULLET, LUA = "Frustum culling, 100,000 boxes", "Bullet btDbvt", "tuned plain Lua"
local AGAINST_BULLET = {
  narrow = { target = 20, aim = 30, headline = { GROUP, "1% seen, into a Buffer", BULLET } },
  wide = { target = 50, aim = 100, headline = { GROUP, "20% seen, into a Buffer", BULLET } },
}
local AGAINST_LUA = {
  narrow = { target = 400, headline = { GROUP, "1% seen, into a table", LUA } },
  wide = { target = 30, headline = { GROUP, "20% seen, into a table", LUA } },
}

---@param setting bench.Setting
local function race_bullet(setting)
  local world = setting.make(setting.count)
  local scene, tree = scenes.of(world, "octree"), bullet.tree(world)
  for _, trial in ipairs(open_world.trials(world, setting.name)) do
    local octree = subjects.into_buffer(scene, trial.cameras)
    local peer = bullet.contender(tree, trial.frames)
    local seen = harness.race(trial.frames, { octree, peer }, setting.schedule)
    local goals = setting.is_main and AGAINST_BULLET[trial.lens.name] or nil
    report.speed(("%s (%.1f%%)"):format(trial.name, 100 * seen / world.count), octree, peer, goals)
  end
  scene:close()
end

---@param world bench.World
local function race_plain_lua(world)
  local scene = scenes.of(world, "octree")
  for _, trial in ipairs(open_world.trials(world)) do
    local octree = subjects.into_table(scene, trial.cameras)
    local peer = plain_lua.contender(trial.frames)
    harness.race(trial.frames, { octree, peer })
    report.speed(trial.name, octree, peer, AGAINST_LUA[trial.lens.name])
  end
end

report.section "Octree into a Buffer (with the share seen)"
for _, setting in ipairs(open_world.SETTINGS) do
  race_bullet(setting)
end
if not harness.QUICK then
  report.section "Octree into a Lua table"
  race_plain_lua(open_world.main())
end
