// What the uses of a local name show about it, before any of them is evaluated.
#include "eval/gpu/gpu.h"

static bool is_vector_method(const Atom *name) {
    return atom_is(name, "add") || atom_is(name, "sub") || atom_is(name, "mul") || atom_is(name, "div") ||
           atom_is(name, "mod") || atom_is(name, "copy");
}

static const Type *part_read(const Type *type, const Node *access) {
    if (!type || type->kind != TYPE_STRUCT) return type && access->kind == NODE_INDEX ? type->element : type;
    int member = access->kind == NODE_MEMBER ? type_find_member(type, access->name) : -1;
    return member < 0 ? NULL : type->members[member].type;
}

// Whether this use of an object neither writes it nor lets another name see it.
static bool only_reads(const Node *use, const Type *type) {
    const Binding *binding = use->binding;
    for (bool is_whole = true;; use = use->parent, is_whole = false) {
        const Node *user = use->parent;
        if (type && type_is_scalar(type)) return true;
        switch (user->kind) {
        case NODE_CAST:
        case NODE_CHAIN: continue;
        case NODE_MEMBER:
        case NODE_INDEX:
            if (user->object != use) return true;
            if (user->flags & FLAG_ASSIGNED) return false;
            if (type && type->kind == TYPE_VECTOR) return true;
            if (user->kind == NODE_MEMBER && type && type->kind != TYPE_STRUCT && !atom_is(user->name, "columns"))
                return atom_is(user->name, "length") || is_vector_method(user->name);
            type = part_read(type, user);
            continue;
        case NODE_BINARY: return user->op < JS_AND;
        case NODE_UNARY: return true;
        case NODE_ASSIGN: return user->op != JS_NONE && user->op < JS_AND;
        case NODE_CALL: return user->callee == use || copies_arguments(user->callee);
        case NODE_RETURN: return is_whole && enclosing_function(user) == binding->scope->function;
        default: return false;
        }
    }
}

bool is_only_read(const Binding *binding, const Type *type) {
    for (const Node *use = binding->references; use; use = use->next_reference)
        if (!only_reads(use, type)) return false;
    return true;
}

bool is_only_opened(const Binding *binding) {
    for (const Node *use = binding->references; use; use = use->next_reference) {
        const Node *user = use->parent;
        bool is_destructured = user->kind == NODE_DECLARATOR && user->target->kind == NODE_OBJECT;
        if (user->kind != NODE_MEMBER && user->kind != NODE_CALL && !is_destructured) return false;
    }
    return true;
}

bool is_subtracted_from(const Binding *binding) {
    for (const Node *use = binding->references; use; use = use->next_reference)
        if (use->parent->op == JS_SUBTRACT) return true;
    return false;
}

bool has_bit_use(const Node *id) {
    const Binding *binding = id->kind == NODE_IDENTIFIER ? id->binding : NULL;
    for (const Node *use = binding ? binding->references : NULL; use; use = use->next_reference)
        if (use->parent->op >= JS_SHIFT_LEFT && use->parent->op <= JS_BIT_XOR) return true;
    return false;
}

static bool is_literal_zero(const Node *node) {
    return node->kind == NODE_NUMBER && node->number == 0;
}

// As in `for (let i = count - 1; i >= 0; i--)`.
bool counts_below_zero(const Binding *binding) {
    for (const Node *use = binding->references; use; use = use->next_reference) {
        const Node *user = use->parent;
        bool is_order = user->kind == NODE_BINARY && (user->op == JS_LESS || user->op == JS_GREATER_EQUAL);
        if (is_order && is_literal_zero(user->right)) return is_subtracted_from(binding);
    }
    return false;
}

static bool assigns_bits(const Node *assignment) {
    if (assignment->kind != NODE_ASSIGN) return false;
    const Node *shift = assignment->op == JS_NONE ? assignment->right : assignment;
    bool is_operator = shift->kind == NODE_BINARY || shift->kind == NODE_ASSIGN;
    return is_operator && shift->op == JS_SHIFT_RIGHT_UNSIGNED && is_literal_zero(shift->right);
}

// Whether only blocks and loops stand between a use and the scope of its name.
static bool is_unconditional(const Node *use) {
    const Node *node = use->parent->parent;
    for (; node && node->kind != NODE_FUNCTION; node = node->parent) {
        bool has_scope = node->kind == NODE_BLOCK || node->kind == NODE_FOR;
        if (has_scope && node->scope == use->binding->scope) return true;
        if (node->kind != NODE_EXPRESSION && node->kind != NODE_BLOCK && !is_loop(node)) return false;
    }
    return true;
}

bool is_given_bits(const Binding *binding, bool *is_last) {
    const Node *last = NULL;
    bool is_given = false;
    for (const Node *use = binding->references; use; use = use->next_reference) {
        if (!(use->flags & FLAG_ASSIGNED)) continue;
        is_given |= assigns_bits(use->parent);
        if (!last || use->span.start > last->span.start) last = use;
    }
    *is_last = last && assigns_bits(last->parent) && is_unconditional(last);
    return is_given;
}
