// A root's IR is its own, and the names, types and constants that it shares do not change once they are made. Only the
// tables that find them grow, so a job gets a copy of those as they were when it was started. A pass makes for itself
// what its copy lacks, and so writes what it would have written after all the roots were read.
#include "driver/overlap.h"

// A batch must repay waking a thread, and copying the tables: a value costs the passes more than this many bytes do.
enum { LIGHTEST_BATCH = 400, COPIED_BYTES_FOR_A_VALUE = 256 };

#ifdef __wasm__
enum { HAS_THREADS = false };
#else
enum { HAS_THREADS = true };
#endif

typedef struct {
    IrModule **modules;
    Compiled *compiled;
    uint32_t count;
    Context context; // with the copies
    Types types;
} Batch;

static void copy_tables(Request *part, void *user) {
    Batch *batch = user;
    Arena arena = {.heap = &part->context.heap};
    context_copy_tables(&batch->context, batch->modules[0]->context, &arena);
    types_copy_tables(&batch->types, batch->modules[0]->types, &arena);
    for (uint32_t i = 0; i < batch->count; i++) {
        batch->modules[i]->context = &batch->context;
        batch->modules[i]->types = &batch->types;
    }
}

static void compile_batch(Request *part, void *user, uint32_t index) {
    (void)index;
    const Batch *batch = user;
    for (uint32_t i = 0; i < batch->count; i++)
        batch->compiled[i] = compile_root(part, (RootTask){batch->modules[i], .has_manifest = true});
    request_trim(part);
}

static void start_batch(Overlap *overlap) {
    Context *context = &overlap->request->context;
    Batch *batch = arena_new(&context->arena, Batch);
    batch->modules = overlap->waiting.items;
    batch->count = overlap->waiting.count;
    batch->compiled = arena_array(&context->arena, Compiled, batch->count);
    for (uint32_t i = 0; i < batch->count; i++)
        map_put(&context->arena, &overlap->compiled, batch->modules[i], &batch->compiled[i]);
    memset(&overlap->waiting, 0, sizeof overlap->waiting);
    overlap->waiting_weight = 0;
    overlap->sharing.type_count = batch->modules[0]->types->count;
    sources_index_lines(&context->sources);
    request_start_part(overlap->request, copy_tables, compile_batch, batch);
}

static bool is_worth_a_job(uint64_t weight, const IrModule *module) {
    size_t copied = module->context->atoms.capacity * sizeof(Atom *) + types_table_size(module->types);
    return weight >= LIGHTEST_BATCH && weight * COPIED_BYTES_FOR_A_VALUE >= copied;
}

// After the last root, only to keep company with a job that is already at work: or else the usual way is as quick.
static void take_programs(void *user, const EvalPrograms *programs, bool are_all) {
    Overlap *overlap = user;
    if (overlap->sharing.is_spoilt || (are_all && !overlap->compiled.count)) return;
    while (overlap->seen_count < programs->count) {
        IrModule *module = programs->items[overlap->seen_count++].module;
        if (!module || shows_its_name(&overlap->request->options, module)) continue;
        vec_push(&overlap->request->context.arena, &overlap->waiting, module);
        overlap->waiting_weight += weight_of(module);
        if (is_worth_a_job(overlap->waiting_weight, module)) start_batch(overlap);
    }
    if (are_all && overlap->waiting.count) start_batch(overlap);
}

// An incremental build skips roots by their names, and `keep` marks structs that roots share.
Overlap *overlap_new(Request *request) {
    const tc_options *options = &request->options;
    if (!HAS_THREADS || !options->start_job || options->incremental || options->keep_count) return NULL;
    Overlap *overlap = arena_new(&request->context.arena, Overlap);
    *overlap = (Overlap){{take_programs, overlap}, request};
    return overlap;
}

bool overlap_finish(Overlap *overlap) {
    request_await_parts(overlap->request);
    return !overlap->sharing.is_spoilt;
}

const Compiled *overlap_result(const Overlap *overlap, const IrModule *module) {
    return map_get(&overlap->compiled, module);
}
