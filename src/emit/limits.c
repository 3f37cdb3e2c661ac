// WGSL promises less than these numbers, and lets each implementation go further. They are as far as Dawn goes.
#include "emit/limits.h"

#include "base/diagnostic.h"
#include "ir/constant.h"

enum { MOST_PARAMETERS = 255, MOST_MEMBERS = 16383, MOST_SELECTORS = 16383, MOST_ELEMENTS = 32767 };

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
    if (type->size <= MOST_ELEMENTS || constant->is_zero) return 0;
    uint32_t longest = type->kind == TYPE_ARRAY ? type->count : 0;
    for (uint32_t i = 0; i < type->count; i++) {
        uint32_t inner = longest_array(types, constant_part(types, constant, i));
        if (inner > longest) longest = inner;
    }
    return longest;
}

static bool check_array(const IrModule *module, Span span, uint32_t count) {
    if (is_within(module, span, count, MOST_ELEMENTS, "elements")) return true;
    add_help(module->context, vec_last(&module->context->diagnostics), "keep it in a storage buffer");
    return false;
}

static bool check_instruction(const IrModule *module, const IrInst *inst) {
    for (uint32_t i = 0; i < inst->count; i++)
        if (ir_is_constant(inst->operands[i]) &&
            !check_array(module, inst->span, longest_array(module->types, inst->operands[i]->constant)))
            return false;
    if (inst->op != OP_SWITCH) return inst->op != OP_CONSTRUCT || check_array(module, inst->span, inst->count);
    uint32_t selectors = 1; // the default
    for (uint32_t i = 0; i < inst->region->blocks.count; i++) selectors += ir_block(inst, i)->cases.count;
    return is_within(module, inst->span, selectors, MOST_SELECTORS, "cases");
}

static bool check_function(const IrModule *module, const IrFunction *function) {
    FOR_EACH_INST (inst, function)
        if (!check_instruction(module, inst)) return false;
    return function->entry ||
           is_within(module, function->span, function->body->parameters.count, MOST_PARAMETERS, "parameters");
}

bool check_wgsl_limits(const IrModule *module, const Declarations *declarations) {
    for (uint32_t i = 0; i < declarations->structs.count; i++) {
        const Type *type = declarations->structs.items[i];
        if (!is_within(module, type->span, type->count, MOST_MEMBERS, "members")) return false;
    }
    for (uint32_t i = 0; i < declarations->globals.count; i++) {
        const IrGlobal *global = declarations->globals.items[i];
        if (global->initial && !check_array(module, global->span, longest_array(module->types, global->initial)))
            return false;
    }
    for (uint32_t i = 0; i < declarations->functions.count; i++)
        if (!check_function(module, declarations->functions.items[i])) return false;
    return true;
}
