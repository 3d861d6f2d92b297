-- `string.pack` and `string.unpack`, which compat53 supplies before Lua 5.3.

---@type stringlib
local binary = rawget(string, "pack") and string or require "compat53.string"

return binary
