// What the app can do without, should it have no use for it.
//
// An expression may go if evaluating it changes nothing: it only reads, builds literals, or calls what TypeGPU has for
// making schemas and definitions. Any other call is taken to have an effect.
#include "bundle/link/link.h"

enum { MOST_INERT_DEPTH = 64 };

// The body of a GPU function stays or goes as a whole.
static bool is_in_gpu_function(const Link *link, const Node *node) {
    for (; node; node = node->parent)
        if (node->kind == NODE_FUNCTION && map_get(&link->gpu_functions, node)) return true;
    return false;
}

static bool is_inert_within(Link *link, const Node *node, int depth);

static bool are_inert(Link *link, const Node *first, int depth) {
    for (; first; first = first->next)
        if (!is_inert_within(link, first, depth)) return false;
    return true;
}

// It only makes a schema, a value of one, or a definition.
static bool is_maker(Link *link, const Node *callee, int depth) {
    static const char *const MAKERS[] = {
        // clang-format off
        "fn", "vertexFn", "fragmentFn", "computeFn", "renderFn", "lazy", "derived", "comptime", "slot", "accessor",
        "mutableAccessor", "const", "privateVar", "workgroupVar", "declare", "rawCodeSnippet", "bindGroupLayout",
        "vertexLayout", NULL,
        // clang-format on
    };
    static const char *const SETTINGS[] = {"$name", "$uses", "$idx", NULL};
    static const char *const METHODS[] = {"with", "add", "sub", "mul", "div", NULL};
    Meaning meaning = meaning_of(link, callee);
    if (meaning.is_native) return meaning.is_data || atom_is_one_of(meaning.name, MAKERS);
    if (meaning.value && meaning.value->kind == NODE_CALL)
        return makes_shell(link, meaning.value) || meaning_of(link, meaning.value->callee).is_data;
    if (callee->kind != NODE_MEMBER) return false;
    if (node_is_global(callee->object, "Math")) return !atom_is(callee->name, "random");
    const Node *receiver = atom_is_one_of(callee->name, SETTINGS)  ? callee->object
                           : atom_is_one_of(callee->name, METHODS) ? meaning_of(link, callee->object).value
                                                                   : NULL;
    return receiver && (receiver->kind == NODE_CALL || receiver->kind == NODE_TAGGED) &&
           is_inert_within(link, receiver, depth);
}

static bool is_inert_within(Link *link, const Node *node, int depth) {
    if (depth++ > MOST_INERT_DEPTH) return false;
    switch (node->kind) {
    case NODE_IDENTIFIER:
    case NODE_THIS:
    case NODE_FUNCTION:
    case NODE_HOLE: return true;
    case NODE_CAST: return is_inert_within(link, node->operand, depth);
    case NODE_CALL:
    case NODE_TAGGED:
        if (frozen_object(node)) return node->arguments->kind == NODE_OBJECT && are_inert(link, node->arguments, depth);
        if (!is_maker(link, node->callee, depth)) return false;
        break;
    case NODE_UNARY:
        if (node->op == JS_DELETE) return false;
        break;
    case NODE_PROPERTY:
        if (has_symbol_key(node)) return false;
        break;
    case NODE_TEMPLATE:
    case NODE_ARRAY:
    case NODE_OBJECT:
    case NODE_MEMBER:
    case NODE_INDEX:
    case NODE_CHAIN:
    case NODE_BINARY:
    case NODE_CONDITIONAL: break;
    case NODE_SPREAD:
        if (node->parent->kind != NODE_OBJECT && !has_kind(link, node->operand, NODE_ARRAY)) return false;
        break;
    default: return node->kind <= NODE_REGEX;
    }
    FOR_EACH_CHILD (child, node)
        if (!is_inert_within(link, child, depth)) return false;
    return true;
}

bool is_inert(Link *link, const Node *node) {
    return is_inert_within(link, node, 0);
}

// The tree has `using` as a `const`.
static bool is_disposed(const Node *statement, const Source *source) {
    const char *text = source->text.data + (statement->span.start - source->base);
    Str rest = {text, statement->span.end - statement->span.start};
    return str_starts_with(rest, "using") || str_starts_with(rest, "await");
}

// A property may be read for its getter's effect, as `element.offsetHeight` is.
bool can_be_dropped(Link *link, const Node *declarator) {
    const Node *value = declarator->value, *target = declarator->target;
    if (!value || declarator->parent->kind != NODE_VARIABLES || target->kind != NODE_IDENTIFIER ||
        target->binding->declaration != declarator || is_in_gpu_function(link, declarator) ||
        is_disposed(declarator->parent, target->binding->scope->module->source))
        return false;
    Meaning meaning = meaning_of(link, value);
    bool is_access = value->kind == NODE_MEMBER || value->kind == NODE_INDEX || value->kind == NODE_CHAIN;
    return (!is_access || meaning.value || meaning.is_native) && is_inert(link, value);
}

static bool defines_text(Link *link, const Node *node) {
    while (calls_method(node, "$name")) node = node->callee->object;
    const Node *body = definition_body(link, node);
    return body && is_text(link, body);
}

// A `renderFn` is spread into a descriptor, which a bare function cannot be.
bool can_be_stripped(Link *link, const Node *node) {
    if (calls_method(node, "$name"))
        return are_inert(link, node->arguments, 0) && can_be_stripped(link, node->callee->object);
    if (calls_method(node, "$uses"))
        return lists_externals(node->arguments) && defines_text(link, node->callee->object) &&
               can_be_stripped(link, node->callee->object);
    const Node *body = definition_body(link, node);
    if (!body || is_in_gpu_function(link, node) || map_get(&link->read_shells, node) || !is_inert(link, node->callee))
        return false;
    if (calls_native(link, meaning_of(link, node->callee).value, "renderFn")) return false;
    return is_text(link, body) ? is_inert(link, body) : has_kind(link, body, NODE_FUNCTION);
}

bool is_kept_external(Link *link, const Node *uses, const Node *property) {
    return capture_position(map_get(&link->records, uses), property->key->name) >= 0 ||
           !is_inert(link, property->value);
}
