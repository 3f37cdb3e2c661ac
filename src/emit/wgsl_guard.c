// Keeps run-time operations from becoming compile-time errors.
//
// `x / zero` has a result while `zero` is a `let` or an argument, but `x / 0` does not compile, and neither does any op
// on constants that overflows. Where folding has put a constant in such a place, it goes through a variable.
#include "emit/wgsl.h"

#include "ir/builder.h"
#include "ir/fold.h"

enum { NO_OPERAND = -1, LARGEST_SUBGROUP = 128 };

typedef struct {
    Types *types;
    const IrInst *inst;
    const Constant **operands; // NULL for those that are not const-expressions
} Operation;

static double component(const Operation *o, uint32_t operand, uint32_t index) {
    const Constant *constant = o->operands[operand];
    return constant_to_double(type_is_scalar(constant->type) ? constant : constant_part(o->types, constant, index));
}

static bool has_component_outside(const Operation *o, uint32_t operand, double lowest, double highest) {
    for (uint32_t i = 0; o->operands[operand] && i < type_width(o->operands[operand]->type); i++)
        if (component(o, operand, i) < lowest || component(o, operand, i) > highest) return true;
    return false;
}

static bool divides_by_zero(const Operation *o) {
    for (uint32_t i = 0; o->operands[1] && type_is_integer(o->inst->type) && i < type_width(o->inst->type); i++)
        if (component(o, 1, i) == 0) return true;
    return false;
}

static bool has_bad_bounds(const Operation *o, uint32_t low) {
    for (uint32_t i = 0; o->operands[low] && o->operands[low + 1] && i < type_width(o->inst->type); i++) {
        double from = component(o, low, i), to = component(o, low + 1, i);
        if (o->inst->op == OP_CLAMP ? from > to : from == to) return true;
    }
    return false;
}

static bool has_bad_bit_range(const Operation *o) {
    uint32_t count = o->inst->count - 1, offset = count - 1;
    return o->operands[offset] && o->operands[count] && component(o, offset, 0) + component(o, count, 0) > 32;
}

static bool has_bad_index(const Operation *o) {
    const Type *type = o->inst->operands[0]->type;
    if (type->kind == TYPE_POINTER) type = type->element;
    return has_component_outside(o, 1, 0, type->count ? type->count - 1 : UINT32_MAX);
}

static int refused_operand(const Operation *o) {
    int last = (int)o->inst->count - 1;
    switch (o->inst->op) {
    case OP_DIVIDE:
    case OP_REMAINDER: return divides_by_zero(o) ? last : NO_OPERAND;
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT: return has_component_outside(o, 1, 0, 31) ? last : NO_OPERAND;
    case OP_ACCESS:
    case OP_EXTRACT: return has_bad_index(o) ? last : NO_OPERAND;
    case OP_CLAMP: return has_bad_bounds(o, 1) ? last : NO_OPERAND;
    case OP_SMOOTHSTEP: return has_bad_bounds(o, 0) ? 0 : NO_OPERAND;
    case OP_EXTRACT_BITS:
    case OP_INSERT_BITS: return has_bad_bit_range(o) ? last : NO_OPERAND;
    case OP_LDEXP:
        return has_component_outside(o, 1, INT32_MIN, type_scalar_of(o->inst->type)->kind == TYPE_F16 ? 16 : 128)
                   ? last
                   : NO_OPERAND;
    case OP_SUBGROUP_SHUFFLE:
    case OP_SUBGROUP_SHUFFLE_DOWN:
    case OP_SUBGROUP_SHUFFLE_UP:
    case OP_SUBGROUP_SHUFFLE_XOR: return has_component_outside(o, 1, 0, LARGEST_SUBGROUP - 1) ? last : NO_OPERAND;
    default: return NO_OPERAND;
    }
}

static void pass_through_variable(IrModule *module, IrFunction *function, IrInst *inst, int operand) {
    IrBuilder b = ir_builder_before(module, function, inst);
    IrInst *value = inst->operands[operand];
    inst->operands[operand] = ir_load(&b, ir_var(&b, value->type, value));
}

static const Constant *known_value(const Constant *const *known, uint32_t known_count, const IrInst *value) {
    if (value->op == OP_GLOBAL) return value->global->space == SPACE_CONST ? value->global->initial : NULL;
    return ir_is_constant(value) ? value->constant : value->id < known_count ? known[value->id] : NULL;
}

void wgsl_guard_constants(IrModule *module, IrFunction *function, Arena *arena) {
    ArenaMark mark = arena_mark(arena);
    uint32_t known_count = function->next_id;
    const Constant **known = arena_array(arena, const Constant *, known_count);
    Vec(const Constant *) operands = {0};
    FOR_EACH_INST (inst, function) {
        bool is_constant = op_has(inst->op, OP_IS_CONST) && inst->count;
        for (operands.count = 0; operands.count < inst->count; is_constant &= vec_last(&operands) != NULL)
            vec_push(arena, &operands, known_value(known, known_count, inst->operands[operands.count]));
        int refused = refused_operand(&(Operation){module->types, inst, operands.items});
        if (is_constant && refused == NO_OPERAND) {
            known[inst->id] = fold_op(module->types, inst->op, inst->type, operands.items, inst->count, inst->index,
                                      FOLD_AS_CONSTANT);
            if (!known[inst->id]) refused = 0;
        }
        if (refused != NO_OPERAND) pass_through_variable(module, function, inst, refused);
    }
    arena_rewind(arena, mark);
}
