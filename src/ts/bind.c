// The binder's one walk: it numbers the nodes, links them to their parents, opens scopes and resolves names.
#include "ts/binder.h"

// Chains such as `a + b + …` and `else if` are parsed in loops, but every later walk recurses on them.
enum { DEEPEST_TREE = 3000 };

// ---- References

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

static void adopt(Binder *b, Node *node, Node *parent) {
    node->parent = parent;
    node->serial = b->node_count++;
}

static OUT_OF_LINE bool resolve_merged(Binder *b, Node *id) {
    Binding *owner = id->flags & FLAG_DECLARES ? NULL : ts_qualify(b, id);
    if (!owner) return false;
    adopt(b, id->object, id);
    refer(id->object, owner);
    return true;
}

static inline void resolve(Binder *b, Node *id) {
    if (b->merged.count && resolve_merged(b, id)) return;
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

// ---- The walk

static void walk_branch(Binder *b, Node *node, uint32_t depth);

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
    ts_enter_scope(b, node);
    if (node->id && !(node->flags & FLAG_DECLARATION)) ts_declare(b, node->id, (Declared){node, kind, false});
}

// The defaults of parameters cannot see what the body declares, so they are walked before it is declared.
static void walk_function(Binder *b, Node *function) {
    enter_named(b, function, BINDING_FUNCTION);
    ts_declare_parameters(b, function);
    walk(b, function->parameters, function);
    walk(b, function->returns, function);
    if (function->body->kind == NODE_BLOCK) {
        adopt(b, function->body, function);
        ts_declare_body(b, function->body->items);
        walk_children(b, function->body, 0);
    } else {
        walk(b, function->body, function);
    }
}

static void walk_enum(Binder *b, Node *node) {
    walk(b, node->id, node);
    ts_enter_members(b, node);
    for (Node *member = node->members; member; member = member->next)
        ts_declare(b, member->key, (Declared){member, BINDING_ENUM_MEMBER, false});
    walk_children(b, node, 1);
}

static void walk_namespace(Binder *b, Node *node) {
    walk(b, node->id, node);
    ts_enter_members(b, node);
    ts_declare_body(b, node->members);
    walk_children(b, node, 1);
}

static void walk_block(Binder *b, Node *block) {
    if (block->flags & FLAG_STATIC) {
        ts_enter_scope(b, block);
        ts_declare_vars(b, block->items);
    }
    ts_declare_lexical(b, block->items, block);
    walk(b, block->items, block);
}

static void walk_switch(Binder *b, Node *node) {
    walk(b, node->test, node);
    for (Node *arm = node->cases; arm; arm = arm->next) ts_declare_lexical(b, arm->statements, node);
    walk_children(b, node, 1);
}

static void walk_try(Binder *b, Node *node) {
    walk(b, node->attempt, node);
    if (node->caught) {
        ts_enter_scope(b, node);
        ts_declare_pattern(b, node->caught, (Declared){node, BINDING_LET, false});
        walk(b, node->caught, node);
    }
    walk(b, node->handler, node);
    if (node->caught) ts_leave_scope(b);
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
    case NODE_FOR_IN: ts_declare_lexical(b, node->init, node); break;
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
    if (b->scope != outer) ts_leave_scope(b);
}

#define KIND(name) (1ull << NODE_##name)
_Static_assert(NODE_TYPE_OTHER < 64, "each kind has a bit");

// The commonest kinds have their own paths. So have those that make long chains, for which WebAssembly's stack has room
// only at a frame or two for each link.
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
    } else if (kind & (KIND(CAST) | KIND(CHAIN) | KIND(IF))) {
        for (size_t i = 0; i < COUNT_OF(node->children); i++)
            for (Node *item = node->children[i]; item; item = item->next) visit(b, item, node, depth);
    } else {
        walk_and_leave(b, node, depth);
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
    ts_enter_scope(b, NULL);
    module->scope = module->body->scope = b->scope;
    ts_declare_module(b);
    adopt(b, module->body, NULL);
    walk_children(b, module->body, 0);
    ts_leave_scope(b);
    frontend->node_count = b->node_count;
}
