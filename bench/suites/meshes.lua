-- Making a mesh, from ten thousand triangles to ten million.
local cull = require "cull"
local harness = require "bench.support.harness"
local native = require "bench.support.native"
local report = require "bench.support.report"

local move = rawget(table, "move")

---A rolling sheet, which nothing can be merged in.
---@param side integer Cells along each edge, of two triangles each.
---@return cull.Buffer vertices, cull.Buffer indices
local function sheet(side)
  local vertices, indices = {}, {}
  for z = 0, side do
    local points, corners = {}, {}
    for x = 0, side do
      move({ x, 9 * math.sin(x / 7) * math.cos(z / 5), z }, 1, 3, 3 * x + 1, points)
      if x < side and z < side then
        local a, c = z * (side + 1) + x, (z + 1) * (side + 1) + x
        move({ a, c, c + 1, a, c + 1, a + 1 }, 1, 6, 6 * x + 1, corners)
      end
    end
    vertices[z + 1], indices[z + 1] = native.pack("float32", points), native.pack("uint32", corners)
  end
  local from_string = cull.Buffer.from_string
  return from_string(table.concat(vertices)), from_string(table.concat(indices))
end

report.section "Mesh.new from Buffers: the time for each triangle"
local first
for _, side in ipairs(harness.QUICK and { 71, 707 } or { 71, 707, 2237 }) do
  local vertices, indices = sheet(side)
  local triangles, runs, started = 2 * side * side, math.ceil(2e5 / (side * side)), native.now()
  for _ = 1, runs do
    cull.Mesh.new(vertices, indices):close()
  end
  local each, case =
    (native.now() - started) / runs / triangles, report.count(triangles) .. " triangles"
  report.duration(case, each)
  first = first or each / math.log(triangles)
  report.times(case .. ": over n log n", each / math.log(triangles) / first, { target = 1.5 })
end
