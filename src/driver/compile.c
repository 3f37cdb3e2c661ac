// From one root's IR to its files: `translate` takes it through the passes (pipeline.c) and an emitter.
#include "driver/compile.h"

#include "emit/host_c.h"
#include "emit/interface.h"
#include "emit/map.h"
#include "opt/opt.h"

typedef struct {
    Request *request;
    Context *context;
    const tc_options *options;
    Program program;
    const char *stem;
} Compilation;

// WebGL 2 has clip distances only through an extension, so its code does without them.
PipelineOptions pipeline_options(const tc_options *options) {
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
    return glsl_must_inline(call->callee);
}

// Only into the functions that stay, so that a chain of calls is copied once.
static bool inline_for_glsl(IrModule *module) {
    IrFunctions functions = ir_reachable_functions(module, &module->context->arena);
    for (uint32_t i = 0; i < functions.count; i++) {
        IrFunction *function = functions.items[i];
        bool stays = function->is_exported || !glsl_must_inline(function);
        if (stays && !opt_inline(module, function, must_inline, NULL)) return false;
    }
    return true;
}

static bool translate(const Compilation *c, IrModule *module, PipelineOptions passes, Program *program) {
    *program = (Program){.module = module, .emitted.wants_map = c->options->map, .gl.is_es = passes.is_for_webgl};
    if (passes.is_for_opengl && !inline_for_glsl(module)) return false;
    if (!run_pipeline(module, &passes)) return false;
    return passes.is_for_opengl ? emit_glsl(module, passes.minifies, &program->emitted, &program->gl)
                                : emit_wgsl(module, passes.minifies, &program->emitted);
}

static void add_file(Compilation *c, tc_output_kind kind, const char *extension, Str text) {
    request_output(c->request, kind, extension, NULL, text);
}

static void add_shader(Compilation *c, const char *extension, Str code) {
    add_file(c, TC_OUTPUT_SHADER, extension, code);
    if (!c->options->map) return;
    Buffer map = {.arena = &c->context->arena};
    emit_map(c->context, &c->program.emitted, code, &map);
    add_file(c, TC_OUTPUT_MAP, text_format(map.arena, "%s.map", extension), buffer_finish(&map));
}

static void add_shaders(Compilation *c) {
    static const char *const EXTENSIONS[] = {
        [STAGE_NONE] = ".glsl", [STAGE_VERTEX] = ".vert", [STAGE_FRAGMENT] = ".frag", [STAGE_COMPUTE] = ".comp"};
    const GlProgram *gl = &c->program.gl;
    if (!gl->shaders.count) add_shader(c, ".wgsl", c->program.emitted.code);
    for (uint32_t i = 0; i < gl->shaders.count; i++)
        add_shader(c, EXTENSIONS[gl->shaders.items[i].stage], gl->shaders.items[i].code);
}

bool needs_twin(const tc_options *options, const IrModule *module) {
    const IrFunction *function = options->host == TC_HOST_JS ? entry_of_stage(module, STAGE_RENDER) : NULL;
    for (uint32_t i = 0; function && i < function->entry->outputs.count; i++)
        if (atom_is(function->entry->outputs.items[i].builtin, "clip_distances")) return true;
    return false;
}

// The program with clip distances if it has done without them, and the other way round; NULL if that fails.
static const Program *translate_twin(const Compilation *c, IrModule *module) {
    uint32_t diagnostic_count = c->context->diagnostics.count;
    PipelineOptions passes = pipeline_options(c->options);
    passes.discards_clipped = !passes.discards_clipped;
    Program *twin = arena_new(&c->context->arena, Program);
    bool is_made = translate(c, module, passes, twin);
    c->context->diagnostics.count = diagnostic_count;
    return is_made ? twin : NULL;
}

static HostProgram host_program(const Compilation *c, const Program *program) {
    return (HostProgram){.module = program->module,
                         .emitted = &program->emitted,
                         .minifies = c->options->minify,
                         .gl = program->gl.shaders.count ? &program->gl : NULL};
}

static void add_c_host(Compilation *c) {
    HostProgram host = host_program(c, &c->program);
    Buffer header = {.arena = &c->context->arena};
    emit_host_c(&host, c->stem, &header);
    add_file(c, TC_OUTPUT_HOST, ".h", buffer_finish(&header));
}

static void add_js_host(Compilation *c, const Program *twin) {
    HostProgram host = host_program(c, &c->program), other = twin ? host_program(c, twin) : host;
    if (twin && host.gl) host.with_clip_distances = &other;
    if (twin && !host.gl) host.without_clip_distances = other.emitted;
    Buffer script = {.arena = &c->context->arena}, declarations = script;
    emit_host_js(&host, &script);
    emit_host_declarations(&host, &declarations);
    add_file(c, TC_OUTPUT_HOST, ".js", buffer_finish(&script));
    add_file(c, TC_OUTPUT_HOST, ".d.ts", buffer_finish(&declarations));
}

static Description copy_description(Arena *arena, Description description) {
    return (Description){copy_str(arena, description.origin), copy_str(arena, description.contents)};
}

Compiled copy_compiled(Arena *arena, const Compiled *compiled) {
    Compiled copy = {.description = copy_description(arena, compiled->description)};
    product_add_all(arena, &copy.product, &compiled->product, false);
    return copy;
}

// The entry points of a renderFn are named after it.
bool shows_its_name(const tc_options *options, const IrModule *module) {
    bool shows_entry_names = !options->minify || options->map;
    return options->host || options->dump_ir || (shows_entry_names && entry_of_stage(module, STAGE_RENDER));
}

uint64_t weight_of(const IrModule *module) {
    uint64_t values = 0;
    for (uint32_t i = 0; i < module->functions.count; i++) values += module->functions.items[i]->next_id;
    return values;
}

static bool make_files(Compilation *c, RootTask task) {
    PipelineOptions passes = pipeline_options(c->options);
    passes.dumped_pass = c->options->dump_ir;
    passes.dump = &(Buffer){.arena = &c->context->arena};
    bool is_translated = translate(c, task.module, passes, &c->program);
    if (passes.dump->length) add_file(c, TC_OUTPUT_IR, ".ir", buffer_finish(passes.dump));
    bool binds_groups = c->options->host == TC_HOST_JS && c->options->target == TC_TARGET_WGSL;
    if (!is_translated || (binds_groups && !check_webgpu_groups(task.module))) return false;

    add_shaders(c);
    if (c->options->host == TC_HOST_JS) add_js_host(c, task.twin ? translate_twin(c, task.twin) : NULL);
    if (c->options->host == TC_HOST_C) add_c_host(c);
    return true;
}

static void adopt(IrModule *module, Types *types, const char *name) {
    module->context = types->context;
    module->types = types;
    if (name) module->name = intern_text(types->context, name);
}

Compiled compile_root(Request *request, RootTask task) {
    Context *context = &request->context;
    context_fork(context, task.module->context);
    context->at_work = task.module->span;
    Types *types = arena_new(&context->arena, Types);
    types_fork(types, task.module->types, context);
    adopt(task.module, types, task.name);
    if (task.twin) adopt(task.twin, types, task.name);

    request->result->product = (Product){0};
    Compilation c = {request, context, &request->options, .stem = task.stem};
    Description description = {0};
    if (make_files(&c, task) && task.has_manifest)
        description = copy_description(&request->result->arena, describe_program(&c.program));
    request_publish(request);
    return (Compiled){request->result->product, description};
}
