// The libFuzzer target. .ci/fuzz builds and runs it.
#include "support/replay.h"

// It takes a long play to split the root of an octree and then ask it something.
enum { SHORT_PLAY = 200, LONG_PLAY = 1200, LONG_ONE_IN = 8 };

// By the sum, which every mutation changes: left to choose, the fuzzer would make all plays long.
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    unsigned sum = 0;
    for (size_t i = 0; i < size; i++) {
        sum += bytes[i];
    }
    replay(bytes, size, sum % LONG_ONE_IN == 0 ? LONG_PLAY : SHORT_PLAY);
    return 0;
}
