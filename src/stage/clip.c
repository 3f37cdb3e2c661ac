// A renderFn's `$clipDistances`: the mask that switches single planes, and their stand-in on devices without them.
#include "stage/varyings.h"

static IrInst *read_mask(Placement *p, IrBuilder *b) {
    const Atom *name = intern_text(p->context, "$clipMask");
    IrGlobal *mask =
        ir_global_new(p->module, name, b->span, SPACE_HOST, ACCESS_READ, type_scalar(p->module->types, TYPE_U32));
    vec_push(&p->context->arena, &mask->path, name);
    return ir_load(b, &mask->value);
}

// A plane that is switched off is at a distance of 1 from everything.
void stage_mask_clip_distances(Placement *p) {
    int output = index_of_builtin(&p->vertex->entry->outputs, "clip_distances");
    if (output < 0) return;
    IrInst *end = p->vertex->body->last, *distances = end->operands[output];
    IrBuilder b = ir_builder_before(p->module, p->vertex, end);
    IrInst *mask = read_mask(p, &b), **masked = arena_array(&p->arena, IrInst *, distances->type->count);
    for (uint32_t i = 0; i < distances->type->count; i++) {
        IrInst *bit = ir_binary(&b, OP_AND, mask, ir_number(&b, mask->type, 1u << i));
        IrInst *is_on = ir_binary(&b, OP_NOT_EQUAL, bit, ir_zero(&b, mask->type));
        IrInst *distance = ir_extract(&b, distances, ir_index(&b, i));
        masked[i] = ir_select(&b, ir_number(&b, distance->type, 1), distance, is_on);
    }
    end->operands[output] = ir_construct(&b, distances->type, masked, distances->type->count);
}

static void add_empty_fragment_stage(Placement *p) {
    p->fragment = ir_function_new(p->module, intern_text(p->context, "clip"), p->vertex->span);
    p->fragment->entry = arena_new(&p->context->arena, IrEntry);
    p->fragment->entry->stage = STAGE_FRAGMENT;
    IrBuilder b = ir_builder_at_end(p->module, p->fragment, p->fragment->body);
    ir_close(&b);
}

static void discard_if(IrBuilder b, IrInst *condition) {
    IrInst *branch = ir_region(&b, OP_IF, &condition, 1);
    ir_enter(&b, ir_block(branch, BLOCK_THEN));
    ir_emit(&b, OP_DISCARD, NULL, NULL, 0);
    ir_close(&b);
    ir_enter(&b, ir_block(branch, BLOCK_OTHERWISE));
    ir_close(&b);
}

// The clipper cuts where an interpolated distance is zero, so dropping the fragments below it gives the same picture.
void stage_discard_clipped(Placement *p) {
    int output = index_of_builtin(&p->vertex->entry->outputs, "clip_distances");
    if (output < 0) return;
    if (!p->fragment) add_empty_fragment_stage(p);
    IrInst *distances = p->vertex->body->last->operands[output], *nearest = NULL;
    IrBuilder b = ir_builder_before(p->module, p->fragment, p->fragment->body->first);
    distances = send_to_fragment(p, distances, intern_text(p->context, "clipDistance"), FROM_PERSPECTIVE, &b);
    for (uint32_t i = 0; i < distances->type->count; i++)
        nearest = i ? ir_binary(&b, OP_MIN, nearest, distances->operands[i]) : distances->operands[i];
    discard_if(b, ir_binary(&b, OP_LESS, nearest, ir_zero(&b, distances->type->element)));

    bool *is_removed = arena_array(&p->arena, bool, p->vertex->entry->outputs.count);
    is_removed[output] = true;
    remove_outputs(p, p->vertex, is_removed);
}
