#include "binding/support/options.h"

#include <string.h>

typedef union {
    double aligned;
    unsigned char bytes[MAX_FIELDS_BYTES];
} AnyFields;

// A table on its way into a struct. The masks have a bit for each row.
typedef struct {
    const OptionSet *set;
    unsigned call;
    void *fields;
    uint64_t given, not_false;
} Reading;

static uint64_t bit_of(const OptionSet *set, const Option *option) {
    return (uint64_t)1 << (option - set->rows);
}

static bool *flag_of(const Option *option, const void *fields) {
    return (bool *)((unsigned char *)fields + option->flag_end) - 1;
}

static const Option *find_option(const OptionSet *set, unsigned call, const char *key,
                                 size_t length) {
    for (const Option *option = set->rows; option < set->rows + set->count; option++) {
        if (option->key_length == length && *option->key == *key && option->calls & call &&
            memcmp(option->key, key, length) == 0) {
            return option;
        }
    }
    return NULL;
}

// The key is below the top. Another call may take it, and this one would ignore it.
static _Noreturn void refuse_key(Argument table, const OptionSet *set, unsigned call,
                                 bool is_known) {
    lua_State *L = table.L;
    const char *keys[MAX_OPTIONS + 1] = {NULL};
    for (int row = 0, count = 0; row < set->count; row++) {
        if (set->rows[row].calls & call) {
            keys[count++] = set->rows[row].key;
        }
    }
    Phrase key = cull_value_phrase(L, lua_gettop(L) - 1);
    cull_fail(L,
              is_known ? "the option %s in %s does not apply here; leave it out, and use %s"
                       : "unknown option %s in %s; use %s",
              key.text, table.name, cull_push_choices(L, keys, ""));
}

static void restore_default(const Reading *reading, const Option *option) {
    AnyFields defaults;
    reading->set->set_defaults(&defaults, reading->call);
    memcpy(field_of(option, reading->fields), field_of(option, &defaults), option->size);
}

static void refuse_rival(lua_State *L, const Reading *reading, const Option *option) {
    const Option *rival =
        find_option(reading->set, reading->call, option->rival, strlen(option->rival));
    ASSERT(rival && strcmp(rival->rival, option->key) == 0);
    if (reading->not_false & bit_of(reading->set, rival)) {
        cull_fail(L, "both %s and %s are given; give only one of them",
                  (rival < option ? rival : option)->key, (rival < option ? option : rival)->key);
    }
}

// The value is on top, at `index`.
static inline void read_value(lua_State *L, Reading *reading, const Option *option, int index) {
    uint64_t bit = bit_of(reading->set, option);
    bool is_false =
        (option->may_be_none || option->flag_end || option->rival) && !lua_toboolean(L, index);
    reading->given |= bit;
    if (option->flag_end) {
        *flag_of(option, reading->fields) = !is_false;
    }
    if (option->rival && !is_false) {
        reading->not_false |= bit;
        refuse_rival(L, reading, option);
    }
    if (option->may_be_none && is_false) {
        restore_default(reading, option);
    } else {
        option->type->read(argument(L, index, option->key), option, reading->fields);
    }
    if (option->type->stays_on_stack) {
        check_memory(L, lua_checkstack(L, LUA_MINSTACK));
    }
}

// By the keys that are there, which are few, and not by those that could be.
static void read_own(Argument table, Reading *reading) {
    lua_State *L = table.L;
    lua_pushnil(L);
    for (int key = lua_gettop(L); lua_next(L, table.index);) {
        size_t length = 0;
        const char *text = lua_type(L, key) == LUA_TSTRING ? lua_tolstring(L, key, &length) : "";
        const Option *option = find_option(reading->set, reading->call, text, length);
        if (!option) {
            refuse_key(table, reading->set, reading->call,
                       find_option(reading->set, ANY_CALL, text, length));
        }
        read_value(L, reading, option, key + 1);
        if (option->type->stays_on_stack) {
            lua_pushvalue(L, key);
            key = lua_gettop(L);
        } else {
            lua_settop(L, key);
        }
    }
}

// For a table that takes its defaults from another.
static void read_inherited(Argument table, Reading *reading) {
    lua_State *L = table.L;
    const OptionSet *set = reading->set;
    for (const Option *option = set->rows; option < set->rows + set->count; option++) {
        if (option->calls & reading->call && !(reading->given & bit_of(set, option))) {
            lua_getfield(L, table.index, option->key);
            int index = lua_gettop(L);
            bool is_there = !lua_isnil(L, index);
            if (is_there) {
                read_value(L, reading, option, index);
            }
            lua_settop(L, is_there && option->type->stays_on_stack ? index : index - 1);
        }
    }
}

static void check_required(lua_State *L, const Reading *reading) {
    const OptionSet *set = reading->set;
    for (const Option *option = set->rows; option < set->rows + set->count; option++) {
        if (option->is_required && option->calls & reading->call &&
            !(reading->given & bit_of(set, option))) {
            cull_fail(L, "%s is nil; give it, as it has no default", option->key);
        }
    }
}

Argument cull_require_options(Argument table) {
    if (!lua_istable(table.L, table.index)) {
        cull_refuse(table, "pass a table of options");
    }
    return table;
}

void cull_overlay_options(Argument table, const OptionSet *set, unsigned call, void *fields) {
    Reading reading = {set, call, fields, 0, 0};
    if (is_given(table)) {
        read_own(cull_require_options(table), &reading);
        if (lua_getmetatable(table.L, table.index)) {
            lua_pop(table.L, 1);
            read_inherited(table, &reading);
        }
    }
    if (call & FROM_SCRATCH) {
        check_required(table.L, &reading);
    }
}

void cull_hold_options(lua_State *L, const OptionSet *set, const void *fields, int owner) {
    for (const Option *option = set->rows; option < set->rows + set->count; option++) {
        ASSERT(!option->held_at || option->type->stays_on_stack);
        if (option->held_at && *(const int *)field_of(option, fields)) {
            lua_pushvalue(L, *(const int *)field_of(option, fields));
            cull_set_value(L, owner, option->held_at);
        }
    }
}

static bool push_option(lua_State *L, const Option *option, const void *fields,
                        const void *defaults) {
    if (option->held_at) {
        check_open(L, lua_touserdata(L, 1));
        return cull_push_value(L, 1, option->held_at) != LUA_TBOOLEAN || lua_toboolean(L, -1);
    }
    bool is_none = option->may_be_none &&
                   (option->flag_end ? !*flag_of(option, fields)
                                     : memcmp(field_of(option, fields), field_of(option, defaults),
                                              option->size) == 0);
    return !is_none && option->type->push && option->type->push(L, option, fields);
}

void cull_push_options(lua_State *L, const OptionSet *set, unsigned call, const void *fields) {
    AnyFields defaults;
    set->set_defaults(&defaults, call);
    lua_newtable(L);
    int table = lua_gettop(L);
    for (const Option *option = set->rows; option < set->rows + set->count; option++) {
        if (option->calls & call && push_option(L, option, fields, &defaults)) {
            lua_setfield(L, table, option->key);
        }
        lua_settop(L, table);
    }
}

void cull_open_options(lua_State *L, int shared, const OptionSet *set) {
    for (int row = 0; row < set->count; row++) {
        const Option *option = &set->rows[row];
        ASSERT(find_option(set, option->calls, option->key, option->key_length) == option);
        lua_pushboolean(L, true);
        lua_setfield(L, shared, option->key);
    }
}

static void refuse_any_key(Argument out) {
    lua_State *L = out.L;
    for (lua_pushnil(L); lua_next(L, out.index); lua_pop(L, 1)) {
        if (lua_type(L, -2) == LUA_TSTRING) {
            lua_pushvalue(L, -2);
            if (raw_field(L, SHARED) != LUA_TNIL) {
                cull_fail(L,
                          "%s holds the option \"%s\"; pass nil or a list to fill there. A query's "
                          "options come after it, and a view's go to View.new or view:set",
                          out.name, lua_tostring(L, -3));
            }
            lua_pop(L, 1);
        }
    }
}

// Going through a list's keys takes as long as the list has ever been, and looking up every option
// takes longer than a small query. So a table that has passed is remembered.
void cull_refuse_options_in(Argument out) {
    lua_State *L = out.L;
    lua_rawgeti(L, SHARED, SHARED_CHECKED_OUTS);
    lua_pushvalue(L, out.index);
    if (raw_field(L, -2) == LUA_TNIL) {
        refuse_any_key(out);
        lua_pushvalue(L, out.index);
        lua_pushboolean(L, true);
        lua_rawset(L, -4);
    }
    lua_pop(L, 2);
}
