require "examples.love.conf"
