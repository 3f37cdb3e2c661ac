// The order of the steps. Callees are settled before their callers, and only then is anything lowered.
#include "base/diagnostic.h"
#include "eval/identity/unit.h"

enum { MOST_GROWTH = 1 << 17 }; // in instructions, for one function

static void report_too_much(const Lowering *lowering, const IrFunction *function) {
    Context *context = lowering->module->context;
    Diagnostic *error = report_error(context, function->span, "this function shares objects in too many ways");
    add_help(context, error, "use `.copy()` wherever two names need not be one object");
}

static bool has_mirrors(const Survey *s) {
    const Event *event = s->first_event;
    while (event && !event->mirrors.count) event = event->next;
    return event;
}

// Rewrites the function until nothing more is needed, or until it must wait for a variant. False after an error.
static bool settle(Lowering *lowering, Unit *unit) {
    while ((unit->survey = survey_function(lowering, unit->function))) {
        Survey *s = unit->survey;
        if (capture_references(unit)) continue;
        if (unit->function->next_id > unit->largest_size || (s->has_sharing && !find_sharing(s))) {
            report_too_much(lowering, unit->function);
            return false;
        }
        if (!s->has_sharing) break;
        if (!(has_mirrors(s) && capture_references(unit)) && !tag_names(unit) && !expose_tracked_writes(unit)) break;
    }
    unit->is_settled = unit->survey;
    return true;
}

static bool settle_with_variants(Lowering *lowering, Unit *unit) {
    vec_push(lowering->arena, &lowering->pending, unit);
    while (lowering->pending.count) {
        Unit *top = vec_last(&lowering->pending);
        if (!top->largest_size) top->largest_size = top->function->next_id * 8 + MOST_GROWTH;
        if (top->is_settled)
            lowering->pending.count--;
        else if (!settle(lowering, top))
            return false;
    }
    return true;
}

static Unit *original_unit(Lowering *lowering, IrFunction *function, const Map *fixed_signatures) {
    Unit *unit = lowering->originals[function->id] = unit_new(lowering, function);
    unit->warns_typegpu = lowering->warns_typegpu;
    unit->has_fixed_signature = map_find(fixed_signatures, key_of(function));
    for (uint32_t i = 0; i < function->body->parameters.count && !unit->has_fixed_signature; i++) {
        IrInst *parameter = function->body->parameters.items[i];
        if (is_pointer(parameter))
            parameter->type =
                type_pointer(lowering->module->types, SPACE_FUNCTION, ACCESS_READ_WRITE, parameter->type->element);
    }
    return unit;
}

static void note_calls(Context *context, Diagnostic *error, const Event *effect) {
    enum { MOST_NOTES = 8 };
    Span calls[MOST_NOTES];
    uint32_t count = 0;
    for (; effect->inside; effect = effect->inside) calls[count++ % MOST_NOTES] = effect->inst->span;
    for (uint32_t i = 1; i <= count && i <= MOST_NOTES; i++)
        add_note(context, error, calls[(count - i) % MOST_NOTES], "called from here");
}

static Diagnostic *describe_read_only(Context *context, Span write, const IrInst *root) {
    if (root->op == OP_VAR) {
        Diagnostic *error =
            report_error(context, write, "this may be an object of the app, which GPU code cannot write");
        add_note(context, error, root->span, "it comes from here");
        return error;
    }
    const IrGlobal *global = root->global;
    const char *what = global->space == SPACE_UNIFORM ? "a uniform"
                       : global->space == SPACE_HOST  ? "a value of the app"
                                                      : "a read-only buffer";
    return report_error(context, write, "this writes to an object in `%s`, which is %s",
                        global->name ? global->name->text : "buffer", what);
}

static void report_read_only(Context *context, const Event *effect) {
    const Event *write = effect;
    while (write->inside) write = write->inside;
    Diagnostic *error = describe_read_only(context, write->inst->span, effect->place->root->value);
    note_calls(context, error, effect);
    add_help(context, error, "write to a `.copy()` of the object, or keep it in a mutable buffer");
}

static void check_writes(Context *context, const Survey *s) {
    for (EventKind kind = EVENT_REPLACE; kind <= EVENT_WRITE; kind++) {
        for (uint32_t i = 0; i < s->effects[kind].count; i++) {
            const Event *effect = s->effects[kind].items[i];
            const Root *root = effect->place->root;
            if (!root_is(root, OP_PARAMETER) && !root_is_writable(root)) report_read_only(context, effect);
        }
    }
}

static void need(Lowering *lowering, Units *needed, Unit *unit) {
    if (!unit->is_needed) vec_push(lowering->arena, needed, unit);
    unit->is_needed = true;
}

// An original whose calls all go to variants is left behind, and so is whatever was wrong with it.
static void need_callees(Lowering *lowering, Units *needed) {
    for (uint32_t i = 0; i < needed->count; i++) {
        const Survey *s = needed->items[i]->survey;
        for (uint32_t j = 0; j < s->calls.count; j++)
            need(lowering, needed, site_of(s, s->calls.items[j])->call->callee);
    }
}

static bool lower_module(Lowering *lowering, IrFunctions functions, const Map *fixed_signatures) {
    Context *context = lowering->module->context;
    uint32_t mark = context->diagnostics.count;
    Units needed = {0};
    for (uint32_t i = 0; i < functions.count; i++) {
        IrFunction *function = functions.items[i];
        Unit *unit = original_unit(lowering, function, fixed_signatures);
        if (!settle_with_variants(lowering, unit)) return false;
        if (!function->entry && !function->is_exported) continue;
        check_writes(context, unit->survey);
        need(lowering, &needed, unit);
    }
    if (has_errors_since(context, mark)) return false;

    need_callees(lowering, &needed);
    for (uint32_t i = 0; i < needed.count; i++) {
        check_mirrors(needed.items[i]->survey);
        check_barriers(needed.items[i]->survey);
    }
    if (has_errors_since(context, mark)) return false;
    for (uint32_t i = 0; i < needed.count; i++) lower_unit(needed.items[i]);
    return true;
}

bool lower_identity(IrModule *module, IrFunctions reachable, const Map *fixed_signatures, bool warns_typegpu) {
    Arena *scratch = &module->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    Lowering lowering = {.module = module, .arena = scratch, .warns_typegpu = warns_typegpu};
    lowering.originals = arena_array(scratch, Unit *, module->functions.count);
    bool is_lowered = lower_module(&lowering, reachable, fixed_signatures);
    arena_rewind(scratch, mark);
    return is_lowered;
}
