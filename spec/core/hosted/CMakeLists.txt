# Programs that host Lua 5.4 and load the module. They are built only where its library is found.
file(STRINGS ${LUA_INCLUDE_DIR}/lua.h is_lua_5_4 REGEX "define LUA_VERSION_NUM[ \t]+504")
find_library(CULL_HOST_LUA NAMES lua5.4 lua-5.4 lua54)
find_package(Threads)
if(NOT (is_lua_5_4 AND CULL_HOST_LUA AND CMAKE_USE_PTHREADS_INIT))
  return()
endif()

set(lua_path ${PROJECT_SOURCE_DIR}/lua/?.lua ${PROJECT_SOURCE_DIR}/lua/?/init.lua
             ${PROJECT_SOURCE_DIR}/spec/core/?.lua)
list(JOIN lua_path "\\;" lua_path)

foreach(name lua_memory threads)
  add_executable(${name}_test ${name}_test.c)
  target_link_libraries(${name}_test PRIVATE cull_test_support ${CULL_HOST_LUA} Threads::Threads)
  add_dependencies(${name}_test cull_module)
  add_test(NAME ${name} COMMAND ${name}_test ${CMAKE_CURRENT_SOURCE_DIR}/${name}.lua)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT
                       "LUA_PATH=${lua_path};LUA_CPATH=${PROJECT_BINARY_DIR}/?.so")
endforeach()
