-- Ten thousand trees on a square kilometre, seen to 200 m, and three ways to send them to the GPU.
-- Run it with: examples/run examples/forest.lua
local cull = require "cull"

local TREES, SIDE, SIGHT, HEADINGS, DRAW_BUDGET = 10000, 1000, 200, 16, 50
local SPECIES = {
  { name = "pine", bounds = cull.Aabb.from_min_max({ -2, 0, -2 }, { 2, 14, 2 }) },
  { name = "birch", bounds = cull.Aabb.from_min_max({ -3, 0, -3 }, { 3, 9, 3 }) },
}

---@return cull.Instances
local function plant()
  local forest = cull.Instances.new({ SPECIES[1].bounds, SPECIES[2].bounds }, {
    margin = 0.5, -- how far the wind shader bends a tree
    extra = 1, -- one float for the shader: the wind's phase
  })
  math.randomseed(1)
  for _ = 1, TREES do
    local position = { SIDE * (math.random() - 0.5), 0, SIDE * (math.random() - 0.5) }
    forest:add(
      cull.mat4.trs(position),
      { geometry = math.random(#SPECIES), data = { math.random() } }
    )
  end
  return forest
end

---@param heading integer
---@return cull.Frustum
local function camera_at(heading)
  local angle = 2 * math.pi * heading / HEADINGS
  return cull.Frustum.perspective {
    position = { 200 * math.cos(angle), 2, 200 * math.sin(angle) },
    direction = { -math.sin(angle), 0, math.cos(angle) },
    fov = math.rad(60),
    aspect = 16 / 9,
    near = 0.5,
    far = SIGHT,
  }
end

---Prints what one way of drawing costs a frame, over a walk round the forest.
---@param name string
---@param frame fun(camera: cull.Frustum): trees: integer, draws: integer, bytes: integer
local function report(name, frame)
  local all_trees, most_draws, all_bytes = 0, 0, 0
  for heading = 1, HEADINGS do
    local trees, draws, bytes = frame(camera_at(heading))
    all_trees, most_draws, all_bytes =
      all_trees + trees, math.max(most_draws, draws), all_bytes + bytes
  end
  print(
    ("%-24s %11.0f %11d %15.0f"):format(
      name,
      all_trees / HEADINGS,
      most_draws,
      all_bytes / HEADINGS
    )
  )
end

local forest, buffer = plant(), cull.Buffer.new()
print(("%-24s %11s %11s %15s"):format("Each frame", "trees drawn", "most draws", "bytes uploaded"))

report("as one object", function(camera)
  local seen = camera:contains_aabb(forest:bounds()) and 1 or 0
  return seen * #forest, seen * #SPECIES, 0
end)

-- The survivors are packed for upload, with a draw for each species.
report("tree by tree", function(camera)
  local count, draws = forest:cull(camera, buffer)
  return count, #draws, buffer:size()
end)

-- Trees that never move are uploaded once, and each frame draws ranges of them.
local cells = forest:partition { max_draws = DRAW_BUDGET, camera = camera_at(1) }
cells:write(buffer)
report(("in cells of %.0f m"):format(cells:cell_size()), function(camera)
  local count, draws = cells:cull(camera)
  return count, #draws, 0
end)

print "\nThe draws of one frame, tree by tree:"
local _, draws = forest:cull(camera_at(1), buffer)
for _, draw in ipairs(draws) do
  print(("  %-5s  %3d records from %d"):format(SPECIES[draw.geometry].name, draw.count, draw.first))
end
