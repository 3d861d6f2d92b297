#pragma once

#include "binding/support/read.h"
#include "core/shadow/light.h"

typedef struct {
    Header header;
    Light light;
} LuaLight;

extern const Type CULL_LIGHT;

static inline const Light *read_light(Argument argument) {
    return &((const LuaLight *)cull_read_object(argument, &CULL_LIGHT))->light;
}
