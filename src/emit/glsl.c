// Writes a module as GLSL, one shader after another into one text. GLSL wants everything declared before its use, so
// each function is preceded by the structs, samplers and helpers that it is the first to need.
#include "emit/glsl.h"

#include "base/diagnostic.h"
#include "emit/guard.h"
#include "emit/interface.h"
#include "emit/limits.h"
#include "ir/effects.h"

bool glsl_must_inline(const IrFunction *callee) {
    for (uint32_t i = 0; i < callee->body->parameters.count; i++) {
        const Type *type = callee->body->parameters.items[i]->type;
        if (type->kind == TYPE_TEXTURE || type->kind == TYPE_SAMPLER) return true;
        if (type->kind == TYPE_POINTER && type->pointer.space > SPACE_PRIVATE) return true;
    }
    return false;
}

Declared *glsl_declared(Glsl *e, const void *key, const char *wish) {
    Declared *declared = map_get(&e->declared, key);
    if (declared) return declared;
    declared = arena_new(e->arena, Declared);
    declared->symbol = writer_symbol(&e->writer, SYMBOL_GLOBAL, intern_text(e->module->context, wish));
    map_put(e->arena, &e->declared, key, declared);
    return declared;
}

bool glsl_is_first_need(const Glsl *e, Declared *declared) {
    bool is_first = declared->declared_in != e->shader_number;
    declared->declared_in = e->shader_number;
    return is_first;
}

bool glsl_has_op(const Glsl *e, Op first, Op last) {
    for (uint32_t i = 0; i < e->reached.functions.count; i++)
        FOR_EACH_INST (inst, e->reached.functions.items[i])
            if (inst->op >= first && inst->op <= last) return true;
    return false;
}

void glsl_start_declaration(Glsl *e, Span span, bool stands_apart) {
    write_text(&e->writer, stands_apart || e->last_stood_apart ? "\n\n" : "\n");
    e->last_stood_apart = stands_apart;
    writer_note_position(&e->writer, span);
}

void glsl_open_helper(Glsl *e, const Type *result, Symbol *name) {
    glsl_start_declaration(e, (Span){0}, true);
    memset(e->letters, 0, sizeof e->letters);
    glsl_type(e, result);
    write_text(&e->writer, " ");
    write_symbol(&e->writer, name);
    writer_open_scope(&e->writer);
    write_text(&e->writer, "(");
}

void glsl_close_helper(Glsl *e) {
    write_close_brace(&e->writer);
    writer_close_scope(&e->writer);
}

// Buffers and images are numbered by group and binding, whether or not they are used, so that their numbers do not
// change with the code.
static uint32_t rank_among_its_kind(const IrModule *module, const IrGlobal *global) {
    uint32_t rank = 0;
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const IrGlobal *other = module->globals.items[i];
        bool is_image = other->type->kind == TYPE_TEXTURE && other->type->texture.class == TEXTURE_STORAGE;
        if (other->space != global->space || (other->space == SPACE_HANDLE && !is_image)) continue;
        rank += other->group != global->group ? other->group < global->group : other->binding < global->binding;
    }
    return rank;
}

uint32_t glsl_slot(Glsl *e, GlSlot slot, Symbol *name) {
    for (uint32_t i = 0; i < e->slot_symbols.count; i++) {
        if (e->slot_symbols.items[i] == name) return e->program->slots.items[i].index;
        slot.index += e->program->slots.items[i].kind == SLOT_TEXTURE;
    }
    if (slot.kind != SLOT_TEXTURE) slot.index = rank_among_its_kind(e->module, slot.resource);
    vec_push(&e->module->context->arena, &e->program->slots, slot);
    vec_push(e->arena, &e->slot_symbols, name);
    return slot.index;
}

// An override is a constant if it has a default, and otherwise a uniform.
static void write_variable(Glsl *e, const IrGlobal *global) {
    const Constant *value = global->initial, *later = glsl_cleared_by_main(e, global);
    if (!value && global->space == SPACE_PRIVATE) value = constant_zero(e->types, global->type);
    if (later && e->has_main) {
        glsl_need_constant(e, later);
        value = NULL;
    }
    glsl_need_type(e, global->type);
    glsl_start_declaration(e, global->span, false);
    if (global->space != SPACE_PRIVATE)
        write_text(&e->writer, global->space == SPACE_WORKGROUP ? "shared " : value ? "const " : "uniform ");
    writer_note_origin(&e->writer, e->globals[global->id].symbol, NULL, global->name, global->span);
    glsl_typed_name(e, global->type, e->globals[global->id].symbol);
    if (value) {
        write_text(&e->writer, " = ");
        glsl_literal(e, value);
    }
    write_text(&e->writer, ";");
}

static void write_needs(Glsl *e, const IrInst *inst) {
    if (inst->op == OP_LOCAL) return;
    if (inst->op != OP_ACCESS) glsl_need_type(e, inst->type);
    if (inst->op == OP_VAR && !inst->count) glsl_need_constant(e, constant_zero(e->types, inst->type->element));
    for (uint32_t i = 0; i < inst->count; i++)
        if (ir_is_constant(inst->operands[i])) glsl_need_constant(e, inst->operands[i]->constant);
    glsl_need_sampler(e, inst);
    glsl_need_word_access(e, inst);
    glsl_need_helper(e, inst);
}

static void write_function_head(Glsl *e, const IrFunction *function) {
    glsl_type(e, function->result);
    write_text(&e->writer, " ");
    writer_note_origin(&e->writer, e->functions[function->id], NULL, function->name, function->span);
    write_symbol(&e->writer, e->functions[function->id]);
    write_text(&e->writer, "(");
    for (uint32_t i = 0; !function->entry && i < function->body->parameters.count; i++) {
        const IrInst *parameter = function->body->parameters.items[i];
        bool is_pointer = parameter->type->kind == TYPE_POINTER;
        write_text(&e->writer, i ? ", " : "");
        write_text(&e->writer, is_pointer ? "inout " : "");
        glsl_typed_name(e, is_pointer ? parameter->type->element : parameter->type, glsl_new_local(e, parameter));
    }
    write_text(&e->writer, ")");
}

// Never reached, but some drivers cannot tell.
static bool needs_last_return(const IrFunction *function) {
    return function->result->kind != TYPE_VOID && !shape_always_returns(function->body);
}

static void write_body(Glsl *e, const IrFunction *function) {
    write_open_brace(&e->writer);
    if (function->entry) glsl_entry_prologue(e);
    glsl_statements(e, function->body->first, NULL);
    if (function->entry && !shape_is_statement(&e->plan, function->body->last))
        glsl_entry_outputs(e, function->body->last);
    if (needs_last_return(function)) {
        write_text(&e->writer, "\nreturn ");
        glsl_constant(e, constant_zero(e->types, function->result));
        write_text(&e->writer, ";");
    }
    write_close_brace(&e->writer);
}

static void write_function(Glsl *e, IrFunction *function) {
    Arena *scratch = &e->module->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    glsl_take_apart(e, function);
    guard_constants(e->module, function, scratch);
    e->function = function;
    e->plan = plan_function(function, e->minifies ? PLAN_SHORTEST : PLAN_READABLE, scratch);
    e->locals = arena_array(scratch, Symbol *, function->next_id);
    const IrInsts *parameters = &function->body->parameters;
    for (uint32_t i = 0; i < parameters->count; i++) glsl_need_type(e, parameters->items[i]->type);
    if (needs_last_return(function)) glsl_need_constant(e, constant_zero(e->types, function->result));
    FOR_EACH_INST (inst, function) write_needs(e, inst);

    glsl_start_declaration(e, function->span, true);
    writer_open_scope(&e->writer);
    write_function_head(e, function);
    write_body(e, function);
    writer_close_scope(&e->writer);
    arena_rewind(scratch, mark);
}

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

static void write_shader(Glsl *e, const Shader *shader) {
    e->shader_number++;
    e->reached = shader->reached;
    e->has_main = shader->entry_point;
    e->discarded = NULL;
    write_preamble(e, shader->stage);
    glsl_interface(e, shader->entry_point);
    for (uint32_t i = 0; i < e->reached.globals.count; i++) {
        const IrGlobal *global = e->reached.globals.items[i];
        if (global->space != SPACE_HANDLE) (is_binding(global) ? glsl_block : write_variable)(e, global);
    }
    for (uint32_t i = 0; i < e->reached.functions.count; i++) write_function(e, e->reached.functions.items[i]);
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
