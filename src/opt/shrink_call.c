// Calls: a function is inlined when that is shorter, and loses the parameters and the result that say nothing.
//
// A function with one call is inlined from the top down, so that a long chain is copied once. Small functions are
// inlined from the bottom up, once they are as small as they get. Exported functions and entry points keep their
// signatures.
#include "ir/clone.h"
#include "ir/effects.h"
#include "opt/opt.h"
#include "opt/shrinker.h"

enum { USUALLY_FOLDED = 24 }; // bytes that go once a body meets its arguments

typedef struct {
    IrInsts calls;
    bool has_changed;     // since it was last simplified
    bool has_new_summary; // in this round
    bool is_inlined;      // wherever it can be
    bool was_inlined;     // somewhere
    bool is_shared;       // with the CPU section
} Callee;

typedef struct {
    IrModule *module;
    Arena *arena;
    IrCallGraph *graph;
    IrFunctions functions; // those that the shader reaches, callees first
    Callee *callees;       // by id
    IrFunction *caller;
} Calls;

static Callee *callee_of(const Calls *c, const IrInst *call) {
    return &c->callees[call->callee->id];
}

static void find_calls(Calls *c) {
    c->functions = ir_callees_first(c->graph, NULL);
    for (uint32_t i = 0; i < c->functions.count; i++) {
        const IrInsts *made = ir_calls_in(c->graph, c->functions.items[i]);
        c->callees[c->functions.items[i]->id].calls.count = 0;
        for (uint32_t j = 0; j < made->count; j++)
            vec_push(c->arena, &callee_of(c, made->items[j])->calls, made->items[j]);
    }
}

static bool is_ours(const Calls *c, const IrFunction *function) {
    return !function->entry && !function->is_exported && !function->keeps_name && !c->callees[function->id].is_shared;
}

// A return from a loop would need a flag, and a filter would come to cover the caller.
static bool inlines_well(const IrFunction *function) {
    FOR_EACH_INST (inst, function)
        if (inst->op == OP_RETURN && ir_is_in_loop(inst)) return false;
    return !function->diagnostic_filters.count;
}

static bool is_one_expression(const IrFunction *function) {
    FOR_EACH_INST (inst, function)
        if (inst->op == OP_VAR || inst->op == OP_STORE || (ir_is_region(inst) && inst->op != OP_IF)) return false;
    return !ir_returns_early(function);
}

static bool is_in_condition(const IrInst *call) {
    const IrInst *region = call->block->owner;
    if (region && region->op == OP_LOOP) return call->block == ir_block(region, BLOCK_CONTINUING);
    return region && is_logical_if(region);
}

static bool should_inline(void *user, const IrInst *call) {
    Calls *c = user;
    Callee *callee = callee_of(c, call);
    if (!callee->is_inlined || (is_in_condition(call) && !is_one_expression(call->callee))) return false;
    if (!opt_inline_fits(c->caller, call)) return false;
    callee->was_inlined = true;
    return c->callees[c->caller->id].has_changed = true;
}

static void inline_into(Calls *c, IrFunction *caller) {
    const IrInsts *made = ir_calls_in(c->graph, caller);
    bool may_inline = false;
    for (uint32_t i = 0; i < made->count; i++) may_inline |= callee_of(c, made->items[i])->is_inlined;
    if (!may_inline) return;
    c->caller = caller;
    opt_inline(c->module, caller, should_inline, c);
    ir_forget_calls(c->graph, caller);
}

static void mark_inlined(Calls *c, const IrFunction *function, bool is_worth_it) {
    Callee *callee = &c->callees[function->id];
    callee->is_inlined = is_worth_it && is_ours(c, function) && inlines_well(function);
    callee->was_inlined = false;
}

static void inline_single_calls(Calls *c) {
    bool has_any = false;
    for (uint32_t i = 0; i < c->functions.count; i++) {
        const IrFunction *function = c->functions.items[i];
        mark_inlined(c, function, c->callees[function->id].calls.count == 1);
        has_any |= c->callees[function->id].is_inlined;
    }
    if (!has_any) return;
    for (uint32_t i = c->functions.count; i--;)
        if (!c->callees[c->functions.items[i]->id].was_inlined) inline_into(c, c->functions.items[i]);
    find_calls(c);
}

// The variables that a region's results and a loop's parameters become.
static uint32_t count_variables(const IrInst *inst) {
    if (!ir_is_region(inst) || is_logical_if(inst)) return 0;
    return inst->region->results.count + (inst->op == OP_LOOP ? inst->count : 0);
}

// What the body would take in place of a call, beyond its arguments.
static int64_t inlined_size(IrModule *module, IrFunction *function) {
    Shrinker s = shrinker_begin(module, function);
    int64_t size = 0;
    FOR_EACH_INST (inst, function) {
        size += inst == function->body->last ? 0 : ir_own_size(inst);
        size += count_variables(inst) * (int64_t)sizeof "var a=0;a=;";
        if (s.uses[inst->id] > 1) size += SIZE_OF_NAMING + s.uses[inst->id];
        for (uint32_t i = 0; i < inst->count; i++)
            if (!inst->operands[i]->id) size += ir_mention_size(inst->operands[i]);
    }
    for (uint32_t i = 0; i < function->body->parameters.count; i++) {
        uint32_t uses = s.uses[function->body->parameters.items[i]->id];
        if (uses > 1) size += SIZE_OF_NAMING / 2 + uses;
    }
    pass_end(&s.pass);
    return size;
}

static int64_t head_size(const IrFunction *function) {
    int64_t head = function->result->kind == TYPE_VOID ? sizeof "fn A(){}" : sizeof "fn A()->f32{return ;}";
    return head + (int64_t)function->body->parameters.count * SIZE_OF_PARAMETER;
}

int64_t shrink_declaration_size(IrModule *module, IrFunction *function) {
    return head_size(function) + inlined_size(module, function);
}

// By its ops alone, of which a large function need show only the first few.
static bool is_larger_than(const IrFunction *function, int64_t size) {
    for (const IrInst *inst = function->body->first; inst != function->body->last && size >= 0; inst = ir_next(inst))
        size -= ir_own_size(inst);
    return size < 0;
}

// A single call is left to inline_single_calls.
static bool is_shorter_inline(const Calls *c, IrFunction *function) {
    int64_t calls = c->callees[function->id].calls.count, call = (int64_t)sizeof "A" + function->body->parameters.count;
    if (calls < 2) return false;
    int64_t most = (head_size(function) + calls * call + USUALLY_FOLDED) / (calls - 1);
    return !is_larger_than(function, most) && inlined_size(c->module, function) <= most;
}

// Callees come first, and a summary holds until the function or one of their summaries changes.
static void update_summary(Calls *c, IrFunction *function) {
    const IrInsts *made = ir_calls_in(c->graph, function);
    Callee *own = &c->callees[function->id];
    own->has_new_summary = own->has_changed;
    for (uint32_t i = 0; i < made->count; i++) own->has_new_summary |= callee_of(c, made->items[i])->has_new_summary;
    if (own->has_new_summary && !function->entry) ir_summarize_function(c->module, function);
}

static void summarize_all(Calls *c) {
    IrFunctions all = ir_callees_first(c->graph, c->module->cpu_section);
    for (uint32_t i = 0; i < all.count; i++) ir_summarize_function(c->module, all.items[i]);
}

static void simplify_from_the_bottom(Calls *c) {
    for (uint32_t i = 0; i < c->functions.count; i++) c->callees[c->functions.items[i]->id].is_inlined = false;
    for (uint32_t i = 0; i < c->functions.count; i++) {
        IrFunction *function = c->functions.items[i];
        Callee *callee = &c->callees[function->id];
        inline_into(c, function);
        if (callee->has_changed) {
            if (function->entry) ir_summarize_function(c->module, function); // opt_promote asks what it does
            shrink_function(c->module, function);
            ir_forget_calls(c->graph, function);
        }
        update_summary(c, function);
        callee->has_changed = false;
        mark_inlined(c, function, is_ours(c, function) && is_shorter_inline(c, function));
    }
}

// The constant or global that every call passes, or NULL.
static IrInst *only_argument(const IrInsts *calls, uint32_t index) {
    IrInst *argument = calls->items[0]->operands[index];
    for (uint32_t i = 1; i < calls->count; i++)
        if (calls->items[i]->operands[index] != argument) return NULL;
    return argument->id ? NULL : argument;
}

static void remove_parameter(IrFunction *function, const IrInsts *calls, uint32_t index) {
    IrInsts *parameters = &function->body->parameters;
    parameters->count--;
    for (uint32_t i = index; i < parameters->count; i++) {
        parameters->items[i] = parameters->items[i + 1];
        parameters->items[i]->index = i;
    }
    for (uint32_t i = 0; i < calls->count; i++) {
        IrInst *call = calls->items[i];
        memmove(&call->operands[index], &call->operands[index + 1], (--call->count - index) * sizeof(IrInst *));
    }
}

// By their places. Most are used near the top, which ends the search.
static bool *find_used_parameters(Arena *arena, const IrFunction *function) {
    uint32_t missing = function->body->parameters.count;
    bool *is_used = arena_array(arena, bool, missing);
    for (const IrInst *inst = function->body->first; inst && missing; inst = ir_next(inst)) {
        for (uint32_t i = 0; inst->op != OP_LOCAL && i < inst->count; i++) {
            const IrInst *operand = inst->operands[i];
            if (operand->op != OP_PARAMETER || operand->block != function->body) continue;
            missing -= !is_used[operand->index];
            is_used[operand->index] = true;
        }
    }
    return is_used;
}

// A binding that comes in as an argument is in static use by the callers already.
static bool trim_parameters(Calls *c, IrFunction *function) {
    const IrInsts *calls = &c->callees[function->id].calls, *parameters = &function->body->parameters;
    uint32_t count = parameters->count;
    const bool *is_used = find_used_parameters(c->arena, function);
    for (uint32_t i = count; i--;) {
        IrInst *argument = only_argument(calls, i);
        if (!argument && is_used[i]) continue;
        ir_replace(parameters->items[i], argument);
        remove_parameter(function, calls, i);
    }
    if (parameters->count == count) return false;
    ir_update_block(function->body);
    return true;
}

static bool trim_signatures(Calls *c) {
    bool has_changed = false;
    for (uint32_t i = c->functions.count; i--;) {
        IrFunction *function = c->functions.items[i];
        if (is_ours(c, function) && trim_parameters(c, function))
            has_changed = c->callees[function->id].has_changed = true;
    }
    for (uint32_t i = 0; has_changed && i < c->functions.count; i++) {
        IrFunction *function = c->functions.items[i];
        const IrInsts *made = ir_calls_in(c->graph, function);
        for (uint32_t j = 0; j < made->count; j++)
            c->callees[function->id].has_changed |= callee_of(c, made->items[j])->has_changed;
        update_summary(c, function);
    }
    return has_changed;
}

static bool merge_twins(Calls *c) {
    Vec(Helper) helpers = {0};
    for (uint32_t i = 0; i < c->functions.count; i++) {
        IrFunction *function = c->functions.items[i];
        if (is_ours(c, function) && !function->diagnostic_filters.count)
            vec_push(c->arena, &helpers, (Helper){function, &c->callees[function->id].calls});
    }
    if (!shrink_twins(c->module, helpers.items, helpers.count, c->arena)) return false;
    summarize_all(c);
    find_calls(c);
    return true;
}

static bool has_single_call(const Calls *c) {
    for (uint32_t i = 0; i < c->functions.count; i++) {
        const IrFunction *function = c->functions.items[i];
        if (c->callees[function->id].calls.count == 1 && is_ours(c, function)) return true;
    }
    return false;
}

// The CPU section is printed elsewhere, and its calls are not among those that we know.
static void mark_shared(Calls *c) {
    if (!c->module->cpu_section) return;
    IrFunctions all = ir_callees_first(c->graph, c->module->cpu_section);
    c->callees[c->module->cpu_section->id].is_shared = true;
    for (uint32_t i = all.count; i--;) {
        const IrInsts *made = ir_calls_in(c->graph, all.items[i]);
        for (uint32_t j = 0; j < made->count; j++)
            callee_of(c, made->items[j])->is_shared |= c->callees[all.items[i]->id].is_shared;
    }
}

void shrink_calls(IrModule *module, IrCallGraph *graph) {
    Calls c = {module, graph->arena, graph, .callees = arena_array(graph->arena, Callee, module->functions.count)};
    if (module->cpu_section) summarize_all(&c); // the shader's own functions get theirs as they are simplified
    mark_shared(&c);
    find_calls(&c);
    for (uint32_t i = 0; i < c.functions.count; i++) c.callees[c.functions.items[i]->id].has_changed = true;
    for (int round = 1;; round++) {
        inline_single_calls(&c);
        simplify_from_the_bottom(&c);
        if (round == MOST_ROUNDS) break;
        find_calls(&c);
        bool has_trimmed = trim_signatures(&c), has_merged = merge_twins(&c);
        if (!has_trimmed && !has_merged && !has_single_call(&c)) break;
    }
}
