// Readers of plain arguments. None converts: a string is no number, and nil is not zero.
#pragma once

#include "binding/support/object.h"
#include "core/geometry/vec3.h"

void cull_fit_arguments(lua_State *L, int last);

// Leaves just a call's own arguments on the stack, with nil for those left out. Any more are
// ignored, as Lua expects, unless one is a table: that is options, in a place that takes none.
static inline void take_arguments(lua_State *L, int last) {
    if (lua_gettop(L) != last) {
        cull_fit_arguments(L, last);
    }
}

// Sizes and angles are at least this, so that dividing by them stays in range.
#define MIN_SIZE (1 / MAX_COORDINATE)

// Each is a `low`, a `high` and a `wanted`.
#define COORDINATE_RANGE (-MAX_COORDINATE), MAX_COORDINATE, "a number from -1e30 to 1e30"
#define SIZE_RANGE MIN_SIZE, MAX_COORDINATE, "a number above 0: from 1e-30 to 1e30"
#define LENGTH_RANGE 0, INFINITY, "a number, 0 or more"
#define MARGIN_RANGE 0, MAX_COORDINATE, "a number from 0 to 1e30"
#define SHARE_RANGE 0, 1 - DBL_EPSILON / 2, "a share, from 0 to below 1"
#define FOV_RANGE                                                                                  \
    MIN_SIZE, PI - 2 * DBL_EPSILON, "radians, between 0 and pi; math.rad converts degrees"

// From `low` to `high`, and never NaN. `wanted` completes "pass ...".
double cull_read_number(Argument argument, double low, double high, const char *wanted);

double cull_read_coordinate(Argument argument);
double cull_read_size(Argument argument);   // above 0, and finite
double cull_read_length(Argument argument); // 0 to infinity

int64_t cull_read_integer(Argument argument, int64_t low, int64_t high);
bool cull_read_boolean(Argument argument);

// Its place among `names`, which ends with NULL.
int cull_read_choice(Argument argument, const char *const *names);

// The length of an array. One with a metatable is first replaced on the stack by a plain copy, so
// that its elements can be read without running Lua code.
uint32_t cull_read_array(Argument array, uint32_t fewest, uint32_t most, const char *elements);

// Its two steps, for a caller that can refuse a length before a long copy is made.
uint32_t cull_read_array_length(Argument array, uint32_t fewest, uint32_t most,
                                const char *elements);
void cull_make_array_plain(Argument array, uint32_t length, const char *elements);

// Pushes an element of an array that has been read.
static inline Argument push_element(Argument array, uint32_t position) {
    raw_element(array.L, array.index, position);
    return (Argument){array.L, array.name, lua_gettop(array.L), position};
}

// Pushes `names`, each between two `quote`s, as "a, b or c".
const char *cull_push_choices(lua_State *L, const char *const *names, const char *quote);
