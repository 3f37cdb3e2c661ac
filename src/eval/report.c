// Failures and warnings, and the words that they use.
#include "base/number.h"
#include "eval/trace/trail.h"

enum { MOST_KEPT = 100, MOST_CALL_NOTES = 6, MOST_HOST_NOTES = 8, LONGEST_QUOTE = 48 };

static const char MAKE_IT_STATIC[] = "make it a constant, or a choice among a few constants";

// An error that follows from the same host value as another, such as a layout that is not known, adds nothing.
static bool repeats(const Diagnostic *diagnostic, const Diagnostic *other) {
    if (strcmp(other->message, diagnostic->message) != 0) return false;
    if (other->span.start == diagnostic->span.start) return true;
    if (diagnostic->help != MAKE_IT_STATIC || !diagnostic->notes.count || !other->notes.count) return false;
    return diagnostic->notes.items[0].span.start == other->notes.items[0].span.start;
}

void keep_diagnostic(Eval *e, Diagnostic *diagnostic) {
    Gpu *gpu = e->now.gpu;
    Diagnostics *kept = &gpu->diagnostics;
    bool is_error = diagnostic->severity == SEVERITY_ERROR;
    if (kept->count >= MOST_KEPT && (gpu->has_failed || !is_error)) return;
    gpu->has_failed |= is_error;
    for (uint32_t i = 0; i < kept->count; i++)
        if (repeats(diagnostic, kept->items[i])) return;
    vec_push(e->arena, kept, diagnostic);
}

void keep_diagnostics_since(Eval *e, uint32_t mark) {
    for (uint32_t i = mark; i < e->context->diagnostics.count; i++)
        keep_diagnostic(e, e->context->diagnostics.items[i]);
    e->context->diagnostics.count = mark;
}

static void note_calls(Eval *e, Diagnostic *diagnostic) {
    const Gpu *gpu = e->now.gpu;
    for (int count = 0; gpu && count < MOST_CALL_NOTES; gpu = gpu->caller) {
        const Atom *name = gpu->builder.function->name;
        if (!gpu->caller || !gpu->caller->caller || !name) continue;
        add_note(e->context, diagnostic, gpu->call->span, "`%s` is called here", name->text);
        count++;
    }
}

static void note_host(Eval *e, Diagnostic *diagnostic, const Host *host) {
    const char *previous = "";
    for (int count = 0; host && count < MOST_HOST_NOTES; host = host->cause) {
        if (!host->reason || !strcmp(host->reason, previous)) continue;
        add_note(e->context, diagnostic, host->at->span, "%s", previous = host->reason);
        count++;
    }
}

static void report(Eval *e, Severity severity, const char *help, const char *message, const Host *host) {
    Diagnostic *diagnostic = arena_new(e->arena, Diagnostic);
    *diagnostic = (Diagnostic){.severity = severity, .span = e->now.at->span, .message = message, .help = help};
    note_host(e, diagnostic, host);
    if (severity == SEVERITY_ERROR) note_calls(e, diagnostic);
    keep_diagnostic(e, diagnostic);
}

Value fail_for_host(Eval *e, const Host *host, const char *help, const char *message) {
    if (!e->now.gpu) return host_value(new_host(e, message, host ? pointer_value(VALUE_HOST, host) : UNDEFINED));
    if (host && current_trace(e)) current_trace(e)->depends_on_app = true;
    report(e, SEVERITY_ERROR, help, message, host);
    return POISON;
}

// Host code fails in the same words over and over, so they are kept once.
static const char *formatted(Eval *e, const char *format, va_list arguments) {
    Arena *scratch = &e->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    Buffer message = {.arena = scratch};
    buffer_vformat(&message, format, arguments);
    const Atom *text = intern(e->context, buffer_finish(&message));
    arena_rewind(scratch, mark);
    return text->text;
}

const char *words(Eval *e, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = formatted(e, format, arguments);
    va_end(arguments);
    return text;
}

Value fail(Eval *e, const char *help, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = formatted(e, format, arguments);
    va_end(arguments);
    return fail_for_host(e, NULL, help, message);
}

Value fail_at(Eval *e, const Node *at, const char *help, const char *message) {
    const Node *outer = e->now.at;
    e->now.at = at;
    Value result = fail_for_host(e, NULL, help, message);
    e->now.at = outer;
    return result;
}

Value failure(Eval *e) {
    return e->now.gpu ? POISON : derived_host(e, e->last_host ? host_value(e->last_host) : UNDEFINED);
}

Value fail_expecting(Eval *e, Value found, const char *what, const char *expected) {
    if (found.kind == VALUE_ERROR) return found;
    if (found.kind == VALUE_HOST) {
        const char *message = words(e, "%s must be known at build time", what);
        return fail_for_host(e, found.host, MAKE_IT_STATIC, message);
    }
    const char *help = words(e, "give it %s", expected);
    return fail(e, help, "%s must be %s, but is %s", what, expected, describe(e, found));
}

enum { SUGGESTION_STEPS = 256 }; // about what it takes to compare a name with all that might be meant

Value fail_for_name(Eval *e, const Suggestion *suggestion, const char *help, const char *message) {
    e->steps += SUGGESTION_STEPS;
    if (e->now.gpu && current_trace(e) && !current_trace(e)->unknown_name) current_trace(e)->unknown_name = e->now.at;
    if (suggestion->best) help = words(e, "did you mean `%s`?", suggestion->best);
    return fail_for_host(e, NULL, help, message);
}

// Users cannot act on what a package's code does.
void warn(Eval *e, const char *help, const char *format, ...) {
    if (!e->now.gpu || is_in_package(e->now.env)) return;
    va_list arguments;
    va_start(arguments, format);
    report(e, SEVERITY_WARNING, help, formatted(e, format, arguments), NULL);
    va_end(arguments);
}

static const char *describe_entity(const Entity *entity) {
    static const char *const WORDS[] = {
        [ENTITY_ROOT] = "a root",
        [ENTITY_BUFFER] = "a buffer",
        [ENTITY_TEXTURE] = "a texture",
        [ENTITY_BINDING] = "a resource",
        [ENTITY_VARIABLE] = "a GPU variable",
        [ENTITY_CONSTANT] = "a `tgpu.const`",
        [ENTITY_LAYOUT] = "a bind group layout",
        [ENTITY_ENTRIES] = "a layout's entries",
        [ENTITY_VERTEX_LAYOUT] = "a vertex layout",
        [ENTITY_SLOT] = "a slot",
        [ENTITY_ACCESSOR] = "an accessor",
        [ENTITY_LAZY] = "a `tgpu.lazy`",
        [ENTITY_COMPTIME] = "a `tgpu.comptime` function",
        [ENTITY_SHELL] = "a function's shell",
        [ENTITY_FUNCTION] = "a GPU function",
        [ENTITY_SNIPPET] = "a raw snippet",
        [ENTITY_DECLARATION] = "a raw declaration",
        [ENTITY_PIPELINE] = "a pipeline",
        [ENTITY_DRAFT] = "an unfinished pipeline",
        [ENTITY_RESOLUTION] = "resolved WGSL",
        [ENTITY_ACCESS] = "a GPU value",
    };
    return WORDS[entity->kind];
}

const char *describe(Eval *e, Value value) {
    switch (value.kind) {
    case VALUE_NULL: return "`null`";
    case VALUE_BOOLEAN: return "a boolean";
    case VALUE_NUMBER: return words(e, "the number %s", to_string(e, value)->text);
    case VALUE_STRING: return "a string";
    case VALUE_CLOSURE:
    case VALUE_NATIVE: return "a function";
    case VALUE_NAMESPACE: return words(e, "`%s`", value.namespace->name);
    case VALUE_SCHEMA: return "a schema";
    case VALUE_ENTITY: return describe_entity(value.entity);
    case VALUE_HOST: return "a value of the running app";
    case VALUE_REF: return "a ref";
    case VALUE_GPU:
    case VALUE_PLACE: return words(e, "a run-time `%s`", type_name(e, type_of(e, value)));
    case VALUE_OBJECT:
        if (value.object->constant) return words(e, "a `%s`", type_name(e, value.object->constant->type));
        return value.object->kind == OBJECT_ARRAY ? "an array" : "an object";
    default: return "`undefined`";
    }
}

const char *source_text(Eval *e, const Node *node) {
    if (node->kind == NODE_IDENTIFIER) return node->name->text;
    Str text = sources_text(&e->context->sources, node->span);
    uint32_t length = 0;
    while (length < text.length && length < LONGEST_QUOTE && !strchr("\r\n", text.data[length])) length++;
    while (length && length < text.length && (text.data[length] & 0xc0) == 0x80) length--;
    return words(e, "%.*s%s", (int)length, text.data, length < text.length ? "…" : "");
}

void fail_for_limit(Eval *e) {
    if (e->now.gpu && e->now.gpu->has_failed) return;
    skip(e, e->now.at->span);
    if (e->steps >= MOST_STEPS)
        fail(e, "look for an endless loop, or unroll less", "evaluation takes more than %d steps", MOST_STEPS);
    else
        fail(e, "split it up, or look for endless recursion", "code and calls nest more than %d deep", MOST_DEPTH);
}
