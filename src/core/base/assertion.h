// Checks of the core's own invariants. Tests build with CULL_ASSERTIONS, and users do not: bad
// input is the binding's to refuse, and never reaches one of these.
#pragma once

#ifdef CULL_ASSERTIONS
#undef NDEBUG
#include <assert.h>
#define ASSERT(invariant) assert(invariant)
#else
#define ASSERT(invariant) ((void)sizeof(!(invariant)))
#endif
