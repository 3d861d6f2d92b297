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
    int preset;         // its number, or -1 for a table
    MatrixKey keys[16]; // in column-major order
} Convention;

extern const Convention CULL_OPENGL;

const OptionSet *cull_convention_options(void);

// A preset's name or a table.
Convention cull_read_convention(Argument argument);

// As an option, which `get` gives back in the form in which it was given.
extern const OptionType CULL_AS_CONVENTION;

// Pushes it in the form in which it was given.
void cull_push_convention(lua_State *L, const Convention *convention);
