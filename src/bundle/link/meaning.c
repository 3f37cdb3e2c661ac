// What an expression stands for, as far as constants and imports show, and which calls make TypeGPU's definitions.
#include "bundle/link/link.h"

enum { LONGEST_CHAIN = 32 };

static Meaning find_meaning(Link *link, const Node *node, int steps);

const Node *frozen_object(const Node *call) {
    return calls_method(call, "freeze") && node_is_global(call->callee->object, "Object") ? call->arguments : NULL;
}

static Meaning native_member(Meaning base, const Atom *name) {
    return (Meaning){
        .is_native = true, .is_data = base.is_data || atom_is(name, "d") || atom_is(name, "std"), .name = name};
}

static Meaning meaning_of_binding(Link *link, const Binding *binding, int steps);

static Meaning meaning_of_origin(Link *link, Origin origin, int steps) {
    if (origin.binding) return meaning_of_binding(link, origin.binding, steps);
    if (!origin.opaque || !is_native_specifier(origin.opaque->specifier)) return (Meaning){.module = origin.module};
    Str specifier = atom_str(origin.opaque->specifier);
    return native_member((Meaning){.is_data = str_ends_with(specifier, "/data") || str_ends_with(specifier, "/std")},
                         origin.opaque_name);
}

static const Node *plain_property(const Node *object, const Atom *name) {
    const Node *found = NULL;
    for (const Node *property = object->items; property; property = property->next) {
        if (property->kind != NODE_PROPERTY || property->flags & FLAG_COMPUTED) return NULL;
        if (property->key->name == name) found = property;
    }
    return found && !(found->flags & (FLAG_GETTER | FLAG_SETTER)) ? found->value : NULL;
}

static Meaning meaning_of_member(Link *link, Meaning base, const Atom *name, int steps) {
    if (base.is_native) return native_member(base, name);
    if (base.module) {
        Origin origin = origin_of_export(link, base.module, name);
        Meaning meaning = meaning_of_origin(link, origin, steps);
        meaning.export = origin.binding;
        return meaning;
    }
    const Node *object = base.value && frozen_object(base.value) ? frozen_object(base.value) : base.value;
    const Node *value = object && object->kind == NODE_OBJECT ? plain_property(object, name) : NULL;
    if (!value) return (Meaning){0};
    Meaning meaning = find_meaning(link, value, steps);
    meaning.property = value;
    meaning.is_changeable = true;
    meaning.export = NULL;
    return meaning;
}

static Meaning meaning_of_binding(Link *link, const Binding *binding, int steps) {
    if (!binding || binding->is_reassigned) return (Meaning){0};
    if (binding->kind == BINDING_IMPORT) return meaning_of_origin(link, origin_of_import(link, binding), steps);
    const Node *declaration = binding->declaration;
    if (binding->kind == BINDING_FUNCTION) return (Meaning){declaration};
    if (binding->kind > BINDING_VAR || !declaration || declaration->kind != NODE_DECLARATOR || !declaration->value)
        return (Meaning){0};
    Meaning whole = find_meaning(link, declaration->value, steps);
    if (declaration->target == binding->id) return whole;
    const Node *property = binding->id->parent;
    bool is_taken = property->kind == NODE_PROPERTY && property->parent == declaration->target &&
                    !(property->flags & FLAG_COMPUTED);
    return is_taken && whole.is_native ? native_member(whole, property->key->name) : (Meaning){0};
}

static Meaning find_meaning(Link *link, const Node *node, int steps) {
    if (steps++ > LONGEST_CHAIN) return (Meaning){0};
    if (node->kind == NODE_CAST) return find_meaning(link, node->operand, steps);
    if (node->kind == NODE_IDENTIFIER) return meaning_of_binding(link, node->binding, steps);
    bool is_keyed = node->kind == NODE_INDEX && node->index->kind == NODE_STRING;
    if (node->kind != NODE_MEMBER && !is_keyed) return (Meaning){node};
    Meaning base = find_meaning(link, node->object, steps);
    Meaning meaning = meaning_of_member(link, base, is_keyed ? node->index->name : node->name, steps);
    meaning.is_changeable |= base.is_changeable;
    return meaning;
}

Meaning meaning_of(Link *link, const Node *node) {
    return find_meaning(link, node, 0);
}

// ---- TypeGPU's definitions

static const Atom *native_callee(Link *link, const Node *call) {
    Meaning callee = call && call->kind == NODE_CALL ? meaning_of(link, call->callee) : (Meaning){0};
    return callee.is_native ? callee.name : NULL;
}

bool calls_native(Link *link, const Node *call, const char *name) {
    return atom_is(native_callee(link, call), name);
}

bool has_kind(Link *link, const Node *node, NodeKind kind) {
    const Node *value = node ? meaning_of(link, node).value : NULL;
    return value && value->kind == kind;
}

bool makes_shell(Link *link, const Node *call) {
    static const char *const ENTRIES[] = {"vertexFn", "fragmentFn", "computeFn", "renderFn", NULL};
    const Atom *name = native_callee(link, call);
    if (!atom_is(name, "fn")) return atom_is_one_of(name, ENTRIES);
    return call->arguments && (call->arguments->next || has_kind(link, call->arguments, NODE_ARRAY));
}

const Node *definition_body(Link *link, const Node *node) {
    static const char *const WRAPPERS[] = {"fn", "lazy", "derived", "comptime", NULL};
    if (node->kind != NODE_CALL && node->kind != NODE_TAGGED) return NULL;
    const Node *body = node->arguments;
    if (!body || body->next || body->kind == NODE_SPREAD) return NULL;
    bool wraps = atom_is_one_of(native_callee(link, node), WRAPPERS) && !makes_shell(link, node);
    return wraps || makes_shell(link, meaning_of(link, node->callee).value) ? body : NULL;
}

bool is_text(Link *link, const Node *node) {
    return has_kind(link, node, NODE_STRING) || has_kind(link, node, NODE_TEMPLATE);
}

bool ignores_receiver(Link *link, const Node *function) {
    if (function->kind != NODE_FUNCTION) return definition_body(link, function);
    return function->flags & FLAG_ARROW || !(contains_kind(function, NODE_THIS) || contains_kind(function, NODE_SUPER));
}

bool has_symbol_key(const Node *property) {
    return property->flags & FLAG_COMPUTED && property->key->kind == NODE_MEMBER &&
           node_is_global(property->key->object, "Symbol");
}
