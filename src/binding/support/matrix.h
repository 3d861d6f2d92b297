// Matrices to and from Lua, in a convention's layout.
#pragma once

#include "binding/support/convention.h"

Mat4 cull_read_matrix(Argument argument, const Convention *convention);

// One that must be affine.
Mat4 cull_read_transform(Argument argument, const Convention *convention);

// What to try when a transform is not affine in this layout.
const char *cull_layout_fix(const Convention *convention);

// For a matrix whose bottom row is not (0, 0, 0, 1).
_Noreturn void cull_refuse_projective(Argument argument, const Mat4 *matrix, const char *fix);

// Overwrites the table at an absolute index.
void cull_write_matrix(lua_State *L, int table, const Mat4 *matrix, const Convention *convention);

// In the table that is the call's last argument, at `out`, or else in a new one.
int cull_return_matrix(lua_State *L, int out, Mat4 matrix, const Convention *convention);

// Changes only the translation of a matrix. False, with nothing written, unless it is a flat array.
bool cull_write_translation(lua_State *L, int table, Vec3 translation,
                            const Convention *convention);
