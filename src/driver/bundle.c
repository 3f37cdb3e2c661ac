// The calls that a bundler makes. tc_bundle is the order of the whole-program step: find the modules, compile the
// sites, find what the app still uses, and rewrite each module.
#include "bundle/link/link.h"
#include "driver/pipeline.h"
#include "driver/result.h"

typedef struct {
    Request request;
    const char *const *paths;
    size_t count;
    Types types;
    Link link;
    EvalPrograms programs;
    Diagnostic **found; // the evaluator's diagnostics, which become the caller's only as each site's outcome says
} Bundling;

static bool begin(Bundling *b) {
    Context *context = &b->request.context;
    const tc_options *options = &b->request.options;
    if (!b->request.is_usable) return false;
    FileSystem files = {&b->request, request_read, request_real_path};
    b->link =
        (Link){context, &context->arena, .minifies = options->minify, .is_for_development = options->for_development};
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

// ---- Compiling

static void add_diagnostic(Context *context, const Diagnostic *diagnostic, Severity severity) {
    Diagnostic *copy = arena_copy(&context->arena, diagnostic, sizeof *diagnostic);
    copy->severity = severity;
    vec_push(&context->arena, &context->diagnostics, copy);
}

static const Diagnostic *first_error(Diagnostic *const *diagnostics, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (diagnostics[i]->severity == SEVERITY_ERROR) return diagnostics[i];
    return NULL;
}

static bool is_mistake(const Diagnostic *reason, const EvalProgram *program) {
    const Trace *trace = program->traces.count ? program->traces.items[0] : NULL;
    return trace &&
           (!trace->depends_on_app || (trace->unknown_name && trace->unknown_name->span.start == reason->span.start));
}

static void add_shaders(Bundling *b, Site *site, const EvalSite *found) {
    Arena *arena = b->link.arena;
    for (uint32_t i = 0; i < found->program_count; i++)
        vec_push(arena, &site->shaders, (Shader){&b->programs.items[found->first_program + i]});
    for (uint32_t i = 0; i < site->shaders.count; i++) {
        const EvalProgram *program = site->shaders.items[i].program;
        for (uint32_t j = 0; j < program->traces.count; j++)
            vec_push(arena, &site->cases, (Case){&site->shaders.items[i], program->traces.items[j]});
        if (program->module || site->outcome != OUTCOME_COMPILED) continue;
        leave_for(site, first_error(b->found + program->first_diagnostic, program->diagnostic_count));
        leave_site(&b->link, site, site->call->span, "this cannot be compiled");
        site->is_mistake = is_mistake(site->reason, program);
    }
}

static void translate(Bundling *b, Site *site, Shader *shader) {
    Context *context = b->link.context;
    IrModule *module = shader->program->module;
    const Trace *trace = shader->program->traces.items[0];
    uint32_t mark = context->diagnostics.count;
    context->at_work = module->span;
    if (site->kind >= SITE_RESOLVE && site->minifies) keep_spelt_names(&b->link, module);
    PipelineOptions passes = {.minifies = site->minifies, .raises = b->request.options.place == TC_PLACE_AUTO};
    if (run_pipeline(module, &passes)) {
        if (module->uniform_block) {
            module->uniform_block->group = trace->block_group;
            module->uniform_block->binding = trace->block_binding;
        }
        bool is_compared = !site->minifies && site->shaders.count > 1;
        if (emit_wgsl(module, site->minifies, &shader->emitted) &&
            (!is_compared || emit_wgsl(module, true, &shader->nameless)))
            return;
    }
    leave_for(site, first_error(context->diagnostics.items + mark, context->diagnostics.count - mark));
    site->is_mistake = !trace->depends_on_app;
    context->diagnostics.count = mark;
}

static void compile_site(Bundling *b, const EvalSite *found) {
    Link *link = &b->link;
    Site *site = new_site(link, found->call, found->name);
    add_shaders(b, site, found);
    if (found->is_doubtful) leave_site(link, site, site->call->span, "neither the root nor the descriptor is known");
    if (!site->shaders.count && site->outcome == OUTCOME_COMPILED) site->outcome = OUTCOME_NONE;
    screen_site(link, site);
    for (uint32_t i = 0; i < site->shaders.count && site->outcome == OUTCOME_COMPILED; i++)
        translate(b, site, &site->shaders.items[i]);
    if (site->outcome == OUTCOME_COMPILED && write_results(link, site)) choose_checks(link, site);
    if (site->outcome == OUTCOME_COMPILED) write_table(link, site);
}

static void compile_sites(Bundling *b) {
    Link *link = &b->link;
    Context *context = link->context;
    const Project *project = &link->project;
    Map public_modules = {0};
    for (uint32_t i = 0; i < (project->is_open ? project->own.count : project->entry_count); i++)
        map_put(link->arena, &public_modules, project->own.items[i], link);
    EvalSites sites = {0};
    EvalOptions options = {.warns_typegpu = true, .sites = &sites, .public_modules = &public_modules};
    types_init(&b->types, context);
    b->programs = eval_programs(&b->types, project->loader, project->own.items, project->own.count, options);
    b->found = arena_copy(link->arena, context->diagnostics.items, context->diagnostics.count * sizeof(Diagnostic *));
    context->diagnostics.count = 0;
    for (uint32_t i = 0; i < project->modules.count; i++) // The bundler has the last word on syntax.
        if (project->modules.items[i]->error)
            add_diagnostic(context, project->modules.items[i]->error, SEVERITY_WARNING);
    for (uint32_t i = 0; i < sites.count; i++) compile_site(b, &sites.items[i]);
    for (uint32_t i = 0; i < sites.count; i++) settle_resolution(link, link->sites.items[i]);
}

static void list_gpu_functions(Link *link) {
    const Modules *modules = &link->project.modules;
    link->functions = arena_array(link->arena, GpuFunctions, modules->count);
    for (uint32_t i = 0; i < modules->count; i++) {
        GpuFunctions functions = link->functions[i] = find_gpu_functions(link->context, modules->items[i], false);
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

// ---- Diagnostics

static bool needs_tercet(const Site *site) {
    for (uint32_t i = 0; i < site->cases.count; i++)
        if (site->cases.items[i].trace->needs_tercet) return true;
    return false;
}

// Where TypeGPU computes something else matters only if it gets the shader, and the compiler's other warnings only if
// it does not.
static void pass_on_warnings(Bundling *b, const Site *site) {
    for (uint32_t i = 0; i < site->shaders.count; i++) {
        const EvalProgram *program = site->shaders.items[i].program;
        for (uint32_t j = 0; j < program->diagnostic_count; j++) {
            const Diagnostic *diagnostic = b->found[program->first_diagnostic + j];
            bool is_difference = str_starts_with(str_of(diagnostic->message), "TypeGPU");
            if (diagnostic->severity == SEVERITY_WARNING && is_difference == (site->outcome == OUTCOME_TYPEGPU))
                add_diagnostic(b->link.context, diagnostic, SEVERITY_WARNING);
        }
    }
}

// TypeGPU may yet accept what looks like a mistake, so that alone does not fail a build.
static void report_site(Bundling *b, const Site *site) {
    Context *context = b->link.context;
    const tc_options *options = &b->request.options;
    pass_on_warnings(b, site);
    if (site->outcome != OUTCOME_TYPEGPU) return;
    bool is_error = options->strict || needs_tercet(site) || (site->is_mistake && options->for_development);
    if (!is_error && !site->is_mistake) return;
    add_diagnostic(context, site->reason, is_error ? SEVERITY_ERROR : SEVERITY_WARNING);
    Diagnostic *diagnostic = vec_last(&context->diagnostics);
    diagnostic->notes.capacity = diagnostic->notes.count;
    add_note(context, diagnostic, site->call->span,
             needs_tercet(site) ? "so `%s` has no shader, since TypeGPU cannot make this one"
             : options->strict  ? "so `%s` would be left to TypeGPU, which `strict` forbids"
                                : "so `%s` is left to TypeGPU",
             site->name->text);
}

static void report_inexpressible(Link *link, const GpuFunction *function) {
    if (function->drops_metadata || function->prebuilt || !link->needs_generator ||
        use_of(link, function->node) < USE_ESCAPED)
        return;
    Inexpressible found = find_inexpressible(link->context, function->node);
    if (found.what && !link->project.is_open)
        report_warning(link->context, found.span,
                       "TypeGPU cannot compile %s, and a pipeline that is left to it may reach this", found.what);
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
        report_inexpressible(link, &functions.items[i]);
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

// TypeGPU pastes a raw snippet into whatever function reads it, and its text may mention any name there.
static bool needs_names(Link *link) {
    for (uint32_t i = 0; link->needs_generator && i < link->project.own.count; i++) {
        const Module *module = link->project.own.items[i];
        for (uint32_t j = 0; j < module->calls.count; j++) {
            if (!calls_method(module->calls.items[j], "rawCodeSnippet")) continue;
            report_warning(link->context, module->calls.items[j]->span,
                           "a raw snippet may mention any name, so the code that is left to TypeGPU keeps its names");
            return true;
        }
    }
    return false;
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
    compile_sites(b);
    settle_uses(link);
    link->drops = !link->project.is_open && !link->is_for_development && has_pipeline(link);
    for (uint32_t i = 0; i < link->sites.count; i++) report_site(b, link->sites.items[i]);
    if (link->drops) find_gpu_modules(link);
    bool minifies = minifies_metadata(link) && !needs_names(link);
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
    rewrite_modules(b, link->minifies && !needs_names(link));
}

tc_result *tc_bundle(const char *const *entries, size_t count, const tc_options *options) {
    Bundling b = {.paths = entries, .count = count};
    return request_run(&b.request, options, bundle, &b);
}

tc_result *tc_transform(const char *path, const tc_options *options) {
    Bundling b = {.paths = &path, .count = 1};
    return request_run(&b.request, options, transform, &b);
}
