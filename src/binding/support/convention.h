// How a host lays out its matrices, and what its clip space is.
#pragma once

#include "binding/support/options.h"
#include "core/geometry/camera.h"

typedef enum {
    LAYOUT_COLUMN,
    LAYOUT_ROW,
    LAYOUT_NESTED_ROW,
    LAYOUT_NESTED_COLUMN,
    LAYOUT_KEYS
} Layout;

typedef struct {
    char name[32]; // empty for an integer
    int32_t number;
} MatrixKey;

// A plain value, to be copied. All zero is OpenGL's.
typedef struct {
    Layout layout;
    ClipSpace clip;
    bool flips_faces;            // in place of `flip_y`, for the faces of a cube map
    bool has_plain_orthographic; // the host neither flips nor reverses those
    int preset;                  // its number, or -1 for a table
    MatrixKey keys[16];          // in column-major order
} Convention;

extern const Convention CULL_OPENGL;

// That of a projection that the host made. `is_product` if a view matrix is part of it.
ClipSpace cull_clip_of_host(const Convention *convention, const Mat4 *projection, bool is_product);

const OptionSet *cull_convention_options(void);

// A preset's name or a table.
Convention cull_read_convention(Argument argument);

// As an option, which `get` gives back in the form in which it was given.
extern const OptionType CULL_AS_CONVENTION;

// Pushes it in the form in which it was given.
void cull_push_convention(lua_State *L, const Convention *convention);
