#if defined(__linux__) && !defined(_GNU_SOURCE)
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for dladdr
#endif

#include "binding/support/library.h"

#if LUA_VERSION_NUM == 501 && defined(_WIN32)

// Declared here since windows.h defines macros such as `near` and `far`.
struct HINSTANCE__;
extern __declspec(dllimport) int __stdcall GetModuleHandleExA(unsigned long flags, const char *name,
                                                              struct HINSTANCE__ **module);

void cull_pin_library(void) {
    enum { PIN = 1, FROM_ADDRESS = 4 };
    static const char inside = 0;
    struct HINSTANCE__ *module = NULL;
    GetModuleHandleExA(PIN | FROM_ADDRESS, &inside, &module);
}

#elif LUA_VERSION_NUM == 501 && (defined(__linux__) || defined(__APPLE__))

#include <dlfcn.h>

void cull_pin_library(void) {
    static const char inside = 0;
    Dl_info library;
    if (dladdr(&inside, &library)) {
        (void)dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD); // and never closed
    }
}

#else

void cull_pin_library(void) {
}

#endif
