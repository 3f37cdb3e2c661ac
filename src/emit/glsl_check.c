// Reports what a GLSL target cannot do, each kind of thing once, where the source first asks for it.
#include "emit/glsl.h"

#include "base/diagnostic.h"
#include "emit/interface.h"

// Drivers have a few dozen. Numbering them takes the square of their count.
enum { MOST_RESOURCES = 1024 };

// WebGL's own limit, which OpenGL ES does not have.
enum { DEEPEST_STRUCT_IN_WEBGL = 4 };

void glsl_refuse(Glsl *e, Span span, const char *what, bool desktop_has_it) {
    Context *context = e->module->context;
    e->has_failed = true;
    if (map_slot(e->arena, &e->refusals, key_of(intern_text(context, what)))->number++) return;
    Diagnostic *error = report_error(context, span.start ? span : e->module->span, "%s has no %s",
                                     e->is_es ? "GLSL ES 3.00" : "GLSL 4.50", what);
    add_help(context, error, desktop_has_it ? "`--target glsl` and `--target wgsl` have it" : "`--target wgsl` has it");
}

static void refuse_in_es(Glsl *e, Span span, const char *what) {
    if (e->is_es) glsl_refuse(e, span, what, true);
}

// Of a size. A default that is no size is there only to be overridden.
static bool is_fixed(const IrGlobal *override) {
    return !override || (override->initial && override->initial->integer > 0);
}

// Structs are checked once each, from the list of those reached.
static void check_type(Glsl *e, const Type *type, Span span) {
    for (; type; type = type->element) {
        if (type->kind == TYPE_F16) glsl_refuse(e, span, "`f16`", false);
        if (type->kind != TYPE_ARRAY) continue;
        if (type->element->kind == TYPE_ARRAY) refuse_in_es(e, span, "array of arrays");
        if (!is_fixed(type->override_count)) glsl_refuse(e, span, "array whose length is set by the host", false);
    }
}

static void check_texture(Glsl *e, const Type *type, Span span) {
    TextureShape shape = type->texture;
    if (shape.dimension == DIMENSION_1D) refuse_in_es(e, span, "one-dimensional texture");
    if (shape.dimension == DIMENSION_CUBE && shape.is_array) refuse_in_es(e, span, "array of cube textures");
    if (shape.is_multisampled) refuse_in_es(e, span, "multisampled texture");
    if (shape.class != TEXTURE_STORAGE) return;
    refuse_in_es(e, span, "storage texture");
    if (!gl_image_format(e->arena, type))
        glsl_refuse(e, span, text_format(e->arena, "`%s` image", shape.format->text), false);
}

static void check_global(Glsl *e, const IrGlobal *global) {
    check_type(e, global->type, global->span);
    if (global->type->kind == TYPE_TEXTURE) check_texture(e, global->type, global->span);
    if (global->space == SPACE_STORAGE) refuse_in_es(e, global->span, "storage buffer");
    if (global->space == SPACE_WORKGROUP) refuse_in_es(e, global->span, "workgroup memory");
}

static void check_globals(Glsl *e) {
    for (uint32_t i = 0, resources = 0; i < e->reached.globals.count; i++) {
        const IrGlobal *global = e->reached.globals.items[i];
        check_global(e, global);
        if (is_binding(global) && resources++ == MOST_RESOURCES)
            glsl_refuse(e, global->span, "room for this many buffers and textures", false);
    }
}

// Each comes after the structs that it holds.
static void check_structs(Glsl *e) {
    Context *context = e->module->context;
    Map depths = {0};
    for (uint32_t i = 0; i < e->reached.structs.count; i++) {
        const Type *type = e->reached.structs.items[i];
        uint64_t inside = 0;
        for (const Member *member = type->members; member < type->members + type->count; member++) {
            check_type(e, member->type, member->span);
            const Type *held = member->type->kind == TYPE_ARRAY ? member->type->element : member->type;
            const MapValue *depth = map_find(&depths, key_of(held));
            if (depth && depth->number > inside) inside = depth->number;
        }
        map_slot(e->arena, &depths, key_of(type))->number = inside + 1;
        if (e->is_es && inside == DEEPEST_STRUCT_IN_WEBGL)
            report_warning(context, type->span.start ? type->span : e->module->span,
                           "WebGL refuses structs that are nested more than %d deep", DEEPEST_STRUCT_IN_WEBGL);
    }
}

// Only an extension has a comparison with one at a given level.
static void check_comparison_level(const Glsl *e, const IrInst *inst) {
    Context *context = e->module->context;
    TextureShape shape = inst->operands[0]->type->texture;
    if (e->is_es || shape.dimension != DIMENSION_CUBE || !shape.is_array) return;
    Diagnostic *warning =
        report_warning(context, inst->span, "GLSL 4.50 may compare with any mip level of an array of cube textures");
    add_help(context, warning, "give the texture only one");
}

static void check_op(Glsl *e, const IrInst *inst) {
    bool is_gather = inst->op == OP_TEXTURE_GATHER || inst->op == OP_TEXTURE_GATHER_COMPARE;
    if (op_has(inst->op, OP_NEEDS_SUBGROUPS)) glsl_refuse(e, inst->span, "subgroup function", false);
    if (is_gather || inst->op == OP_TEXTURE_NUM_LEVELS || op_has(inst->op, OP_COMPUTE_ONLY))
        refuse_in_es(e, inst->span, text_format(e->arena, "`%s`", OPS[inst->op].wgsl));
    if (inst->op == OP_TEXTURE_SAMPLE_COMPARE && inst->operands[0]->type->texture.is_array && inst->count > 5)
        refuse_in_es(e, inst->span, "offset for a comparison with an array of textures");
    if (inst->op == OP_TEXTURE_SAMPLE_COMPARE_LEVEL) check_comparison_level(e, inst);
    bool is_signed_atomic =
        op_has(inst->op, OP_IS_ATOMIC) && inst->operands[0]->type->element->element->kind == TYPE_I32;
    if (is_signed_atomic && glsl_is_in_words(e, inst->operands[0]))
        glsl_refuse(e, inst->span, "signed atomic in a buffer with explicit sizes or alignments", false);
}

static void check_derived_override(Glsl *e, const IrGlobal *global, Span span) {
    if (global->initializer) glsl_refuse(e, span, "module-scope value that is computed from an override", false);
}

static void check_function(Glsl *e, const IrFunction *function) {
    for (uint32_t i = 0; i < function->body->parameters.count; i++)
        check_type(e, function->body->parameters.items[i]->type, function->span);
    if (glsl_must_inline(function))
        glsl_refuse(e, function->span, "parameter for a texture, a sampler or a pointer to shared memory", false);
    FOR_EACH_INST (inst, function) {
        check_op(e, inst);
        check_type(e, inst->type, inst->span);
        for (uint32_t i = 0; i < inst->count; i++) {
            if (ir_is_constant(inst->operands[i])) check_type(e, inst->operands[i]->type, inst->span);
            if (inst->operands[i]->op == OP_GLOBAL) check_derived_override(e, inst->operands[i]->global, inst->span);
        }
    }
}

static void check_ios(Glsl *e, IrIos ios, bool are_outputs) {
    for (uint32_t i = 0; i < ios.count; i++) {
        const IrIo *io = &ios.items[i];
        check_type(e, io->type, io->span);
        if (io->builtin && !glsl_has_builtin(io, are_outputs, e->is_es))
            glsl_refuse(e, io->span, text_format(e->arena, "builtin `%s`", io->builtin->text),
                        glsl_has_builtin(io, are_outputs, false));
        if (io->interpolation == INTERPOLATE_LINEAR) refuse_in_es(e, io->span, "linear interpolation");
        if (io->sampling == SAMPLING_SAMPLE) refuse_in_es(e, io->span, "interpolation for each sample");
        if (io->blend_source) refuse_in_es(e, io->span, "dual-source blending");
        if (atom_is(io->builtin, "clip_distances")) e->program->clip_planes = io->type->count;
    }
}

static void check_entry_point(Glsl *e, const IrFunction *function) {
    const IrEntry *entry = function->entry;
    check_ios(e, entry->inputs, false);
    check_ios(e, entry->outputs, true);
    for (uint32_t i = 0; i < COUNT_OF(entry->workgroup_size); i++) {
        const IrInst *size = entry->workgroup_size[i];
        if (size && size->op == OP_GLOBAL && !is_fixed(size->global))
            glsl_refuse(e, function->span, "workgroup size that is set by the host", false);
    }
}

void glsl_check_shader(Glsl *e, const IrFunction *entry_point) {
    if (entry_point && entry_point->entry->stage == STAGE_COMPUTE && e->is_es) {
        refuse_in_es(e, entry_point->span, "compute shader");
        return;
    }
    if (entry_point) check_entry_point(e, entry_point);
    check_structs(e);
    check_globals(e);
    for (uint32_t i = 0; i < e->reached.functions.count; i++) check_function(e, e->reached.functions.items[i]);
}
