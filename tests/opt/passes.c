// Runs single passes on WGSL from standard input, in any order, and verifies the IR after each:
//
//   passes inline promote-all fold dead ir < a.wgsl
#include "base/diagnostic.h"
#include "driver/pipeline.h"
#include "emit/emit.h"
#include "interpreter.h"
#include "ir/effects.h"
#include "ir/print.h"
#include "ir/verify.h"
#include "opt/opt.h"
#include "wgsl/wgsl.h"

typedef struct {
    Context context;
    Types types;
    Str original;
    IrModule *module;
} Session;

static void require(Session *s, bool has_worked) {
    if (has_worked) return;
    Buffer out = {.arena = &s->context.arena};
    for (uint32_t i = 0; i < s->context.diagnostics.count; i++)
        diagnostic_render(&s->context, s->context.diagnostics.items[i], false, &out);
    stop(buffer_finish(&out).data);
}

static void read_module(Session *s, Str code) {
    const Source *source = sources_add(&s->context.sources, "input", code);
    WgslText text = {
        .text = source->text, .span = {source->base, source->base + source->text.length}, .is_exact = true};
    s->module = ir_module_new(&s->types);
    require(s, wgsl_read_module(s->module, &text, NULL));
    ir_summarize_module(s->module);
}

static Str emit(Session *s, bool minifies) {
    Emitted emitted = {0};
    require(s, emit_wgsl(s->module, minifies, &emitted));
    return emitted.code;
}

static bool always(void *user, const IrInst *call) {
    (void)user;
    return call->op == OP_CALL;
}

// A region further out that the jump could go to instead, or NULL. Nothing leaves a continuing block.
static IrInst *outer_target(const IrInst *jump, bool wants_loop) {
    for (const IrBlock *block = jump->target->block; block->owner; block = block->owner->block) {
        bool is_loop = block->owner->op == OP_LOOP;
        if (is_loop && block == ir_block(block->owner, BLOCK_CONTINUING)) return NULL;
        if (block->owner->region->results.count) return NULL;
        if (is_loop || (jump->op == OP_EXIT && !wants_loop)) return block->owner;
    }
    return NULL;
}

// Changes the program, to have the labelled jumps that JavaScript has and WGSL does not.
static void relabel(IrFunction *function) {
    uint32_t count = 0;
    FOR_EACH_INST (inst, function) {
        if (!ir_is_jump(inst) || inst->block->owner == inst->target || ++count % 3 == 2) continue;
        IrInst *target = outer_target(inst, count % 2);
        if (target) inst->target = target;
    }
}

static bool run_on_function(Session *s, const char *step, IrFunction *function) {
    IrModule *module = s->module;
    if (!strcmp(step, "inline"))
        require(s, opt_inline(module, function, always, NULL));
    else if (!strcmp(step, "promote-unchanging"))
        opt_promote(module, function, PROMOTE_UNCHANGING);
    else if (!strcmp(step, "promote"))
        opt_promote(module, function, PROMOTE_WITHOUT_JOINS);
    else if (!strcmp(step, "promote-all"))
        opt_promote(module, function, PROMOTE_ALL);
    else if (!strcmp(step, "relabel"))
        relabel(function);
    else if (!strcmp(step, "fold"))
        opt_fold(module, function);
    else if (!strcmp(step, "number"))
        opt_number_values(module, function);
    else if (!strcmp(step, "dead"))
        opt_drop_dead_code(module, function);
    else if (!strcmp(step, "demote"))
        opt_demote(module, function);
    else if (!strcmp(step, "lower"))
        opt_lower_exits(module, function);
    else if (strcmp(step, "run"))
        return false;
    else if (function->entry)
        interpret(module, function);
    return true;
}

static bool run_on_module(Session *s, const char *step) {
    Buffer out = {.arena = &s->context.arena};
    if (!strcmp(step, "restart"))
        read_module(s, s->original);
    else if (!strcmp(step, "pipeline"))
        require(s, run_pipeline(s->module, &(PipelineOptions){0}));
    else if (!strcmp(step, "minify"))
        require(s, run_pipeline(s->module, &(PipelineOptions){.minifies = true}));
    else if (!strcmp(step, "reread"))
        read_module(s, emit(s, false));
    else if (!strcmp(step, "reread-tight"))
        read_module(s, emit(s, true));
    else if (!strcmp(step, "wgsl"))
        buffer_str(&out, emit(s, false));
    else if (!strcmp(step, "tight"))
        buffer_str(&out, emit(s, true));
    else if (!strcmp(step, "ir"))
        ir_print_module(s->module, &out);
    else
        return false;
    fputs(buffer_finish(&out).data, stdout);
    return true;
}

static void run_step(Session *s, const char *step) {
    if (!run_on_module(s, step)) {
        IrFunctions functions = ir_reachable_functions(s->module, &s->context.arena);
        for (uint32_t i = 0; i < functions.count; i++)
            if (!run_on_function(s, step, functions.items[i])) stop("there is no such step");
    }
    const char *fault = ir_verify_module(s->module);
    if (fault) stop(text_format(&s->context.arena, "after %s: %s", step, fault));
}

int main(int count, char **arguments) {
    static Session s;
    setvbuf(stdout, NULL, _IOLBF, 0); // so that a crash shows at its step
    context_init(&s.context);
    types_init(&s.types, &s.context);
    Buffer input = {.arena = &s.context.arena};
    for (int c; (c = getchar()) != EOF;) buffer_char(&input, (char)c);
    s.original = buffer_finish(&input);
    read_module(&s, s.original);
    for (int i = 1; i < count; i++) run_step(&s, arguments[i]);
    context_free(&s.context);
    return 0;
}
