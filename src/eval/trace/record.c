// Records a program's trail.
//
// Only GPU code, `lazy` and `comptime` leave one, since they are what TypeGPU runs when a pipeline is first used. What
// they make themselves follows from what they read, so it needs no route.
#include "eval/trace/trail.h"

enum { MOST_CHECKED_ITEMS = 16 };

static uint64_t hash_of_step(const Route *step) {
    const void *parts[] = {step->from, step->key, step->site, step->binding, step->slot};
    uint64_t hash = step->kind;
    for (size_t i = 0; i < COUNT_OF(parts); i++) hash = hash_mix(hash, key_of(parts[i]));
    return hash | 1;
}

const Route *intern_route(Eval *e, Route route) {
    MapValue *known = map_slot(e->arena, &e->routes, hash_of_step(&route));
    if (!known->pointer) known->pointer = arena_copy(e->arena, &route, sizeof route);
    return known->pointer;
}

const Atom *js_literal(Eval *e, Value primitive) {
    if (primitive.kind != VALUE_STRING) return to_string(e, primitive);
    Buffer text = {.arena = e->arena};
    buffer_quoted(&text, atom_str(primitive.string));
    return intern(e->context, buffer_finish(&text));
}

static void add_read(Eval *e, const void *source, Route step, Value value) {
    Trail *trail = e->program->trail;
    uint64_t hash =
        hash_mix(hash_mix(hash_of_step(&step), key_of(source)), is_primitive(value) ? 0 : key_of(value.pointer));
    if (map_slot(e->arena, &trail->seen, hash | 1)->number++) return;
    Reads *reads = map_get(&trail->reads, source);
    if (!reads) map_put(e->arena, &trail->reads, source, reads = arena_new(e->arena, Reads));
    vec_push(e->arena, reads, (Read){step, value});
}

static bool belongs_to_app(Value value) {
    if (value.kind == VALUE_NATIVE || value.kind == VALUE_NAMESPACE || is_literal(value)) return false;
    return is_static(value) || value.kind == VALUE_HOST;
}

// The plugin gives a function its record by wrapping it, which a plain method does not allow.
static bool can_have_record(const Node *function) {
    const Node *parent = function->parent;
    if (parent->kind != NODE_PROPERTY || !(parent->flags & FLAG_METHOD)) return true;
    return function->flags & FLAG_USE_GPU && !(parent->flags & FLAG_GETTER);
}

// Every function between the read and the variable can name it, and the app may hold any one of them.
void trace_variable(Eval *e, const Binding *binding, const Atom *global, Value value) {
    if (!trail_of(e) || !belongs_to_app(value)) return;
    for (const Env *env = e->now.env; env && (!binding || env->scope != binding->scope); env = env->parent) {
        const Closure *closure = env->activation->closure;
        if (!closure || closure->node != env->scope->node) continue;
        if (!binding && !global && !(closure->node->flags & FLAG_ARROW)) return;
        if (can_have_record(closure->node))
            add_read(e, closure,
                     (Route){.kind = STEP_CAPTURE, .key = global, .site = closure->node, .binding = binding}, value);
    }
}

// A getter that gives `layout.$.entry` leads to that entry's global.
static Value entry_under(Value value) {
    if (!is_gpu(value)) return value;
    const IrInst *inst = value.inst;
    while (inst->op == OP_LOAD || inst->op == OP_OBJECT) inst = inst->operands[0];
    return inst->op == OP_GLOBAL ? pointer_value(VALUE_GPU, inst) : UNSET;
}

static bool is_app_holder(Value base, const Atom *key) {
    if (base.kind == VALUE_HOST || is_entity(base, ENTITY_ENTRIES)) return true;
    if (base.kind != VALUE_OBJECT || base.object->owner || base.object->kind == OBJECT_VECTOR) return false;
    return base.object->maker || !atom_is(key, "stepMode"); // which TypeGPU's attributes do not really have
}

void trace_member(Eval *e, Value base, const Atom *key, Value value) {
    if (!trail_of(e)) return;
    if (base.kind != VALUE_HOST) value = entry_under(value);
    bool is_entry = value.kind == VALUE_GPU && base.kind != VALUE_HOST;
    if (!belongs_to_app(value) && !is_entry) return;
    if (is_app_holder(base, key) || (base.kind == VALUE_CLOSURE && base.closure->statics)) {
        if (!atom_is(key, "$")) add_read(e, base.pointer, (Route){.kind = STEP_PROPERTY, .key = key}, value);
    } else if (base.kind == VALUE_ENTITY && !atom_is(key, "$") && !atom_is(key, "value") && !is_entry) {
        const Atom *field = atom(e, text_format(e->arena, ".%s", key->text));
        add_read(e, base.pointer, (Route){.kind = STEP_FIELD, .key = field, .site = shell_site(base.entity)}, value);
    }
}

// The start of a long table stands for all of it.
void trace_item(Eval *e, Value array, uint32_t index, Value value) {
    if (!trail_of(e) || array.object->owner) return;
    bool is_data = is_primitive(value) || is_object(value, OBJECT_VECTOR);
    bool is_constant = is_data && (is_primitive(value) || !changing_property(e, value.object, NULL));
    if (index < MOST_CHECKED_ITEMS || !is_constant) trace_member(e, array, index_key(e, index), value);
}

const Diagnostic *new_objection(Eval *e, Span span, const char *message) {
    return arena_copy(e->arena, &(Diagnostic){.span = span, .message = message}, sizeof(Diagnostic));
}

void trace_objection(Eval *e, const char *message) {
    Trace *trace = current_trace(e);
    if (trace && !trace->objection) trace->objection = new_objection(e, e->now.at->span, message);
}

void trace_slot(Eval *e, const Entity *slot, bool is_bound) {
    Trail *trail = trail_of(e);
    if (!trail || slot == e->stage_slot) return;
    map_put(e->arena, &trail->read_slots, slot, slot);
    if (!is_bound && !trail->default_read) trail->default_read = e->now.at;
}

void trace_choice(Eval *e, const Host *host, Value chosen) {
    if (!current_trace(e)) return;
    Check check = {.kind = chosen.kind == VALUE_STRING ? CHECK_KEY : CHECK_TRUTH, .text = js_literal(e, chosen)};
    map_put(e->arena, &e->program->trail->choices, host, arena_copy(e->arena, &check, sizeof check));
}

void trace_extension(Eval *e, const Atom *name, bool is_enabled) {
    if (!current_trace(e)) return;
    const Route *route = intern_route(e, (Route){.kind = STEP_EXTENSIONS, .key = name});
    Check check = {route, CHECK_TRUTH, .text = js_literal(e, boolean_value(is_enabled))};
    vec_push(e->arena, &e->program->trail->extensions, check);
}

void trace_input(Eval *e, const IrGlobal *global, const Host *host) {
    if (current_trace(e)) vec_push(e->arena, &e->program->trail->inputs, (HostInput){global, host});
}

void trace_length(Eval *e, const Host *array, uint32_t length) {
    if (current_trace(e)) vec_push(e->arena, &e->program->trail->lengths, (FixedLength){array, length});
}

void trace_use(Eval *e, const Host *host) {
    if (current_trace(e)) map_slot(e->arena, &e->program->trail->uncast, key_of(host))->number++;
}

void trace_cast(Eval *e, const Host *host) {
    if (current_trace(e)) map_slot(e->arena, &e->program->trail->uncast, key_of(host))->number--;
}

void trace_guard(Eval *e, const Entity *size_uniform, uint32_t dimensions) {
    if (!current_trace(e)) return;
    e->program->trail->size_uniform = size_uniform;
    current_trace(e)->dimensions = dimensions;
}

// ---- Settings. They are read as host code, so that they make no variants.

static Value option(Eval *e, Value options, const char *key) {
    Focus outer = step_aside(e);
    Value value = get_field(e, force(e, options), key);
    e->now = outer;
    return value;
}

// The nearest setting comes first.
static void take_setting(Eval *e, Value options) {
    Trace *trace = current_trace(e);
    Value minify = option(e, options, "unstable_minify");
    if (is_nullish(minify)) minify = option(e, options, "minify");
    if (trace->minify != SETTING_NONE || is_nullish(minify)) return;
    trace->minify = !is_static(minify) ? SETTING_UNKNOWN : is_truthy(minify) ? SETTING_ON : SETTING_OFF;
}

static void take_bindings(Eval *e, const SlotBinding *bindings) {
    Trail *trail = e->program->trail;
    if (!trail->has_bindings) trail->bindings = bindings;
    trail->has_bindings = true;
}

void trace_root(Eval *e, Value receiver, Value options, const SlotBinding *bindings) {
    if (!current_trace(e)) return;
    take_bindings(e, bindings);
    take_setting(e, options);
    if (receiver.kind == VALUE_HOST) e->program->trail->unknown_root = receiver.host;
    if (receiver.kind != VALUE_HOST && receiver.kind != VALUE_UNDEFINED)
        trace_objection(e, "this root is not TypeGPU's own");
}

void trace_resolution(Eval *e, Value options, const SlotBinding *bindings) {
    if (!current_trace(e)) return;
    take_bindings(e, bindings);
    take_setting(e, options);
    Value names = option(e, options, "names");
    if (!is_primitive(names) || !is_nullish(option(e, options, "unstable_shaderGenerator")))
        trace_objection(e, "this call may share a namespace, or have a generator of its own");
}
