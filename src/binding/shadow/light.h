#pragma once

#include "binding/support/read.h"
#include "core/shadow/light.h"

// Its user value is a table with weak keys, in which each renderer keeps the light's passes.
typedef struct {
    Header header;
    Light light;
} LuaLight;

extern const Type CULL_LIGHT;

static inline const Light *read_light(Argument argument) {
    return &((const LuaLight *)cull_read_object(argument, &CULL_LIGHT))->light;
}
