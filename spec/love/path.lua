-- The frames of the flight. The van and the mill's sails move with `time`.
local function frame(time, position, yaw, pitch)
  return { time = time, position = position, yaw = yaw, pitch = pitch }
end

return {
  frame(0, { 3, 17, 46 }, -0.1, -0.15),
  -- The camera waits while the world moves, then nothing moves, then the camera creeps.
  frame(2, { 3, 17, 46 }, -0.1, -0.15),
  frame(2, { 3, 17, 46 }, -0.1, -0.15),
  frame(2, { 3.01, 17, 46 }, -0.1, -0.15),
  -- In the square, among shadows whose casters are out of view.
  frame(4, { 1, 2, 13 }, 0, -0.1),
  frame(5, { 1, 2, 13 }, 0.6, -0.3),
  frame(6, { -4, 3, 3 }, 1.3, -0.5),
  frame(7, { 6, 1.7, -3 }, -1.9, 0.1),
  frame(8, { 0, 9, 9 }, 0.3, -1.5),
  -- In the forest, with the lamps behind the camera, then along the sunlight.
  frame(9, { -30, 8, 30 }, -2.2, 0),
  frame(10, { 50, 14, -8 }, 1.2, -0.34),
  -- Back again, to maps that were not kept up meanwhile.
  frame(13, { -12, 6, -8 }, 2.1, -0.3),
  frame(15, { -70, 70, 90 }, 0.66, -0.55),
  -- Behind a house, which hides the square and most of the forest.
  frame(16, { 22, 2, 21 }, -0.9, 0.05),
}
