// The order of the size rewrites.
#include "opt/shrink.h"

#include "opt/opt.h"
#include "opt/shrinker.h"

Shrinker shrinker_begin(IrModule *module, IrFunction *function) {
    Shrinker s = {.pass = pass_begin(module, function), .uses_known = function->next_id};
    s.uses = pass_table(&s.pass, uint32_t);
    FOR_EACH_INST (inst, function)
        for (uint32_t i = 0; inst->op != OP_LOCAL && i < inst->count; i++) s.uses[inst->operands[i]->id]++;
    return s;
}

IrFunctions shrink_shader_functions(IrModule *module, Arena *arena) {
    IrModule shader = *module;
    shader.cpu_section = NULL;
    return ir_reachable_functions(&shader, arena);
}

void shrink_function(IrModule *module, IrFunction *function) {
    opt_promote(module, function, PROMOTE_ALL);
    bool has_changed = true;
    for (int round = 0; has_changed && round < MOST_ROUNDS; round++) {
        opt_fold(module, function);
        opt_number_values(module, function);
        opt_drop_dead_code(module, function);
        has_changed = shrink_values(module, function);
    }
    if (has_changed) opt_drop_dead_code(module, function);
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

void shrink_module(IrModule *module) {
    Arena *scratch = &module->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    IrFunctions functions = shrink_shader_functions(module, scratch);
    for (uint32_t i = 0; i < functions.count; i++) forget_constant_names(functions.items[i]);
    arena_rewind(scratch, mark);
    shrink_calls(module);
    shrink_structs(module);
}
