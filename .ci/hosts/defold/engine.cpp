// Starts the extension as Defold does, in a state with no package library, and runs a script.
#include <dmsdk/sdk.h>

extern "C" void EXTENSION_NAME();

dmExtension::Result (*dmExtension::initialize)(Params *), (*dmExtension::finalize)(Params *);

int main(int, char **argv) {
    lua_State *L = luaL_newstate();
    const lua_CFunction libraries[] = {luaopen_base, luaopen_math, luaopen_string, luaopen_table};
    for (lua_CFunction open : libraries) {
        lua_pushcfunction(L, open);
        lua_call(L, 0, 0);
    }
    EXTENSION_NAME();
    dmExtension::Params params = {L};
    bool failed = dmExtension::initialize(&params) != dmExtension::RESULT_OK || lua_gettop(L) != 0;
    if (!failed && luaL_dofile(L, argv[1])) {
        dmLogError("%s", lua_tostring(L, -1));
        failed = true;
    }
    dmExtension::finalize(&params);
    lua_close(L);
    return failed;
}
