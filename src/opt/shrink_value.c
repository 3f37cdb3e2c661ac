// Shorter ways to write one operation. Each gives the same bits: none regroups floating-point arithmetic.
#include "ir/effects.h"
#include "opt/shrinker.h"

static Types *types_of(const Shrinker *s) {
    return s->pass.module->types;
}

// The scalar in every component of a vector, or NULL.
static IrInst *splat_of(const Shrinker *s, IrInst *value) {
    if (value->type->kind != TYPE_VECTOR) return NULL;
    if (value->op == OP_CONSTRUCT && value->count == 1)
        return type_is_scalar(value->operands[0]->type) ? value->operands[0] : NULL;
    const Constant *scalar = ir_is_constant(value) ? constant_splat(types_of(s), value->constant) : NULL;
    return scalar ? constant_value(scalar) : NULL;
}

static bool is_number(const Shrinker *s, IrInst *value, double number) {
    if (value->type->kind == TYPE_VECTOR) value = splat_of(s, value);
    return value && ir_is_constant(value) && value->constant == constant_number(types_of(s), value->type, number);
}

static IrInst *rebuild(IrBuilder *b, const IrInst *inst, Op op, IrInst *left, IrInst *right) {
    return ir_op(b, op, inst->type, (IrInst *[]){left, right}, 2);
}

// `v * vec3(k)` is `v * k`.
static IrInst *drop_splat(const Shrinker *s, IrBuilder *b, const IrInst *inst) {
    IrInst *left = inst->operands[0], *right = inst->operands[1];
    if (left->type != right->type) return NULL;
    if (splat_of(s, right)) return rebuild(b, inst, inst->op, left, splat_of(s, right));
    return splat_of(s, left) ? rebuild(b, inst, inst->op, splat_of(s, left), right) : NULL;
}

// What a value that starts with a minus sign is without it, or NULL.
static IrInst *without_minus(const Shrinker *s, IrBuilder *b, IrInst *value) {
    if (value->op == OP_NEGATE) return is_used_once(s, value) ? value->operands[0] : NULL;
    if (!ir_is_constant(value) || !type_is_scalar(value->type)) return NULL;
    double number = constant_to_double(value->constant);
    return number < 0 && number != INT32_MIN ? ir_number(b, value->type, -number) : NULL;
}

static IrInst *shrink_sum(const Shrinker *s, IrBuilder *b, const IrInst *inst) {
    IrInst *left = inst->operands[0], *right = inst->operands[1], *positive = without_minus(s, b, right);
    if (positive) return rebuild(b, inst, inst->op == OP_ADD ? OP_SUBTRACT : OP_ADD, left, positive);
    positive = inst->op == OP_ADD ? without_minus(s, b, left) : NULL;
    return positive ? rebuild(b, inst, OP_SUBTRACT, right, positive) : NULL;
}

static IrInst *shrink_product(const Shrinker *s, IrBuilder *b, const IrInst *inst) {
    if (inst->type->kind == TYPE_MATRIX || type_scalar_of(inst->type)->kind == TYPE_U32) return NULL;
    for (uint32_t i = 0; i < 2; i++)
        if (inst->operands[!i]->type == inst->type && inst->operands[i]->type->kind != TYPE_MATRIX &&
            is_number(s, inst->operands[i], -1))
            return ir_unary(b, OP_NEGATE, inst->operands[!i]);
    return NULL;
}

// Integers wrap, so `n * 5 * 4` is `n * 20` and `n + 3 - 1` is `n + 2`.
static IrInst *join_constants(const Shrinker *s, IrBuilder *b, const IrInst *inst) {
    const IrInst *inner = inst->operands[0];
    bool are_sums =
        (inst->op == OP_ADD || inst->op == OP_SUBTRACT) && (inner->op == OP_ADD || inner->op == OP_SUBTRACT);
    if (!are_sums && (inst->op != OP_MULTIPLY || inner->op != OP_MULTIPLY)) return NULL;
    IrInst *first = inner->operands[1], *second = inst->operands[1];
    if (!ir_is_constant(first) || !ir_is_constant(second) || !type_is_integer(inst->type) || !is_used_once(s, inner))
        return NULL;
    if (first->type != second->type || !type_is_scalar(first->type)) return NULL;
    bool is_second_larger = inner->op != inst->op && second->constant->integer > first->constant->integer;
    Op joining = !are_sums ? OP_MULTIPLY : inner->op == inst->op ? OP_ADD : OP_SUBTRACT;
    IrInst *joined = is_second_larger ? ir_binary(b, joining, second, first) : ir_binary(b, joining, first, second);
    return rebuild(b, inst, is_second_larger ? inst->op : inner->op, inner->operands[0], joined);
}

static IrInst *shrink_arithmetic(const Shrinker *s, IrBuilder *b, const IrInst *inst) {
    IrInst *shorter = drop_splat(s, b, inst);
    if (!shorter) shorter = join_constants(s, b, inst);
    if (!shorter && (inst->op == OP_ADD || inst->op == OP_SUBTRACT)) shorter = shrink_sum(s, b, inst);
    if (!shorter && inst->op == OP_MULTIPLY) shorter = shrink_product(s, b, inst);
    return shorter;
}

// `n >= 1` is `n > 0`, and so is `n != 0` without a sign.
static IrInst *shrink_comparison(const Shrinker *s, IrBuilder *b, const IrInst *inst) {
    IrInst *left = inst->operands[0], *right = inst->operands[1];
    if (!ir_is_constant(right) || !type_is_scalar(right->type) || !type_is_integer(right->type)) return NULL;
    int64_t bound = right->constant->integer;
    if (inst->op == OP_GREATER_EQUAL && bound > 0)
        return rebuild(b, inst, OP_GREATER, left, ir_number(b, right->type, (double)bound - 1));
    if (inst->op == OP_LESS_EQUAL && bound < INT32_MAX)
        return rebuild(b, inst, OP_LESS, left, ir_number(b, right->type, (double)bound + 1));
    if (right->type->kind != TYPE_U32 || !is_number(s, right, 0)) return NULL;
    return inst->op == OP_NOT_EQUAL ? rebuild(b, inst, OP_GREATER, left, right) : NULL;
}

static IrInst *shrink_select(const Shrinker *s, IrBuilder *b, const IrInst *inst) {
    IrInst *if_false = inst->operands[0], *if_true = inst->operands[1], *condition = inst->operands[2];
    if (condition->op == OP_NOT) return ir_select(b, if_true, if_false, condition->operands[0]);
    IrInst *extremum = shrink_extremum(b, if_false, if_true, condition);
    if (extremum) return extremum;
    if (splat_of(s, condition)) return ir_select(b, if_false, if_true, splat_of(s, condition));
    if (type_width(condition->type) != type_width(inst->type) || type_is_bool(inst->type)) return NULL;
    if (is_number(s, if_false, 0) && is_number(s, if_true, 1)) return ir_convert(b, condition, inst->type);
    bool is_inverse = is_number(s, if_false, 1) && is_number(s, if_true, 0);
    return is_inverse ? ir_convert(b, ir_unary(b, OP_NOT, condition), inst->type) : NULL;
}

static IrInst *shrink_clamp(const Shrinker *s, IrBuilder *b, const IrInst *inst) {
    bool saturates =
        type_is_float(inst->type) && is_number(s, inst->operands[1], 0) && is_number(s, inst->operands[2], 1);
    return saturates && can_call(b->module, OP_SATURATE) ? ir_unary(b, OP_SATURATE, inst->operands[0]) : NULL;
}

static IrInst *shrink_mix(const Shrinker *s, IrBuilder *b, const IrInst *inst) {
    IrInst *weight = splat_of(s, inst->operands[2]);
    return weight ? ir_op(b, OP_MIX, inst->type, (IrInst *[]){inst->operands[0], inst->operands[1], weight}, 3) : NULL;
}

// `a.x` is the same text either way, but only components of a value combine into swizzles.
static IrInst *shrink_load(IrBuilder *b, const IrInst *load) {
    const IrInst *place = load->operands[0];
    if (place->op != OP_ACCESS || place->operands[0]->type->element->kind != TYPE_VECTOR || ir_can_change(place))
        return NULL;
    return ir_extract(b, ir_load(b, place->operands[0]), place->operands[1]);
}

static IrInst *shorter_value(Shrinker *s, IrInst *inst) {
    IrBuilder b = pass_before(&s->pass, inst);
    switch (inst->op) {
    case OP_ADD:
    case OP_SUBTRACT:
    case OP_MULTIPLY:
    case OP_DIVIDE:
    case OP_REMAINDER: return shrink_arithmetic(s, &b, inst);
    case OP_NOT_EQUAL:
    case OP_LESS_EQUAL:
    case OP_GREATER_EQUAL: return shrink_comparison(s, &b, inst);
    case OP_SELECT: return shrink_select(s, &b, inst);
    case OP_CLAMP: return shrink_clamp(s, &b, inst);
    case OP_MIX: return shrink_mix(s, &b, inst);
    case OP_LOAD: return shrink_load(&b, inst);
    case OP_CONSTRUCT: return shrink_construct(s, inst);
    default: return NULL;
    }
}

static void replace(Shrinker *s, IrInst *old, IrInst *value) {
    if (!value->name && value->id) value->name = old->name;
    if (value->id < s->uses_known && old->id < s->uses_known) s->uses[value->id] += s->uses[old->id];
    ir_replace(old, value);
    s->pass.has_changed = true;
}

static void shrink_block(Shrinker *s, IrBlock *block) {
    for (IrInst *inst = block->first; inst; inst = inst->next) {
        ir_update_operands(inst);
        for (uint32_t i = 0; ir_is_region(inst) && i < inst->region->blocks.count; i++)
            shrink_block(s, ir_block(inst, i));
        IrInst *shorter = ir_is_region(inst) ? shrink_choice(s, inst) : shorter_value(s, inst);
        if (!shorter) continue;
        replace(s, ir_is_region(inst) ? inst->region->results.items[0] : inst, shorter);
        ir_remove(inst);
    }
    shrink_returns(s, block);
}

bool shrink_values(IrModule *module, IrFunction *function) {
    Shrinker s = shrinker_begin(module, function);
    shrink_block(&s, function->body);
    return pass_end(&s.pass);
}
