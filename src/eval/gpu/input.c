// The app's values inside a shader: host values as inputs, and its constant arrays as tables.
//
// A bare `number` is an f32 unless it meets only integers. What it meets is known only once the whole program has
// been built, so a program whose guess turns out wrong is built again.
#include "eval/trace/trail.h"

enum { LARGEST_UNIFORM_BLOCK = 65536 };

static const Type *number_type(Eval *e, const Host *host, const Type *meets) {
    MapValue *evidence = map_slot(e->arena, e->program->evidence, key_of(host));
    if (meets && type_scalar_of(meets) && !type_is_abstract(meets)) evidence->number |= type_scalar_of(meets)->contents;
    uint64_t integers = evidence->number & (1 << TYPE_I32 | 1 << TYPE_U32);
    if (!integers || evidence->number & (1 << TYPE_F32 | 1 << TYPE_F16)) return scalar(e, TYPE_F32);
    return scalar(e, integers == 1 << TYPE_U32 ? TYPE_U32 : TYPE_I32);
}

static const Type *input_type(Eval *e, Host *host, const Type *meets) {
    const Type *type = host_type(e, host);
    if (!type) type = type_is_scalar(meets) && meets->kind != TYPE_BOOL ? scalar(e, TYPE_ABSTRACT_FLOAT) : meets;
    if (!type_is_abstract(type)) return type;
    return e->now.gpu ? number_type(e, host, meets) : scalar(e, TYPE_F32);
}

static uint64_t name_in(const Path *path, const Atom *name) {
    return hash_mix(key_of(path), name->id) | 1;
}

// Variables of different scopes may have one name, as may the values of one at different moments. The later ones get a
// number.
static const Atom *unique_key(Eval *e, const Path *path) {
    Program *program = e->program;
    const Path *owner = path->parent && !path->is_snapshot ? path->parent : path;
    MapValue *given = map_slot(e->arena, &program->input_names, name_in(owner, path->key));
    while (!given->pointer) {
        unsigned number =
            (unsigned)++map_slot(e->arena, &program->name_counts, name_in(path->parent, path->key))->number;
        const Atom *name = number == 1 ? path->key : atom(e, words(e, "%s_%u", path->key->text, number));
        if (number == 1 || !map_slot(e->arena, &program->name_counts, name_in(path->parent, name))->number++)
            given->pointer = (void *)name;
    }
    return given->pointer;
}

static void add_keys(Eval *e, IrGlobal *global, const Path *path) {
    if (path->parent) add_keys(e, global, path->parent);
    const Atom *key = unique_key(e, path);
    vec_push(e->arena, &global->path, key);
}

static IrGlobal *new_input(Eval *e, Host *host, Space space, const Type *type) {
    IrGlobal *global = ir_global_new(e->program->module, NULL, e->now.at->span, space, ACCESS_READ, type);
    const Path *path = host->path;
    if (!path) path = new_path(e, NULL, atom(e, source_text(e, host->at)));
    add_keys(e, global, path);
    Buffer name = {.arena = e->arena};
    for (uint32_t i = 0; i < global->path.count; i++)
        buffer_format(&name, "%s%s", i ? "." : "", global->path.items[i]->text);
    global->name = intern(e->context, buffer_finish(&name));
    global->assigned_elsewhere = host->assigned_elsewhere;
    if (e->options.marks_locals && type->size <= LARGEST_UNIFORM_BLOCK)
        global->first_value = first_value(e, host_value(host), type);
    return global;
}

static bool has_value(Eval *e, const Host *host) {
    if (!host->is_mistake) return true;
    const char *name = host->path ? path_text(e, host->path) : source_text(e, e->now.at);
    fail_for_host(e, host, "mend what the notes point to", words(e, "`%s` has no value", name));
    return false;
}

static IrInst *load_input(Eval *e, Host *host, const Type *type) {
    trace_use(e, host);
    IrGlobal *global = map_get(&e->program->globals, host);
    if (!global) {
        map_put(e->arena, &e->program->globals, host, global = new_input(e, host, SPACE_HOST, type));
        trace_input(e, global, host);
    }
    if (global->type == type) return ir_load(builder(e), &global->value);
    if (type_is_scalar(type) && type_is_scalar(global->type)) {
        e->program->has_learnt = true;
        return ir_load(builder(e), &global->value);
    }
    fail(e, "annotate it, or cast it in one way", "`%s` is used both as a `%s` and as a `%s`", global->name->text,
         type_name(e, global->type), type_name(e, type));
    return NULL;
}

IrInst *read_host(Eval *e, Host *host, const Type *meets) {
    const Type *type = input_type(e, host, meets);
    if (!e->now.gpu) {
        e->last_host = host;
        return arena_copy(e->arena, &(IrInst){.op = OP_PARAMETER, .type = type}, sizeof(IrInst));
    }
    if (!has_value(e, host)) return NULL;
    if (host->sample.kind == VALUE_ENTITY) {
        fail_expecting(e, host_value(host), "which resource this is", "");
        return NULL;
    }
    if (!type->is_constructible) {
        fail_expecting(e, host_value(host), "this array's length", "");
        return NULL;
    }
    if (type->kind == TYPE_ARRAY) fix_length(e, host, type->count);
    if (type->kind == TYPE_VECTOR && is_mixed_annotation(e, host->annotation, host->annotation_env))
        trace_length(e, host, type->count);
    return load_input(e, host, type);
}

// A size is named after the variable that it came from, not the option that it was put in.
IrInst *host_override(Eval *e, Host *host) {
    const Host *given = host;
    while (host->path && !host->path->is_variable && host->parent && !host->key && host->parent->path)
        host = host->parent;
    has_value(e, host);
    IrGlobal *global = map_get(&e->program->globals, &host->options);
    if (!global) {
        global = new_input(e, host, SPACE_OVERRIDE, scalar(e, TYPE_U32));
        trace_input(e, global, given);
        global->override_id = (int32_t)e->program->override_count++;
        map_put(e->arena, &e->program->globals, &host->options, global);
    }
    return &global->value;
}

IrInst *named_constant(Eval *e, const void *key, Name name, IrInst *value) {
    if (!value || !ir_is_constant(value)) return value;
    IrGlobal *global =
        ir_global_new(e->program->module, name.text, e->now.at->span, SPACE_CONST, ACCESS_READ, value->type);
    global->initial = value->constant;
    global->keeps_name = global->is_exported = name.is_kept;
    map_put(e->arena, &e->program->globals, key, global);
    return &global->value;
}

// When the app writes every element, the array is one input rather than one for each.
static Host *as_one_input(Eval *e, Object *array) {
    for (uint32_t i = 0; i < array->items.count; i++)
        if (read_item(e, array, i).kind != VALUE_HOST) return NULL;
    return array->path ? changing_property(e, array, NULL) : NULL;
}

IrInst *read_table(Eval *e, Object *array) {
    IrGlobal *known = map_get(&e->program->globals, array);
    if (known) return &known->value;
    Value value = object_value(array);
    const Type *type = need_type(e, &value);
    if (!type) return NULL;
    Host *whole = as_one_input(e, array);
    if (whole) {
        whole->type = concrete_as(e, type, TYPE_F32);
        return read_host(e, whole, NULL);
    }
    Name name = {array->path ? array->path->key : atom(e, "table"), false};
    return named_constant(e, array, name, coerce(e, value, concrete(e, type), COERCE_QUIETLY));
}
