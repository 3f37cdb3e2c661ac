// Makes a GPU function's body compute on the CPU what it computes in a shader.
//
// Arithmetic on objects goes through the global functions that TypeGPU installs for operators on vectors.
// Every operand is still evaluated once, and in the same order.
#include "bundle/rewriter.h"

#define COPIER "__tercet_copier"

static const char *const OVERLOADS[] = {
    [JS_ADD] = "add", [JS_SUBTRACT] = "sub", [JS_MULTIPLY] = "mul", [JS_DIVIDE] = "div", [JS_REMAINDER] = "mod"};

static bool is_overloaded(JsOperator op) {
    return op >= JS_ADD && op <= JS_REMAINDER;
}

// The start of a call of the operator's helper.
static const char *overload_of(Rewriter *r, JsOperator op) {
    r->used_operators |= 1u << op;
    return text_format(r->arena, "__tercet_%s(", OVERLOADS[op]);
}

// The tree has no positions for signs, and parentheses, types and comments may stand beside them. Nowhere if none fits.
static Span last_token_in(const Rewriter *r, Span gap, TokenKind kind, JsOperator op) {
    Lexer lexer = r->start;
    Span found = {0};
    lexer.at = text_at(&lexer, gap.start);
    for (ts_next(&lexer); lexer.token.kind != TOKEN_END && lexer.token.span.start < gap.end; ts_next(&lexer))
        if (op ? lexer.token.op == op : lexer.token.kind == kind) found = lexer.token.span;
    return found;
}

static Span operator_of(const Rewriter *r, const Node *node) {
    return last_token_in(r, (Span){node->left->span.end, node->right->span.start}, TOKEN_OPERATOR, node->op);
}

static bool is_number(const Node *node) {
    return (node->kind == NODE_UNARY && node->op == JS_NEGATE ? node->operand : node)->kind == NODE_NUMBER;
}

static void overload_binary(Rewriter *r, const Node *node) {
    Span sign = operator_of(r, node);
    if (!sign.start || (is_number(node->left) && is_number(node->right))) return;
    edit_wrap(r->edits, node->span, overload_of(r, node->op), ")");
    edit_replace(r->edits, sign, ",");
}

static void overload_negation(Rewriter *r, const Node *node) {
    edit_wrap(r->edits, node->span, overload_of(r, JS_MULTIPLY), ")");
    edit_replace(r->edits, (Span){node->span.start, node->span.start + 1}, "-1, ");
}

// `a[i++] += b` becomes `0 || ((o, k) => (o = a)[k = i++] = add(o[k], b))()`. The zero is there because a statement
// that began with a parenthesis could continue the line before.
static void save_place(Rewriter *r, const Node *assignment, Buffer *reread) {
    const Node *place = assignment->left;
    edit_wrap(r->edits, assignment->span, "0 || ((__object, __key) => ", ")()");
    if (place->object->kind != NODE_SUPER) edit_wrap(r->edits, place->object->span, "(__object = ", ")");
    buffer_text(reread, place->object->kind == NODE_SUPER ? "super" : "__object");
    if (place->kind == NODE_MEMBER) {
        buffer_format(reread, ".%s", place->name->text);
    } else {
        edit_wrap(r->edits, place->index->span, "(__key = (", "))");
        buffer_text(reread, "[__key]");
    }
}

static void overload_assignment(Rewriter *r, const Node *node) {
    Buffer text = {.arena = r->arena};
    buffer_format(&text, "= %s", overload_of(r, node->op));
    if (is_path(node->left))
        write_path(&text, node->left);
    else
        save_place(r, node, &text);
    buffer_char(&text, ',');
    edit_wrap(r->edits, node->span, "", ")");
    edit_replace(r->edits, operator_of(r, node), buffer_finish(&text).data);
}

bool is_copy_call(const Node *node) {
    return calls_method(node, "copy") && !node->arguments && node->callee->object->kind != NODE_SUPER;
}

// Only the receiver is wrapped. That ends a `?.` inside it, so another takes over.
static void rewrite_copy(Rewriter *r, const Node *member) {
    r->uses_copy = true;
    edit_wrap(r->edits, member->object->span, COPIER "(", ")");
    if (member->flags & FLAG_OPTIONAL || !node_is_in_optional_chain(member->object)) return;
    edit_replace(r->edits, last_token_in(r, (Span){member->object->span.end, member->span.end}, TOKEN_DOT, JS_NONE),
                 "?.");
}

// The global functions are in a bundle only if it has vectors, so numbers must do without them. With the `??`, a later
// build can settle the test for an operand that may be missing.
static void define_operator(Buffer *out, JsOperator op) {
    buffer_format(out,
                  "\nfunction __tercet_%s(a, b) { 'use gpu';"
                  " return typeof (a ?? 0) == \"object\" || typeof (b ?? 0) == \"object\""
                  " ? __tsover_%s(a, b) : a %s b; }",
                  OVERLOADS[op], OVERLOADS[op], js_operator_text(op));
}

// They have the directive for the sake of a library, whose functions a later build may have to compile from their
// bodies.
void define_helpers(Rewriter *r) {
    Buffer text = {.arena = r->arena};
    for (JsOperator op = JS_ADD; op <= JS_REMAINDER; op++)
        if (r->used_operators >> op & 1) define_operator(&text, op);
    if (r->uses_copy)
        buffer_text(&text,
                    "\nimport { copy as " STD_COPY " } from \"typegpu/std\";"
                    "\nfunction " COPIER "(a) { 'use gpu';"
                    " return a == null || typeof a.copy == \"function\" ? a : { copy: () => " STD_COPY "(a) }; }");
    if (text.length) edit_insert(r->edits, r->module->body->span.end, buffer_finish(&text).data);
}

void rewrite_for_cpu(Rewriter *r, const Node *node) {
    if (node->kind == NODE_FUNCTION && node->flags & FLAG_REBUILT) return;
    if (node->kind == NODE_BINARY && is_overloaded(node->op)) overload_binary(r, node);
    if (node->kind == NODE_ASSIGN && is_overloaded(node->op)) overload_assignment(r, node);
    if (node->kind == NODE_UNARY && node->op == JS_NEGATE && !is_number(node)) overload_negation(r, node);
    if (is_copy_call(node)) rewrite_copy(r, node->callee);
    FOR_EACH_CHILD (child, node) rewrite_for_cpu(r, child);
}
