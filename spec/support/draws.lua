-- Reads the draw ranges of instances and cells.
local expect = require "spec.support.expect"
local lists = require "spec.support.lists"

local draws = {}

-- The draw that each record falls in, by its position from 1. No record may be drawn twice.
function draws.by_record(ranges, count)
  local drawn, total = {}, 0
  for _, draw in ipairs(ranges) do
    expect.that(draw.count > 0, "an empty draw")
    for position = draw.first + 1, draw.first + draw.count do
      expect.that(not drawn[position], "record %d is drawn twice", position)
      drawn[position] = draw
    end
    total = total + draw.count
  end
  expect.that(total == count, "the draws hold %d records of %d", total, count)
  return drawn
end

-- {geometry, lod} for each instance drawn, given the index of each record.
function draws.by_instance(indices, count, ranges)
  local drawn, meshes = draws.by_record(ranges, count), {}
  for _, position in ipairs(lists.keys(drawn)) do
    meshes[indices[position]] = { drawn[position].geometry, drawn[position].lod }
  end
  return meshes
end

return draws
