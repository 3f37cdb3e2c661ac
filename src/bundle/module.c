// Registers each GPU function's metadata where the function is made.
//
// The wrapper has the shape that `unplugin-typegpu` gives it, so a library that is built with either plugin can be used
// with the other. It is an expression marked as pure, so that a bundler drops the metadata with an unused function.
// For that reason a function declaration becomes a variable, which moves to the top of its block as the function did.
#include "bundle/rewriter.h"

typedef struct {
    const char *before, *after;
} Wrapper;

static const char *joined(const Rewriter *r, const char *first, const char *second) {
    return text_format(r->arena, "%s%s", first, second);
}

// A prebuilt function whose metadata is of an unknown version has not been rebuilt.
static const char *metadata_of(Rewriter *r, const GpuFunction *function) {
    bool is_kept = function->prebuilt && !(function->minifies && function->node->flags & FLAG_REBUILT);
    const char *written = is_kept ? NULL : write_metadata(r, function);
    return written ? written
                   : str_terminated(r->arena, sources_text(&r->context->sources, function->prebuilt->metadata));
}

static bool is_class_method(const Node *function) {
    return is_method(function) && function->parent->parent->kind == NODE_CLASS;
}

static Wrapper wrapper_of(Rewriter *r, const GpuFunction *function) {
    if (function->drops_metadata) return (Wrapper){function->before, function->after};
    const char *purity = is_class_method(function->node) ? "" : "/*#__PURE__*/";
    const char *before = "(__gpu => (globalThis.__TYPEGPU_META__ ?\?= new WeakMap()).set(__gpu.f = ";
    return (Wrapper){text_format(r->arena, "%s%s%s", function->before, purity, before),
                     text_format(r->arena, ", %s) && __gpu.f)({})%s", metadata_of(r, function), function->after)};
}

static void rewrite_prebuilt(Rewriter *r, const GpuFunction *function) {
    const Prebuilt *prebuilt = function->prebuilt;
    if (prebuilt->wrapper.start == prebuilt->code.start) return; // only a part of its wrapper was recognised
    Wrapper wrapper = wrapper_of(r, function);
    replace_wrapper(r, prebuilt, joined(r, "(", wrapper.before), joined(r, wrapper.after, ")"));
    if (function->drops_body) edit_replace(r->edits, prebuilt->code, STAND_IN);
}

// Declarations

// After the directives, and in a module after the comments that may be meant for its compiler.
static uint32_t top_of(const Rewriter *r, const Node *block) {
    uint32_t top = block->parent ? block->span.start + 1 : r->start.token.span.start;
    for (const Node *node = block->items; node->kind == NODE_EXPRESSION && node->operand->kind == NODE_STRING;
         node = node->next)
        top = node->span.end;
    return top;
}

// An `export` or `export default` stays where it is, and gets the name.
static void hoist(Rewriter *r, const Node *function) {
    const char *format = function->flags & FLAG_EXPORTED ? "{ %s };" : function->id->binding->is_exported ? "%s;" : ";";
    edit_move(r->edits, function->span, top_of(r, function->parent),
              text_format(r->arena, format, function->id->name->text));
}

static void wrap_declaration(Rewriter *r, const Node *function, Wrapper wrapper) {
    const Binding *variable = function->id->binding;
    const char *keyword = variable->id != function->id ? "" : variable->is_reassigned ? "let " : "const ";
    bool moves = function->parent->kind == NODE_BLOCK;
    if (moves) hoist(r, function);
    edit_wrap(r->edits, function->span,
              text_format(r->arena, "%s%s%s = %s", moves ? ";" : "", keyword, variable->name->text, wrapper.before),
              joined(r, wrapper.after, ";"));
}

// Methods

// The method stays one, and a member that follows it registers it. That must not assign it again, or a later build
// would take it for a method that the app replaces.
static void register_class_method(Rewriter *r, const Node *method, Wrapper wrapper) {
    const Atom *name = method->key->name;
    bool is_static = method->flags & FLAG_STATIC;
    Buffer text = {.arena = r->arena};
    if (name->text[0] == '#') {
        buffer_format(&text, "%s%s$gpu = %sthis.%s%s;", is_static ? "static " : "", name->text, wrapper.before,
                      name->text, wrapper.after);
    } else {
        buffer_format(&text, "static { %s%s[", wrapper.before, is_static ? "this" : "this.prototype");
        buffer_quoted(&text, atom_str(name));
        buffer_format(&text, "]%s }", wrapper.after);
    }
    edit_insert(r->edits, method->span.end, buffer_finish(&text).data);
}

// Those that are left out are no value that a shader could be made from.
static void wrap_method(Rewriter *r, const Node *node, Wrapper wrapper) {
    const Node *method = node->parent;
    if (!*wrapper.before || method->flags & (FLAG_GETTER | FLAG_SETTER) || node->flags & (FLAG_ASYNC | FLAG_GENERATOR))
        return;
    if (is_class_method(node)) {
        if (!(method->flags & FLAG_COMPUTED) && !atom_is(method->key->name, "constructor"))
            register_class_method(r, method, wrapper);
    } else if (!contains_kind(node, NODE_SUPER)) {
        edit_wrap(r->edits, node->span, text_format(r->arena, ": %sfunction ", wrapper.before), wrapper.after);
    }
}

// Expressions

// A function's brace may end a statement before a line that would continue a call.
static void wrap_expression(Rewriter *r, const Node *function, Wrapper wrapper) {
    edit_wrap(r->edits, function->span, wrapper.before, wrapper.after);
    const Node *statement = function->parent->kind == NODE_DECLARATOR ? function->parent->parent : function->parent;
    bool is_field = statement->kind == NODE_PROPERTY && statement->parent->kind == NODE_CLASS;
    bool is_variable = statement->kind == NODE_VARIABLES && statement->parent->kind == NODE_BLOCK;
    const char *next = r->module->source->text.data + (function->span.end - r->module->source->base);
    if ((is_field || is_variable) && statement->span.end == function->span.end && *next != ';')
        edit_insert(r->edits, function->span.end, ";");
}

static void wrap_value(Rewriter *r, const Node *function, Wrapper wrapper) {
    if (is_method(function))
        wrap_method(r, function, wrapper);
    else
        wrap_expression(r, function, wrapper);
}

static void drop_body(Rewriter *r, const Node *function) {
    if (is_method(function))
        edit_replace(r->edits, function->span, function->parent->flags & FLAG_SETTER ? "(_){}" : "(){}");
    else
        edit_replace(r->edits, function->span, STAND_IN);
}

static void rewrite_function(Rewriter *r, const GpuFunction *function) {
    const Node *node = function->node;
    Wrapper wrapper = wrapper_of(r, function);
    if (node->flags & FLAG_DECLARATION)
        wrap_declaration(r, node, wrapper);
    else
        wrap_value(r, node, wrapper);
    if (function->drops_body)
        drop_body(r, node);
    else
        rewrite_for_cpu(r, node);
}

static Rewriter rewriter(Edits *edits, const Module *module) {
    Context *context = edits->context;
    return (Rewriter){edits, context, &context->arena, module, .start = ts_lexer(context, module->source)};
}

// A declaration stays one, since a module in a cycle of imports may call it before this one has run.
void wrap_function(Edits *edits, const Node *function, const char *before, const char *after) {
    Rewriter r = rewriter(edits, function->scope->module);
    if (!(function->flags & FLAG_DECLARATION)) {
        wrap_value(&r, function, (Wrapper){before, after});
        return;
    }
    const char *name = function->id->name->text;
    uint32_t position = function->parent->kind == NODE_BLOCK ? top_of(&r, function->parent) : function->span.end;
    edit_insert(edits, position, text_format(r.arena, ";%s = %s%s%s;", name, before, name, after));
}

void rewrite_module(Edits *edits, const Module *module, GpuFunctions functions, bool keeps_names) {
    Rewriter r = rewriter(edits, module);
    (keeps_names ? add_automatic_names : remove_automatic_names)(&r);
    for (uint32_t i = 0; i < functions.count; i++)
        (functions.items[i].prebuilt ? rewrite_prebuilt : rewrite_function)(&r, &functions.items[i]);
    define_helpers(&r);
}
