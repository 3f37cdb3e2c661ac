// Expressions that are evaluated before the shader runs: constants, and what depends only on them and on overrides.
#include "wgsl/reader.h"

// They cannot be cut into statements, so the emitters recurse through them, and from each to those that it names.
enum { MOST_EARLY_VALUES = 2048 };

Term wgsl_read_early(Reader *r, Phase latest, IrFunction *code) {
    IrBuilder outer = r->b;
    ir_function_clear(r->module, code);
    r->b = ir_builder_at_end(r->module, code, code->body);
    Term value = read_value(r);
    r->b = outer;
    if (value.phase <= latest) return value;
    return wgsl_fail(r, value.span, "this must be %s, but it depends on %s",
                     latest == PHASE_CONSTANT ? "a constant" : "made of constants and overrides",
                     value.phase == PHASE_OVERRIDE ? "an override" : "a value of run time");
}

void wgsl_initialize(Reader *r, IrGlobal *global, Term value, const IrFunction *code) {
    if (ir_is_constant(value.inst)) {
        global->initial = value.inst->constant;
        return;
    }
    r->early_values += code->next_id;
    if (r->early_values > MOST_EARLY_VALUES)
        wgsl_fail(r, value.span, "this module computes more than %d values from its overrides", MOST_EARLY_VALUES);
    IrFunction *function = global->initializer = ir_function_new(r->module, NULL, value.span);
    function->body = code->body;
    function->next_id = code->next_id;
    function->result = value.type;
    IrBuilder b = ir_builder_at_end(r->module, function, function->body);
    ir_emit(&b, OP_RETURN, NULL, &value.inst, 1);
}

Term wgsl_read_constant(Reader *r) {
    IrFunction code = {0};
    return wgsl_read_early(r, PHASE_CONSTANT, &code);
}

Term wgsl_read_size(Reader *r) {
    IrFunction code = {0};
    Term size = wgsl_read_early(r, PHASE_OVERRIDE, &code);
    if (!type_is_scalar(size.type) || !type_is_integer(size.type))
        return wgsl_fail(r, size.span, "a size is an integer, but this is `%s`", type_name(r, size.type));
    if (size.phase == PHASE_CONSTANT && size.inst->constant->integer <= 0)
        return wgsl_fail(r, size.span, "a size must be more than 0");
    if (size.phase == PHASE_CONSTANT || size.inst->op == OP_GLOBAL) return size;
    IrGlobal *global = ir_global_new(r->module, NULL, size.span, SPACE_OVERRIDE, ACCESS_READ, size.type);
    global->is_expression = true;
    wgsl_initialize(r, global, size, &code);
    return wgsl_global_term(r, global, size.span);
}
