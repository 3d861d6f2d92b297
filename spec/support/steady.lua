-- Checks that a loop of differing frames makes no garbage once its tables have grown.
local compat = require "spec.support.compat"
local expect = require "spec.support.expect"

local steady = {}

function steady.expect_no_garbage(frame)
  local bytes = compat.bytes_allocated(function()
    for number = 1, 6 do
      frame(number)
    end
  end)
  expect.that(bytes == 0, "%g bytes were allocated", bytes)
end

return steady
