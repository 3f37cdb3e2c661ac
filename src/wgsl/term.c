// What is done with terms once they are read: loading, converting, and applying ops in the right phase.
//
// A const-expression is folded by WGSL's strict rules, and may stay abstract. Anything else is built, with abstract
// operands made concrete. The builder may still fold it, by the rules of run time, when a `let` names a constant.
#include "wgsl/reader.h"

#include "ir/fold.h"

Term wgsl_global_term(Reader *r, IrGlobal *global, Span span) {
    if (global->space == SPACE_CONST && global->initial) {
        if (global->type->kind == TYPE_ARRAY) map_put(&r->arena, &r->named_arrays, global->initial, global);
        return constant_term(global->initial, span);
    }
    if (global->value.type->kind == TYPE_POINTER) return reference_term(&global->value, span);
    return value_term(&global->value, global->space == SPACE_OVERRIDE ? PHASE_OVERRIDE : PHASE_RUN_TIME, span);
}

static Term undeclared(Reader *r, const Atom *name, Span span) {
    static const char *const UNSUPPORTED[] = {"buffer",       "bufferView",     "bufferArrayView",
                                              "bufferLength", "atomicStoreMin", "atomicStoreMax"};
    if (wgsl_word_index(name, UNSUPPORTED, COUNT_OF(UNSUPPORTED)) >= 0) return wgsl_refuse(r, span, name->text);
    if (op_named(name)) return wgsl_fail(r, span, "`%s` is a builtin function, and must be called", name->text);
    Term failure = wgsl_fail(r, span, "`%s` is not declared", name->text);
    if (!r->error) return failure;
    if (r->text->look_up) wgsl_help(r, "if it comes from JavaScript, list it among the externals, as `$uses` does");
    Suggestion suggestion = {.wrong = name->text};
    for (uint32_t i = r->visible.count; i--;) suggestion_offer(&suggestion, r->visible.items[i]->name->text);
    wgsl_offer_types(&suggestion);
    for (Op op = OP_NONE; op < OP_COUNT; op++)
        if (op_has(op, OP_IS_BUILTIN)) suggestion_offer(&suggestion, OPS[op].wgsl);
    wgsl_suggest(r, &suggestion);
    return failure;
}

Term wgsl_misused(Reader *r, Term term, const char *wanted) {
    static const char *const KINDS[] = {"a value", "a variable", "a type", "a function"};
    if (term.kind == TERM_WORD) return undeclared(r, term.word, term.span);
    return wgsl_fail(r, term.span, "expected %s, but this is %s", wanted, KINDS[term.kind]);
}

Term wgsl_load(Reader *r, Term term) {
    if (term.kind != TERM_REFERENCE) return wgsl_misused(r, term, "a value");
    if (!term.type->is_constructible) {
        Term failure = wgsl_fail(r, term.span, "`%s` cannot be read as one value", type_name(r, term.type));
        if (term.type->kind == TYPE_ATOMIC) wgsl_help(r, "use `atomicLoad`");
        return failure;
    }
    IrInst *value = ir_load(builder(r, term.span), term.inst);
    if (term.swizzle_count) value = ir_swizzle(&r->b, value, term.swizzle, term.swizzle_count);
    return value_term(value, PHASE_RUN_TIME, term.span);
}

static Term zero_term(Reader *r, const Type *type, Span span) {
    return constant_term(constant_zero(r->types, type), span);
}

static Term mismatch(Reader *r, Term value, const Type *type) {
    wgsl_fail(r, value.span, "expected `%s`, but this is `%s`", type_name(r, type), type_name(r, value.type));
    const Type *scalar = type_scalar_of(type);
    if (scalar && type_with_scalar(r->types, value.type, scalar) == type)
        wgsl_help(r, text_format(&r->arena, "convert it with `%s(…)`", type_name(r, type)));
    return zero_term(r, type, value.span);
}

Term wgsl_convert(Reader *r, Term value, const Type *type) {
    if (value.type == type) return value;
    if (!type_converts(r->types, value.type, type)) return mismatch(r, value, type);
    const Constant *converted = fold_op(r->types, OP_CONVERT, type, &value.inst->constant, 1, 0, FOLD_AS_CONSTANT);
    if (converted) return constant_term(converted, value.span);
    if (!r->is_skipped) wgsl_fail(r, value.span, "this value does not fit in `%s`", type_name(r, type));
    return zero_term(r, type, value.span);
}

Term wgsl_concrete(Reader *r, Term value) {
    return wgsl_convert(r, value, type_concrete(r->types, value.type));
}

const Type *wgsl_common_type(Reader *r, const Type *a, const Type *b) {
    return type_converts(r->types, a, b) ? b : a;
}

Phase wgsl_latest_phase(const Term *terms, uint32_t count) {
    Phase phase = PHASE_CONSTANT;
    for (uint32_t i = 0; i < count; i++)
        if (terms[i].phase > phase) phase = terms[i].phase;
    return phase;
}

static void check_constant_operands(Reader *r, Op op, const Term *operands, uint32_t count, Span span) {
    const Constant *constants[MOST_OP_OPERANDS] = {0};
    if (count < 2 || op == OP_CONSTRUCT || r->is_skipped) return;
    for (uint32_t i = 0; i < count; i++)
        if (operands[i].phase == PHASE_CONSTANT) constants[i] = operands[i].inst->constant;
    const char *objection = fold_objection(r->types, op, operands[0].type, constants);
    if (objection) wgsl_fail(r, span, "%s", objection);
}

static Term fold(Reader *r, Op op, const Type *result, const Term *operands, uint32_t count, Span span) {
    ArenaMark mark = arena_mark(&r->arena);
    const Constant **constants = arena_array(&r->arena, const Constant *, count);
    for (uint32_t i = 0; i < count; i++) constants[i] = operands[i].inst->constant;
    const Constant *constant = fold_op(r->types, op, result, constants, count, 0, FOLD_AS_CONSTANT);
    arena_rewind(&r->arena, mark);
    if (constant) return constant_term(constant, span);
    if (!r->is_skipped) wgsl_fail(r, span, "this constant expression has no value in `%s`", type_name(r, result));
    return zero_term(r, result, span);
}

static void mark_early_operands(IrInst *inst, const Term *operands) {
    for (uint32_t i = 0; i < inst->count && i < MOST_EARLY_OPERANDS; i++)
        if (operands[i].phase != PHASE_RUN_TIME) inst->early_operands |= 1u << i;
}

Term wgsl_build(Reader *r, Op op, const Type *result, const Term *operands, uint32_t count, Span span) {
    Phase phase = op_has(op, OP_IS_CONST) ? wgsl_latest_phase(operands, count) : PHASE_RUN_TIME;
    check_constant_operands(r, op, operands, count, span);
    if (phase == PHASE_CONSTANT) return fold(r, op, result, operands, count, span);
    r->operands.count = 0;
    for (uint32_t i = 0; i < count; i++) vec_push(&r->arena, &r->operands, operands[i].inst);
    IrInst *inst = ir_op(builder(r, span), op, result, r->operands.items, count);
    mark_early_operands(inst, operands);
    return value_term(inst, phase, span);
}

static Term no_overload(Reader *r, Op op, const Term *operands, uint32_t count, Span span) {
    Buffer given = {.arena = &r->arena};
    for (uint32_t i = 0; i < count; i++) buffer_format(&given, "%s%s", i ? ", " : "", type_name(r, operands[i].type));
    Term failure = wgsl_fail(r, span, "`%s` does not take (%s)", OPS[op].wgsl, buffer_finish(&given).data);
    wgsl_help(r, op_usage(r->context, op));
    return failure;
}

// The constants that texture builtins take have small ranges: a gathered component comes first, an offset last.
static void check_immediate(Reader *r, Op op, uint32_t index, Term operand) {
    int least = index ? -8 : 0, most = index ? 7 : 3;
    if (operand.phase != PHASE_CONSTANT) {
        wgsl_fail(r, operand.span, "`%s` needs a constant here", OPS[op].wgsl);
        return;
    }
    for (uint32_t i = 0; !op_has(op, OP_NEEDS_SUBGROUPS) && i < type_width(operand.type); i++) {
        int64_t value = constant_component(r->types, operand.inst->constant, i)->integer;
        if (value < least || value > most) wgsl_fail(r, operand.span, "this must be from %d to %d", least, most);
    }
}

Term wgsl_apply(Reader *r, Op op, Term *operands, uint32_t count, Span span) {
    const Type *types[MOST_OP_OPERANDS];
    for (uint32_t i = 0; i < count && i < MOST_OP_OPERANDS; i++) types[i] = operands[i].type;
    Conversion conversion = wgsl_latest_phase(operands, count) == PHASE_CONSTANT ? CONVERT_CONSTANTS : CONVERT_ABSTRACT;
    Signature signature;
    if (!op_resolve(r->types, op, types, count, conversion, &signature))
        return no_overload(r, op, operands, count, span);
    for (uint32_t i = 0; i < count; i++) {
        convert_in_place(r, &operands[i], signature.parameters[i]);
        if (signature.must_be_constant >> i & 1) check_immediate(r, op, i, operands[i]);
    }
    return wgsl_build(r, op, signature.result, operands, count, span);
}
