-- Occlusion in three levels: its time and what it keeps, against the release, and what it loses,
-- against Embree.
local agreement = require "bench.support.agreement"
local cull = require "cull"
local harness = require "bench.support.harness"
local levels = require "bench.support.levels"
local random = require "bench.support.random"
local release = require "bench.peers.release"
local report = require "bench.support.report"
local sightings = require "bench.support.sightings"
local subjects = require "bench.support.subjects"

local TIME = { target = 0.75, aim = 0.5 }
local KEPT_AIMS = { castle = 135, czest2ctf = 58, oa_thor = 150 }
local ROWS = harness.QUICK and { 720 } or { 720, 1080, 2160 }

---A view with default occlusion, and what it gives for each of a level's cameras.
---@class bench.Flight
---@field contender bench.Contender
---@field lists integer[][]
---@field kept number Means over the cameras.
---@field triangles number

---@param level bench.Level
---@param occluders "chosen"|"all"
---@param library fun(name: string): any The `require` that gave the level.
---@return bench.Flight
local function fly(level, occluders, library)
  local scene = library("bench.support.levels").scene(level, occluders)
  local view = library("cull").View.new(scene, { occlusion = true })
  local name, count = occluders .. " meshes as occluders", #level.cameras
  local contender = library("bench.support.subjects").view_into_buffer(name, view, level.cameras)
  local lists, kept, triangles = {}, 0, 0
  for number, camera in ipairs(level.cameras) do
    lists[number] = view:cull(camera)
    kept, triangles = kept + #lists[number] / count, triangles + view:stats().triangles / count
  end
  return { contender = contender, lists = lists, kept = kept, triangles = triangles }
end

---Raises unless our rays agree with the pictures that come with the level, but where they graze.
---@param level bench.Level
---@return number seen The mean number of items in one of those.
local function check_reference(level)
  local total, disputed = 0, 0
  for number, sighting in ipairs(sightings.of(level, 720)) do
    local given = {}
    for item in pairs(level.shots[number].seen) do
      given[#given + 1] = item
    end
    local unseen = agreement.missing(agreement.missing(given, sighting.seen), sighting.grazed)
    total, disputed = total + #given, disputed + #unseen + #agreement.missing(sighting.seen, given)
  end
  assert(disputed <= total / 100, ("%d of %d sightings are disputed"):format(disputed, total))
  return total / #level.shots
end

---@param flight bench.Flight
---@param pictures bench.Sighting[]
---@param kind "seen"|"grazed"
---@return integer
local function count_lost(flight, pictures, kind)
  local lost = 0
  for number, sighting in ipairs(pictures) do
    lost = lost + #agreement.missing(sighting[kind], flight.lists[number])
  end
  return lost
end

---@param level bench.Level
---@param ours bench.Flight
---@param released bench.Flight
local function report_losses(level, ours, released)
  for _, rows in ipairs(ROWS) do
    local pictures = sightings.of(level, rows)
    local case = ("%s: lost at %d rows, by all cameras"):format(level.name, rows)
    report.amount(case, count_lost(ours, pictures, "seen"), { target = 0 })
    report.note(
      "the release loses %d; through gaps within rounding, %d against its %d",
      count_lost(released, pictures, "seen"),
      count_lost(ours, pictures, "grazed"),
      count_lost(released, pictures, "grazed")
    )
  end
end

---@param level bench.Level
---@param ours bench.Flight
---@param released bench.Flight
local function race_release(level, ours, released)
  local name, in_frustum = level.name, 0
  local plain = subjects.into_buffer(levels.scene(level, "none"), level.cameras)
  for number in ipairs(level.cameras) do
    in_frustum = in_frustum + #plain.lists(number)[1] / #level.cameras
  end
  released.contender.name = "the release"
  harness.time(#level.cameras, { ours.contender, released.contender, plain })
  report.cost(name, ours.contender, released.contender, TIME)
  report.time(name .. ": the frustum alone", plain)
  report.amount(name .. ": in the frustum", in_frustum)
  report.amount(name .. ": kept", ours.kept, { target = released.kept, aim = KEPT_AIMS[name] })
  report.amount(name .. ": really seen", check_reference(level))
  report.amount(name .. ": triangles drawn", ours.triangles)
end

---More occluders hide more than the reference's rays knew of, so losses cannot be counted here.
---@param level bench.Level
---@param chosen bench.Flight
local function race_every_mesh(level, chosen)
  local all, name = fly(level, "all", require), level.name .. ", every mesh marked"
  harness.time(#level.cameras, { all.contender, chosen.contender })
  report.cost(name, all.contender, chosen.contender, { target = 3 })
  report.amount(name .. ": kept", all.kept, { target = math.floor(1.1 * chosen.kept) })
  report.amount(name .. ": triangles drawn", all.triangles)
end

---Occluders that hide next to nothing, against the same scene with none marked.
---@param case string
---@param fill fun(scene: cull.Scene, occluder: boolean)
local function race_specks(case, fill)
  local cameras = { cull.Frustum.perspective { fov = 1, aspect = 16 / 9, near = 0.1, far = 500 } }
  local contenders = {}
  for i, is_marked in ipairs { true, false } do
    local scene = cull.Scene.new()
    fill(scene, is_marked)
    local view = cull.View.new(scene, { occlusion = true })
    contenders[i] = subjects.view_into_buffer(case, view, cameras)
  end
  harness.time(1, contenders)
  local extra = math.max(contenders[1].seconds - contenders[2].seconds, 0)
  report.duration(case, extra, { target = 0.005, aim = 0.002 })
end

report.section "A view with occlusion, into a Buffer: means over 48 cameras"
local released_require = release.copy("released").require
local today_levels = levels.load()
local released_levels = #today_levels > 0 and released_require("bench.support.levels").load() or {}
for i, level in ipairs(today_levels) do
  local ours = fly(level, "chosen", require)
  local released = fly(released_levels[i], "chosen", released_require)
  race_release(level, ours, released)
  report_losses(level, ours, released)
  if level.name == "castle" then
    race_every_mesh(level, ours)
  end
end

report.section "What 100,000 useless occluders add to a cull"
race_specks("tiny boxes", function(scene, occluder)
  local between, box = random.new(11), cull.Aabb.empty()
  for item = 1, 100000 do
    local depth = between(20, 200)
    local x, y = between(-0.9, 0.9) * depth, between(-0.5, 0.5) * depth
    scene:add(item, box:set_from_center(x, y, -depth, 0.01, 0.01, 0.01), { occluder = occluder })
  end
end)
race_specks("one triangle, over and over", function(scene, occluder)
  local indices = {}
  for i = 1, 300000 do
    indices[i] = (i - 1) % 3 + 1
  end
  local mesh = cull.Mesh.new({ -5, -3, -10, 5, -3, -10, 0, 4, -10 }, indices)
  scene:add(1, mesh, { occluder = occluder })
end)
