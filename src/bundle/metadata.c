// Writes the metadata from which TypeGPU makes a shader at run time: `{ v: 2, name, ast, externals }`.
//
// The body is in tinyest. An outer name with the properties that are read from it, up to a `$`, is one key of
// `externals`, whose getter lets a bundler drop the rest of `std` or `d`.
//
// Minified, each local gets letters and each external a number. TypeGPU names an unnamed definition after its key
// unless that is a number, and a definition called `a` could be hidden by a local in a function written in WGSL.
#include "base/number.h"
#include "bundle/rewriter.h"
#include "ts/tinyest.h"

#include <math.h>

typedef struct {
    Context *context;
    const Node *function;
    bool minifies, uses_copy;
    Buffer tree, externals;
    Map locals;  // binding to its number, from 1
    Map getters; // a getter's text to its number, from 1
    Inexpressible first_problem;
} Writer;

typedef void Rule(Writer *w, const Node *node);
static Rule expression, statement;

static void refuse(Writer *w, const Node *node, const char *what) {
    if (!w->first_problem.what) w->first_problem = (Inexpressible){node->span, what};
}

// Arrays

static void put(Writer *w, const char *text) {
    buffer_text(&w->tree, text);
}

static void begin(Writer *w, TinyKind kind) {
    buffer_format(&w->tree, "[%d", kind);
}

// A comma, unless this is the first item.
static void separate(Writer *w) {
    char last = w->tree.data[w->tree.length - 1];
    if (last != '[' && last != '{') put(w, ",");
}

static void part(Writer *w, const Node *node, Rule *rule) {
    separate(w);
    if (node)
        rule(w, node);
    else
        put(w, "null");
}

static void string_part(Writer *w, const char *text) {
    separate(w);
    buffer_quoted(&w->tree, str_of(text));
}

static void list(Writer *w, const Node *first, Rule *rule) {
    put(w, "[");
    for (; first; first = first->next) part(w, first, rule);
    put(w, "]");
}

// Names

static bool is_local(const Writer *w, const Node *id) {
    const Binding *binding = id->binding;
    return binding && binding->scope->function == w->function && binding->declaration != w->function;
}

// a, b, … z, aa, ab, …
static void write_letters(Buffer *out, uint32_t number) {
    if (number > 26) write_letters(out, (number - 1) / 26);
    buffer_char(out, (char)('a' + (number - 1) % 26));
}

static void local(Writer *w, const Node *id) {
    put(w, "\"");
    if (w->minifies)
        write_letters(&w->tree, number_in(&w->context->arena, &w->locals, id->binding));
    else
        put(w, id->name->text);
    put(w, "\"");
}

static void external(Writer *w, const char *getter) {
    uint32_t known = w->getters.count;
    uint32_t number = number_in(&w->context->arena, &w->getters, intern_text(w->context, getter));
    Str key = str_of(w->minifies ? text_format(&w->context->arena, "%u", number - 1) : getter);
    buffer_quoted(&w->tree, key);
    if (number <= known) return;
    if (known) buffer_char(&w->externals, ',');
    buffer_quoted(&w->externals, key);
    buffer_format(&w->externals, ":()=>%s", getter);
}

// The text of an outer name and the properties that are read from it, or NULL for any other expression.
static const char *outer_chain(Writer *w, const Node *node) {
    const Node *root = without_casts(node);
    while (root->kind == NODE_MEMBER && !atom_is(root->name, "$")) root = without_casts(root->object);
    if (root->kind == NODE_THIS && !(w->function->flags & FLAG_ARROW))
        refuse(w, root, "`this` outside an arrow function");
    if (root->kind != NODE_THIS && (root->kind != NODE_IDENTIFIER || is_local(w, root))) return NULL;
    Buffer text = {.arena = &w->context->arena};
    write_path(&text, node);
    return buffer_finish(&text).data;
}

// Expressions

static bool has_idle_point(const Node *number) {
    return number->flags & FLAG_HAS_POINT && number->number < 1e21 && floor(number->number) == number->number;
}

static void literal(Writer *w, const Node *node) {
    begin(w, node->kind == NODE_STRING ? TINY_STRING : TINY_NUMBER);
    put(w, ",");
    if (node->kind == NODE_STRING) {
        buffer_quoted(&w->tree, atom_str(node->name));
    } else {
        put(w, "\"");
        buffer_js_number(&w->tree, node->number);
        if (has_idle_point(node)) put(w, "."); // nothing to TypeGPU, but a float to this compiler
        put(w, "\"");
    }
}

static void two_operands(Writer *w, const Node *node) {
    bool assigns = node->kind == NODE_ASSIGN;
    if (node->op == JS_COMMA) refuse(w, node, "the comma operator");
    if (assigns && (node->left->kind == NODE_ARRAY || node->left->kind == NODE_OBJECT))
        refuse(w, node, "destructuring");
    begin(w, assigns ? TINY_ASSIGN : js_is_logical(node->op) ? TINY_LOGICAL : TINY_BINARY);
    part(w, node->left, expression);
    buffer_format(&w->tree, ",\"%s%s\"", js_operator_text(node->op), assigns ? "=" : "");
    part(w, node->right, expression);
}

static void one_operand(Writer *w, const Node *node) {
    bool updates = node->kind == NODE_UPDATE;
    // In a prebuilt function this came from a getter, as in `copy_call`, and TypeGPU could not evaluate it.
    if (node->op == JS_TYPEOF && w->function->flags & FLAG_REBUILT) refuse(w, node, "`typeof`");
    bool is_statement =
        node->parent->kind == NODE_EXPRESSION || (node->parent->kind == NODE_FOR && node->parent->step == node);
    begin(w, !updates ? TINY_UNARY : node->flags & FLAG_PREFIX && !is_statement ? TINY_PREFIX : TINY_POSTFIX);
    string_part(w, !updates ? js_operator_text(node->op) : node->op == JS_ADD ? "++" : "--");
    part(w, node->operand, expression);
}

// An outer object may have a GPU function called `copy`, and TypeGPU skips the arm that a known condition rules out.
static void copy_call(Writer *w, const Node *call) {
    const char *method = outer_chain(w, call->callee);
    if (method) {
        begin(w, TINY_CONDITIONAL);
        put(w, ",");
        external(w, text_format(&w->context->arena, "typeof %s==\"function\"", method));
        buffer_format(&w->tree, ",[%d,", TINY_CALL);
        external(w, method);
        put(w, ",[]],");
    }
    w->uses_copy = true;
    begin(w, TINY_CALL);
    put(w, ",");
    external(w, STD_COPY);
    put(w, ",[");
    expression(w, call->callee->object);
    put(w, method ? "]]" : "]");
}

static void call(Writer *w, const Node *node) {
    begin(w, TINY_CALL);
    part(w, node->callee, expression);
    put(w, ",");
    list(w, node->arguments, expression);
}

static void property(Writer *w, const Node *node) {
    if (node->kind != NODE_PROPERTY || node->flags & FLAG_COMPUTED) {
        refuse(w, node, node->kind == NODE_SPREAD ? "a spread" : "a computed key");
        return;
    }
    buffer_quoted(&w->tree, atom_str(node->key->name));
    put(w, ":");
    expression(w, node->value);
}

static void object(Writer *w, const Node *node) {
    begin(w, TINY_OBJECT);
    put(w, ",{");
    for (const Node *item = node->items; item; item = item->next) part(w, item, property);
    put(w, "}");
}

static void with_children(Writer *w, TinyKind kind, const Node *node) {
    begin(w, kind);
    for (int i = 0; i < 3 && node->children[i]; i++) part(w, node->children[i], expression);
}

static const char *describe(const Node *node) {
    switch (node->kind) {
    case NODE_FUNCTION: return "a nested function";
    case NODE_SPREAD: return "a spread";
    case NODE_CHAIN: return "`?.`";
    case NODE_TEMPLATE: return "a template";
    case NODE_SWITCH: return "a `switch`";
    case NODE_DO_WHILE: return "`do…while`";
    case NODE_LABELED: return "a label";
    default: return node->kind < NODE_BLOCK ? "this kind of expression" : "this kind of statement";
    }
}

// Leaves the array open.
static void compound_expression(Writer *w, const Node *node) {
    switch (node->kind) {
    case NODE_NUMBER:
    case NODE_BIGINT:
    case NODE_STRING: literal(w, node); break;
    case NODE_NULL: begin(w, TINY_NULL); break;
    case NODE_BINARY:
    case NODE_ASSIGN: two_operands(w, node); break;
    case NODE_UNARY:
    case NODE_UPDATE: one_operand(w, node); break;
    case NODE_CALL: (is_copy_call(node) ? copy_call : call)(w, node); break;
    case NODE_INDEX: with_children(w, TINY_INDEX, node); break;
    case NODE_CONDITIONAL: with_children(w, TINY_CONDITIONAL, node); break;
    case NODE_OBJECT: object(w, node); break;
    case NODE_MEMBER:
        with_children(w, TINY_MEMBER, node);
        string_part(w, node->name->text);
        break;
    case NODE_ARRAY:
        begin(w, TINY_ARRAY);
        put(w, ",");
        list(w, node->items, expression);
        break;
    default: refuse(w, node, describe(node));
    }
}

static void expression(Writer *w, const Node *node) {
    node = without_casts(node);
    if (node->kind == NODE_TEMPLATE && !node->items->next) node = node->items;
    const char *chain = outer_chain(w, node);
    if (chain && !strcmp(chain, "undefined")) {
        put(w, "\"undefined\""); // TypeGPU knows it by this name
    } else if (chain) {
        external(w, chain);
    } else if (node->kind == NODE_IDENTIFIER) {
        local(w, node);
    } else if (node->kind == NODE_BOOLEAN) {
        put(w, node->number != 0 ? "true" : "false");
    } else {
        compound_expression(w, node);
        put(w, "]");
    }
}

// Statements

static void declared_name(Writer *w, const Node *target) {
    if (target->kind == NODE_IDENTIFIER)
        local(w, target);
    else
        refuse(w, target,
               target->kind == NODE_ASSIGN   ? "a default value"
               : target->kind == NODE_SPREAD ? "a rest parameter"
                                             : "destructuring");
}

static void variable(Writer *w, const Node *declarator) {
    if (declarator->parent->op == BINDING_VAR) refuse(w, declarator->parent, "`var`");
    begin(w, declarator->parent->op == BINDING_CONST ? TINY_CONST : TINY_LET);
    part(w, declarator->target, declared_name);
    if (declarator->value) part(w, declarator->value, expression);
    put(w, "]");
}

// In a block, each variable of a declaration can have a statement of its own.
static void block(Writer *w, const Node *first) {
    begin(w, TINY_BLOCK);
    put(w, ",[");
    for (const Node *node = first; node; node = node->next) {
        if (node->kind == NODE_VARIABLES)
            for (const Node *item = node->items; item; item = item->next) part(w, item, variable);
        else if (node->kind != NODE_EMPTY)
            part(w, node, statement);
    }
    put(w, "]");
}

static void loop_variable(Writer *w, const Node *node) {
    if (node->kind != NODE_VARIABLES || node->items->next)
        refuse(w, node, "a loop that does not declare exactly one variable");
    else
        variable(w, node->items);
}

static void loop(Writer *w, const Node *node) {
    begin(w, node->kind == NODE_FOR ? TINY_FOR : node->kind == NODE_FOR_OF ? TINY_FOR_OF : TINY_WHILE);
    if (node->kind != NODE_WHILE)
        part(w, node->init, node->init && node->init->kind == NODE_EXPRESSION ? statement : loop_variable);
    part(w, node->condition, expression);
    if (node->kind == NODE_FOR) part(w, node->step, expression);
    part(w, node->loop_body, statement);
}

static void branch(Writer *w, const Node *node) {
    begin(w, TINY_IF);
    part(w, node->test, expression);
    part(w, node->then, statement);
    if (node->otherwise) part(w, node->otherwise, statement);
}

static void statement(Writer *w, const Node *node) {
    switch (node->kind) {
    case NODE_EXPRESSION: expression(w, node->operand); return;
    case NODE_BLOCK: block(w, node->items); break;
    case NODE_EMPTY: block(w, NULL); break;
    case NODE_IF: branch(w, node); break;
    case NODE_FOR:
    case NODE_FOR_OF:
    case NODE_WHILE: loop(w, node); break;
    case NODE_RETURN: with_children(w, TINY_RETURN, node); break;
    case NODE_BREAK: begin(w, TINY_BREAK); break;
    case NODE_CONTINUE: begin(w, TINY_CONTINUE); break;
    default: refuse(w, node, node->kind == NODE_VARIABLES ? "`var`" : describe(node));
    }
    put(w, "]");
}

// Functions

static void parameter_property(Writer *w, const Node *node) {
    if (node->kind != NODE_PROPERTY || node->flags & FLAG_COMPUTED) {
        refuse(w, node, "this kind of pattern");
        return;
    }
    put(w, "{name:");
    buffer_quoted(&w->tree, atom_str(node->key->name));
    put(w, ",alias:");
    declared_name(w, node->value);
    put(w, "}");
}

static void parameter(Writer *w, const Node *node) {
    if (node->value) refuse(w, node, "a default value");
    if (node->target->kind == NODE_OBJECT) {
        put(w, "{type:\"d\",props:");
        list(w, node->target->items, parameter_property);
    } else {
        put(w, "{type:\"i\",name:");
        declared_name(w, node->target);
    }
    put(w, "}");
}

static Writer write_tree(Context *context, const Node *function, bool minifies) {
    Writer w = {context, function, minifies, .tree.arena = &context->arena, .externals.arena = &context->arena};
    if (function->flags & (FLAG_ASYNC | FLAG_GENERATOR)) refuse(&w, function, "an async function or a generator");
    put(&w, "params:");
    list(&w, function->parameters, parameter);
    put(&w, ",body:");
    if (function->body->kind == NODE_BLOCK) {
        statement(&w, function->body);
    } else {
        buffer_format(&w.tree, "[%d,[[%d,", TINY_BLOCK, TINY_RETURN);
        expression(&w, function->body);
        put(&w, "]]]");
    }
    return w;
}

Inexpressible find_inexpressible(Context *context, const Node *function) {
    return function->flags & FLAG_REBUILT ? (Inexpressible){0} : write_tree(context, function, true).first_problem;
}

static void write_name(Buffer *out, const Node *function) {
    Str name = label_of(function);
    if (!name.length && function->id) name = atom_str(function->id->name);
    if (!name.length) return;
    buffer_text(out, "name:");
    buffer_quoted(out, name);
    buffer_char(out, ',');
}

const char *write_metadata(Rewriter *r, const GpuFunction *function) {
    Writer w = write_tree(r->context, function->node, function->minifies);
    if (w.first_problem.what && function->prebuilt) return NULL;
    Buffer out = {.arena = r->arena};
    buffer_text(&out, "{v:2,");
    if (!function->minifies) write_name(&out, function->node);
    if (w.first_problem.what) {
        buffer_format(&out, "ast:{params:[],get body(){throw Error(\"TypeGPU cannot compile %s\")}},externals:{}}",
                      w.first_problem.what);
    } else {
        buffer_format(&out, "ast:{%s},externals:{%s}}", buffer_finish(&w.tree).data, buffer_finish(&w.externals).data);
        r->uses_copy |= w.uses_copy;
    }
    return buffer_finish(&out).data;
}
