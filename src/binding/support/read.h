// Readers of plain arguments. None converts: a string is no number, and nil is not zero.
#pragma once

#include "binding/support/object.h"
#include "core/geometry/vec3.h"

// Sizes and angles are at least this, so that dividing by them stays in range.
#define MIN_SIZE (1 / MAX_COORDINATE)

// From `low` to `high`, and never NaN. `wanted` completes "pass ...".
double cull_read_number(Argument argument, double low, double high, const char *wanted);

double cull_read_coordinate(Argument argument);
double cull_read_size(Argument argument);   // above 0, and finite
double cull_read_length(Argument argument); // 0 to infinity
double cull_read_margin(Argument argument); // 0 or more, and finite
double cull_read_limit(Argument argument);  // a length, or false for infinity
double cull_read_fov(Argument argument);

int64_t cull_read_integer(Argument argument, int64_t low, int64_t high);
uint32_t cull_read_mask(Argument argument);
bool cull_read_boolean(Argument argument);

// Its place among `names`, which ends with NULL.
int cull_read_choice(Argument argument, const char *const *names);

// Whether it is something to call, rather than nil or false.
bool cull_read_callback(Argument argument);

// The length of an array. One with a metatable is first replaced on the stack by a plain copy, so
// that its elements can be read without running Lua code.
uint32_t cull_read_array(Argument array, uint32_t fewest, uint32_t most, const char *elements);

// Pushes an element of an array that has been read.
static inline Argument push_element(Argument array, uint32_t position) {
    raw_element(array.L, array.index, position);
    return (Argument){array.L, array.name, lua_gettop(array.L), position};
}

// The values of an option table, laid out on the stack in the order of their keys.
typedef struct {
    lua_State *L;
    const char *const *keys; // ends with NULL
    int first;
} Options;

#define OPTION(key) (1U << (key))
#define ALL_OPTIONS UINT32_MAX

// Nil counts as an empty table. `allowed` has a bit for each of the keys that this call takes.
Options cull_read_options(Argument table, const char *const *keys, uint32_t allowed);

// For a call in which nil would do nothing. Returns its argument.
Argument cull_require_options(Argument table);

static inline Argument option(const Options *options, int key) {
    return argument(options->L, options->first + key, options->keys[key]);
}

// Reads an option into `target`, if it was given.
#define READ_OPTION(options, key, reader, target)                                                  \
    (is_given(option(options, key)) ? (void)((target) = reader(option(options, key))) : (void)0)

// Pushes `names`, each between two `quote`s, as "a, b or c", for those whose bit is set.
const char *cull_push_choices(lua_State *L, const char *const *names, uint32_t among,
                              const char *quote);
