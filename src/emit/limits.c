#include "emit/limits.h"

#include "base/diagnostic.h"
#include "ir/constant.h"
#include "ir/limits.h"

bool check_shader_length(const Writer *w, const IrModule *module) {
    if (!writer_is_full(w) && w->emitted->code.length <= LONGEST_SHADER) return true;
    Diagnostic *error =
        report_error(w->context, module->span, "this shader's text is longer than %d MB", LONGEST_SHADER >> 20);
    add_help(w->context, error, "keep large tables in a buffer, and unroll less");
    return false;
}

static bool is_within(const IrModule *module, Span span, uint32_t count, uint32_t most, const char *things) {
    if (count <= most) return true;
    report_error(module->context, span.start ? span : module->span, "this has %u %s, and WGSL compilers take %u", count,
                 things, most);
    return false;
}

// Of the arrays in it that are written out.
static uint32_t longest_array(Types *types, const Constant *constant) {
    const Type *type = constant->type;
    if (type->size <= WGSL_MOST_CONSTRUCTED || constant->is_zero) return 0;
    uint32_t longest = type->kind == TYPE_ARRAY ? type->count : 0;
    for (uint32_t i = 0; i < type->count; i++)
        longest = larger(longest, longest_array(types, constant_part(types, constant, i)));
    return longest;
}

// Dawn takes the module, and refuses only a pipeline that uses the value.
static void warn_if_large(const IrModule *module, Span span, const Type *type) {
    if (type->size <= WGSL_LARGEST_VALUE) return;
    Diagnostic *warning = report_warning(module->context, span.start ? span : module->span,
                                         "this takes %u bytes, and Chrome allows a variable or a constant %d",
                                         type->size, WGSL_LARGEST_VALUE);
    add_help(module->context, warning, "keep it in a storage buffer");
}

static bool check_constant(const IrModule *module, Span span, const Constant *constant) {
    warn_if_large(module, span, constant->type);
    return is_within(module, span, longest_array(module->types, constant), WGSL_MOST_CONSTRUCTED, "elements");
}

static bool check_variable(const IrModule *module, Span span, Space space, const Type *type) {
    if (space == SPACE_FUNCTION || space == SPACE_PRIVATE) warn_if_large(module, span, type);
    return space == SPACE_STORAGE || type->kind != TYPE_ARRAY ||
           is_within(module, span, type->count, WGSL_LONGEST_ARRAY, "elements");
}

static uint32_t count_selectors(const IrInst *inst) {
    uint32_t selectors = 1; // the default
    for (uint32_t i = 0; i < inst->region->blocks.count; i++) selectors += ir_block(inst, i)->cases.count;
    return selectors;
}

static bool check_instruction(const IrModule *module, const IrInst *inst) {
    for (uint32_t i = 0; i < inst->count; i++)
        if (ir_is_constant(inst->operands[i]) && !check_constant(module, inst->span, inst->operands[i]->constant))
            return false;
    if (inst->op == OP_VAR) return check_variable(module, inst->span, SPACE_FUNCTION, inst->type->element);
    if (inst->op == OP_SWITCH)
        return is_within(module, inst->span, count_selectors(inst), WGSL_MOST_SELECTORS, "cases");
    return inst->op != OP_CONSTRUCT || is_within(module, inst->span, inst->count, WGSL_MOST_CONSTRUCTED, "elements");
}

static bool check_function(const IrModule *module, const Declarations *declarations, const IrFunction *function) {
    bool may_pass_a_limit = declarations->has_switch || declarations->largest_size > WGSL_MOST_CONSTRUCTED;
    for (const IrInst *inst = function->body->first; may_pass_a_limit && inst; inst = ir_next(inst))
        if (!check_instruction(module, inst)) return false;
    return function->entry ||
           is_within(module, function->span, function->body->parameters.count, WGSL_MOST_PARAMETERS, "parameters");
}

bool check_wgsl_limits(const IrModule *module, const Declarations *declarations) {
    for (uint32_t i = 0; i < declarations->structs.count; i++) {
        const Type *type = declarations->structs.items[i];
        if (!is_within(module, type->span, type->count, WGSL_MOST_MEMBERS, "members")) return false;
    }
    for (uint32_t i = 0; i < declarations->globals.count; i++) {
        const IrGlobal *global = declarations->globals.items[i];
        if (global->initial && !check_constant(module, global->span, global->initial)) return false;
        if (!check_variable(module, global->span, global->space, global->type)) return false;
    }
    for (uint32_t i = 0; i < declarations->functions.count; i++)
        if (!check_function(module, declarations, declarations->functions.items[i])) return false;
    return true;
}
