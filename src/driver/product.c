#include "driver/product.h"

const char *copy_text(Arena *arena, const char *text) {
    return text ? str_terminated(arena, str_of(text)) : NULL;
}

Str copy_str(Arena *arena, Str text) {
    return (Str){str_terminated(arena, text), text.length};
}

static void worsen(Product *product, tc_status status) {
    if (status > product->status) product->status = status;
}

void product_add_output(Arena *arena, Product *product, tc_output output) {
    output.name = copy_text(arena, output.name);
    output.program = copy_text(arena, output.program);
    output.text = str_terminated(arena, (Str){output.text, (uint32_t)output.length});
    vec_push(arena, &product->outputs, output);
}

void product_add_source(Arena *arena, Product *product, const char *path) {
    if (!map_slot(arena, &product->known_sources, hash_text(0, path) | 1)->number++)
        vec_push(arena, &product->sources, copy_text(arena, path));
}

// Several roots often meet the same mistake.
static bool is_new(Arena *arena, Product *product, const tc_diagnostic *diagnostic) {
    uint64_t hash = hash_mix(hash_text(0, diagnostic->file), (uint64_t)diagnostic->line << 32 | diagnostic->column);
    return !map_slot(arena, &product->known_messages, hash_text(hash, diagnostic->message) | 1)->number++;
}

static void add_message(Arena *arena, Product *product, Message message) {
    tc_diagnostic *diagnostic = &message.diagnostic;
    diagnostic->file = copy_text(arena, diagnostic->file);
    diagnostic->message = copy_text(arena, diagnostic->message);
    diagnostic->text = copy_text(arena, diagnostic->text);
    message.json = copy_str(arena, message.json);
    vec_push(arena, &product->messages, message);
    if (diagnostic->severity == TC_ERROR) worsen(product, TC_BAD_INPUT);
}

void product_add_diagnostic(Arena *arena, Product *product, Context *context, const Diagnostic *diagnostic,
                            bool color) {
    Location at = sources_locate(&context->sources, diagnostic->span.start);
    tc_diagnostic published = {diagnostic->severity == SEVERITY_ERROR ? TC_ERROR : TC_WARNING,
                               at.source ? at.source->path : NULL, at.line, at.column, diagnostic->message};
    if (!is_new(arena, product, &published)) return;
    Buffer text = {.arena = &context->arena}, json = text;
    diagnostic_render(context, diagnostic, color, &text);
    write_diagnostic(context, diagnostic, &json);
    published.text = buffer_finish(&text).data;
    add_message(arena, product, (Message){published, buffer_finish(&json)});
}

void product_add_all(Arena *arena, Product *product, const Product *more, bool is_reused) {
    worsen(product, more->status);
    for (uint32_t i = 0; i < more->sources.count; i++) product_add_source(arena, product, more->sources.items[i]);
    for (uint32_t i = 0; i < more->outputs.count; i++) {
        product_add_output(arena, product, more->outputs.items[i]);
        vec_last(&product->outputs).is_reused = is_reused;
    }
    for (uint32_t i = 0; i < more->messages.count; i++)
        if (is_new(arena, product, &more->messages.items[i].diagnostic))
            add_message(arena, product, more->messages.items[i]);
}

JsonItems product_json_messages(Arena *arena, const Product *product) {
    JsonItems items = {0};
    for (uint32_t i = 0; i < product->messages.count; i++) vec_push(arena, &items, product->messages.items[i].json);
    return items;
}
