// Finds a module's GPU functions by their syntax alone: the directive, or a shell that is seen to be TypeGPU's.
#include "bundle/rewriter.h"

enum { LONGEST_ALIAS_CHAIN = 8 };

// What a name stands for, through constants and casts.
static const Node *origin_of(const Node *node) {
    for (int i = 0; i < LONGEST_ALIAS_CHAIN; i++) {
        node = without_casts(node);
        const Node *value = constant_initialiser(node);
        if (!value) break;
        node = value;
    }
    return node;
}

// An app may also get it from a module of its own, which this step cannot read, so the name is enough.
static bool is_tgpu(const Node *node) {
    node = origin_of(node);
    if (node->kind == NODE_INDEX && node->index->kind == NODE_STRING && atom_is(node->index->name, "~unstable"))
        node = origin_of(node->object);
    if (node->kind != NODE_IDENTIFIER && node->kind != NODE_MEMBER) return false;
    if (atom_is(node->name, "tgpu")) return true;
    const Binding *binding = node->kind == NODE_IDENTIFIER ? node->binding : NULL;
    if (!binding || binding->kind != BINDING_IMPORT) return false;
    return atom_is(binding->imported, "tgpu") ||
           (atom_is(binding->imported, "default") && atom_is(binding->source->specifier, "typegpu"));
}

static bool makes_shell(const Node *node) {
    if (node->kind != NODE_CALL || node->callee->kind != NODE_MEMBER) return false;
    const Atom *name = node->callee->name;
    bool is_entry = atom_is(name, "vertexFn") || atom_is(name, "fragmentFn") || atom_is(name, "computeFn");
    const Node *argument = node->arguments ? origin_of(node->arguments) : NULL;
    bool takes_types =
        atom_is(name, "fn") && argument && argument->kind != NODE_FUNCTION &&
        !(argument->kind == NODE_IDENTIFIER && argument->binding && argument->binding->kind == BINDING_FUNCTION);
    return (is_entry || takes_types) && is_tgpu(node->callee->object);
}

bool is_shell_call(const Node *node) {
    bool is_call = node->kind == NODE_CALL || node->kind == NODE_TAGGED;
    return is_call && node->arguments && !node->arguments->next && makes_shell(origin_of(node->callee));
}

static bool is_given_to_shell(const Node *value) {
    value = with_casts(value);
    return is_shell_call(value->parent) && value->parent->arguments == value;
}

static const Binding *variable_of(const Node *function) {
    if (function->flags & FLAG_DECLARATION) return function->id->binding;
    const Node *parent = function->parent;
    return parent->kind == NODE_DECLARATOR && parent->target->kind == NODE_IDENTIFIER ? parent->target->binding : NULL;
}

static bool is_gpu_function(const Node *function) {
    if (function->flags & FLAG_USE_GPU || is_given_to_shell(function)) return true;
    const Binding *variable = variable_of(function);
    for (const Node *use = variable ? variable->references : NULL; use; use = use->next_reference)
        if (is_given_to_shell(use)) return true;
    return false;
}

typedef struct {
    Arena *arena;
    Map prebuilt; // by function
    GpuFunctions found;
} Search;

static void search(Search *s, const Node *node) {
    if (node->kind == NODE_FUNCTION && is_gpu_function(node)) {
        GpuFunction function = {node, map_get(&s->prebuilt, node), .before = "", .after = ""};
        vec_push(s->arena, &s->found, function);
    } else {
        FOR_EACH_CHILD (child, node) search(s, child);
    }
}

GpuFunctions find_gpu_functions(Context *context, const Module *module) {
    Search s = {.arena = &context->arena};
    for (uint32_t i = 0; i < module->prebuilt.count; i++) {
        const Prebuilt *prebuilt = &module->prebuilt.items[i];
        if (prebuilt->metadata.start) map_put(s.arena, &s.prebuilt, prebuilt->kept, prebuilt);
    }
    if (module->body) search(&s, module->body);
    return s.found;
}
