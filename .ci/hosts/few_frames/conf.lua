function love.conf(settings)
  settings.window.width, settings.window.height, settings.window.depth = 320, 180, 24
  settings.modules.audio, settings.modules.sound = false, false
end
