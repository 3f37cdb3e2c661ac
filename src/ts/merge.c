// Enums and namespaces that are declared more than once. In each declaration, a bare name may mean a member that
// another one declares. Such a name is rewritten to `Owner.name`, as TypeScript does.
//
// A key stands for a dotted path from a scope, so `A.B` is one namespace in whichever `A` it is declared.
#include "ts/binder.h"

static uint64_t member_key(uint64_t owner, const Atom *name) {
    return hash_mix(owner, name->id) | 1; // a scope's address is even
}

static uint64_t key_of_scope(const Binder *b, const Scope *scope) {
    const MapValue *path = map_find(&b->merged, key_of(scope));
    return path ? path->number : key_of(scope);
}

static void add_members(Binder *b, uint64_t outer, const Node *owner);

static void add_names(Binder *b, uint64_t owner, const Node *node) {
    switch (node->kind) {
    case NODE_IDENTIFIER: map_slot(b->scratch, &b->merged, member_key(owner, node->name)); break;
    case NODE_PROPERTY: add_names(b, owner, node->value); break;
    case NODE_DECLARATOR:
    case NODE_ASSIGN: add_names(b, owner, node->children[0]); break;
    case NODE_EMPTY: break;
    case NODE_ENUM:
    case NODE_NAMESPACE: add_members(b, owner, node); // fall through
    default:
        for (const Node *item = node->children[0]; item; item = item->next) add_names(b, owner, item);
    }
}

static void add_members(Binder *b, uint64_t outer, const Node *owner) {
    uint64_t key = member_key(outer, owner->id->name);
    if (map_slot(b->scratch, &b->merged, key_of(owner))->number++) return;
    for (const Node *member = owner->members; member; member = member->next) {
        if (owner->kind == NODE_ENUM)
            map_slot(b->scratch, &b->merged, member_key(key, member->key->name));
        else if (member->flags & FLAG_EXPORTED)
            add_names(b, key, member);
    }
}

void ts_merge(Binder *b, const Node *declaration) {
    if (declaration->kind == NODE_ENUM || declaration->kind == NODE_NAMESPACE)
        add_members(b, key_of_scope(b, b->scope), declaration);
}

void ts_enter_members(Binder *b, Node *owner) {
    uint64_t key = member_key(key_of_scope(b, b->scope), owner->id->name);
    ts_enter_scope(b, owner);
    if (map_find(&b->merged, key_of(owner))) map_slot(b->scratch, &b->merged, key_of(b->scope))->number = key;
}

Binding *ts_qualify(Binder *b, Node *id) {
    const Binding *nearest = lookup(b, id->name, false);
    for (const Scope *scope = b->scope; scope && !(nearest && nearest->scope == scope); scope = scope->parent) {
        const MapValue *path = map_find(&b->merged, key_of(scope));
        if (!path || !map_find(&b->merged, member_key(path->number, id->name))) continue;
        id->kind = NODE_MEMBER;
        id->object = named_node(b->parser, NODE_IDENTIFIER, id->span, scope->node->id->name);
        Binding *owner = scope->node->id->binding;
        if (lookup(b, owner->name, false) != owner) id->object->flags = FLAG_HIDDEN;
        return owner;
    }
    return NULL;
}
