// Reads memory and does next to nothing with it: no scan of the same bytes can be faster.
#include <stddef.h>
#include <stdint.h>

#include <lauxlib.h>

#if defined(__AVX512F__)
#define VECTOR_BYTES 64
#elif defined(__AVX2__)
#define VECTOR_BYTES 32
#else
#define VECTOR_BYTES 16
#endif

typedef uint32_t Vector __attribute__((vector_size(VECTOR_BYTES), may_alias));

enum { COLUMNS = 6 };

// Each row is six vectors, `gap` apart, and starts `step` after the one before.
static uint32_t fold(const Vector *row, size_t rows, size_t gap, size_t step) {
    Vector first = {0}, second = {0};
    for (size_t i = 0; i < rows; i++, row += step) {
        first ^= row[0] ^ row[gap] ^ row[2 * gap];
        second ^= row[3 * gap] ^ row[4 * gap] ^ row[5 * gap];
    }
    uint32_t folded = 0;
    for (size_t lane = 0; lane < VECTOR_BYTES / sizeof folded; lane++) {
        folded ^= first[lane] ^ second[lane];
    }
    return folded;
}

// read(bytes, as_columns): as one stream, or as six side by side. Processors differ in which suits.
static int read_all(lua_State *L) {
    size_t size = 0;
    const char *bytes = luaL_checklstring(L, 1, &size);
    size_t unaligned = -(uintptr_t)bytes % VECTOR_BYTES;
    luaL_argcheck(L, size >= unaligned, 1, "shorter than a vector");
    const Vector *start = (const Vector *)(bytes + unaligned);
    size_t rows = (size - unaligned) / VECTOR_BYTES / COLUMNS;
    uint32_t folded =
        lua_toboolean(L, 2) ? fold(start, rows, rows, 1) : fold(start, rows, 1, COLUMNS);
    lua_pushinteger(L, folded);
    return 1;
}

int luaopen_floor(lua_State *L) {
    static const luaL_Reg functions[] = {{"read", read_all}, {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}
