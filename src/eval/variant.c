// Variants: where a root needs a static value and the app chooses among a few, each choice is compiled.
//
// Host evaluation is shared between roots, so it never chooses: it leaves a host value that knows how it was made.
// *Settling* one, on behalf of one program, makes it again with every choice decided. The program is then compiled
// once more for each other way to decide (see choice.c and program.c).
#include "eval/trace/trail.h"

#include <math.h>

static Value pick_option(Eval *e, Host *host) {
    uint32_t count = host->options.count, missing = is_doubted(e, host->at) ? host->missing : 0;
    bool may_be_null = missing & 1 << VALUE_NULL, may_be_undefined = missing & 1 << VALUE_UNDEFINED;
    uint32_t choice = decide(e, host, host, count + may_be_null + may_be_undefined);
    if (choice >= count) return value_of_kind(choice == count && may_be_null ? VALUE_NULL : VALUE_UNDEFINED);
    return host->missing ? presume(e, host->at, host->options.items[choice]) : host->options.items[choice];
}

static Value make_again(Eval *e, Host *host) {
    Object *filled = host->holder ? filled_copy(e, host->holder) : NULL;
    if (filled != host->holder)
        return host->key ? get_member(e, object_value(filled), host->key) : object_value(filled);
    find_options(e, host);
    uint32_t count = host->options.count;
    if (count && (!host->parent || (count == 1 && !is_doubted(e, host->at)))) return pick_option(e, host);
    if (host->env && !(host->env->activation->runs_in_order && mentions_reassigned(host->at))) {
        e->now.env = host->env;
        return eval_expression(e, host->at);
    }
    if (!host->parent) return host_value(host);
    Value parent = settle(e, host_value(host->parent));
    if (parent.kind == VALUE_HOST) return host_value(host);
    if (host->fallback) note_test(e, parent);
    if (host->fallback && parent.kind == VALUE_UNDEFINED) return force(e, *host->fallback);
    return host->key ? get_member(e, parent, host->key) : parent;
}

Value settle_host(Eval *e, Host *host) {
    Value value = host_value(host), *settled = e->program ? map_get(&e->program->settled, host) : &value;
    if (settled) return *settled;
    settled = arena_copy(e->arena, &value, sizeof value);
    map_put(e->arena, &e->program->settled, host, settled);
    if (!descend(e)) return value;
    Focus outer = e->now;
    e->now = (Focus){.env = outer.env, .at = host->at, .is_settling = true};
    Value result = settle(e, make_again(e, host));
    e->now = outer;
    e->depth--;
    if (result.kind == VALUE_HOST) return value;
    if (current_trace(e) && !is_entity(result, ENTITY_ROOT)) current_trace(e)->depends_on_app = true;
    bool is_needed = !e->now.is_settling || (host->missing && is_doubted(e, host->at));
    if (is_needed && is_nullish(result) && e->program->decision_count) e->program->is_impossible = true;
    presume_alike(e, value, result);
    return *settled = result;
}

// The option that shows its type best, if it varies among numbers, booleans or vectors of one type; else VALUE_UNSET.
static Value data_among_options(Eval *e, Host *host) {
    find_options(e, host);
    Value sample = UNSET;
    for (uint32_t i = 0; i < host->options.count; i++) {
        Value option = host->options.items[i];
        if (host->options.count == 1 && option.kind != VALUE_HOST) break;
        const Type *type = option.kind <= VALUE_OBJECT || option.kind == VALUE_HOST ? type_of(e, option) : NULL;
        if (!type || !type_scalar_of(type) || (i && !are_alike(type, type_of(e, sample)))) return UNSET;
        if (!i || (type_is_float(type) && (option.kind != VALUE_NUMBER || option.number != trunc(option.number))))
            sample = option;
    }
    return sample;
}

// Where the app's values are read at every draw, data must not be settled just because it starts out missing.
Value settle_or_keep(Eval *e, Host *host) {
    Program *program = e->program;
    Host *input = program ? map_get(&program->live_inputs, host) : NULL;
    if (input) return host_value(input);
    bool is_open = program && program->lessons && !map_get(&program->settled, host);
    Value sample = is_open ? data_among_options(e, host) : UNSET;
    // Outside `cpu(…)` a flag is better decided, since the app may have only the resources of its branch.
    if (sample.kind == VALUE_BOOLEAN && !program->is_render_fn && !program->cpu_depth) sample = UNSET;
    if (sample.kind != VALUE_UNSET) program->has_settled_data = true;
    if (sample.kind == VALUE_UNSET || !(program->is_render_fn || program->lessons->is_live))
        return settle_host(e, host);
    map_put(e->arena, &program->live_inputs, host, input = copy_host(e, host));
    input->sample = sample;
    input->parent = host;
    input->path = host->path;
    input->at = host->at;
    input->assigned_elsewhere = host->assigned_elsewhere;
    return host_value(input);
}
