// Expressions that only name a place. They are printed from the tree, since their text may hold types and edits.
#include "base/number.h"
#include "bundle/rewriter.h"

const Node *without_casts(const Node *node) {
    while (node->kind == NODE_CAST) node = node->operand;
    return node;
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
        write_path(out, node->object);
        buffer_char(out, '.');
        buffer_str(out, atom_str(node->name));
        break;
    default: buffer_str(out, atom_str(node->name));
    }
}
