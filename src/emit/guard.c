// `x / zero` has a result while `zero` is a `let` or an argument, but `x / 0` does not compile, and neither does any op
// on constants that overflows. Where folding has put a constant in such a place, it goes through a variable. So does
// an override, whose value is not known and might be refused when the pipeline is made, unless the author put it there.
#include "emit/guard.h"

#include "ir/builder.h"
#include "ir/fold.h"

typedef struct {
    IrModule *module;
    IrFunction *function;
    Arena *arena;
    const Constant **values; // of const-expressions, by id
    uint32_t value_count;
    bool has_overrides;
    bool *is_override_expression;   // by id
    Map variables;                  // by global
    Vec(const Constant *) operands; // of the present instruction; NULL for those that are not const-expressions
} Guard;

static const Constant *known_value(const Guard *g, const IrInst *value) {
    if (value->op == OP_GLOBAL) return value->global->space == SPACE_CONST ? value->global->initial : NULL;
    return ir_is_constant(value) ? value->constant : value->id < g->value_count ? g->values[value->id] : NULL;
}

static uint32_t count_known_operands(Guard *g, const IrInst *inst) {
    uint32_t count = 0;
    for (g->operands.count = 0; g->operands.count < inst->count; count += vec_last(&g->operands) != NULL)
        vec_push(g->arena, &g->operands, known_value(g, inst->operands[g->operands.count]));
    return count;
}

// At the top of the function, where it does not get between a loop and its condition.
static IrInst *variable_of_global(Guard *g, IrInst *global) {
    MapValue *known = map_slot(g->arena, &g->variables, key_of(global));
    IrBuilder b = ir_builder_before(g->module, g->function, g->function->body->first);
    if (!known->pointer) known->pointer = ir_var(&b, global->type, global);
    return known->pointer;
}

static void pass_through_variable(Guard *g, IrInst *inst, uint32_t index) {
    IrBuilder b = ir_builder_before(g->module, g->function, inst);
    IrInst *value = inst->operands[index];
    IrInst *variable = value->op == OP_GLOBAL ? variable_of_global(g, value) : ir_var(&b, value->type, value);
    variable->name = value->name;
    inst->operands[index] = ir_load(&b, variable);
    g->operands.items[index] = NULL;
}

static bool depends_on_override(const Guard *g, const IrInst *value) {
    if (value->op == OP_GLOBAL) return value->global->space == SPACE_OVERRIDE;
    if (value->op == OP_RESULT) value = value->block->owner; // `&&` or `||`
    return value->id < g->value_count && g->is_override_expression[value->id];
}

static bool are_fixed(const Guard *g, const IrInst *inst, uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end; i++)
        if (!g->operands.items[i] && !depends_on_override(g, inst->operands[i])) return false;
    return true;
}

typedef struct {
    uint32_t first, end;
} Range;

// The operands that WGSL checks together when none of them is a run-time value.
static Range checked_operands(const IrInst *inst) {
    switch (inst->op) {
    case OP_DIVIDE:
    case OP_REMAINDER: return (Range){1, type_is_integer(inst->type) ? 2 : 1};
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT:
    case OP_ACCESS:
    case OP_EXTRACT:
    case OP_LDEXP: return (Range){1, 2};
    case OP_SMOOTHSTEP: return (Range){0, 2};
    case OP_CLAMP:
    case OP_EXTRACT_BITS:
    case OP_INSERT_BITS: return (Range){inst->count - 2, inst->count};
    default: return (Range){0, 0};
    }
}

// Whether some finite operands give no result in a const-expression.
static bool can_fail(const IrInst *inst) {
    switch (inst->op) {
    case OP_SHIFT_LEFT:
    case OP_PACK2X16FLOAT: return true;
    case OP_CONVERT: return inst->type->contents & HOLDS_F16;
    case OP_CONSTRUCT:
    case OP_EXTRACT:
    case OP_SWIZZLE:
    case OP_NEGATE:
    case OP_SELECT:
    case OP_ABS:
    case OP_MIN:
    case OP_MAX:
    case OP_CLAMP:
    case OP_SATURATE:
    case OP_FLOOR:
    case OP_CEIL:
    case OP_SIN:
    case OP_COS: return false;
    default: return op_has(inst->op, OP_IS_CONST) && type_is_float(inst->type);
    }
}

// Whether WGSL would evaluate these operands before run time, though it did not in the source.
static bool have_become_early(const Guard *g, const IrInst *inst, Range range) {
    uint32_t bits = (1u << range.end) - (1u << range.first);
    return (inst->early_operands & bits) != bits && are_fixed(g, inst, range.first, range.end);
}

static void guard_operands(Guard *g, IrInst *inst, Range range) {
    for (uint32_t i = range.end; i-- > range.first && have_become_early(g, inst, range);)
        if (depends_on_override(g, inst->operands[i])) pass_through_variable(g, inst, i);
}

static bool indexes_override_array(const IrInst *inst) {
    const Type *whole = inst->op == OP_ACCESS ? inst->operands[0]->type->element : NULL;
    return whole && whole->kind == TYPE_ARRAY && whole->override_count;
}

static void guard_overrides(Guard *g, IrInst *inst) {
    Range checked = checked_operands(inst);
    guard_operands(g, inst, checked);
    if (can_fail(inst)) guard_operands(g, inst, (Range){0, inst->count});
    if (indexes_override_array(inst) && have_become_early(g, inst, checked) && !g->operands.items[1]->is_zero)
        pass_through_variable(g, inst, 1);
    bool can_be_early = op_has(inst->op, OP_IS_CONST) || inst->op == OP_IF;
    g->is_override_expression[inst->id] = can_be_early && are_fixed(g, inst, 0, inst->count);
}

// naga checks each constant part of a shift's count, even where the others are not constant.
static bool has_excessive_part(const Guard *g, const IrInst *count) {
    const Constant *known = known_value(g, count);
    if (known) return fold_objection(g->module->types, OP_SHIFT_LEFT, known->type, (const Constant *[]){NULL, known});
    for (uint32_t i = 0; count->op == OP_CONSTRUCT && i < count->count; i++)
        if (has_excessive_part(g, count->operands[i])) return true;
    return false;
}

static bool has_override_operand(const Guard *g, const IrInst *inst) {
    for (uint32_t i = 0; i < inst->count; i++)
        if (depends_on_override(g, inst->operands[i])) return true;
    return false;
}

static bool has_early_operand(const Guard *g, const IrInst *inst) {
    for (uint32_t i = 0; i < inst->count; i++)
        if (known_value(g, inst->operands[i]) || depends_on_override(g, inst->operands[i])) return true;
    return false;
}

// Overrides aside, most ops are safe once their first operand is a run-time value, and so is picking a known part.
static bool is_plainly_safe(const Guard *g, const IrInst *inst) {
    if (!inst->count) return true;
    if (g->has_overrides || known_value(g, inst->operands[0])) return false;
    if (inst->op != OP_ACCESS && inst->op != OP_EXTRACT)
        return !checked_operands(inst).end && !op_has(inst->op, OP_NEEDS_SUBGROUPS);
    const Type *whole = type_held(inst->operands[0]->type);
    return ir_is_constant(inst->operands[1]) && constant_is_in_bounds(whole, inst->operands[1]->constant);
}

static void guard_instruction(Guard *g, IrInst *inst) {
    Types *types = g->module->types;
    bool shifts = inst->op == OP_SHIFT_LEFT || inst->op == OP_SHIFT_RIGHT;
    if (!shifts && !has_early_operand(g, inst)) return;
    uint32_t known = count_known_operands(g, inst);
    if (shifts && !g->operands.items[1] && has_excessive_part(g, inst->operands[1])) pass_through_variable(g, inst, 1);
    if (known < inst->count && (inst->op == OP_ACCESS || has_override_operand(g, inst))) guard_overrides(g, inst);
    if (!known) return;
    for (uint32_t i = inst->count;
         i-- && fold_objection(types, inst->op, inst->operands[0]->type, g->operands.items);) {
        if (!g->operands.items[i]) continue;
        pass_through_variable(g, inst, i);
        known--;
    }
    if (known < inst->count || !op_has(inst->op, OP_IS_CONST)) return;
    g->values[inst->id] =
        fold_op(types, inst->op, inst->type, g->operands.items, inst->count, inst->index, FOLD_AS_CONSTANT);
    if (!g->values[inst->id]) pass_through_variable(g, inst, 0);
}

void guard_constants(IrModule *module, IrFunction *function, Arena *arena) {
    bool has_overrides = ir_has_space(module, SPACE_OVERRIDE);
    ArenaMark mark = arena_mark(arena);
    Guard g = {module, function, arena, .value_count = function->next_id, .has_overrides = has_overrides};
    g.values = arena_array(arena, const Constant *, g.value_count);
    g.is_override_expression = arena_array(arena, bool, g.value_count);
    FOR_EACH_INST (inst, function)
        if (!is_plainly_safe(&g, inst)) guard_instruction(&g, inst);
    arena_rewind(arena, mark);
}
