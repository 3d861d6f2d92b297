// Each allocation of a long run fails in turn, alone or with all that follow it in its operation.
// An operation that fails has changed nothing, and the run goes on to the same answers.
#include "support/check.h"
#include "support/world.h"

typedef struct {
    Operation *operation; // NULL for a mixture
    unsigned count;
} Phase;

// Enough for both trees to split, and for the scene's to merge again.
static const Phase PHASES[] = {{NULL, 60},        {add_item, 600},    {add_instance, 540},
                               {NULL, 120},       {change_region, 1}, {move_item, 150},
                               {remove_item, 640}};

enum { MOST_STEPS = 2200, STEPS_AFTER = 40 };

typedef struct {
    Operation *operation;
    Digest state_before, answer;
} Step;

typedef struct {
    Step steps[MOST_STEPS + 1]; // the last holds the final state
    size_t count;
} Run;

typedef enum { NOT_REACHED, GAVE_UP, DID_WITHOUT, OUTCOMES } Outcome;

static void record(Run *run) {
    World world;
    world_open(&world, SIMD_SCALAR, true);
    for (const Phase *phase = PHASES; phase < PHASES + COUNT_OF(PHASES); phase++) {
        for (unsigned i = 0; i < phase->count; i++) {
            CHECK(run->count < MOST_STEPS);
            Step *step = &run->steps[run->count];
            step->operation = phase->operation ? phase->operation : operation_numbered(i);
            step->state_before = world_state(&world);
            CHECK(world_apply(&world, step->operation, run->count++));
            step->answer = world.answer;
        }
    }
    run->steps[run->count].state_before = world_state(&world);
    world_close(&world);
}

static Outcome play(const Run *run, size_t grants, size_t denials) {
    World world;
    world_open(&world, cull_simd_best(SIMD_AVX512), false);
    heap_fail(&world.heap, grants, denials);
    Outcome outcome = NOT_REACHED;
    size_t end = run->count;
    for (size_t i = 0; i < end; i++) {
        const Step *step = &run->steps[i];
        bool done = world_apply(&world, step->operation, i);
        if (outcome == NOT_REACHED && world.heap.refusals) {
            heap_recover(&world.heap);
            world_validate(&world);
            CHECK(done || world_state(&world) == step->state_before);
            outcome = done ? DID_WITHOUT : GAVE_UP;
            done = done || world_apply(&world, step->operation, i);
            // An untidy tree has to last.
            end = outcome == GAVE_UP && i + STEPS_AFTER < end ? i + STEPS_AFTER : end;
        }
        CHECK(done && world.answer == step->answer);
    }
    world_validate(&world);
    CHECK(world_state(&world) == run->steps[end].state_before);
    world_close(&world);
    return outcome;
}

// Grants blocks of up to a gigabyte, and counts them.
static void *capped_allocator(void *granted, void *block, size_t old_size, size_t new_size) {
    (void)old_size;
    free(block);
    if (new_size == 0 || new_size > (size_t)1 << 30) {
        return NULL;
    }
    ++*(size_t *)granted;
    return malloc(new_size);
}

// Several of the columns would fit, and be zeroed, before one that does not.
static void refuse_capacity_at_once(void) {
    size_t granted = 0;
    Memory memory = {capped_allocator, &granted, 0};
    Scene scene;
    Instances instances;
    cull_scene_init(&scene, &memory, SIMD_SCALAR, false);
    cull_instances_init(&instances, &memory, SIMD_SCALAR);
    CHECK(!cull_scene_reserve(&scene, MAX_OBJECTS));
    CHECK(!cull_instances_reserve(&instances, MAX_OBJECTS));
    CHECK(granted == 0);
}

int main(void) {
    refuse_capacity_at_once();
    static Run run;
    record(&run);
    unsigned counts[OUTCOMES] = {0};
    for (size_t grants = 0; counts[NOT_REACHED] == 0; grants++) {
        Outcome outcome = play(&run, grants, 1);
        counts[outcome]++;
        CHECK(outcome != DID_WITHOUT || play(&run, grants, SIZE_MAX) != NOT_REACHED);
    }
    CHECK(counts[GAVE_UP] > 100 && counts[DID_WITHOUT] > 10);
    printf("%u refusals failed a call, and %u did not\n", counts[GAVE_UP], counts[DID_WITHOUT]);
    return 0;
}
