// The libFuzzer target. .ci/fuzz builds and runs it.
#include "support/replay.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    replay(bytes, size);
    return 0;
}
