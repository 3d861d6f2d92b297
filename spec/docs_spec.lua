local cull = require "cull"
local gltf = require "cull.gltf"
local manual = require "spec.support.manual"
local markdown = require "spec.support.markdown"

local pages = markdown.pages()

describe("the manual", function()
  local level = os.tmpname()

  lazy_setup(function()
    local wall = cull.Mesh.new { { -9, 0, -5 }, { 9, 0, -5 }, { 0, 9, -5 } }
    assert(gltf.save(level, cull.Scene.new():add("wall", wall, { occluder = true })))
  end)

  lazy_teardown(function()
    os.remove(level)
  end)

  it("has pages with snippets and links to check", function()
    local guide = markdown.read "docs/guide.md"
    assert.is_true(#pages > 5 and #guide.snippets > 5 and #guide.links > 5)
  end)

  for _, path in ipairs(pages) do
    local page = markdown.read(path)

    if #page.snippets > 0 then
      it(path .. " has snippets that work", function()
        -- The README's program is given a level, and the guide's defines LÖVE's callbacks.
        manual.try_snippets(path, { arg = { level }, love = {} })
      end)
    end

    if #page.links > 0 then
      it(path .. " has links that lead somewhere", function()
        manual.follow_links(path)
      end)
    end
  end
end)
