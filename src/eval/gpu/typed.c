// Calls of `tgpu.fn` functions, whose schemas fix their types. Arguments are copies, unless a schema says pointer.
#include "eval/gpu/instance.h"
#include "eval/typegpu/typegpu.h"

static const Type *result_type(Eval *e, const Entity *function) {
    return function->schema ? function->schema->type : scalar(e, TYPE_VOID);
}

static void build_typed(Eval *e, const Entity *function) {
    Value body = settle(e, function->value);
    const Node *declarator = parameters_of(body);
    Value *values = arena_array(e->arena, Value, function->parameters.count);
    for (uint32_t i = 0; i < function->parameters.count; i++, declarator = declarator ? declarator->next : NULL) {
        const Type *type = function->parameters.items[i]->type;
        values[i] =
            pointer_value(type->kind == TYPE_POINTER ? VALUE_REF : VALUE_GPU, add_parameter(e, type, declarator));
        if (type_is_composite(type)) values[i].flags = IS_CAST;
    }
    if (body.kind == VALUE_CLOSURE && e->now.gpu->caller && !e->now.gpu->caller->caller)
        e->now.gpu->root = body.closure->node;
    build_body(e, body, UNDEFINED, values, function->parameters.count);
    return_values(e, result_type(e, function), false, COERCE_IMPLICITLY);
}

static void adopt_function(Instance *instance, IrFunction *read) {
    if (!read) return;
    if (instance->function->name) read->name = instance->function->name;
    read->keeps_name = instance->function->keeps_name;
    instance->function = read;
}

IrFunction *typed_function(Eval *e, Entity *function) {
    const SlotBinding *outer = e->now.slots;
    e->now.slots = bind_slots(e, function->bindings, outer);
    Instance *instance = find_instance(e, function->base ? function->base : function, &(Instance){.self = UNDEFINED});
    if (!instance->function) {
        Gpu gpu;
        begin_instance(e, &gpu, instance, function->name, function->site->span);
        do {
            begin_attempt(e, &gpu);
            if (has_wgsl_body(e, function))
                adopt_function(instance, read_wgsl_function(e, function));
            else
                build_typed(e, function);
        } while (end_attempt(e, &gpu));
        end_instance(e, &gpu, instance);
        map_put(e->arena, &e->program->fixed_signatures, instance->function, function);
    }
    e->now.slots = outer;
    return is_usable(e, instance) ? instance->function : NULL;
}

static IrInst *pass_pointer(Eval *e, Value value, const Type *wanted) {
    if (value.kind == VALUE_GPU || is_literal(value)) value = give_identity(e, value, NULL);
    bool is_pointer = value.kind == VALUE_REF || value.kind == VALUE_PLACE;
    if (is_pointer &&
        (pointee(value.inst) == wanted || adopt_type(e, value.inst, &(Fact){.type = wanted, .is_exact = true})))
        return value.inst;
    if (value.kind != VALUE_ERROR)
        fail(e, "pass `d.ref(…)` of a variable of that type", "a pointer to a `%s` is needed here, but this is %s",
             type_name(e, wanted), describe(e, value));
    return NULL;
}

Value call_typed_function(Eval *e, Entity *function, const Value *arguments, uint32_t count) {
    uint32_t wanted = function->parameters.count;
    if (count < wanted)
        return fail(e, "pass one for each schema", "this function takes %u arguments, but is given %u", wanted, count);
    IrFunction *callee = typed_function(e, function);
    IrInst **operands = arena_array(e->arena, IrInst *, wanted);
    for (uint32_t i = 0; i < wanted; i++) {
        const Type *type = function->parameters.items[i]->type;
        bool is_pointer = type->kind == TYPE_POINTER;
        operands[i] = is_pointer ? pass_pointer(e, arguments[i], type->element)
                                 : coerce(e, arguments[i], type, COERCE_IMPLICITLY);
        if (!operands[i]) return POISON;
    }
    Value result = gpu_value(e, callee ? ir_call(builder(e), callee, operands, wanted) : NULL);
    if (result.kind == VALUE_GPU && type_is_composite(result.inst->type)) result.flags = IS_CAST;
    return result;
}
