// What TypeScript's annotations say about the types of host values and of their members.
#include "eval/typegpu/typegpu.h"

enum { MOST_ALIASES = 32, MOST_BASES = 8 };

static const Atom *name_of_type(const Node *type) {
    return type->kind == NODE_TYPE_NAME ? type->callee->name : NULL;
}

static bool is_empty_type(const Node *type) {
    return type->kind == NODE_NULL || atom_is(name_of_type(type), "undefined") || atom_is(name_of_type(type), "null");
}

// An alias's type, an interface's body or a class.
static const Node *find_definition(Eval *e, const Node *type) {
    bool is_plain_name = type->kind == NODE_TYPE_NAME && type->callee->kind == NODE_IDENTIFIER;
    const Binding *binding = is_plain_name ? type->callee->binding : NULL;
    if (binding && binding->kind == BINDING_IMPORT) binding = loader_follow_type_import(e->loader, binding).binding;
    return binding && (binding->kind == BINDING_TYPE || binding->kind == BINDING_CLASS) ? binding->declaration : NULL;
}

// Looks through aliases, `| undefined`, and the generic types that keep their argument's members. It takes the first
// arm of a union, and `others` is the rest of the last that it met with more than one.
static const Node *first_arm(Eval *e, const Node *type, const Node **others) {
    static const char *const WRAPPERS[] = {"Readonly", "Partial", "Required", "NonNullable", "Pick",
                                           "Omit",     "Promise", "Awaited",  NULL};
    for (int steps = 0; type && steps < MOST_ALIASES; steps++) {
        const Node *definition = find_definition(e, type);
        if (type->kind == NODE_TYPE_UNION) {
            for (type = type->items; type->next && is_empty_type(type);) type = type->next;
            if (type->next) *others = type->next;
        } else if (definition) {
            type = definition;
        } else if (atom_is_one_of(name_of_type(type), WRAPPERS)) {
            type = type->arguments;
        } else {
            return type;
        }
    }
    return NULL;
}

static const Node *plain_annotation(Eval *e, const Node *type) {
    const Node *others;
    return first_arm(e, type, &others);
}

static const Type *named_type(Eval *e, const Atom *name) {
    if (atom_is(name, "number")) return scalar(e, TYPE_ABSTRACT_FLOAT);
    if (atom_is(name, "boolean")) return scalar(e, TYPE_BOOL);
    bool is_vector = name->text[0] == 'v' && name->length == 3, is_matrix = name->text[0] == 'm' && name->length == 5;
    if (!is_vector && !is_matrix) return NULL;
    Value schema = DATA.member(e, atom(e, text_format(e->arena, "%s%s", is_vector ? "vec" : "mat", name->text + 1)));
    return schema.kind == VALUE_SCHEMA ? schema.schema->type : NULL;
}

const Type *annotated_type(Eval *e, const Node *annotation, Env *env) {
    const Node *type = plain_annotation(e, annotation);
    if (!type) return NULL;
    if (type->kind == NODE_NUMBER) return scalar(e, TYPE_ABSTRACT_FLOAT);
    if (type->kind != NODE_TYPE_NAME) return NULL;
    const Node *query = type->arguments;
    if (!str_starts_with(atom_str(name_of_type(type)), "Infer") || !query || query->kind != NODE_TYPE_QUERY)
        return named_type(e, name_of_type(type));
    Value schema = eval_as_host(e, query->operand, env);
    return schema.kind == VALUE_SCHEMA ? schema.schema->type : NULL;
}

bool is_mixed_annotation(Eval *e, const Node *annotation, Env *env) {
    const Node *others = NULL, *first = first_arm(e, annotation, &others);
    const Type *type = others ? annotated_type(e, first, env) : NULL;
    for (; type && others; others = others->next) {
        const Type *other = annotated_type(e, others, env);
        if (other && !are_alike(type, other)) return true;
    }
    return false;
}

bool is_tuple_annotation(Eval *e, const Node *annotation) {
    const Node *type = plain_annotation(e, annotation);
    return type && type->kind == NODE_TYPE_TUPLE;
}

Value annotated_sample(Eval *e, const Node *annotation, Env *env) {
    const Node *type = plain_annotation(e, annotation);
    return type && type->kind == NODE_TYPE_QUERY ? eval_as_host(e, type->operand, env) : UNSET;
}

const Type *annotated_element(Eval *e, const Node *annotation) {
    const Node *type = plain_annotation(e, annotation);
    Value constructor = type && name_of_type(type) ? find_native(e, TYPED_ARRAYS, name_of_type(type)) : UNSET;
    return constructor.kind == VALUE_NATIVE ? typed_array_element(e, constructor.native) : NULL;
}

static const Node *item_annotation(const Node *type, uint32_t index) {
    static const char *const LISTS[] = {"Array", "ReadonlyArray", NULL};
    if (type->kind == NODE_TYPE_ARRAY) return type->operand;
    if (atom_is_one_of(name_of_type(type), LISTS)) return type->arguments;
    if (type->kind != NODE_TYPE_TUPLE) return NULL;
    for (type = type->items; type && index--;) type = type->next;
    return type;
}

static const Node *property_annotation(const Node *first, const Atom *key) {
    for (const Node *item = first; item; item = item->next)
        if (item->kind == NODE_PROPERTY && item->key->kind == NODE_STRING && item->key->name == key)
            return item->annotation;
    return NULL;
}

// `budget` counts the intersections that may yet be looked into, since types can contain themselves.
static const Node *find_member(Eval *e, const Node *annotation, const Atom *key, int *budget) {
    const Node *type = plain_annotation(e, annotation), *found = NULL;
    uint32_t index;
    if (!type) return NULL;
    if (atom_is(name_of_type(type), "Record")) return type->arguments ? type->arguments->next : NULL;
    if (key_as_index(key, &index)) return item_annotation(type, index);
    if (type->kind == NODE_TYPE_OBJECT) return property_annotation(type->items, key);
    if (type->kind == NODE_CLASS) return property_annotation(type->members, key);
    if (type->kind != NODE_TYPE_INTERSECTION || --*budget < 0) return NULL;
    for (const Node *part = type->items; part && !found; part = part->next) found = find_member(e, part, key, budget);
    return found;
}

const Node *member_annotation(Eval *e, const Node *annotation, const Atom *key) {
    int budget = MOST_BASES;
    return find_member(e, annotation, key, &budget);
}
