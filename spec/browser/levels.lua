-- Writes the levels and policies that report.test.mjs opens reports of, into the folder given.
local cull = require "cull"
local gltf = require "cull.gltf"

local folder = arg[1]

local function walk(frames, length)
  local cameras = {}
  for frame = 1, frames do
    local position = { 0, 0, -length * (frame - 1) / frames }
    cameras[frame] = cull.Frustum.perspective {
      position = position,
      fov = 1,
      aspect = 16 / 9,
      near = 0.1,
      far = 500,
    }
  end
  return cameras
end

local function box(x, y, z, half)
  return cull.Aabb.from_center({ x, y, z }, { half, half, half })
end

local small = cull.Scene.new()
small:add("</script><b>bold</b>", box(0, 0, -41, 3))
small:add("=1+1", box(-6, 0, -24, 2), { occluder = true })
small:add('<img src="x" onerror="alert(1)">', box(-10, 0, -40, 0.5))
small:add(("long"):rep(60), box(0, 0, 30, 1))
assert(gltf.save(folder .. "/<i>small.glb", small, walk(30, 10)))

local large, seed = cull.Scene.new(), 1
local function between(low, high)
  seed = seed * 16807 % 2147483647
  return low + (high - low) * seed / 2147483647
end
for item = 1, 30000 do
  local x, y, z = between(-150, 150), between(-20, 20), between(-300, 20)
  large:add("rock " .. item, box(x, y, z, between(0.2, 1.5)), { occluder = true })
end
assert(gltf.save(folder .. "/large.glb", large, walk(150, 100)))

local file = assert(io.open(folder .. "/policies.lua", "w"))
file:write [[
return {
  { name = "<u>near</u>", far = 30 },
  { name = "walls", view = { occlusion = true } },
  { name = "all" },
}]]
file:close()
