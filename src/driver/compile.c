// The whole way from files to outputs. A front end makes one IR module for each root; `compile_root` takes each
// through the passes (pipeline.c) and an emitter.
#include "driver/keep.h"
#include "driver/pipeline.h"
#include "driver/result.h"
#include "emit/explain.h"
#include "emit/host.h"
#include "emit/manifest.h"
#include "eval/eval.h"
#include "wgsl/wgsl.h"

typedef struct {
    IrModule *module;
    Map declared; // a WGSL file's names
} Root;

typedef struct {
    Request request;
    Types types;
    Vec(Root) roots; // those that the front ends accepted
    Vec(ManifestProgram) programs;
    bool *is_kept; // for each `keep` option, whether anything has that name
    bool has_dumped;
} Compilation;

// ---- Front ends

static const Atom *name_after_file(Context *context, const char *path) {
    const char *slash = strrchr(path, '/');
    Str name = str_of(slash ? slash + 1 : path);
    if (str_ends_with(name, ".wgsl")) name.length -= STR(".wgsl").length;
    return intern(context, name);
}

// False when the module has no function of that name.
static bool select_entry(IrModule *module, const char *name) {
    bool has_found = false;
    for (uint32_t i = 0; i < module->functions.count; i++) {
        IrFunction *function = module->functions.items[i];
        bool is_selected = atom_is(function->name, name);
        if (!is_selected) function->entry = NULL;
        function->is_exported = is_selected && !function->entry;
        function->keeps_name = is_selected;
        has_found |= is_selected;
    }
    return has_found;
}

static ProgramKind kind_of(const IrModule *module) {
    if (entry_of_stage(module, STAGE_VERTEX) || entry_of_stage(module, STAGE_FRAGMENT)) return PROGRAM_RENDER;
    return entry_of_stage(module, STAGE_COMPUTE) ? PROGRAM_COMPUTE : PROGRAM_LIBRARY;
}

static void read_wgsl(Compilation *c, const char *path) {
    Context *context = &c->request.context;
    const Source *source = request_open(&c->request, path);
    if (!source) return;
    Root root = {.module = ir_module_new(&c->types)};
    WgslText text = {
        .text = source->text, .span = {source->base, source->base + source->text.length}, .is_exact = true};
    root.module->name = name_after_file(context, path);
    root.module->span = text.span;
    if (!wgsl_read_module(root.module, &text, &root.declared)) return;
    if (c->request.options.entry && !select_entry(root.module, c->request.options.entry)) return;
    root.module->kind = kind_of(root.module);
    vec_push(&context->arena, &c->roots, root);
}

static const char *real_path(void *user, const char *path) {
    const tc_options *options = &((Request *)user)->options;
    return options->real_path ? options->real_path(options->user, path) : NULL;
}

static void read_typescript(Compilation *c, const char *const *paths, uint32_t count, bool marks_locals) {
    Request *request = &c->request;
    Loader *loader = loader_new(&request->context, (FileSystem){request, request_read, real_path});
    Module **inputs = arena_array(&request->context.arena, Module *, count);
    for (uint32_t i = 0; i < count; i++)
        if (!(inputs[i] = loader_open(loader, paths[i]))) request_refuse(request, "cannot read `%s`", paths[i]);
    if (tc_status_of(request->result) == TC_BAD_REQUEST) return;

    EvalOptions options = {request->options.entry, marks_locals, request->options.warn_typegpu};
    EvalPrograms programs = eval_programs(&c->types, loader, inputs, count, options);
    for (uint32_t i = 0; i < programs.count; i++)
        if (programs.items[i].module)
            vec_push(&request->context.arena, &c->roots, (Root){.module = programs.items[i].module});
}

static void report_no_roots(Context *context, const char *entry) {
    if (entry) {
        report_error(context, (Span){0}, "there is no function named `%s`", entry);
        return;
    }
    add_help(context, report_warning(context, (Span){0}, "there is nothing to compile"),
             "make a pipeline, export an entry function or a `renderFn`, or name a GPU function with `--entry`");
}

static void read_roots(Compilation *c, const char *const *paths, size_t count, bool marks_locals) {
    Context *context = &c->request.context;
    const char *entry = c->request.options.entry;
    Vec(const char *) scripts = {0};
    for (size_t i = 0; i < count; i++) {
        if (str_ends_with(str_of(paths[i]), ".wgsl"))
            read_wgsl(c, paths[i]);
        else
            vec_push(&context->arena, &scripts, paths[i]);
    }
    if (scripts.count && !(entry && c->roots.count)) read_typescript(c, scripts.items, scripts.count, marks_locals);
    if (!c->roots.count && !has_errors_since(context, 0)) report_no_roots(context, entry);
}

// ---- From IR to outputs

static void add_file(Compilation *c, ManifestProgram *program, tc_output_kind kind, const char *stem,
                     const char *extension, Str text) {
    Arena *arena = &c->request.context.arena;
    const char *name = text_format(arena, "%s%s", stem, extension);
    request_output(&c->request, kind, name, program->module->name, text);
    if (kind != TC_OUTPUT_IR) vec_push(arena, &program->files, name);
}

static PipelineOptions pipeline_options(const tc_options *options) {
    return (PipelineOptions){
        .minifies = options->minify,
        .raises = options->place == TC_PLACE_AUTO,
        .is_for_webgl = options->target == TC_TARGET_GLSL_ES_300,
        .is_for_opengl = options->target != TC_TARGET_WGSL,
    };
}

static void add_js_host(Compilation *c, ManifestProgram *program, const char *stem) {
    HostProgram host = {program->module, &program->emitted, NULL, c->request.options.minify};
    Buffer script = {.arena = &c->request.context.arena}, declarations = script;
    emit_host_js(&host, &script);
    emit_host_declarations(&host, &declarations);
    add_file(c, program, TC_OUTPUT_HOST, stem, ".js", buffer_finish(&script));
    add_file(c, program, TC_OUTPUT_HOST, stem, ".d.ts", buffer_finish(&declarations));
}

static void compile_root(Compilation *c, const Root *root) {
    Context *context = &c->request.context;
    const tc_options *options = &c->request.options;
    IrModule *module = root->module;
    ManifestProgram program = {.module = module};
    const char *stem = request_file_stem(&c->request, module->name->text);

    for (size_t i = 0; i < options->keep_count; i++)
        c->is_kept[i] |= keep_definitions(module, &root->declared, intern_text(context, options->keep[i]));

    Buffer dump = {.arena = &context->arena};
    PipelineOptions passes = pipeline_options(options);
    passes.dumped_pass = options->dump_ir;
    passes.dump = &dump;
    bool has_passed = run_pipeline(module, &passes);
    if (dump.length) add_file(c, &program, TC_OUTPUT_IR, stem, ".ir", buffer_finish(&dump));
    c->has_dumped |= dump.length > 0;

    if (!has_passed || !emit_wgsl(module, options->minify, &program.emitted)) return;
    add_file(c, &program, TC_OUTPUT_SHADER, stem, ".wgsl", program.emitted.code);
    if (options->host == TC_HOST_JS) add_js_host(c, &program, stem);
    vec_push(&context->arena, &c->programs, program);
}

// After an error, the root that an option was meant for may be the one that failed.
static void report_idle_options(Compilation *c) {
    Context *context = &c->request.context;
    const tc_options *options = &c->request.options;
    if (!c->programs.count || has_errors_since(context, 0)) return;
    for (size_t i = 0; i < options->keep_count; i++)
        if (!c->is_kept[i])
            report_warning(context, (Span){0}, "there is no definition named `%s` to keep", options->keep[i]);
    if (options->dump_ir && !c->has_dumped)
        request_refuse(&c->request, "no pass named `%s` runs with these options", options->dump_ir);
}

static void compile_roots(Compilation *c) {
    c->is_kept = arena_array(&c->request.context.arena, bool, c->request.options.keep_count);
    for (uint32_t i = 0; i < c->roots.count; i++) compile_root(c, &c->roots.items[i]);
    report_idle_options(c);
}

static void explain_roots(Compilation *c, Buffer *text, Buffer *json) {
    for (uint32_t i = 0; i < c->roots.count; i++) {
        IrModule *module = c->roots.items[i].module;
        Explanation explanation = {0};
        PipelineOptions passes = pipeline_options(&c->request.options);
        passes.explanation = &explanation;
        if (!run_pipeline(module, &passes)) continue;
        if (text->length) buffer_char(text, '\n');
        if (json->length) buffer_text(json, ",\n");
        explain_as_text(module, &explanation, text);
        explain_as_json(module, &explanation, json);
    }
}

// ---- The calls

static bool begin(Compilation *c, const tc_options *options) {
    if (!request_begin(&c->request, options)) return false;
    const char *missing = options->target              ? "GLSL"
                          : options->host == TC_HOST_C ? "host code in C"
                          : options->map               ? "a map"
                                                       : NULL;
    if (missing) {
        request_refuse(&c->request, "this version cannot write %s", missing);
        return false;
    }
    types_init(&c->types, &c->request.context);
    return true;
}

tc_result *tc_build(const char *const *paths, size_t count, const tc_options *options) {
    Compilation c = {0};
    Context *context = &c.request.context;
    if (begin(&c, options)) {
        read_roots(&c, paths, count, false);
        compile_roots(&c);
    }
    Buffer manifest = {.arena = &context->arena};
    drop_repeated_diagnostics(context);
    emit_manifest(context, c.programs.items, c.programs.count, &manifest);
    request_output(&c.request, TC_OUTPUT_MANIFEST, "manifest.json", NULL, buffer_finish(&manifest));
    return request_end(&c.request);
}

tc_result *tc_minify(const char *path, const tc_options *options) {
    Compilation c = {0};
    if (begin(&c, options)) {
        c.request.options.minify = true;
        read_wgsl(&c, path);
        compile_roots(&c);
    }
    return request_end(&c.request);
}

tc_result *tc_explain(const char *path, const tc_options *options) {
    Compilation c = {0};
    Context *context = &c.request.context;
    Buffer text = {.arena = &context->arena}, programs = text, json = text;
    if (begin(&c, options)) {
        read_roots(&c, &path, 1, true);
        explain_roots(&c, &text, &programs);
    }
    buffer_format(&json, "{\n  \"programs\": [\n%s\n  ],\n  ", buffer_finish(&programs).data);
    drop_repeated_diagnostics(context);
    write_diagnostics(context, &json);
    buffer_text(&json, "\n}\n");
    request_output(&c.request, TC_OUTPUT_REPORT, "explanation.txt", NULL, buffer_finish(&text));
    request_output(&c.request, TC_OUTPUT_REPORT_JSON, "explanation.json", NULL, buffer_finish(&json));
    return request_end(&c.request);
}

tc_result *tc_unmap(const char *map_path, const char *message, const tc_options *options) {
    Compilation c = {0};
    if (begin(&c, options)) request_refuse(&c.request, "this version cannot look `%s` up in `%s`", message, map_path);
    return request_end(&c.request);
}
