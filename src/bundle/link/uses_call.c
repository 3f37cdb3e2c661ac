// What a call does with its callee and its arguments, given the use of its result: see uses.c.
#include "bundle/link/uses.h"

static void call_directly(UseSearch *s, const Node *call, const Node *function, Use use) {
    use_node(s, call->callee, USE_DIRECT);
    use_place(s, function, use);
    const Node *parameter = function->parameters;
    for (const Node *argument = call->arguments; argument; argument = argument->next) {
        if (argument->kind == NODE_SPREAD || (parameter && parameter->target->kind == NODE_SPREAD)) parameter = NULL;
        use_node(s, argument, parameter ? USE_HELD : USE_ESCAPED);
        if (parameter) bind_source(s, parameter->target, argument);
        if (parameter) parameter = parameter->next;
    }
}

static void visit_stripped(UseSearch *s, const Node *call) {
    if (calls_method(call, "$uses")) {
        for (const Node *property = call->arguments->items; property; property = property->next)
            if (is_kept_external(s->link, call, property)) use_node(s, property->value, USE_HELD);
    } else if (calls_method(call, "$name")) {
        use_node(s, call->callee->object, USE_HELD);
    } else if (!is_text(s->link, call->arguments)) {
        use_node(s, call->arguments, USE_HELD);
    }
}

// What TypeGPU keeps inside one of its objects is used only when that object does more than exist.
static Use use_within(Use use) {
    return use <= USE_SHELL ? USE_HELD : use;
}

static const Node *made_by(Link *link, const Node *node) {
    const Node *value = meaning_of(link, node).value;
    while (value && calls_method(value, "$name")) value = value->callee->object;
    return value;
}

static bool makes_accessor(Link *link, const Node *call) {
    return calls_native(link, call, "accessor") || calls_native(link, call, "mutableAccessor");
}

// As in `root.with(…).with(…).createComputePipeline(…)`.
static bool leads_to_site(const Link *link, const Node *call) {
    while (calls_method(call, "with") && call->parent->kind == NODE_MEMBER) call = call->parent->parent;
    return map_get(&link->site_at, call);
}

// Other objects have a `with` too, and may call what it is given.
static bool binds_slot(Link *link, const Node *call) {
    if (!calls_method(call, "with") || !call->arguments) return false;
    const Node *slot = made_by(link, call->arguments), *receiver = made_by(link, call->callee->object);
    return calls_native(link, slot, "slot") || makes_accessor(link, slot) ||
           (receiver && definition_body(link, receiver)) || leads_to_site(link, call);
}

// False if the call is none of those that give their receiver, or a copy of it, with something more inside.
static bool visit_setting(UseSearch *s, const Node *call, Use use) {
    bool is_uses = calls_method(call, "$uses");
    if (!is_uses && !calls_method(call, "$name") && !binds_slot(s->link, call)) return false;
    const Node *receiver = call->callee->object;
    bool is_shared = is_uses && receiver->kind != NODE_CALL && receiver->kind != NODE_TAGGED;
    use_node(s, receiver, at_least(use, USE_SHELL));
    use_list(s, call->arguments, is_shared || use > USE_SHELL ? at_least(use, USE_ESCAPED) : USE_HELD);
    return true;
}

static const Node *default_of_slot(Link *link, const Node *call) {
    if (calls_native(link, call, "slot")) return call->arguments;
    return makes_accessor(link, call) && call->arguments ? call->arguments->next : NULL;
}

static void note_package_site(UseSearch *s, const Node *call) {
    Link *link = s->link;
    Site *site = new_site(link, call, intern_text(link->context, "pipeline"));
    site->is_in_package = true;
    leave_site(link, site, call->span, "a package makes this for itself");
}

// TypeGPU runs the `config` of a compiled `resolve` too. It is in the second argument, or beside a template.
static void escape_configuration(UseSearch *s, const Node *call) {
    const Node *first = meaning_of(s->link, call->arguments).value;
    use_node(s, call->arguments->next, USE_ESCAPED);
    if (first && lists_externals(first))
        use_node(s, literal_property(first, "config"), USE_ESCAPED);
    else if (!first || first->kind != NODE_ARRAY)
        use_node(s, call->arguments, USE_ESCAPED);
}

// False if it is no site that is compiled.
static bool visit_site(UseSearch *s, const Node *call) {
    bool is_spelt = makes_pipeline(call) || calls_native(s->link, call, "resolve") ||
                    calls_native(s->link, call, "resolveWithContext");
    bool is_webgpus = makes_pipeline(call) && call->arguments && literal_property(call->arguments, "layout");
    if (is_spelt && !is_webgpus && !map_get(&s->link->site_at, call)) note_package_site(s, call);
    const Site *site = map_get(&s->link->site_at, call);
    if (!site && !is_webgpus) return false;
    Use use = site && site->outcome == OUTCOME_COMPILED ? USE_HELD : USE_ESCAPED;
    s->link->needs_generator |= site && site->outcome == OUTCOME_TYPEGPU;
    if (call->callee->kind == NODE_MEMBER)
        use_node(s, call->callee->object, use);
    else
        use_node(s, call->callee, use);
    use_list(s, call->arguments, use);
    if (site && site->kind >= SITE_RESOLVE && call->arguments) escape_configuration(s, call);
    return true;
}

// A method can do anything with its `this`.
static void visit_unknown_call(UseSearch *s, const Node *call, Meaning callee) {
    const Node *method = call->callee;
    while (method->kind == NODE_CHAIN || method->kind == NODE_CAST) method = method->operand;
    bool has_receiver = (method->kind == NODE_MEMBER || method->kind == NODE_INDEX) && !callee.export;
    if (has_receiver && !(callee.value && ignores_receiver(s->link, callee.value)))
        use_node(s, method->object, USE_ESCAPED);
    use_node(s, call->callee, USE_CALLED);
    use_list(s, call->arguments, USE_ESCAPED);
}

static void visit_import(UseSearch *s, const Module *importer, const Atom *specifier) {
    for (uint32_t i = 0; i < importer->imports.count; i++)
        if (importer->imports.items[i]->specifier == specifier)
            use_namespace(s, importer->imports.items[i]->module, USE_ESCAPED);
    s->link->needs_generator |= is_native_specifier(specifier);
}

void visit_call(UseSearch *s, const Node *call, Use use) {
    Link *link = s->link;
    const Node *specifier = dynamic_import_specifier(call), *inner;
    if (specifier) {
        visit_import(s, module_around(call), specifier->name);
    } else if (use == USE_HELD && can_be_stripped(link, call)) {
        visit_stripped(s, call);
    } else if ((inner = definition_body(link, call)) || (inner = default_of_slot(link, call))) {
        use_node(s, call->callee, USE_ESCAPED);
        for (const Node *argument = call->arguments; argument; argument = argument->next)
            use_node(s, argument, argument == inner ? use_within(use) : USE_ESCAPED);
    } else if (frozen_object(call)) {
        use_list(s, call->arguments, use);
    } else if (!visit_site(s, call) && !visit_setting(s, call, use)) {
        Meaning callee = meaning_of(link, call->callee);
        if (call->kind == NODE_CALL && callee.value && callee.value->kind == NODE_FUNCTION && !callee.is_changeable)
            call_directly(s, call, callee.value, use);
        else
            visit_unknown_call(s, call, callee);
    }
}
