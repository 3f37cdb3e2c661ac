// Finds ops and variables in stages that do not have them, then runs the uniformity analysis.
//
// Each function is summed up, callees first, by the first instruction that bars it from each stage.
#include "ir/check.h"

#include "base/diagnostic.h"
#include "ir/uniformity.h"

enum { STAGE_COUNT = 3, ANY_STAGE = STAGE_VERTEX | STAGE_FRAGMENT | STAGE_COMPUTE };

typedef struct {
    uint32_t barred_stages;
    const IrInst *bars[STAGE_COUNT];
} Summary;

static uint32_t stages_of_ops(uint32_t flags) {
    uint32_t stages = flags & OP_NOT_IN_VERTEX ? STAGE_FRAGMENT | STAGE_COMPUTE : ANY_STAGE;
    if (flags & OP_FRAGMENT_ONLY) stages &= STAGE_FRAGMENT;
    return flags & OP_COMPUTE_ONLY ? stages & STAGE_COMPUTE : stages;
}

static uint32_t stages_of_global(const IrGlobal *global) {
    if (global->space == SPACE_WORKGROUP) return STAGE_COMPUTE;
    Access access = global->type->kind == TYPE_TEXTURE ? global->type->texture.access
                    : global->space == SPACE_STORAGE   ? global->access
                                                       : ACCESS_READ;
    return access & ACCESS_WRITE ? STAGE_FRAGMENT | STAGE_COMPUTE : ANY_STAGE;
}

static uint32_t stages_of_operand(const IrInst *operand) {
    return operand->op == OP_GLOBAL ? stages_of_global(operand->global) : ANY_STAGE;
}

static void summarize(Summary *summaries, const IrFunction *function) {
    Summary *summary = &summaries[function->id];
    FOR_EACH_INST (inst, function) {
        uint32_t stages =
            inst->op == OP_CALL ? ~summaries[inst->callee->id].barred_stages : stages_of_ops(OP_FLAGS[inst->op]);
        for (uint32_t i = 0; i < inst->count; i++) stages &= stages_of_operand(inst->operands[i]);
        uint32_t newly_barred = ANY_STAGE & ~stages & ~summary->barred_stages;
        for (uint32_t i = 0; newly_barred >> i; i++)
            if (newly_barred >> i & 1) summary->bars[i] = inst;
        summary->barred_stages |= newly_barred;
    }
}

static Diagnostic *report_global(Context *context, const IrGlobal *global, Span span, Stage stage) {
    bool is_shared = global->space == SPACE_WORKGROUP;
    Diagnostic *error = report_error(context, span, "a %s shader cannot use `%s`, which %s", ir_stage_name(stage),
                                     global->name ? global->name->text : "this variable",
                                     is_shared ? "is workgroup memory" : "can be written");
    add_help(context, error, is_shared ? "use a private variable or a buffer" : "bind it as read-only");
    return error;
}

static Diagnostic *report_inst(Context *context, const IrInst *inst, Stage stage) {
    for (uint32_t i = 0; i < inst->count; i++)
        if (!(stages_of_operand(inst->operands[i]) & stage))
            return report_global(context, inst->operands[i]->global, inst->span, stage);
    Diagnostic *error = report_error(context, inst->span, "a %s shader has no `%s`", ir_stage_name(stage),
                                     inst->op == OP_DISCARD ? "discard" : OPS[inst->op].wgsl);
    if (op_has(inst->op, OP_FRAGMENT_ONLY) && op_has(inst->op, OP_READS))
        add_help(context, error, "use `textureSample%sLevel`", inst->op == OP_TEXTURE_SAMPLE_COMPARE ? "Compare" : "");
    else
        add_help(context, error, "use it in a %s shader", op_has(inst->op, OP_FRAGMENT_ONLY) ? "fragment" : "compute");
    return error;
}

static void report_bar(Context *context, const Summary *summaries, const IrFunction *entry, Stage stage) {
    uint32_t index = stage / 2;
    Vec(const IrInst *) calls = {0};
    const IrInst *inst = summaries[entry->id].bars[index];
    for (; inst->op == OP_CALL && summaries[inst->callee->id].bars[index];
         inst = summaries[inst->callee->id].bars[index])
        vec_push(&context->scratch, &calls, inst);
    Diagnostic *error = report_inst(context, inst, stage);
    for (uint32_t i = calls.count; i--;)
        if (!i || calls.count - i <= MOST_CALLS_SHOWN)
            add_note(context, error, calls.items[i]->span, "it is reached through this call");
}

// A renderFn may do what a fragment shader may. Placement keeps those things out of its vertex stage.
static Stage checked_stage(const IrEntry *entry) {
    return entry->stage == STAGE_RENDER ? STAGE_FRAGMENT : entry->stage;
}

static bool check_entry(Context *context, const Summary *summaries, const IrFunction *function) {
    const IrEntry *entry = function->entry;
    Stage stage = checked_stage(entry);
    if (summaries[function->id].barred_stages & stage) {
        report_bar(context, summaries, function, stage);
        return false;
    }
    for (uint32_t i = 0; i < entry->static_uses.count; i++) {
        if (stages_of_global(entry->static_uses.items[i]) & stage) continue;
        report_global(context, entry->static_uses.items[i], function->span, stage);
        return false;
    }
    return true;
}

// False when each of the module's stages has all that is anywhere in it.
static bool mixes_stages(const IrModule *module) {
    uint32_t stages = stages_of_ops(module->op_flags);
    for (uint32_t i = 0; i < module->globals.count; i++) stages &= stages_of_global(module->globals.items[i]);
    for (uint32_t i = 0; i < module->functions.count; i++) {
        const IrEntry *entry = module->functions.items[i]->entry;
        if (entry && !(stages & checked_stage(entry))) return true;
    }
    return false;
}

static bool check_stages(IrModule *module, IrFunctions functions) {
    Arena *scratch = &module->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    Summary *summaries = arena_array(scratch, Summary, module->functions.count);
    bool is_valid = true;
    for (uint32_t i = 0; i < functions.count; i++) {
        summarize(summaries, functions.items[i]);
        if (functions.items[i]->entry) is_valid &= check_entry(module->context, summaries, functions.items[i]);
    }
    arena_rewind(scratch, mark);
    return is_valid;
}

bool ir_check_program(IrModule *module, IrCallGraph *graph) {
    IrFunctions functions = ir_callees_first(graph, module->cpu_section);
    if (mixes_stages(module) && !check_stages(module, functions)) return false;
    return !(module->op_flags & OP_IS_COLLECTIVE) || ir_check_uniformity(module, &functions);
}
