// tc_build and tc_minify: the whole way from files to outputs.
//
// Groups of inputs that share nothing are read to IR, each as a job. The roots are then put in order and named, and go
// through the back end as jobs again. What a job does depends on the input alone, never on the threads, and their
// products are joined in order, so the bytes are the same however the jobs are run.
#include "driver/build.h"

#include "driver/keep.h"

// ---- The front end, for one group

static void apply_keeps(const Request *request, Group *group, IrModule *module) {
    const tc_options *options = &request->options;
    for (size_t i = 0; module && i < options->keep_count; i++)
        group->is_kept[i] |= keep_definitions(module, intern_text(module->context, options->keep[i]));
}

static void add_root(Request *request, Group *group, ReadRoot read) {
    const Source *source = sources_find(&request->context.sources, read.span.start);
    apply_keeps(request, group, read.module);
    BuildRoot root = {{read.module}, read.wish->text, source ? source->path : "", read.source, !read.module};
    if (read.module && request->options.incremental) root.fingerprint = fingerprint_of(read.module);
    vec_push(&request->context.arena, &group->roots, root);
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

static void read_group(Request *request, void *user, uint32_t index) {
    const Build *build = user;
    Group *group = &build->groups[index];
    if (build->history && !group->must_be_read && recall_group(build->history, request, group)) return;
    Context *context = &request->context;
    Types *types = arena_new(&context->arena, Types);
    types_init(types, context);
    *group = (Group){group->inputs, .must_be_read = true};
    group->is_kept = arena_array(&context->arena, bool, request->options.keep_count);
    Inputs inputs = {group->inputs.items, group->inputs.count, build->inputs.is_all_wgsl,
                     .needs_whole_app = &group->needs_whole_app};
    Roots roots = read_roots(request, types, inputs);
    for (uint32_t i = 0; i < roots.count; i++) add_root(request, group, roots.items[i]);
    group->findings = findings_of(request);
    add_twins(request, group, types, inputs);
    group->answers = request->answers;
    if (roots.count > 1) sources_index_lines(&context->sources);
}

// False when the group was not read, and yet one of its roots must be compiled, since its name has changed.
static bool list_pending(Build *build, Group *group) {
    for (uint32_t i = 0; i < group->roots.count; i++) {
        BuildRoot *root = &group->roots.items[i];
        if (root->has_errors || (build->history && recall_root(build, root))) continue;
        if (!root->task.module) return false;
        root->task.has_manifest = !build->inputs.is_all_wgsl;
        vec_push(&build->request.context.arena, &build->pending, root);
    }
    return true;
}

// False when it must be done again.
static bool find_roots(Build *build) {
    request_run_parts(&build->request, build->group_count, read_group, build);
    if (join_groups_if_needed(build)) return false;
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

// ---- Joining the products

static void join_products(Build *build) {
    tc_result *result = build->request.result;
    for (uint32_t i = 0; i < build->group_count; i++)
        product_add_all(&result->arena, &result->product, &build->groups[i].findings, false);
    for (uint32_t i = 0; i < build->roots.count; i++) {
        const BuildRoot *root = build->roots.items[i];
        product_add_all(&result->arena, &result->product, &root->compiled.product, root->is_reused);
    }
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
    Buffer manifest = {.arena = &request->context.arena};
    JsonItems programs = {0};
    for (uint32_t i = 0; i < build->roots.count; i++) {
        Str entry = build->roots.items[i]->compiled.manifest_entry;
        if (entry.length) vec_push(manifest.arena, &programs, entry);
    }
    request_publish(request);
    emit_manifest(programs, product_json_messages(manifest.arena, &request->result->product), &manifest);
    request_output(request, TC_OUTPUT_MANIFEST, "manifest.json", NULL, buffer_finish(&manifest));
}

// ---- The calls

static void compile_inputs(Build *build) {
    split_inputs(build);
    build->history = usable_history(build);
    while (!find_roots(build)) continue;
    request_run_parts(&build->request, batch_count(build), compile_batch, build);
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
