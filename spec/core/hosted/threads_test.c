// Two Lua states run one script at once, and get the same answer. .ci/threads watches for races.
#include "hosted/host.h"

#include <pthread.h>
#include <string.h>

typedef struct {
    const char *script;
    Heap *heap;
    lua_State *L;
    pthread_t thread;
} Worker;

static void *work(void *argument) {
    Worker *worker = argument;
    worker->L = host_open(worker->heap);
    host_run(worker->L, worker->script);
    return NULL;
}

// With "--race" after the script the states share a heap, for ThreadSanitizer to object to.
int main(int argc, char **argv) {
    CHECK(argc >= 2);
    bool race = argc > 2 && strcmp(argv[2], "--race") == 0;
    Heap heaps[2] = {{0}, {0}};
    Worker workers[2];
    for (int i = 0; i < 2; i++) {
        workers[i] = (Worker){.script = argv[1], .heap = &heaps[race ? 0 : i]};
        CHECK(pthread_create(&workers[i].thread, NULL, work, &workers[i]) == 0);
    }
    const char *answers[2];
    for (int i = 0; i < 2; i++) {
        CHECK(pthread_join(workers[i].thread, NULL) == 0);
        answers[i] = lua_tostring(workers[i].L, -1);
    }
    CHECK(answers[0] && answers[1] && strcmp(answers[0], answers[1]) == 0);
    for (int i = 0; i < 2; i++) {
        lua_close(workers[i].L);
        CHECK(heaps[i].bytes == 0);
    }
    return 0;
}
