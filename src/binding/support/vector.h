// Vectors: three numbers in the argument list, or one value of the host's own type.
#pragma once

#include "binding/support/read.h"
#include "core/geometry/aabb.h"

// A cursor over arguments of which some may be vectors, and so take one place or three.
typedef struct {
    lua_State *L;
    int next;
} Cursor;

static inline Argument next_argument(Cursor *cursor, const char *name) {
    return argument(cursor->L, cursor->next++, name);
}

// Each is within a limit: MAX_COORDINATE for a point, or more.
Vec3 cull_next_vector(Cursor *cursor, const char *name, double limit);
Vec3 cull_next_point(Cursor *cursor, const char *name);
Vec3 cull_next_direction(Cursor *cursor, const char *name); // not zero, and not made unit
Ray cull_next_ray(Cursor *cursor);
void cull_next_quaternion(Cursor *cursor, double quaternion[4]);

// The vector that ends a call's arguments, from `first` on.
Vec3 cull_last_vector(lua_State *L, int first, const char *name, double limit);
Ray cull_last_ray(lua_State *L, int first);

// From a single value.
Vec3 cull_read_vector(Argument argument, double limit);
Vec3 cull_read_point(Argument argument);
Vec3 cull_read_direction(Argument argument);

// Replaces the key on top with what the value has under it, as `value[key]` does. A host's value
// may raise for a key that it lacks; then this is false, and the error is on top.
bool cull_try_index(lua_State *L, int value);

// After a failed cull_try_index for a name: the C type of a value that is an FFI array or pointer,
// or NULL. Those count from 0, and nothing stops a read past their end.
const char *cull_ffi_array_type(lua_State *L, int value);

// The function that cull_try_index keeps in the shared table.
int cull_indexer(lua_State *L);

// Returns 3.
int cull_push_components(lua_State *L, Vec3 vector);

static inline Phrase vector_phrase(Vec3 vector) {
    return cull_numbers_phrase(vector.at, 3);
}
