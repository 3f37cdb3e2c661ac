// What syntax alone shows of an expression: what it stands for, and whether the app can do without it.
#include "bundle/link/link.h"

enum { LONGEST_CHAIN = 32, MOST_INERT_DEPTH = 64 };

static Meaning find_meaning(Link *link, const Node *node, int steps);

bool calls_method(const Node *call, const char *name) {
    return call->kind == NODE_CALL && call->callee->kind == NODE_MEMBER && atom_is(call->callee->name, name);
}

const Node *frozen_object(const Node *call) {
    return calls_method(call, "freeze") && node_is_global(call->callee->object, "Object") ? call->arguments : NULL;
}

static Meaning native_member(Meaning base, const Atom *name) {
    return (Meaning){
        .is_native = true, .is_data = base.is_data || atom_is(name, "d") || atom_is(name, "std"), .name = name};
}

static Meaning meaning_of_binding(Link *link, const Binding *binding, int steps);

static Meaning meaning_of_origin(Link *link, Origin origin, int steps) {
    if (origin.binding) return meaning_of_binding(link, origin.binding, steps);
    if (!origin.opaque || !is_native_specifier(origin.opaque->specifier)) return (Meaning){.module = origin.module};
    Str specifier = atom_str(origin.opaque->specifier);
    return native_member((Meaning){.is_data = str_ends_with(specifier, "/data") || str_ends_with(specifier, "/std")},
                         origin.opaque_name);
}

static const Node *plain_property(const Node *object, const Atom *name) {
    const Node *found = NULL;
    for (const Node *property = object->items; property; property = property->next) {
        if (property->kind != NODE_PROPERTY || property->flags & FLAG_COMPUTED) return NULL;
        if (property->key->name == name) found = property;
    }
    return found && !(found->flags & (FLAG_GETTER | FLAG_SETTER)) ? found->value : NULL;
}

static Meaning meaning_of_member(Link *link, Meaning base, const Atom *name, int steps) {
    if (base.is_native) return native_member(base, name);
    if (base.module) {
        Origin origin = origin_of_export(link, base.module, name);
        Meaning meaning = meaning_of_origin(link, origin, steps);
        meaning.export = origin.binding;
        return meaning;
    }
    const Node *object = base.value && frozen_object(base.value) ? frozen_object(base.value) : base.value;
    const Node *value = object && object->kind == NODE_OBJECT ? plain_property(object, name) : NULL;
    if (!value) return (Meaning){0};
    Meaning meaning = find_meaning(link, value, steps);
    meaning.property = value;
    meaning.is_changeable = true;
    meaning.export = NULL;
    return meaning;
}

static Meaning meaning_of_binding(Link *link, const Binding *binding, int steps) {
    if (!binding || binding->is_reassigned) return (Meaning){0};
    if (binding->kind == BINDING_IMPORT) return meaning_of_origin(link, origin_of_import(link, binding), steps);
    const Node *declaration = binding->declaration;
    if (binding->kind == BINDING_FUNCTION) return (Meaning){declaration};
    if (binding->kind > BINDING_VAR || !declaration || declaration->kind != NODE_DECLARATOR || !declaration->value)
        return (Meaning){0};
    Meaning whole = find_meaning(link, declaration->value, steps);
    if (declaration->target == binding->id) return whole;
    const Node *property = binding->id->parent;
    bool is_taken = property->kind == NODE_PROPERTY && property->parent == declaration->target &&
                    !(property->flags & FLAG_COMPUTED);
    return is_taken && whole.is_native ? native_member(whole, property->key->name) : (Meaning){0};
}

static Meaning find_meaning(Link *link, const Node *node, int steps) {
    if (steps++ > LONGEST_CHAIN) return (Meaning){0};
    if (node->kind == NODE_CAST) return find_meaning(link, node->operand, steps);
    if (node->kind == NODE_IDENTIFIER) return meaning_of_binding(link, node->binding, steps);
    bool is_keyed = node->kind == NODE_INDEX && node->index->kind == NODE_STRING;
    if (node->kind != NODE_MEMBER && !is_keyed) return (Meaning){node};
    Meaning base = find_meaning(link, node->object, steps);
    Meaning meaning = meaning_of_member(link, base, is_keyed ? node->index->name : node->name, steps);
    meaning.is_changeable |= base.is_changeable;
    return meaning;
}

Meaning meaning_of(Link *link, const Node *node) {
    return find_meaning(link, node, 0);
}

// ---- TypeGPU's definitions

static const Atom *native_callee(Link *link, const Node *call) {
    Meaning callee = call && call->kind == NODE_CALL ? meaning_of(link, call->callee) : (Meaning){0};
    return callee.is_native ? callee.name : NULL;
}

bool calls_native(Link *link, const Node *call, const char *name) {
    return atom_is(native_callee(link, call), name);
}

static bool has_kind(Link *link, const Node *node, NodeKind kind) {
    const Node *value = node ? meaning_of(link, node).value : NULL;
    return value && value->kind == kind;
}

static bool makes_shell(Link *link, const Node *call) {
    static const char *const ENTRIES[] = {"vertexFn", "fragmentFn", "computeFn", "renderFn", NULL};
    const Atom *name = native_callee(link, call);
    if (!atom_is(name, "fn")) return atom_is_one_of(name, ENTRIES);
    return call->arguments && (call->arguments->next || has_kind(link, call->arguments, NODE_ARRAY));
}

const Node *definition_body(Link *link, const Node *node) {
    static const char *const WRAPPERS[] = {"fn", "lazy", "derived", "comptime", NULL};
    if (node->kind != NODE_CALL && node->kind != NODE_TAGGED) return NULL;
    const Node *body = node->arguments;
    if (!body || body->next || body->kind == NODE_SPREAD) return NULL;
    bool wraps = atom_is_one_of(native_callee(link, node), WRAPPERS) && !makes_shell(link, node);
    return wraps || makes_shell(link, meaning_of(link, node->callee).value) ? body : NULL;
}

bool is_text(Link *link, const Node *node) {
    return has_kind(link, node, NODE_STRING) || has_kind(link, node, NODE_TEMPLATE);
}

static bool mentions_this(const Node *node) {
    for (size_t i = 0; node->kind != NODE_IDENTIFIER && i < COUNT_OF(node->children); i++)
        for (const Node *child = node->children[i]; child; child = child->next)
            if (mentions_this(child)) return true;
    return node->kind == NODE_THIS || node->kind == NODE_SUPER;
}

bool ignores_receiver(Link *link, const Node *function) {
    if (function->kind != NODE_FUNCTION) return definition_body(link, function);
    return function->flags & FLAG_ARROW || !mentions_this(function);
}

bool has_symbol_key(const Node *property) {
    return property->flags & FLAG_COMPUTED && property->key->kind == NODE_MEMBER &&
           node_is_global(property->key->object, "Symbol");
}

// ---- What can go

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
    for (size_t i = 0; i < COUNT_OF(node->children); i++)
        if (!are_inert(link, node->children[i], depth)) return false;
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

bool lists_externals(const Node *argument) {
    if (!argument || argument->kind != NODE_OBJECT || argument->next) return false;
    for (const Node *property = argument->items; property; property = property->next)
        if (property->kind != NODE_PROPERTY || property->flags & (FLAG_COMPUTED | FLAG_METHOD)) return false;
    return true;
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
