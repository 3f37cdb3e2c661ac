// Scopes, and the bindings that declarations make in them, by JavaScript's rules for declaring a name twice and
// TypeScript's for types beside values.
#include "ts/binder.h"

// ---- Scopes

void ts_enter_scope(Binder *b, Node *node) {
    Scope *scope = arena_take(b->arena, sizeof *scope);
    Node *function = node && node->kind == NODE_FUNCTION ? node : b->scope ? b->scope->function : NULL;
    *scope = (Scope){.parent = b->scope, .node = node, .function = function, .module = b->module};
    if (node) node->scope = scope;
    b->scope = scope;
}

void ts_leave_scope(Binder *b) {
    Scope *scope = b->scope;
    uint32_t count = scope->bindings.capacity = scope->bindings.count;
    scope->bindings.items = arena_take(b->arena, count * sizeof(Binding *));
    while (count--) {
        Binding *binding = scope->bindings.items[count] = b->open.items[--b->open.count];
        *stack_of(b, binding->name) = binding->hidden;
    }
    b->scope = scope->parent;
}

static inline ALWAYS void add_binding(Binder *b, Binding *binding) {
    Binding **stack = stack_of(b, binding->name);
    binding->scope = b->scope;
    binding->slot = b->scope->bindings.count++;
    binding->last_reference = &binding->references;
    binding->hidden = *stack;
    *stack = binding;
    if (binding->id->kind == NODE_IDENTIFIER) binding->id->binding = binding;
    vec_push(b->scratch, &b->open, binding);
}

// ---- Declarations

static bool is_var_like(BindingKind kind) {
    return kind == BINDING_VAR || kind == BINDING_PARAMETER || kind == BINDING_FUNCTION;
}

// Anything hides a function's own name. An import or a namespace that is declared again was only a type.
static bool gives_way(const Binding *old, BindingKind kind) {
    return (old->kind == BINDING_FUNCTION && old->declaration == old->scope->node) ||
           (old->kind == BINDING_IMPORT && kind != BINDING_TYPE) ||
           (old->kind == BINDING_NAMESPACE && kind != BINDING_NAMESPACE && kind != BINDING_TYPE);
}

// A second declaration of a name is a reference to the first, which it assigns or, in TypeScript, adds to.
static void redeclare(Binder *b, Binding *old, Node *id, Declared as) {
    id->flags = 0;
    if (is_var_like(old->kind) && is_var_like(as.kind)) {
        if (as.kind != BINDING_VAR || as.declaration->value) id->flags = FLAG_ASSIGNED;
    } else if (as.kind != BINDING_TYPE && as.kind != BINDING_NAMESPACE &&
               (as.kind != BINDING_ENUM || old->kind != as.kind)) {
        fail_on_name(b, id->span, "is already declared in this scope", id->name);
    } else if (as.kind != BINDING_TYPE && old->kind != BINDING_TYPE && old->declaration) {
        ts_merge(b, old->declaration);
        ts_merge(b, as.declaration);
    }
}

static void export_binding(Binder *b, Binding *binding, const Atom *name) {
    binding->is_exported = true;
    if (!b->scope->parent) vec_push(b->arena, &b->module->exports, (Export){.name = name, .binding = binding});
}

static inline ALWAYS Binding *new_binding(Binder *b, Node *id, BindingKind kind, Node *declaration) {
    Binding *binding = arena_take(b->arena, sizeof *binding);
    *binding = (Binding){.name = id->name, .kind = kind, .id = id, .declaration = declaration};
    add_binding(b, binding);
    return binding;
}

void ts_declare(Binder *b, Node *id, Declared as) {
    Binding *binding = lookup(b, id->name, as.kind == BINDING_TYPE);
    if (binding && binding->scope == b->scope && !gives_way(binding, as.kind))
        redeclare(b, binding, id, as);
    else
        binding = new_binding(b, id, as.kind, as.declaration);
    if (as.is_exported && !binding->is_exported) export_binding(b, binding, binding->name);
}

void ts_declare_pattern(Binder *b, Node *pattern, Declared as) {
    switch (pattern->kind) {
    case NODE_IDENTIFIER: ts_declare(b, pattern, as); break;
    case NODE_PROPERTY: ts_declare_pattern(b, pattern->value, as); break;
    case NODE_ASSIGN: ts_declare_pattern(b, pattern->left, as); break;
    default:
        for (Node *item = pattern->items; item; item = item->next) ts_declare_pattern(b, item, as);
    }
}

// Most declare one name that means nothing yet.
static inline ALWAYS void declare_each(Binder *b, Node *declarators, BindingKind kind, bool is_exported) {
    for (Node *node = declarators; node; node = node->next) {
        if (node->target->kind == NODE_IDENTIFIER && !is_exported && !*stack_of(b, node->target->name))
            new_binding(b, node->target, kind, node);
        else
            ts_declare_pattern(b, node->target, (Declared){node, kind, is_exported});
    }
}

void ts_declare_parameters(Binder *b, Node *function) {
    declare_each(b, function->parameters, BINDING_PARAMETER, false);
}

static void declare_named(Binder *b, Node *node) {
    Declared as = {.declaration = node, .is_exported = node->flags & FLAG_EXPORTED};
    switch (node->kind) {
    case NODE_FUNCTION: as.kind = BINDING_FUNCTION; break;
    case NODE_CLASS: as.kind = BINDING_CLASS; break;
    case NODE_ENUM: as.kind = BINDING_ENUM; break;
    case NODE_NAMESPACE: as.kind = BINDING_NAMESPACE; break;
    default: as.kind = BINDING_TYPE, as.declaration = node->annotation;
    }
    if (node->id) ts_declare(b, node->id, as);
}

static inline ALWAYS void declare_statement(Binder *b, Node *node) {
    if (node->kind == NODE_VARIABLES)
        declare_each(b, node->items, node->op, node->flags & FLAG_EXPORTED);
    else
        declare_named(b, node);
}

void ts_declare_lexical(Binder *b, Node *statements, Node *owner) {
    for (Node *node = statements; node; node = node->next) {
        if (!is_lexical_declaration(node)) continue;
        if (owner && !owner->scope) ts_enter_scope(b, owner);
        declare_statement(b, node);
    }
}

void ts_declare_vars(Binder *b, Node *statements) {
    for (Node *node = statements; node; node = node->next) {
        Node *statement = node;
        for (; statement && statement->kind == NODE_IF; statement = statement->otherwise)
            ts_declare_vars(b, statement->then);
        if (!statement || statement->kind < NODE_BLOCK || statement->kind >= NODE_ENUM) continue;
        if (statement->kind != NODE_VARIABLES)
            for (int i = 0; i < 4; i++) ts_declare_vars(b, statement->children[i]);
        else if (statement->op == BINDING_VAR)
            declare_statement(b, statement);
    }
}

void ts_declare_body(Binder *b, Node *statements) {
    ts_declare_lexical(b, statements, NULL);
    if (b->parser->has_vars) ts_declare_vars(b, statements);
}

// ---- Modules

// `export { name }` exports the value and the type of that name. In TypeScript it may also be one that was erased.
static void bind_local_export(Binder *b, LocalExport export) {
    Binding *value = lookup(b, export.local, false), *type = lookup(b, export.local, true);
    if (value) export_binding(b, value, export.name);
    if (type && type != value) export_binding(b, type, export.name);
    if (!value && !b->parser->has_types) fail_on_name(b, export.span, "is not declared in this file", export.local);
}

static void index_exports(Binder *b, Module *module) {
    for (uint32_t i = 0; i < module->exports.count; i++) {
        const Export *export = &module->exports.items[i];
        bool is_type = export->binding ? export->binding->kind == BINDING_TYPE : export->source->is_type_only;
        if (export->name)
            map_put(b->arena, is_type ? &module->exported_types : &module->exported_values, export->name, export);
    }
}

void ts_declare_module(Binder *b) {
    const Parser *p = b->parser;
    for (uint32_t i = 0; i < p->imported.count; i++) add_binding(b, p->imported.items[i]);
    ts_declare_body(b, b->module->body->items);
    for (uint32_t i = 0; i < p->local_exports.count; i++) bind_local_export(b, p->local_exports.items[i]);
    index_exports(b, b->module);
}
