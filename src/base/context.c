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

void context_copy_tables(Context *copy, const Context *original, Arena *arena) {
    *copy = (Context){.atoms = original->atoms, .sources = original->sources};
    copy->atoms.slots = arena_copy(arena, (const void *)copy->atoms.slots, copy->atoms.capacity * sizeof(Atom *));
}

void context_free(Context *context) {
    heap_free_except(&context->heap, NULL);
}
