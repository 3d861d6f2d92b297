-- Lamps in a level: what a renderer's occlusion saves and costs, and what `receivers` costs.
local agreement = require "bench.support.agreement"
local cull = require "cull"
local harness = require "bench.support.harness"
local levels = require "bench.support.levels"
local report = require "bench.support.report"

local LEVEL, LAMPS, RANGE, CROWD = "czest2ctf", 32, 30, 1000

---@param level bench.Level
---@param count integer
---@return cull.Light[] lamps At the level's first cameras, and then a little above those.
local function lamps_in(level, count)
  local lamps = {}
  for i = 1, count do
    local at = level.shots[(i - 1) % LAMPS + 1].position
    lamps[i] = cull.Light.omni {
      position = { at[1], at[2] + math.floor((i - 1) / LAMPS) / 100, at[3] },
      range = RANGE,
    }
  end
  return lamps
end

---@param name string
---@param shadows cull.ShadowRenderer
---@param lamps cull.Light[]
---@param prepare? fun(frame: integer): cull.Frustum|cull.View? Untimed. It gives the camera.
---@return bench.Contender
local function culling(name, shadows, lamps, prepare)
  local camera
  local contender = {
    name = name,
    prepare = function(frame)
      camera = prepare and prepare(frame)
    end,
    run = function()
      for _, lamp in ipairs(lamps) do
        shadows:cull(lamp, camera)
      end
    end,
  }
  contender.prepare(1)
  contender.run() -- a lamp's first cull always draws
  return contender
end

---@param scene cull.Scene
---@param lamps cull.Light[]
local function report_casters(scene, lamps)
  local plain, occluding =
    cull.ShadowRenderer.new(scene), cull.ShadowRenderer.new(scene, { occlusion = true })
  local before, after = 0, 0
  for _, lamp in ipairs(lamps) do
    local all = plain:cull(lamp)
    for i, pass in ipairs(occluding:cull(lamp)) do
      assert(#agreement.missing(pass.casters, all[i].casters) == 0, "a caster was added")
      before, after = before + all[i].count, after + pass.count
    end
  end
  report.amount("casters a lamp, without occlusion", before / #lamps)
  report.amount("casters a lamp, with it", after / #lamps)
  report.saving("casters saved", 100 * (1 - after / before), { target = 65, aim = 80 })
end

---@param case string
---@param scene cull.Scene
---@param lamps cull.Light[]
---@param prepare? fun(frame: integer)
---@param goals? bench.Goals
local function report_occlusion(case, scene, lamps, prepare, goals)
  local plain = culling("no occlusion", cull.ShadowRenderer.new(scene), lamps, prepare)
  local occluding =
    culling("occlusion", cull.ShadowRenderer.new(scene, { occlusion = true }), lamps, prepare)
  harness.time(LAMPS, { occluding, plain })
  report.cost(case, occluding, plain, goals)
end

---@param level bench.Level
---@param scene cull.Scene
local function report_receivers(level, scene)
  local view, lamps = cull.View.new(scene, { occlusion = true }), lamps_in(level, LAMPS)
  local function contender(name, prepare)
    return culling(name, cull.ShadowRenderer.new(scene, { receivers = true }), lamps, prepare)
  end
  local by_frustum = contender("its frustum", function(frame)
    return level.cameras[frame]
  end)
  local by_view = contender("an occluding view", function(frame)
    view:cull(level.cameras[frame])
    return view
  end)
  harness.time(#level.cameras, { by_view, by_frustum })
  report.cost("receivers, for an occluding view", by_view, by_frustum, { target = 4, aim = 2 })
end

---@param level bench.Level
---@param scene cull.Scene
local function report_crowd(level, scene)
  local lamps = lamps_in(level, CROWD)
  local crowd =
    culling("1,000 still lamps", cull.ShadowRenderer.new(scene, { occlusion = true }), lamps)
  local plain = culling("no occlusion", cull.ShadowRenderer.new(scene), lamps)
  harness.time(2, { crowd, plain })
  report.cost("1,000 still lamps", crowd, plain)
end

report.section "32 lamps of range 30 in a level"
for _, level in ipairs(levels.load()) do
  if level.name == LEVEL then
    local scene, lamps = levels.scene(level, "chosen"), lamps_in(level, LAMPS)
    report_casters(scene, lamps)
    report_occlusion("all is still", scene, lamps, nil, { target = 1.5, aim = 1 })
    report_receivers(level, scene)
    report_crowd(level, scene)

    local walker = #scene + 1
    scene:add(walker, cull.Aabb.from_center({ 0, 0, 0 }, { 0.3, 0.9, 0.3 }))
    report_occlusion("someone walks from lamp to lamp", scene, lamps, function(frame)
      scene:set_position(walker, level.shots[frame].position)
    end, { target = 1.5, aim = 1 })
    report_occlusion("every lamp moves", scene, lamps, function(frame)
      for i, lamp in ipairs(lamps) do
        local at = level.shots[i].position
        lamp:set_position(at[1], at[2] + frame / 100, at[3])
      end
    end)
  end
end
