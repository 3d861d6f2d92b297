require "examples.love.conf"

local configure_example = love.conf

function love.conf(config)
  configure_example(config)
  config.window.width, config.window.height, config.window.msaa = 480, 270, 0
end

-- LÖVE's own handler would wait for a key.
function love.errorhandler(message)
  io.stderr:write(debug.traceback(tostring(message)), "\n")
  os.exit(1)
end
