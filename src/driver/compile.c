// The whole way from files to outputs. A front end makes one IR module for each root (roots.c); `translate` takes
// each through the passes (pipeline.c) and an emitter, and `compile_root` makes its files.
#include "driver/keep.h"
#include "driver/pipeline.h"
#include "driver/roots.h"
#include "emit/explain.h"
#include "emit/host_c.h"
#include "emit/manifest.h"
#include "emit/map.h"
#include "opt/opt.h"

typedef struct {
    Request request;
    Context *context;
    const tc_options *options;
    Types types;
    Inputs inputs;
    Roots roots;
    Roots twins; // the same again, read only if a program is needed in two forms
    Vec(Program) programs;
    bool *is_kept; // for each `keep` option, whether anything has that name
    bool has_dumped;
} Compilation;

// WebGL 2 has clip distances only through an extension, so its code does without them.
static PipelineOptions pipeline_options(const tc_options *options) {
    return (PipelineOptions){
        .minifies = options->minify,
        .raises = options->place == TC_PLACE_AUTO,
        .is_for_webgl = options->target == TC_TARGET_GLSL_ES_300,
        .is_for_opengl = options->target != TC_TARGET_WGSL,
        .discards_clipped = options->target == TC_TARGET_GLSL_ES_300,
    };
}

static bool must_inline(void *user, const IrInst *call) {
    (void)user;
    return glsl_must_inline(call);
}

static bool inline_for_glsl(IrModule *module) {
    IrFunctions functions = ir_reachable_functions(module, &module->context->arena);
    for (uint32_t i = 0; i < functions.count; i++)
        if (!opt_inline(module, functions.items[i], must_inline, NULL)) return false;
    return true;
}

static bool translate(Compilation *c, IrModule *module, PipelineOptions passes, Program *program) {
    *program = (Program){.module = module, .emitted.wants_map = c->options->map, .gl.is_es = passes.is_for_webgl};
    for (size_t i = 0; i < c->options->keep_count; i++)
        c->is_kept[i] |= keep_definitions(module, intern_text(c->context, c->options->keep[i]));
    if (passes.is_for_opengl && !inline_for_glsl(module)) return false;
    if (!run_pipeline(module, &passes)) return false;
    return passes.is_for_opengl ? emit_glsl(module, passes.minifies, &program->emitted, &program->gl)
                                : emit_wgsl(module, passes.minifies, &program->emitted);
}

// ---- A program's files

typedef struct {
    Program *program;
    const char *stem;
} Files;

static void add_file(Compilation *c, Files files, tc_output_kind kind, const char *extension, Str text) {
    const char *name = text_format(&c->context->arena, "%s%s", files.stem, extension);
    request_output(&c->request, kind, name, files.program->module->name, text);
    if (kind != TC_OUTPUT_IR) vec_push(&c->context->arena, &files.program->files, name);
}

static void add_shader(Compilation *c, Files files, const char *extension, Str code) {
    add_file(c, files, TC_OUTPUT_SHADER, extension, code);
    if (!c->options->map) return;
    Buffer map = {.arena = &c->context->arena};
    emit_map(c->context, &files.program->emitted, code, &map);
    add_file(c, files, TC_OUTPUT_MAP, text_format(map.arena, "%s.map", extension), buffer_finish(&map));
}

static void add_shaders(Compilation *c, Files files) {
    static const char *const EXTENSIONS[] = {
        [STAGE_NONE] = ".glsl", [STAGE_VERTEX] = ".vert", [STAGE_FRAGMENT] = ".frag", [STAGE_COMPUTE] = ".comp"};
    const GlProgram *gl = &files.program->gl;
    if (!gl->shaders.count) add_shader(c, files, ".wgsl", files.program->emitted.code);
    for (uint32_t i = 0; i < gl->shaders.count; i++)
        add_shader(c, files, EXTENSIONS[gl->shaders.items[i].stage], gl->shaders.items[i].code);
}

static bool has_clip_planes(const IrModule *module) {
    const IrFunction *function = entry_of_stage(module, STAGE_RENDER);
    for (uint32_t i = 0; function && i < function->entry->outputs.count; i++)
        if (atom_is(function->entry->outputs.items[i].builtin, "clip_distances")) return true;
    return false;
}

// The program with clip distances if it has done without them, and the other way round; NULL if that fails. Passes
// change the IR in place, so it starts from the source again.
static const Program *translate_twin(Compilation *c, uint32_t index) {
    uint32_t diagnostic_count = c->context->diagnostics.count;
    if (!c->twins.count) c->twins = read_roots(&c->request, &c->types, c->inputs);
    PipelineOptions passes = pipeline_options(c->options);
    passes.discards_clipped = !passes.discards_clipped;
    Program *twin = arena_new(&c->context->arena, Program);
    bool is_made = c->twins.count == c->roots.count && translate(c, c->twins.items[index], passes, twin);
    c->context->diagnostics.count = diagnostic_count;
    return is_made ? twin : NULL;
}

static HostProgram host_program(const Compilation *c, const Program *program) {
    return (HostProgram){.module = program->module,
                         .emitted = &program->emitted,
                         .minifies = c->options->minify,
                         .gl = program->gl.shaders.count ? &program->gl : NULL};
}

static void add_c_host(Compilation *c, Files files) {
    HostProgram host = host_program(c, files.program);
    Buffer header = {.arena = &c->context->arena};
    if (host.gl && host.gl->is_es && host.gl->first_vertex_varying)
        add_help(c->context,
                 report_warning(c->context, host.gl->first_vertex_varying->span,
                                "OpenGL ES takes this flat value from a primitive's last vertex, not from its first"),
                 "give all its vertices the same value, or use `--target glsl`");
    emit_host_c(&host, files.stem, &header);
    add_file(c, files, TC_OUTPUT_HOST, ".h", buffer_finish(&header));
}

static void add_js_host(Compilation *c, Files files, const Program *twin) {
    HostProgram host = host_program(c, files.program), other = twin ? host_program(c, twin) : host;
    if (twin && host.gl) host.with_clip_distances = &other;
    if (twin && !host.gl) host.without_clip_distances = other.emitted;
    Buffer script = {.arena = &c->context->arena}, declarations = script;
    emit_host_js(&host, &script);
    emit_host_declarations(&host, &declarations);
    add_file(c, files, TC_OUTPUT_HOST, ".js", buffer_finish(&script));
    add_file(c, files, TC_OUTPUT_HOST, ".d.ts", buffer_finish(&declarations));
}

static void compile_root(Compilation *c, uint32_t index) {
    IrModule *root = c->roots.items[index];
    c->context->at_work = root->span;
    bool needs_twin = c->options->host == TC_HOST_JS && has_clip_planes(root);
    PipelineOptions passes = pipeline_options(c->options);
    passes.dumped_pass = c->options->dump_ir;
    passes.dump = &(Buffer){.arena = &c->context->arena};

    Program program;
    bool is_translated = translate(c, root, passes, &program);
    Files files = {&program, request_file_stem(&c->request, root->name->text)};
    if (passes.dump->length) add_file(c, files, TC_OUTPUT_IR, ".ir", buffer_finish(passes.dump));
    c->has_dumped |= passes.dump->length > 0;
    if (!is_translated) return;

    add_shaders(c, files);
    if (c->options->host == TC_HOST_JS) add_js_host(c, files, needs_twin ? translate_twin(c, index) : NULL);
    if (c->options->host == TC_HOST_C) add_c_host(c, files);
    vec_push(&c->context->arena, &c->programs, program);
}

// After an error, the root that an option was meant for may be the one that failed.
static void report_idle_options(Compilation *c) {
    const tc_options *options = c->options;
    if (!c->programs.count || has_errors_since(c->context, 0)) return;
    for (size_t i = 0; i < options->keep_count; i++)
        if (!c->is_kept[i])
            report_warning(c->context, (Span){0}, "there is no definition named `%s` to keep", options->keep[i]);
    if (options->dump_ir && !c->has_dumped)
        request_refuse(&c->request, "no pass named `%s` runs with these options", options->dump_ir);
}

static void compile_roots(Compilation *c) {
    c->is_kept = arena_array(&c->context->arena, bool, c->options->keep_count);
    for (uint32_t i = 0; i < c->roots.count; i++) compile_root(c, i);
    report_idle_options(c);
}

static void explain_roots(Compilation *c, Buffer *text, Buffer *json) {
    for (uint32_t i = 0; i < c->roots.count; i++) {
        IrModule *module = c->roots.items[i];
        PipelineOptions passes = pipeline_options(c->options);
        passes.explanation = &(Explanation){0};
        if (!run_pipeline(module, &passes)) continue;
        if (text->length) buffer_char(text, '\n');
        if (json->length) buffer_text(json, ",\n");
        explain_as_text(module, passes.explanation, text);
        explain_as_json(module, passes.explanation, json);
    }
}

// ---- The calls

// With unusable options there are no roots, so the rest of each call has nothing to do.
static void begin(Compilation *c) {
    if (!c->request.is_usable) return;
    types_init(&c->types, c->context);
    c->roots = read_roots(&c->request, &c->types, c->inputs);
}

static void build(void *user) {
    Compilation *c = user;
    begin(c);
    compile_roots(c);
    Buffer manifest = {.arena = &c->context->arena};
    drop_repeated_diagnostics(c->context);
    emit_manifest(c->context, c->programs.items, c->programs.count, &manifest);
    request_output(&c->request, TC_OUTPUT_MANIFEST, "manifest.json", NULL, buffer_finish(&manifest));
}

static void minify(void *user) {
    Compilation *c = user;
    c->request.options.minify = true;
    begin(c);
    compile_roots(c);
}

static void explain(void *user) {
    Compilation *c = user;
    begin(c);
    Buffer text = {.arena = &c->context->arena}, programs = text, json = text;
    explain_roots(c, &text, &programs);
    buffer_format(&json, "{\n  \"programs\": [\n%s\n  ],\n  ", buffer_finish(&programs).data);
    drop_repeated_diagnostics(c->context);
    write_diagnostics(c->context, &json);
    buffer_text(&json, "\n}\n");
    request_output(&c->request, TC_OUTPUT_REPORT, "explanation.txt", NULL, buffer_finish(&text));
    request_output(&c->request, TC_OUTPUT_REPORT_JSON, "explanation.json", NULL, buffer_finish(&json));
}

static tc_result *run(void (*work)(void *), Inputs inputs, const tc_options *options) {
    Compilation c = {.context = &c.request.context, .options = &c.request.options, .inputs = inputs};
    return request_run(&c.request, options, work, &c);
}

tc_result *tc_build(const char *const *paths, size_t count, const tc_options *options) {
    return run(build, (Inputs){.paths = paths, .count = count}, options);
}

tc_result *tc_minify(const char *path, const tc_options *options) {
    return run(minify, (Inputs){.paths = &path, .count = 1, .is_all_wgsl = true}, options);
}

tc_result *tc_explain(const char *path, const tc_options *options) {
    return run(explain, (Inputs){.paths = &path, .count = 1, .marks_locals = true}, options);
}
