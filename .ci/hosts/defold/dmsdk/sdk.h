// Stands in for Defold's SDK: the names that the extension uses, declared as Defold declares them.
#pragma once

#include <stdio.h>

extern "C" {
#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>
}

namespace dmExtension {
enum Result { RESULT_OK = 0, RESULT_INIT_ERROR = -1 };
struct Params {
    lua_State *m_L;
};
extern Result (*initialize)(Params *), (*finalize)(Params *);
} // namespace dmExtension

#define dmLogError(format, ...) fprintf(stderr, format "\n", __VA_ARGS__)

#define DM_DECLARE_EXTENSION(symbol, name, app_init, app_final, init, update, on_event, final)     \
    extern "C" void symbol() {                                                                     \
        dmExtension::initialize = init;                                                            \
        dmExtension::finalize = final;                                                             \
    }
