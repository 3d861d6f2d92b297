local manual = require "spec.support.manual"
local markdown = require "spec.support.markdown"

local pages = markdown.pages()

describe("the manual", function()
  it("has pages with snippets and links to check", function()
    local guide = markdown.read "docs/guide.md"
    assert.is_true(#pages > 5 and #guide.snippets > 5 and #guide.links > 5)
  end)

  for _, path in ipairs(pages) do
    local page = markdown.read(path)

    if #page.snippets > 0 then
      it(path .. " has snippets that work", function()
        manual.try_snippets(path)
      end)
    end

    if #page.links > 0 then
      it(path .. " has links that lead somewhere", function()
        manual.follow_links(path)
      end)
    end
  end
end)
