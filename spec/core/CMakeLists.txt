file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(cull_test_support STATIC ${support_sources})
target_include_directories(cull_test_support PUBLIC .)
target_link_libraries(cull_test_support PUBLIC cull_core cull_options)

# These need no Lua, no POSIX and no files, so they also run cross-compiled.
foreach(name id_map)
  add_executable(${name}_test ${name}_test.c)
  target_link_libraries(${name}_test PRIVATE cull_test_support)
  add_test(NAME ${name} COMMAND ${name}_test)
endforeach()
