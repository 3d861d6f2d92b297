local command = require "spec.support.command"
local cull = require "cull"
local expect = require "spec.support.expect"
local fixtures = require "spec.support.fixtures"
local json = require "dkjson"
local sample = require "spec.support.gltf_sample"

-- Ten crates in a row that recedes, every other one on layer 2, and a wall that hides an eleventh.
local function street()
  local scene = cull.Scene.new()
  for i = 1, 10 do
    local place = fixtures.at(2.4 * i * (i % 2 - 0.5) + 1, i - 3, -7 * i - 0.5)
    scene:add(i, fixtures.cube(), { transform = place, layers = 1 + i % 2 })
  end
  scene:add(11, cull.Aabb.from_min_max({ -2, -5, -10.2 }, { 2, -2, -10 }), { occluder = true })
  return scene:add(12, fixtures.cube(0, -7, -20))
end

local function scores_of(policies, scene, ...)
  local path = command.folder(finally)
  local level = command.save(path "level.glb", scene or street())
  return command.scores(level, "--policies", path("policies.lua", policies), ...)
end

describe("the command cull", function()
  it("prints a table of its own policies, best first", function()
    local level = command.save(command.folder(finally) "street.glb", street())
    local status, output, complaints = command.run(level)
    assert.same({ 0, "" }, { status, complaints })
    assert.matches("^street.glb: 12 items, 144 triangles; 2 frames from its 2 cameras\n", output)
    assert.matches("\npolicy +items +triangles +draws +pixels lost +pop%-ins", output)
    assert.matches("\nocclusion +11 +132 +11 +0 +0 .*\nfrustum +12 +144 +12 +0 +0 ", output)
    assert.matches("\nfrustum .*\nocclusion, largest 1 +1 +12 ", output)
  end)

  it("gives the same as JSON, with every field", function()
    local rows = scores_of 'return { { name = "none", view = { layers = 0 } }, { name = "all" } }'
    assert.is_true(rows[1].microseconds >= 0 and rows[2].pixels_lost > 1000)
    rows[1].microseconds = nil
    local all =
      { name = "all", items = 12, triangles = 144, draws = 12, pixels_lost = 0, pop_ins = 0 }
    assert.same(all, rows[1])
  end)

  it("cannot be cheated by a far plane, by layers or by a setup", function()
    local rows = scores_of [[
      local function odd(item) return item <= 10 and item % 2 == 1 end
      local function each(change)
        return function(scene, names)
          for item in ipairs(names) do if odd(item) then change(scene, item) end end
        end
      end
      return {
        { name = "far", far = 32 },
        { name = "distance", view = { max_distance = 32 } },
        { name = "layers", view = { layers = 1 } },
        { name = "filter", view = { filter = function(item) return not odd(item) end } },
        { name = "hide", setup = each(function(s, item) s:set(item, { visible = false }) end) },
        { name = "remove", setup = each(function(scene, item) scene:remove(item) end) },
        { name = "move", setup = each(function(s, item) s:set_position(item, 0, 0, 9) end) },
        { name = "untouched" },
      }]]
    assert.is_true(rows.far.pixels_lost > 50 and rows.layers.pixels_lost > 500)
    assert.equal(rows.distance.pixels_lost, rows.far.pixels_lost)
    for _, name in ipairs { "filter", "hide", "remove", "move" } do
      assert.equal(rows.layers.pixels_lost, rows[name].pixels_lost, name)
    end
    assert.same({ 12, 0 }, { rows.untouched.items, rows.untouched.pixels_lost })
  end)

  it("scores a wall or a stand-in that only a setup has as a loss", function()
    local rows = scores_of [[
      local cull = require "cull"
      return {
        { name = "nothing", view = { layers = 0 } },
        { name = "wall", view = { occlusion = true }, setup = function(scene)
          scene:add_occluder("wall", cull.Aabb.from_center({ 0, 0, -3 }, { 9, 9, 0.1 }))
        end },
        { name = "stand-in", setup = function(scene, names)
          scene:add("speck", cull.Sphere.new(0, 0, -5, 0.01))
          scene:add_group("all", { proxy = "speck", proxy_distance = 1 })
          for item in ipairs(names) do scene:set(item, { group = "all" }); names[item] = nil end
        end },
        { name = "later", setup = function(_, names) assert(#names == 12) end },
      }]]
    assert.equal(rows.nothing.pixels_lost, rows.wall.pixels_lost)
    assert.equal(rows.nothing.pixels_lost, rows["stand-in"].pixels_lost)
  end)

  it("does not miss what a snapshot's own proxy stands in for", function()
    local scene = cull.Scene.new():add("sketch", fixtures.cube(0, 0, -20, 3), { occluder = true })
    scene:add_group("village", { proxy = "sketch", proxy_distance = 5 })
    scene:add("hut", fixtures.cube(0, 0, -20), { group = "village" })
    local rows = scores_of('return { { name = "a" }, { name = "b", far = 9 } }', scene)
    assert.same({ 1, 0 }, { rows.a.items, rows.a.pixels_lost })
    assert.is_true(rows.b.pixels_lost > 100 and rows.b.pixels_lost < 250) -- only the hut's
  end)

  it("counts a pop-in when something lost is drawn in the next frame", function()
    local scene = cull.Scene.new():add(1, fixtures.cube(0, 0, -20))
    local policies = 'return { { name = "near", view = { max_distance = 19 } } }'
    assert.equal(1, scores_of(policies, scene, "--frames", "6").near.pop_ins)
  end)

  it("draws a mesh by its parts, and finds the triangles that they lose", function()
    local corners = {}
    for i = 0, 255 do
      local x, z = i % 16 - 8, i < 128 and -20 or 20
      local y = math.floor(i / 16) % 8 - 4
      for _, corner in ipairs { { x, y, z }, { x + 1, y, z }, { x, y + 1, z } } do
        corners[#corners + 1] = corner
      end
    end
    local rows = scores_of(
      [[return {
        { name = "whole" }, { name = "parts", parts = true },
        { name = "short", parts = true, far = 9 }, { name = "whole, short", far = 9 },
        { name = "nothing", view = { layers = 0 } },
      }]],
      cull.Scene.new():add(1, cull.Mesh.new(corners))
    )
    assert.same(
      { 256, 128, 0 },
      { rows.whole.triangles, rows.parts.triangles, rows.short.triangles }
    )
    assert.same({ 0, 0 }, { rows.parts.pixels_lost, rows["whole, short"].pixels_lost })
    assert.is_true(rows.nothing.pixels_lost > 1000)
    assert.equal(rows.nothing.pixels_lost, rows.short.pixels_lost)
  end)

  it("draws and judges a batch instance by instance", function()
    local places = { { -2, 0, -10 }, { 2, 0, -10 }, { 0, 0, -40 }, { 0, 0, 40 } }
    local policies = 'return { { name = "all" }, { name = "near", view = { max_distance = 20 } } }'
    local rows = scores_of(policies, cull.Scene.new():add(1, fixtures.instances(places)))
    assert.same({ 3, 36, 1 }, { rows.all.items, rows.all.triangles, rows.all.draws })
    local alone = scores_of(policies, cull.Scene.new():add(1, fixtures.cube(0, 0, -40)))
    assert.is_true(alone.near.pixels_lost > 0)
    assert.same({ 2, alone.near.pixels_lost }, { rows.near.items, rows.near.pixels_lost })
  end)

  it("exits with 1 past --max-lost, after its table", function()
    local path = command.folder(finally)
    local level = command.save(path "level.glb", street())
    local policies = path("p.lua", 'return { { name = "short", far = 32 }, { name = "all" } }')
    local status, output, complaints = command.run(level, "--policies", policies, "--max-lost", "3")
    assert.equal(1, status)
    assert.matches("\nshort ", output)
    assert.matches('^cull: policy "short" loses [%d.]+ pixels a frame', complaints)
    assert.equal(0, (command.run(level, "--policies", policies, "--max-lost", "1e4")))
    path("p.lua", 'return { { name = "all" } }')
    assert.equal(0, (command.run(level, "--policies", policies, "--max-lost", "0")))
  end)

  it("has help with an example", function()
    local _, output = command.run "--help"
    assert.matches("^Usage: cull .*Example:\n +cull castle.glb", output)
  end)

  for _, name in ipairs { "</script><b>", "=1+1", "<!--<script>", "%1 /* data */ é" } do
    it("keeps the name " .. name .. " as text", function()
      local path = command.folder(finally)
      local level =
        command.save(path "level.glb", cull.Scene.new():add(name, fixtures.cube(0, 0, -9)))
      local policies = path("p.lua", ("return { { name = %q, far = 2 } }"):format(name))
      local _, output = command.run(level, "--policies", policies, "--report", path "report.html")
      local plain = name:gsub("%p", "%%%0")
      assert.matches("\n" .. plain .. "  .*  " .. plain .. "\n", output)
      assert.equal(name, command.scores(level, "--policies", policies)[1].name)
      local data = json.decode(command.read(path "report.html"):match 'id="data">([^<]*)</script>')
      assert.same({ name, name }, { data.policies[1].name, data.items[1][2] })
    end)
  end

  it("prints nothing that a terminal would obey, and only UTF-8", function()
    local path = command.folder(finally)
    local level = command.save(path "level.glb", street())
    local policies = path("p.lua", 'return { { name = "a\\27[2J\\n\\233" } }')
    assert.matches("\na%?%[2J %? ", (select(2, command.run(level, "--policies", policies))))
    assert.equal("a\27[2J\n?", command.scores(level, "--policies", policies)[1].name)
  end)

  describe("gives one line and status 2, and leaves an earlier report whole, for", function()
    local function refuses(what, words, arguments_in)
      it(what, function()
        local path = command.folder(finally)
        local report, level =
          path("report.html", "earlier"), command.save(path "level.glb", street())
        local snapshot = command.read(level)
        local status, output, complaints =
          command.run("--report", report, arguments_in(path, level))
        assert.same({ 2, "" }, { status, output })
        assert.matches("^cull: [^\n]*\n$", complaints)
        expect.that(complaints:find(words, 1, true), "%s lacks %s", complaints, words)
        assert.same({ "earlier", snapshot }, { command.read(report), (command.read(level)) })
        assert.equal(
          1,
          select(2, complaints:gsub(path("p.lua"), "")) + (words:find "p.lua" and 0 or 1)
        )
      end)
    end

    refuses("no level", "missing argument 'LEVEL'", function() end)
    refuses("a missing level", "no.glb: No such file", function(path)
      return path "no.glb"
    end)
    refuses("a bad level", "bad.gltf: the document has no scene", function(path)
      return path("bad.gltf", sample.document { scenes = false })
    end)
    refuses("a snapshot that is cut short", "cut.glb: the file is cut short", function(path, level)
      return path("cut.glb", command.read(level):sub(1, -9))
    end)
    refuses("an empty snapshot", "nothing to cull", function(path)
      return command.save(path "empty.glb", cull.Scene.new())
    end)
    refuses("a report in no folder", "No such file", function(path, level)
      return level, "--report", path "no/report.html"
    end)
    refuses("a report that is a folder", "is a folder", function(path, level)
      return level, "--report", path ""
    end)
    refuses("a report over the level", "would overwrite", function(_, level)
      return level, "--report", level
    end)
    for option, words in pairs {
      ["--fast"] = "unknown option '--fast'",
      ["--frames=0"] = "--frames is '0'",
      ["--frames=1.5"] = "a whole number",
      ["--frames=1e9"] = "from 1 to 10000",
      ["--max-lost=-1"] = "--max-lost is '-1'",
      ["--max-lost=few"] = "--max-lost is 'few'",
      ["--policies=no.lua"] = "no.lua",
    } do
      refuses(option, words, function(_, level)
        return level, option
      end)
    end
    for source, words in pairs {
      ["return {"] = "p.lua:1:",
      ['error "two\\nlines"'] = "p.lua:1: two lines",
      [""] = "p.lua: it returns nothing",
      ["return {}"] = "p.lua: it returns no policy",
      ['return { name = "a" }'] = "p.lua: it returns a table with the key name",
      ['return { { name = "a" }, nil, {} }'] = "p.lua: it returns a table with the key 3",
      ["return { { far = 3 } }"] = "p.lua: policy 1 has no name",
      ['return { { name = "a" }, { name = "a" } }'] = 'p.lua: policy 2 is the second called "a"',
      ['return { { name = "a", occlusion = true } }'] = "p.lua: policy 1 has the field occlusion",
      ['return { { name = "a", far = "3" } }'] = "p.lua: policy 1 has a string as its far",
      ['return { { name = "a", far = 0.01 } }'] = 'policy "a": far is 0.01',
      ['return { { name = "a", view = { oclusion = true } } }'] = 'policy "a": View.new',
      ['return { { name = "a", setup = function(s) s:remove(99) end } }'] = "p.lua:1: ",
      ['return { { name = "a", view = { filter = function() error "x" end } } }'] = "p.lua:1: x",
    } do
      refuses("the policies " .. source, words, function(path, level)
        return level, "--policies", path("p.lua", source)
      end)
    end
  end)
end)

describe("the command's progress", function()
  local function shown(has_terminal, seconds)
    local written, now, stderr = {}, 0, io.stderr
    local clock = stub(os, "clock", function()
      return now
    end)
    local execute = stub(os, "execute", has_terminal)
    rawset(io, "stderr", {
      write = function(_, ...)
        written[#written + 1] = table.concat { ... }
      end,
    })
    local progress = require("cull.tools.progress").new()
    now = seconds
    progress:show "frame 9"
    progress:clear()
    rawset(io, "stderr", stderr)
    clock:revert()
    execute:revert()
    return table.concat(written)
  end

  it("shows only on a terminal, only after a while, and is wiped at the end", function()
    assert.equal("\r\rframe 9\r       \r", shown(true, 2))
    assert.same({ "", "" }, { shown(true, 0.5), shown(false, 2) })
  end)
end)

describe("examples/run #external", function()
  local function run(arguments, folder)
    local line = 'root=$PWD; cd %s && "$root/examples/run" %s 2>&1; echo "$?"'
    local pipe = assert(io.popen(line:format(folder or ".", arguments)))
    local output, status = pipe:read("*a"):match("^(.-)(%d+)\n$")
    pipe:close()
    return output, tonumber(status)
  end

  it("flies through the town, where occlusion draws far less and loses nothing", function()
    local output, status = run "--frames 4"
    assert.equal(0, status, output)
    local occlusion = tonumber(output:match "\nocclusion +([%d.]+) +%S+ +%S+ +0 ")
    assert.is_true(2 * occlusion < tonumber(output:match "\nfrustum +([%d.]+)"))
    assert.matches("market stall 1", (command.read(output:match "Report: ([^\n]+)")))
  end)

  it("takes paths from the user's working directory", function()
    local path = command.folder(finally)
    command.save(path "mine.glb", street())
    assert.matches("mine.glb: 12 items", (run("--frames 1 mine.glb --report mine.html", path "")))
    assert.matches("^<!doctype html>", (command.read(path "mine.html")))
    assert.equal(2, select(2, run("theirs.glb", path "")))
  end)

  it("runs a script with the module and its arguments", function()
    local script =
      command.folder(finally)("a.lua", 'print(require("cull")._VERSION, ...) os.exit(3)')
    assert.same({ cull._VERSION .. "\ta b\tc\n", 3 }, { run(script .. " 'a b' c") })
  end)
end)
