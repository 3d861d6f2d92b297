-- What a draw budget, a sort and a policy in Lua add to a view.
local cull = require "cull"
local harness = require "bench.support.harness"
local open_world = require "bench.support.open_world"
local report = require "bench.support.report"
local scenes = require "bench.support.scenes"
local subjects = require "bench.support.subjects"

local BUDGET = 200
local LARGEST = { sort = "size", max_count = BUDGET }

local world = open_world.main()
local scene, trial = scenes.of(world), open_world.trials(world)[2]

---@param items integer[]
---@param camera cull.Frustum
---@return number[] sizes Ascending, in proportion to those on screen.
local function sizes_of(items, camera)
  local sizes, x, y, z = {}, camera:eye()
  for i, item in ipairs(items) do
    local radius = math.sqrt(world.ex[item] ^ 2 + world.ey[item] ^ 2 + world.ez[item] ^ 2)
    local dx, dy, dz = world.x[item] - x, world.y[item] - y, world.z[item] - z
    sizes[i] = math.min(radius / math.sqrt(dx * dx + dy * dy + dz * dz), 1)
  end
  table.sort(sizes)
  return sizes
end

---@param budgeted bench.Contender
---@param plain bench.Contender
local function check_largest(budgeted, plain)
  for frame, camera in ipairs(trial.cameras) do
    local kept = sizes_of(budgeted.lists(frame)[1], camera)
    local all = sizes_of(plain.lists(frame)[1], camera)
    assert(#kept == BUDGET, "the budget is not filled")
    assert(kept[1] >= 0.999 * all[#all - BUDGET + 1], "the budget left out a larger item")
  end
end

---@param into fun(name: string, view: cull.View, cameras: cull.Frustum[]): bench.Contender
---@param case string
---@param options cull.ViewOptions
---@param goals? bench.Goals
---@return bench.Contender subject
---@return bench.Contender plain
local function race(into, case, options, goals)
  local subject = into(case, cull.View.new(scene, options), trial.cameras)
  local plain = into("the same view without", cull.View.new(scene), trial.cameras)
  harness.time(#trial.cameras, { subject, plain })
  report.cost(case, subject, plain, goals)
  return subject, plain
end

---@param screen_size number
---@return boolean
local function policy(_, _, screen_size)
  return screen_size > 0
end

report.section "A wide view of 100,000 objects, with one option more"
check_largest(
  race(
    subjects.view_into_table,
    "the 200 largest, into a table",
    LARGEST,
    { target = 1.5, aim = 1 }
  )
)
race(subjects.view_into_buffer, "the 200 largest, into a Buffer", LARGEST)
if not harness.QUICK then
  race(subjects.view_into_table, "sorted by distance, into a table", { sort = "near" })
  race(subjects.view_into_table, "exact, into a table", { exact = true })
  race(
    subjects.view_into_buffer,
    "exact, into a Buffer",
    { exact = true },
    { target = 2, aim = 1.3 }
  )
  race(subjects.view_into_buffer, "fade, into a Buffer", { fade = 0.1 })
  race(subjects.view_into_table, "a policy in Lua, into a table", { policy = policy })
end
