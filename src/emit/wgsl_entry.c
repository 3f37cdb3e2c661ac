// Entry points: their attributes, inputs and outputs. Inputs are parameters, unless a struct is there for them.
#include "emit/wgsl.h"

static Interpolation interpolation_of(const IrIo *io) {
    return type_is_integer(io->type) ? INTERPOLATE_FLAT : io->interpolation;
}

static void write_interpolation(Wgsl *e, const IrIo *io) {
    static const char *const KINDS[] = {"perspective", "linear", "flat"};
    static const char *const SAMPLINGS[] = {"", ", centroid", ", sample", ", either"};
    if (interpolation_of(io) == INTERPOLATE_PERSPECTIVE && io->sampling == SAMPLING_DEFAULT) return;
    write_text(&e->writer, "@interpolate(");
    write_text(&e->writer, KINDS[interpolation_of(io)]);
    write_text(&e->writer, SAMPLINGS[io->sampling]);
    write_text(&e->writer, ") ");
}

void wgsl_io_attributes(Wgsl *e, const IrIo *io, bool is_varying) {
    wgsl_note_io(e, io);
    if (io->builtin) {
        write_text(&e->writer, io->is_invariant ? "@invariant @builtin(" : "@builtin(");
        write_text(&e->writer, io->builtin->text);
        write_text(&e->writer, ") ");
        return;
    }
    wgsl_attribute(e, "@location(", io->location);
    if (io->blend_source) wgsl_attribute(e, "@blend_src(", io->blend_source - 1u);
    if (is_varying) write_interpolation(e, io);
}

bool wgsl_is_same_io(const IrIo *a, const IrIo *b) {
    if (a->type != b->type || a->builtin != b->builtin) return false;
    if (a->builtin) return a->is_invariant == b->is_invariant;
    return a->location == b->location && a->blend_source == b->blend_source && a->sampling == b->sampling &&
           interpolation_of(a) == interpolation_of(b);
}

const Atom *wgsl_io_name(Wgsl *e, const IrIo *io) {
    if (io->name) return io->name;
    return io->builtin ? io->builtin : intern_text(e->module->context, "value");
}

static uint32_t uses_of_input(const Wgsl *e, const IrFunction *function, uint32_t index) {
    return plan_of(&e->body->plan, function->body->parameters.items[index])->uses;
}

// An attribute is part of what the host sees, and an input for each sample makes the shader run for each.
static bool is_input_needed(const Wgsl *e, const IrFunction *function, uint32_t index) {
    const IrIo *io = &function->entry->inputs.items[index];
    if (!e->minifies || uses_of_input(e, function, index)) return true;
    if (io->builtin) return atom_is(io->builtin, "sample_index");
    return function->entry->stage == STAGE_VERTEX || io->sampling == SAMPLING_SAMPLE;
}

static int find_io(const IrIos *list, const IrIo *io) {
    for (uint32_t i = 0; i < list->count; i++)
        if (wgsl_is_same_io(&list->items[i], io)) return (int)i;
    return -1;
}

// A fragment shader may take a vertex shader's struct unless that asks for more than before of some other vertex
// shader.
static bool can_take(const Wgsl *e, const IrEntry *entry, const TypeSymbols *io_struct) {
    const IrIos *fields = &io_struct->entry->outputs;
    if (entry->stage != STAGE_FRAGMENT || io_struct->entry->stage != STAGE_VERTEX) return false;
    for (uint32_t i = 0; i < entry->inputs.count; i++)
        if (atom_is(entry->inputs.items[i].builtin, "position") && find_io(fields, &entry->inputs.items[i]) < 0)
            return false;
    for (uint32_t i = 0; i < fields->count; i++) {
        const IrIo *io = &fields->items[i];
        if (atom_is(io->builtin, "position") || find_io(&entry->inputs, io) >= 0) continue;
        if (io->builtin || io->sampling == SAMPLING_SAMPLE || !e->module->is_pipeline) return false;
    }
    return true;
}

// Roughly, in bytes: a parameter's declaration against `a.` at each use.
static int64_t gain_of_taking(const Wgsl *e, const IrFunction *function, const TypeSymbols *io_struct) {
    int64_t gain = -(int64_t)sizeof "a:A";
    for (uint32_t i = 0; i < function->entry->inputs.count; i++) {
        const IrIo *io = &function->entry->inputs.items[i];
        if (!is_input_needed(e, function, i) || find_io(&io_struct->entry->outputs, io) < 0) continue;
        gain += (int64_t)sizeof "@location(0)a:A" + (io->builtin ? 6 : interpolation_of(io) ? 18 : 0);
        gain -= e->minifies ? 2 * (int64_t)uses_of_input(e, function, i) : 0;
    }
    return gain;
}

static const TypeSymbols *choose_input_struct(const Wgsl *e, const IrFunction *function) {
    const TypeSymbols *best = NULL;
    int64_t best_gain = 0;
    for (uint32_t i = 0; i < e->io_structs.count; i++) {
        const TypeSymbols *io_struct = e->io_structs.items[i];
        int64_t gain = can_take(e, function->entry, io_struct) ? gain_of_taking(e, function, io_struct) : 0;
        if (gain <= best_gain) continue;
        best = io_struct;
        best_gain = gain;
    }
    return best;
}

static void write_struct_input(Wgsl *e, const IrFunction *function, const TypeSymbols *io_struct) {
    Symbol *input = writer_symbol(&e->writer, SYMBOL_LOCAL, intern_text(e->module->context, "input"));
    write_symbol(&e->writer, input);
    writer_declare(&e->writer, input);
    write_text(&e->writer, ": ");
    write_symbol(&e->writer, io_struct->name);
    for (uint32_t i = 0; i < function->entry->inputs.count; i++) {
        int field = find_io(&io_struct->entry->outputs, &function->entry->inputs.items[i]);
        if (field >= 0)
            e->body->locals[function->body->parameters.items[i]->id] = (Local){input, &io_struct->members[field]};
    }
}

static void write_inputs(Wgsl *e, const IrFunction *function) {
    Writer *w = &e->writer;
    const IrEntry *entry = function->entry;
    const TypeSymbols *io_struct = choose_input_struct(e, function);
    bool is_tall = !io_struct && entry->inputs.count > 1, is_first = !io_struct;
    w->indentation += is_tall;
    write_text(w, is_tall ? "(\n" : "(");
    if (io_struct) write_struct_input(e, function, io_struct);
    for (uint32_t i = 0; i < entry->inputs.count; i++) {
        IrInst *parameter = function->body->parameters.items[i];
        if (e->body->locals[parameter->id].symbol || !is_input_needed(e, function, i)) continue;
        if (!is_first) write_text(w, is_tall ? ",\n" : ", ");
        is_first = false;
        if (!parameter->name) parameter->name = wgsl_io_name(e, &entry->inputs.items[i]);
        wgsl_io_attributes(e, &entry->inputs.items[i], entry->stage == STAGE_FRAGMENT);
        wgsl_parameter(e, parameter);
    }
    w->indentation -= is_tall;
    write_text(w, is_tall ? "\n)" : ")");
}

static bool is_default_size(const Wgsl *e, const IrInst *size) {
    return !size || (e->minifies && ir_is_constant(size) && size->constant->integer == 1);
}

static void write_workgroup_size(Wgsl *e, const IrEntry *entry) {
    uint32_t count = COUNT_OF(entry->workgroup_size);
    while (count > 1 && is_default_size(e, entry->workgroup_size[count - 1])) count--;
    for (uint32_t i = 0; i < count; i++) {
        const IrInst *size = entry->workgroup_size[i];
        write_text(&e->writer, i ? ", " : "@compute @workgroup_size(");
        if (size && size->op == OP_GLOBAL)
            wgsl_array_length(e, size->global);
        else
            write_integer(&e->writer, size ? size->constant->integer : 1);
    }
    write_text(&e->writer, ")\n");
}

void wgsl_entry_head(Wgsl *e, const IrFunction *function) {
    const IrEntry *entry = function->entry;
    if (entry->stage == STAGE_COMPUTE)
        write_workgroup_size(e, entry);
    else
        write_text(&e->writer, entry->stage == STAGE_VERTEX ? "@vertex\n" : "@fragment\n");
    wgsl_function_name(e, function);
    write_inputs(e, function);
    if (!entry->outputs.count) return;
    write_text(&e->writer, " -> ");
    if (e->body->outputs) {
        write_symbol(&e->writer, e->body->outputs->name);
        return;
    }
    wgsl_io_attributes(e, &entry->outputs.items[0], false);
    wgsl_type(e, entry->outputs.items[0].type);
}

void wgsl_static_uses(Wgsl *e, IrFunction *function) {
    const IrGlobals *uses = &function->entry->static_uses;
    if (!uses->count) return;
    Map mentioned = {0};
    IrGlobals reached = reach_declarations(e->module, function, e->arena).globals;
    for (uint32_t i = 0; i < reached.count; i++) map_put(e->arena, &mentioned, reached.items[i], reached.items[i]);
    for (uint32_t i = 0; i < uses->count; i++) {
        const IrGlobal *global = uses->items[i];
        if (map_get(&mentioned, global)) continue;
        bool can_be_read =
            global->space == SPACE_HANDLE || global->space == SPACE_OVERRIDE || global->type->is_constructible;
        write_text(&e->writer, can_be_read ? "\n_ = " : "\n_ = &");
        write_symbol(&e->writer, e->globals[global->id]);
        write_text(&e->writer, ";");
    }
}
