// Does with vectors what the code does with their components one by one.
//
//     vec4(f32(p.x) * 2, f32(p.y) * 2, 0, 1)   becomes   vec4(vec2f(p) * 2, 0, 1)
//     a.x >= b.x || a.y >= b.y                 becomes   any(a >= b)
//
// Each component goes through the same operations as before. A Lanes is a row of scalars that is to become one vector,
// and its gain is the bytes that this saves.
#include "ir/effects.h"
#include "opt/shrinker.h"

enum { MOST_LANES = 4, DEEPEST_LANES = 5, NO_GAIN = -1000 };

typedef struct {
    IrInst *scalars[MOST_LANES];
    uint32_t count;
} Lanes;

typedef enum { PACK_CONSTRUCT, PACK_SCALAR, PACK_SPLAT, PACK_SWIZZLE, PACK_OPERATION } Packing;

typedef struct {
    Packing how;
    int gain;
} Choice;

static Lanes operand_lanes(const Lanes *lanes, uint32_t index) {
    Lanes operands = {.count = lanes->count};
    for (uint32_t i = 0; i < lanes->count; i++) operands.scalars[i] = ir_current(lanes->scalars[i]->operands[index]);
    return operands;
}

static bool are_all_same(const Lanes *lanes) {
    for (uint32_t i = 1; i < lanes->count; i++)
        if (lanes->scalars[i] != lanes->scalars[0]) return false;
    return true;
}

static bool is_component(const IrInst *value) {
    if (value->op != OP_EXTRACT || value->operands[0]->type->kind != TYPE_VECTOR) return false;
    return is_known_part(value->operands[0]->type, value->operands[1]);
}

static int swizzle_gain(const Lanes *lanes) {
    bool is_whole = true;
    for (uint32_t i = 0; i < lanes->count; i++) {
        const IrInst *scalar = lanes->scalars[i];
        if (!is_component(scalar) || scalar->operands[0] != lanes->scalars[0]->operands[0]) return NO_GAIN;
        is_whole &= scalar->operands[1]->constant->integer == i && scalar->operands[0]->type->count == lanes->count;
    }
    return 3 * (int)lanes->count - (is_whole ? 1 : 2 + (int)lanes->count);
}

static bool is_same_operation(const Shrinker *s, const IrInst *a, const IrInst *b) {
    if (a->op != b->op || a->type != b->type || !op_has(a->op, OP_IS_BY_COMPONENT) || !is_used_once(s, a)) return false;
    for (uint32_t i = 0; i < a->count; i++)
        if (a->operands[i]->type != b->operands[i]->type) return false;
    return a->op != OP_EXTRACT_BITS && a->op != OP_INSERT_BITS && !op_has(a->op, OP_IS_COLLECTIVE);
}

static bool takes_scalar(const IrInst *inst, uint32_t index) {
    if (inst->op == OP_MIX || inst->op == OP_SELECT) return index == 2;
    return inst->op >= OP_ADD && inst->op <= OP_REMAINDER;
}

static Choice choose(const Shrinker *s, const Lanes *lanes, bool may_stay_scalar, int depth);

// An operator needs one vector to give a vector.
static Choice choose_operand(const Shrinker *s, const Lanes *lanes, uint32_t index, int depth) {
    Lanes operands = operand_lanes(lanes, index), first = operand_lanes(lanes, 0);
    bool may_stay_scalar = takes_scalar(lanes->scalars[0], index) && !(index == 1 && are_all_same(&first));
    return choose(s, &operands, may_stay_scalar, depth - 1);
}

static int operation_gain(const Shrinker *s, const Lanes *lanes, int depth) {
    const IrInst *first = lanes->scalars[0];
    for (uint32_t i = 0; i < lanes->count; i++)
        if (!depth || !is_same_operation(s, lanes->scalars[i], first)) return NO_GAIN;
    int gain = ((int)lanes->count - 1) * (int)ir_own_size(first);
    for (uint32_t i = 0; i < first->count; i++) gain += choose_operand(s, lanes, i, depth).gain;
    return gain;
}

static Choice choose(const Shrinker *s, const Lanes *lanes, bool may_stay_scalar, int depth) {
    int others = (int)lanes->count - 1, swizzle = swizzle_gain(lanes);
    if (are_all_same(lanes)) {
        int repeated = others * (is_component(lanes->scalars[0]) ? 3 : (int)ir_mention_size(lanes->scalars[0]));
        if (may_stay_scalar) return (Choice){PACK_SCALAR, repeated};
        if (swizzle == NO_GAIN) return (Choice){PACK_SPLAT, repeated - SIZE_OF_CONSTRUCTOR};
    }
    if (swizzle != NO_GAIN) return (Choice){PACK_SWIZZLE, swizzle};
    int operation = operation_gain(s, lanes, depth), construct = -SIZE_OF_CONSTRUCTOR - others;
    return operation > construct ? (Choice){PACK_OPERATION, operation} : (Choice){PACK_CONSTRUCT, construct};
}

static IrInst *pack_swizzle(IrBuilder *b, const Lanes *lanes) {
    uint8_t components[MOST_LANES];
    for (uint32_t i = 0; i < lanes->count; i++)
        components[i] = (uint8_t)lanes->scalars[i]->operands[1]->constant->integer;
    return ir_swizzle(b, lanes->scalars[0]->operands[0], components, lanes->count);
}

static IrInst *pack(const Shrinker *s, IrBuilder *b, const Lanes *lanes, Packing how, int depth) {
    IrInst *first = lanes->scalars[0], *operands[MOST_OP_OPERANDS];
    const Type *type = type_vector(b->module->types, first->type, lanes->count);
    if (how == PACK_SCALAR) return first;
    if (how == PACK_SWIZZLE) return pack_swizzle(b, lanes);
    if (how != PACK_OPERATION) return ir_construct(b, type, lanes->scalars, how == PACK_SPLAT ? 1 : lanes->count);
    for (uint32_t i = 0; i < first->count; i++) {
        Lanes operand = operand_lanes(lanes, i);
        operands[i] = pack(s, b, &operand, choose_operand(s, lanes, i, depth).how, depth - 1);
    }
    return ir_op(b, first->op, type, operands, first->count);
}

typedef struct {
    IrInst *items[MOST_LANES];
    uint32_t count;
} Parts;

// Takes apart the constructors and constants among a constructor's operands. True if there were any.
static bool spell_out(const Shrinker *s, IrBuilder *b, const IrInst *construct, Parts *parts) {
    bool has_changed = false;
    for (uint32_t i = 0; i < construct->count; i++) {
        IrInst *part = ir_current(construct->operands[i]);
        bool is_spelled = part->op == OP_CONSTRUCT && part->count > 1 && is_used_once(s, part);
        bool is_literal = ir_is_constant(part) && part->type->kind == TYPE_VECTOR;
        if (is_spelled) spell_out(s, b, part, parts);
        for (uint32_t j = 0; is_literal && j < part->type->count; j++)
            parts->items[parts->count++] = ir_extract(b, part, ir_index(b, j));
        if (!is_spelled && !is_literal) parts->items[parts->count++] = part;
        has_changed |= is_spelled || is_literal;
    }
    return has_changed;
}

static Lanes scalars_from(const Parts *parts, uint32_t start) {
    Lanes lanes = {0};
    for (uint32_t i = start; i < parts->count && type_is_scalar(parts->items[i]->type); i++)
        lanes.scalars[lanes.count++] = parts->items[i];
    return lanes;
}

// Among other operands, a packed run saves its commas; alone, it saves the constructor too.
static bool pack_run(const Shrinker *s, IrBuilder *b, Parts *parts, uint32_t start) {
    for (Lanes lanes = scalars_from(parts, start); lanes.count > 1; lanes.count--) {
        Choice choice = choose(s, &lanes, false, DEEPEST_LANES);
        int saved = (int)lanes.count - 1 + (lanes.count == parts->count ? SIZE_OF_CONSTRUCTOR : 0);
        if (choice.how == PACK_CONSTRUCT || choice.gain + saved <= 0) continue;
        parts->items[start] = pack(s, b, &lanes, choice.how, DEEPEST_LANES);
        parts->count -= lanes.count - 1;
        memmove(&parts->items[start + 1], &parts->items[start + lanes.count],
                (parts->count - start - 1) * sizeof(IrInst *));
        return true;
    }
    return false;
}

// A matrix is made of all columns or all scalars.
static IrInst *shrink_matrix(const Shrinker *s, IrBuilder *b, const IrInst *construct) {
    IrInst *scalars[MOST_LANES * MOST_LANES];
    uint32_t count = 0, rows = construct->type->element->count;
    for (uint32_t i = 0; i < construct->count; i++) {
        IrInst *column = construct->operands[i];
        bool is_spelled = column->op == OP_CONSTRUCT && column->count == rows && is_used_once(s, column);
        if (column->type->kind != TYPE_VECTOR || !(is_spelled || ir_is_constant(column))) return NULL;
        for (uint32_t j = 0; j < rows; j++)
            scalars[count++] = is_spelled ? column->operands[j] : ir_extract(b, column, ir_index(b, j));
    }
    return ir_construct(b, construct->type, scalars, count);
}

IrInst *shrink_construct(Shrinker *s, IrInst *construct) {
    IrBuilder b = pass_before(&s->pass, construct);
    if (construct->type->kind == TYPE_MATRIX) return shrink_matrix(s, &b, construct);
    if (construct->type->kind != TYPE_VECTOR || construct->count == 1) return NULL;
    Parts parts = {0};
    bool has_changed = spell_out(s, &b, construct, &parts);
    for (uint32_t i = 0; i < parts.count; i++) has_changed |= pack_run(s, &b, &parts, i);
    if (!has_changed) return NULL;
    return parts.count == 1 ? parts.items[0] : ir_construct(&b, construct->type, parts.items, parts.count);
}

// The arm of `a && b` or `a || b` that computes b, if that may as well always run.
static IrBlock *cheap_right_side(const IrInst *branch, bool is_and) {
    IrBlock *right = ir_block(branch, is_and ? BLOCK_THEN : BLOCK_OTHERWISE);
    const IrBlock *decided = ir_block(branch, is_and ? BLOCK_OTHERWISE : BLOCK_THEN);
    if (!is_bare(decided)) return NULL;
    const IrInst *outcome = decided->last->operands[0];
    if (outcome != branch->operands[0] && !(ir_is_constant(outcome) && outcome->constant->is_zero == is_and))
        return NULL;
    return is_cheap_from(right->first) ? right : NULL;
}

// `any(a.xy < b.xy) || a.z < b.z` is taken apart again, to be packed as three.
static void unpack_test(const Shrinker *s, IrInst *test, Op reduction, Lanes *lanes) {
    const Lanes *earlier = map_get(&s->packed_tests, test);
    if (earlier && test->op == reduction && earlier->count < MOST_LANES)
        *lanes = *earlier;
    else
        *lanes = (Lanes){{test}, 1};
}

IrInst *shrink_logical(Shrinker *s, IrInst *branch) {
    bool is_and = cheap_right_side(branch, true);
    IrBlock *right = cheap_right_side(branch, is_and);
    if (!right) return NULL;
    Op reduction = is_and ? OP_ALL : OP_ANY;
    Lanes lanes;
    unpack_test(s, branch->operands[0], reduction, &lanes);
    lanes.scalars[lanes.count++] = right->last->operands[0];
    int saved = (int)(lanes.count - 1) * (int)sizeof "&" - (int)sizeof "any(";
    if (operation_gain(s, &lanes, DEEPEST_LANES) + saved <= 0 || !can_call(s->pass.module, reduction)) return NULL;
    ir_move_range(right->first, right->last, branch->block, branch);
    IrBuilder b = pass_before(&s->pass, branch);
    IrInst *test = ir_unary(&b, reduction, pack(s, &b, &lanes, PACK_OPERATION, DEEPEST_LANES));
    map_put(s->pass.scratch, &s->packed_tests, test, arena_copy(s->pass.scratch, &lanes, sizeof lanes));
    return test;
}
