// Outputs and diagnostics as plain text, which outlives the context that made it.
#ifndef DRIVER_PRODUCT_H
#define DRIVER_PRODUCT_H

#include "base/diagnostic.h"
#include "emit/manifest.h"
#include "tercet.h"

typedef struct {
    tc_diagnostic diagnostic;
    Str json;
} Message;

// A zeroed one is empty.
typedef struct {
    tc_status status;
    Vec(tc_output) outputs;
    Vec(Message) messages;
    Vec(const char *) sources;
    Map known_messages, known_sources; // by their hashes
} Product;

// Each copies all that it is given into the arena, and leaves out a message or a source that the product already has.
void product_add_output(Arena *arena, Product *product, tc_output output);
void product_add_source(Arena *arena, Product *product, const char *path);
void product_add_diagnostic(Arena *arena, Product *product, Context *context, const Diagnostic *diagnostic, bool color);
void product_add_all(Arena *arena, Product *product, const Product *more, bool is_reused);

JsonItems product_json_messages(Arena *arena, const Product *product);

const char *copy_text(Arena *arena, const char *text); // NULL stays NULL
Str copy_str(Arena *arena, Str text);

static inline uint64_t hash_text(uint64_t hash, const char *text) {
    return hash_mix(hash, text ? hash_bytes(text, strlen(text)) + 1 : 0);
}

#endif
