#include "base/context.h"

void context_init(Context *context) {
    *context = (Context){
        .arena.heap = &context->heap,
        .scratch.heap = &context->heap,
        .atoms.arena = &context->arena,
        .sources.arena = &context->arena,
    };
}

void context_fork(Context *context, const Context *parent) {
    arena_free(&context->scratch);
    arena_free(&context->arena);
    context->atoms = (Atoms){&context->arena, &parent->atoms, .count = parent->atoms.count};
    context->sources.files = parent->sources.files;
    context->sources.files.capacity = parent->sources.files.count;
    memset(&context->diagnostics, 0, sizeof context->diagnostics);
}

void context_free(Context *context) {
    heap_free_except(&context->heap, NULL);
}
