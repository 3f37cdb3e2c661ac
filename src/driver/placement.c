// The order of the placement passes, with the optimiser's in between.
#include "driver/pipeline.h"
#include "opt/opt.h"
#include "opt/pass.h"
#include "stage/stage.h"

enum { MOST_ROUNDS = 12 }; // of inlining, and of unrolling: each goes one level deeper

// What has moved to another stage goes first, so that nothing is merged with it.
static void simplify(IrModule *module, IrFunction *function) {
    opt_drop_dead_code(module, function);
    opt_fold(module, function);
    if (opt_number_values(module, function)) opt_fold(module, function);
    opt_drop_dead_code(module, function);
}

// An author's own stage keeps its variables and its spelling, until placement has changed what crosses.
static void tidy(const Placement *p, IrFunction *function) {
    if (!function) return;
    if (p->owns_varyings || p->reads_uniforms) {
        simplify(p->module, function);
    } else {
        opt_promote(p->module, function, PROMOTE_UNCHANGING);
        opt_fold_lightly(p->module, function);
        opt_drop_dead_code(p->module, function);
    }
}

typedef struct {
    IrFunction *function;
    Map calls;
} Found;

static bool is_found(void *user, const IrInst *call) {
    const Found *found = user;
    return map_get(&found->calls, call) && opt_inline_fits(found->function, call);
}

static bool inline_found(Placement *p, IrFunction *function, bool (*find)(Placement *, IrFunction *, Map *)) {
    Found found = {.function = function};
    return find(p, function, &found.calls) && opt_inline(p->module, function, is_found, &found);
}

// ---- What the program means

static void drop_trivial_joins(Pass *pass, const IrBlock *block) {
    for (IrInst *inst = block->first; inst; inst = inst->next) {
        if (!ir_is_region(inst)) continue;
        for (uint32_t i = 0; i < inst->region->blocks.count; i++) drop_trivial_joins(pass, ir_block(inst, i));
        drop_trivial_receivers(pass, inst);
    }
}

// A field that has one value whichever way a branch goes does not depend on its condition.
static void separate_parts(Placement *p, IrFunction *function) {
    stage_separate_parts(p, function);
    Pass pass = pass_begin(p->module, function);
    note_all_jumps(&pass);
    drop_trivial_joins(&pass, function->body);
    pass_end(&pass);
    ir_update_block(function->body);
}

// Nothing here folds or merges values, since demand goes by the values as they were written.
static bool open_up(Placement *p, IrFunction *function, bool (*should_inline)(void *, const IrInst *)) {
    if (!opt_inline(p->module, function, should_inline, p)) return false;
    stage_follow_variables(p, function);
    uint32_t rounds = 0;
    do {
        opt_promote(p->module, function, PROMOTE_ALL);
        separate_parts(p, function);
        if (function == p->render && !rounds && stage_settle_returns(p)) separate_parts(p, function);
    } while (rounds++ < MOST_ROUNDS &&
             (inline_found(p, function, stage_find_blocking_calls) || stage_unroll_loops(p, function)));
    return stage_check_cpu_pins(p, function);
}

static bool split_render_function(Placement *p) {
    if (!open_up(p, p->render, stage_call_spans_stages) || !stage_split_render_function(p)) return false;
    stage_mask_clip_distances(p);
    return true;
}

static bool open_ordinary_functions(Placement *p) {
    bool is_sound = true;
    stage_find_pair(p);
    for (uint32_t i = 0; i < p->functions.count; i++) {
        IrFunction *function = p->functions.items[i];
        if ((function->entry || function->is_exported) && stage_has_pins(p, function))
            is_sound &= open_up(p, function, stage_call_has_pins);
        else if (function == p->vertex || function == p->fragment)
            stage_follow_variables(p, function);
    }
    return is_sound;
}

// ---- Making it cheap

static void inline_rising_calls(Placement *p, IrFunction *function) {
    for (uint32_t i = 0; i < MOST_ROUNDS && inline_found(p, function, stage_find_rising_calls); i++) {
        if (p->reads_uniforms) opt_promote(p->module, function, function->entry ? PROMOTE_ALL : PROMOTE_WITHOUT_JOINS);
        tidy(p, function);
    }
}

// Callees are looked at with the variables that cost nothing to remove gone.
static void inline_what_can_rise(Placement *p) {
    stage_summarize(p);
    for (uint32_t i = 0; i < p->functions.count; i++) {
        IrFunction *function = p->functions.items[i];
        if (p->reads_uniforms && !function->entry) opt_promote(p->module, function, PROMOTE_UNCHANGING);
        if (function == p->fragment || (p->reads_uniforms && stage_reads_host(p, function)))
            inline_rising_calls(p, function);
    }
}

static void drop_unread_varyings(Placement *p) {
    tidy(p, p->fragment);
    stage_drop_unread_varyings(p);
    tidy(p, p->vertex);
}

static void raise_to_vertex(Placement *p) {
    drop_unread_varyings(p);
    if (p->fragment && !p->owns_varyings) stage_find_convergent_varyings(p);
    if (!p->raises) return;
    inline_what_can_rise(p);
    if (!p->fragment || !stage_raise_to_vertex(p)) return;
    drop_unread_varyings(p);
    stage_summarize(p);
}

static bool always(void *user, const IrInst *call) {
    (void)user, (void)call;
    return true;
}

static void prepare_tables(Placement *p) {
    IrFunctions changed = stage_copy_tables(p);
    for (uint32_t i = 0; i < changed.count; i++) opt_promote(p->module, changed.items[i], PROMOTE_UNCHANGING);
}

static bool raise_to_cpu(Placement *p) {
    IrModule *module = p->module;
    stage_summarize(p);
    if (p->raises && p->reads_uniforms) prepare_tables(p);
    const CpuValues *values = stage_raise_to_cpu(p);
    if (!values) return true;
    if (!opt_inline(module, module->cpu_section, always, NULL) || !stage_read_uniforms(p, values)) return false;
    for (uint32_t i = 0; i < p->functions.count; i++) {
        IrFunction *function = p->functions.items[i];
        if (stage_reads_host(p, function) || stage_has_pins(p, function)) opt_drop_dead_code(module, function);
    }
    stage_summarize(p);
    return true;
}

static bool finish_varyings(Placement *p, bool discards_clipped) {
    if (discards_clipped && p->reads_uniforms) stage_discard_clipped(p);
    return !p->fragment || stage_pack_varyings(p);
}

// ---- The whole

static bool has_pins(const Placement *p) {
    for (uint32_t i = 0; i < p->functions.count; i++)
        if (stage_has_pins(p, p->functions.items[i])) return true;
    return false;
}

static bool place(Placement *p, const PipelineOptions *options) {
    IrModule *module = p->module;
    stage_summarize(p);
    stage_list_locals(p);
    bool has_cpu_work = p->render || has_pins(p);
    if (!(p->render ? split_render_function(p) : open_ordinary_functions(p))) return false;
    after_pass(module, options, "demand");

    if (p->vertex) raise_to_vertex(p);
    if (has_cpu_work && !raise_to_cpu(p)) return false;
    after_pass(module, options, "raise");

    stage_settle_locals(p);
    stage_explain_lines(p);
    if (has_cpu_work || p->explanation) stage_remove_pins(p);
    if (!stage_make_holes(p)) return false;
    if (p->vertex && !finish_varyings(p, options->discards_clipped)) return false;
    if (!module->cpu_section) return true;
    opt_promote(module, module->cpu_section, PROMOTE_ALL);
    simplify(module, module->cpu_section);
    return true;
}

static bool mentions_host(const IrModule *module) {
    if (ir_has_space(module, SPACE_HOST)) return true;
    for (uint32_t i = 0; module->op_flags & OP_IS_PIN && i < module->functions.count; i++) {
        FOR_EACH_INST (inst, module->functions.items[i])
            if (inst->op == OP_PIN_CPU) return true;
    }
    return false;
}

bool needs_placement(const IrModule *module, const PipelineOptions *options) {
    bool is_pair = module->is_pipeline && module->kind == PROGRAM_RENDER;
    return is_pair || options->explanation || entry_of_stage(module, STAGE_RENDER) || mentions_host(module);
}

bool run_placement(IrModule *module, const PipelineOptions *options) {
    IrFunction *render = entry_of_stage(module, STAGE_RENDER);
    Placement p = {
        .module = module,
        .context = module->context,
        .arena.heap = &module->context->heap,
        .raises = options->raises,
        .is_for_webgl = options->is_for_webgl,
        .is_for_opengl = options->is_for_opengl,
        .explanation = options->explanation,
        .render = render,
        .reads_uniforms = render != NULL,
    };
    bool is_placed = place(&p, options);
    arena_free(&p.arena);
    return is_placed;
}
