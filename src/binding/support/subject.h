// What the binding does alike for scenes and batches of instances: callbacks, rays and bulk moves.
#pragma once

#include "binding/support/job.h"
#include "core/scene/selection.h"

// `subject` is the userdata's absolute index. None of these runs Lua code.
typedef struct {
    const Type *type;
    Collection *(*collection)(void *object);
    bool (*select_region)(Collection *collection, const Selection *selection);
    void (*push_item)(lua_State *L, int subject, uint32_t slot);
    bool (*push_is_visible)(lua_State *L, int subject, uint32_t slot); // false if it has none

    // The slot of something that can move, named by a Lua value.
    uint32_t (*read_mover)(int subject, Argument item);
    // The same, in place, for the values of a Buffer.
    void (*find_movers)(int subject, Argument items, IdList *keys);
} Subject;

// callbacks.c

// A query between its search and its result. The numbers are indices on the stack, 0 for none.
typedef struct {
    Call call;
    const Subject *kind;
    int subject, filter, light;
    int frustums; // the first of them
    int list_count;
    bool wants_one;    // stop at the first candidate that is kept
    Candidate verdict; // on the first candidate, if callbacks ran
} Inquiry;

// Puts the subject's lists and questions to any callbacks, then finishes the call with its lists
// refilled. A job must have been reserved before the search.
int cull_inquire(lua_State *L, Inquiry *inquiry, Collection *collection);

// rays.c

int cull_raycast(lua_State *L, const Subject *kind);
int cull_raycast_all(lua_State *L, const Subject *kind);

// bulk.c

enum { POSITION_NUMBERS = 3, TRANSFORM_NUMBERS = 16 };

// Checks the arguments of a bulk move, and leaves them in the collection's `movers` and `numbers`.
void *cull_read_moves(lua_State *L, const Subject *kind, const char *items_name,
                      uint32_t numbers_each);
