-- Reads what the specs check out of the manual's pages.
local dir = require "pl.dir"

local markdown = {}

-- The README, then the pages of docs/.
function markdown.pages()
  local pages = dir.getfiles("docs", "*.md")
  table.sort(pages)
  table.insert(pages, 1, "README.md")
  return pages
end

local function read_prose(page, line)
  local heading = line:match "^#+ (.*)"
  if heading then
    page.anchors[heading:lower():gsub("[^%w _-]", ""):gsub(" ", "-")] = true
  end
  for link in line:gsub("`[^`]*`", ""):gmatch "%]%(([^%s)]+)" do
    if not link:find "^%a+:" then
      page.links[#page.links + 1] = link
    end
  end
end

-- A page's Lua `snippets` ({line, code}), its relative `links`, and the set of its `anchors`.
function markdown.read(path)
  local page, number, block = { snippets = {}, links = {}, anchors = {} }, 0, nil
  for line in io.lines(path) do
    number = number + 1
    local language = line:match "^%s*```(.*)"
    if language and block then
      block = nil
    elseif language then
      block = { line = number + 1, code = "" }
      page.snippets[#page.snippets + 1] = language == "lua" and block or nil
    elseif block then
      block.code = block.code .. line .. "\n"
    else
      read_prose(page, line)
    end
  end
  return page
end

return markdown
