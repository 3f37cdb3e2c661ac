#include "driver/result.h"

// The size of tc_options when it was first released. No caller's is smaller.
#define FIRST_OPTIONS_SIZE (offsetof(tc_options, color) + sizeof(bool))

enum { LONGEST_STEM = 128, LARGEST_SOURCE = 256 << 20, LARGEST_TOTAL = 1 << 30 };
enum { USUAL_MEMORY_LIMIT = 768 << 20, ROOM_TO_REPORT = 64 << 20 };

// It lies in its own arena, whose chunks are all that is left of the heap after the call.
struct tc_result {
    Heap heap;
    Arena arena;
    tc_status status;
    Vec(tc_output) outputs;
    Vec(tc_diagnostic) diagnostics;
};

// For when there is not even the memory to say so.
static const tc_diagnostic NO_MEMORY = {.message = "out of memory", .text = "error: out of memory\n"};
static const tc_result NO_MEMORY_RESULT = {.status = TC_BAD_REQUEST, .diagnostics = {(tc_diagnostic *)&NO_MEMORY, 1}};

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
    if (!result) return;
    Heap heap = result->heap;
    heap_free_except(&heap, NULL);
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
    if (!options->allocate != !options->release)
        return "the options must have both `allocate` and `release`, or neither";
    if (options->keep_count && !options->keep) return "the options have a `keep_count` but no `keep`";
    if (options->host == TC_HOST_JS && options->target == TC_TARGET_GLSL_450)
        return "JavaScript cannot run GLSL 4.50: the target for WebGL 2 is `glsl-es`";
    bool is_known = (unsigned)options->target <= TC_TARGET_GLSL_450 && (unsigned)options->host <= TC_HOST_C &&
                    (unsigned)options->place <= TC_PLACE_OFF;
    return is_known ? NULL : "the options name a target, a host or a placement that this version does not have";
}

// What is wrong with the options, or NULL.
static const char *take_options(Request *request, const tc_options *options) {
    if (!options || options->size < FIRST_OPTIONS_SIZE || options->size > sizeof *options)
        return "the options must start from `TC_OPTIONS_INIT`, of this version or an earlier one";
    memcpy(&request->options, options, options->size);
    options = &request->options;
    const char *fault = fault_in_options(options);
    if (fault) return fault;
    request->context.heap = (Heap){options->allocate, options->release, options->user,
                                   options->memory_limit ? options->memory_limit : USUAL_MEMORY_LIMIT};
    return NULL;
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

static void start_result(Request *request) {
    Arena arena = {.heap = &request->context.heap};
    request->result = arena_new(&arena, tc_result);
    request->result->arena = arena;
}

typedef struct {
    Request *request;
    const char *fault;
    void (*work)(void *user);
    void *user;
} Call;

static void make_call(void *user) {
    const Call *call = user;
    Request *request = call->request;
    Context *context = &request->context;
    start_result(request);
    if (call->fault) request_refuse(request, "%s", call->fault);
    call->work(call->user);

    tc_result *result = request->result;
    drop_repeated_diagnostics(context);
    for (uint32_t i = 0; i < context->diagnostics.count; i++)
        publish_diagnostic(request, context->diagnostics.items[i]);
    if (result->status == TC_DONE && has_errors_since(context, 0)) result->status = TC_BAD_INPUT;
}

// Tables may have been left half grown, so this trusts nothing but the sources.
static void report_no_memory(void *user) {
    Request *request = user;
    Context *context = &request->context;
    Heap *heap = &context->heap;
    bool is_at_limit = heap->is_at_limit;
    size_t limit = heap->limit;
    heap->limit = heap->reserved + ROOM_TO_REPORT;
    start_result(request);
    request->result->status = is_at_limit ? TC_BAD_INPUT : TC_BAD_REQUEST;
    Diagnostic error = {.span = context->at_work, .message = NO_MEMORY.message};
    if (is_at_limit) {
        error.message = text_format(&context->arena, "compiling this takes more than %zu MB of memory", limit >> 20);
        error.help = "split it into smaller shaders, and keep large data in buffers";
    }
    publish_diagnostic(request, &error);
}

tc_result *request_run(Request *request, const tc_options *options, void (*work)(void *user), void *user) {
    *request = (Request){0};
    context_init(&request->context);
    Call call = {request, take_options(request, options), work, user};
    request->is_usable = !call.fault;
    Heap *heap = &request->context.heap;
    if (!heap_guard(heap, make_call, &call) && !heap_guard(heap, report_no_memory, request)) {
        context_free(&request->context);
        return (tc_result *)&NO_MEMORY_RESULT;
    }
    heap_free_except(heap, request->result->arena.chunks);
    request->result->heap = *heap;
    return request->result;
}
