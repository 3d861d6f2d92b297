// Sets of options. Each is one table, from which follow its defaults, reading it, `get`, its errors
// and the check of `out`:
//
//     #define LAMP_OPTIONS(ROW) ROW("range", light.range, 10, OMNI | SPOT, AS_NUMBER(SIZE_RANGE))
//     DEFINE_OPTIONS(cull_lamp_options, LampEdit, LAMP_OPTIONS)
//
// A row gives the key, its field in the struct, the field's default, a bit for each call that takes
// it, and its type with any traits. Two rows may share a key if no call takes both.
#pragma once

#include "binding/support/read.h"
#include "core/base/assertion.h"

#include <stddef.h>

typedef struct Option Option;

// `fields` is the set's whole struct.
typedef struct {
    void (*read)(Argument value, const Option *option, void *fields);
    bool (*push)(lua_State *L, const Option *option, const void *fields); // false if it is not set
    bool stays_on_stack;
} OptionType;

struct Option {
    const char *key;
    size_t key_length, offset, size;
    const OptionType *type;
    unsigned calls;

    double low, high;
    int64_t least, most;
    const char *wanted;
    const char *const *names;

    bool may_be_none, is_required;
    int held_at;
    size_t flag_end; // the offset just past its flag, or 0
    const char *rival;
};

struct OptionSet {
    const Option *rows;
    int count;
    void (*set_defaults)(void *fields, unsigned call);
};

// A set numbers its own calls, with bits below FROM_SCRATCH.
enum { FROM_SCRATCH = 1 << 15, ANY_CALL = FROM_SCRATCH - 1 };

enum { MAX_OPTIONS = 64, MAX_FIELDS_BYTES = 2048 };

// Types. An integer or a choice fits a field of 1, 4 or 8 bytes.

extern const OptionType CULL_AS_BOOLEAN, CULL_AS_NUMBER, CULL_AS_INTEGER, CULL_AS_MASK,
    CULL_AS_CHOICE, CULL_AS_POINT, CULL_AS_DIRECTION, CULL_AS_VALUE, CULL_AS_CALLBACK;

#define AS(own_type) .type = (&(own_type))
#define AS_BOOLEAN AS(CULL_AS_BOOLEAN)
#define AS_NUMBER(...) AS(CULL_AS_NUMBER), OPTION_RANGE(__VA_ARGS__) // as for cull_read_number
#define AS_INTEGER(from, to) AS(CULL_AS_INTEGER), .least = (from), .most = (to)
#define AS_MASK AS(CULL_AS_MASK)
#define AS_CHOICE(list) AS(CULL_AS_CHOICE), .names = (list) // the field gets its place in the list
#define AS_POINT AS(CULL_AS_POINT)
#define AS_DIRECTION AS(CULL_AS_DIRECTION)
// These two stay Lua values. The field is an int: their index on the stack, or 0 if left out.
#define AS_VALUE AS(CULL_AS_VALUE)
#define AS_CALLBACK AS(CULL_AS_CALLBACK) // or false

// Traits.

// False restores the default, and `get` leaves that out.
#define OR_NONE .may_be_none = true
// A bool that is set when the option is given, and cleared by false.
#define FLAG(field) .flag_end = (offsetof(Fields, field) + sizeof(bool))
// A Lua value that its object keeps, at this position among its own.
#define HELD_AT(position) .held_at = (position)
// A call that is FROM_SCRATCH must give it.
#define REQUIRED .is_required = true
// It cannot be given together with that key, whose row must say the same.
#define INSTEAD_OF(other_key) .rival = (other_key)

// Defines `name()`, which gives the set, and `name_defaults(fields, call)`, which assigns every
// row's default and leaves other fields alone. A default may depend on `call`.
#define DEFINE_OPTIONS(name, Struct, TABLE)                                                        \
    static inline void name##_defaults(void *target, unsigned call) {                              \
        typedef Struct Fields;                                                                     \
        Fields *fields = target;                                                                   \
        (void)call;                                                                                \
        TABLE(OPTION_DEFAULT)                                                                      \
    }                                                                                              \
    const OptionSet *name(void) {                                                                  \
        typedef Struct Fields;                                                                     \
        static const Option rows[] = {TABLE(OPTION_ROW)};                                          \
        static const OptionSet set = {rows, sizeof rows / sizeof *rows, name##_defaults};          \
        _Static_assert(sizeof rows / sizeof *rows <= MAX_OPTIONS, "a row needs a bit");            \
        _Static_assert(sizeof(Fields) <= MAX_FIELDS_BYTES, "defaults are made on the stack");      \
        return &set;                                                                               \
    }

#define OPTION_RANGE(from, to, words) .low = (from), .high = (to), .wanted = (words)
#define OPTION_DEFAULT(name, field, fallback, ...) fields->field = (fallback);
#define OPTION_ROW(name, field, fallback, takers, ...)                                             \
    {.key = (name),                                                                                \
     .key_length = sizeof(name) - 1,                                                               \
     .offset = offsetof(Fields, field),                                                            \
     .size = sizeof(((Fields *)0)->field),                                                         \
     .calls = (takers),                                                                            \
     __VA_ARGS__},

static inline void *field_of(const Option *option, const void *fields) {
    return (unsigned char *)fields + option->offset;
}

// For the field of a Lua value: whether it was given, and is not false.
static inline bool has_value(lua_State *L, int index) {
    return index && lua_toboolean(L, index);
}

// That value as an argument. If it was left out, this pushes a nil for it.
static inline Argument value_of(lua_State *L, int index, const char *key) {
    if (!index) {
        lua_pushnil(L);
    }
    return argument(L, index ? index : lua_gettop(L), key);
}

// Overlays `fields` with what the table gives; nil gives nothing. It can run Lua code, and raise
// halfway, so a setter reads into a copy.
void cull_overlay_options(Argument table, const OptionSet *set, unsigned call, void *fields);

// For a call in which nil would do nothing. Returns its argument.
Argument cull_require_options(Argument table);

// Stores the HELD_AT values that were given in the open object at `owner`.
void cull_hold_options(lua_State *L, const OptionSet *set, const void *fields, int owner);

// Pushes the table that `get` returns, with HELD_AT values from the object at index 1. It can run
// finalizers, so `fields` must be a copy.
void cull_push_options(lua_State *L, const OptionSet *set, unsigned call, const void *fields);

// Files a set's keys in the shared table, at `shared`, for the check of `out`.
void cull_open_options(lua_State *L, int shared, const OptionSet *set);

// Refuses a table that is given to be filled for the first time, if it holds the key of any option.
void cull_refuse_options_in(Argument out);
