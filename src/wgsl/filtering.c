// Finds out from their uses which samplers and textures of a WGSL file must not filter, as it has no layout to say so.
//
// WebGPU refuses a filtering sampler beside a depth or an integer texture. And a float texture that is only loaded from
// may have any format, `r32float` too, which `layout: 'auto'` allows by calling it unfilterable.
#include "wgsl/wgsl.h"

typedef uint8_t Uses;

enum { IS_USED = 1, MEETS_SAMPLER = 2, MEETS_UNFILTERABLE = 4 };

typedef struct {
    Uses *of_globals;     // by id
    Uses **of_parameters; // by the function's id, then by index
} Survey;

static bool has_float_texels(const Type *texture) {
    return texture->texture.class == TEXTURE_SAMPLED && type_is_float(texture->element);
}

// A builtin's sampler follows its texture.
static Uses uses_by(const Survey *s, const IrInst *inst, uint32_t operand) {
    if (inst->op == OP_CALL) return s->of_parameters[inst->callee->id][operand];
    if (!op_has(inst->op, OP_IS_BUILTIN)) return 0;
    if (inst->operands[operand]->type->kind == TYPE_TEXTURE) {
        bool has_sampler = operand + 1 < inst->count && inst->operands[operand + 1]->type->kind == TYPE_SAMPLER;
        return IS_USED | (has_sampler ? MEETS_SAMPLER : 0);
    }
    const Type *texture = inst->operands[operand - 1]->type;
    return has_float_texels(texture) || texture->texture.class == TEXTURE_EXTERNAL ? 0 : MEETS_UNFILTERABLE;
}

// A handle is always a global or a parameter.
static void survey_function(const Survey *s, const IrFunction *function) {
    FOR_EACH_INST (inst, function) {
        for (uint32_t i = 0; i < inst->count; i++) {
            const IrInst *handle = inst->operands[i];
            if (!(handle->type->contents & HOLDS_HANDLE)) continue;
            if (handle->op == OP_GLOBAL) s->of_globals[handle->global->id] |= uses_by(s, inst, i);
            if (handle->op == OP_PARAMETER) s->of_parameters[function->id][handle->index] |= uses_by(s, inst, i);
        }
    }
}

static bool is_unfilterable(const Type *type, Uses uses) {
    if (type->kind == TYPE_SAMPLER) return uses & MEETS_UNFILTERABLE;
    return type->kind == TYPE_TEXTURE && uses == IS_USED;
}

void wgsl_infer_filtering(IrModule *module) {
    Arena *scratch = &module->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    IrFunctions functions = ir_reachable_functions(module, scratch);
    Survey s = {arena_array(scratch, Uses, module->globals.count),
                arena_array(scratch, Uses *, module->functions.count)};
    for (uint32_t i = 0; i < functions.count; i++) {
        const IrFunction *function = functions.items[i];
        s.of_parameters[function->id] = arena_array(scratch, Uses, function->body->parameters.count);
        survey_function(&s, function);
    }
    for (uint32_t i = 0; i < module->globals.count; i++)
        module->globals.items[i]->is_unfilterable = is_unfilterable(module->globals.items[i]->type, s.of_globals[i]);
    arena_rewind(scratch, mark);
}
