// Finds what the app does with each value, once its sites are compiled.
//
// A use flows backwards: from an expression to those that its value may come from, through variables, imports,
// parameters, results, literals and TypeGPU's definitions. Whatever is not understood lets its operands escape, so a
// use may be too great but never too small. The body of a function is looked at only once the function may be called.
//
// TypeGPU's generator is needed if code that may run has a site that is not compiled. It may then be given any GPU
// function that has escaped, and so all that such a function mentions escapes too.
#include "bundle/link/link.h"

// A variable, or the results of a function.
typedef struct {
    Use use;
    Vec(const Node *) sources;
} Place;

typedef struct {
    Link *link;
    Vec(const Node *) work;
    Map places, namespace_uses;
    Vec(const Node *) escaped_functions;
} Search;

static Use at_least(Use use, Use least) {
    return use > least ? use : least;
}

static void flow(Search *s, const Node *node, Use use) {
    if (!node || node->kind >= NODE_TYPE_NAME || use <= use_of(s->link, node)) return;
    s->link->uses[node->serial] = (uint8_t)use;
    vec_push(s->link->arena, &s->work, node);
}

static void flow_list(Search *s, const Node *first, Use use) {
    for (; first; first = first->next) flow(s, first, use);
}

static void flow_children(Search *s, const Node *node, Use use) {
    for (size_t i = 0; i < COUNT_OF(node->children); i++) flow_list(s, node->children[i], use);
}

// ---- Variables

static Place *place_of(Search *s, const void *key) {
    MapValue *known = map_slot(s->link->arena, &s->places, key_of(key));
    if (!known->pointer) known->pointer = arena_new(s->link->arena, Place);
    return known->pointer;
}

static void add_source(Search *s, const void *key, const Node *source) {
    Place *place = place_of(s, key);
    vec_push(s->link->arena, &place->sources, source);
    flow(s, source, place->use);
}

static void use_place(Search *s, const void *key, Use use) {
    Place *place = place_of(s, key);
    if (use <= place->use) return;
    place->use = use;
    for (uint32_t i = 0; i < place->sources.count; i++) flow(s, place->sources.items[i], use);
}

static void use_binding(Search *s, const Binding *binding, Use use);

static void use_namespace(Search *s, Module *module, Use use) {
    bool is_read = module && module->body && map_get(&s->link->project.seen, module);
    MapValue *known = is_read ? map_slot(s->link->arena, &s->namespace_uses, key_of(module)) : NULL;
    if (!known || known->number >= use) return;
    known->number = use;
    for (uint32_t i = 0; i < module->exports.count; i++) {
        const Export *export = &module->exports.items[i];
        Origin origin =
            export->name ? origin_of_export(s->link, module, export->name) : (Origin){.module = export->source->module};
        use_binding(s, origin.binding, use);
        use_namespace(s, origin.module, use);
    }
}

static void use_binding(Search *s, const Binding *binding, Use use) {
    if (!binding) return;
    if (binding->kind == BINDING_IMPORT) {
        Origin origin = origin_of_import(s->link, binding);
        use_binding(s, origin.binding, use);
        use_namespace(s, origin.module, use);
    } else if (binding->kind == BINDING_FUNCTION || binding->kind == BINDING_CLASS) {
        flow(s, binding->declaration, use);
    }
    use_place(s, binding, use);
}

// All the variables of a pattern share the whole value.
static void bind(Search *s, const Node *pattern, const Node *source) {
    if (pattern->kind == NODE_IDENTIFIER && pattern->binding) {
        add_source(s, pattern->binding, source);
    } else if (pattern->kind == NODE_ARRAY || pattern->kind == NODE_OBJECT) {
        for (const Node *item = pattern->items; item; item = item->next) bind(s, item, source);
    } else if (pattern->kind == NODE_PROPERTY) {
        bind(s, pattern->value, source);
    } else if (pattern->kind == NODE_ASSIGN || pattern->kind == NODE_SPREAD) {
        bind(s, pattern->left, source);
    } else if (pattern->kind != NODE_HOLE) {
        flow(s, source, USE_ESCAPED);
    }
}

static void visit_declarator(Search *s, const Node *declarator) {
    flow(s, declarator->target, USE_ESCAPED);
    if (!declarator->value) return;
    bind(s, declarator->target, declarator->value);
    if (!can_be_dropped(s->link, declarator)) flow(s, declarator->value, USE_HELD);
}

// Code that is given `tgpu` may call its `resolve`.
static void note_native(Search *s, const Node *node, Meaning meaning) {
    const Node *user = node->parent;
    bool is_whole = !meaning.name || atom_is(meaning.name, "tgpu") || atom_is(meaning.name, "default");
    bool is_opened = user->kind == NODE_MEMBER || user->kind == NODE_INDEX || user->kind == NODE_DECLARATOR;
    bool resolves = meaning.name && str_starts_with(atom_str(meaning.name), "resolve");
    s->link->needs_generator |= meaning.is_native && !meaning.is_data && (resolves || (is_whole && !is_opened));
}

static void visit_identifier(Search *s, const Node *node, Use use) {
    if (node->flags & FLAG_DECLARES) return;
    use_binding(s, node->binding, use);
    if (node->binding) note_native(s, node, meaning_of(s->link, node));
    if (node->binding || !atom_is(node->name, "arguments")) return;
    for (const Node *outer = node; outer; outer = outer->parent)
        for (uint32_t i = 0; outer->kind == NODE_FUNCTION && i < outer->scope->bindings.count; i++)
            use_binding(s, outer->scope->bindings.items[i], USE_ESCAPED);
}

static bool names_site_method(const Atom *name) {
    return atom_is(name, "createComputePipeline") || atom_is(name, "createRenderPipeline") ||
           atom_is(name, "createGuardedComputePipeline");
}

// The rest of an object is only held, and of a namespace nothing but its variable is.
static void visit_member(Search *s, const Node *node, Use use) {
    Meaning meaning = meaning_of(s->link, node);
    bool is_in_namespace = meaning_of(s->link, node->object).module;
    note_native(s, node, meaning);
    if (node->kind == NODE_INDEX) flow(s, node->index, USE_ESCAPED);
    s->link->needs_generator |= node->kind == NODE_MEMBER && names_site_method(node->name);
    if (is_in_namespace && (meaning.export || meaning.module)) {
        const Node *root = node->object;
        while (root->kind == NODE_MEMBER) root = root->object;
        if (root->kind != NODE_IDENTIFIER || root->binding->kind != BINDING_IMPORT) flow(s, node->object, USE_HELD);
        if (meaning.export)
            use_binding(s, meaning.export, use);
        else
            use_namespace(s, meaning.module, use);
    } else if (meaning.property) {
        flow(s, meaning.property, use);
        flow(s, node->object, USE_HELD);
    } else {
        flow(s, node->object, node->kind == NODE_MEMBER && atom_is(node->name, "shell") ? USE_ESCAPED : use);
    }
}

// ---- Functions

static void visit_function(Search *s, const Node *function, Use use) {
    if (use < USE_DIRECT) return;
    if (use >= USE_CALLED) use_place(s, function, at_least(use, USE_ESCAPED));
    if (use >= USE_ESCAPED && map_get(&s->link->gpu_functions, function)) {
        vec_push(s->link->arena, &s->escaped_functions, function);
        s->link->needs_generator |= use == USE_EXPORTED;
    }
    flow_list(s, function->parameters, USE_ESCAPED);
    if (function->body->kind == NODE_BLOCK) {
        flow(s, function->body, USE_ESCAPED);
    } else {
        add_source(s, function, function->body);
        flow(s, function->body, USE_HELD);
    }
}

static void visit_return(Search *s, const Node *node) {
    const Node *function = node;
    while (function->parent && function->kind != NODE_FUNCTION) function = function->parent;
    if (node->operand) add_source(s, function, node->operand);
    flow(s, node->operand, USE_HELD);
}

static void call_directly(Search *s, const Node *call, const Node *function, Use use) {
    flow(s, call->callee, USE_DIRECT);
    use_place(s, function, use);
    const Node *parameter = function->parameters;
    for (const Node *argument = call->arguments; argument; argument = argument->next) {
        if (argument->kind == NODE_SPREAD || (parameter && parameter->target->kind == NODE_SPREAD)) parameter = NULL;
        flow(s, argument, parameter ? USE_HELD : USE_ESCAPED);
        if (parameter) bind(s, parameter->target, argument);
        if (parameter) parameter = parameter->next;
    }
}

// ---- Calls

static void visit_stripped(Search *s, const Node *call) {
    if (calls_method(call, "$uses")) {
        for (const Node *property = call->arguments->items; property; property = property->next)
            if (is_kept_external(s->link, call, property)) flow(s, property->value, USE_HELD);
    } else if (calls_method(call, "$name")) {
        flow(s, call->callee->object, USE_HELD);
    } else if (!is_text(s->link, call->arguments)) {
        flow(s, call->arguments, USE_HELD);
    }
}

// What TypeGPU keeps inside one of its objects is used only when that object does more than exist.
static Use use_within(Use use) {
    return use <= USE_SHELL ? USE_HELD : use;
}

// False if the call is none of those that give their receiver, or a copy of it, with something more inside.
static bool visit_setting(Search *s, const Node *call, Use use) {
    bool is_uses = calls_method(call, "$uses");
    if (!is_uses && !calls_method(call, "$name") && !calls_method(call, "with")) return false;
    const Node *receiver = call->callee->object;
    bool is_shared = is_uses && receiver->kind != NODE_CALL && receiver->kind != NODE_TAGGED;
    flow(s, receiver, at_least(use, USE_SHELL));
    flow_list(s, call->arguments, is_shared || use > USE_SHELL ? at_least(use, USE_ESCAPED) : USE_HELD);
    return true;
}

static const Node *default_of_slot(Link *link, const Node *call) {
    if (calls_native(link, call, "slot")) return call->arguments;
    bool is_accessor = calls_native(link, call, "accessor") || calls_native(link, call, "mutableAccessor");
    return is_accessor && call->arguments ? call->arguments->next : NULL;
}

static void note_package_site(Search *s, const Node *call) {
    Link *link = s->link;
    Site *site = new_site(link, call, intern_text(link->context, "pipeline"));
    site->is_in_package = true;
    leave_site(link, site, call->span, "a package makes this for itself");
}

// TypeGPU runs the `config` of a compiled `resolve` too. It is in the second argument, or beside a template.
static void escape_configuration(Search *s, const Node *call) {
    const Node *first = meaning_of(s->link, call->arguments).value;
    flow(s, call->arguments->next, USE_ESCAPED);
    if (first && lists_externals(first))
        flow(s, literal_property(first, "config"), USE_ESCAPED);
    else if (!first || first->kind != NODE_ARRAY)
        flow(s, call->arguments, USE_ESCAPED);
}

// False if it is no site that is compiled.
static bool visit_site(Search *s, const Node *call) {
    bool is_spelt = makes_pipeline(call) || calls_native(s->link, call, "resolve") ||
                    calls_native(s->link, call, "resolveWithContext");
    bool is_webgpus = makes_pipeline(call) && call->arguments && literal_property(call->arguments, "layout");
    if (is_spelt && !is_webgpus && !map_get(&s->link->site_at, call)) note_package_site(s, call);
    const Site *site = map_get(&s->link->site_at, call);
    if (!site && !is_webgpus) return false;
    Use use = site && site->outcome == OUTCOME_COMPILED ? USE_HELD : USE_ESCAPED;
    s->link->needs_generator |= site && site->outcome == OUTCOME_TYPEGPU;
    if (call->callee->kind == NODE_MEMBER)
        flow(s, call->callee->object, use);
    else
        flow(s, call->callee, use);
    flow_list(s, call->arguments, use);
    if (site && site->kind >= SITE_RESOLVE && call->arguments) escape_configuration(s, call);
    return true;
}

static void visit_unknown_call(Search *s, const Node *call, Meaning callee) {
    bool has_receiver = call->callee->kind == NODE_MEMBER || call->callee->kind == NODE_INDEX;
    flow(s, call->callee, has_receiver && !callee.value ? USE_ESCAPED : USE_CALLED);
    flow_list(s, call->arguments, USE_ESCAPED);
}

static void visit_call(Search *s, const Node *call, Use use) {
    Link *link = s->link;
    const Node *specifier = dynamic_import_specifier(call), *inner;
    if (specifier) {
        const Node *top = call;
        while (top->parent) top = top->parent;
        const Module *module = top->scope->module;
        for (uint32_t i = 0; i < module->imports.count; i++)
            if (module->imports.items[i]->specifier == specifier->name)
                use_namespace(s, module->imports.items[i]->module, USE_ESCAPED);
        s->link->needs_generator |= is_native_specifier(specifier->name);
    } else if (use == USE_HELD && can_be_stripped(link, call)) {
        visit_stripped(s, call);
    } else if ((inner = definition_body(link, call)) || (inner = default_of_slot(link, call))) {
        flow(s, call->callee, USE_ESCAPED);
        for (const Node *argument = call->arguments; argument; argument = argument->next)
            flow(s, argument, argument == inner ? use_within(use) : USE_ESCAPED);
    } else if (frozen_object(call)) {
        flow_list(s, call->arguments, use);
    } else if (!visit_site(s, call) && !visit_setting(s, call, use)) {
        Meaning callee = meaning_of(link, call->callee);
        if (call->kind == NODE_CALL && callee.value && callee.value->kind == NODE_FUNCTION && !callee.is_changeable)
            call_directly(s, call, callee.value, use);
        else
            visit_unknown_call(s, call, callee);
    }
}

// ---- The rest

static void visit_property(Search *s, const Node *property, Use use) {
    bool runs = property->flags & (FLAG_GETTER | FLAG_SETTER);
    flow(s, property->key, USE_ESCAPED);
    flow(s, property->value, runs ? at_least(use, USE_ESCAPED) : use);
}

static void visit_assignment(Search *s, const Node *node, Use use) {
    bool is_followed = node->op == JS_NONE && node->left->kind == NODE_IDENTIFIER && node->left->binding &&
                       !(node->left->flags & FLAG_DECLARES);
    if (is_followed) add_source(s, node->left->binding, node->right);
    flow(s, node->left, is_followed ? USE_HELD : USE_ESCAPED);
    flow(s, node->right, is_followed ? use : USE_ESCAPED);
}

static void visit(Search *s, const Node *node, Use use) {
    switch (node->kind) {
    case NODE_IDENTIFIER: visit_identifier(s, node, use); break;
    case NODE_MEMBER:
    case NODE_INDEX: visit_member(s, node, use); break;
    case NODE_CALL:
    case NODE_TAGGED: visit_call(s, node, use); break;
    case NODE_FUNCTION: visit_function(s, node, use); break;
    case NODE_PROPERTY: visit_property(s, node, use); break;
    case NODE_ASSIGN: visit_assignment(s, node, use); break;
    case NODE_DECLARATOR: visit_declarator(s, node); break;
    case NODE_RETURN: visit_return(s, node); break;
    case NODE_EXPRESSION: flow(s, node->operand, USE_SHELL); break;
    case NODE_ARRAY:
    case NODE_OBJECT:
    case NODE_CLASS:
    case NODE_CAST:
    case NODE_CHAIN: flow_children(s, node, use); break;
    case NODE_SPREAD:
        flow(s, node->operand, node->parent->kind == NODE_OBJECT ? use : at_least(use, USE_ESCAPED));
        break;
    case NODE_CONDITIONAL:
        flow(s, node->test, USE_ESCAPED);
        flow_children(s, node, use);
        break;
    case NODE_BINARY: flow_children(s, node, node->op >= JS_AND ? use : USE_ESCAPED); break;
    case NODE_BLOCK:
        for (const Node *statement = node->items; statement; statement = statement->next)
            if (statement->kind != NODE_FUNCTION || statement->id->binding->declaration != statement)
                flow(s, statement, USE_ESCAPED);
        break;
    case NODE_NAMESPACE:
        for (uint32_t i = 0; i < node->scope->bindings.count; i++)
            use_binding(s, node->scope->bindings.items[i], USE_ESCAPED);
        flow_children(s, node, USE_ESCAPED);
        break;
    case NODE_EMPTY: break;
    default: flow_children(s, node, USE_ESCAPED); break;
    }
}

static void drain(Search *s) {
    while (s->work.count) {
        const Node *node = s->work.items[--s->work.count];
        visit(s, node, use_of(s->link, node));
    }
}

static void escape_mentions(Search *s, const Node *node) {
    bool is_chain = node->kind == NODE_IDENTIFIER || node->kind == NODE_MEMBER;
    if (is_chain) flow(s, node, USE_ESCAPED);
    while (node->kind == NODE_MEMBER) node = node->object;
    for (size_t i = 0; node->kind != NODE_IDENTIFIER && i < COUNT_OF(node->children); i++)
        for (const Node *child = node->children[i]; child; child = child->next)
            if (child->kind < NODE_TYPE_NAME) escape_mentions(s, child);
}

static void hold_captures(Search *s, const Record *record) {
    for (uint32_t i = 0; i < record->captures.count; i++) {
        const Capture *capture = &record->captures.items[i];
        bool is_import = capture->binding && capture->binding->kind == BINDING_IMPORT;
        Module *module = is_import && capture->key ? origin_of_import(s->link, capture->binding).module : NULL;
        const Binding *export = module ? origin_of_export(s->link, module, capture->key).binding : NULL;
        use_binding(s, export ? export : capture->binding, USE_HELD);
    }
}

void find_uses(Link *link) {
    const Project *project = &link->project;
    Search s = {link};
    link->uses = arena_array(link->arena, uint8_t, loader_node_count(project->loader));
    link->needs_generator = project->has_hidden_pipelines || project->is_open;
    for (uint32_t i = 0; i < project->modules.count; i++) flow(&s, project->modules.items[i]->body, USE_ESCAPED);
    for (uint32_t i = 0; i < (project->is_open ? project->own.count : project->entry_count); i++)
        use_namespace(&s, project->own.items[i], USE_EXPORTED);
    for (uint32_t i = project->imported_count; i < project->modules.count; i++)
        use_namespace(&s, project->modules.items[i], USE_ESCAPED);
    for (uint32_t i = 0; i < link->record_list.count; i++) hold_captures(&s, link->record_list.items[i]);
    drain(&s);
    for (uint32_t i = 0; link->needs_generator && i < s.escaped_functions.count; i++) {
        escape_mentions(&s, s.escaped_functions.items[i]);
        drain(&s);
    }
}
