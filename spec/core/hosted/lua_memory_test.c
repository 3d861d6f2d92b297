// Runs a script that can make the state's allocator fail, and checks that nothing leaks.
#include "hosted/host.h"

#include <stdint.h>

// starve(grants, lasting, f, ...) is pcall(f, ...), while the request after `grants` is refused
// and, if `lasting`, all that follow. It returns whether any was, then pcall's first two results.
static int starve(lua_State *L) {
    void *heap = NULL;
    lua_getallocf(L, &heap);
    heap_fail(heap, (size_t)luaL_checkinteger(L, 1), lua_toboolean(L, 2) ? SIZE_MAX : 1);
    int status = lua_pcall(L, lua_gettop(L) - 3, 1, 0);
    lua_pushboolean(L, heap_recover(heap));
    lua_pushboolean(L, status == LUA_OK);
    lua_pushvalue(L, -3);
    return 3;
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    Heap heap = {0};
    lua_State *L = host_open(&heap);
    lua_register(L, "starve", starve);
    host_run(L, argv[1]);
    lua_close(L);
    CHECK(heap.bytes == 0);
    return 0;
}
