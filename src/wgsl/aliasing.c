// The specification's alias analysis: a function may not reach one variable in two ways if it writes through either.
//
// Each function is summed up, callees first, by how it accesses its pointer parameters and the globals. Only globals
// that some call takes the address of can be aliased, so the rest are left out.
#include "wgsl/reader.h"

typedef struct {
    Map accesses; // from a root to its Access
    IrInsts globals;
} Summary;

typedef struct {
    Reader *r;
    Map passed;         // the roots of all pointer arguments
    Summary *summaries; // by IrFunction.id; an external's stays empty
} Analysis;

static Access access_of(const Summary *summary, const IrInst *root) {
    const MapValue *access = map_find(&summary->accesses, key_of(root));
    return access ? (Access)access->number : 0;
}

static void record(Analysis *a, Summary *summary, IrInst *root, Access access) {
    if (!access || (root->op != OP_PARAMETER && (root->op != OP_GLOBAL || !map_get(&a->passed, root)))) return;
    MapValue *slot = map_slot(&a->r->arena, &summary->accesses, key_of(root));
    if (!slot->number && root->op == OP_GLOBAL) vec_push(&a->r->arena, &summary->globals, root);
    slot->number |= access;
}

static void check_argument(Analysis *a, const IrInst *call, uint32_t index, const IrInst *root) {
    const Summary *callee = &a->summaries[call->callee->id];
    IrInst *const *parameters = call->callee->body->parameters.items;
    Access own = access_of(callee, parameters[index]), other = access_of(callee, root);
    for (uint32_t i = 0; i < index; i++)
        if (is_pointer(call->operands[i]) && ir_root(call->operands[i]) == root)
            other |= access_of(callee, parameters[i]);
    if (!own || !other || !((own | other) & ACCESS_WRITE)) return;
    wgsl_fail(a->r, call->span, "this call reaches `%s` in two ways, and writes to it",
              root->name ? root->name->text : "a variable");
    wgsl_help(a->r, "pass a pointer to a copy");
}

static void visit_call(Analysis *a, Summary *summary, const IrInst *call) {
    const Summary *callee = &a->summaries[call->callee->id];
    for (uint32_t i = 0; i < call->count; i++) {
        if (!is_pointer(call->operands[i])) continue;
        IrInst *root = ir_root(call->operands[i]);
        check_argument(a, call, i, root);
        record(a, summary, root, access_of(callee, call->callee->body->parameters.items[i]));
    }
    for (uint32_t i = 0; i < callee->globals.count; i++)
        record(a, summary, callee->globals.items[i], access_of(callee, callee->globals.items[i]));
}

static Access access_by(Op op) {
    if (op == OP_ATOMIC_LOAD || op == OP_WORKGROUP_UNIFORM_LOAD) return ACCESS_READ;
    return (op_has(op, OP_READS) ? ACCESS_READ : 0) | (op_has(op, OP_WRITES) ? ACCESS_WRITE : 0);
}

static void summarize(Analysis *a, const IrFunction *function) {
    Summary *summary = &a->summaries[function->id];
    FOR_EACH_INST (inst, function) {
        if (inst->op == OP_CALL)
            visit_call(a, summary, inst);
        else if (inst->count && is_pointer(inst->operands[0]))
            record(a, summary, ir_root(inst->operands[0]), access_by(inst->op));
    }
}

static void find_passed(Analysis *a, const IrFunction *function) {
    FOR_EACH_INST (inst, function) {
        for (uint32_t i = 0; inst->op == OP_CALL && i < inst->count; i++)
            if (is_pointer(inst->operands[i])) map_put(&a->r->arena, &a->passed, ir_root(inst->operands[i]), inst);
    }
}

static bool any_takes_pointer(const IrFunctions *functions) {
    for (uint32_t i = 0; i < functions->count; i++) {
        const IrInsts *parameters = &functions->items[i]->body->parameters;
        for (uint32_t k = 0; k < parameters->count; k++)
            if (is_pointer(parameters->items[k])) return true;
    }
    return false;
}

void wgsl_check_aliasing(Reader *r, const IrFunctions *functions) {
    if (!any_takes_pointer(functions)) return;
    Analysis a = {r, .summaries = arena_array(&r->arena, Summary, r->module->functions.count)};
    for (uint32_t i = 0; i < functions->count; i++) find_passed(&a, functions->items[i]);
    for (uint32_t i = 0; i < functions->count; i++) summarize(&a, functions->items[i]);
}
