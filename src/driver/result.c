#include "driver/result.h"

#include <stdlib.h>

// The size of tc_options when it was first released. No caller's is smaller.
#define FIRST_OPTIONS_SIZE (offsetof(tc_options, color) + sizeof(bool))

enum { LONGEST_STEM = 128, LARGEST_SOURCE = 256 << 20, LARGEST_TOTAL = 1 << 30 };

struct tc_result {
    Arena arena;
    tc_status status;
    Vec(tc_output) outputs;
    Vec(tc_diagnostic) diagnostics;
};

const char *tc_version(void) {
    return TC_VERSION;
}

tc_status tc_status_of(const tc_result *result) {
    return result->status;
}

const tc_output *tc_output_at(const tc_result *result, size_t index) {
    return index < result->outputs.count ? &result->outputs.items[index] : NULL;
}

const tc_diagnostic *tc_diagnostic_at(const tc_result *result, size_t index) {
    return index < result->diagnostics.count ? &result->diagnostics.items[index] : NULL;
}

void tc_free(tc_result *result) {
    if (result) arena_free(&result->arena);
    free(result);
}

Diagnostic *request_refuse(Request *request, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Diagnostic *diagnostic = report_va(&request->context, SEVERITY_ERROR, (Span){0}, format, arguments);
    va_end(arguments);
    request->result->status = TC_BAD_REQUEST;
    return diagnostic;
}

static const char *fault_in_options(const tc_options *options) {
    if (!options->read_file) return "the options have no `read_file`";
    if (options->keep_count && !options->keep) return "the options have a `keep_count` but no `keep`";
    if (options->host == TC_HOST_JS && options->target == TC_TARGET_GLSL_450)
        return "JavaScript cannot run GLSL 4.50: the target for WebGL 2 is `glsl-es`";
    bool is_known = (unsigned)options->target <= TC_TARGET_GLSL_450 && (unsigned)options->host <= TC_HOST_C &&
                    (unsigned)options->place <= TC_PLACE_OFF;
    return is_known ? NULL : "the options name a target, a host or a placement that this version does not have";
}

bool request_begin(Request *request, const tc_options *options) {
    *request = (Request){.result = calloc(1, sizeof(tc_result))};
    if (!request->result) abort();
    context_init(&request->context);
    const char *fault = "the options must start from `TC_OPTIONS_INIT`, of this version or an earlier one";
    if (options && options->size >= FIRST_OPTIONS_SIZE && options->size <= sizeof *options) {
        memcpy(&request->options, options, options->size);
        fault = fault_in_options(&request->options);
    }
    if (fault) request_refuse(request, "%s", fault);
    return !fault;
}

// Positions are 32 bits for all files together, so a file that would not fit counts as unreadable.
bool request_read(void *user, const char *path, Str *bytes) {
    const Request *request = user;
    const Sources *sources = &request->context.sources;
    size_t length = 0;
    const char *data = request->options.read_file(request->options.user, path, &length);
    *bytes = (Str){data, (uint32_t)length};
    return data && length <= LARGEST_SOURCE &&
           (!sources->files.count || vec_last(&sources->files)->base < LARGEST_TOTAL);
}

const Source *request_open(Request *request, const char *path) {
    Str bytes;
    if (request_read(request, path, &bytes)) return sources_add(&request->context.sources, path, bytes);
    request_refuse(request, "cannot read `%s`", path);
    return NULL;
}

// Names that differ only in case are one file on some systems.
static bool take_name(Request *request, const char *name) {
    uint64_t hash = 0;
    for (; *name; name++) hash = hash_mix(hash, (unsigned char)*name | 0x20);
    return !map_slot(&request->context.arena, &request->taken_names, hash | 1)->number++;
}

const char *request_file_stem(Request *request, const char *wish) {
    Buffer safe = {.arena = &request->context.arena};
    for (const char *end = wish + strlen(wish); wish < end && safe.length < LONGEST_STEM;) {
        uint32_t c = utf8_next(&wish, end);
        bool is_word = (c | 0x20) - 'a' < 26 || c - '0' < 10 || c == '$' || c >= 0xa0;
        buffer_utf8(&safe, is_word || (safe.length && (c == '-' || c == '.')) ? c : '_');
    }
    const char *first = safe.length ? buffer_finish(&safe).data : "_", *stem = first;
    for (uint32_t number = 2; !take_name(request, stem); number++)
        stem = text_format(&request->context.arena, "%s_%u", first, number);
    return stem;
}

static const char *keep_text(tc_result *result, const char *text) {
    return text ? str_terminated(&result->arena, str_of(text)) : NULL;
}

void request_output(Request *request, tc_output_kind kind, const char *name, const Atom *program, Str text) {
    tc_result *result = request->result;
    tc_output output = {kind, keep_text(result, name), keep_text(result, program ? program->text : NULL),
                        str_terminated(&result->arena, text), text.length};
    vec_push(&result->arena, &result->outputs, output);
}

void drop_repeated_diagnostics(Context *context) {
    Map seen = {0};
    uint32_t kept = 0;
    for (uint32_t i = 0; i < context->diagnostics.count; i++) {
        Diagnostic *diagnostic = context->diagnostics.items[i];
        uint64_t key = (uint64_t)diagnostic->span.start << 32 | intern_text(context, diagnostic->message)->id;
        if (!map_slot(&context->arena, &seen, key)->number++) context->diagnostics.items[kept++] = diagnostic;
    }
    context->diagnostics.count = kept;
}

static void publish_diagnostic(Request *request, const Diagnostic *diagnostic) {
    tc_result *result = request->result;
    Location at = sources_locate(&request->context.sources, diagnostic->span.start);
    Buffer text = {.arena = &result->arena};
    diagnostic_render(&request->context, diagnostic, request->options.color, &text);
    tc_diagnostic published = {
        .severity = diagnostic->severity == SEVERITY_ERROR ? TC_ERROR : TC_WARNING,
        .file = keep_text(result, at.source ? at.source->path : NULL),
        .line = at.line,
        .column = at.column,
        .message = keep_text(result, diagnostic->message),
        .text = buffer_finish(&text).data,
    };
    vec_push(&result->arena, &result->diagnostics, published);
}

tc_result *request_end(Request *request) {
    Context *context = &request->context;
    tc_result *result = request->result;
    drop_repeated_diagnostics(context);
    for (uint32_t i = 0; i < context->diagnostics.count; i++)
        publish_diagnostic(request, context->diagnostics.items[i]);
    if (result->status == TC_DONE && has_errors_since(context, 0)) result->status = TC_BAD_INPUT;
    context_free(context);
    return result;
}
