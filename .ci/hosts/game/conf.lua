function love.conf(settings)
  settings.window = false
  for _, module in ipairs { "audio", "graphics", "joystick", "sound", "window" } do
    settings.modules[module] = false
  end
end

function love.errorhandler(message)
  print(debug.traceback(message))
  os.exit(1)
end
