-- How the module gets into a process, and out of it.
local child = require "spec.support.child"
local cull = require "cull"
local path = require "pl.path"
local utils = require "pl.utils"

describe("a finalizer that runs as the state closes", function()
  local FINALIZER = [[
    kept = require("spec.support.compat").with_finalizer(function()
      print("radius " .. cull.Sphere.new(0, 0, 0, 2.5):radius(), pcall(cull.Scene.new))
    end)
  ]]
  local REQUIRE = 'cull = require "cull" '

  for order, code in pairs { before = FINALIZER .. REQUIRE, after = REQUIRE .. FINALIZER } do
    it(("can call the library if it was made %s `require`"):format(order), function()
      local output, finished = child.run(code)
      assert.matches("^radius 2.5\ttrue", output)
      assert.is_true(finished)
    end)
  end
end)

describe("the field cull.debug", function()
  it("is the module of that name", function()
    assert.equal(require "cull.debug", cull.debug)
    assert.is_nil(cull.no_such_field)
  end)
end)

describe("the #folder, moved to vendor/cull,", function()
  local root

  -- Penlight's file functions need LuaFileSystem, which Lua 5.5 may lack.
  local function shell(command, ...)
    assert(utils.execute(command:format(...)))
  end

  lazy_setup(function()
    root = os.tmpname()
    os.remove(root)
    shell("mkdir -p %q && cp -R lua/cull %q", root .. "/vendor", root .. "/vendor")
  end)

  lazy_teardown(function()
    shell("rm -r %q", root)
  end)

  local function expect_works(cpath, name, first)
    local code = [[
      package.path, package.cpath = %q, %q
      require %q
      local cull, pictures = require %q, require %q
      assert(cull.debug == pictures)
      local scene = cull.Scene.new()
      scene:add("ball", cull.Sphere.new(0, 0, 0, 1))
      local camera = cull.Frustum.perspective { fov = 1, near = 1, far = 9 }
      io.write(pictures.svg({ scene = scene, camera = camera }):match "ball")
    ]]
    local lua_path = root .. "/?.lua;" .. root .. "/?/init.lua"
    local output = child.run(code:format(lua_path, cpath, first or name, name, name .. ".debug"))
    assert.equal("ball", output)
  end

  it("loads under that name, however it is spelt and whichever module is first", function()
    expect_works(package.cpath, "vendor.cull")
    expect_works(package.cpath, "vendor/cull")
    expect_works(package.cpath, "vendor.cull", "vendor.cull.debug")
  end)

  it("finds a C module that was moved with it", function()
    local core = assert(path.package_path "cull.core")
    shell("cp %q %q", core, root .. "/vendor/cull/core.so")
    expect_works(root .. "/?.so", "vendor.cull")
  end)
end)
