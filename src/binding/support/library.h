// The binding as a file that the system loads.
#pragma once

#include "binding/support/compat.h"

#if defined(_WIN32) && !defined(CULL_STATIC)
#define EXPORTED __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define EXPORTED __attribute__((visibility("default")))
#else
#define EXPORTED
#endif

// Keeps this code in memory until the process ends. As a state closes, LuaJIT and Lua 5.1 unload a
// module before they run the finalizers that are older than it, and those may still call it.
void cull_pin_library(void);
