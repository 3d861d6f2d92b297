#include "binding/support/vector.h"

#include "binding/support/ffi.h"

#include <string.h>

static const char *const FIELDS[] = {"x", "y", "z", "w"};

#define IN_2D ". In 2D, give every vector a z as well, such as 0"

int cull_indexer(lua_State *L) {
    lua_gettable(L, 1);
    return 1;
}

bool cull_try_index(lua_State *L, int value) {
    if (lua_getmetatable(L, value)) {
        lua_pop(L, 1);
    } else if (lua_istable(L, value)) {
        lua_rawget(L, value);
        return true;
    }
    lua_rawgeti(L, SHARED, SHARED_INDEXER);
    lua_pushvalue(L, value);
    lua_pushvalue(L, -3);
    bool was_read = lua_pcall(L, 2, 1, 0) == 0;
    lua_replace(L, -2);
    return was_read;
}

// Only LuaJIT's own refusal of a field starts with the C type, as in "'float [3]' has no member".
const char *cull_ffi_array_type(lua_State *L, int value) {
    if (lua_type(L, value) != LUAJIT_CDATA || lua_type(L, -1) != LUA_TSTRING) {
        return NULL;
    }
    const char *refusal = lua_tostring(L, -1);
    const char *end = strstr(refusal, "' has no member");
    bool is_array = *refusal == '\'' && end && refusal + strcspn(refusal, "[*") < end;
    if (is_array) {
        lua_pushlstring(L, refusal + 1, (size_t)(end - refusal) - 1);
    }
    return is_array ? lua_tostring(L, -1) : NULL;
}

// `found` says what was read, and how.
static _Noreturn void refuse_shape(Argument vector, int count, const char *found, bool is_2d) {
    cull_fail(vector.L, "%s is %s%s; pass %s%s", cull_name_phrase(vector).text,
              cull_value_phrase(vector.L, vector.index).text, found,
              count == 3
                  ? "a vector: a value with .x .y .z or [1] [2] [3] or, as arguments, three numbers"
                  : "a quaternion: a value with .x .y .z .w or [1] [2] [3] [4]",
              is_2d ? IN_2D : "");
}

static _Noreturn void refuse_raised(Argument vector, int count, bool is_2d) {
    Phrase error = cull_value_phrase(vector.L, lua_gettop(vector.L));
    refuse_shape(vector, count, cull_phrase(" that raised %s", error.text).text, is_2d);
}

// Pushes the first component, and says whether the components have names.
static bool push_first(Argument vector, int count) {
    lua_State *L = vector.L;
    int type = lua_type(L, vector.index);
    if (type <= LUA_TBOOLEAN || type == LUA_TNUMBER || type == LUA_TSTRING) {
        refuse_shape(vector, count, "", false);
    }
    lua_pushliteral(L, "x");
    if (cull_try_index(L, vector.index) && !lua_isnil(L, -1)) {
        return true;
    }
    const char *array = cull_ffi_array_type(L, vector.index);
    if (array) {
        cull_fail(L,
                  "%s is an FFI array or pointer, %s, which counts from 0; pass its elements, as "
                  "in {v[0], v[1], v[2]%s}",
                  cull_name_phrase(vector).text, array, count == 3 ? "" : ", v[3]");
    }
    lua_pop(L, 1);
    lua_pushinteger(L, 1);
    if (!cull_try_index(L, vector.index)) {
        refuse_raised(vector, count, false);
    }
    return false;
}

// A host's 2D vector may raise for its z, as a table seldom does.
static void push_later(Argument vector, int count, bool is_named, int i) {
    lua_State *L = vector.L;
    bool is_guarded = i == 2 && count == 3 && !lua_istable(L, vector.index);
    if (is_named && !is_guarded) {
        lua_getfield(L, vector.index, FIELDS[i]);
        return;
    }
    if (is_named) {
        lua_pushstring(L, FIELDS[i]);
    } else {
        lua_pushinteger(L, i + 1);
    }
    if (!is_guarded) {
        lua_gettable(L, vector.index);
    } else if (!cull_try_index(L, vector.index)) {
        refuse_raised(vector, count, true);
    }
}

static void read_value(Argument vector, int count, double *components) {
    lua_State *L = vector.L;
    bool is_named = push_first(vector, count);
    for (int i = 0; i < count; i++) {
        if (i > 0) {
            push_later(vector, count, is_named, i);
        }
        if (lua_type(L, -1) != LUA_TNUMBER) {
            Phrase key = is_named ? cull_phrase(".%s", FIELDS[i]) : cull_phrase("[%d]", i + 1);
            bool is_2d = count == 3 && i == 2 && lua_isnil(L, -1);
            Phrase found = cull_value_phrase(L, lua_gettop(L));
            refuse_shape(vector, count, cull_phrase(" whose %s is %s", key.text, found.text).text,
                         is_2d);
        }
        components[i] = lua_tonumber(L, -1);
    }
    lua_pop(L, count);
}

static Argument read_next(Cursor *cursor, const char *name, int count, double *components) {
    Argument first = next_argument(cursor, name);
    if (lua_type(first.L, first.index) != LUA_TNUMBER) {
        read_value(first, count, components);
        return first;
    }
    components[0] = lua_tonumber(first.L, first.index);
    for (int i = 1; i < count; i++) {
        int index = cursor->next++;
        if (lua_type(first.L, index) != LUA_TNUMBER) {
            cull_refuse(argument(first.L, index, cull_phrase("%s.%s", name, FIELDS[i]).text),
                        "pass all %d numbers, or one table that holds them%s", count,
                        count == 3 ? IN_2D : "");
        }
        components[i] = lua_tonumber(first.L, index);
    }
    return first;
}

static void check_range(Argument vector, const double *components, int count, double limit) {
    for (int i = 0; i < count; i++) {
        if (!(fabs(components[i]) <= limit)) {
            const char *wanted = limit == MAX_COORDINATE ? "numbers from -1e30 to 1e30"
                                 : isinf(limit)          ? "numbers that are not NaN"
                                                         : "finite numbers";
            cull_fail(vector.L, "%s is %s; pass %s", cull_name_phrase(vector).text,
                      cull_numbers_phrase(components, count).text, wanted);
        }
    }
}

static Vec3 not_zero(Argument vector, Vec3 direction) {
    if (vec3_largest(direction) == 0) {
        cull_fail(vector.L, "%s is (0, 0, 0); pass a vector that has some length", vector.name);
    }
    return direction;
}

Vec3 cull_next_vector(Cursor *cursor, const char *name, double limit) {
    Vec3 vector;
    check_range(read_next(cursor, name, 3, vector.at), vector.at, 3, limit);
    return vector;
}

Vec3 cull_next_point(Cursor *cursor, const char *name) {
    return cull_next_vector(cursor, name, MAX_COORDINATE);
}

Vec3 cull_next_direction(Cursor *cursor, const char *name) {
    return not_zero(argument(cursor->L, 0, name), cull_next_vector(cursor, name, DBL_MAX));
}

Ray cull_next_ray(Cursor *cursor) {
    Vec3 origin = cull_next_point(cursor, "origin");
    return (Ray){origin, vec3_unit(cull_next_direction(cursor, "direction"))};
}

Vec3 cull_last_vector(lua_State *L, int first, const char *name, double limit) {
    Cursor cursor = {L, first};
    Vec3 vector = cull_next_vector(&cursor, name, limit);
    take_arguments(L, cursor.next - 1);
    return vector;
}

Ray cull_last_ray(lua_State *L, int first) {
    Cursor cursor = {L, first};
    Ray ray = cull_next_ray(&cursor);
    take_arguments(L, cursor.next - 1);
    return ray;
}

void cull_next_quaternion(Cursor *cursor, double quaternion[4]) {
    check_range(read_next(cursor, "quaternion", 4, quaternion), quaternion, 4, MAX_COORDINATE);
    if (vec3_largest(xyz(quaternion[0], quaternion[1], quaternion[2])) + fabs(quaternion[3]) <
        MIN_SIZE) {
        cull_fail(cursor->L,
                  "quaternion is (0, 0, 0, 0); for no rotation pass nil or (0, 0, 0, 1)");
    }
}

Vec3 cull_read_vector(Argument argument, double limit) {
    Vec3 vector;
    read_value(argument, 3, vector.at);
    check_range(argument, vector.at, 3, limit);
    return vector;
}

Vec3 cull_read_point(Argument argument) {
    return cull_read_vector(argument, MAX_COORDINATE);
}

Vec3 cull_read_direction(Argument argument) {
    return not_zero(argument, cull_read_vector(argument, DBL_MAX));
}

int cull_push_components(lua_State *L, Vec3 vector) {
    for (int axis = 0; axis < 3; axis++) {
        lua_pushnumber(L, vector.at[axis]);
    }
    return 3;
}
