-- What Lua 5.4 and LuaJIT have in common, and the names that code may test for.
std = "min"
read_globals = { "jit", "unpack", table = { fields = { "unpack" } } }
max_line_length = 100
include_files = { "**/*.lua", "**/*.rockspec", ".busted", ".luacheckrc" }
exclude_files = { ".build", "build.luarocks" }

files["spec"] = { std = "+busted" }
files["spec/love"] = { std = "+love" }
files["lua/cull/love.lua"] = { std = "+love" }
files[".ci/hosts"] = { std = "+love" }
files["examples/love"] = { std = "+love" }
-- Declarations for editors: their functions have no body, and an annotation cannot be wrapped.
files["lua/cull/types"] = { unused = false, max_comment_line_length = false }
