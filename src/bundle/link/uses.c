// Finds what the app does with each value, once its sites are compiled.
//
// A use flows backwards: from an expression to those that its value may come from, through variables, imports,
// parameters, results, literals and TypeGPU's definitions. Whatever is not understood lets its operands escape, so a
// use may be too great but never too small. The body of a function is looked at only once the function may be called.
//
// TypeGPU's generator is needed if code that may run has a site that is not compiled. It may then be given any GPU
// function that has escaped, and so all that such a function mentions escapes too.
#include "bundle/link/uses.h"

// A variable, or the results of a function.
typedef struct {
    Use use;
    Vec(const Node *) sources;
} Place;

void use_node(UseSearch *s, const Node *node, Use use) {
    if (!node || node->kind >= NODE_TYPE_NAME || use <= use_of(s->link, node)) return;
    s->link->uses[node->serial] = (uint8_t)use;
    vec_push(s->link->arena, &s->work, node);
}

void use_list(UseSearch *s, const Node *first, Use use) {
    for (; first; first = first->next) use_node(s, first, use);
}

static void use_children(UseSearch *s, const Node *node, Use use) {
    for (size_t i = 0; i < COUNT_OF(node->children); i++) use_list(s, node->children[i], use);
}

// ---- Variables

static Place *place_of(UseSearch *s, const void *key) {
    MapValue *known = map_slot(s->link->arena, &s->places, key_of(key));
    if (!known->pointer) known->pointer = arena_new(s->link->arena, Place);
    return known->pointer;
}

static void add_source(UseSearch *s, const void *key, const Node *source) {
    Place *place = place_of(s, key);
    vec_push(s->link->arena, &place->sources, source);
    use_node(s, source, place->use);
}

void use_place(UseSearch *s, const void *key, Use use) {
    Place *place = place_of(s, key);
    if (use <= place->use) return;
    place->use = use;
    for (uint32_t i = 0; i < place->sources.count; i++) use_node(s, place->sources.items[i], use);
}

static void use_binding(UseSearch *s, const Binding *binding, Use use);

void use_namespace(UseSearch *s, Module *module, Use use) {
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

static void use_binding(UseSearch *s, const Binding *binding, Use use) {
    if (!binding) return;
    if (binding->kind == BINDING_IMPORT) {
        Origin origin = origin_of_import(s->link, binding);
        use_binding(s, origin.binding, use);
        use_namespace(s, origin.module, use);
    } else if (binding->kind == BINDING_FUNCTION || binding->kind == BINDING_CLASS) {
        use_node(s, binding->declaration, use);
    }
    use_place(s, binding, use);
}

// All the variables of a pattern share the whole value.
void bind_source(UseSearch *s, const Node *pattern, const Node *source) {
    if (pattern->kind == NODE_IDENTIFIER && pattern->binding) {
        add_source(s, pattern->binding, source);
    } else if (pattern->kind == NODE_ARRAY || pattern->kind == NODE_OBJECT) {
        for (const Node *item = pattern->items; item; item = item->next) bind_source(s, item, source);
    } else if (pattern->kind == NODE_PROPERTY) {
        bind_source(s, pattern->value, source);
    } else if (pattern->kind == NODE_ASSIGN || pattern->kind == NODE_SPREAD) {
        bind_source(s, pattern->left, source);
    } else if (pattern->kind != NODE_HOLE) {
        use_node(s, source, USE_ESCAPED);
    }
}

static void visit_declarator(UseSearch *s, const Node *declarator) {
    use_node(s, declarator->target, USE_ESCAPED);
    if (!declarator->value) return;
    bind_source(s, declarator->target, declarator->value);
    if (!can_be_dropped(s->link, declarator)) use_node(s, declarator->value, USE_HELD);
}

// Code that is given `tgpu` may call its `resolve`.
static void note_native(UseSearch *s, const Node *node, Meaning meaning) {
    const Node *user = node->parent;
    bool is_whole = !meaning.name || atom_is(meaning.name, "tgpu") || atom_is(meaning.name, "default");
    bool is_opened = user->kind == NODE_MEMBER || user->kind == NODE_INDEX || user->kind == NODE_DECLARATOR;
    bool resolves = meaning.name && str_starts_with(atom_str(meaning.name), "resolve");
    s->link->needs_generator |= meaning.is_native && !meaning.is_data && (resolves || (is_whole && !is_opened));
}

// TypeGPU knows a logging function by its value, which GPU code may have under another name.
static bool hands_on_console(const Node *node) {
    const Node *member = node->parent;
    return node_is_global(node, "console") &&
           (member->kind != NODE_MEMBER || member->parent->kind != NODE_CALL || member->parent->callee != member);
}

static void visit_identifier(UseSearch *s, const Node *node, Use use) {
    s->link->may_log |= hands_on_console(node);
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

// `root['createComputePipeline']` and a pattern take the method without making a site.
static void visit_string(UseSearch *s, const Node *node) {
    bool defines = node->parent->kind == NODE_PROPERTY && node->parent->flags & FLAG_METHOD;
    s->link->needs_generator |= !defines && names_site_method(node->name);
}

// Only its class can name a private field, so it is followed as a variable is. Classes that have the same name share
// it.
static const Atom *private_name(const Node *node) {
    bool has_name =
        node->kind == NODE_MEMBER || (node->kind == NODE_STRING && node->parent->parent->kind == NODE_CLASS);
    return has_name && node->name->text[0] == '#' ? node->name : NULL;
}

// The rest of an object is only held, and of a namespace nothing but its variable is.
static void visit_member(UseSearch *s, const Node *node, Use use) {
    Meaning meaning = meaning_of(s->link, node);
    bool is_in_namespace = meaning_of(s->link, node->object).module;
    note_native(s, node, meaning);
    if (node->kind == NODE_INDEX) use_node(s, node->index, USE_ESCAPED);
    s->link->may_log |= node->kind == NODE_MEMBER && atom_is(node->name, "console");
    if (private_name(node)) use_place(s, node->name, use);
    s->link->needs_generator |= node->kind == NODE_MEMBER && names_site_method(node->name);
    if (is_in_namespace && (meaning.export || meaning.module)) {
        const Node *root = node->object;
        while (root->kind == NODE_MEMBER) root = root->object;
        if (root->kind != NODE_IDENTIFIER || root->binding->kind != BINDING_IMPORT) use_node(s, node->object, USE_HELD);
        if (meaning.export)
            use_binding(s, meaning.export, use);
        else
            use_namespace(s, meaning.module, use);
    } else if (meaning.property &&
               !(node->flags & FLAG_ASSIGNED && meaning.value && meaning.value->kind == NODE_FUNCTION)) {
        use_node(s, meaning.property, use);
        use_node(s, node->object, USE_HELD);
    } else {
        bool reads_shell =
            node->kind == NODE_MEMBER && (atom_is(node->name, "shell") || atom_is(node->name, "outputType"));
        use_node(s, node->object, reads_shell ? USE_ESCAPED : use);
    }
}

// ---- Functions

static void visit_function(UseSearch *s, const Node *function, Use use) {
    if (use < USE_DIRECT) return;
    if (use >= USE_CALLED) use_place(s, function, at_least(use, USE_ESCAPED));
    if (use >= USE_ESCAPED && map_get(&s->link->gpu_functions, function)) {
        vec_push(s->link->arena, &s->escaped_functions, function);
        s->link->needs_generator |= use == USE_EXPORTED;
    }
    use_list(s, function->parameters, USE_ESCAPED);
    if (function->body->kind == NODE_BLOCK) {
        use_node(s, function->body, USE_ESCAPED);
    } else {
        add_source(s, function, function->body);
        use_node(s, function->body, USE_HELD);
    }
}

static void visit_return(UseSearch *s, const Node *node) {
    const Node *function = node;
    while (function->parent && function->kind != NODE_FUNCTION) function = function->parent;
    if (node->operand) add_source(s, function, node->operand);
    use_node(s, node->operand, USE_HELD);
}

// ---- The rest

// The language itself calls accessors, and what lies under some symbols, with the object for their `this`.
static void visit_property(UseSearch *s, const Node *property, Use use) {
    bool runs = property->flags & (FLAG_GETTER | FLAG_SETTER) || has_symbol_key(property);
    use_node(s, property->key, USE_ESCAPED);
    if (runs && property->value && !ignores_receiver(s->link, property->value))
        use_node(s, property->parent, USE_ESCAPED);
    if (property->value && private_name(property->key) && !runs) {
        add_source(s, property->key->name, property->value);
        use = USE_HELD;
    }
    use_node(s, property->value, runs ? at_least(use, USE_ESCAPED) : use);
}

static void visit_assignment(UseSearch *s, const Node *node, Use use) {
    const Node *left = node->left;
    const void *place = private_name(left);
    if (left->kind == NODE_IDENTIFIER && !(left->flags & FLAG_DECLARES)) place = left->binding;
    bool is_followed = node->op == JS_NONE && place;
    if (is_followed) add_source(s, place, node->right);
    use_node(s, node->left, is_followed ? USE_HELD : USE_ESCAPED);
    use_node(s, node->right, is_followed ? use : USE_ESCAPED);
}

static void visit(UseSearch *s, const Node *node, Use use) {
    switch (node->kind) {
    case NODE_IDENTIFIER: visit_identifier(s, node, use); break;
    case NODE_STRING: visit_string(s, node); break;
    case NODE_MEMBER:
    case NODE_INDEX: visit_member(s, node, use); break;
    case NODE_CALL:
    case NODE_TAGGED: visit_call(s, node, use); break;
    case NODE_FUNCTION: visit_function(s, node, use); break;
    case NODE_PROPERTY: visit_property(s, node, use); break;
    case NODE_ASSIGN: visit_assignment(s, node, use); break;
    case NODE_DECLARATOR: visit_declarator(s, node); break;
    case NODE_RETURN: visit_return(s, node); break;
    case NODE_EXPRESSION: use_node(s, node->operand, USE_SHELL); break;
    case NODE_ARRAY:
    case NODE_OBJECT:
    case NODE_CAST:
    case NODE_CHAIN: use_children(s, node, use); break;
    case NODE_CLASS: use_children(s, node, at_least(use, USE_ESCAPED)); break;
    case NODE_SPREAD:
        use_node(s, node->operand, node->parent->kind == NODE_OBJECT ? use : at_least(use, USE_ESCAPED));
        break;
    case NODE_CONDITIONAL:
        use_node(s, node->test, USE_ESCAPED);
        use_children(s, node, use);
        break;
    case NODE_BINARY: use_children(s, node, js_is_logical(node->op) ? use : USE_ESCAPED); break;
    case NODE_BLOCK:
        for (const Node *statement = node->items; statement; statement = statement->next)
            if (statement->kind != NODE_FUNCTION || statement->id->binding->declaration != statement)
                use_node(s, statement, USE_ESCAPED);
        break;
    case NODE_NAMESPACE:
        for (uint32_t i = 0; i < node->scope->bindings.count; i++)
            use_binding(s, node->scope->bindings.items[i], USE_ESCAPED);
        use_children(s, node, USE_ESCAPED);
        break;
    case NODE_EMPTY: break;
    default: use_children(s, node, USE_ESCAPED); break;
    }
}

static void drain(UseSearch *s) {
    while (s->work.count) {
        const Node *node = s->work.items[--s->work.count];
        visit(s, node, use_of(s->link, node));
    }
}

static void escape_mentions(UseSearch *s, const Node *node) {
    bool is_chain = node->kind == NODE_IDENTIFIER || node->kind == NODE_MEMBER;
    if (is_chain) use_node(s, node, USE_ESCAPED);
    while (node->kind == NODE_MEMBER) node = node->object;
    s->link->may_log |= node_is_global(node, "console");
    FOR_EACH_CHILD (child, node)
        if (child->kind < NODE_TYPE_NAME) escape_mentions(s, child);
}

static void hold_captures(UseSearch *s, const Record *record) {
    for (uint32_t i = 0; i < record->captures.count; i++) {
        const Capture *capture = &record->captures.items[i];
        bool is_import = capture->binding && capture->binding->kind == BINDING_IMPORT;
        Module *module = is_import && capture->key ? origin_of_import(s->link, capture->binding).module : NULL;
        const Binding *export = module ? origin_of_export(s->link, module, capture->key).binding : NULL;
        use_binding(s, export ? export : capture->binding, USE_HELD);
    }
}

// A decorator may mention anything, and an element calls its factory without a mention.
static void start_module(UseSearch *s, const Module *module) {
    bool has_elements = false;
    for (uint32_t i = 0; i < module->calls.count; i++) has_elements |= module->calls.items[i]->kind == NODE_JSX;
    for (uint32_t i = 0; module->body && i < module->scope->bindings.count; i++) {
        const Binding *binding = module->scope->bindings.items[i];
        if (module->has_decorators || (has_elements && !binding->references)) use_binding(s, binding, USE_ESCAPED);
    }
    use_node(s, module->body, USE_ESCAPED);
}

void find_uses(Link *link) {
    const Project *project = &link->project;
    UseSearch s = {link};
    link->uses = arena_array(link->arena, uint8_t, loader_node_count(project->loader));
    link->may_log = link->needs_generator = project->has_hidden_pipelines || project->is_open;
    for (uint32_t i = 0; i < project->modules.count; i++) start_module(&s, project->modules.items[i]);
    for (uint32_t i = 0; i < public_count(project); i++) use_namespace(&s, project->own.items[i], USE_EXPORTED);
    for (uint32_t i = project->imported_count; i < project->modules.count; i++)
        use_namespace(&s, project->modules.items[i], USE_ESCAPED);
    for (uint32_t i = 0; i < link->record_list.count; i++) hold_captures(&s, link->record_list.items[i]);
    drain(&s);
    for (uint32_t i = 0; link->needs_generator && i < s.escaped_functions.count; i++) {
        escape_mentions(&s, s.escaped_functions.items[i]);
        drain(&s);
    }
}
