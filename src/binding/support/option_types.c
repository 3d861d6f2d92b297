// The types of option that several sets use.
#include "binding/support/list.h"
#include "binding/support/options.h"
#include "binding/support/vector.h"

static void store_integer(const Option *option, void *fields, int64_t value) {
    void *field = field_of(option, fields);
    switch (option->size) {
    case sizeof(uint8_t): *(uint8_t *)field = (uint8_t)value; break;
    case sizeof(uint32_t): *(uint32_t *)field = (uint32_t)value; break;
    default: ASSERT(option->size == 8); *(int64_t *)field = value;
    }
}

static int64_t load_integer(const Option *option, const void *fields) {
    const void *field = field_of(option, fields);
    ASSERT(option->least >= 0 || option->size == 8);
    switch (option->size) {
    case sizeof(uint8_t): return *(const uint8_t *)field;
    case sizeof(uint32_t): return *(const uint32_t *)field;
    default: return *(const int64_t *)field;
    }
}

static void read_boolean(Argument value, const Option *option, void *fields) {
    store_integer(option, fields, cull_read_boolean(value));
}

static bool push_boolean(lua_State *L, const Option *option, const void *fields) {
    lua_pushboolean(L, load_integer(option, fields) != 0);
    return true;
}

static void read_number(Argument value, const Option *option, void *fields) {
    ASSERT(option->size == 8);
    *(double *)field_of(option, fields) =
        cull_read_number(value, option->low, option->high, option->wanted);
}

static bool push_number(lua_State *L, const Option *option, const void *fields) {
    lua_pushnumber(L, *(const double *)field_of(option, fields));
    return true;
}

static void read_integer(Argument value, const Option *option, void *fields) {
    store_integer(option, fields, cull_read_integer(value, option->least, option->most));
}

static void read_mask(Argument value, const Option *option, void *fields) {
    const int64_t span = (int64_t)1 << 32; // the negative ones are what `~mask` gives
    int64_t mask = 0;
    if (!to_integer(value.L, value.index, &mask) || mask < -span || mask >= span) {
        cull_refuse(value, "a mask has 32 bits, so pass an integer from -2^32 to 2^32 - 1");
    }
    store_integer(option, fields, mask);
}

static bool push_whole(lua_State *L, const Option *option, const void *fields) {
    push_integer(L, load_integer(option, fields));
    return true;
}

static void read_choice(Argument value, const Option *option, void *fields) {
    store_integer(option, fields, cull_read_choice(value, option->names));
}

static bool push_choice(lua_State *L, const Option *option, const void *fields) {
    lua_pushstring(L, option->names[load_integer(option, fields)]);
    return true;
}

static void read_point(Argument value, const Option *option, void *fields) {
    *(Vec3 *)field_of(option, fields) = cull_read_point(value);
}

static void read_direction(Argument value, const Option *option, void *fields) {
    *(Vec3 *)field_of(option, fields) = cull_read_direction(value);
}

static bool push_vector(lua_State *L, const Option *option, const void *fields) {
    cull_push_numbers(L, ((const Vec3 *)field_of(option, fields))->at, 3);
    return true;
}

static void read_value(Argument value, const Option *option, void *fields) {
    store_integer(option, fields, value.index);
}

static void read_callback(Argument value, const Option *option, void *fields) {
    if (is_set(value) && !lua_isfunction(value.L, value.index)) {
        if (!luaL_getmetafield(value.L, value.index, "__call")) {
            cull_refuse(value, "pass a function, or false for none");
        }
        lua_pop(value.L, 1);
    }
    read_value(value, option, fields);
}

static bool push_value(lua_State *L, const Option *option, const void *fields) {
    int index = (int)load_integer(option, fields);
    if (index) {
        lua_pushvalue(L, index);
    }
    return index;
}

const OptionType CULL_AS_BOOLEAN = {read_boolean, push_boolean, false};
const OptionType CULL_AS_NUMBER = {read_number, push_number, false};
const OptionType CULL_AS_INTEGER = {read_integer, push_whole, false};
const OptionType CULL_AS_MASK = {read_mask, push_whole, false};
const OptionType CULL_AS_CHOICE = {read_choice, push_choice, false};
const OptionType CULL_AS_POINT = {read_point, push_vector, false};
const OptionType CULL_AS_DIRECTION = {read_direction, push_vector, false};
const OptionType CULL_AS_VALUE = {read_value, push_value, true};
const OptionType CULL_AS_CALLBACK = {read_callback, push_value, true};
