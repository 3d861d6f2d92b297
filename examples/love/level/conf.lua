---@diagnostic disable: duplicate-set-field -- The village is another program.
require "examples.love.conf"

local configure_example = love.conf

---@param config table
function love.conf(config)
  configure_example(config)
  config.window.vsync = 0 -- or every frame would take as long as the screen does
end
