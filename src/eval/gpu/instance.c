// The instances of GPU functions. A function is built once for each set of argument types, static arguments and slot
// values that it reads, so a call stays a call.
#include "eval/gpu/instance.h"
#include "eval/typegpu/typegpu.h"

static bool is_same_parameter(const Parameter *a, const Parameter *b) {
    if (a->type != b->type || a->is_blurred != b->is_blurred) return false;
    return a->type ? a->is_ref == b->is_ref && a->is_loose == b->is_loose : same_value(a->value, b->value);
}

static bool fits(Eval *e, const Instance *instance, const Instance *wanted) {
    if (instance->count != wanted->count || !same_value(instance->self, wanted->self)) return false;
    for (uint32_t i = 0; i < wanted->count; i++)
        if (!is_same_parameter(&instance->parameters[i], &wanted->parameters[i])) return false;
    return instance->is_building ? instance->reads.bindings == e->now.slots : reads_hold(e, &instance->reads);
}

static uint64_t hash_of(const void *function, const Instance *wanted) {
    uint64_t hash = key_of(function);
    for (uint32_t i = 0; i < wanted->count; i++) {
        const Parameter *parameter = &wanted->parameters[i];
        bool is_number = parameter->value.kind == VALUE_NUMBER;
        hash =
            hash_mix(hash, is_number ? hash_bytes(&parameter->value.number, sizeof(double)) : key_of(parameter->type));
    }
    return hash | 1;
}

Instance *find_instance(Eval *e, const void *function, const Instance *wanted) {
    MapValue *list = map_slot(e->arena, &e->program->instances, hash_of(function, wanted));
    for (Instance *instance = list->pointer; instance; instance = instance->next)
        if (instance->key == function && fits(e, instance, wanted)) return instance;
    Instance *instance = arena_copy(e->arena, wanted, sizeof *wanted);
    instance->parameters = arena_copy(e->arena, wanted->parameters, wanted->count * sizeof(Parameter));
    instance->key = function;
    instance->next = list->pointer;
    instance->reads.bindings = e->now.slots;
    return list->pointer = instance;
}

void begin_instance(Eval *e, Gpu *gpu, Instance *instance, Name name, Span span) {
    instance->function = ir_function_new(e->program->module, name.text, span);
    instance->function->keeps_name = name.is_kept;
    instance->is_building = true;
    begin_function(e, gpu, instance->function);
}

void end_instance(Eval *e, const Gpu *gpu, Instance *instance) {
    instance->is_building = false;
    instance->has_failed = gpu->has_failed;
    instance->diagnostics = gpu->diagnostics;
    instance->reads = gpu->reads;
    instance->function->is_exported = instance->function->keeps_name && !gpu->has_failed && !instance->must_be_inlined;
    reads_hold(e, &instance->reads);
}

bool is_usable(Eval *e, const Instance *instance) {
    if (instance->is_building) {
        const Atom *name = instance->function->name;
        fail(e, "use a loop, or end the recursion with an argument that is known at build time",
             "`%s` calls itself, and only a run-time value could end that", name ? name->text : "this function");
        return false;
    }
    pass_on_diagnostics(e, &instance->diagnostics);
    return !instance->has_failed;
}

const Type *pointer_to(Eval *e, const Type *type) {
    return type_pointer(e->types, SPACE_FUNCTION, ACCESS_READ_WRITE, type);
}

IrInst *add_parameter(Eval *e, const Type *type, const Node *declarator) {
    IrInst *parameter = ir_add_parameter(builder(e), builder(e)->function->body, type);
    if (declarator && declarator->target->kind == NODE_IDENTIFIER) parameter->name = declarator->target->name;
    if (declarator) parameter->span = declarator->span;
    return parameter;
}

void return_values(Eval *e, const Type *type, bool by_reference, Coercion coercion) {
    const Arms *returns = &e->now.gpu->body->returns;
    builder(e)->function->result = by_reference ? pointer_to(e, type) : type;
    for (uint32_t i = 0; i < returns->count && type->kind != TYPE_VOID; i++) {
        Value value = returns->items[i].value;
        resume_arm(e, &returns->items[i]);
        if (by_reference && value.kind != VALUE_PLACE && holds_identity(e, value)) {
            IrInst *object = new_gpu_object(e, value);
            value = object ? pointer_value(VALUE_PLACE, object) : POISON;
        }
        if (follows_discard(&returns->items[i])) value = gpu_value(e, ir_zero(builder(e), type));
        if (value.kind == VALUE_UNDEFINED)
            value = fail(e, "return one on every path", "this must return a `%s`", type_name(e, type));
        if (by_reference && value.kind == VALUE_PLACE) widen(e, value.inst, type);
        bool is_reference = by_reference && value.kind == VALUE_PLACE && pointee(value.inst) == type;
        IrInst *operand = is_reference ? value.inst : coerce(e, value, type, coercion);
        if (operand) ir_add_operand(builder(e), returns->items[i].jump, operand);
    }
}
