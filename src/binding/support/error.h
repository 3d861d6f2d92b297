// Errors, in one form: "file:line: Type:method: name is value; the fix".
#pragma once

#include "binding/support/compat.h"
#include "core/base/compiler.h"

// A value on the stack, and what the user calls it.
typedef struct {
    lua_State *L;
    const char *name;
    int index;        // absolute
    uint32_t element; // its position in the array of that name, or 0
} Argument;

static inline Argument argument(lua_State *L, int index, const char *name) {
    return (Argument){L, name, index, 0};
}

static inline bool is_given(Argument argument) {
    return !lua_isnoneornil(argument.L, argument.index);
}

// Neither nil nor false.
static inline bool is_set(Argument argument) {
    return lua_toboolean(argument.L, argument.index);
}

typedef struct {
    char text[128];
} Phrase;

Phrase cull_phrase(const char *format, ...) PRINTF_LIKE(1, 2);
Phrase cull_number_phrase(double number);
Phrase cull_numbers_phrase(const double *numbers, int count);
Phrase cull_value_phrase(lua_State *L, int index);
Phrase cull_name_phrase(Argument argument);

// "a" or "an".
const char *cull_article(const char *noun);

_Noreturn void cull_fail(lua_State *L, const char *format, ...) PRINTF_LIKE(2, 3);

// Names the argument and its value; the caller gives the fix.
_Noreturn void cull_refuse(Argument argument, const char *fix, ...) PRINTF_LIKE(2, 3);

// For a call in which one argument more is a likely slip, and ignoring it would lose objects.
static inline void refuse_surplus(lua_State *L, int last, const char *fix) {
    if (!lua_isnoneornil(L, last + 1)) {
        cull_refuse(argument(L, last + 1, "an extra argument"), "%s", fix);
    }
}

static inline void check_memory(lua_State *L, bool was_enough) {
    if (!was_enough) {
        cull_fail(L, "not enough memory");
    }
}
