---@diagnostic disable: duplicate-set-field -- level/ is another program.
---@param config table
function love.conf(config)
  config.window.title = "cull"
  config.window.width, config.window.height = 1280, 720
  config.window.resizable = true
  config.window.depth = 24
  config.window.msaa = 4
  config.modules.audio, config.modules.sound = false, false
end
