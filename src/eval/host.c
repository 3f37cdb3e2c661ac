// Host values, and what shows their types: annotations, initial values and the ops that made them.
#include "eval/typegpu/typegpu.h"

#include <math.h>

Value host_value(Host *host) {
    return pointer_value(VALUE_HOST, host);
}

Host *new_host(Eval *e, const char *reason, Value cause) {
    Host *host = arena_new(e->arena, Host);
    e->host_count++;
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
    copy->other_arm = host->other_arm;
    copy->table = host->table;
    copy->is_number = host->is_number;
    return copy;
}

Value typed_host(Eval *e, const Type *type, Value cause) {
    Host *host = new_host(e, NULL, cause);
    host->type = type;
    return host_value(host);
}

Value derived_host(Eval *e, Value cause) {
    return host_value(new_host(e, NULL, cause));
}

static bool holds_data_within(Eval *e, Value value, int depth) {
    value = force(e, value);
    if (value.kind != VALUE_OBJECT) return is_static_number(value);
    const Object *object = value.object;
    bool has_data = depth && object->kind == OBJECT_VECTOR;
    for (uint32_t i = 0; depth && !has_data && i < object->properties.count; i++)
        has_data = holds_data_within(e, object->properties.items[i].value, depth - 1);
    return has_data || (depth && object->items.count && holds_data_within(e, object->items.items[0], depth - 1));
}

bool holds_data(Eval *e, Value value) {
    enum { DATA_DEPTH = 3 };
    return holds_data_within(e, value, DATA_DEPTH);
}

Value doubt_value(Eval *e, Value value, const Node *at, const char *reason) {
    if (!is_nullish(value) && !holds_data(e, value)) return value;
    Host *host = new_host(e, reason, UNDEFINED);
    host->at = at;
    host->sample = value;
    host->is_closed = value.kind == VALUE_OBJECT;
    return host_value(host);
}

Value annotate(Eval *e, Value value, const Node *annotation) {
    if (value.kind == VALUE_HOST && annotation && (!value.host->annotation || !host_type(e, value.host))) {
        value.host->annotation = annotation;
        value.host->annotation_env = e->now.env;
    }
    return value;
}

static Value sample_of(Eval *e, Host *host) {
    if (host->sample.kind == VALUE_UNSET && host->annotation) {
        host->sample = UNDEFINED; // `typeof x` may lead back here
        host->sample = annotated_sample(e, host->annotation, host->annotation_env);
    }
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
    Focus outer = step_aside(e);
    Value member = get_member(e, sample, key);
    e->now = outer;
    return member;
}

// Of the browser's objects, and by convention of any other.
bool is_number_key(const Atom *key) {
    static const char *const NAMES[] = {
        "length",        "width",       "height",      "clientWidth",  "clientHeight",  "innerWidth",
        "innerHeight",   "videoWidth",  "videoHeight", "naturalWidth", "naturalHeight", "devicePixelRatio",
        "valueAsNumber", "currentTime", NULL};
    return atom_is_one_of(key, NAMES);
}

static bool has_other_lengths(Eval *e, Host *host, Value sample) {
    const Type *type = type_of(e, sample);
    return type && has_mixed_shapes(e, host, type);
}

Value host_member(Eval *e, Host *host, const Atom *key) {
    Value sample = sample_of(e, host);
    if (e->now.gpu && is_object(sample, OBJECT_ARRAY) && atom_is(key, "length") &&
        !has_other_lengths(e, host, sample)) {
        fix_length(e, host, sample.object->items.count);
        return sample_member(e, sample, key);
    }
    Host *member = map_get(&host->members, key);
    if (member) return host_value(member);
    Value member_sample = sample_member(e, sample, key);
    const Type *declared = host->type ? host->type : annotated_type(e, host->annotation, host->annotation_env);
    member = new_host(e, NULL, host_value(host));
    if (host->path) member->path = new_path(e, host->path, key);
    member->parent = host;
    member->key = key;
    member->assigned_elsewhere = host->assigned_elsewhere;
    uint32_t index;
    member->type = part_type(declared, key);
    if (!member->type && key_as_index(key, &index)) member->type = annotated_element(e, host->annotation);
    member->is_number = sample.kind != VALUE_STRING && is_number_key(key);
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

// Whether arithmetic brings a quotient or a literal fraction to its result.
static bool shows_fraction(const Node *node) {
    if (node->kind == NODE_NUMBER) return node->number != trunc(node->number);
    if (node->kind == NODE_UNARY) return node->op == JS_NEGATE && shows_fraction(node->operand);
    if (node->kind == NODE_CONDITIONAL) return shows_fraction(node->then) || shows_fraction(node->otherwise);
    if ((node->kind != NODE_BINARY && node->kind != NODE_ASSIGN) || node->op > JS_POWER) return false;
    return node->op == JS_DIVIDE || shows_fraction(node->right) || shows_fraction(node->left);
}

// As in `speed = 0.5` or `time += elapsed / 1000`.
static bool is_given_fraction(const Host *host) {
    for (uint32_t i = 0; i < host->writes.count; i++) {
        const Node *write = host->writes.items[i], *assignment = write->parent;
        if (assignment->kind == NODE_ASSIGN && assignment->left == write && shows_fraction(assignment)) return true;
    }
    return false;
}

const Type *host_type(Eval *e, Host *host) {
    if (host->type) return host->type;
    if (host->is_busy) return NULL;
    host->is_busy = true;
    const Type *annotated = annotated_type(e, host->annotation, host->annotation_env);
    const Type *sampled = sample_type(e, sample_of(e, host));
    host->is_busy = false;
    if (sampled && has_mixed_shapes(e, host, sampled)) return NULL;
    if (sampled && is_mixed_annotation(e, host->annotation, host->annotation_env)) annotated = NULL;
    if (sampled && host->sample.kind == VALUE_NUMBER) sampled = sample_type(e, host->sample);
    if (sampled && sampled->kind == TYPE_ABSTRACT_FLOAT && is_given_fraction(host)) sampled = scalar(e, TYPE_F32);
    if (annotated && (annotated->kind != TYPE_ABSTRACT_FLOAT || !sampled || !type_is_scalar(sampled))) return annotated;
    if (sampled) return type_is_scalar(sampled) ? sampled : concrete_as(e, sampled, TYPE_F32);
    return host->is_number ? scalar(e, TYPE_ABSTRACT_FLOAT) : NULL;
}

static const Constant *first_parts(Eval *e, Value whole, const Type *type) {
    const Constant **parts = arena_array(e->arena, const Constant *, type->count);
    for (uint32_t i = 0; i < type->count; i++) {
        const Atom *key = type->kind == TYPE_STRUCT ? type->members[i].name : index_key(e, i);
        parts[i] = first_value(e, sample_member(e, whole, key), type_part(type, i));
    }
    return constant_composite(e->types, type, parts);
}

const Constant *first_value(Eval *e, Value value, const Type *type) {
    enum { MOST_HOPS = 8 }; // samples can form a cycle
    for (int i = 0; i < MOST_HOPS && value.kind == VALUE_HOST; i++) value = sample_of(e, value.host);
    const Constant *known = NULL;
    if (is_static_number(value))
        known = type_is_scalar(type) ? constant_number(e->types, type, to_number(value)) : NULL;
    else if (is_object(value, OBJECT_VECTOR))
        known = value.object->constant;
    else if (value.kind == VALUE_OBJECT && (type->kind == TYPE_STRUCT || type->kind == TYPE_ARRAY))
        known = first_parts(e, value, type);
    return known && known->type == type ? known : constant_zero(e->types, type);
}
