// The tests' one assertion. Unlike assert, it stays in a Release build.
#pragma once

#include <stdio.h>
#include <stdlib.h>

// Aborts, because that is what a fuzzer and a debugger both notice.
_Noreturn static inline void check_failed(const char *file, int line, const char *what) {
    (void)fprintf(stderr, "%s:%d: failed: %s\n", file, line, what);
    (void)fflush(stderr);
    abort();
}

#define CHECK(condition) ((condition) ? (void)0 : check_failed(__FILE__, __LINE__, #condition))

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
