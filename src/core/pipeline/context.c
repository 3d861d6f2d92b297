#include "core/pipeline/context.h"

void cull_context_free(Context *context) {
    Memory *memory = context->memory;
    cull_hits_free(&context->hits, memory);
    for (int list = 0; list < MAX_VOLUMES; list++) {
        ARRAY_FREE(memory, &context->details[list]);
    }
    ARRAY_FREE(memory, &context->draws);
    cull_hits_free(&context->spare_hits, memory);
    cull_queue_free(&context->draw_queue);
    ARRAY_FREE(memory, &context->ranking);
    ARRAY_FREE(memory, &context->spare_details);
    ARRAY_FREE(memory, &context->marks);
}
