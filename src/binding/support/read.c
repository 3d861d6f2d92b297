#include "binding/support/read.h"

#include <string.h>

double cull_read_number(Argument argument, double low, double high, const char *wanted) {
    double number = lua_tonumber(argument.L, argument.index);
    if (lua_type(argument.L, argument.index) != LUA_TNUMBER || !(number >= low && number <= high)) {
        cull_refuse(argument, "pass %s", wanted);
    }
    return number;
}

double cull_read_coordinate(Argument argument) {
    return cull_read_number(argument, -MAX_COORDINATE, MAX_COORDINATE,
                            "a number from -1e30 to 1e30");
}

double cull_read_size(Argument argument) {
    return cull_read_number(argument, MIN_SIZE, MAX_COORDINATE,
                            "a number above 0: from 1e-30 to 1e30");
}

double cull_read_length(Argument argument) {
    return cull_read_number(argument, 0, INFINITY, "a number, 0 or more");
}

double cull_read_margin(Argument argument) {
    return cull_read_number(argument, 0, MAX_COORDINATE, "a number from 0 to 1e30");
}

double cull_read_limit(Argument argument) {
    return is_set(argument) ? cull_read_length(argument) : INFINITY;
}

double cull_read_fov(Argument argument) {
    return cull_read_number(argument, MIN_SIZE, nextafter(PI, 0),
                            "radians, between 0 and pi; math.rad converts degrees");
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

uint32_t cull_read_mask(Argument argument) {
    return (uint32_t)cull_read_integer(argument, INT64_MIN, INT64_MAX);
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

const char *cull_push_choices(lua_State *L, const char *const *names, uint32_t among,
                              const char *quote) {
    const char *list = lua_pushfstring(L, "");
    Phrase held = {""};
    for (int i = 0; names[i]; i++) {
        if (among >> i & 1) {
            list = lua_pushfstring(L, "%s%s%s", list, *list ? ", " : "", held.text);
            lua_replace(L, -2);
            held = cull_phrase("%s%s%s", quote, names[i], quote);
        }
    }
    return lua_pushfstring(L, "%s%s%s", list, *list ? " or " : "", held.text);
}

int cull_read_choice(Argument argument, const char *const *names) {
    int choice = find_name(argument.L, argument.index, names);
    if (choice < 0) {
        lua_settop(argument.L, argument.index); // a missing argument stays nil under the list
        cull_refuse(argument, "use %s", cull_push_choices(argument.L, names, ALL_OPTIONS, "\""));
    }
    return choice;
}

bool cull_read_callback(Argument argument) {
    if (is_set(argument) && !lua_isfunction(argument.L, argument.index)) {
        if (!luaL_getmetafield(argument.L, argument.index, "__call")) {
            cull_refuse(argument, "pass a function, or false for none");
        }
        lua_pop(argument.L, 1);
    }
    return is_set(argument);
}

static void replace_with_copy(Argument array, uint32_t length, const char *elements) {
    lua_State *L = array.L;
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

uint32_t cull_read_array(Argument array, uint32_t fewest, uint32_t most, const char *elements) {
    lua_State *L = array.L;
    if (!lua_istable(L, array.index)) {
        cull_refuse(array, "pass an array of %s", elements);
    }
    bool is_proxy = lua_getmetatable(L, array.index);
    push_length(L, array.index);
    int64_t length = 0;
    if (!to_integer(L, -1, &length) || length < fewest || length > most) {
        Phrase wanted = fewest == most
                            ? cull_phrase("%lu", (unsigned long)most)
                            : cull_phrase("%lu to %lu", (unsigned long)fewest, (unsigned long)most);
        cull_fail(L, "%s has a length of %s; pass an array of %s %s", cull_name_phrase(array).text,
                  cull_value_phrase(L, lua_gettop(L)).text, wanted.text, elements);
    }
    lua_pop(L, 1 + is_proxy);
    if (is_proxy) {
        replace_with_copy(array, (uint32_t)length, elements);
    }
    return (uint32_t)length;
}

// For a table that takes its defaults from another.
static void read_inherited(const Options *options, int table, uint32_t allowed) {
    for (int key = 0; options->keys[key]; key++) {
        if (allowed & OPTION(key) && !is_given(option(options, key))) {
            lua_getfield(options->L, table, options->keys[key]);
            lua_replace(options->L, options->first + key);
        }
    }
}

Argument cull_require_options(Argument table) {
    if (!lua_istable(table.L, table.index)) {
        cull_refuse(table, "pass a table of options");
    }
    return table;
}

Options cull_read_options(Argument table, const char *const *keys, uint32_t allowed) {
    lua_State *L = table.L;
    bool is_empty = !is_given(table);
    if (!is_empty) {
        cull_require_options(table);
    }
    int count = 0;
    while (keys[count]) {
        count++;
    }
    check_memory(L, lua_checkstack(L, count + LUA_MINSTACK));
    Options options = {L, keys, lua_gettop(L) + 1};
    lua_settop(L, options.first + count - 1);
    if (is_empty) {
        return options;
    }
    for (lua_pushnil(L); lua_next(L, table.index);) {
        int key = find_name(L, -2, keys);
        if (key < 0 || !(allowed & OPTION(key))) {
            Phrase unknown = cull_value_phrase(L, lua_gettop(L) - 1);
            cull_fail(L, "unknown option %s in %s; use %s", unknown.text, table.name,
                      cull_push_choices(L, keys, allowed, ""));
        }
        lua_replace(L, options.first + key);
    }
    if (lua_getmetatable(L, table.index)) {
        lua_pop(L, 1);
        read_inherited(&options, table.index, allowed);
    }
    return options;
}
