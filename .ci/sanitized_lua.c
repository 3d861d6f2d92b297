/* An interpreter to build with sanitizers: lua [-e CODE]... [SCRIPT or - [ARGUMENT...]]
 *
 * Preloading their runtime into the stock one is not enough. The module takes its memory from the
 * Lua state, and stock LuaJIT has an allocator of its own that AddressSanitizer cannot see into. */
#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *allocate(void *context, void *block, size_t old_size, size_t size) {
    (void)context;
    (void)old_size;
    if (size == 0) {
        free(block);
        return NULL;
    }
    return realloc(block, size);
}

static void set_arg(lua_State *L, int argc, char **argv, int script) {
    lua_newtable(L);
    for (int i = 0; i < argc; i++) {
        lua_pushstring(L, argv[i]);
        lua_rawseti(L, -2, i - script);
    }
    lua_setglobal(L, "arg");
}

// LeakSanitizer cannot follow LuaJIT's tagged pointers, so a state that is left open seems to leak.
static const char CLOSE_AT_EXIT[] =
    "local exit = os.exit function os.exit(code) exit(code, true) end";

static int run(lua_State *L, int argc, char **argv) {
    if (luaL_dostring(L, CLOSE_AT_EXIT)) {
        return EXIT_FAILURE;
    }
    int script = 1;
    while (script + 1 < argc && strcmp(argv[script], "-e") == 0) {
        script += 2;
    }
    set_arg(L, argc, argv, script < argc ? script : 0);
    for (int code = 2; code < script; code += 2) {
        if (luaL_loadbuffer(L, argv[code], strlen(argv[code]), "=(command line)") ||
            lua_pcall(L, 0, 0, 0)) {
            return EXIT_FAILURE;
        }
    }
    if (script < argc && luaL_dofile(L, strcmp(argv[script], "-") == 0 ? NULL : argv[script])) {
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}

int main(int argc, char **argv) {
    lua_State *L = lua_newstate(allocate, NULL);
    if (L == NULL) {
        return EXIT_FAILURE;
    }
    luaL_openlibs(L);
    int status = run(L, argc, argv);
    if (status != EXIT_SUCCESS) {
        (void)fprintf(stderr, "%s: %s\n", argv[0], luaL_optstring(L, -1, "failed"));
    }
    lua_close(L);
    return status;
}
