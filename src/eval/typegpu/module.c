// The exports of the modules that the compiler knows: `tgpu.*`, `common.*`, the pins of `tercet`, and the hooks.
#include "eval/typegpu/typegpu.h"

static Value maybe_entity(Eval *e, const Entity *entity) {
    return entity ? entity_value(entity) : failure(e);
}

static Value wrap_value(Call *call) {
    Entity *entity = new_entity(call->e, (EntityKind)call->variant);
    entity->value = call->count ? call->arguments[0] : UNDEFINED;
    return entity_value(entity);
}

static Entity *typed_entity(Call *call, EntityKind kind) {
    Schema *schema = need_schema(call->e, argument(call, 0));
    if (!schema) return NULL;
    Entity *entity = new_entity(call->e, kind);
    entity->schema = schema;
    entity->value = call->count > 1 ? call->arguments[1] : UNDEFINED;
    return entity;
}

static Value new_accessor(Call *call) {
    Entity *accessor = typed_entity(call, ENTITY_ACCESSOR);
    if (accessor) accessor->access = (Access)call->variant;
    return maybe_entity(call->e, accessor);
}

static Value new_variable(Call *call) {
    Entity *variable = typed_entity(call, ENTITY_VARIABLE);
    if (variable) variable->space = (Space)call->variant;
    return maybe_entity(call->e, variable);
}

// An array schema without a length takes the value's.
static Value new_constant(Call *call) {
    Eval *e = call->e;
    if (argument(call, 0).kind == VALUE_NATIVE || argument(call, 0).kind == VALUE_CLOSURE) {
        Value length = get_member(e, argument(call, 1), atom(e, "length"));
        call->arguments[0] = call_as_host(e, call->arguments[0], UNDEFINED, &length, 1);
    }
    return maybe_entity(e, typed_entity(call, ENTITY_CONSTANT));
}

static Value new_snippet(Call *call) {
    Schema *schema = need_schema(call->e, argument(call, 1));
    if (!schema) return failure(call->e);
    Value snippet = wrap_value(call);
    snippet.entity->schema = schema;
    return snippet;
}

static Value new_shell(Call *call) {
    Entity *shell = new_entity(call->e, ENTITY_SHELL);
    shell->stage = (Stage)call->variant;
    shell->options = argument(call, 0);
    shell->extra_options = argument(call, 1);
    return entity_value(shell);
}

static Value new_function(Call *call) {
    Eval *e = call->e;
    Value first = static_argument(call, 0);
    if (is_entity(first, ENTITY_FUNCTION)) return first;
    Entity *function = new_entity(e, is_callable(first) ? ENTITY_FUNCTION : ENTITY_SHELL);
    function->value = first;
    if (function->kind == ENTITY_FUNCTION) return entity_value(function);
    Values schemas = {0};
    if (!list_items(e, first, &schemas)) return failure(e);
    for (uint32_t i = 0; i < schemas.count; i++) {
        Schema *schema = need_schema(e, schemas.items[i]);
        if (!schema) return failure(e);
        vec_push(e->arena, &function->parameters, schema);
    }
    function->is_typed = true;
    return is_nullish(argument(call, 1)) || (function->schema = need_schema(e, argument(call, 1)))
               ? entity_value(function)
               : failure(e);
}

static Value new_resolution(Call *call) {
    Entity *resolution = new_entity(call->e, ENTITY_RESOLUTION);
    resolution->value = argument(call, 0);
    resolution->options = argument(call, 1);
    return entity_value(resolution);
}

static Value unroll(Call *call) {
    Value iterable = argument(call, 0);
    iterable.flags |= IS_UNROLLED;
    return iterable;
}

static const Native TGPU_FUNCTIONS[] = {
    {"fn", new_function, 0, NULL},
    {"vertexFn", new_shell, STAGE_VERTEX, NULL},
    {"fragmentFn", new_shell, STAGE_FRAGMENT, NULL},
    {"computeFn", new_shell, STAGE_COMPUTE, NULL},
    {"const", new_constant, 0, NULL},
    {"privateVar", new_variable, SPACE_PRIVATE, NULL},
    {"workgroupVar", new_variable, SPACE_WORKGROUP, NULL},
    {"slot", wrap_value, ENTITY_SLOT, NULL},
    {"lazy", wrap_value, ENTITY_LAZY, NULL},
    {"derived", wrap_value, ENTITY_LAZY, NULL},
    {"comptime", wrap_value, ENTITY_COMPTIME, NULL},
    {"declare", wrap_value, ENTITY_DECLARATION, NULL},
    {"rawCodeSnippet", new_snippet, ENTITY_SNIPPET, NULL},
    {"accessor", new_accessor, ACCESS_READ, NULL},
    {"mutableAccessor", new_accessor, ACCESS_READ_WRITE, NULL},
    {"bindGroupLayout", new_layout, 0, NULL},
    {"vertexLayout", new_vertex_layout, 0, NULL},
    {"init", new_root, 0, NULL},
    {"initFromDevice", new_root, 0, NULL},
    {"resolve", new_resolution, 0, NULL},
    {"resolveWithContext", new_resolution, 0, NULL},
    {"unroll", unroll, 0, NULL},
    {0},
};

static Value tgpu_member(Eval *e, const Atom *key) {
    (void)e;
    return atom_is(key, "~unstable") ? namespace_value(&TGPU) : UNSET;
}

const Namespace TGPU = {"tgpu", TGPU_FUNCTIONS, tgpu_member, NULL};

static Value record(Eval *e, const char *key, Value value, const char *other_key, Value other) {
    Object *object = new_own_object(e, OBJECT_PLAIN);
    set_property(e, object, atom(e, key), value);
    if (other_key) set_property(e, object, atom(e, other_key), other);
    return object_value(object);
}

// Its corners are (-1, -1), (3, -1) and (-1, 3), and its uv runs from the top left of the screen.
static Value common_member(Eval *e, const Atom *key) {
    if (!atom_is(key, "fullScreenTriangle")) return UNSET;
    Entity *function = new_entity(e, ENTITY_FUNCTION);
    function->stage = STAGE_VERTEX;
    function->name.text = key;
    Value inputs = record(e, "vertexIndex", builtin_schema(e, atom(e, "vertexIndex")), NULL, UNSET);
    Value outputs = record(e, "pos", builtin_schema(e, atom(e, "position")), "uv", DATA.member(e, atom(e, "vec2f")));
    function->options = record(e, "in", inputs, "out", outputs);
    function->value = text_value(e, "{ let corner = vec2f(f32(in.vertexIndex & 1), f32(in.vertexIndex >> 1)) * 2;"
                                    "return Out(vec4f(corner * 2 - 1, 0, 1), vec2f(corner.x, 1 - corner.y)); }");
    return entity_value(function);
}

static const Namespace COMMON = {"common", NULL, common_member, NULL};

static Value typegpu_member(Eval *e, const Atom *key) {
    (void)e;
    if (atom_is(key, "tgpu") || atom_is(key, "default")) return namespace_value(&TGPU);
    if (atom_is(key, "d")) return namespace_value(&DATA);
    if (atom_is(key, "std")) return namespace_value(&STD);
    return atom_is(key, "common") ? namespace_value(&COMMON) : UNSET;
}

// On the CPU a pin is its argument.
static Value pin(Call *call) {
    Eval *e = call->e;
    Op op = (Op)call->variant;
    if (!e->now.gpu) return argument(call, 0);
    if (op != OP_PIN_CPU && !e->program->is_render_fn)
        return fail(e, "remove it: here the entry function says which stage this is",
                    "this pin works only in a `renderFn`");
    e->program->has_cpu_pins |= op == OP_PIN_CPU;
    IrInst *value = to_gpu(e, argument(call, 0));
    return gpu_value(e, value ? ir_emit(builder(e), op, value->type, &value, 1) : NULL);
}

bool is_cpu_pin(Value callee) {
    return callee.kind == VALUE_NATIVE && callee.native->run == pin && callee.native->variant == OP_PIN_CPU;
}

static const Native TERCET_FUNCTIONS[] = {
    {"renderFn", new_shell, STAGE_RENDER, NULL}, {"cpu", pin, OP_PIN_CPU, NULL},
    {"vertex", pin, OP_PIN_VERTEX, NULL},        {"flat", pin, OP_PIN_FLAT, NULL},
    {"fragment", pin, OP_PIN_FRAGMENT, NULL},    {0},
};

static const Native HOOKS[] = {
    {"useRoot", new_root, 0, NULL},
    {"useBuffer", new_buffer, USAGE_NONE, NULL},
    {"useUniform", new_buffer, USAGE_UNIFORM, NULL},
    {"useMirroredUniform", new_buffer, USAGE_UNIFORM, NULL},
    {"useReadonly", new_buffer, USAGE_READONLY, NULL},
    {"useMutable", new_buffer, USAGE_MUTABLE, NULL},
    {0},
};

Value native_module(const Atom *specifier) {
    static const Namespace TYPEGPU = {"typegpu", GUARDS, typegpu_member, NULL};
    static const Namespace TERCET = {"tercet", TERCET_FUNCTIONS, NULL, NULL};
    static const Namespace REACT = {"@typegpu/react", HOOKS, NULL, NULL};
    static const struct {
        const char *specifier;
        const Namespace *namespace;
    } MODULES[] = {{"typegpu", &TYPEGPU},       {"typegpu/data", &DATA}, {"typegpu/std", &STD},
                   {"typegpu/common", &COMMON}, {"tercet", &TERCET},     {"@typegpu/react", &REACT}};
    for (size_t i = 0; i < COUNT_OF(MODULES); i++)
        if (atom_is(specifier, MODULES[i].specifier)) return namespace_value(MODULES[i].namespace);
    return UNSET;
}
