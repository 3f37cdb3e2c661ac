// Entry points: their attributes, inputs and outputs. Inputs are parameters, unless a struct is there for them.
#include "emit/wgsl.h"

static void write_interpolation(Wgsl *e, const IrIo *io) {
    if (wgsl_interpolation(io) == INTERPOLATE_PERSPECTIVE && io->sampling == SAMPLING_DEFAULT) return;
    write_text(&e->writer, "@interpolate(");
    write_text(&e->writer, interpolation_text(wgsl_interpolation(io)));
    write_text(&e->writer, sampling_text(io->sampling));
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

const Atom *wgsl_io_name(Wgsl *e, const IrIo *io) {
    if (io->name) return io->name;
    return io->builtin ? io->builtin : intern_text(e->module->context, "value");
}

static void write_struct_input(Wgsl *e, const IrFunction *function, const TypeSymbols *io_struct) {
    Symbol *input = writer_symbol(&e->writer, SYMBOL_LOCAL, intern_text(e->module->context, "input"));
    write_symbol(&e->writer, input);
    writer_declare(&e->writer, input);
    write_text(&e->writer, ": ");
    write_symbol(&e->writer, io_struct->name);
    for (uint32_t i = 0; i < function->entry->inputs.count; i++) {
        int field = wgsl_find_io(io_struct->fields, &function->entry->inputs.items[i]);
        if (field >= 0)
            e->body->locals[function->body->parameters.items[i]->id] = (Local){input, &io_struct->members[field]};
    }
}

static void write_inputs(Wgsl *e, const IrFunction *function) {
    Writer *w = &e->writer;
    const IrEntry *entry = function->entry;
    const TypeSymbols *io_struct = map_get(&e->input_structs, function);
    bool is_tall = !io_struct && entry->inputs.count > 1, is_first = !io_struct;
    w->indentation += is_tall;
    write_text(w, is_tall ? "(\n" : "(");
    if (io_struct) write_struct_input(e, function, io_struct);
    for (uint32_t i = 0; i < entry->inputs.count; i++) {
        IrInst *parameter = function->body->parameters.items[i];
        bool is_used = plan_of(&e->body->plan, parameter)->uses;
        if (e->body->locals[parameter->id].symbol || !(is_used || wgsl_input_stays(e, entry, i))) continue;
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
            wgsl_expression(e, size, TYPING_DEFAULT);
        else if (size && size->constant->integer > INT32_MAX)
            wgsl_constant(e, size->constant, TYPING_DEFAULT);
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
