-- The clocks that busted takes from LuaSystem, for its report of how long the specs took.
return { gettime = os.time, monotime = os.clock }
