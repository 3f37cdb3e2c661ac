// The results of `frexp`, `modf` and `atomicCompareExchangeWeak` have types that WGSL cannot name.
//
// Where the code has to spell one, for a constant, a signature or a variable with no value, a struct with the same
// members is declared, and each result of the builtin is copied into that.
#include "emit/wgsl.h"

#include "ir/builder.h"

static bool is_declared(const Wgsl *e, const Type *type) {
    for (uint32_t i = 0; i < e->declarations.builtin_results.count; i++)
        if (e->declarations.builtin_results.items[i] == type) return true;
    return false;
}

// The instruction itself becomes the copy, so that its users need no change.
static void copy_result(Wgsl *e, IrFunction *function, IrInst *inst) {
    IrBuilder b = ir_builder_before(e->module, function, inst);
    IrInst *result = ir_emit(&b, inst->op, inst->type, inst->operands, inst->count);
    inst->op = OP_CONSTRUCT;
    inst->count = 0;
    for (uint32_t i = 0; i < inst->type->count; i++) ir_add_operand(&b, inst, ir_extract(&b, result, ir_index(&b, i)));
}

void wgsl_declare_builtin_results(Wgsl *e) {
    Declarations *declarations = &e->declarations;
    for (uint32_t i = 0; i < declarations->builtin_results.count; i++)
        vec_push(e->arena, &declarations->structs, declarations->builtin_results.items[i]);
    for (uint32_t i = 0; declarations->builtin_results.count && i < declarations->functions.count; i++)
        FOR_EACH_INST (inst, declarations->functions.items[i])
            if (op_has(inst->op, OP_IS_BUILTIN) && inst->op != OP_WORKGROUP_UNIFORM_LOAD && is_declared(e, inst->type))
                copy_result(e, declarations->functions.items[i], inst);
}
