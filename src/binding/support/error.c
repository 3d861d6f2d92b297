#include "binding/support/error.h"

#include "binding/support/object.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MESSAGE_BYTES = 640, SHOWN_BYTES = 60 };

// Formats the arguments after `format` into an array. What does not fit is cut off.
#define FORMAT_INTO(array, format)                                                                 \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        (void)vsnprintf(array, sizeof(array), format, arguments);                                  \
        va_end(arguments);                                                                         \
    } while (0)

Phrase cull_phrase(const char *format, ...) {
    Phrase phrase;
    FORMAT_INTO(phrase.text, format);
    return phrase;
}

Phrase cull_number_phrase(double number) {
    return isnan(number) ? cull_phrase("NaN") : cull_phrase("%.14g", number + 0);
}

Phrase cull_numbers_phrase(const double *numbers, int count) {
    Phrase list = cull_number_phrase(numbers[0]);
    for (int i = 1; i < count; i++) {
        list = cull_phrase("%s, %s", list.text, cull_number_phrase(numbers[i]).text);
    }
    return cull_phrase("(%s)", list.text);
}

const char *cull_article(const char *noun) {
    return *noun && strchr("AEIOaeio", *noun) ? "an" : "a";
}

// Calls no metamethod: the value is already under suspicion.
Phrase cull_value_phrase(lua_State *L, int index) {
    int64_t integer = 0;
    switch (lua_type(L, index)) {
    case LUA_TNONE:
    case LUA_TNIL: return cull_phrase("nil");
    case LUA_TBOOLEAN: return cull_phrase(lua_toboolean(L, index) ? "true" : "false");
    case LUA_TNUMBER:
        return to_integer(L, index, &integer) ? cull_phrase("%lld", (long long)integer)
                                              : cull_number_phrase(lua_tonumber(L, index));
    case LUA_TSTRING:
        return cull_phrase("\"%.*s%s\"", SHOWN_BYTES, lua_tostring(L, index),
                           lua_rawlen(L, index) > SHOWN_BYTES ? "..." : "");
    default: break;
    }
    const char *noun = luaL_typename(L, index);
    if (luaL_getmetafield(L, index, "__name") && lua_type(L, -1) == LUA_TSTRING) {
        noun = lua_tostring(L, -1);
    }
    return cull_phrase("%s %s", cull_article(noun), noun);
}

Phrase cull_name_phrase(Argument argument) {
    return argument.element ? cull_phrase("%s[%lu]", argument.name, (unsigned long)argument.element)
                            : cull_phrase("%s", argument.name);
}

void cull_fail(lua_State *L, const char *format, ...) {
    char message[MESSAGE_BYTES];
    FORMAT_INTO(message, format);
    lua_settop(L, 0);
    luaL_where(L, lua_toboolean(L, IS_WRAPPED) ? 2 : 1); // past the dispatcher's frame
    lua_pushfstring(L, "%s: %s", lua_tostring(L, CALL_NAME), message);
    lua_concat(L, 2);
    lua_error(L);
    abort(); // lua_error does not return, but is not declared so
}

void cull_refuse(Argument argument, const char *fix, ...) {
    char advice[MESSAGE_BYTES];
    FORMAT_INTO(advice, fix);
    cull_fail(argument.L, "%s is %s; %s", cull_name_phrase(argument).text,
              cull_value_phrase(argument.L, argument.index).text, advice);
}
