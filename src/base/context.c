#include "base/context.h"

void context_init(Context *context) {
    *context = (Context){.atoms.arena = &context->arena, .sources.arena = &context->arena};
}

void context_free(Context *context) {
    arena_free(&context->scratch);
    arena_free(&context->arena);
}
