// The structs that carry an entry point's outputs.
//
// The IR returns outputs one by one. Where they are all the members of one of the author's structs, that struct gets
// the attributes and is returned whole. Otherwise a new one is made. Entry points with the same outputs share it.
#include "emit/wgsl.h"

#include "ir/builder.h"
#include "ir/effects.h"

enum { MOST_STRUCTS_COMPARED = 64 };

static bool has_same_outputs(const Wgsl *e, const IrEntry *a, const IrEntry *b) {
    if (a->stage != b->stage || a->outputs.count != b->outputs.count) return false;
    for (uint32_t i = 0; i < a->outputs.count; i++) {
        const IrIo *left = &a->outputs.items[i], *right = &b->outputs.items[i];
        if (!wgsl_is_same_io(left, right) || (!e->minifies && left->name != right->name)) return false;
    }
    return true;
}

static bool is_read_just_before(const IrInst *load, const IrInst *jump) {
    while (load && load != jump && !ir_has_effects(load)) load = load->next;
    return load == jump;
}

// The struct value, or the pointer to one, of which a return gives every member in order; or NULL.
static IrInst *returned_whole(const IrInst *jump) {
    IrInst *whole = NULL;
    for (uint32_t i = 0; i < jump->count; i++) {
        const IrInst *part = jump->operands[i];
        if (part->op == OP_LOAD && is_read_just_before(part, jump)) part = part->operands[0];
        if (part->op != OP_EXTRACT && part->op != OP_ACCESS) return NULL;
        const IrInst *index = part->operands[1];
        if (!ir_is_constant(index) || index->constant->integer != i || (whole && whole != part->operands[0]))
            return NULL;
        whole = part->operands[0];
    }
    return whole;
}

static const Type *returned_struct(const IrInst *inst) {
    const IrInst *whole = inst->op == OP_RETURN ? returned_whole(inst) : NULL;
    const Type *type = !whole ? NULL : whole->type->kind == TYPE_POINTER ? whole->type->element : whole->type;
    return type && type->kind == TYPE_STRUCT && type->count == inst->count && !type->is_predeclared ? type : NULL;
}

static const Type *struct_to_adopt(Wgsl *e, const IrFunction *function) {
    FOR_EACH_INST (inst, function) {
        const Type *type = returned_struct(inst);
        if (type && !wgsl_type_symbols(e, type)->entry) return type;
    }
    return NULL;
}

static void return_whole_structs(Wgsl *e, IrFunction *function, const Type *type) {
    FOR_EACH_INST (inst, function) {
        if (returned_struct(inst) != type) continue;
        IrBuilder b = ir_builder_before(e->module, function, inst);
        IrInst *whole = returned_whole(inst);
        inst->operands[0] = whole->type == type ? whole : ir_load(&b, whole);
        inst->count = 1;
    }
}

static const Type *new_struct(Wgsl *e, const IrFunction *function) {
    const IrIos *outputs = &function->entry->outputs;
    Member *members = arena_array(e->arena, Member, outputs->count);
    for (uint32_t i = 0; i < outputs->count; i++) {
        const IrIo *io = &outputs->items[i];
        members[i] = (Member){.name = wgsl_io_name(e, io), .type = io->type, .span = io->span};
    }
    const char *name = function->entry->stage == STAGE_VERTEX ? "VertexOutput" : "FragmentOutput";
    Type *type = type_struct(e->types, intern_text(e->module->context, name), members, outputs->count);
    type->span = function->span;
    vec_push(e->arena, &e->declarations.structs, type);
    return type;
}

static const TypeSymbols *output_struct(Wgsl *e, const IrFunction *function) {
    for (uint32_t i = 0; i < e->io_structs.count; i++)
        if (has_same_outputs(e, e->io_structs.items[i]->entry, function->entry)) return e->io_structs.items[i];
    const Type *type = struct_to_adopt(e, function);
    TypeSymbols *symbols = wgsl_type_symbols(e, type ? type : new_struct(e, function));
    symbols->entry = function->entry;
    if (e->io_structs.count < MOST_STRUCTS_COMPARED) vec_push(e->arena, &e->io_structs, symbols);
    return symbols;
}

void wgsl_choose_output_structs(Wgsl *e) {
    for (uint32_t i = 0; i < e->declarations.functions.count; i++) {
        IrFunction *function = e->declarations.functions.items[i];
        if (!function->entry || function->entry->outputs.count < 2) continue;
        const TypeSymbols *symbols = output_struct(e, function);
        map_put(e->arena, &e->output_structs, function, symbols);
        return_whole_structs(e, function, symbols->type);
    }
}
