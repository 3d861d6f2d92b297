#include "binding/support/convention.h"

#include "binding/support/list.h"

#include <string.h>

const Convention CULL_OPENGL = {.layout = LAYOUT_COLUMN};

static const char *const LAYOUT_NAMES[] = {"column", "row", "nested_row", "nested_column", NULL};
static const char *const DEPTH_NAMES[] = {"-1..1", "0..1", NULL};
static const char *const PRESET_NAMES[] = {"opengl", "vulkan", "cpml",   "g3d",    "3dreamengine",
                                           "menori", "lovr",   "defold", "raylib", NULL};

// In the order of the names. A GPU samples a cube map by one rule everywhere, so a face is flipped
// only to undo a flip that the host applies after the matrices, as g3d and Menori do on a canvas.
static const struct {
    Layout layout;
    ClipSpace clip;
    bool flips_faces, has_plain_orthographic;
    const char *keys;
} PRESETS[] = {
    {.layout = LAYOUT_COLUMN},
    {.layout = LAYOUT_COLUMN, .clip = {.zero_to_one = true, .flip_y = true}},
    {.layout = LAYOUT_COLUMN},
    {.layout = LAYOUT_ROW, .flips_faces = true},
    {.layout = LAYOUT_ROW},
    {.layout = LAYOUT_COLUMN, .flips_faces = true},
    {.layout = LAYOUT_COLUMN,
     .clip = {.zero_to_one = true, .reversed = true, .flip_y = true},
     .has_plain_orthographic = true},
    {.layout = LAYOUT_KEYS,
     .keys = "m00 m10 m20 m30 m01 m11 m21 m31 m02 m12 m22 m32 m03 m13 m23 m33 "},
    {.layout = LAYOUT_KEYS, .keys = "m0 m1 m2 m3 m4 m5 m6 m7 m8 m9 m10 m11 m12 m13 m14 m15 "},
};

static Convention preset(int number) {
    Convention convention = {.layout = PRESETS[number].layout,
                             .clip = PRESETS[number].clip,
                             .flips_faces = PRESETS[number].flips_faces,
                             .has_plain_orthographic = PRESETS[number].has_plain_orthographic,
                             .preset = number};
    const char *keys = PRESETS[number].keys;
    for (int i = 0; keys && i < 16; i++) {
        size_t length = strcspn(keys, " ");
        memcpy(convention.keys[i].name, keys, length);
        keys += length + 1;
    }
    return convention;
}

static MatrixKey read_key(Argument argument) {
    MatrixKey key = {0};
    if (lua_type(argument.L, argument.index) == LUA_TNUMBER) {
        key.number = (int32_t)cull_read_integer(argument, INT32_MIN, INT32_MAX);
        return key;
    }
    size_t length = 0;
    const char *name = lua_tolstring(argument.L, argument.index, &length);
    if (!name || length == 0 || length >= sizeof key.name || strlen(name) != length) {
        cull_refuse(argument, "a key is an integer, or a string of 1 to 31 bytes");
    }
    memcpy(key.name, name, length);
    return key;
}

static void read_layout(Argument layout, const Option *option, void *fields) {
    (void)option;
    Convention *convention = fields;
    if (!lua_istable(layout.L, layout.index)) {
        convention->layout = (Layout)cull_read_choice(layout, LAYOUT_NAMES);
        return;
    }
    convention->layout = LAYOUT_KEYS;
    cull_read_array(layout, 16, 16, "keys");
    for (uint32_t i = 0; i < 16; i++) {
        Argument key = push_element(layout, i + 1);
        convention->keys[i] = read_key(key);
        for (uint32_t earlier = 0; earlier < i; earlier++) {
            if (memcmp(&convention->keys[earlier], &convention->keys[i], sizeof(MatrixKey)) == 0) {
                cull_refuse(key, "list each key once");
            }
        }
        lua_pop(layout.L, 1);
    }
}

static bool push_layout(lua_State *L, const Option *option, const void *fields) {
    (void)option;
    const Convention *convention = fields;
    if (convention->layout != LAYOUT_KEYS) {
        lua_pushstring(L, LAYOUT_NAMES[convention->layout]);
        return true;
    }
    lua_createtable(L, 16, 0);
    for (int i = 0; i < 16; i++) {
        const MatrixKey *key = &convention->keys[i];
        *key->name ? (void)lua_pushstring(L, key->name) : push_integer(L, key->number);
        lua_rawseti(L, -2, i + 1);
    }
    return true;
}

static const OptionType LAYOUT = {read_layout, push_layout, false};

#define CONVENTION_OPTIONS(ROW)                                                                    \
    ROW("layout", layout, LAYOUT_COLUMN, ANY_CALL, AS(LAYOUT))                                     \
    ROW("depth", clip.zero_to_one, false, ANY_CALL, AS_CHOICE(DEPTH_NAMES))                        \
    ROW("reversed", clip.reversed, false, ANY_CALL, AS_BOOLEAN)                                    \
    ROW("flip_y", clip.flip_y, false, ANY_CALL, AS_BOOLEAN)

DEFINE_OPTIONS(cull_convention_options, Convention, CONVENTION_OPTIONS)

Convention cull_read_convention(Argument argument) {
    if (!lua_istable(argument.L, argument.index)) {
        return preset(cull_read_choice(argument, PRESET_NAMES));
    }
    Convention convention = {.preset = -1};
    cull_convention_options_defaults(&convention, ANY_CALL);
    cull_overlay_options(argument, cull_convention_options(), ANY_CALL, &convention);
    convention.flips_faces = convention.clip.flip_y;
    return convention;
}

// A perspective matrix shows for itself which way its depth runs. An orthographic one does so only
// on its own, where the camera is known to look down -Z; a script may have swapped its sides.
ClipSpace cull_clip_of_host(const Convention *convention, const Mat4 *projection, bool is_product) {
    ClipSpace clip = convention->clip;
    const double *at = projection->at;
    if (convention->has_plain_orthographic && at[3] == 0 && at[7] == 0 && at[11] == 0) {
        clip.flip_y = !is_product && at[5] < 0;
        clip.reversed = !is_product && at[10] > 0;
    }
    return clip;
}

void cull_push_convention(lua_State *L, const Convention *convention) {
    if (convention->preset >= 0) {
        lua_pushstring(L, PRESET_NAMES[convention->preset]);
    } else {
        cull_push_options(L, cull_convention_options(), ANY_CALL, convention);
    }
}

static void read_option(Argument value, const Option *option, void *fields) {
    *(Convention *)field_of(option, fields) = cull_read_convention(value);
}

static bool push_option(lua_State *L, const Option *option, const void *fields) {
    cull_push_convention(L, field_of(option, fields));
    return true;
}

const OptionType CULL_AS_CONVENTION = {read_option, push_option, false};
