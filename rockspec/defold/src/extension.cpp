// Gives a Defold game's scripts the global `cull`. Defold never reads package.preload.
//
// Its build server compiles every source file as C++, so cull.c comes ready compiled, in lib/.
#include <dmsdk/sdk.h>

extern "C" int luaopen_cull(lua_State *L);

// The library was compiled for MinGW. Microsoft's runtime has another name for the stack probe, and
// has vsnprintf only where a file uses the header's inline copy.
#ifdef _MSC_VER
#include <stdio.h>
#pragma comment(linker, "/alternatename:___chkstk_ms=__chkstk")
int (*cull_vsnprintf)(char *, size_t, const char *, va_list) = vsnprintf;
#endif

static dmExtension::Result initialize(dmExtension::Params *params) {
    lua_State *L = params->m_L;
    lua_pushcfunction(L, luaopen_cull);
    if (lua_pcall(L, 0, 1, 0) != 0) {
        dmLogError("%s", lua_tostring(L, -1));
        lua_pop(L, 1);
        return dmExtension::RESULT_INIT_ERROR;
    }
    lua_setglobal(L, "cull");
    return dmExtension::RESULT_OK;
}

static dmExtension::Result finalize(dmExtension::Params *) {
    return dmExtension::RESULT_OK;
}

// The first name is the one in ext.manifest.
DM_DECLARE_EXTENSION(CullExtension, "cull", 0, 0, initialize, 0, 0, finalize)
