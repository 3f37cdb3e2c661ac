// Every value has one stage: a vector is one value, and fields and elements are separate ones. So before demand is
// traced, structs and arrays are taken apart, and nothing else is simplified.
//
//     const surface = { at: model * v.position, glow: std.dpdx(v.uv) };     `surface.at` does not depend on `dpdx`
//
// A part that is put in and taken out again is the same value, so no result changes.
#include "stage/graph.h"

enum { MOST_PARTS = 64 };

// ---- What regions hand on

static bool is_taken_apart(const Type *type) {
    return type_is_aggregate(type) && (type->kind == TYPE_STRUCT || type->scalar_count <= MOST_PARTS);
}

static void add_parts(IrBuilder *b, IrInsts *parts, IrInst *value) {
    if (!is_taken_apart(value->type)) {
        vec_push(&b->module->context->arena, parts, value);
        return;
    }
    for (uint32_t i = 0; i < value->type->count; i++) add_parts(b, parts, ir_extract(b, value, ir_index(b, i)));
}

static void split_operands(IrBuilder b, IrInst *inst) {
    IrInsts parts = {0};
    for (uint32_t i = 0; i < inst->count; i++) add_parts(&b, &parts, inst->operands[i]);
    inst->operands = parts.items;
    inst->count = parts.count;
}

// `block` is NULL for a result.
static IrInst *receive_parts(IrBuilder *b, IrInst *region, IrBlock *block, const Type *type) {
    if (!is_taken_apart(type)) return block ? ir_add_parameter(b, block, type) : ir_add_result(b, region, type);
    IrInst **parts = arena_array(&b->module->context->arena, IrInst *, type->count);
    for (uint32_t i = 0; i < type->count; i++) parts[i] = receive_parts(b, region, block, type_part(type, i));
    return ir_construct(b, type, parts, type->count);
}

static void split_receivers(IrBuilder b, IrInst *region, IrBlock *block) {
    IrInsts *receivers = block ? &block->parameters : &region->region->results, old = *receivers;
    *receivers = (IrInsts){0};
    for (uint32_t i = 0; i < old.count; i++) {
        IrInst *receiver = old.items[i];
        b.span = receiver->span;
        if (is_taken_apart(receiver->type)) {
            ir_replace(receiver, receive_parts(&b, region, block, receiver->type));
            receiver->replacement->name = receiver->name;
        } else {
            receiver->index = receivers->count;
            vec_push(&b.module->context->arena, receivers, receiver);
        }
    }
}

static void split_at_regions(IrModule *module, IrFunction *function) {
    FOR_EACH_INST (inst, function) {
        ir_update_operands(inst);
        if (ir_is_jump(inst) || inst->op == OP_LOOP) split_operands(ir_builder_before(module, function, inst), inst);
        if (!ir_is_region(inst)) continue;
        split_receivers(ir_builder_before(module, function, inst->next), inst, NULL);
        for (uint32_t i = BLOCK_BODY; inst->op == OP_LOOP && i <= BLOCK_CONTINUING; i++)
            split_receivers(ir_builder_before(module, function, ir_block(inst, i)->first), inst, ir_block(inst, i));
    }
}

// ---- Parts that were just put in

// NULL unless the part is in plain sight.
static IrInst *known_part(IrInst *extract) {
    IrInst *whole = extract->operands[0], *index = extract->operands[1];
    if (!type_is_aggregate(whole->type) || !ir_is_constant(index)) return NULL;
    int64_t place = index->constant->integer;
    for (; whole->op == OP_INSERT && ir_is_constant(whole->operands[1]); whole = whole->operands[0])
        if (whole->operands[1]->constant->integer == place) return whole->operands[2];
    extract->operands[0] = whole;
    return whole->op == OP_CONSTRUCT && (uint64_t)place < whole->count ? whole->operands[place] : NULL;
}

static void mark_parts(Placement *p, IrFunction *function, IrInst *marker) {
    const IrInst *whole = marker->operands[0];
    if (!type_is_aggregate(whole->type) || (whole->op != OP_CONSTRUCT && whole->op != OP_INSERT)) return;
    IrBuilder b = ir_builder_before(p->module, function, marker->next);
    b.span = marker->span;
    for (uint32_t i = 0; i < whole->count; i++)
        ir_emit(&b, OP_LOCAL, NULL, &whole->operands[i], 1)->name = marker->name;
}

void stage_separate_parts(Placement *p, IrFunction *function) {
    split_at_regions(p->module, function);
    FOR_EACH_INST (inst, function) {
        ir_update_operands(inst);
        if (inst->op == OP_LOCAL && inst->count) mark_parts(p, function, inst);
        IrInst *part = inst->op == OP_EXTRACT ? known_part(inst) : NULL;
        if (!part) continue;
        if (part->id && !part->name) part->name = inst->name;
        ir_replace(inst, part);
        ir_remove(inst);
    }
}
