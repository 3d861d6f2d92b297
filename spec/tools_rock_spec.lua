describe("the rockspec of cull-tools", function()
  it("installs every file of lua/tools, where `require` and the report look for it", function()
    local rockspec, installed, present = {}, {}, {}
    assert(loadfile("rockspec/tools/cull-tools-scm-1.rockspec", "t", rockspec))()
    for name, path in pairs(rockspec.build.modules) do
      installed[path] = path == "lua/tools/" .. name:gsub("%.", "/") .. ".lua"
    end
    for name, path in pairs(rockspec.build.install.lua) do
      installed[path] = path:match "^lua/tools/(.*)/" == name:match("^(.*)%."):gsub("%.", "/")
    end
    installed[rockspec.build.install.bin.cull] = true
    local listing = assert(io.popen "find lua/tools -type f")
    for path in listing:lines() do
      present[path] = true
    end
    listing:close()
    assert.same(present, installed)
  end)
end)
