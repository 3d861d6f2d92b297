# A program with cull linked in. From the checkout's root:
#
#   cmake -S examples/host -B .build/host -DCMAKE_BUILD_TYPE=Release
#   cmake --build .build/host
#   .build/host/host examples/host/game.lua
cmake_minimum_required(VERSION 3.18)
project(host LANGUAGES C)

find_package(Lua REQUIRED) # sets LUA_INCLUDE_DIR, which cull reads
add_subdirectory(../.. cull)

add_executable(host main.c)
target_include_directories(host PRIVATE ${LUA_INCLUDE_DIR})
target_link_libraries(host PRIVATE cull::static ${LUA_LIBRARIES})

install(TARGETS host)
