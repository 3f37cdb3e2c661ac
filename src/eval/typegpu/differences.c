// For `check --typegpu`: the places where TypeGPU 0.12 accepts the code, but does not compute what JavaScript does.
#include "eval/typegpu/typegpu.h"

enum { LOOK_BACK = 4 };

void warn_of_typegpu(Eval *e, const char *difference) {
    if (!e->options.warns_typegpu) return;
    warn(e, "tercet computes what JavaScript does: check that this is what the shader should do",
         TYPEGPU_DIFFERS ": it %s", difference);
}

void compare_choices(Eval *e, const Value *values, uint32_t count) {
    bool has_fraction = false, has_integer = false;
    for (uint32_t i = 0; e->options.warns_typegpu && i < count; i++) {
        const Type *type = type_of(e, values[i]);
        if (!type || (is_gpu(values[i]) && type_is_float(type))) return;
        has_fraction |= type_is_float(type);
        has_integer |= is_gpu(values[i]) && type_is_integer(type);
    }
    if (has_fraction && has_integer) warn_of_typegpu(e, "drops the literal's fraction");
}

static bool writes_memory(const IrFunction *function, int depth) {
    FOR_EACH_INST (inst, function) {
        bool is_store = inst->op == OP_STORE || inst->op == OP_REPLACE || inst->op == OP_SHARE;
        const IrInst *root = is_store ? ir_root(inst->operands[0]) : NULL;
        if (root ? (root->op == OP_OBJECT ? root->operands[0] : root)->op != OP_VAR : op_has(inst->op, OP_IS_ATOMIC))
            return true;
        if (inst->op == OP_CALL && depth && writes_memory(inst->callee, depth - 1)) return true;
    }
    return false;
}

// Whether a call that writes has a part in the value.
static bool has_effects(const IrInst *value, int depth) {
    if (value->op == OP_CALL) return writes_memory(value->callee, LOOK_BACK);
    for (uint32_t i = 0; depth && i < value->count; i++)
        if (has_effects(value->operands[i], depth - 1)) return true;
    return op_has(value->op, OP_WRITES);
}

// TypeGPU evaluates the fields in the schema's order, which shows when two of them call functions.
void compare_field_order(Eval *e, Value literal, const Type *type) {
    int last = -1;
    for (uint32_t i = 0; e->options.warns_typegpu && is_literal(literal) && i < literal.object->properties.count; i++) {
        const Property *field = &literal.object->properties.items[i];
        if (field->value.kind != VALUE_GPU || !has_effects(field->value.inst, LOOK_BACK)) continue;
        int index = type_find_member(type, field->key);
        if (index < last) warn_of_typegpu(e, "evaluates the fields in the schema's order");
        last = index;
    }
}
