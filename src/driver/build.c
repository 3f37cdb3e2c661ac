// tc_build and tc_minify: the whole way from files to outputs.
//
// Groups of inputs that share nothing are read to IR, each as a job. The roots are then put in order and named, and go
// through the back end as jobs again. What a job does depends on the input alone, never on the threads, and their
// products are joined in order, so the bytes are the same however the jobs are run.
//
// Where groups are many and small, a group's job goes straight on to its roots, and they are named afterwards. The IR
// is then still in the processor's cache, and the next group takes over its memory. Where there is only one, its roots
// are compiled while it is still being read (overlap.c).
#include "driver/build.h"

#include "driver/keep.h"
#include "driver/overlap.h"

#include <stdlib.h>

// ---- The front end, for one group

static void apply_keeps(const Request *request, Group *group, IrModule *module) {
    const tc_options *options = &request->options;
    for (size_t i = 0; module && i < options->keep_count; i++)
        group->is_kept[i] |= keep_definitions(module, intern_text(module->context, options->keep[i]));
}

static void add_root(const Build *build, Request *request, Group *group, ReadRoot read) {
    Arena *arena = &request->result->arena;
    const Source *source = sources_find(&request->context.sources, read.span.start);
    apply_keeps(request, group, read.module);
    BuildRoot root = {.task = {read.module, .has_manifest = !build->inputs.is_all_wgsl},
                      .wish = copy_text(arena, read.wish->text),
                      .file = copy_text(arena, source ? source->path : ""),
                      .source = read.source,
                      .has_errors = !read.module};
    if (read.module && request->options.incremental) root.fingerprint = fingerprint_of(read.module, &request->options);
    vec_push(arena, &group->roots, root);
}

static void add_twins(Request *request, Group *group, Types *types, Inputs inputs) {
    Roots twins = {0};
    for (uint32_t i = 0; i < group->roots.count; i++) {
        RootTask *task = &group->roots.items[i].task;
        if (!task->module || !needs_twin(&request->options, task->module)) continue;
        if (!twins.count) twins = read_roots(request, types, inputs);
        if (twins.count == group->roots.count) task->twin = twins.items[i].module;
        apply_keeps(request, group, task->twin);
    }
}

static Product findings_of(Request *request) {
    const Sources *sources = &request->context.sources;
    for (uint32_t i = 0; i < sources->files.count; i++)
        product_add_source(&request->result->arena, &request->result->product, sources->files.items[i]->path);
    request_publish(request);
    return request->result->product;
}

// An incremental build needs the names first, to know which roots it can skip.
static bool compiles_at_once(const Build *build, const Group *group) {
    const tc_options *options = &build->request.options;
    if (build->group_count == 1 || group->roots.count > build->group_count) return false;
    for (uint32_t i = 0; i < group->roots.count; i++) {
        const IrModule *module = group->roots.items[i].task.module;
        if (module && shows_its_name(options, module)) return false;
    }
    return !options->incremental && !group->needs_whole_app;
}

static void compile_group(Request *request, void *user, uint32_t index) {
    (void)index;
    const Group *group = user;
    for (BuildRoot *root = group->roots.items, *end = root + group->roots.count; root < end; root++)
        if (!root->has_errors) root->compiled = compile_root(request, root->task);
}

static void take_compiled(Request *request, BuildRoot *root, const Compiled *compiled) {
    root->compiled = copy_compiled(&request->result->arena, compiled);
    root->is_compiled = true;
}

static void finish_overlap(Request *request, Group *group, Overlap *overlap) {
    group->is_spoilt = !overlap_finish(overlap);
    for (uint32_t i = 0; i < group->roots.count; i++) {
        const Compiled *compiled = overlap_result(overlap, group->roots.items[i].task.module);
        if (compiled) take_compiled(request, &group->roots.items[i], compiled);
    }
    request_free_parts(request);
    if (group->is_spoilt) request_trim(request);
}

static void finish_group(Request *request, Group *group) {
    if (group->roots.count) request_run_parts(request, 1, compile_group, group);
    for (uint32_t i = 0; i < group->roots.count; i++)
        take_compiled(request, &group->roots.items[i], &group->roots.items[i].compiled);
    request_trim(request);
}

static void read_group(Request *request, void *user, uint32_t index) {
    const Build *build = user;
    Group *group = &build->groups[index];
    if (build->history && !group->must_be_read && recall_group(build->history, request, group)) return;
    Context *context = &request->context;
    Types *types = arena_new(&context->arena, Types);
    types_init(types, context);
    Overlap *overlap = build->group_count == 1 && !group->is_spoilt ? overlap_new(request) : NULL;
    *group = (Group){group->inputs, .must_be_read = true};
    group->is_kept = arena_array(&request->result->arena, bool, request->options.keep_count);
    Inputs inputs = {group->inputs.items, group->inputs.count, build->inputs.is_all_wgsl,
                     .needs_whole_app = &group->needs_whole_app, .sharing = overlap ? &overlap->sharing : NULL};
    Roots roots = read_roots(request, types, inputs);
    for (uint32_t i = 0; i < roots.count; i++) add_root(build, request, group, roots.items[i]);
    group->findings = findings_of(request);
    add_twins(request, group, types, inputs);
    group->answers = request->answers;
    heap_free_spare(&context->heap);
    if (roots.count > 1) sources_index_lines(&context->sources);
    if (compiles_at_once(build, group)) finish_group(request, group);
    if (overlap) finish_overlap(request, group, overlap);
}

// False when the group was not read, and yet one of its roots must be compiled, since its name has changed.
static bool list_pending(Build *build, Group *group) {
    for (uint32_t i = 0; i < group->roots.count; i++) {
        BuildRoot *root = &group->roots.items[i];
        if (root->has_errors || root->is_compiled || (build->history && recall_root(build, root))) continue;
        if (!root->task.module) return false;
        root->weight = weight_of(root->task.module);
        vec_push(&build->request.context.arena, &build->pending, root);
    }
    return true;
}

// False when it must be done again.
static bool find_roots(Build *build) {
    request_run_parts(&build->request, build->group_count, read_group, build);
    if (join_groups_if_needed(build) || (build->group_count == 1 && build->groups->is_spoilt)) return false;
    order_and_name_roots(build);
    build->pending = (BuildRoots){0};
    bool are_found = true;
    for (Group *group = build->groups; group < build->groups + build->group_count; group++) {
        if (list_pending(build, group)) continue;
        group->must_be_read = true;
        are_found = false;
    }
    return are_found;
}

// ---- The back end, for a batch of roots

static uint32_t batch_count(const Build *build) {
    return build->pending.count < MOST_JOBS ? build->pending.count : MOST_JOBS;
}

static void compile_batch(Request *request, void *user, uint32_t index) {
    const Build *build = user;
    for (uint32_t i = index; i < build->pending.count; i += batch_count(build))
        build->pending.items[i]->compiled = compile_root(request, build->pending.items[i]->task);
    request_trim(request);
}

static int compare_weights(const void *first, const void *second) {
    const BuildRoot *a = *(BuildRoot *const *)first, *b = *(BuildRoot *const *)second;
    return a->weight != b->weight ? (a->weight > b->weight ? -1 : 1) : (a->place > b->place) - (a->place < b->place);
}

// The heaviest start first, so that no thread is left with one at the end.
static void compile_pending(Build *build) {
    if (build->pending.count) qsort(build->pending.items, build->pending.count, sizeof(BuildRoot *), compare_weights);
    request_run_parts(&build->request, batch_count(build), compile_batch, build);
}

// ---- Joining the products

static void join_root(Build *build, const BuildRoot *root) {
    Arena *arena = &build->request.context.arena;
    tc_result *result = build->request.result;
    ListedProgram listed = {root->task.name, .description = root->compiled.description};
    uint32_t first = result->product.outputs.count;
    product_add_all(&result->arena, &result->product, &root->compiled.product, root->is_reused);
    for (uint32_t i = first; i < result->product.outputs.count; i++) {
        tc_output *output = &result->product.outputs.items[i];
        output->name = text_format(&result->arena, "%s%s", root->task.stem, output->name);
        output->program = copy_text(&result->arena, root->task.name);
        if (output->kind != TC_OUTPUT_IR) vec_push(arena, &listed.files, output->name);
    }
    if (listed.description.contents.length) vec_push(arena, &build->listed, listed);
}

static void join_products(Build *build) {
    tc_result *result = build->request.result;
    for (uint32_t i = 0; i < build->group_count; i++)
        product_add_all(&result->arena, &result->product, &build->groups[i].findings, false);
    for (uint32_t i = 0; i < build->roots.count; i++) join_root(build, build->roots.items[i]);
}

static bool is_kept(const Build *build, size_t keep) {
    for (uint32_t i = 0; i < build->group_count; i++)
        if (build->groups[i].is_kept[keep]) return true;
    return false;
}

static bool has_dump(const Product *product) {
    for (uint32_t i = 0; i < product->outputs.count; i++)
        if (product->outputs.items[i].kind == TC_OUTPUT_IR) return true;
    return false;
}

// After an error, the root that an option was meant for may be the one that failed.
static void report_idle_options(Build *build) {
    Request *request = &build->request;
    const tc_options *options = &request->options;
    if (tc_status_of(request->result) != TC_DONE) return;
    for (size_t i = 0; i < options->keep_count; i++)
        if (!is_kept(build, i))
            report_warning(&request->context, (Span){0}, "there is no definition named `%s` to keep", options->keep[i]);
    if (options->dump_ir && !has_dump(&request->result->product))
        request_refuse(request, "no pass named `%s` runs with these options", options->dump_ir);
}

static void add_manifest(Build *build) {
    Request *request = &build->request;
    Product *product = &request->result->product;
    Buffer manifest = {.arena = &request->result->arena};
    request_publish(request);
    emit_manifest(build->listed, product_json_messages(&request->context.arena, product), &manifest);
    Str text = buffer_finish(&manifest);
    vec_push(manifest.arena, &product->outputs,
             (tc_output){TC_OUTPUT_MANIFEST, "manifest.json", NULL, text.data, text.length});
}

// ---- The calls

static void compile_inputs(Build *build) {
    split_inputs(build);
    build->history = usable_history(build);
    while (!find_roots(build)) continue;
    compile_pending(build);
    join_products(build);
    if (build->roots.count)
        report_idle_options(build);
    else
        report_no_roots(&build->request);
}

static void build_all(void *user) {
    Build *build = user;
    if (build->request.is_usable) compile_inputs(build);
    if (build->request.is_usable && build->request.options.incremental) save_history(build);
    add_manifest(build);
}

static void minify_one(void *user) {
    Build *build = user;
    tc_options *options = &build->request.options;
    options->minify = true;
    options->incremental = false;
    if (build->request.is_usable) compile_inputs(build);
}

tc_result *tc_build(const char *const *paths, size_t count, const tc_options *options) {
    Build build = {.inputs = {paths, count}};
    return request_run(&build.request, options, build_all, &build);
}

tc_result *tc_minify(const char *path, const tc_options *options) {
    Build build = {.inputs = {&path, 1, .is_all_wgsl = true}};
    return request_run(&build.request, options, minify_one, &build);
}
