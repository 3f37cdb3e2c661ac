#include "driver/pipeline.h"

#include "base/diagnostic.h"
#include "ir/check.h"
#include "ir/compact.h"
#include "ir/effects.h"
#include "ir/print.h"
#include "ir/verify.h"
#include "opt/opt.h"
#include "opt/shrink.h"

enum { MOST_TIDYING_ROUNDS = 4 };

typedef struct {
    IrModule *module;
    const PipelineOptions *options;
    uint32_t first_diagnostic;
    IrCallGraph graph;
} Pipeline;

void after_pass(IrModule *module, const PipelineOptions *options, const char *pass) {
    if (options->dumped_pass && !strcmp(options->dumped_pass, pass)) ir_print_module(module, options->dump);
#ifdef TC_VERIFY
    const char *fault = ir_verify_module(module);
    if (fault) report_error(module->context, module->span, "internal error after `%s`: %s", pass, fault);
#endif
}

static bool finish(const Pipeline *p, const char *pass) {
    after_pass(p->module, p->options, pass);
    return !has_errors_since(p->module->context, p->first_diagnostic);
}

// The CPU section is finished when placement makes it.
static bool run_on(const Pipeline *p, IrFunctions functions, const char *name, void (*pass)(IrModule *, IrFunction *)) {
    for (uint32_t i = 0; i < functions.count; i++)
        if (functions.items[i] != p->module->cpu_section) pass(p->module, functions.items[i]);
    return finish(p, name);
}

// What a careful author would have done. A flag that becomes a constant may free another, a few times over.
static void tidy(IrModule *module, IrFunction *function) {
    opt_promote(module, function, PROMOTE_UNCHANGING);
    ir_compact(module, function);
    for (int i = 0; i < MOST_TIDYING_ROUNDS; i++)
        if (!opt_fold_lightly(module, function) || !opt_promote(module, function, PROMOTE_UNCHANGING)) break;
    opt_drop_dead_code(module, function);
    ir_summarize_function(module, function);
}

// The author hears of a broken rule even in code that is about to go. A renderFn has no stages to check until placed.
static bool check_and_place(Pipeline *p) {
    bool checks_first = !entry_of_stage(p->module, STAGE_RENDER);
    if (checks_first && !ir_check_program(p->module, &p->graph)) return false;
    if (needs_placement(p->module, p->options)) {
        if (!run_placement(p->module, p->options)) return false;
        p->graph = ir_call_graph(p->module, p->graph.arena);
    }
    return finish(p, "place") && (checks_first || ir_check_program(p->module, &p->graph));
}

static bool optimize(Pipeline *p) {
    if (!p->options->minifies) return run_on(p, ir_callees_first(&p->graph, p->module->cpu_section), "tidy", tidy);
    shrink_module(p->module, &p->graph);
    return finish(p, "shrink");
}

// The graph may still have calls that were dropped, which only prepares a function in vain.
static bool prepare_for_emitters(Pipeline *p) {
    IrFunctions functions = ir_callees_first(&p->graph, p->module->cpu_section);
    if (!run_on(p, functions, "demote", opt_demote)) return false;
    if (!run_on(p, functions, "lower", opt_lower_exits)) return false;
    return !p->options->minifies || run_on(p, functions, "shorten", shrink_statements);
}

bool run_pipeline(IrModule *module, const PipelineOptions *options) {
    Pipeline p = {module, options, module->context->diagnostics.count};
    ir_list_kept_names(module);
    if (!finish(&p, "read")) return false;
    Arena arena = {.heap = &module->context->heap};
    p.graph = ir_call_graph(module, &arena);
    bool is_done = check_and_place(&p) && optimize(&p) && prepare_for_emitters(&p);
    arena_free(&arena);
    return is_done;
}
