#include "binding/support/matrix.h"

#include "binding/support/list.h"
#include "binding/support/options.h"
#include "binding/support/vector.h"

#include <string.h>

// Which entry, in column-major order, a layout lists at a position from 0.
static int entry_at(Layout layout, int position) {
    bool by_rows = layout == LAYOUT_ROW || layout == LAYOUT_NESTED_ROW;
    return by_rows ? position % 4 * 4 + position / 4 : position;
}

static bool is_nested(Layout layout) {
    return layout == LAYOUT_NESTED_ROW || layout == LAYOUT_NESTED_COLUMN;
}

static void push_key(lua_State *L, const Convention *convention, int position) {
    const MatrixKey *key = &convention->keys[position];
    if (convention->layout != LAYOUT_KEYS) {
        lua_pushinteger(L, (is_nested(convention->layout) ? position % 4 : position) + 1);
    } else if (*key->name) {
        lua_pushstring(L, key->name);
    } else {
        lua_pushinteger(L, key->number);
    }
}

// What was found, or the error that looking raised, is on top.
static _Noreturn void refuse_entry(Argument matrix, const Convention *convention, int position,
                                   bool raised) {
    lua_State *L = matrix.L;
    bool is_number = lua_type(L, -1) == LUA_TNUMBER;
    Phrase found = cull_value_phrase(L, lua_gettop(L));
    Phrase outer =
        is_nested(convention->layout) ? cull_phrase("[%d]", position / 4 + 1) : (Phrase){""};
    push_key(L, convention, position);
    cull_fail(L, "%s%s[%s] %s %s; %s", matrix.name, outer.text,
              cull_value_phrase(L, lua_gettop(L)).text, raised ? "raised" : "is", found.text,
              is_number
                  ? "pass numbers from -1e30 to 1e30"
                  : "pass all 16 numbers, or declare the matrix's own layout with a convention");
}

// Of FFI arrays, only one with a spare element at 0 can be meant for the keys 1 to `count`.
static void refuse_ffi_array(Argument matrix, int holder, int count) {
    lua_State *L = matrix.L;
    if (lua_istable(L, holder) || lua_isuserdata(L, holder)) {
        return;
    }
    int top = lua_gettop(L);
    lua_pushliteral(L, "x");
    const char *array = cull_try_index(L, holder) ? NULL : cull_ffi_array_type(L, holder);
    if (array && !strstr(array, cull_phrase("[%d]", count + 1).text)) {
        cull_fail(L,
                  "%s is an FFI array or pointer, %s, which counts from 0; for 16 numbers in a "
                  "row, use the convention {layout = {0, 1, 2, ..., 15}}",
                  matrix.name, array);
    }
    lua_settop(L, top);
}

// The first entry is read under guard, to explain a matrix that has another layout altogether.
static double read_entry(Argument matrix, const Convention *convention, int position) {
    lua_State *L = matrix.L;
    bool was_read = true;
    int holder = matrix.index;
    if (is_nested(convention->layout)) {
        lua_pushinteger(L, position / 4 + 1);
        was_read = cull_try_index(L, holder);
        holder = lua_gettop(L);
        if (was_read && position % 4 == 0) {
            refuse_ffi_array(matrix, holder, 4);
        }
    }
    if (was_read) {
        push_key(L, convention, position);
        if (position == 0 || holder != matrix.index) {
            was_read = cull_try_index(L, holder);
        } else {
            lua_gettable(L, holder);
        }
    }
    double entry = lua_tonumber(L, -1);
    if (!was_read || lua_type(L, -1) != LUA_TNUMBER || !(fabs(entry) <= MAX_COORDINATE)) {
        refuse_entry(matrix, convention, position, !was_read);
    }
    lua_pop(L, holder == matrix.index ? 1 : 2);
    return entry;
}

// The common case, at half the calls: a table that itself holds 16 good numbers.
static bool read_plain(Argument argument, Layout layout, Mat4 *matrix) {
    lua_State *L = argument.L;
    if (layout > LAYOUT_ROW || !lua_istable(L, argument.index) || !lua_checkstack(L, 16)) {
        return false;
    }
    bool is_good = true;
    for (int position = 0; position < 16; position++) {
        is_good &= raw_element(L, argument.index, (size_t)position + 1) == LUA_TNUMBER;
        double entry = lua_tonumber(L, -1);
        is_good &= fabs(entry) <= MAX_COORDINATE;
        matrix->at[entry_at(layout, position)] = entry;
    }
    lua_pop(L, 16);
    return is_good;
}

Mat4 cull_read_matrix(Argument argument, const Convention *convention) {
    Mat4 matrix;
    if (read_plain(argument, convention->layout, &matrix)) {
        return matrix;
    }
    int type = lua_type(argument.L, argument.index);
    if (type <= LUA_TBOOLEAN || type == LUA_TNUMBER || type == LUA_TSTRING) {
        cull_refuse(argument, "pass a matrix of 16 numbers");
    }
    if (convention->layout != LAYOUT_KEYS) {
        refuse_ffi_array(argument, argument.index, is_nested(convention->layout) ? 4 : 16);
    }
    for (int position = 0; position < 16; position++) {
        matrix.at[entry_at(convention->layout, position)] =
            read_entry(argument, convention, position);
    }
    return matrix;
}

void cull_refuse_projective(Argument argument, const Mat4 *matrix, const char *fix) {
    const double bottom[4] = {matrix->at[3], matrix->at[7], matrix->at[11], matrix->at[15]};
    cull_fail(argument.L, "%s has a bottom row of %s, not (0, 0, 0, 1); %s", argument.name,
              cull_numbers_phrase(bottom, 4).text, fix);
}

const char *cull_layout_fix(const Convention *convention) {
    static const char *const fixes[] = {
        [LAYOUT_COLUMN] = "if it is row-major, use the convention {layout = \"row\"}",
        [LAYOUT_ROW] = "if it is column-major, use the convention {layout = \"column\"}",
        [LAYOUT_NESTED_ROW] =
            "if it holds columns, use the convention {layout = \"nested_column\"}",
        [LAYOUT_NESTED_COLUMN] = "if it holds rows, use the convention {layout = \"nested_row\"}",
        [LAYOUT_KEYS] = "list the layout's keys column by column, not row by row",
    };
    return fixes[convention->layout];
}

Mat4 cull_read_transform(Argument argument, const Convention *convention) {
    Mat4 matrix = cull_read_matrix(argument, convention);
    if (!cull_mat4_is_affine(&matrix)) {
        cull_refuse_projective(argument, &matrix, cull_layout_fix(convention));
    }
    return matrix;
}

void cull_write_matrix(lua_State *L, int table, const Mat4 *matrix, const Convention *convention) {
    double listed[16];
    for (int position = 0; position < 16; position++) {
        listed[position] = matrix->at[entry_at(convention->layout, position)];
    }
    if (is_nested(convention->layout)) {
        for (size_t part = 0; part < 4; part++) {
            cull_write_tuple(L, table, part + 1, listed + 4 * part, 4);
        }
    } else if (convention->layout == LAYOUT_KEYS) {
        for (int position = 0; position < 16; position++) {
            push_key(L, convention, position);
            lua_pushnumber(L, listed[position]);
            lua_rawset(L, table);
        }
    } else {
        cull_write_numbers(L, table, listed, 16);
    }
}

int cull_return_matrix(lua_State *L, int out, Mat4 matrix, const Convention *convention) {
    take_arguments(L, out);
    if (lua_isnil(L, out)) {
        lua_createtable(L, 16, 0);
    } else if (lua_istable(L, out)) {
        cull_refuse_options_in(argument(L, out, "out"));
        lua_pushvalue(L, out);
    } else {
        cull_refuse(argument(L, out, "out"), "pass a table to fill, or nil");
    }
    cull_write_matrix(L, lua_gettop(L), &matrix, convention);
    return 1;
}

bool cull_write_translation(lua_State *L, int table, Vec3 translation,
                            const Convention *convention) {
    if (convention->layout > LAYOUT_ROW) {
        return false;
    }
    for (int row = 0; row < 3; row++) {
        lua_pushnumber(L, translation.at[row]);
        set_raw_element(L, table, (size_t)entry_at(convention->layout, 12 + row) + 1);
    }
    return true;
}
