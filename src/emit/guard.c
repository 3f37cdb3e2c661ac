// `x / zero` has a result while `zero` is a `let` or an argument, but `x / 0` does not compile, and neither does any op
// on constants that overflows. Where folding has put a constant in such a place, it goes through a variable.
#include "emit/guard.h"

#include "ir/builder.h"
#include "ir/fold.h"

typedef struct {
    IrModule *module;
    IrFunction *function;
    Arena *arena;
    const Constant **values; // of const-expressions, by id
    uint32_t value_count;
    Vec(const Constant *) operands; // of the present instruction; NULL for those that are not const-expressions
} Guard;

static const Constant *known_value(const Guard *g, const IrInst *value) {
    if (value->op == OP_GLOBAL) return value->global->space == SPACE_CONST ? value->global->initial : NULL;
    return ir_is_constant(value) ? value->constant : value->id < g->value_count ? g->values[value->id] : NULL;
}

static uint32_t count_known_operands(Guard *g, const IrInst *inst) {
    uint32_t count = 0;
    for (g->operands.count = 0; g->operands.count < inst->count; count += vec_last(&g->operands) != NULL)
        vec_push(g->arena, &g->operands, known_value(g, inst->operands[g->operands.count]));
    return count;
}

static void pass_through_variable(Guard *g, IrInst *inst, uint32_t index) {
    IrBuilder b = ir_builder_before(g->module, g->function, inst);
    IrInst *value = inst->operands[index];
    inst->operands[index] = ir_load(&b, ir_var(&b, value->type, value));
    g->operands.items[index] = NULL;
}

static void guard_instruction(Guard *g, IrInst *inst) {
    Types *types = g->module->types;
    uint32_t known = count_known_operands(g, inst);
    if (!known) return;
    for (uint32_t i = inst->count;
         i-- && fold_objection(types, inst->op, inst->operands[0]->type, g->operands.items);) {
        if (!g->operands.items[i]) continue;
        pass_through_variable(g, inst, i);
        known--;
    }
    if (known < inst->count || !op_has(inst->op, OP_IS_CONST)) return;
    g->values[inst->id] =
        fold_op(types, inst->op, inst->type, g->operands.items, inst->count, inst->index, FOLD_AS_CONSTANT);
    if (!g->values[inst->id]) pass_through_variable(g, inst, 0);
}

void guard_constants(IrModule *module, IrFunction *function, Arena *arena) {
    ArenaMark mark = arena_mark(arena);
    Guard g = {module, function, arena, arena_array(arena, const Constant *, function->next_id), function->next_id,
               {0}};
    FOR_EACH_INST (inst, function) guard_instruction(&g, inst);
    arena_rewind(arena, mark);
}
