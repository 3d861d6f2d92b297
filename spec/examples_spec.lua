-- Runs the examples in this process, and reads what they print.

local function run(name, ...)
  local printed = {}
  local environment = setmetatable({
    arg = { ... },
    print = function(line)
      printed[#printed + 1] = line
    end,
  }, { __index = _G })
  assert(loadfile("examples/" .. name .. ".lua", "t", environment))()
  return table.concat(printed, "\n") .. "\n"
end

-- The numbers that a pattern captures.
local function numbers(output, pattern)
  local captures = { output:match(pattern) }
  assert.is_true(#captures > 0, pattern .. " is not in:\n" .. output)
  for index, capture in ipairs(captures) do
    captures[index] = assert(tonumber(capture))
  end
  return (table.unpack or unpack)(captures)
end

describe("the example", function()
  it("track tests few of its boxes, and finds the cars near the player", function()
    local output = run("track", "30000")
    local miles, props, cars = numbers(output, "(%d+) miles of track, (%d+) props, (%d+) cars")
    assert.same({ 36, 30000, 4000 }, { miles, props, cars })
    assert.is_true(numbers(output, "items in view +(%d+)") > 100)
    assert.is_true(numbers(output, "boxes tested +(%d+)") < props / 10)
    -- Cars are about 15 m apart, and 100 m reaches both ways.
    local near = numbers(output, "of the player: (%d+)")
    assert.is_true(near >= 5 and near <= 20)
  end)

  it("shadows draws less with receivers for the sun, and with changed for the lamps", function()
    local output = run "shadows"
    local function row(light, camera)
      return numbers(output, light .. " +" .. camera .. (" +(%d+)"):rep(4))
    end
    local all, receivers, changed = row("sun", "moving")
    assert.is_true(receivers > 0 and receivers < all / 2)
    assert.equal(all, changed)

    all, receivers = row("spot", "moving")
    assert.is_true(receivers > 0 and receivers < all)

    local both
    all, receivers, changed, both = row("lamps", "moving")
    assert.is_true(changed > 0 and changed < all / 10 and changed < receivers)
    assert.is_true(both > changed)
  end)

  it("fog_of_war shows the enemies that are both scouted and on screen", function()
    local lines = {
      "scout at -35: scout",
      "scout at -20: archer, scout",
      "scout at 0: catapult, knight, scout",
      "scout at 55: nothing",
      "knight: callback",
      "dragon: frustum\n",
    }
    assert.equal(table.concat(lines, "\n"), run "fog_of_war")
  end)

  it("sleeping_ai leaves awake exactly the guards that are on screen", function()
    local output = run "sleeping_ai"
    local woke, slept, on_screen = numbers(output, "(%d+) woke, (%d+) fell asleep, and (%d+)")
    assert.is_true(slept > 0 and on_screen > 0)
    assert.equal(on_screen, woke - slept)
    local thoughts, without_sleep = numbers(output, "thought (%d+) times instead of (%d+)")
    assert.is_true(thoughts > 0 and thoughts < without_sleep / 4)
  end)

  describe("portals", function()
    local function from(place)
      local pattern = place
        .. "\n +camera alone +([^\n]*)\n +through doorways *([^\n]*)\n +rooms culled +(%d+)"
      local alone, seen, rooms = run("portals"):match(pattern)
      return { seen, tonumber(rooms) }, alone
    end

    it("sees only what is in line with the doorways", function()
      local sight, alone = from "middle of the hall"
      assert.equal("bench, crown, desk, globe, gold, ladder", alone)
      assert.same({ "bench, desk, gold", 3 }, sight)
      assert.same({ "bench, globe", 2 }, (from "side of the hall"))
    end)

    it("sees the next room from a doorway that is nearer than `near`", function()
      assert.same({ "desk, globe, gold", 3 }, (from "library's doorway"))
    end)

    it("sees the next room's gate where it swings out, with the doorway out of sight", function()
      assert.same({ "gate", 1 }, (from "away from the door"))
    end)

    it("sees through 20 doorways in a row, and culls only the rooms that it sees", function()
      assert.same({ "statue", 21 }, (from "start of the gallery"))
      assert.same({ "", 2 }, (from "side of the gallery"))
    end)
  end)

  it("guard sees within the cone and over the crate, and not behind a wall or pillar", function()
    local rows = {}
    for line in run("guard"):gmatch "[^\n]+" do
      rows[#rows + 1] = line
    end
    local function at(x, z)
      return rows[#rows + z]:sub(25 + 2 * x, 25 + 2 * x)
    end
    assert.same({ "G", "#", "#", "=" }, { at(0, 0), at(-4, -8), at(1, -6), at(5, -8) })
    assert.same({ "!", "!", "!" }, { at(0, -15), at(-2, -4), at(7.5, -12) })
    local behind_the_wall, behind_the_pillar = at(-6, -12), at(2, -12)
    local beside_the_cone, too_far = at(6, -4), at(9, -15)
    assert.equal("....", behind_the_wall .. behind_the_pillar .. beside_the_cone .. too_far)
  end)
end)
