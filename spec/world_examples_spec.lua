-- The rows of numbers that an example prints under its headings.
local function rows_of(name)
  local rows = {}
  local function print(line)
    local a, b, c = line:match "^ *([%d.]+) +(%d+) +(%d+)$"
    rows[#rows + 1] = a and { tonumber(a), in_frustum = tonumber(b), kept = tonumber(c) }
  end
  local environment = setmetatable({ print = print }, { __index = _G })
  assert(loadfile("examples/" .. name .. ".lua", "t", environment))()
  return rows
end

describe("the example", function()
  it("hills hides most trees from the ground, and fewer from the air", function()
    local rows = rows_of "hills"
    assert.is_true(rows[1].kept > 0 and rows[1].kept < rows[1].in_frustum / 2)
    assert.is_true(rows[3].kept > rows[1].kept)
  end)

  it("caves keeps the chunks that its tunnel has reached", function()
    local rows = rows_of "caves"
    assert.equal(5, #rows)
    for _, row in ipairs(rows) do
      assert.equal(math.floor(row[1] / 16) + 1, row.kept)
      assert.is_true(row.in_frustum > 200)
    end
  end)
end)
