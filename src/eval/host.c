// Host values, and what shows their types: annotations, initial values and the ops that made them.
#include "eval/typegpu/typegpu.h"

#include <math.h>

enum { MOST_ALIASES = 32 };

Value host_value(Host *host) {
    return pointer_value(VALUE_HOST, host);
}

Host *new_host(Eval *e, const char *reason, Value cause) {
    Host *host = arena_new(e->arena, Host);
    host->at = e->now.at;
    host->reason = reason;
    if (cause.kind == VALUE_HOST) host->cause = cause.host;
    host->is_mistake = host->cause && host->cause->is_mistake;
    return e->last_host = host;
}

Value as_mistake(Value failure) {
    if (failure.kind == VALUE_HOST) failure.host->is_mistake = true;
    return failure;
}

Host *copy_host(Eval *e, Host *host) {
    Host *copy = new_host(e, NULL, host_value(host));
    copy->type = host->type;
    copy->annotation = host->annotation;
    copy->annotation_env = host->annotation_env;
    copy->sample = host->sample;
    copy->is_number = host->is_number;
    return copy;
}

Value derived_host(Eval *e, Value cause) {
    return host_value(new_host(e, NULL, cause));
}

static const Atom *last_name(const Node *type) {
    return type->kind == NODE_TYPE_NAME ? type->callee->name : NULL;
}

static bool is_empty_type(const Node *type) {
    return type->kind == NODE_NULL || atom_is(last_name(type), "undefined") || atom_is(last_name(type), "null");
}

static const Binding *find_alias(Eval *e, const Node *type) {
    const Binding *binding = type->callee->kind == NODE_IDENTIFIER ? type->callee->binding : NULL;
    if (binding && binding->kind == BINDING_IMPORT) binding = loader_follow_import(e->loader, binding).binding;
    return binding && binding->kind == BINDING_TYPE ? binding : NULL;
}

// Looks through aliases, `Readonly` and `| undefined`.
static const Node *plain_annotation(Eval *e, const Node *type) {
    for (int steps = 0; type && steps < MOST_ALIASES; steps++) {
        const Binding *alias = type->kind == NODE_TYPE_NAME ? find_alias(e, type) : NULL;
        if (type->kind == NODE_TYPE_UNION) {
            for (type = type->items; type->next && is_empty_type(type);) type = type->next;
        } else if (alias) {
            type = alias->declaration;
        } else if (atom_is(last_name(type), "Readonly")) {
            type = type->arguments;
        } else {
            return type;
        }
    }
    return NULL;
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
    if (!str_starts_with(atom_str(last_name(type)), "Infer") || !query || query->kind != NODE_TYPE_QUERY)
        return named_type(e, last_name(type));
    Value schema = eval_as_host(e, query->operand, env);
    return schema.kind == VALUE_SCHEMA ? schema.schema->type : NULL;
}

static const Node *member_annotation(Eval *e, const Node *annotation, const Atom *key) {
    const Node *type = plain_annotation(e, annotation);
    uint32_t index;
    if (!type) return NULL;
    if (key_as_index(key, &index)) {
        if (type->kind == NODE_TYPE_ARRAY) return type->operand;
        if (atom_is(last_name(type), "Array") || atom_is(last_name(type), "ReadonlyArray")) return type->arguments;
        if (type->kind != NODE_TYPE_TUPLE) return NULL;
        for (type = type->items; type && index--;) type = type->next;
        return type;
    }
    for (const Node *item = type->kind == NODE_TYPE_OBJECT ? type->items : NULL; item; item = item->next)
        if (item->kind == NODE_PROPERTY && item->key->kind == NODE_STRING && item->key->name == key)
            return item->annotation;
    return NULL;
}

Value annotate(Eval *e, Value value, const Node *annotation) {
    if (value.kind == VALUE_HOST && annotation && (!value.host->annotation || !host_type(e, value.host))) {
        value.host->annotation = annotation;
        value.host->annotation_env = e->now.env;
    }
    return value;
}

static Value sample_of(Eval *e, Host *host) {
    return host->sample = force(e, host->sample);
}

static const Type *part_type(const Type *type, const Atom *key) {
    uint32_t index;
    if (!type) return NULL;
    if (type->kind == TYPE_ARRAY) return key_as_index(key, &index) ? type->element : NULL;
    int member = type->kind == TYPE_STRUCT ? type_find_member(type, key) : -1;
    return member < 0 ? NULL : type->members[member].type;
}

static Value sample_member(Eval *e, Value sample, const Atom *key) {
    if (sample.kind != VALUE_OBJECT && sample.kind != VALUE_HOST) return UNSET;
    Focus outer = e->now;
    e->now = (Focus){.env = outer.env, .at = outer.at};
    Value member = get_member(e, sample, key);
    e->now = outer;
    return member;
}

// An array that the app replaces as a whole keeps its first length.
Value host_member(Eval *e, Host *host, const Atom *key) {
    Value sample = sample_of(e, host);
    if (e->now.gpu && is_object(sample, OBJECT_ARRAY) && atom_is(key, "length")) return sample_member(e, sample, key);
    Host *member = map_get(&host->members, key);
    if (member) return host_value(member);
    Value member_sample = sample_member(e, sample, key);
    const Type *declared = host->type ? host->type : annotated_type(e, host->annotation, host->annotation_env);
    member = new_host(e, NULL, host_value(host));
    if (host->path) member->path = new_path(e, host->path, key);
    member->parent = host;
    member->key = key;
    member->assigned_elsewhere = host->assigned_elsewhere;
    member->type = part_type(declared, key);
    member->annotation = member_annotation(e, host->annotation, key);
    member->annotation_env = host->annotation_env;
    member->sample = member_sample;
    map_put(e->arena, &host->members, key, member);
    return host_value(member);
}

static const Type *sample_type(Eval *e, Value sample) {
    if (sample.kind != VALUE_NUMBER) return sample.kind == VALUE_UNSET ? NULL : type_of(e, sample);
    if (sample.cast) return scalar(e, sample.cast);
    bool is_whole = sample.number == trunc(sample.number) && !(sample.flags & IS_FRACTION);
    return scalar(e, is_whole ? TYPE_ABSTRACT_FLOAT : TYPE_F32);
}

const Type *host_type(Eval *e, Host *host) {
    if (host->type) return host->type;
    if (host->is_busy) return NULL;
    host->is_busy = true;
    const Type *annotated = annotated_type(e, host->annotation, host->annotation_env);
    const Type *sampled = sample_type(e, sample_of(e, host));
    host->is_busy = false;
    if (annotated && (annotated->kind != TYPE_ABSTRACT_FLOAT || !sampled || !type_is_scalar(sampled))) return annotated;
    if (sampled) return type_is_scalar(sampled) ? sampled : concrete_as(e, sampled, TYPE_F32);
    return host->is_number ? scalar(e, TYPE_ABSTRACT_FLOAT) : NULL;
}
