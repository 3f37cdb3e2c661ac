// Undoes what `unplugin-typegpu` does to a library, so that the evaluator sees ordinary source.
//
// The parser offers each call as soon as it has read it, so the wrappers come off from the inside out:
//
//     ($ => (globalThis.__TYPEGPU_META__ ??= new WeakMap()).set($.f = FUNCTION, METADATA) && $.f)({})
//     (globalThis.__TYPEGPU_AUTONAME__ ?? (a => a))(VALUE, "name")
//     __tsover_add(a, b)
//
// They are known by their shape and by the global's name, which is all that a minifier leaves of them.
#include "ts/parser.h"

// A compiler for older browsers may have spelled out the `??`, so the global may be any near operand.
static bool mentions_global(const Node *node, const char *name, int reach) {
    if (!node || !reach) return false;
    if (node->kind == NODE_MEMBER) return atom_is(node->name, name);
    if (node->kind != NODE_ASSIGN && node->kind != NODE_BINARY && node->kind != NODE_CONDITIONAL) return false;
    for (int i = 0; i < 3; i++)
        if (mentions_global(node->children[i], name, reach - 1)) return true;
    return false;
}

static bool has_two_arguments(const Node *call) {
    const Node *first = call->arguments, *second = first ? first->next : NULL;
    return second && !second->next && first->kind != NODE_SPREAD && second->kind != NODE_SPREAD;
}

static Node *first_argument(const Node *call) {
    call->arguments->next = NULL;
    return call->arguments;
}

Node *ts_returned_expression(const Node *function) {
    if (!function || function->kind != NODE_FUNCTION) return NULL;
    if (function->body->kind != NODE_BLOCK) return function->body;
    const Node *statement = function->body->items;
    if (statement && statement->kind == NODE_VARIABLES && !statement->items->value)
        statement = statement->next; // a temporary
    return statement && statement->kind == NODE_RETURN ? statement->operand : NULL;
}

static Prebuilt *last_unwrapped(const Parser *p, const Node *kept) {
    Prebuilt *last = p->module->prebuilt.count ? &vec_last(&p->module->prebuilt) : NULL;
    return last && last->kept == kept ? last : NULL;
}

// The metadata is what TypeGPU compiles, and a minifier may have changed the function in ways that only JavaScript
// allows. So the function stands only when the metadata is of a kind that is not known.
static Node *unwrap_registration(Parser *p, Node *call) {
    Node *keeper = call->arguments, **function = keeper->kind == NODE_ASSIGN ? &keeper->right : NULL;
    if (!function || (*function)->kind != NODE_FUNCTION) return call;
    const Prebuilt *inner = last_unwrapped(p, *function); // a library may have been built twice
    Span code = inner ? inner->code : (*function)->span;
    Node *rebuilt = ts_function_from_metadata(p, keeper->next);
    if (rebuilt) {
        rebuilt->span.start = (*function)->span.start;
        keeper->span.end = rebuilt->span.end;
        *function = rebuilt;
    }
    (*function)->flags |= FLAG_USE_GPU;
    vec_push(p->arena, &p->module->prebuilt, (Prebuilt){*function, code, code, keeper->next->span});
    return first_argument(call);
}

static Node *unwrap_name(Parser *p, const Node *call) {
    Node *value = first_argument(call);
    vec_push(p->arena, &p->module->prebuilt, (Prebuilt){.kept = value, .wrapper = call->span, .code = value->span});
    return value;
}

// `($ => ($.f = FUNCTION) && $.f)({})`
static Node *unwrap_keeper(const Parser *p, Node *call) {
    const Node *both = ts_returned_expression(call->callee);
    if (!both || both->kind != NODE_BINARY || both->op != JS_AND || both->left->kind != NODE_ASSIGN) return call;
    Node *kept = both->left->right;
    Prebuilt *registration = last_unwrapped(p, kept);
    if (!registration) return call;
    registration->wrapper = call->span;
    return kept;
}

static Node *unwrap_operator(Node *call) {
    static const char *const NAMES[] = {[JS_ADD] = "__tsover_add",
                                        [JS_SUBTRACT] = "__tsover_sub",
                                        [JS_MULTIPLY] = "__tsover_mul",
                                        [JS_DIVIDE] = "__tsover_div",
                                        [JS_REMAINDER] = "__tsover_mod"};
    for (int op = JS_ADD; op <= JS_REMAINDER; op++) {
        if (!atom_is(call->callee->name, NAMES[op])) continue;
        Node *right = call->arguments->next, *left = first_argument(call);
        *call = (Node){NODE_BINARY, (uint8_t)op, .span = call->span, .left = left, .right = right};
        break;
    }
    return call;
}

Node *ts_unwrap_prebuilt(Parser *p, Node *call) {
    enum { REACH = 5 };
    const Node *callee = call->callee;
    if (callee->kind == NODE_FUNCTION) return unwrap_keeper(p, call);
    if (!has_two_arguments(call)) return call;
    if (callee->kind == NODE_IDENTIFIER) return unwrap_operator(call);
    if (callee->kind != NODE_MEMBER)
        return mentions_global(callee, "__TYPEGPU_AUTONAME__", REACH) ? unwrap_name(p, call) : call;
    bool registers = atom_is(callee->name, "set") && mentions_global(callee->object, "__TYPEGPU_META__", REACH);
    return registers ? unwrap_registration(p, call) : call;
}
