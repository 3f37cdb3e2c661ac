// The hooks of React and its kin, which are known by their names.
//
// What a hook keeps from one render to the next is a host value. Its first contents show its type, and the writes to
// it are listed so that it can be settled where a resource or a function is needed (see variant.c).
#include "eval/evaluator.h"

static Host *new_kept(Eval *e, Value first) {
    Host *host = new_host(e, "the app can change what this holds", UNDEFINED);
    host->sample = first;
    return host;
}

// An empty one that the project never writes is filled by the framework, with an element.
static Value use_ref(Eval *e, Value first) {
    const Atom *key = atom(e, "current");
    Object *ref = new_object(e, OBJECT_PLAIN);
    set_property(e, ref, key, first);
    if (is_nullish(force(e, first)) && !changing_property(e, ref, key)) return UNSET;
    Host *kept = new_kept(e, object_value(ref));
    kept->is_closed = true;
    return host_value(kept);
}

// False if the setter is handed on, or is given a function that computes the next state.
static bool list_settings(Eval *e, const Node *setter, Host *state) {
    if (setter->kind != NODE_IDENTIFIER) return false;
    for (const Node *use = setter->binding->references; use; use = use->next_reference) {
        const Node *call = use->parent;
        if (use == setter) continue;
        if (call->kind != NODE_CALL || call->callee != use || !call->arguments ||
            call->arguments->kind == NODE_FUNCTION)
            return false;
        vec_push(e->arena, &state->writes, call);
    }
    return true;
}

static Value use_state(Eval *e, const Node *call, Value first) {
    const Node *pattern = call->parent->kind == NODE_DECLARATOR ? call->parent->target : NULL;
    if (!pattern || pattern->kind != NODE_ARRAY || !pattern->items) return UNSET;
    Value initial = force(e, first);
    if (initial.kind == VALUE_CLOSURE) initial = call_value(e, initial, UNDEFINED, NULL, 0);
    if (!pattern->items->next) return new_array(e, &initial, 1);
    Host *state = new_kept(e, initial);
    state->is_closed = list_settings(e, pattern->items->next, state);
    return new_array(e, (Value[]){host_value(state), host_value(new_kept(e, UNSET))}, 2);
}

Value call_hook(Eval *e, const Node *call, Value first) {
    const Atom *name = last_name(call->callee);
    if (atom_is(name, "useMemo")) return call_value(e, force(e, first), UNDEFINED, NULL, 0);
    if (atom_is(name, "useRef")) return use_ref(e, first);
    if (atom_is(name, "useState")) return use_state(e, call, first);
    return atom_is(name, "useCallback") ? force(e, first) : UNSET;
}
