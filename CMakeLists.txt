cmake_minimum_required(VERSION 3.18)
project(cull LANGUAGES C)

option(CULL_WERROR "Treat warnings as errors" OFF)
set(CULL_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" is_top_level)
if(is_top_level AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

find_path(CGLM_INCLUDE_DIR cglm/cglm.h)
if(NOT EXISTS "${CGLM_INCLUDE_DIR}/cglm/cglm.h")
  message(FATAL_ERROR "cull needs the headers of cglm. Install them (libcglm-dev on Debian and "
                      "Ubuntu), or set CGLM_INCLUDE_DIR to the folder that holds cglm/cglm.h.")
endif()

# A parent project says which Lua it links: a guess could compile against another one.
if(is_top_level)
  find_path(LUA_INCLUDE_DIR lua.h PATH_SUFFIXES lua5.4 lua54 lua-5.4)
endif()
if(NOT EXISTS "${LUA_INCLUDE_DIR}/lua.h")
  message(FATAL_ERROR "cull needs the headers of Lua 5.4, Lua 5.5 or LuaJIT. Set LUA_INCLUDE_DIR "
                      "to the folder that holds lua.h (from liblua5.4-dev on Debian and Ubuntu).")
endif()

# What every C file of the project is compiled with.
add_library(cull_options INTERFACE)
target_include_directories(cull_options INTERFACE src)
target_include_directories(cull_options SYSTEM INTERFACE ${LUA_INCLUDE_DIR} ${CGLM_INCLUDE_DIR})
if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  # Fast math, which a parent may have set, assumes away infinite bounds and the checks for NaN.
  # A fused multiply-add rounds differently, and the kernels must agree to the last bit.
  target_compile_options(cull_options INTERFACE -fno-fast-math -ffp-contract=off -fno-math-errno
                         -Wall -Wextra $<$<PLATFORM_ID:Linux>:-fno-plt>)
endif()
if(WIN32 AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
  # GCC spills AVX registers with aligned moves, to a stack that it cannot align on Windows.
  # Link-time optimization would run the assembler without this option.
  target_compile_options(cull_options INTERFACE -Wa,-muse-unaligned-vector-move -fno-lto)
endif()
if(CULL_WERROR)
  target_compile_options(cull_options INTERFACE -Werror)
endif()
if(CULL_SANITIZE)
  target_compile_definitions(cull_options INTERFACE CULL_ASSERTIONS)
  target_compile_options(cull_options INTERFACE -fsanitize=${CULL_SANITIZE} -fno-omit-frame-pointer)
  target_link_options(cull_options INTERFACE -fsanitize=${CULL_SANITIZE})
endif()
if(UNIX)
  target_link_libraries(cull_options INTERFACE m)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_UNITY_BUILD OFF) # each kernel's file defines the same names

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/core/*.c)
file(GLOB_RECURSE binding_sources CONFIGURE_DEPENDS src/binding/*.c)

# A parent project gets cull::static and nothing else: no module, no tests, no install rules.
add_subdirectory(src/static)
if(NOT is_top_level)
  return()
endif()

option(CULL_TESTS "Build the C tests" OFF)
set(CULL_LIBDIR lib/lua/5.4 CACHE STRING "Where to install the C module")
set(CULL_LUADIR share/lua/5.4 CACHE STRING "Where to install the Lua files")

add_library(cull_core STATIC ${core_sources})
target_link_libraries(cull_core PRIVATE cull_options)

add_library(cull_module MODULE ${binding_sources})
target_link_libraries(cull_module PRIVATE cull_core cull_options)
set_target_properties(cull_module PROPERTIES OUTPUT_NAME core PREFIX ""
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/cull)
if(APPLE)
  target_link_options(cull_module PRIVATE -undefined dynamic_lookup)
elseif(WIN32)
  if(NOT EXISTS "${LUA_LIBRARY}")
    message(FATAL_ERROR "On Windows a module links to the host's Lua. Set LUA_LIBRARY to the path "
                        "of its import library or DLL.")
  endif()
  target_link_libraries(cull_module PRIVATE ${LUA_LIBRARY})
  # Players' machines do not have GCC's runtime DLL.
  target_link_options(cull_module PRIVATE $<$<C_COMPILER_ID:GNU>:-static-libgcc>)
endif()

install(TARGETS cull_module LIBRARY DESTINATION ${CULL_LIBDIR}/cull)
install(DIRECTORY lua/cull DESTINATION ${CULL_LUADIR})

if(CULL_TESTS)
  target_compile_definitions(cull_options INTERFACE CULL_ASSERTIONS)
  enable_testing()
  add_subdirectory(spec/core)
endif()
