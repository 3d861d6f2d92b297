// A few matrix functions, for scripts that have no maths library. The type has no objects.
#pragma once

#include "binding/support/object.h"

extern const Type CULL_MAT4;
