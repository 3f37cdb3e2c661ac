// Writes a module as GLSL: finds its shaders, and writes one after another into one text.
#include "emit/glsl.h"

#include "base/diagnostic.h"
#include "emit/interface.h"
#include "emit/limits.h"
#include "ir/effects.h"

static const char *version_line(const Glsl *e) {
    return e->is_es ? "#version 300 es" : "#version 450";
}

// A directive ends with its line, also when minified.
static void write_directive(Glsl *e, const char *directive) {
    buffer_text(&e->writer.text, directive);
    buffer_char(&e->writer.text, '\n');
}

// OpenGL ES has the first, and WebGL the second.
static const char CLIP_EXTENSION[] = "#ifdef GL_EXT_clip_cull_distance\n"
                                     "#extension GL_EXT_clip_cull_distance : require\n"
                                     "#else\n"
                                     "#extension GL_ANGLE_clip_cull_distance : require\n"
                                     "#endif";

static void write_preamble(Glsl *e, Stage stage) {
    write_directive(e, version_line(e));
    if (e->is_es && stage == STAGE_VERTEX && e->program->clip_planes) write_directive(e, CLIP_EXTENSION);
    // Vertex shaders have high precision already.
    if (e->is_es && stage != STAGE_VERTEX) write_text(&e->writer, "precision highp float;\nprecision highp int;\n");
    e->last_stood_apart = false;
}

typedef struct {
    Stage stage;
    IrFunction *entry_point; // NULL for a library, and for the fragment shader of a depth-only program
    Declarations reached;
} Shader;

static void list_ops(Glsl *e) {
    memset(e->has_op, 0, sizeof e->has_op);
    for (uint32_t i = 0; i < e->reached.functions.count; i++)
        FOR_EACH_INST (inst, e->reached.functions.items[i]) e->has_op[inst->op] = true;
}

static void write_shader(Glsl *e, const Shader *shader) {
    e->shader_number++;
    e->reached = shader->reached;
    list_ops(e);
    e->has_main = shader->entry_point;
    e->discarded = NULL;
    write_preamble(e, shader->stage);
    glsl_interface(e, shader->entry_point);
    for (uint32_t i = 0; i < e->reached.globals.count; i++) {
        const IrGlobal *global = e->reached.globals.items[i];
        if (global->space != SPACE_HANDLE) (is_binding(global) ? glsl_block : glsl_variable)(e, global);
    }
    for (uint32_t i = 0; i < e->reached.functions.count; i++) glsl_function(e, e->reached.functions.items[i]);
    if (shader->stage && !shader->entry_point) write_text(&e->writer, "\nvoid main() {}");
    write_text(&e->writer, "\n");
}

typedef Vec(Shader) Shaders;

static void report_rival(Glsl *e, const IrFunction *function) {
    Context *context = e->module->context;
    Diagnostic *error = report_error(context, function->span,
                                     "a GLSL program is one compute shader, or one vertex and one fragment shader");
    add_help(context, error, "make a pipeline of the entry functions that belong together, or pick one with `--entry`");
    e->has_failed = true;
}

static Shaders find_shaders(Glsl *e) {
    IrFunction *entry_points[STAGE_COMPUTE + 1] = {0};
    Stage found = STAGE_NONE;
    for (uint32_t i = 0; i < e->module->functions.count && !e->has_failed; i++) {
        IrFunction *function = e->module->functions.items[i];
        if (!function->entry) continue;
        if (found & function->entry->stage || (found | function->entry->stage) > STAGE_COMPUTE)
            report_rival(e, function);
        found |= function->entry->stage;
        entry_points[function->entry->stage] = function;
    }
    Shaders shaders = {0};
    if (!found) vec_push(e->arena, &shaders, (Shader){.reached = reach_declarations(e->module, NULL, e->arena)});
    if (found & STAGE_VERTEX) found |= STAGE_FRAGMENT; // OpenGL ES links no program without one
    for (Stage stage = STAGE_VERTEX; stage <= STAGE_COMPUTE; stage *= 2) {
        Shader shader = {.stage = stage, .entry_point = entry_points[stage]};
        if (shader.entry_point) shader.reached = reach_declarations(e->module, shader.entry_point, e->arena);
        if (found & stage) vec_push(e->arena, &shaders, shader);
    }
    return shaders;
}

static void note_function(Glsl *e, const IrFunction *function) {
    Symbol **symbol = &e->functions[function->id];
    if (*symbol) return;
    *symbol = function->entry
                  ? writer_builtin(&e->writer, "main")
                  : writer_symbol(&e->writer, function->keeps_name ? SYMBOL_KEPT : SYMBOL_GLOBAL, function->name);
    FOR_EACH_INST (inst, function) {
        if ((inst->op == OP_LOAD || inst->op == OP_STORE) && inst->operands[0]->op == OP_GLOBAL)
            e->globals[inst->operands[0]->global->id].is_used_whole = true;
    }
}

static void note_globals(Glsl *e, IrGlobals globals) {
    for (uint32_t i = 0; i < globals.count; i++) {
        const IrGlobal *global = globals.items[i];
        GlslGlobal *known = &e->globals[global->id];
        if (known->symbol || global->space == SPACE_HANDLE) continue;
        known->symbol = writer_symbol(&e->writer, global->keeps_name ? SYMBOL_KEPT : SYMBOL_GLOBAL, global->name);
        if (is_binding(global)) known->shape = glsl_buffer_shape(e, global);
    }
}

static void prepare(Glsl *e, Shaders shaders) {
    e->functions = arena_array(e->arena, Symbol *, e->module->functions.count);
    e->globals = arena_array(e->arena, GlslGlobal, e->module->globals.count);
    for (const Shader *shader = shaders.items; shader < shaders.items + shaders.count; shader++)
        for (uint32_t i = 0; i < shader->reached.functions.count; i++)
            note_function(e, shader->reached.functions.items[i]);
    for (const Shader *shader = shaders.items; shader < shaders.items + shaders.count; shader++) {
        note_globals(e, shader->reached.globals);
        e->reached = shader->reached;
        glsl_check_shader(e, shader->entry_point);
    }
}

static const char *name_of(const Symbol *symbol) {
    return symbol && symbol->name ? symbol->name->text : NULL;
}

// An override with a default has become a constant, which the host cannot set.
static void publish_globals(Glsl *e, const char **names) {
    for (uint32_t i = 0; i < e->module->globals.count; i++)
        if (!e->module->globals.items[i]->initial) names[i] = name_of(e->globals[i].symbol);
    for (uint32_t i = 0; i < e->slot_symbols.count; i++) {
        GlSlot *slot = &e->program->slots.items[i];
        names[slot->resource->id] = slot->name = name_of(e->slot_symbols.items[i]);
        if (slot->sampler) names[slot->sampler->id] = slot->name;
    }
}

static void publish(Glsl *e, Shaders shaders, Emitted *out) {
    Arena *arena = &e->module->context->arena;
    out->code = writer_finish(&e->writer, STR(""));
    const char *start = out->code.data;
    for (uint32_t i = 0; i < shaders.count; i++) {
        const char *end =
            i + 1 < shaders.count ? strstr(start + 1, version_line(e)) : out->code.data + out->code.length;
        vec_push(arena, &e->program->shaders, (GlShader){shaders.items[i].stage, {start, (uint32_t)(end - start)}});
        start = end;
    }
    out->function_names = arena_array(arena, const char *, e->module->functions.count);
    out->global_names = arena_array(arena, const char *, e->module->globals.count);
    for (uint32_t i = 0; i < e->module->functions.count; i++) out->function_names[i] = name_of(e->functions[i]);
    publish_globals(e, out->global_names);
}

bool emit_glsl(IrModule *module, bool minifies, Emitted *out, GlProgram *program) {
    Arena arena = {.heap = &module->context->heap};
    Glsl e = {
        .writer = {module->context, &arena, minifies, glsl_is_reserved, out},
        .arena = &arena,
        .module = module,
        .types = module->types,
        .program = program,
        .minifies = minifies,
        .is_es = program->is_es,
    };
    ir_summarize_module(module);
    writer_start(&e.writer);
    Shaders shaders = find_shaders(&e);
    if (!e.has_failed) prepare(&e, shaders);
    for (uint32_t i = 0; i < shaders.count && !e.has_failed; i++) write_shader(&e, &shaders.items[i]);
    if (!e.has_failed) publish(&e, shaders, out);
    e.has_failed = e.has_failed || !check_shader_length(&e.writer, module);
    arena_free(&arena);
    return !e.has_failed;
}
