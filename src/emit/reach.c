#include "emit/reach.h"

#include <stdlib.h>

typedef struct {
    Arena *arena;
    Declarations found;
    Map seen;              // functions, globals and structs
    IrGlobals all_globals; // also those that are not declared
} Reach;

static bool is_new(Reach *reach, const void *thing) {
    return !map_slot(reach->arena, &reach->seen, key_of(thing))->number++;
}

static void reach_global(Reach *reach, IrGlobal *global);

static void reach_type(Reach *reach, const Type *type);

static void reach_aggregate(Reach *reach, const Type *type) {
    if (type->kind == TYPE_POINTER) type = type->element;
    reach->found.largest_size = larger(reach->found.largest_size, type->size);
    for (; type->kind == TYPE_ARRAY; type = type->element)
        if (type->override_count) reach_global(reach, type->override_count);
    if (type->kind != TYPE_STRUCT || !is_new(reach, type)) return;
    if (type->is_predeclared) {
        vec_push(reach->arena, &reach->found.builtin_results, type);
        return;
    }
    for (uint32_t i = 0; i < type->count; i++) reach_type(reach, type->members[i].type);
    vec_push(reach->arena, &reach->found.structs, type);
}

static inline void reach_type(Reach *reach, const Type *type) {
    if (type->kind >= TYPE_ARRAY) reach_aggregate(reach, type);
}

static inline void reach_operand(Reach *reach, const IrInst *operand) {
    if (operand->op == OP_GLOBAL) reach_global(reach, operand->global);
    if (operand->op == OP_CONSTANT) reach_type(reach, operand->type);
}

// Any other value has a type that its operands or its callee have brought in.
static inline void reach_instruction(Reach *reach, const IrInst *inst) {
    if (inst->op == OP_LOCAL) return;
    reach->found.has_switch |= inst->op == OP_SWITCH;
    if ((inst->op == OP_VAR && !inst->count) || inst->op == OP_CONSTRUCT) reach_type(reach, inst->type);
    for (uint32_t i = 0; i < inst->count; i++) reach_operand(reach, inst->operands[i]);
}

static void reach_global(Reach *reach, IrGlobal *global) {
    if (!is_new(reach, global)) return;
    vec_push(reach->arena, &reach->all_globals, global);
    reach_type(reach, global->type);
    if (global->initializer)
        FOR_EACH_INST (inst, global->initializer) reach_instruction(reach, inst);
    if (!global->is_expression) vec_push(reach->arena, &reach->found.globals, global);
}

static void reach_signature(Reach *reach, const IrFunction *function) {
    const IrInsts *parameters = &function->body->parameters;
    for (uint32_t i = 0; i < parameters->count; i++) reach_type(reach, parameters->items[i]->type);
    reach_type(reach, function->result);
    for (uint32_t i = 0; function->entry && i < COUNT_OF(function->entry->workgroup_size); i++)
        if (function->entry->workgroup_size[i]) reach_operand(reach, function->entry->workgroup_size[i]);
}

// Stops at the first call of a function that is new, and gives that call.
static IrInst *reach_up_to_call(Reach *reach, IrInst *inst) {
    for (; inst; inst = ir_next(inst)) {
        reach_instruction(reach, inst);
        if (inst->op == OP_CALL && is_new(reach, inst->callee)) break;
    }
    return inst;
}

// Depth first, with a stack of its own: call chains can be long.
static void reach_function(Reach *reach, IrFunction *root) {
    typedef struct {
        IrFunction *function;
        IrInst *next;
    } Frame;
    Vec(Frame) stack = {0};
    if (is_new(reach, root)) vec_push(reach->arena, &stack, (Frame){root, root->body->first});
    while (stack.count) {
        Frame *frame = &vec_last(&stack);
        IrInst *call = reach_up_to_call(reach, frame->next);
        if (!call) {
            reach_signature(reach, frame->function);
            vec_push(reach->arena, &reach->found.functions, frame->function);
            stack.count--;
            continue;
        }
        frame->next = ir_next(call);
        vec_push(reach->arena, &stack, (Frame){call->callee, call->callee->body->first});
    }
}

static void reach_roots(Reach *reach, const IrModule *module) {
    for (uint32_t i = 0; i < module->exported_types.count; i++) reach_type(reach, module->exported_types.items[i]);
    for (uint32_t i = 0; i < module->globals.count; i++)
        if (module->globals.items[i]->is_exported) reach_global(reach, module->globals.items[i]);
    for (uint32_t i = 0; i < module->functions.count; i++) {
        IrFunction *function = module->functions.items[i];
        if (function->entry || function->is_exported) reach_function(reach, function);
        for (uint32_t j = 0; function->entry && j < function->entry->static_uses.count; j++)
            reach_global(reach, function->entry->static_uses.items[j]);
    }
}

static int compare_ids(const void *left, const void *right) {
    uint32_t a = (*(IrGlobal *const *)left)->id, b = (*(IrGlobal *const *)right)->id;
    return a < b ? -1 : a > b;
}

// Reaching them again, now in the module's order, puts them as the author did.
static IrGlobals in_module_order(Arena *arena, IrGlobals globals) {
    Reach again = {.arena = arena};
    if (globals.count) qsort(globals.items, globals.count, sizeof(IrGlobal *), compare_ids);
    for (uint32_t i = 0; i < globals.count; i++) reach_global(&again, globals.items[i]);
    return again.found.globals;
}

Declarations reach_declarations(const IrModule *module, IrFunction *entry_point, Arena *arena) {
    Reach reach = {.arena = arena};
    if (entry_point)
        reach_function(&reach, entry_point);
    else
        reach_roots(&reach, module);
    reach.found.globals = in_module_order(arena, reach.all_globals);
    return reach.found;
}
