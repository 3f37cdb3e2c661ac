// Questions that the syntax tree answers without evaluating anything. Those that take a search are remembered.
#include "eval/evaluator.h"

uint32_t list_length(const Node *first) {
    uint32_t count = 0;
    for (; first; first = first->next) count++;
    return count;
}

uint32_t function_length(const Node *function) {
    uint32_t count = 0;
    const Node *parameter = function->kind == NODE_FUNCTION ? function->parameters : NULL;
    for (; parameter && !parameter->value && parameter->target->kind != NODE_SPREAD; parameter = parameter->next)
        count++;
    return count;
}

const Scope *scope_around(const Node *node) {
    for (;; node = node->parent) {
        bool has_scope = node->kind == NODE_FUNCTION || node->kind == NODE_CLASS || node->kind == NODE_BLOCK ||
                         is_loop(node) || node->kind == NODE_SWITCH || node->kind == NODE_TRY ||
                         node->kind == NODE_NAMESPACE;
        if (has_scope && node->scope) return node->scope;
    }
}

bool is_inside(const Node *node, const Node *outer) {
    while (node && node != outer) node = node->parent;
    return node;
}

ImportSource *import_at(const Module *module, const Node *specifier) {
    for (uint32_t i = 0; i < module->imports.count; i++)
        if (module->imports.items[i]->span.start == specifier->span.start) return module->imports.items[i];
    return NULL;
}

bool is_direct_eval(const Node *call) {
    return call->kind == NODE_CALL && node_is_global(call->callee, "eval");
}

bool may_evaluate_name(const Node *eval, const Atom *name) {
    const Node *text = eval->arguments;
    return text && (text->kind != NODE_STRING || strstr(text->name->text, name->text));
}

bool sets_prototype(const Node *item) {
    return item->kind == NODE_PROPERTY && !item->flags && atom_is(item->key->name, "__proto__");
}

const Node *enclosing_function(const Node *node) {
    do node = node->parent;
    while (node && node->kind != NODE_FUNCTION);
    return node;
}

bool is_gpu_code(const Node *node) {
    for (node = enclosing_function(node); node; node = enclosing_function(node))
        if (node->flags & FLAG_USE_GPU) return true;
    return false;
}

bool is_array_call(const Node *call) {
    static const char *const METHODS[] = {"forEach", "map",   "flatMap", "filter", "reduce",
                                          "some",    "every", "from",    NULL};
    return method_name(call) && atom_is_one_of(method_name(call), METHODS);
}

// An `async` one goes on after the array's method has returned.
bool is_array_callback(const Node *function) {
    return !(function->flags & FLAG_ASYNC) && is_array_call(function->parent);
}

// A few of TypeGPU's functions pass their argument on.
bool copies_arguments(const Node *callee) {
    const Node *root = callee;
    while (root->kind == NODE_MEMBER) root = root->object;
    if (root->kind != NODE_IDENTIFIER) return false;
    if (!root->binding) return atom_is(root->name, "Math");
    if (root->binding->kind != BINDING_IMPORT || !is_native_specifier(root->binding->source->specifier)) return false;
    const Atom *name = callee == root ? root->binding->imported : callee->name;
    return !atom_is(name, "ref") && !atom_is(name, "unroll");
}

bool is_literal_for_typegpu(const Node *node) {
    if (node->kind != NODE_ARRAY && node->kind != NODE_OBJECT) return false;
    return node->parent->kind == NODE_CALL && node->parent->arguments == node && copies_arguments(node->parent->callee);
}

const Node *home_function(const Node *node) {
    do node = enclosing_function(node);
    while (node && is_array_callback(node));
    return node;
}

bool is_constructor(const Node *function) {
    const Node *property = function ? function->parent : NULL;
    if (!property || property->kind != NODE_PROPERTY || property->parent->kind != NODE_CLASS) return false;
    if (property->flags & FLAG_STATIC) return false;
    return property->key->kind == NODE_STRING && atom_is(property->key->name, "constructor");
}

bool is_constructor_member(const Node *member) {
    return member->kind == NODE_PROPERTY && member->flags & FLAG_METHOD && is_constructor(member->value);
}

const Node *constructor_of(const Node *class) {
    for (const Node *member = class->members; member; member = member->next)
        if (is_constructor_member(member)) return member->value;
    return NULL;
}

bool declares_member(const Node *class, const Atom *key) {
    for (const Node *member = class->members; member; member = member->next)
        if (member->kind == NODE_PROPERTY && member->key->kind == NODE_STRING && member->key->name == key) return true;
    return false;
}

typedef bool Test(const Node *node, const Node *scope);

typedef bool Entered(const Node *function);

static bool is_arrow(const Node *function) {
    return function->flags & FLAG_ARROW;
}

// Whether the test holds anywhere in the node. It looks only into the functions that `enters` picks, if any.
static bool holds_in(const Node *node, Test *test, const Node *scope, Entered *enters) {
    if (test(node, scope)) return true;
    if (node->kind == NODE_IDENTIFIER || node->kind == NODE_CLASS || node->kind >= NODE_TYPE_NAME) return false;
    if (node->kind == NODE_FUNCTION && !(enters && enters(node))) return false;
    for (size_t i = 0; i < COUNT_OF(node->children); i++)
        for (const Node *child = node->children[i]; child; child = child->next)
            if (holds_in(child, test, scope, enters)) return true;
    return false;
}

typedef enum { USES_THIS = 1, WRITES, RETURNS_EARLY, IS_TESTED } Trait;

// Its number is 0 until the answer is known, and then one more than that.
static MapValue *remembered(Eval *e, const Node *node, Trait trait) {
    return map_slot(e->arena, &e->traits, (uint64_t)trait << 32 | node->serial);
}

static bool function_has(Eval *e, const Node *function, Trait trait, Test *test, Entered *enters) {
    MapValue *known = remembered(e, function, trait);
    if (!known->number) known->number = 1 + holds_in(function->body, test, function, enters);
    return known->number - 1;
}

static void collect_member_writes(Eval *e, const Node *node, Map *by_name) {
    if (node->kind == NODE_IDENTIFIER || node->kind >= NODE_TYPE_NAME) return;
    if (node->kind == NODE_MEMBER && node->flags & FLAG_ASSIGNED) {
        MapValue *writes = map_slot(e->arena, by_name, key_of(node->name));
        if (!writes->pointer) writes->pointer = arena_new(e->arena, Nodes);
        vec_push(e->arena, (Nodes *)writes->pointer, node);
    }
    for (size_t i = 0; i < COUNT_OF(node->children); i++)
        for (const Node *child = node->children[i]; child; child = child->next)
            collect_member_writes(e, child, by_name);
}

Nodes member_writes(Eval *e, const Module *module, const Atom *key) {
    Map *by_name = map_get(&e->member_writes, module);
    if (!by_name) {
        map_put(e->arena, &e->member_writes, module, by_name = arena_new(e->arena, Map));
        collect_member_writes(e, module->body, by_name);
    }
    const Nodes *writes = map_get(by_name, key);
    return writes ? *writes : (Nodes){0};
}

static bool is_this(const Node *node, const Node *scope) {
    (void)scope;
    return node->kind == NODE_THIS || node->kind == NODE_SUPER;
}

bool uses_this(Eval *e, const Node *function) {
    return !is_arrow(function) && function_has(e, function, USES_THIS, is_this, is_arrow);
}

static bool is_reassigned(const Node *node, const Node *scope) {
    (void)scope;
    return node->kind == NODE_IDENTIFIER && node->binding && node->binding->is_reassigned;
}

bool mentions_reassigned(const Node *expression) {
    return holds_in(expression, is_reassigned, NULL, is_array_callback);
}

bool is_result_used(const Node *expression) {
    const Node *user = expression->parent;
    return user->kind != NODE_EXPRESSION && !(user->kind == NODE_FOR && user->step == expression);
}

bool is_tested(const Node *expression) {
    const Node *user = expression->parent;
    if (expression->kind == NODE_PROPERTY) return expression->value->kind == NODE_ASSIGN;
    switch (user ? user->kind : NODE_EMPTY) {
    case NODE_CHAIN:
    case NODE_CAST: return is_tested(user);
    case NODE_BINARY: return user->op >= JS_EQUAL;
    case NODE_UNARY: return user->op == JS_NOT || user->op == JS_TYPEOF;
    case NODE_IF:
    case NODE_CONDITIONAL: return user->test == expression;
    case NODE_MEMBER:
    case NODE_INDEX:
    case NODE_CALL: return user->flags & FLAG_OPTIONAL && user->object == expression;
    default: return false;
    }
}

static bool has_tested_use(const Binding *binding) {
    for (const Node *use = binding->references; use; use = use->next_reference)
        if (is_tested(use) || (use->parent->kind == NODE_ASSIGN && use->parent->op >= JS_AND)) return true;
    return false;
}

bool is_ever_tested(Eval *e, const Binding *binding) {
    if (!binding || !binding->id) return false;
    MapValue *known = remembered(e, binding->id, IS_TESTED);
    if (!known->number) known->number = 1 + has_tested_use(binding);
    return known->number - 1;
}

static bool is_earlier_wait(const Node *node, const Node *at) {
    return node->kind == NODE_AWAIT && node->span.end <= at->span.start;
}

bool waits_before(const Node *function, const Node *at) {
    return holds_in(function->body, is_earlier_wait, at, NULL);
}

bool is_repeated_in(const Node *node, const Node *function) {
    for (; node && node != function; node = node->parent)
        if (is_loop(node) || node->kind == NODE_FUNCTION) return true;
    return false;
}

static bool is_write(const Node *node, const Node *function) {
    static const char *const METHODS[] = {"push", "pop", "shift", "unshift", "splice", "sort",   "reverse",
                                          "fill", "set", "add",   "delete",  "clear",  "assign", NULL};
    bool is_reference = node->kind == NODE_IDENTIFIER || node->kind == NODE_MEMBER || node->kind == NODE_INDEX;
    if (!is_reference) return method_name(node) && atom_is_one_of(method_name(node), METHODS);
    if (!(node->flags & FLAG_ASSIGNED)) return false;
    if (node->kind == NODE_IDENTIFIER)
        return node->binding && !(node->flags & FLAG_DECLARES) && node->binding->scope->function;
    if (node->object->kind != NODE_THIS) return true;
    return is_constructor(function) && (!is_field_initialiser(node->parent->parent) || is_repeated_in(node, function));
}

bool is_field_initialiser(const Node *statement) {
    const Node *assignment = statement->kind == NODE_EXPRESSION ? statement->operand : NULL;
    if (!assignment || assignment->kind != NODE_ASSIGN || assignment->op != JS_NONE) return false;
    const Node *target = assignment->left;
    return target->kind == NODE_MEMBER && target->object->kind == NODE_THIS &&
           is_constructor(enclosing_function(target));
}

bool writes_while_running(Eval *e, const Node *function) {
    return function_has(e, function, WRITES, is_write, is_array_callback);
}

const Node *jump_target(const Node *jump) {
    for (const Node *node = jump->parent; node && node->kind != NODE_FUNCTION; node = node->parent) {
        if (!jump->name && (is_loop(node) || (node->kind == NODE_SWITCH && jump->kind == NODE_BREAK))) return node;
        if (node->kind != NODE_LABELED || node->name != jump->name) continue;
        const Node *labelled = node;
        while (labelled->kind == NODE_LABELED) labelled = labelled->operand;
        return is_loop(labelled) ? labelled : node;
    }
    return NULL;
}

static bool is_jump_out(const Node *node, const Node *statement) {
    if (node->kind != NODE_BREAK && node->kind != NODE_CONTINUE) return false;
    const Node *target = jump_target(node);
    for (; node != statement; node = node->parent)
        if (node == target) return false;
    return target != statement;
}

bool jumps_out(const Node *statement) {
    return holds_in(statement, is_jump_out, statement, NULL);
}

bool only_throws(const Node *node) {
    if (node->kind != NODE_BLOCK) return node->kind == NODE_THROW;
    for (node = node->items; node && node->next;) node = node->next;
    return node && node->kind == NODE_THROW;
}

bool goes_on_after_throw(const Node *try) {
    return try->handler && !only_throws(try->handler);
}

static bool is_return(const Node *node, const Node *scope) {
    (void)scope;
    return node->kind == NODE_RETURN;
}

bool has_return(const Node *statement) {
    return holds_in(statement, is_return, NULL, NULL);
}

static bool is_return_of_value(const Node *node, const Node *scope) {
    return is_return(node, scope) && node->operand && node->operand->kind != NODE_NULL;
}

bool returns_value(const Node *statement) {
    return holds_in(statement, is_return_of_value, NULL, NULL);
}

static bool is_early_return(const Node *node, const Node *function) {
    return node->kind == NODE_RETURN && (node->parent != function->body || node->next);
}

bool returns_early(Eval *e, const Node *function) {
    return function_has(e, function, RETURNS_EARLY, is_early_return, NULL);
}
