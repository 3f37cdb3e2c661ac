// What the spelling of a call shows before it is evaluated: whether it may make a root, and what to call that.
#include "eval/spelling.h"

const Atom *own_name(const Node *node) {
    if (node->kind == NODE_DECLARATOR) node = node->target;
    if (node->kind == NODE_ASSIGN) node = node->left;
    if (node->kind == NODE_PROPERTY) node = node->key;
    if (node->kind == NODE_FUNCTION || node->kind == NODE_CLASS) return node->id ? node->id->name : NULL;
    return node->kind == NODE_IDENTIFIER || node->kind == NODE_MEMBER || node->kind == NODE_STRING ? node->name : NULL;
}

const Atom *root_name(Eval *e, const Node *call, const char *fallback) {
    for (const Node *node = call->parent; node; node = node->parent) {
        const Atom *name = node->kind == NODE_MEMBER ? NULL : own_name(node);
        if (name && name->length && !atom_is(name, "constructor"))
            return name->text[0] == '#' ? atom(e, name->text + 1) : name;
    }
    return atom(e, fallback);
}

bool is_call(const Node *node) {
    return node && (node->kind == NODE_CALL || node->kind == NODE_TAGGED);
}

// The name that a function had before it was imported, destructured, or bound and kept in a constant.
static const Atom *original_name(const Node *function) {
    const Node *kept = constant_initialiser(function);
    if (is_call(kept) && kept->callee->kind == NODE_MEMBER && atom_is(kept->callee->name, "bind"))
        kept = kept->callee->object;
    if (kept && kept->kind == NODE_MEMBER) function = kept;
    if (function->kind == NODE_INDEX) return function->index->kind == NODE_STRING ? function->index->name : NULL;
    if (function->kind != NODE_IDENTIFIER) return function->kind == NODE_MEMBER ? function->name : NULL;
    const Binding *binding = function->binding;
    if (binding && binding->kind == BINDING_IMPORT) return binding->imported;
    const Node *property = binding && binding->id ? binding->id->parent : NULL;
    return property && property->kind == NODE_PROPERTY ? own_name(property) : function->name;
}

const Atom *callee_name(const Node *call) {
    return is_call(call) ? original_name(call->callee) : NULL;
}

const Atom *shell_name(Eval *e, const Node *call) {
    if (!is_call(call)) return NULL;
    const Binding *binding = call->callee->kind == NODE_IDENTIFIER ? call->callee->binding : NULL;
    if (binding && binding->kind == BINDING_IMPORT &&
        loader_is_project_import(e->loader, binding->scope->module, binding->source))
        binding = loader_follow_import(e->loader, binding).binding;
    return callee_name(binding && binding->kind == BINDING_CONST ? binding->declaration->value : call->callee);
}

static bool finishes_draft(const Node *call) {
    if (!atom_is(callee_name(call), "createPipeline")) return false;
    for (; method_name(call); call = call->callee->object)
        if (atom_is(call->callee->name, "withVertex") || atom_is(call->callee->name, "withCompute")) return true;
    return false;
}

bool makes_pipeline(const Node *call) {
    if (finishes_draft(call)) return true;
    const Atom *name = callee_name(call);
    return atom_is(name, "createRenderPipeline") || atom_is(name, "createComputePipeline") ||
           atom_is(name, "createGuardedComputePipeline");
}

bool is_entry_function(Eval *e, const Node *value) {
    while (value && method_name(value)) value = value->callee->object;
    const Atom *shell = shell_name(e, value);
    return atom_is(shell, "computeFn") || atom_is(shell, "vertexFn") || atom_is(shell, "fragmentFn");
}

const Node *with_settings(const Node *call) {
    for (const Node *member = call->parent; member->kind == NODE_MEMBER && member->name->text[0] == '$';
         member = call->parent) {
        if (member->parent->kind != NODE_CALL || member->parent->callee != member) break;
        call = member->parent;
    }
    return call;
}
