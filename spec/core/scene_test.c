// Seeded runs of what the fuzzer explores, for every compiler and platform.
#include "support/check.h"
#include "support/random.h"
#include "support/replay.h"

enum { RUNS = 40, LEAST_COMMANDS = 80, MOST_WORK = 8000 };

int main(void) {
    Random random = {1};
    uint8_t bytes[(LEAST_COMMANDS + RUNS) * COMMAND_BYTES];
    int runs_with_a_tree = 0;
    for (size_t run = 0; run < RUNS; run++) {
        for (size_t i = 0; i < sizeof bytes; i++) {
            bytes[i] = (uint8_t)random_bits(&random);
        }
        runs_with_a_tree += replay(bytes, (LEAST_COMMANDS + run) * COMMAND_BYTES, MOST_WORK) > 8;
    }
    CHECK(runs_with_a_tree > RUNS / 2);
    return 0;
}
