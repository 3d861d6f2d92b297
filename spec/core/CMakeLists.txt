file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(cull_test_support STATIC ${support_sources})
target_include_directories(cull_test_support PUBLIC .)
target_link_libraries(cull_test_support PUBLIC cull_core cull_options)

# These need no Lua, no POSIX and no files, so they also run cross-compiled.
foreach(name churn depth_buffer draw_queue id_map memory mesh scene shape validator)
  add_executable(${name}_test ${name}_test.c)
  target_link_libraries(${name}_test PRIVATE cull_test_support)
  add_test(NAME ${name} COMMAND ${name}_test)
endforeach()

if(CULL_SANITIZE MATCHES "fuzzer-no-link")
  # Only the coverage of the core is worth steering by.
  set_source_files_properties(${support_sources} PROPERTIES COMPILE_OPTIONS
                              -fno-sanitize=fuzzer-no-link)
  add_executable(scene_fuzzer scene_fuzzer.c)
  target_link_libraries(scene_fuzzer PRIVATE cull_test_support -fsanitize=fuzzer)
endif()

if(UNIX AND NOT CMAKE_CROSSCOMPILING AND NOT CULL_SANITIZE MATCHES "fuzzer")
  add_subdirectory(hosted)
endif()
