#include "bundle/syntax.h"

#include "base/number.h"

const Node *without_casts(const Node *node) {
    while (node->kind == NODE_CAST) node = node->operand;
    return node;
}

const Node *with_casts(const Node *node) {
    while (node->parent->kind == NODE_CAST) node = node->parent;
    return node;
}

Module *module_around(const Node *node) {
    while (node->parent) node = node->parent;
    return node->scope->module;
}

bool contains_kind(const Node *node, NodeKind kind) {
    FOR_EACH_CHILD (child, node)
        if (contains_kind(child, kind)) return true;
    return node->kind == kind;
}

bool is_method(const Node *function) {
    const Node *parent = function->parent;
    return parent->kind == NODE_PROPERTY && parent->flags & FLAG_METHOD && parent->value == function;
}

bool calls_method(const Node *call, const char *name) {
    return call->kind == NODE_CALL && call->callee->kind == NODE_MEMBER && atom_is(call->callee->name, name);
}

bool lists_externals(const Node *argument) {
    if (!argument || argument->kind != NODE_OBJECT || argument->next) return false;
    for (const Node *property = argument->items; property; property = property->next)
        if (property->kind != NODE_PROPERTY || property->flags & (FLAG_COMPUTED | FLAG_METHOD)) return false;
    return true;
}

bool is_path(const Node *node) {
    node = without_casts(node);
    if (node->kind == NODE_INDEX)
        return is_path(node->object) && (node->index->kind == NODE_NUMBER || is_path(node->index));
    if (node->kind == NODE_MEMBER) return is_path(node->object);
    return node->kind == NODE_IDENTIFIER || node->kind == NODE_THIS || node->kind == NODE_SUPER;
}

void write_path(Buffer *out, const Node *node) {
    node = without_casts(node);
    switch (node->kind) {
    case NODE_THIS: buffer_text(out, "this"); break;
    case NODE_SUPER: buffer_text(out, "super"); break;
    case NODE_NUMBER: buffer_js_number(out, node->number); break;
    case NODE_INDEX:
        write_path(out, node->object);
        buffer_char(out, '[');
        write_path(out, node->index);
        buffer_char(out, ']');
        break;
    case NODE_MEMBER:
        if (node->object->kind != NODE_IDENTIFIER || !(node->object->flags & FLAG_HIDDEN)) {
            write_path(out, node->object);
            buffer_char(out, '.');
        } // fall through
    default: buffer_str(out, atom_str(node->name));
    }
}
