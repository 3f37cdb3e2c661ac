// Expressions: operators with only the parentheses that WGSL needs, and literals with only the suffixes.
#include "emit/wgsl.h"

// WGSL has no full order of precedence: shifts, bit operators and the two logical ones do not mix with their like.
typedef enum {
    LEVEL_PRIMARY,
    LEVEL_UNARY,
    LEVEL_PRODUCT,
    LEVEL_SUM,
    LEVEL_SHIFT,
    LEVEL_COMPARISON,
    LEVEL_AND_ALSO,
    LEVEL_OR_ELSE,
    LEVEL_AND,
    LEVEL_OR,
    LEVEL_XOR,
} Level;

static const IrInst *inlined(const Wgsl *e, const IrInst *value) {
    return plan_inlined(&e->body->plan, value);
}

static Level level_of_op(Op op) {
    switch (op) {
    case OP_NEGATE:
    case OP_NOT:
    case OP_COMPLEMENT: return LEVEL_UNARY;
    case OP_MULTIPLY:
    case OP_DIVIDE:
    case OP_REMAINDER: return LEVEL_PRODUCT;
    case OP_ADD:
    case OP_SUBTRACT: return LEVEL_SUM;
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT: return LEVEL_SHIFT;
    case OP_AND: return LEVEL_AND;
    case OP_OR: return LEVEL_OR;
    case OP_XOR: return LEVEL_XOR;
    default: return op_has(op, OP_IS_OPERATOR) ? LEVEL_COMPARISON : LEVEL_PRIMARY;
    }
}

static bool is_override_expression(const IrInst *value) {
    return value->op == OP_GLOBAL && value->global->is_expression;
}

static Level level_of(Wgsl *e, const IrInst *value) {
    if (ir_is_constant(value)) return wgsl_scaled_matrix(e, value->constant) ? LEVEL_PRODUCT : LEVEL_PRIMARY;
    if (is_override_expression(value)) return LEVEL_XOR + 1;
    const IrInst *inst = inlined(e, value);
    if (!inst) return LEVEL_PRIMARY;
    if (is_logical(inst)) return logical_parts(inst).is_and ? LEVEL_AND_ALSO : LEVEL_OR_ELSE;
    return inst->op == OP_LOAD && inst->operands[0]->op == OP_PARAMETER ? LEVEL_UNARY : level_of_op(inst->op);
}

static bool fits(Level outer, Level inner, bool is_left) {
    if (is_left && inner == outer) return outer != LEVEL_SHIFT && outer != LEVEL_COMPARISON;
    if (outer == LEVEL_AND_ALSO || outer == LEVEL_OR_ELSE) return inner <= LEVEL_COMPARISON || inner == outer;
    if (outer == LEVEL_SHIFT || outer >= LEVEL_AND) return inner <= LEVEL_UNARY;
    return inner < outer;
}

// A character that needs no space before it.
static void write_mark(Wgsl *e, char mark) {
    buffer_char(&e->writer.text, mark);
}

static void write_enclosed(Wgsl *e, const IrInst *value, Typing typing, bool needs_parentheses) {
    if (needs_parentheses) write_mark(e, '(');
    wgsl_expression(e, value, typing);
    if (needs_parentheses) write_mark(e, ')');
}

// Whether another operand, which is no literal, must have the same scalar type as this one.
static bool is_typed_by_neighbour(const IrInst *inst, uint32_t index) {
    uint32_t alike = inst->op == OP_INSERT_BITS ? 2 : inst->count;
    if (inst->op == OP_EXTRACT_BITS || inst->op == OP_EXTRACT || level_of_op(inst->op) == LEVEL_SHIFT) return false;
    if (op_has(inst->op, OP_NEEDS_SUBGROUPS)) return false;
    const Type *scalar = type_innermost_scalar(inst->operands[index]->type);
    for (uint32_t i = 0; i < alike; i++)
        if (!ir_is_constant(inst->operands[i]) && type_innermost_scalar(inst->operands[i]->type) == scalar) return true;
    return false;
}

static bool has_fixed_type(const IrInst *inst, uint32_t index) {
    switch (inst->op) {
    case OP_CALL:
    case OP_RETURN:
    case OP_CONSTRUCT: return true;
    case OP_EXTRACT:
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT:
    case OP_EXTRACT_BITS: return index > 0;
    case OP_INSERT_BITS: return index > 1;
    default: return inst->op >= OP_TEXTURE_DIMENSIONS && inst->op <= OP_ATOMIC_COMPARE_EXCHANGE_WEAK && index > 0;
    }
}

static bool needs_unsigned(Wgsl *e, const Constant *constant) {
    if (type_is_scalar(constant->type)) return constant->type->kind == TYPE_U32 && constant->integer > INT32_MAX;
    for (uint32_t i = 0; constant->type->kind == TYPE_VECTOR && i < constant->type->count; i++)
        if (needs_unsigned(e, constant_part(e->types, constant, i))) return true;
    return false;
}

// An index, a coordinate or a level may be of either sign, so a u32 that an i32 cannot hold must say what it is.
static Typing typing_of_either_sign(Wgsl *e, const IrInst *value) {
    return ir_is_constant(value) && needs_unsigned(e, value->constant) ? TYPING_DEFAULT : TYPING_GIVEN;
}

static Typing operand_typing(Wgsl *e, const IrInst *inst, uint32_t index) {
    const IrInst *operand = inst->operands[index];
    if (!ir_is_constant(operand)) return TYPING_DEFAULT;
    bool is_of_texture = inst->op >= OP_TEXTURE_DIMENSIONS && inst->op <= OP_TEXTURE_STORE;
    if (has_fixed_type(inst, index)) return is_of_texture ? typing_of_either_sign(e, operand) : TYPING_GIVEN;
    if (is_typed_by_neighbour(inst, index)) return TYPING_GIVEN;
    if (inst->op == OP_SELECT && index == 1 && e->minifies) return TYPING_GIVEN;
    return plan_is_constant(&e->body->plan, inst) ? TYPING_CONCRETE : TYPING_DEFAULT;
}

static void write_operator(Wgsl *e, const char *sign) {
    if (!e->minifies) write_text(&e->writer, " ");
    write_text(&e->writer, sign);
    if (!e->minifies) write_text(&e->writer, " ");
}

static bool is_inline_op(const Wgsl *e, const IrInst *value, Op op) {
    return value->op == op && inlined(e, value);
}

// `a * (b / c)` is `b / c * a`, bit for bit.
static bool is_shorter_reversed(const IrInst *inst, Level left, Level right) {
    Level level = level_of_op(inst->op);
    return !fits(level, right, false) && fits(level, right, true) &&
           fits(level, left, false) == fits(level, left, true) && ir_commutes(inst);
}

// `a < b >> c` would read as the template list `a<b>`.
static void write_binary(Wgsl *e, const IrInst *inst, Op op) {
    Level levels[] = {level_of(e, inst->operands[0]), level_of(e, inst->operands[1])};
    bool is_reversed = e->minifies && is_shorter_reversed(inst, levels[0], levels[1]);
    for (uint32_t i = 0; i < 2; i++) {
        const IrInst *operand = inst->operands[i ^ is_reversed];
        bool closes_template = i && is_inline_op(e, operand, OP_SHIFT_RIGHT);
        if (i) write_operator(e, OPS[op].wgsl);
        write_enclosed(e, operand, operand_typing(e, inst, i ^ is_reversed),
                       closes_template || !fits(level_of_op(op), levels[i ^ is_reversed], !i));
    }
}

static void write_unary(Wgsl *e, Op op, const IrInst *operand) {
    write_text(&e->writer, OPS[op].wgsl);
    write_enclosed(e, operand, TYPING_CONCRETE, level_of(e, operand) > LEVEL_UNARY);
}

static bool is_spread(const Wgsl *e, Condition condition) {
    return condition.is_negated && shape_spreads_negation(&e->body->plan, condition.value);
}

static Level level_of_condition(Wgsl *e, Condition condition) {
    Level level = level_of(e, condition.value);
    if (!condition.is_negated) return level;
    if (!is_spread(e, condition)) return LEVEL_UNARY;
    return level == LEVEL_AND_ALSO ? LEVEL_OR_ELSE : level == LEVEL_OR_ELSE ? LEVEL_AND_ALSO : level;
}

static void write_logical_operand(Wgsl *e, Condition condition, Level outer) {
    bool needs_parentheses = !fits(outer, level_of_condition(e, condition), false);
    if (needs_parentheses) write_mark(e, '(');
    wgsl_condition(e, condition);
    if (needs_parentheses) write_mark(e, ')');
}

void wgsl_conjunct(Wgsl *e, Condition condition) {
    write_logical_operand(e, condition, LEVEL_AND_ALSO);
}

static void write_logical(Wgsl *e, Logical logical, bool is_negated) {
    Level level = logical.is_and != is_negated ? LEVEL_AND_ALSO : LEVEL_OR_ELSE;
    write_logical_operand(e, shape_condition(&e->body->plan, logical.left, logical.negates_left != is_negated), level);
    write_operator(e, level == LEVEL_AND_ALSO ? "&&" : "||");
    write_logical_operand(e, shape_condition(&e->body->plan, logical.right, is_negated), level);
}

void wgsl_condition(Wgsl *e, Condition condition) {
    const IrInst *inst = maker_of(condition.value);
    if (!condition.is_negated) {
        wgsl_expression(e, condition.value, TYPING_DEFAULT);
    } else if (!is_spread(e, condition)) {
        write_unary(e, OP_NOT, condition.value);
    } else if (is_logical(inst)) {
        write_logical(e, logical_parts(inst), true);
    } else if (inst->op == OP_ANY || inst->op == OP_ALL) {
        wgsl_word(e, inst->op == OP_ANY ? "all" : "any");
        write_mark(e, '(');
        wgsl_condition(e, (Condition){inst->operands[0], true});
        write_mark(e, ')');
    } else {
        write_binary(e, inst, ir_opposite(inst));
    }
}

static bool may_open_template(const Wgsl *e, const IrInst *value) {
    return is_inline_op(e, value, OP_LESS) || (value->op == OP_RESULT && inlined(e, value)) ||
           is_override_expression(value);
}

static bool may_close_template(Wgsl *e, const IrInst *value) {
    if (value->op == OP_RESULT && inlined(e, value)) return true;
    bool compares = value->count == 2 && level_of_op(value->op) == LEVEL_COMPARISON && inlined(e, value);
    if (compares && is_inline_op(e, value->operands[0], OP_SHIFT_RIGHT)) return true;
    bool starts_so = value->op == OP_GREATER || value->op == OP_GREATER_EQUAL || value->op == OP_SHIFT_RIGHT;
    return (starts_so && inlined(e, value)) || is_override_expression(value);
}

// `f(a < b, c > d)` would read as a template list too.
void wgsl_arguments(Wgsl *e, const IrInst *inst, bool is_tall) {
    uint32_t last_closing = inst->count;
    while (last_closing && !may_close_template(e, inst->operands[--last_closing])) {
    }
    e->writer.indentation += is_tall;
    write_mark(e, '(');
    for (uint32_t i = 0; i < inst->count; i++) {
        const IrInst *operand = inst->operands[i];
        if (i) write_mark(e, ',');
        if (!e->minifies && (i || is_tall)) write_text(&e->writer, is_tall ? "\n" : " ");
        write_enclosed(e, operand, operand_typing(e, inst, i), i < last_closing && may_open_template(e, operand));
    }
    e->writer.indentation -= is_tall;
    if (is_tall) write_text(&e->writer, "\n");
    write_mark(e, ')');
}

static void write_component(Wgsl *e, uint32_t index) {
    write_mark(e, "xyzw"[index & 3]);
}

static void write_selector(Wgsl *e, const Type *whole, const IrInst *index) {
    if (whole->kind == TYPE_STRUCT) {
        write_mark(e, '.');
        write_symbol(&e->writer, &wgsl_type_symbols(e, whole)->members[index->constant->integer]);
    } else if (whole->kind == TYPE_VECTOR && ir_is_constant(index)) {
        write_mark(e, '.');
        write_component(e, (uint32_t)index->constant->integer);
    } else {
        write_mark(e, '[');
        wgsl_expression(e, index, typing_of_either_sign(e, index));
        write_mark(e, ']');
    }
}

static void write_name(Wgsl *e, const IrInst *value) {
    if (value->op == OP_GLOBAL) {
        write_symbol(&e->writer, e->globals[value->global->id]);
        return;
    }
    const Local *local = &e->body->locals[maker_of(value)->id];
    write_symbol(&e->writer, local->symbol);
    if (!local->member) return;
    write_mark(e, '.');
    write_symbol(&e->writer, local->member);
}

void wgsl_place(Wgsl *e, const IrInst *pointer) {
    if (pointer->op != OP_ACCESS) {
        if (pointer->op == OP_PARAMETER) write_text(&e->writer, "*");
        write_name(e, pointer);
        return;
    }
    const IrInst *whole = pointer->operands[0];
    if (whole->op == OP_PARAMETER) write_mark(e, '(');
    wgsl_place(e, whole);
    if (whole->op == OP_PARAMETER) write_mark(e, ')');
    write_selector(e, whole->type->element, pointer->operands[1]);
}

static void write_whole(Wgsl *e, const IrInst *selection) {
    const IrInst *whole = selection->operands[0];
    write_enclosed(e, whole, operand_typing(e, selection, 0), level_of(e, whole) != LEVEL_PRIMARY);
}

static void write_construct(Wgsl *e, const IrInst *inst) {
    bool has_typed_part = false;
    for (uint32_t i = 0; i < inst->count; i++) has_typed_part |= !ir_is_constant(inst->operands[i]);
    wgsl_constructor(e, inst->type, has_typed_part && (e->minifies || type_is_bool(inst->type)));
    wgsl_arguments(e, inst, false);
}

static void write_builtin(Wgsl *e, const IrInst *inst) {
    if (!e->builtins[inst->op]) e->builtins[inst->op] = writer_builtin(&e->writer, OPS[inst->op].wgsl);
    if (op_has(inst->op, OP_NEEDS_SUBGROUPS)) e->extensions |= 1u << EXTENSION_SUBGROUPS;
    write_symbol(&e->writer, e->builtins[inst->op]);
    if (inst->op == OP_BITCAST) {
        write_text(&e->writer, "<");
        wgsl_type(e, inst->type);
        write_text(&e->writer, ">");
    }
    wgsl_arguments(e, inst, false);
}

void wgsl_operation(Wgsl *e, const IrInst *inst) {
    switch (inst->op) {
    case OP_IF: write_logical(e, logical_parts(inst), false); break;
    case OP_LOAD: wgsl_place(e, inst->operands[0]); break;
    case OP_BIND: wgsl_expression(e, inst->operands[0], TYPING_DEFAULT); break;
    case OP_CONSTRUCT: write_construct(e, inst); break;
    case OP_EXTRACT:
        write_whole(e, inst);
        write_selector(e, inst->operands[0]->type, inst->operands[1]);
        break;
    case OP_SWIZZLE:
        write_whole(e, inst);
        write_mark(e, '.');
        for (uint32_t i = 0; i < inst->type->count; i++) write_component(e, inst->index >> 2 * i);
        break;
    case OP_CONVERT:
        wgsl_type(e, inst->type);
        wgsl_arguments(e, inst, false);
        break;
    case OP_CALL:
        write_symbol(&e->writer, e->functions[inst->callee->id]);
        wgsl_arguments(e, inst, false);
        break;
    default:
        if (!op_has(inst->op, OP_IS_OPERATOR))
            write_builtin(e, inst);
        else if (inst->count == 1)
            write_unary(e, inst->op, inst->operands[0]);
        else
            write_binary(e, inst, inst->op);
    }
}

void wgsl_initializer(Wgsl *e, const IrFunction *initializer, Typing typing) {
    Body body = {.plan = plan_function(initializer, PLAN_EXPRESSION, e->arena)}, *outer = e->body;
    e->body = &body;
    wgsl_expression(e, initializer->body->last->operands[0], typing);
    e->body = outer;
}

void wgsl_array_length(Wgsl *e, const IrGlobal *count) {
    write_enclosed(e, &count->value, TYPING_DEFAULT, count->is_expression);
}

void wgsl_expression(Wgsl *e, const IrInst *value, Typing typing) {
    if (ir_is_constant(value)) {
        wgsl_constant(e, value->constant, typing);
    } else if (is_override_expression(value)) {
        wgsl_initializer(e, value->global->initializer, TYPING_CONCRETE);
    } else if (value->type->kind == TYPE_POINTER && value->op != OP_PARAMETER) {
        write_text(&e->writer, "&");
        wgsl_place(e, value);
    } else if (value->op != OP_GLOBAL && inlined(e, value)) {
        wgsl_operation(e, maker_of(value));
    } else {
        write_name(e, value);
    }
}
