// The binder: one walk that numbers the nodes, links them to their parents, builds scopes and resolves names.
//
// A scope's declarations are all made visible before its code is walked, which is what hoisting means. Each name has a
// stack of the bindings that it can mean, so resolving one takes a load rather than a search through the scopes.
#include "ts/parser.h"

// Chains such as `a + b + …` and `else if` are parsed in loops, but every later walk recurses on them.
enum { DEEPEST_TREE = 3000 };

typedef struct {
    Binding **stacks; // by atom id, through `hidden`
    Parser *parser;
    Module *module;
    Arena *arena, *scratch;
    Scope *scope;
    Vec(Binding *) open; // those of the open scopes, outermost first
    uint32_t depth, node_count;
} Binder;

// What a pattern's names are declared as.
typedef struct {
    Node *declaration;
    BindingKind kind;
    bool is_exported;
} Declared;

static void fail_on_name(Binder *b, Span span, const char *format, const Atom *name) {
    fail(b->parser, span, text_format(b->arena, "`%s` %s", name->text, format));
}

// Scopes

static Binding **stack_of(const Binder *b, const Atom *name) {
    return &b->stacks[name->id];
}

static inline void enter(Binder *b, Node *node) {
    Scope *scope = arena_take(b->arena, sizeof *scope);
    Node *function = node && node->kind == NODE_FUNCTION ? node : b->scope ? b->scope->function : NULL;
    *scope = (Scope){.parent = b->scope, .node = node, .function = function, .module = b->module};
    if (node) node->scope = scope;
    b->scope = scope;
}

static void leave(Binder *b) {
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

// Declarations

static bool names_type(BindingKind kind) {
    return kind == BINDING_TYPE || kind == BINDING_CLASS || kind == BINDING_ENUM || kind == BINDING_NAMESPACE ||
           kind == BINDING_IMPORT;
}

static inline Binding *lookup(const Binder *b, const Atom *name, bool is_type) {
    Binding *binding = *stack_of(b, name);
    while (binding && (is_type ? !names_type(binding->kind) : binding->kind == BINDING_TYPE)) binding = binding->hidden;
    return binding;
}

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

static void declare(Binder *b, Node *id, Declared as) {
    Binding *binding = lookup(b, id->name, as.kind == BINDING_TYPE);
    if (binding && binding->scope == b->scope && !gives_way(binding, as.kind))
        redeclare(b, binding, id, as);
    else
        binding = new_binding(b, id, as.kind, as.declaration);
    if (as.is_exported && !binding->is_exported) export_binding(b, binding, binding->name);
}

static void declare_pattern(Binder *b, Node *pattern, Declared as) {
    switch (pattern->kind) {
    case NODE_IDENTIFIER: declare(b, pattern, as); break;
    case NODE_PROPERTY: declare_pattern(b, pattern->value, as); break;
    case NODE_ASSIGN: declare_pattern(b, pattern->left, as); break;
    default:
        for (Node *item = pattern->items; item; item = item->next) declare_pattern(b, item, as);
    }
}

// Most declare one name that means nothing yet.
static inline ALWAYS void declare_each(Binder *b, Node *declarators, BindingKind kind, bool is_exported) {
    for (Node *node = declarators; node; node = node->next) {
        if (node->target->kind == NODE_IDENTIFIER && !is_exported && !*stack_of(b, node->target->name))
            new_binding(b, node->target, kind, node);
        else
            declare_pattern(b, node->target, (Declared){node, kind, is_exported});
    }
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
    if (node->id) declare(b, node->id, as);
}

static inline ALWAYS void declare_statement(Binder *b, Node *node) {
    if (node->kind == NODE_VARIABLES)
        declare_each(b, node->items, node->op, node->flags & FLAG_EXPORTED);
    else
        declare_named(b, node);
}

// Opens the owner's scope when the first declaration needs it.
static void declare_lexical(Binder *b, Node *statements, Node *owner) {
    for (Node *node = statements; node; node = node->next) {
        if (!is_lexical_declaration(node)) continue;
        if (owner && !owner->scope) enter(b, owner);
        declare_statement(b, node);
    }
}

// Finds every `var` among the statements, at any depth but not in other functions.
static void declare_vars(Binder *b, Node *statements) {
    for (Node *node = statements; node; node = node->next) {
        Node *statement = node;
        for (; statement && statement->kind == NODE_IF; statement = statement->otherwise)
            declare_vars(b, statement->then);
        if (!statement || statement->kind < NODE_BLOCK || statement->kind >= NODE_ENUM) continue;
        if (statement->kind != NODE_VARIABLES)
            for (int i = 0; i < 4; i++) declare_vars(b, statement->children[i]);
        else if (statement->op == BINDING_VAR)
            declare_statement(b, statement);
    }
}

static void declare_body(Binder *b, Node *statements) {
    declare_lexical(b, statements, NULL);
    if (b->parser->has_vars) declare_vars(b, statements);
}

// References

static bool is_rebuilt_local(const Binding *binding) {
    return binding->scope->function && binding->scope->function->flags & FLAG_REBUILT;
}

static inline void refer(Node *id, Binding *binding) {
    id->binding = binding;
    *binding->last_reference = id;
    binding->last_reference = &id->next_reference;
}

static OUT_OF_LINE void resolve_any(Binder *b, Node *id, bool is_type) {
    if (id->flags & FLAG_DECLARES) return;
    Binding *binding = lookup(b, id->name, is_type);
    while (binding && id->flags & FLAG_EXTERNAL && is_rebuilt_local(binding)) binding = binding->hidden;
    if (!binding) return;
    refer(id, binding);
    binding->is_reassigned |= (id->flags & FLAG_ASSIGNED) != 0;
}

static inline void resolve(Binder *b, Node *id) {
    Binding *binding = *stack_of(b, id->name);
    if (!binding) return;
    if (!id->flags && binding->kind != BINDING_TYPE)
        refer(id, binding);
    else
        resolve_any(b, id, false);
}

static bool is_target_of(const Node *jump, const Node *node) {
    if (!jump->name) return is_loop(node) || (jump->kind == NODE_BREAK && node->kind == NODE_SWITCH);
    if (node->kind != NODE_LABELED || node->name != jump->name) return false;
    while (node->kind == NODE_LABELED) node = node->operand;
    return jump->kind == NODE_BREAK || is_loop(node);
}

static void check_jump(Binder *b, const Node *jump) {
    for (const Node *node = jump->parent; node && node->kind >= NODE_BLOCK; node = node->parent)
        if (is_target_of(jump, node)) return;
    if (jump->name)
        fail_on_name(b, jump->span,
                     jump->kind == NODE_BREAK ? "is not the label of an enclosing statement"
                                              : "is not the label of an enclosing loop",
                     jump->name);
    else
        fail(b->parser, jump->span,
             jump->kind == NODE_BREAK ? "`break` needs a loop or a `switch` around it"
                                      : "`continue` needs a loop around it");
}

// The walk

static void walk_branch(Binder *b, Node *node, uint32_t depth);

static void adopt(Binder *b, Node *node, Node *parent) {
    node->parent = parent;
    node->serial = b->node_count++;
}

static void fail_on_depth(Binder *b, const Node *node) {
    fail(b->parser, node->span, "this chain of operators, calls or branches is too long");
}

// Half of all nodes are in paths such as `a.b.c`, which need no recursion.
static inline ALWAYS void visit(Binder *b, Node *node, Node *parent, uint32_t depth) {
    for (adopt(b, node, parent); node->kind == NODE_MEMBER && depth < DEEPEST_TREE; node = node->object, depth++)
        adopt(b, node->object, node);
    if (node->kind == NODE_IDENTIFIER)
        resolve(b, node);
    else if (node->kind > NODE_REGEX)
        walk_branch(b, node, depth + 1);
}

static void walk_nodes(Binder *b, Node *first, Node *parent) {
    for (Node *item = first; item; item = item->next) visit(b, item, parent, b->depth);
}

static inline void walk(Binder *b, Node *first, Node *parent) {
    if (first) walk_nodes(b, first, parent);
}

static void walk_type_names(Binder *b, Node *first, Node *parent) {
    for (Node *item = first; item; item = item->next) {
        Node *node = item;
        uint32_t depth = b->depth;
        for (adopt(b, node, parent); node->kind == NODE_MEMBER; node = node->object, depth++)
            adopt(b, node->object, node);
        if (depth > DEEPEST_TREE) fail_on_depth(b, item);
        resolve_any(b, node, true);
    }
}

static inline void walk_children(Binder *b, Node *node, int from) {
    if (from == 0) walk(b, node->children[0], node);
    walk(b, node->children[1], node);
    walk(b, node->children[2], node);
    walk(b, node->children[3], node);
}

// A declaration's name belongs to the scope outside it, and an expression's to its own.
static void enter_named(Binder *b, Node *node, BindingKind kind) {
    walk(b, node->id, node);
    enter(b, node);
    if (node->id && !(node->flags & FLAG_DECLARATION)) declare(b, node->id, (Declared){node, kind, false});
}

// The defaults of parameters cannot see what the body declares, so they are walked before it is declared.
static void walk_function(Binder *b, Node *function) {
    enter_named(b, function, BINDING_FUNCTION);
    declare_each(b, function->parameters, BINDING_PARAMETER, false);
    walk(b, function->parameters, function);
    walk(b, function->returns, function);
    if (function->body->kind == NODE_BLOCK) {
        adopt(b, function->body, function);
        declare_body(b, function->body->items);
        walk_children(b, function->body, 0);
    } else {
        walk(b, function->body, function);
    }
}

static void walk_enum(Binder *b, Node *node) {
    walk(b, node->id, node);
    enter(b, node);
    for (Node *member = node->members; member; member = member->next)
        declare(b, member->key, (Declared){member, BINDING_ENUM_MEMBER, false});
    walk_children(b, node, 1);
}

static void walk_namespace(Binder *b, Node *node) {
    walk(b, node->id, node);
    enter(b, node);
    declare_body(b, node->members);
    walk_children(b, node, 1);
}

static void walk_block(Binder *b, Node *block) {
    if (block->flags & FLAG_STATIC) {
        enter(b, block);
        declare_vars(b, block->items);
    }
    declare_lexical(b, block->items, block);
    walk(b, block->items, block);
}

static void walk_switch(Binder *b, Node *node) {
    walk(b, node->test, node);
    for (Node *arm = node->cases; arm; arm = arm->next) declare_lexical(b, arm->statements, node);
    walk_children(b, node, 1);
}

static void walk_try(Binder *b, Node *node) {
    walk(b, node->attempt, node);
    if (node->caught) {
        enter(b, node);
        declare_pattern(b, node->caught, (Declared){node, BINDING_LET, false});
        walk(b, node->caught, node);
    }
    walk(b, node->handler, node);
    if (node->caught) leave(b);
    walk(b, node->finalizer, node);
}

static void add_dynamic_import(Binder *b, const Node *call) {
    const Node *specifier = dynamic_import_specifier(call);
    if (!specifier) return;
    const Node *attributes = literal_property(call->arguments->next, "with");
    ts_add_import(b->parser, arena_new(b->arena, ImportSource), specifier, attributes);
}

static inline ALWAYS void walk_call(Binder *b, Node *call, uint32_t depth) {
    if (call->callee) visit(b, call->callee, call, depth);
    vec_push(b->arena, &b->module->calls, call);
    for (Node *argument = call->arguments; argument; argument = argument->next) visit(b, argument, call, depth);
    if (call->callee && call->callee->kind == NODE_META) add_dynamic_import(b, call);
}

static inline ALWAYS void walk_keyed(Binder *b, Node *node, uint32_t depth) {
    const Node *key = node->key;
    if (key->kind == NODE_STRING || (key->kind == NODE_IDENTIFIER && key->flags == FLAG_DECLARES))
        adopt(b, node->key, node);
    else
        visit(b, node->key, node, depth);
    if (node->value) visit(b, node->value, node, depth);
    if (node->annotation) visit(b, node->annotation, node, depth);
}

static void check_shorthand(Binder *b, const Node *value) {
    if (value->kind == NODE_ASSIGN && !value->left->flags)
        fail(b->parser, value->span, "a property takes its value after `:`; `=` gives a default in a pattern");
}

// May leave the node's own scope open.
static void walk_inside(Binder *b, Node *node) {
    switch (node->kind) {
    case NODE_EMPTY:
    case NODE_TYPE_NAME:
        walk_type_names(b, node->children[0], node);
        walk_children(b, node, 1);
        return;
    case NODE_FUNCTION: walk_function(b, node); return;
    case NODE_ENUM: walk_enum(b, node); return;
    case NODE_NAMESPACE: walk_namespace(b, node); return;
    case NODE_BLOCK: walk_block(b, node); return;
    case NODE_SWITCH: walk_switch(b, node); return;
    case NODE_TRY: walk_try(b, node); return;
    case NODE_BREAK:
    case NODE_CONTINUE: check_jump(b, node); return;
    case NODE_CLASS:
        enter_named(b, node, BINDING_CLASS);
        walk_children(b, node, 1);
        return;
    case NODE_DO_WHILE:
        walk(b, node->loop_body, node);
        walk(b, node->condition, node);
        return;
    case NODE_FOR:
    case NODE_FOR_OF:
    case NODE_FOR_IN: declare_lexical(b, node->init, node); break;
    default: break;
    }
    walk_children(b, node, 0);
}

static OUT_OF_LINE void walk_and_leave(Binder *b, Node *node, uint32_t depth) {
    const Scope *outer = b->scope;
    uint32_t outer_depth = b->depth;
    b->depth = depth;
    walk_inside(b, node);
    b->depth = outer_depth;
    if (b->scope != outer) leave(b);
}

#define KIND(name) (1ull << NODE_##name)
_Static_assert(NODE_TYPE_OTHER < 64, "each kind has a bit");

// The commonest kinds have their own paths.
static void walk_branch(Binder *b, Node *node, uint32_t depth) {
    uint64_t kind = 1ull << node->kind;
    if (depth > DEEPEST_TREE) {
        fail_on_depth(b, node);
    } else if (kind & (KIND(CALL) | KIND(NEW) | KIND(TAGGED) | KIND(JSX))) {
        walk_call(b, node, depth);
    } else if (kind & (KIND(BINARY) | KIND(ASSIGN) | KIND(INDEX))) {
        visit(b, node->left, node, depth);
        visit(b, node->right, node, depth);
    } else if (kind & (KIND(UNARY) | KIND(OBJECT) | KIND(ARRAY) | KIND(EXPRESSION) | KIND(VARIABLES) | KIND(RETURN))) {
        for (Node *item = node->items; item; item = item->next) visit(b, item, node, depth);
    } else if (kind & (KIND(DECLARATOR) | KIND(PROPERTY))) {
        if (node->flags & FLAG_SHORTHAND) check_shorthand(b, node->value);
        walk_keyed(b, node, depth);
    } else {
        walk_and_leave(b, node, depth);
    }
}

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

static void reserve_stacks(Frontend *frontend) {
    Context *context = frontend->context;
    if (context->atoms.count < frontend->visible_capacity) return;
    frontend->visible_capacity = context->atoms.count * 2;
    frontend->visible = arena_array(&context->arena, Binding *, frontend->visible_capacity);
}

void ts_bind(Frontend *frontend, Parser *p) {
    Module *module = p->module;
    reserve_stacks(frontend);
    Binder binder = {frontend->visible, p, module, p->arena, &frontend->context->scratch}, *b = &binder;
    b->node_count = frontend->node_count;
    enter(b, NULL);
    module->scope = module->body->scope = b->scope;
    for (uint32_t i = 0; i < p->imported.count; i++) add_binding(b, p->imported.items[i]);
    declare_body(b, module->body->items);
    for (uint32_t i = 0; i < p->local_exports.count; i++) bind_local_export(b, p->local_exports.items[i]);
    index_exports(b, module);
    adopt(b, module->body, NULL);
    walk_children(b, module->body, 0);
    leave(b);
    frontend->node_count = b->node_count;
}
