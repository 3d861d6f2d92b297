-- `luarocks test`: runs spec/run on the interpreter that is running this.

local function quoted(text)
  return "'" .. text:gsub("'", [['\'']]) .. "'"
end

local first = 0
while arg[first - 1] do
  first = first - 1
end

local command = { "LUA=" .. quoted(arg[first]), "spec/run" }
for _, argument in ipairs(arg) do
  command[#command + 1] = quoted(argument)
end
local status = os.execute(table.concat(command, " "))
os.exit((status == true or status == 0) and 0 or 1)
