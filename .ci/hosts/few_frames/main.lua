-- Plays a few frames of the LÖVE example in the current folder.
function love.errorhandler(message)
  print(debug.traceback(message))
  os.exit(1)
end

require "examples.love.main"

function love.run()
  love.load {}
  for _ = 1, 3 do
    love.update(1 / 60)
    love.draw()
  end
  os.exit(0)
end
