require "spec.love.conf"
