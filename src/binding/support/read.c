#include "binding/support/read.h"

#include <string.h>

void cull_fit_arguments(lua_State *L, int last) {
    for (int index = lua_gettop(L); index > last; index--) {
        if (lua_istable(L, index)) {
            cull_fail(L, "a table follows the last argument, where nothing reads it; leave it out, "
                         "or move it to the argument that it is meant for");
        }
    }
    lua_settop(L, last);
}

double cull_read_number(Argument argument, double low, double high, const char *wanted) {
    double number = lua_tonumber(argument.L, argument.index);
    if (lua_type(argument.L, argument.index) != LUA_TNUMBER || !(number >= low && number <= high)) {
        cull_refuse(argument, "pass %s", wanted);
    }
    return number;
}

double cull_read_coordinate(Argument argument) {
    return cull_read_number(argument, COORDINATE_RANGE);
}

double cull_read_size(Argument argument) {
    return cull_read_number(argument, SIZE_RANGE);
}

double cull_read_length(Argument argument) {
    return cull_read_number(argument, LENGTH_RANGE);
}

int64_t cull_read_integer(Argument argument, int64_t low, int64_t high) {
    int64_t integer = 0;
    if (!to_integer(argument.L, argument.index, &integer) || integer < low || integer > high) {
        if (low == INT64_MIN) {
            cull_refuse(argument, "pass an integer");
        }
        cull_refuse(argument, "pass an integer from %lld to %lld", (long long)low, (long long)high);
    }
    return integer;
}

bool cull_read_boolean(Argument argument) {
    if (!lua_isboolean(argument.L, argument.index)) {
        cull_refuse(argument, "pass true or false");
    }
    return is_set(argument);
}

// -1 if the value is none of the names.
static int find_name(lua_State *L, int index, const char *const *names) {
    size_t length = 0;
    const char *text = lua_type(L, index) == LUA_TSTRING ? lua_tolstring(L, index, &length) : NULL;
    for (int i = 0; text && names[i]; i++) {
        if (*names[i] == *text && strcmp(names[i], text) == 0 && strlen(text) == length) {
            return i;
        }
    }
    return -1;
}

const char *cull_push_choices(lua_State *L, const char *const *names, const char *quote) {
    const char *list = lua_pushfstring(L, "%s%s%s", quote, names[0], quote);
    for (int i = 1; names[i]; i++) {
        list = lua_pushfstring(L, "%s%s%s%s%s", list, names[i + 1] ? ", " : " or ", quote, names[i],
                               quote);
        lua_replace(L, -2);
    }
    return list;
}

int cull_read_choice(Argument argument, const char *const *names) {
    int choice = find_name(argument.L, argument.index, names);
    if (choice < 0) {
        lua_settop(argument.L, argument.index); // a missing argument stays nil under the list
        cull_refuse(argument, "use %s", cull_push_choices(argument.L, names, "\""));
    }
    return choice;
}

void cull_make_array_plain(Argument array, uint32_t length, const char *elements) {
    lua_State *L = array.L;
    if (!lua_getmetatable(L, array.index)) {
        return;
    }
    lua_pop(L, 1);
    lua_newtable(L);
    for (array.element = 1; array.element <= length; array.element++) {
        push_integer(L, array.element);
        lua_gettable(L, array.index);
        if (lua_isnil(L, -1)) {
            cull_fail(L, "%s is nil; pass an array of %s with no holes",
                      cull_name_phrase(array).text, elements);
        }
        set_raw_element(L, -2, array.element);
    }
    lua_replace(L, array.index);
}

uint32_t cull_read_array_length(Argument array, uint32_t fewest, uint32_t most,
                                const char *elements) {
    lua_State *L = array.L;
    if (!lua_istable(L, array.index)) {
        cull_refuse(array, "pass an array of %s", elements);
    }
    push_length(L, array.index);
    int64_t length = 0;
    if (!to_integer(L, -1, &length) || length < fewest || length > most) {
        Phrase wanted = fewest == most
                            ? cull_phrase("%lu", (unsigned long)most)
                            : cull_phrase("%lu to %lu", (unsigned long)fewest, (unsigned long)most);
        cull_fail(L, "%s has a length of %s; pass an array of %s %s", cull_name_phrase(array).text,
                  cull_value_phrase(L, lua_gettop(L)).text, wanted.text, elements);
    }
    lua_pop(L, 1);
    return (uint32_t)length;
}

uint32_t cull_read_array(Argument array, uint32_t fewest, uint32_t most, const char *elements) {
    uint32_t length = cull_read_array_length(array, fewest, most, elements);
    cull_make_array_plain(array, length, elements);
    return length;
}
