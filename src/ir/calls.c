#include "ir/calls.h"

IrCallGraph ir_call_graph(const IrModule *module, Arena *arena) {
    return (IrCallGraph){module, arena, arena_array(arena, IrCallList, module->functions.count)};
}

const IrInsts *ir_calls_in(IrCallGraph *graph, const IrFunction *function) {
    IrCallList *list = &graph->lists[function->id];
    if (list->is_known) return &list->calls;
    list->is_known = true;
    list->calls.count = 0;
    FOR_EACH_INST (inst, function)
        if (inst->op == OP_CALL) vec_push(graph->arena, &list->calls, inst);
    return &list->calls;
}

typedef struct {
    IrFunction *function;
    uint32_t next_call;
} Visit;

// A depth-first search with a stack of its own: a call chain may be as long as the program.
IrFunctions ir_callees_first(IrCallGraph *graph, const IrFunction *also) {
    const IrModule *module = graph->module;
    IrFunctions order = {0};
    Vec(Visit) stack = {0};
    bool *is_seen = arena_array(graph->arena, bool, module->functions.count);
    for (uint32_t i = 0; i < module->functions.count; i++) {
        IrFunction *root = module->functions.items[i];
        if (is_seen[i] || !(root->entry || root->is_exported || root == also)) continue;
        is_seen[i] = true;
        vec_push(graph->arena, &stack, (Visit){root, 0});
        while (stack.count) {
            Visit *top = &vec_last(&stack);
            const IrInsts *calls = ir_calls_in(graph, top->function);
            if (top->next_call == calls->count) {
                vec_push(graph->arena, &order, top->function);
                stack.count--;
                continue;
            }
            IrFunction *callee = calls->items[top->next_call++]->callee;
            if (!is_seen[callee->id]) vec_push(graph->arena, &stack, (Visit){callee, 0});
            is_seen[callee->id] = true;
        }
    }
    return order;
}

IrFunctions ir_reachable_functions(const IrModule *module, Arena *arena) {
    IrCallGraph graph = ir_call_graph(module, arena);
    return ir_callees_first(&graph, module->cpu_section);
}
