// Entry points. GLSL's inputs and outputs are variables at module scope, and its `main` takes and gives nothing.
//
// Here too is what makes OpenGL behave as WebGPU does: depth from 0 to 1, a y that grows downwards in the fragment
// stage, workgroup memory that starts as zeros, and a `discard` that does not disturb derivatives.
#include "emit/glsl.h"

#include "ir/effects.h"

typedef struct {
    const char *name;
    const char *input, *output; // an expression and a place; NULL where GLSL has none
    bool is_in_es;
} Builtin;

static const Builtin BUILTINS[] = {
    {"position", "gl_FragCoord", "gl_Position", true},
    {"point_size", NULL, "gl_PointSize", true},
    {"clip_distances", NULL, "gl_ClipDistance", true},
    {"vertex_index", "uint(gl_VertexID)", NULL, true},
    {"instance_index", "uint(gl_InstanceID)", NULL, true},
    {"front_facing", "gl_FrontFacing", NULL, true},
    {"frag_depth", NULL, "gl_FragDepth", true},
    {"sample_index", "uint(gl_SampleID)", NULL, false},
    {"sample_mask", "uint(gl_SampleMaskIn[0])", "gl_SampleMask[0]", false},
    {"primitive_index", "uint(gl_PrimitiveID)", NULL, false},
    {"local_invocation_id", "gl_LocalInvocationID", NULL, false},
    {"local_invocation_index", "gl_LocalInvocationIndex", NULL, false},
    {"global_invocation_id", "gl_GlobalInvocationID", NULL, false},
    {"workgroup_id", "gl_WorkGroupID", NULL, false},
    {"num_workgroups", "gl_NumWorkGroups", NULL, false},
};

static const char *builtin_text(const IrIo *io, bool is_output, bool is_es) {
    for (const Builtin *builtin = BUILTINS; builtin < BUILTINS + COUNT_OF(BUILTINS); builtin++)
        if (atom_is(io->builtin, builtin->name) && (builtin->is_in_es || !is_es))
            return is_output ? builtin->output : builtin->input;
    return NULL;
}

bool glsl_has_builtin(const IrIo *io, bool is_output, bool is_es) {
    return builtin_text(io, is_output, is_es);
}

static const IrIo *find_builtin(IrIos ios, const char *name) {
    int index = index_of_builtin(&ios, name);
    return index < 0 ? NULL : &ios.items[index];
}

// ---- Declarations

// A varying is one symbol in both stages, since OpenGL ES matches them by name.
static Symbol *variable_of(Glsl *e, Stage stage, const IrIo *io, bool is_output) {
    bool is_varying = is_output == (stage == STAGE_VERTEX);
    const char *kind = is_varying ? "varying" : is_output ? "target" : "attribute";
    const char *key = text_format(e->arena, "%s %u %u", kind, io->location, io->blend_source);
    const char *wish = io->name ? io->name->text : is_output ? "color" : kind;
    return glsl_declared(e, intern_text(e->module->context, key), wish)->symbol;
}

static void write_interpolation(Glsl *e, const IrIo *io) {
    bool is_flat = io->interpolation == INTERPOLATE_FLAT || !type_is_float(io->type);
    write_text(&e->writer, is_flat ? "flat " : io->interpolation == INTERPOLATE_LINEAR ? "noperspective " : "");
    if (io->sampling == SAMPLING_CENTROID) write_text(&e->writer, "centroid ");
    if (io->sampling == SAMPLING_SAMPLE) write_text(&e->writer, "sample ");
    if (is_flat && io->sampling != SAMPLING_EITHER) e->program->first_vertex_varying = io;
}

static void write_variables(Glsl *e, Stage stage, IrIos ios, bool are_outputs) {
    bool are_varyings = are_outputs == (stage == STAGE_VERTEX);
    for (uint32_t i = 0; i < ios.count; i++) {
        const IrIo *io = &ios.items[i];
        if (io->builtin) continue;
        glsl_start_declaration(e, io->span, false);
        const char *index = io->blend_source > 1 ? ", index = 1" : "";
        if (!are_varyings || !e->is_es)
            write_text(&e->writer, text_format(e->arena, "layout(location = %u%s) ", io->location, index));
        if (are_varyings) write_interpolation(e, io);
        write_text(&e->writer, are_outputs ? "out " : "in ");
        writer_note_origin(&e->writer, variable_of(e, stage, io, are_outputs), NULL, io->name, io->span);
        glsl_typed_name(e, io->type, variable_of(e, stage, io, are_outputs));
        write_text(&e->writer, ";");
    }
}

static uint32_t workgroup_size(const IrEntry *entry, uint32_t axis) {
    const IrInst *size = entry->workgroup_size[axis];
    return !size ? 1 : (uint32_t)(ir_is_constant(size) ? size->constant : size->global->initial)->integer;
}

static void write_workgroup_size(Glsl *e, const IrEntry *entry) {
    write_text(&e->writer, text_format(e->arena, "\nlayout(local_size_x = %u", workgroup_size(entry, 0)));
    for (uint32_t axis = 1; axis < 3; axis++)
        if (workgroup_size(entry, axis) > 1)
            write_text(&e->writer,
                       text_format(e->arena, ", local_size_%c = %u", "xyz"[axis], workgroup_size(entry, axis)));
    write_text(&e->writer, ") in;");
}

static bool reads_position(const IrFunction *entry_point) {
    const IrIo *position = find_builtin(entry_point->entry->inputs, "position");
    if (!position) return false;
    const IrInst *parameter = entry_point->body->parameters.items[position - entry_point->entry->inputs.items];
    FOR_EACH_INST (inst, entry_point)
        for (uint32_t i = 0; i < inst->count; i++)
            if (inst->operands[i] == parameter) return true;
    return false;
}

// GLSL's `discard` may end the invocation, and with it its neighbours' derivatives. It can wait for the shader's end
// instead, unless the shader writes memory, which a discarded invocation must not.
static bool discard_must_wait(const Glsl *e, const IrFunction *entry_point) {
    if (e->has_op[OP_TEXTURE_STORE]) return false;
    for (uint32_t i = 0; i < e->reached.globals.count; i++)
        if (e->reached.globals.items[i]->space == SPACE_STORAGE && e->reached.globals.items[i]->access & ACCESS_WRITE)
            return false;
    Effects so_far = 0;
    for (const IrInst *inst = entry_point->body->first; inst; inst = inst->next) {
        Effects effects = ir_effects(inst);
        so_far |= effects;
        if (so_far & EFFECT_DISCARDS && effects & EFFECT_COLLECTIVE) return true;
    }
    return false;
}

static void write_flip(Glsl *e) {
    write_text(&e->writer, "\nuniform bool " GL_FLIP_NAME ";");
}

static bool has_vertical_derivative(const Glsl *e) {
    return e->has_op[OP_DPDY] || e->has_op[OP_DPDY_COARSE] || e->has_op[OP_DPDY_FINE];
}

static void write_fragment_extras(Glsl *e, const IrFunction *entry_point) {
    bool needs_height = e->program->needs_height = reads_position(entry_point);
    if (needs_height && !e->is_es) write_text(&e->writer, "\nlayout(origin_upper_left) in vec4 gl_FragCoord;");
    if (needs_height) write_text(&e->writer, "\nuniform float " GL_HEIGHT_NAME ";");
    if (needs_height || has_vertical_derivative(e)) write_flip(e);
    if (!discard_must_wait(e, entry_point)) return;
    e->discarded = writer_symbol(&e->writer, SYMBOL_GLOBAL, intern_text(e->module->context, "discarded"));
    write_text(&e->writer, "\nbool ");
    write_symbol(&e->writer, e->discarded);
    write_text(&e->writer, " = false;");
}

void glsl_interface(Glsl *e, const IrFunction *entry_point) {
    if (!entry_point) {
        if (has_vertical_derivative(e)) write_flip(e);
        return;
    }
    const IrEntry *entry = entry_point->entry;
    write_variables(e, entry->stage, entry->inputs, false);
    write_variables(e, entry->stage, entry->outputs, true);
    const IrIo *position = find_builtin(entry->outputs, "position");
    if (position && position->is_invariant) write_text(&e->writer, "\ninvariant gl_Position;");
    if (position) write_flip(e);
    if (entry->stage == STAGE_FRAGMENT) write_fragment_extras(e, entry_point);
    if (entry->stage == STAGE_COMPUTE) write_workgroup_size(e, entry);
}

// ---- The start of `main`

static void write_builtin_input(Glsl *e, const IrIo *io, const IrInst *parameter) {
    write_text(&e->writer, "\n");
    Symbol *local = glsl_new_local(e, parameter);
    glsl_typed_name(e, io->type, local);
    write_text(&e->writer, text_format(e->arena, " = %s;", builtin_text(io, false, e->is_es)));
    if (!atom_is(io->builtin, "position")) return;
    write_text(&e->writer, e->is_es ? "\nif (!" GL_FLIP_NAME ") " : "\nif (" GL_FLIP_NAME ") ");
    write_symbol(&e->writer, local);
    write_text(&e->writer, ".y = " GL_HEIGHT_NAME " - gl_FragCoord.y;");
}

// What must be cleared at a time. The invocations of a workgroup share out an array's elements.
static const Type *cleared_type(const IrGlobal *global) {
    return global->space == SPACE_WORKGROUP && global->type->kind == TYPE_ARRAY ? global->type->element : global->type;
}

const Constant *glsl_cleared_by_main(Glsl *e, const IrGlobal *global) {
    if (global->space != SPACE_PRIVATE && global->space != SPACE_WORKGROUP) return NULL;
    const Constant *value = global->initial ? global->initial : constant_zero(e->types, cleared_type(global));
    return global->space == SPACE_WORKGROUP || glsl_is_large_zero(value) ? value : NULL;
}

static void write_clearing(Glsl *e, const IrGlobal *global, const Constant *zero) {
    const IrEntry *entry = e->function->entry;
    bool is_shared_out = cleared_type(global) != global->type;
    glsl_open_letters(e);
    if (is_shared_out)
        glsl_letters(e, text_format(e->arena, "\nfor (uint i = gl_LocalInvocationIndex; i < %uu; i += %uu) ",
                                    glsl_array_length(global->type),
                                    workgroup_size(entry, 0) * workgroup_size(entry, 1) * workgroup_size(entry, 2)));
    else
        write_text(&e->writer, global->space == SPACE_WORKGROUP ? "\nif (gl_LocalInvocationIndex == 0u) " : "\n");
    write_symbol(&e->writer, e->globals[global->id].symbol);
    glsl_letters(e, is_shared_out ? "[i] = " : " = ");
    glsl_constant(e, zero);
    write_text(&e->writer, ";");
    writer_close_scope(&e->writer);
}

void glsl_entry_prologue(Glsl *e) {
    const IrEntry *entry = e->function->entry;
    for (uint32_t i = 0; i < entry->inputs.count; i++) {
        const IrIo *io = &entry->inputs.items[i];
        const IrInst *parameter = e->function->body->parameters.items[i];
        if (!io->builtin)
            e->locals[parameter->id] = variable_of(e, entry->stage, io, false);
        else if (plan_of(&e->plan, parameter)->uses)
            write_builtin_input(e, io, parameter);
    }
    bool shares_memory = false;
    for (uint32_t i = 0; i < e->reached.globals.count; i++) {
        const IrGlobal *global = e->reached.globals.items[i];
        const Constant *zero = glsl_cleared_by_main(e, global);
        if (zero) write_clearing(e, global, zero);
        shares_memory |= global->space == SPACE_WORKGROUP;
    }
    write_text(&e->writer, shares_memory ? "\nbarrier();" : "");
    if (entry->stage == STAGE_VERTEX && e->module->is_point_list && !find_builtin(entry->outputs, "point_size"))
        write_text(&e->writer, "\ngl_PointSize = 1.;");
}

// ---- A return from `main`

// The builtin array takes its length from the constant indices that are used.
static void write_clip_distances(Glsl *e, const IrInst *distances) {
    glsl_open_letters(e);
    write_text(&e->writer, "\n{ ");
    glsl_type(e, distances->type);
    glsl_letters(e, " d = ");
    glsl_expression(e, distances);
    for (uint32_t i = 0; i < distances->type->count; i++)
        glsl_letters(e, text_format(e->arena, "; gl_ClipDistance[%u] = d[%u]", i, i));
    write_text(&e->writer, "; }");
    writer_close_scope(&e->writer);
}

static void write_output(Glsl *e, const IrIo *io, const IrInst *value) {
    bool is_mask = atom_is(io->builtin, "sample_mask");
    write_text(&e->writer, "\n");
    writer_note_position(&e->writer, value->span);
    if (io->builtin)
        write_text(&e->writer, builtin_text(io, true, e->is_es));
    else
        write_symbol(&e->writer, variable_of(e, e->function->entry->stage, io, true));
    write_text(&e->writer, is_mask ? " = int(" : " = ");
    glsl_expression(e, value);
    write_text(&e->writer, is_mask ? ");" : ";");
    if (atom_is(io->builtin, "position"))
        write_text(&e->writer, "\ngl_Position.yz = vec2(" GL_FLIP_NAME
                               " ? -gl_Position.y : gl_Position.y, 2. * gl_Position.z - gl_Position.w);");
}

void glsl_entry_outputs(Glsl *e, const IrInst *exit) {
    for (uint32_t i = 0; i < exit->count; i++) {
        const IrIo *io = &e->function->entry->outputs.items[i];
        if (atom_is(io->builtin, "clip_distances"))
            write_clip_distances(e, exit->operands[i]);
        else
            write_output(e, io, exit->operands[i]);
    }
    if (!e->discarded) return;
    write_text(&e->writer, "\nif (");
    write_symbol(&e->writer, e->discarded);
    write_text(&e->writer, ") discard;");
}
