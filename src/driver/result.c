#include "driver/result.h"

// The size of tc_options when it was first released. No caller's is smaller.
#define FIRST_OPTIONS_SIZE (offsetof(tc_options, color) + sizeof(bool))

// With pointers of 32 bits, as in WebAssembly, the same work takes two thirds of the memory.
enum { USUAL_MEMORY_LIMIT = (sizeof(void *) > 4 ? 768 : 512) << 20, ROOM_TO_REPORT = 64 << 20 };

// For when there is not even the memory to say so.
static const Message NO_MEMORY = {{.message = "out of memory", .text = "error: out of memory\n"}};
static const tc_result NO_MEMORY_RESULT = {.product = {TC_BAD_REQUEST, .messages = {(Message *)&NO_MEMORY, 1}}};

const char *tc_version(void) {
    return TC_VERSION;
}

tc_status tc_status_of(const tc_result *result) {
    return result->product.status;
}

const tc_output *tc_output_at(const tc_result *result, size_t index) {
    return index < result->product.outputs.count ? &result->product.outputs.items[index] : NULL;
}

const tc_diagnostic *tc_diagnostic_at(const tc_result *result, size_t index) {
    return index < result->product.messages.count ? &result->product.messages.items[index].diagnostic : NULL;
}

const char *tc_source_at(const tc_result *result, size_t index) {
    return index < result->product.sources.count ? result->product.sources.items[index] : NULL;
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
    request->result->product.status = TC_BAD_REQUEST;
    return diagnostic;
}

void request_output(Request *request, tc_output_kind kind, const char *name, const Atom *program, Str text) {
    tc_output output = {kind, name, program ? program->text : NULL, text.data, text.length};
    product_add_output(&request->result->arena, &request->result->product, output);
}

static void publish(Request *request, const Diagnostic *diagnostic) {
    tc_result *result = request->result;
    product_add_diagnostic(&result->arena, &result->product, &request->context, diagnostic, request->options.color);
}

void request_publish(Request *request) {
    Context *context = &request->context;
    for (uint32_t i = 0; i < context->diagnostics.count; i++) publish(request, context->diagnostics.items[i]);
    context->diagnostics.count = 0;
}

// ---- Starting and ending

static const char *fault_in_options(const tc_options *options) {
    if (!options->read_file) return "the options have no `read_file`";
    if (!options->allocate != !options->release)
        return "the options must have both `allocate` and `release`, or neither";
    if (options->start_job && !options->run_jobs) return "the options have a `start_job` but no `run_jobs`";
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
    if (!options->memory_limit) request->options.memory_limit = USUAL_MEMORY_LIMIT;
    request->context.heap = (Heap){options->allocate, options->release, options->user, options->memory_limit};
    return NULL;
}

static const char *begin(Request *request, const tc_options *options) {
    *request = (Request){0};
    context_init(&request->context);
    const char *fault = take_options(request, options);
    request->is_usable = !fault;
    return fault;
}

static void start_result(Request *request) {
    Arena arena = {.heap = &request->context.heap};
    request->result = arena_new(&arena, tc_result);
    request->result->arena = arena;
}

// Tables may have been left half grown, so this trusts nothing but the sources.
static void report_shortage(void *user) {
    Request *request = user;
    Context *context = &request->context;
    Heap *heap = &context->heap;
    Shortage shortage = heap->shortage;
    size_t limit = request->options.memory_limit;
    heap->limit = heap->reserved + ROOM_TO_REPORT;
    start_result(request);
    tc_result *result = request->result;
    if (request->starved_part) {
        product_add_all(&result->arena, &result->product, &request->starved_part->result->product, false);
        return;
    }
    result->product.status = shortage == SHORT_OF_MEMORY ? TC_BAD_REQUEST : TC_BAD_INPUT;
    Diagnostic error = {.span = context->at_work, .message = NO_MEMORY.diagnostic.message};
    if (shortage == SHORT_OF_STACK) error.message = "this is nested too deeply for the stack that is left";
    if (shortage == SHORT_OF_ALLOWANCE) {
        error.message = text_format(&context->arena, "compiling this takes more than %zu MB of memory", limit >> 20);
        error.help = "split it into smaller shaders, and keep large data in buffers";
    }
    publish(request, &error);
}

// False when memory ran out, which the result then says.
static bool attempt(Request *request, void (*work)(void *user), void *user) {
    Heap *heap = &request->context.heap;
    if (heap_guard(heap, work, user)) return true;
    request->is_starved = true;
    if (!heap_guard(heap, report_shortage, request)) request->result = (tc_result *)&NO_MEMORY_RESULT;
    return false;
}

static void run_part(void *parts, size_t index);

static void await_jobs(Request *request) {
    if (request->has_started_jobs) request->options.run_jobs(request->options.user, run_part, NULL, 0);
    request->has_started_jobs = false;
}

void request_free_parts(Request *request) {
    await_jobs(request);
    for (uint32_t i = 0; i < request->parts.count; i++) context_free(&request->parts.items[i]->context);
    request->parts.count = 0;
}

void request_trim(Request *request) {
    request_free_parts(request);
    heap_free_except(&request->context.heap, request->result->arena.chunks);
}

typedef struct {
    Request *request;
    const char *fault;
    void (*work)(void *user);
    void *user;
} Call;

static void make_call(void *user) {
    const Call *call = user;
    start_result(call->request);
    if (call->fault) request_refuse(call->request, "%s", call->fault);
    call->work(call->user);
    request_publish(call->request);
}

tc_result *request_run(Request *request, const tc_options *options, void (*work)(void *user), void *user) {
    attempt(request, make_call, &(Call){request, begin(request, options), work, user});
    request_trim(request);
    if (request->result != &NO_MEMORY_RESULT) request->result->heap = request->context.heap;
    return request->result;
}

// ---- Parts

typedef struct {
    Request request;
    void (*work)(Request *part, void *user, uint32_t index);
    void *user;
    uint32_t index;
    void (*prepare)(Request *part, void *user);
} Part;

static void work_on_part(void *user) {
    Part *part = user;
    start_result(&part->request);
    part->work(&part->request, part->user, part->index);
}

static void run_part(void *parts, size_t index) {
    Part *part = (Part *)parts + index;
    if (!attempt(&part->request, work_on_part, part)) request_trim(&part->request);
}

static void add_part(Request *request, Part *part) {
    begin(&part->request, &request->options);
    vec_push(&request->context.arena, &request->parts, &part->request);
}

void request_await_parts(Request *request) {
    await_jobs(request);
    for (uint32_t i = 0; i < request->parts.count; i++) {
        if (!request->parts.items[i]->is_starved) continue;
        request->starved_part = request->parts.items[i];
        heap_escape(&request->context.heap);
    }
}

// A part and the request that waits for it may together pass the limit by a sixth.
static size_t limit_of_part(const Heap *whole) {
    size_t allowance = whole->limit / 6;
    return whole->reserved > allowance ? whole->limit - (whole->reserved - allowance) : whole->limit;
}

void request_run_parts(Request *request, uint32_t count, void (*work)(Request *part, void *user, uint32_t index),
                       void *user) {
    const tc_options *options = &request->options;
    Part *parts = arena_array(&request->context.arena, Part, count);
    for (uint32_t i = 0; i < count; i++) {
        parts[i] = (Part){.work = work, .user = user, .index = i};
        add_part(request, &parts[i]);
        parts[i].request.context.heap.limit = limit_of_part(&request->context.heap);
    }
    if (count > 1 && options->run_jobs)
        options->run_jobs(options->user, run_part, parts, count);
    else
        for (uint32_t i = 0; i < count; i++) run_part(parts, i);
    request_await_parts(request);
}

static void prepare_part(void *user) {
    Part *part = user;
    part->prepare(&part->request, part->user);
}

void request_start_part(Request *request, void (*prepare)(Request *part, void *user),
                        void (*work)(Request *part, void *user, uint32_t index), void *user) {
    Part *part = arena_new(&request->context.arena, Part);
    *part = (Part){.work = work, .user = user, .prepare = prepare};
    add_part(request, part);
    if (!attempt(&part->request, prepare_part, part)) request_await_parts(request);
    request->has_started_jobs = true;
    request->options.start_job(request->options.user, run_part, part, 0);
}
