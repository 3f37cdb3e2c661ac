// A host value takes its type from a sample. This asks whether its other values have that shape too.
//
// If one is known not to, the value has no type, and so is settled into variants. An array that the app replaces with
// unknown ones is taken to keep its length.
#include "eval/trace/trail.h"

#include <math.h>

enum { MOST_SAMPLES = 256 };

static void list_samples(Eval *e, Host *host, bool follows_writes, Values *samples);

static void add_sample(Eval *e, Value value, bool follows_writes, Values *samples) {
    value = force(e, value);
    if (samples->count >= MOST_SAMPLES || value.kind == VALUE_UNSET || !descend(e)) return;
    vec_push(e->arena, samples, value);
    if (value.kind == VALUE_HOST) list_samples(e, value.host, follows_writes, samples);
    e->depth--;
}

static void list_samples(Eval *e, Host *host, bool follows_writes, Values *samples) {
    Values others = {0};
    Keys keys = {0};
    if (host->table && list_keys(e, object_value(host->table), &keys)) {
        for (uint32_t i = 0; i < keys.count; i++)
            add_sample(e, get_member(e, object_value(host->table), keys.items[i]), follows_writes, samples);
    } else if (host->other_arm.kind != VALUE_UNSET) {
        add_sample(e, host->sample, follows_writes, samples);
        add_sample(e, host->other_arm, follows_writes, samples);
    } else if (host->parent && descend(e)) {
        list_samples(e, host->parent, follows_writes, host->key ? &others : samples);
        e->depth--;
    } else if (follows_writes && host->writes.count) {
        find_options(e, host);
        for (uint32_t i = 0; i < host->options.count; i++) add_sample(e, host->options.items[i], false, samples);
    }
    for (uint32_t i = 0; i < others.count; i++)
        if (others.items[i].kind == VALUE_OBJECT)
            add_sample(e, get_member(e, others.items[i], host->key), follows_writes, samples);
}

bool are_alike(const Type *a, const Type *b) {
    if (a->kind == TYPE_ARRAY && b->kind == TYPE_ARRAY)
        return a->count == b->count && are_alike(a->element, b->element);
    return a == b || (type_is_scalar(a) && type_is_scalar(b) && type_is_bool(a) == type_is_bool(b));
}

static bool is_fraction(Value value) {
    return value.kind == VALUE_NUMBER && value.number != trunc(value.number);
}

// Also takes a fraction, if it finds one, for the sample of a number.
static bool find_mixture(Eval *e, Host *host, const Type *type) {
    Values samples = {0};
    // Listing what is assigned would be too much work for every number and vector.
    bool may_vary = type->kind == TYPE_ARRAY || is_mixed_annotation(e, host->annotation, host->annotation_env);
    list_samples(e, host, may_vary, &samples);
    for (uint32_t i = 0; i < samples.count; i++) {
        const Type *other = samples.items[i].kind <= VALUE_OBJECT ? type_of(e, samples.items[i]) : NULL;
        if (is_fraction(samples.items[i]) && host->sample.kind == VALUE_NUMBER) host->sample = samples.items[i];
        if (!other || (type_is_scalar(type) && type_is_scalar(other))) continue;
        // Literals of objects differ in type by mere spelling.
        bool has_structs = type->contents & other->contents & 1 << TYPE_STRUCT;
        if (has_structs ? type->count != other->count && type->kind == TYPE_ARRAY : !are_alike(type, other))
            return true;
    }
    return false;
}

bool has_mixed_shapes(Eval *e, Host *host, const Type *sampled) {
    if (!e->now.gpu || host->has_compared_shapes) return host->has_mixed_shapes;
    host->has_compared_shapes = true;
    Focus outer = e->now;
    e->now = host_focus(outer.env, host->at);
    host->has_mixed_shapes = find_mixture(e, host, sampled);
    e->now = outer;
    return host->has_mixed_shapes;
}

static bool is_replaced_by_unknown(Eval *e, Host *host) {
    const Host *changing = host;
    while (changing && !changing->writes.count) changing = changing->parent;
    if (!changing || (changing->holder && !changing->key)) return false;
    find_options(e, host);
    for (uint32_t i = 0; i < host->options.count; i++)
        if (!is_object(host->options.items[i], OBJECT_ARRAY)) return true;
    return !host->options.count;
}

void fix_length(Eval *e, Host *host, uint32_t length) {
    if (host->type || is_tuple_annotation(e, host->annotation) || !is_replaced_by_unknown(e, host)) return;
    const char *name = host->path ? path_text(e, host->path) : source_text(e, e->now.at);
    warn(e, "keep it that long and annotate it as a tuple, or use a storage buffer",
         "the app replaces `%s`, and the shader is made for its first length, %u", name, length);
    trace_length(e, host, length);
}
