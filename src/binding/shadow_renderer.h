#pragma once

#include "binding/support/object.h"

extern const Type CULL_SHADOW_RENDERER;
