// The calls that a bundler makes. tc_bundle is the order of the whole-program step: find the modules, compile the
// sites, find what the app still uses, and rewrite each module.
#include "driver/result.h"
#include "driver/sites.h"

typedef struct {
    Request request;
    const char *const *paths;
    size_t count;
    Link link;
} Bundling;

static bool begin(Bundling *b) {
    Context *context = &b->request.context;
    const tc_options *options = &b->request.options;
    if (!b->request.is_usable) return false;
    FileSystem files = {&b->request, request_read, request_real_path};
    b->link = (Link){context, &context->arena, .minifies = options->minify,
                     .is_for_development = options->for_development, .is_strict = options->strict};
    b->link.project = (Project){files, loader_new(context, files), options->resolve_import, options->user,
                                .is_open = options->has_unseen_modules};
    for (size_t i = 0; i < b->count; i++) {
        Module *module = loader_open(b->link.project.loader, b->paths[i]);
        if (module)
            add_entry(&b->link, module);
        else
            request_refuse(&b->request, "cannot read `%s`", b->paths[i]);
    }
    return tc_status_of(b->request.result) != TC_BAD_REQUEST;
}

static void list_gpu_functions(Link *link) {
    const Modules *modules = &link->project.modules;
    link->functions = arena_array(link->arena, GpuFunctions, modules->count);
    for (uint32_t i = 0; i < modules->count; i++) {
        GpuFunctions functions = link->functions[i] = find_gpu_functions(link->context, modules->items[i]);
        for (uint32_t j = 0; j < functions.count; j++)
            map_put(link->arena, &link->gpu_functions, functions.items[j].node, &functions.items[j]);
    }
}

// Checks of data add to the records, and so to what is used.
static void settle_uses(Link *link) {
    list_gpu_functions(link);
    find_uses(link);
    bool has_changed = false;
    for (uint32_t i = 0; i < link->sites.count; i++) {
        Site *site = link->sites.items[i];
        if (!check_escaped_data(link, site)) continue;
        if (site->outcome == OUTCOME_COMPILED) write_table(link, site);
        has_changed = true;
    }
    if (!has_changed) return;
    list_gpu_functions(link);
    find_uses(link);
}

// ---- Rewriting

// Of all that the step for one module is given, and so of what it makes.
static const Atom *digest_of(Link *link, const Edits *edits, GpuFunctions functions, uint64_t settings) {
    uint64_t hash = hash_mix(edits_hash(edits), settings);
    for (uint32_t i = 0; i < functions.count; i++) {
        const GpuFunction *function = &functions.items[i];
        hash = hash_mix(hash, hash_bytes(function->after, strlen(function->after)));
        hash = hash_mix(hash, (uint64_t)function->drops_body << 1 | function->drops_metadata);
    }
    return intern_text(link->context, text_format(link->arena, "%u-%u", (unsigned)(hash >> 32), (unsigned)hash));
}

static void output_module(Bundling *b, const Module *module, GpuFunctions functions, bool minifies) {
    const tc_options *options = &b->request.options;
    Link *link = &b->link;
    Edits edits = {link->context, module->source};
    link_module(link, &edits, module, functions);
    for (uint32_t i = 0; i < functions.count; i++) {
        functions.items[i].minifies = minifies;
        diagnose_function(link, &functions.items[i]);
    }
    bool keeps_names = !minifies && !options->without_auto_names;
    const char *path = module_path(link, module);
    const Atom *digest = digest_of(link, &edits, functions, (uint64_t)minifies << 1 | keeps_names);
    if (options->has_module && options->has_module(options->user, path, digest->text)) return;

    if (minifies) minify_wgsl_bodies(&edits, module);
    rewrite_module(&edits, module, functions, keeps_names);
    if (!edits.list.count) return;
    Edited edited = edits_apply(&edits);
    request_output(&b->request, TC_OUTPUT_MODULE, path, digest, edited.code);
    if (options->map) request_output(&b->request, TC_OUTPUT_MODULE_MAP, path, digest, edited.mappings);
}

// Metadata belongs to functions and not to sites, so it is minified if any site that reads it asks for that.
static bool minifies_metadata(const Link *link) {
    bool has_readable = false;
    for (uint32_t i = 0; i < link->sites.count; i++) {
        const Site *site = link->sites.items[i];
        if (!site->reason || site->is_in_package) continue;
        if (site->minifies) return true;
        has_readable = true;
    }
    return link->minifies && !has_readable;
}

static void rewrite_modules(Bundling *b, bool minifies) {
    Link *link = &b->link;
    for (uint32_t i = 0; i < link->project.modules.count; i++) {
        const Module *module = link->project.modules.items[i];
        if (module->body) output_module(b, module, link->functions[i], minifies);
    }
}

// A bundle with no pipeline may well be a library, whose GPU functions are for its users' pipelines.
static bool has_pipeline(const Link *link) {
    for (uint32_t i = 0; i < link->sites.count; i++)
        if (link->sites.items[i]->outcome != OUTCOME_NONE) return true;
    return false;
}

static void bundle(void *user) {
    Bundling *b = user;
    Link *link = &b->link;
    if (!begin(b)) return;
    find_modules(link);
    compile_sites(link, b->request.options.place == TC_PLACE_AUTO);
    settle_uses(link);
    link->drops = !link->project.is_open && !link->is_for_development && has_pipeline(link);
    for (uint32_t i = 0; i < link->sites.count; i++) diagnose_site(link, link->sites.items[i]);
    if (link->drops) find_gpu_modules(link);
    bool minifies = minifies_metadata(link) && !has_raw_snippet(link);
    rewrite_modules(b, minifies);
    Buffer text = {.arena = link->arena}, json = text;
    write_report(link, &text);
    write_json_report(link, minifies, &json);
    request_output(&b->request, TC_OUTPUT_REPORT, "pipelines.txt", NULL, buffer_finish(&text));
    request_output(&b->request, TC_OUTPUT_REPORT_JSON, "pipelines.json", NULL, buffer_finish(&json));
}

// A link that knows no site and drops nothing still passes `minify` on to TypeGPU.
static void transform(void *user) {
    Bundling *b = user;
    Link *link = &b->link;
    if (!begin(b)) return;
    link->needs_generator = true;
    link->uses = arena_array(link->arena, uint8_t, loader_node_count(link->project.loader));
    list_gpu_functions(link);
    rewrite_modules(b, link->minifies && !has_raw_snippet(link));
}

tc_result *tc_bundle(const char *const *entries, size_t count, const tc_options *options) {
    Bundling b = {.paths = entries, .count = count};
    return request_run(&b.request, options, bundle, &b);
}

tc_result *tc_transform(const char *path, const tc_options *options) {
    Bundling b = {.paths = &path, .count = 1};
    return request_run(&b.request, options, transform, &b);
}
