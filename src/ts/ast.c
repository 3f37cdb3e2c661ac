// Questions about the tree that the parser, the loader and the evaluator all ask.
#include "ts/ast.h"

const char *js_operator_text(JsOperator op) {
    static const char *const TEXTS[] = {
        "",   "+",  "-",  "*", "/",  "%",  "**", "<<",     ">>",   ">>>",   "&",          "|",
        "^",  "<",  "<=", ">", ">=", "==", "!=", "===",    "!==",  "in",    "instanceof", "&&",
        "||", "??", ",",  "-", "+",  "!",  "~",  "typeof", "void", "delete"};
    _Static_assert(COUNT_OF(TEXTS) == JS_DELETE + 1, "one text for each operator");
    return TEXTS[op];
}

const Node *dynamic_import_specifier(const Node *call) {
    if (call->kind != NODE_CALL || call->callee->kind != NODE_META || !call->arguments) return NULL;
    const Node *argument = call->arguments;
    if (argument->kind == NODE_TEMPLATE && !argument->items->next) return argument->items;
    return argument->kind == NODE_STRING ? argument : NULL;
}

ImportKind import_kind(const Atom *specifier, const Node *attributes) {
    const char *query = strchr(specifier->text, '?');
    for (const char *at = query; at; at = strchr(at + 1, '&'))
        if (!strncmp(at + 1, "raw", 3) && (!at[4] || at[4] == '&')) return IMPORT_TEXT;
    const Node *type = literal_property(attributes, "type");
    const Atom *name = type && type->kind == NODE_STRING ? type->name : NULL;
    if (query || (type && !atom_is(name, "json") && !atom_is(name, "text"))) return IMPORT_OTHER;
    return atom_is(name, "text") ? IMPORT_TEXT : IMPORT_CODE;
}

const Node *constant_initialiser(const Node *node) {
    const Binding *binding = node->kind == NODE_IDENTIFIER ? node->binding : NULL;
    bool is_plain = binding && binding->kind == BINDING_CONST && binding->declaration->target == binding->id;
    return is_plain ? binding->declaration->value : NULL;
}

const Node *literal_property(const Node *object, const char *key) {
    const Node *value = NULL;
    for (const Node *item = object && object->kind == NODE_OBJECT ? object->items : NULL; item; item = item->next)
        if (item->kind == NODE_PROPERTY && item->key->kind == NODE_STRING && atom_is(item->key->name, key))
            value = item->value;
    return value;
}
