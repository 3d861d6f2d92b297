# cull::static: the core, the binding and the Lua files in one archive. The host brings Lua.

# Writes the files of lua/cull as C arrays, and again whenever one of them changes.
function(cull_embed_lua output)
  set(root ${PROJECT_SOURCE_DIR}/lua)
  file(GLOB_RECURSE files RELATIVE ${root} CONFIGURE_DEPENDS ${root}/cull/*.lua)
  list(FILTER files EXCLUDE REGEX "^cull/types/") # annotations, for editors only
  set(arrays "")
  set(entries "")
  foreach(file IN LISTS files)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${root}/${file})
    file(READ ${root}/${file} bytes HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
    string(REPLACE "0x0a," "0x0a,\n" bytes "${bytes}")
    string(REGEX REPLACE "(/init)?\\.lua$" "" name ${file})
    string(REPLACE "/" "." name ${name})
    string(MAKE_C_IDENTIFIER ${file} array)
    string(APPEND arrays "static const unsigned char ${array}[] = {\n${bytes}0};\n")
    string(APPEND entries "{\"${name}\", \"@${file}\", (const char *)${array}},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${output} @ONLY
       CONTENT "@arrays@static const LuaModule LUA_MODULES[] = {\n@entries@};\n")
endfunction()

cull_embed_lua(${CMAKE_CURRENT_BINARY_DIR}/lua_modules.inc)

add_library(cull_static STATIC EXCLUDE_FROM_ALL open.c ${core_sources} ${binding_sources})
add_library(cull::static ALIAS cull_static)
target_compile_definitions(cull_static PRIVATE CULL_STATIC)
target_include_directories(cull_static PUBLIC include PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(cull_static PRIVATE cull_options)
