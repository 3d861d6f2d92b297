// The least of a game engine: it owns a Lua state, gives it cull, and runs a script.
#include <cull.h>
#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 2) {
        (void)fputs("usage: host SCRIPT.lua\n", stderr);
        return EXIT_FAILURE;
    }
    lua_State *L = luaL_newstate();
    if (!L) {
        (void)fputs("host: not enough memory\n", stderr);
        return EXIT_FAILURE;
    }
    luaL_openlibs(L);
    cull_preload(L);

    int failed = luaL_dofile(L, argv[1]);
    if (failed) {
        const char *message = lua_tostring(L, -1);
        (void)fprintf(stderr, "host: %s\n", message ? message : "the script failed");
    }
    lua_close(L);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
