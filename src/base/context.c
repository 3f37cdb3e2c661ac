#include "base/context.h"

void context_init(Context *context) {
    *context = (Context){
        .arena.heap = &context->heap,
        .scratch.heap = &context->heap,
        .atoms.arena = &context->arena,
        .sources.arena = &context->arena,
    };
}

void context_free(Context *context) {
    heap_free_except(&context->heap, NULL);
}
