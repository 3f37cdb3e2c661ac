// Expressions, and the helper functions that some ops become.
#include "emit/glsl.h"

// ---- Patterns

// A letter's first mention is its declaration.
static void write_letter(Glsl *e, char letter) {
    Symbol **symbol = &e->letters[letter - 'a'];
    if (!*symbol) {
        *symbol = writer_symbol(&e->writer, SYMBOL_LOCAL, intern(e->module->context, (Str){&letter, 1}));
        writer_declare(&e->writer, *symbol);
    }
    write_symbol(&e->writer, *symbol);
}

void glsl_open_letters(Glsl *e) {
    writer_open_scope(&e->writer);
    memset(e->letters, 0, sizeof e->letters);
}

static void write_type_code(Glsl *e, char code, const IrInst *inst) {
    uint32_t width = type_width(inst->operands[0]->type);
    TypeKind scalar = code == 'F' ? TYPE_F32 : code == 'I' ? TYPE_I32 : TYPE_U32;
    if (code == 'N')
        write_integer(&e->writer, width);
    else if (code == 'T')
        glsl_type(e, inst->type);
    else if (code <= '9')
        glsl_type(e, inst->operands[code - '0']->type);
    else
        glsl_type(e, type_vector(e->types, type_scalar(e->types, scalar), width));
}

// Operators group from the left, except `?:`. Readable code does not rely on anyone knowing how bit operators mix.
static Binds loosest_operand(const Glsl *e, Binds binds, bool is_left) {
    bool is_obscure = binds == BINDS_SHIFT || (binds >= BINDS_AND && binds <= BINDS_OR);
    if (is_obscure && !e->minifies) return BINDS_UNARY;
    return binds <= BINDS_UNARY || (is_left && binds != BINDS_CHOICE) ? binds : binds - 1;
}

// Gives the length of the piece at `at`.
static size_t write_piece(Glsl *e, Spelling spelling, const char *at, const IrInst *inst) {
    bool is_code = inst && (*at == '#' || *at == '$' || *at == '%') && is_word_byte(at[1]);
    if (is_code && *at == '$')
        write_type_code(e, at[1], inst);
    else if (is_code && at[1] == 's')
        glsl_sampler(e, inst);
    else if (is_code)
        glsl_operand(e, inst->operands[at[1] - '0'],
                     *at == '#' ? BINDS_CHOICE : loosest_operand(e, spelling.binds, at == spelling.pattern));
    if (is_code) return 2;

    size_t length = 1;
    while (is_word_byte(*at) && is_word_byte(at[length])) length++;
    if (length == 1 && *at >= 'a' && *at <= 'z' && (at == spelling.pattern || at[-1] != '.'))
        write_letter(e, *at);
    else if (*at > ' ')
        write_token(&e->writer, (Str){at, (uint32_t)length});
    else
        write_text(&e->writer, *at == ' ' ? " " : "\n");
    return length;
}

static void write_pattern(Glsl *e, Spelling spelling, const IrInst *inst) {
    for (const char *at = spelling.pattern; *at;) {
        // The writer would put a space inside `++` and `--`, so they go to it whole.
        size_t doubled = (*at == '+' || *at == '-') && at[1] == *at ? 2 : 0;
        if (doubled) write_token(&e->writer, (Str){at, 2});
        at += doubled ? doubled : write_piece(e, spelling, at, inst);
    }
}

void glsl_letters(Glsl *e, const char *text) {
    write_pattern(e, (Spelling){text, BINDS_PRIMARY}, NULL);
}

// ---- Helpers

static bool is_helper(Spelling spelling) {
    return spelling.pattern && strstr(spelling.pattern, "return");
}

static Declared *helper_of(Glsl *e, const IrInst *inst, Spelling spelling) {
    static const char *const NAMES[OP_COUNT] = {[OP_DIVIDE] = "quotient", [OP_REMAINDER] = "remainder"};
    Buffer key = {.arena = e->arena};
    buffer_format(&key, "%d %s", inst->op, spelling.pattern);
    for (uint32_t i = 0; i < inst->count; i++) buffer_format(&key, " %u", inst->operands[i]->type->id);
    return glsl_declared(e, intern(e->module->context, buffer_finish(&key)),
                         NAMES[inst->op] ? NAMES[inst->op] : OPS[inst->op].wgsl);
}

void glsl_need_helper(Glsl *e, const IrInst *inst) {
    Spelling spelling = glsl_spelling(e, inst);
    if (!is_helper(spelling)) return;
    Declared *helper = helper_of(e, inst, spelling);
    if (!glsl_is_first_need(e, helper)) return;
    glsl_open_helper(e, inst->type, helper->symbol);
    for (uint32_t i = 0; i < inst->count; i++) {
        write_text(&e->writer, i ? ", " : "");
        glsl_type(e, inst->operands[i]->type);
        write_text(&e->writer, " ");
        write_letter(e, (char)('a' + i));
    }
    write_text(&e->writer, ")");
    write_open_brace(&e->writer);
    write_text(&e->writer, "\n");
    write_pattern(e, spelling, inst);
    glsl_close_helper(e);
}

// ---- Expressions

static Binds binds_of(Glsl *e, const IrInst *value) {
    const IrInst *inst = plan_inlined(&e->plan, value);
    if (!inst) return BINDS_PRIMARY;
    if (is_logical(inst)) return logical_parts(inst).is_and ? BINDS_AND_ALSO : BINDS_OR_ELSE;
    return glsl_spelling(e, inst).binds;
}

void glsl_operand(Glsl *e, const IrInst *value, Binds loosest) {
    bool needs_parentheses = loosest < BINDS_CHOICE && binds_of(e, value) > loosest;
    write_text(&e->writer, needs_parentheses ? "(" : "");
    glsl_expression(e, value);
    write_text(&e->writer, needs_parentheses ? ")" : "");
}

static void write_infix(Glsl *e, const IrInst *inst, const char *sign) {
    Binds binds = glsl_spelling(e, inst).binds;
    glsl_operand(e, inst->operands[0], loosest_operand(e, binds, true));
    write_text(&e->writer, " ");
    write_text(&e->writer, sign);
    write_text(&e->writer, " ");
    glsl_operand(e, inst->operands[1], loosest_operand(e, binds, false));
}

// Nothing that takes a condition binds tighter than a comparison.
void glsl_condition(Glsl *e, Condition condition, Binds loosest) {
    Op opposite =
        condition.is_negated && plan_inlined(&e->plan, condition.value) ? ir_opposite(condition.value) : OP_NONE;
    if (opposite) {
        write_infix(e, condition.value, OPS[opposite].glsl);
        return;
    }
    write_text(&e->writer, condition.is_negated ? "!" : "");
    glsl_operand(e, condition.value, condition.is_negated ? BINDS_UNARY : loosest);
}

static void write_logical(Glsl *e, Logical logical) {
    Binds binds = logical.is_and ? BINDS_AND_ALSO : BINDS_OR_ELSE;
    glsl_condition(e, shape_condition(&e->plan, logical.left, logical.negates_left), binds);
    write_text(&e->writer, logical.is_and ? " && " : " || ");
    glsl_operand(e, logical.right, binds);
}

static void write_arguments(Glsl *e, const IrInst *inst) {
    write_text(&e->writer, "(");
    for (uint32_t i = 0; i < inst->count; i++) {
        write_text(&e->writer, i ? ", " : "");
        glsl_expression(e, inst->operands[i]);
    }
    write_text(&e->writer, ")");
}

static void write_components(Glsl *e, uint32_t indices, uint32_t count) {
    write_text(&e->writer, ".");
    for (uint32_t i = 0; i < count; i++) buffer_char(&e->writer.text, "xyzw"[indices >> 2 * i & 3]);
}

static void write_selection(Glsl *e, const IrInst *inst) {
    const Type *whole = type_held(inst->operands[0]->type);
    const IrInst *index = inst->operands[1];
    glsl_operand(e, inst->operands[0], BINDS_PRIMARY);
    if (whole->kind == TYPE_STRUCT) {
        write_text(&e->writer, ".");
        write_symbol(&e->writer, &glsl_struct(e, whole)->members[index->constant->integer]);
    } else if (whole->kind == TYPE_VECTOR && ir_is_constant(index)) {
        write_components(e, (uint32_t)index->constant->integer, 1);
    } else if (ir_is_constant(index) && index->constant->integer > INT32_MAX) {
        write_text(&e->writer, "[2147483647]"); // as far out of range, where GLSL would refuse a negative `int`
    } else {
        write_text(&e->writer, "[");
        glsl_expression(e, index);
        write_text(&e->writer, "]");
    }
}

static void write_spelled(Glsl *e, const IrInst *inst) {
    Spelling spelling = glsl_spelling(e, inst);
    if (is_helper(spelling)) {
        write_symbol(&e->writer, helper_of(e, inst, spelling)->symbol);
        write_arguments(e, inst);
    } else if (spelling.pattern) {
        write_pattern(e, spelling, inst);
    } else if (spelling.binds > BINDS_UNARY) {
        write_infix(e, inst, OPS[inst->op].glsl);
    } else {
        write_text(&e->writer, OPS[inst->op].glsl);
        if (spelling.binds == BINDS_UNARY)
            glsl_operand(e, inst->operands[0], BINDS_UNARY);
        else
            write_arguments(e, inst);
    }
}

void glsl_operation(Glsl *e, const IrInst *inst) {
    if (inst->count && glsl_is_in_words(e, inst->operands[0]) && !op_has(inst->op, OP_IS_ATOMIC)) {
        (inst->op == OP_ACCESS ? glsl_word_place : glsl_word_access)(e, inst);
        return;
    }
    switch (inst->op) {
    case OP_IF: write_logical(e, logical_parts(inst)); break;
    case OP_LOAD: glsl_expression(e, inst->operands[0]); break;
    case OP_ACCESS:
    case OP_EXTRACT: write_selection(e, inst); break;
    case OP_SWIZZLE:
        glsl_operand(e, inst->operands[0], BINDS_PRIMARY);
        write_components(e, inst->index, inst->type->count);
        break;
    case OP_CONSTRUCT:
        glsl_type(e, inst->type);
        write_arguments(e, inst);
        break;
    case OP_CALL:
        write_symbol(&e->writer, e->functions[inst->callee->id]);
        write_arguments(e, inst);
        break;
    default: write_spelled(e, inst);
    }
}

// A pointer is written as the place that it points to.
void glsl_expression(Glsl *e, const IrInst *value) {
    if (ir_is_constant(value))
        glsl_constant(e, value->constant);
    else if (value->op == OP_GLOBAL)
        write_symbol(&e->writer, e->globals[value->global->id].symbol);
    else if (plan_inlined(&e->plan, value))
        glsl_operation(e, maker_of(value));
    else
        write_symbol(&e->writer, e->locals[maker_of(value)->id]);
}
