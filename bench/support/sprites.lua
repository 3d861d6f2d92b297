-- A 2D world, in pixels: square sprites in the plane z = 0.
local cull = require "cull"
local random = require "bench.support.random"

---@class bench.Sprite
---@field x number
---@field y number
---@field half number Of its side.
---@field dx number Its movement in a frame.
---@field dy number

local SPACING, TOP_SPEED = 58, 3

local sprites = {}

sprites.SCREEN_WIDTH, sprites.SCREEN_HEIGHT = 1920, 1080

---@param count integer
---@return number reach From the middle of the world to its edge.
function sprites.reach(count)
  return SPACING * math.sqrt(count) / 2
end

---@param count integer
---@return bench.Sprite[] sprites In random order, about 650 to a screen.
function sprites.scatter(count)
  local list, between, reach = {}, random.new(8), sprites.reach(count)
  for i = 1, count do
    local x, y, half = between(-reach, reach), between(-reach, reach), math.floor(between(8, 33))
    local dx, dy = random.in_disc(between, TOP_SPEED)
    list[i] = { x = x, y = y, half = half, dx = dx, dy = dy }
  end
  return list
end

---@param list bench.Sprite[]
---@param depth number Of every sprite's box.
---@param index? "octree"|"flat"
---@return cull.Scene
function sprites.scene(list, depth, index)
  local scene, box = cull.Scene.new { index = index }, cull.Aabb.empty()
  for item, sprite in ipairs(list) do
    local half = sprite.half
    scene:add(item, box:set_from_min_max(-half, -half, -depth / 2, half, half, depth / 2))
    scene:set_position(item, sprite.x, sprite.y, 0)
  end
  return scene
end

---@param x number The middle of the screen.
---@param y number
---@return cull.Frustum
function sprites.camera(x, y)
  return cull.Frustum.orthographic {
    position = { x, y, 10 },
    width = sprites.SCREEN_WIDTH,
    height = sprites.SCREEN_HEIGHT,
    near = 1,
    far = 20,
  }
end

return sprites
