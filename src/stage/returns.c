// Settles which of a renderFn's returns gives the vertex outputs.
//
//     if (alpha < 0.5) return { $position: clip, color: black };
//     return { $position: clip, color: lit };
//
// Where all give the same expression, as here, any one will do, and the conditions can stay per fragment. Otherwise
// they become exits from a scope that one return follows. The function computes the same, but the vertex outputs now
// depend on the conditions, so demand takes those to the vertex stage.
#include "stage/returns.h"

#include "ir/clone.h"
#include "ir/effects.h"
#include "stage/demand.h"

enum { MOST_COMPARED = 256 }; // instructions, before two expressions are taken to differ

IrInsts returns_of(Placement *p, const IrFunction *function) {
    IrInsts returns = {0};
    FOR_EACH_INST (inst, function)
        if (inst->op == OP_RETURN) vec_push(&p->arena, &returns, inst);
    return returns;
}

IrInst *gather_returns(IrModule *module, IrFunction *function) {
    IrBlock *body = function->body;
    if (body->last->op == OP_RETURN && !ir_returns_early(function)) return body->last;
    IrBuilder b = ir_builder_at_end(module, function, body);
    b.span = function->span;
    IrInst *first = body->first, *scope = ir_region(&b, OP_SCOPE, NULL, 0);
    ir_move_range(first, scope, ir_block(scope, 0), NULL);
    FOR_EACH_INST (inst, function) {
        if (inst->op != OP_RETURN) continue;
        inst->op = OP_EXIT;
        inst->target = scope;
    }
    const IrIos *outputs = &function->entry->outputs;
    for (uint32_t i = 0; i < outputs->count; i++) {
        b.span = outputs->items[i].span;
        ir_add_result(&b, scope, outputs->items[i].type);
    }
    return ir_emit(&b, OP_RETURN, NULL, scope->region->results.items, outputs->count);
}

// Whether two values are the same pure expression of the same values.
static bool are_alike(const IrInst *a, const IrInst *b, uint32_t *budget) {
    if (a == b) return true;
    if (!*budget || !a->count || !ir_is_same_op(a, b)) return false;
    --*budget;
    for (uint32_t i = 0; i < a->count; i++)
        if (!are_alike(a->operands[i], b->operands[i], budget)) return false;
    return ir_is_pure(a);
}

static bool returns_agree(IrInsts returns, const IrIos *outputs) {
    for (uint32_t i = 0; i < outputs->count; i++) {
        for (uint32_t j = 1; j < returns.count && is_vertex_output(&outputs->items[i]); j++) {
            uint32_t budget = MOST_COMPARED;
            if (!are_alike(returns.items[0]->operands[i], returns.items[j]->operands[i], &budget)) return false;
        }
    }
    return returns.count;
}

IrInst *deciding_return(IrInsts returns) {
    for (uint32_t i = 0; i < returns.count; i++)
        if (!ir_is_in_loop(returns.items[i])) return returns.items[i];
    return NULL;
}

bool stage_settle_returns(Placement *p) {
    IrInsts returns = returns_of(p, p->render);
    if (deciding_return(returns) && returns_agree(returns, &p->render->entry->outputs)) return false;
    gather_returns(p->module, p->render);
    return true;
}
