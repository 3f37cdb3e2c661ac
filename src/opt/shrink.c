// The order of the size rewrites.
#include "opt/shrink.h"

#include "ir/compact.h"
#include "opt/opt.h"
#include "opt/shrinker.h"
#include "opt/structure.h"

Shrinker shrinker_begin(IrModule *module, IrFunction *function) {
    Shrinker s = {.pass = pass_begin(module, function), .uses_known = function->next_id};
    s.uses = pass_table(&s.pass, uint32_t);
    FOR_EACH_INST (inst, function)
        for (uint32_t i = 0; inst->op != OP_LOCAL && i < inst->count; i++) s.uses[inst->operands[i]->id]++;
    return s;
}

// The early returns of inlined functions become `else`s, which other rewrites can see through.
static void nest_exits(IrModule *module, IrFunction *function) {
    Pass pass = pass_begin(module, function);
    note_all_jumps(&pass);
    nest_early_exits(&pass);
    pass_end(&pass);
}

// opt_demote assigns a value to the variable that it came from, which is longer than using it on the spot.
static void forget_origins(IrModule *module, IrFunction *function) {
    Pass pass = pass_begin(module, function);
    uint32_t *weights = pass_table(&pass, uint32_t); // of a value's uses: one that needs a variable counts twice
    IrInsts assigned = {0};
    FOR_EACH_INST (inst, function) {
        if (inst->origin && inst->count && inst->op != OP_INSERT) vec_push(pass.scratch, &assigned, inst);
        uint32_t weight = 1 + (ir_is_jump(inst) || inst->op == OP_LOOP || inst->op == OP_INSERT);
        for (uint32_t i = 0; assigned.count && inst->op != OP_LOCAL && i < inst->count; i++)
            weights[inst->operands[i]->id] += weight;
    }
    for (uint32_t i = 0; i < assigned.count; i++)
        if (weights[assigned.items[i]->id] == 1) assigned.items[i]->origin = 0;
    pass_end(&pass);
}

void shrink_function(IrModule *module, IrFunction *function) {
    if (opt_promote(module, function, PROMOTE_ALL)) ir_compact(module, function);
    nest_exits(module, function);
    bool has_changed = true, has_shrunk = true;
    for (int round = 0; has_changed && round < MOST_ROUNDS; round++) {
        bool has_folded = opt_fold(module, function);
        has_changed = has_folded || has_shrunk;
        if (!has_changed) break; // the others have seen the function as it is
        opt_number_values(module, function);
        bool may_fold_more = opt_drop_dead_code(module, function) && has_folded; // values have fewer uses now
        has_shrunk = shrink_values(module, function);
        has_changed = has_shrunk || may_fold_more;
    }
    if (has_changed) opt_drop_dead_code(module, function);
    forget_origins(module, function);
}

// The emitter names again those constants that are worth it.
static void forget_constant_names(IrFunction *function) {
    FOR_EACH_INST (inst, function) {
        for (uint32_t i = 0; i < inst->count; i++) {
            const IrGlobal *global = inst->operands[i]->op == OP_GLOBAL ? inst->operands[i]->global : NULL;
            if (global && global->space == SPACE_CONST && !global->keeps_name)
                inst->operands[i] = constant_value(global->initial);
        }
    }
}

void shrink_module(IrModule *module, IrCallGraph *graph) {
    IrFunctions in_shader = ir_has_space(module, SPACE_CONST) ? ir_callees_first(graph, NULL) : (IrFunctions){0};
    for (uint32_t i = 0; i < in_shader.count; i++) forget_constant_names(in_shader.items[i]);
    shrink_calls(module, graph);
    shrink_structs(module, ir_callees_first(graph, module->cpu_section));
}
