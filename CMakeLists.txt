cmake_minimum_required(VERSION 3.18)
project(cull LANGUAGES C)

option(CULL_WERROR "Treat warnings as errors" OFF)
set(CULL_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" is_top_level)
if(is_top_level AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

# Its headers suit every target, but some toolchains, Emscripten among them, look only in their own.
find_path(CGLM_INCLUDE_DIR cglm/cglm.h PATHS /usr/local/include /usr/include
          CMAKE_FIND_ROOT_PATH_BOTH)
if(NOT EXISTS "${CGLM_INCLUDE_DIR}/cglm/cglm.h")
  message(FATAL_ERROR "cull needs the headers of cglm. Install them (libcglm-dev on Debian and "
                      "Ubuntu), or set CGLM_INCLUDE_DIR to the folder that holds cglm/cglm.h.")
endif()

set(cglm_headers ${CGLM_INCLUDE_DIR})
if(CMAKE_CROSSCOMPILING)
  # cglm alone: the C library beside it is this machine's, not the target's.
  set(cglm_headers ${PROJECT_BINARY_DIR}/include)
  file(COPY ${CGLM_INCLUDE_DIR}/cglm/ DESTINATION ${cglm_headers}/cglm)
endif()

# A parent project says which Lua it links: a guess could compile against another one.
if(is_top_level)
  find_path(LUA_INCLUDE_DIR lua.h PATH_SUFFIXES lua5.4 lua54 lua-5.4)
endif()
if(NOT EXISTS "${LUA_INCLUDE_DIR}/lua.h")
  message(FATAL_ERROR "cull needs the headers of Lua 5.1 to 5.5 or LuaJIT. Set LUA_INCLUDE_DIR "
                      "to the folder that holds lua.h (from liblua5.4-dev on Debian and Ubuntu).")
endif()

# What every C file of the project is compiled with.
add_library(cull_options INTERFACE)
target_include_directories(cull_options INTERFACE src)
target_include_directories(cull_options SYSTEM INTERFACE ${LUA_INCLUDE_DIR} ${cglm_headers})

# Fast math, which a parent may have set, assumes away infinite bounds and the checks for NaN.
# A fused multiply-add rounds differently, and the kernels must agree to the last bit.
set(exact_floats -fno-fast-math -ffp-contract=off -fno-math-errno)
if(MSVC)
  target_compile_definitions(cull_options INTERFACE _CRT_SECURE_NO_WARNINGS)
  list(TRANSFORM exact_floats PREPEND /clang:) # clang-cl ignores GCC's flags unless told so
  target_compile_options(cull_options INTERFACE /fp:precise
                         "$<$<C_COMPILER_ID:Clang>:${exact_floats};/W4>")
elseif(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  target_compile_options(cull_options INTERFACE ${exact_floats} -Wall -Wextra
                         $<$<PLATFORM_ID:Linux>:-fno-plt>)
  if(CMAKE_SIZEOF_VOID_P EQUAL 4)
    include(CheckSymbolExists)
    check_symbol_exists(__i386__ "" CULL_TARGETS_X87)
    # x87 keeps more bits than a float has, until a value happens to be stored.
    target_compile_options(cull_options INTERFACE
                           "$<$<BOOL:${CULL_TARGETS_X87}>:-msse2;-mfpmath=sse>")
  endif()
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
  target_link_libraries(cull_options INTERFACE m ${CMAKE_DL_LIBS})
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

# As paths, so that CMake takes a relative one from where it was run.
set(CULL_LIBDIR "" CACHE PATH "Where to install the C module, if not in PREFIX/lib/lua/VERSION")
set(CULL_LUADIR "" CACHE PATH "Where to install the Lua files, if not in PREFIX/share/lua/VERSION")
set(CULL_DOCDIR "" CACHE PATH "Where to install the licence and the manual, if at all")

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

function(cull_destination result chosen standard)
  file(STRINGS ${LUA_INCLUDE_DIR}/lua.h version REGEX "define LUA_VERSION_(NUM|MINOR_N)[ \t]+[0-9]")
  string(REGEX MATCH "[0-9]$" minor "${version}")
  string(REPLACE "\\" "/" chosen "${chosen}")
  if(NOT chosen)
    set(chosen ${standard}/lua/5.${minor})
  endif()
  set(${result} "${chosen}" PARENT_SCOPE)
endfunction()

cull_destination(module_folder "${CULL_LIBDIR}" lib)
cull_destination(lua_folder "${CULL_LUADIR}" share)
install(TARGETS cull_module LIBRARY DESTINATION "${module_folder}/cull")
install(DIRECTORY lua/cull DESTINATION "${lua_folder}")
if(CULL_DOCDIR)
  # With all that the manual links to, laid out as it is here.
  string(REPLACE "\\" "/" doc_folder "${CULL_DOCDIR}")
  install(FILES CHANGELOG.md LICENSE README.md DESTINATION "${doc_folder}")
  install(DIRECTORY docs examples DESTINATION "${doc_folder}" USE_SOURCE_PERMISSIONS)
endif()

if(CULL_TESTS)
  target_compile_definitions(cull_options INTERFACE CULL_ASSERTIONS)
  enable_testing()
  add_subdirectory(spec/core)
endif()
