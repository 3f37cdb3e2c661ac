// Calls of GPU functions. A function is built once for each set of argument types, static arguments and slot values
// that it reads, so a call stays a call.
//
// Numbers are passed at run time, as the author wrote. Only if that fails, as it does for recursion or for a count to
// unroll, is the function built for those very numbers. A call that passes or returns something that lives only in
// the compiler, such as a closure over the caller's variables, is inlined.
#include "eval/typegpu/typegpu.h"

typedef struct {
    const Type *type; // NULL for a static argument
    Value value;      // of a static argument
    bool is_ref, is_loose;
    Fact widened; // by the body
} Parameter;

struct Instance {
    Instance *next;
    const void *key;
    Value self;
    Parameter *parameters;
    uint32_t count;
    SlotReads reads;
    IrFunction *function;
    Value result; // if it is static
    Diagnostics diagnostics;
    bool is_building, has_failed, must_be_inlined;
    bool returns_literal; // by reference
};

static bool is_same_parameter(const Parameter *a, const Parameter *b) {
    if (a->type != b->type) return false;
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

// A new instance has no function yet.
static Instance *find_instance(Eval *e, const void *function, const Instance *wanted) {
    MapValue *list = map_slot(e->arena, &e->program->instances, hash_of(function, wanted));
    for (Instance *instance = list->pointer; instance; instance = instance->next)
        if (instance->key == function && fits(e, instance, wanted)) return instance;
    Instance *instance = arena_copy(e->arena, wanted, sizeof *wanted);
    instance->key = function;
    instance->next = list->pointer;
    instance->reads.bindings = e->now.slots;
    return list->pointer = instance;
}

static void begin_instance(Eval *e, Gpu *gpu, Instance *instance, Name name, Span span) {
    instance->function = ir_function_new(e->program->module, name.text, span);
    instance->function->keeps_name = name.is_kept;
    instance->is_building = true;
    begin_function(e, gpu, instance->function);
}

static void end_instance(Eval *e, const Gpu *gpu, Instance *instance) {
    instance->is_building = false;
    instance->has_failed = gpu->has_failed;
    instance->diagnostics = gpu->diagnostics;
    instance->reads = gpu->reads;
    instance->function->is_exported = instance->function->keeps_name && !gpu->has_failed && !instance->must_be_inlined;
    reads_hold(e, &instance->reads);
}

static bool is_usable(Eval *e, const Instance *instance) {
    if (instance->is_building) {
        const Atom *name = instance->function->name;
        fail(e, "use a loop, or end the recursion with an argument that is known at build time",
             "`%s` calls itself, and only a run-time value could end that", name ? name->text : "this function");
        return false;
    }
    pass_on_diagnostics(e, &instance->diagnostics);
    return !instance->has_failed;
}

static const Type *pointer_to(Eval *e, const Type *type) {
    return type_pointer(e->types, SPACE_FUNCTION, ACCESS_READ_WRITE, type);
}

static bool is_by_pointer(const Parameter *parameter) {
    return parameter->is_ref || type_is_composite(parameter->type) || parameter->type->kind == TYPE_ATOMIC;
}

static IrInst *add_parameter(Eval *e, const Type *type, const Node *declarator) {
    IrInst *parameter = ir_add_parameter(builder(e), builder(e)->function->body, type);
    if (declarator && declarator->target->kind == NODE_IDENTIFIER) parameter->name = declarator->target->name;
    if (declarator) parameter->span = declarator->span;
    return parameter;
}

static Value *add_plain_parameters(Eval *e, Instance *instance, const Node *declarator) {
    Value *values = arena_array(e->arena, Value, instance->count);
    for (uint32_t i = 0; i < instance->count; i++, declarator = declarator ? declarator->next : NULL) {
        Parameter *parameter = &instance->parameters[i];
        values[i] = parameter->value;
        if (!parameter->type) continue;
        bool is_pointer = is_by_pointer(parameter);
        IrInst *inst = add_parameter(e, is_pointer ? pointer_to(e, parameter->type) : parameter->type, declarator);
        values[i] = pointer_value(parameter->is_ref ? VALUE_REF : is_pointer ? VALUE_PLACE : VALUE_GPU, inst);
        if (parameter->is_loose) map_put(e->arena, &e->now.gpu->loose, inst, &parameter->widened);
    }
    return values;
}

static void return_values(Eval *e, const Type *type, bool by_reference, Coercion coercion) {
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

static bool returns_compiler_value(Eval *e, const Arms *returns) {
    Value value = returns->count == 1 ? returns->items[0].value : UNDEFINED;
    const Type *type = type_of(e, value);
    return belongs_to_gpu(value) && (!type || value.kind == VALUE_REF || type->contents & HOLDS_HANDLE);
}

static void finish_plain(Eval *e, Instance *instance, bool keeps_result) {
    Arms *returns = &e->now.gpu->body->returns;
    builder(e)->function->result = scalar(e, TYPE_VOID);
    instance->result = common_static(returns);
    if ((keeps_result || instance->function->keeps_name) && type_of(e, instance->result)) instance->result = UNSET;
    instance->must_be_inlined = !keeps_result && returns_compiler_value(e, returns);
    if (instance->result.kind != VALUE_UNSET || instance->must_be_inlined) return;
    const Type *type = type_of_arms(e, returns);
    if (!type) return;
    bool by_reference = !keeps_result && arms_hold_identity(e, returns);
    instance->returns_literal =
        by_reference && (type->kind == TYPE_ARRAY || literal_kind(e, type)) && are_loose(e, returns);
    return_values(e, concrete(e, type), by_reference, COERCE_QUIETLY);
}

// What the body learns of its parameters is for the caller to act on.
static bool has_widened(const Instance *instance) {
    for (uint32_t i = 0; i < instance->count; i++)
        if (instance->parameters[i].widened.type) return true;
    return false;
}

static Instance *plain_instance(Eval *e, Closure *closure, const Instance *wanted, bool keeps_result) {
    Instance *instance = find_instance(e, keeps_result ? (const void *)&closure->name : closure, wanted);
    if (instance->function) return instance;
    Gpu gpu;
    begin_instance(e, &gpu, instance, closure->name, closure->node->span);
    do {
        begin_attempt(e, &gpu);
        if (keeps_result) gpu.root = closure->node;
        Value *values = add_plain_parameters(e, instance, closure->node->parameters);
        build_body(e, pointer_value(VALUE_CLOSURE, closure), instance->self, values, instance->count);
        finish_plain(e, instance, keeps_result);
        gpu.has_learnt &= !has_widened(instance);
    } while (end_attempt(e, &gpu));
    end_instance(e, &gpu, instance);
    return instance;
}

// The app's objects and arrays keep what is static about them, unless they are plain data.
static const Type *passed_type(Eval *e, Value value, bool keeps_numbers) {
    if (keeps_numbers && is_primitive(known_scalar(value))) return NULL;
    if (value.kind == VALUE_OBJECT && !value.object->owner && !value.object->constant) return NULL;
    const Type *type = type_of(e, value);
    if (value.kind == VALUE_NUMBER && value.flags & IS_FRACTION) return scalar(e, TYPE_F32);
    if (value.kind == VALUE_HOST && type && (type_is_abstract(type) || !type_scalar_of(type))) return NULL;
    return type ? concrete(e, type) : NULL;
}

static bool describe_call(Eval *e, Instance *wanted, const Value *arguments, bool keeps_numbers) {
    wanted->parameters = arena_array(e->arena, Parameter, wanted->count);
    for (uint32_t i = 0; i < wanted->count; i++) {
        Value value = arguments[i];
        Parameter *parameter = &wanted->parameters[i];
        parameter->type = passed_type(e, value, keeps_numbers);
        if (!parameter->type) parameter->value = value;
        if (!parameter->type && belongs_to_gpu(known_scalar(value))) return false;
        parameter->is_ref = value.kind == VALUE_REF;
        bool can_widen = parameter->type &&
                         (parameter->is_ref || parameter->type->kind == TYPE_ARRAY || literal_kind(e, parameter->type));
        parameter->is_loose = can_widen && is_loose(e, value);
    }
    return !belongs_to_gpu(wanted->self);
}

static IrInst *pass_argument(Eval *e, const Parameter *parameter, Value value) {
    if (!is_by_pointer(parameter)) return coerce(e, value, parameter->type, COERCE_QUIETLY);
    IrInst *pointer = value.kind == VALUE_PLACE || value.kind == VALUE_REF ? value.inst : new_gpu_object(e, value);
    if (pointer && parameter->widened.type && !adopt_type(e, pointer, &parameter->widened))
        fail(e, "start it from a cast", "the callee needs this to be a `%s`", type_name(e, parameter->widened.type));
    return pointer;
}

static Value emit_plain_call(Eval *e, const Instance *instance, const Value *arguments, Fact *result_fact) {
    IrInst **operands = arena_array(e->arena, IrInst *, instance->count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < instance->count; i++)
        if (instance->parameters[i].type &&
            !(operands[count++] = pass_argument(e, &instance->parameters[i], arguments[i])))
            return POISON;
    IrInst *call = ir_call(builder(e), instance->function, operands, count);
    if (instance->result.kind != VALUE_UNSET) return instance->result;
    if (result_fact) map_put(e->arena, &e->now.gpu->loose, call, result_fact);
    return call->type->kind == TYPE_POINTER ? pointer_value(VALUE_PLACE, call) : gpu_value(e, call);
}

// A literal that is passed is given its memory first, which may have widened it.
static void prepare_arguments(Eval *e, Value *arguments, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        bool is_new = is_literal(arguments[i]) || arguments[i].kind == VALUE_GPU;
        if (is_new && type_of(e, arguments[i])) arguments[i] = give_identity(e, arguments[i], NULL);
    }
}

static bool has_known_numbers(const Value *arguments, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (known_scalar(arguments[i]).kind == VALUE_NUMBER || known_scalar(arguments[i]).kind == VALUE_BOOLEAN)
            return true;
    return false;
}

static bool has_literals(const Value *arguments, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (is_literal(arguments[i])) return true;
    return false;
}

static uint32_t taken_count(const Node *function, uint32_t count) {
    uint32_t taken = 0;
    for (const Node *parameter = function->parameters; parameter && taken < count; parameter = parameter->next, taken++)
        if (parameter->target->kind == NODE_SPREAD) return count;
    return taken;
}

Value call_gpu_function(Eval *e, Closure *closure, Value self, Value *given, uint32_t count) {
    count = taken_count(closure->node, count);
    if (closure->env->activation->gpu) return inline_call(e, closure, self, given, count);
    Value *arguments = arena_copy(e->arena, given, count * sizeof *given);
    prepare_arguments(e, arguments, count);
    Instance wanted = {.self = uses_this(e, closure->node) ? self : UNDEFINED, .count = count};
    if (!describe_call(e, &wanted, arguments, false)) return inline_call(e, closure, self, arguments, count);
    Instance *instance = plain_instance(e, closure, &wanted, false);
    if ((instance->has_failed || instance->is_building) && has_known_numbers(arguments, count) &&
        !e->now.gpu->has_failed) {
        describe_call(e, &wanted, arguments, true);
        instance = plain_instance(e, closure, &wanted, false);
    }
    // A literal that comes back and must then widen has to be the caller's own.
    Fact *result_fact = instance->returns_literal ? fact_at(e, e->now.at) : NULL;
    if (instance->must_be_inlined || (result_fact && result_fact->type) ||
        (instance->has_failed && has_literals(given, count) && !is_running(e, closure)))
        return inline_call(e, closure, self, given, count);
    return is_usable(e, instance) ? emit_plain_call(e, instance, arguments, result_fact) : POISON;
}

IrFunction *plain_function(Eval *e, Closure *closure) {
    Instance wanted = {.self = UNDEFINED, .count = list_length(closure->node->parameters)};
    Parameter *parameter = wanted.parameters = arena_array(e->arena, Parameter, wanted.count);
    for (const Node *node = closure->node->parameters; node; node = node->next, parameter++) {
        const Type *type = annotated_type(e, node->annotation, closure->env);
        if (!type) {
            fail_at(e, node, "annotate it, as in `x: number` or `v: d.v3f`, or use `tgpu.fn`",
                    "no call shows the type of this parameter");
            return NULL;
        }
        parameter->type = concrete(e, type);
    }
    Instance *instance = plain_instance(e, closure, &wanted, true);
    return is_usable(e, instance) ? instance->function : NULL;
}

static const Type *result_type(Eval *e, const Entity *function) {
    return function->schema ? function->schema->type : scalar(e, TYPE_VOID);
}

static void build_typed(Eval *e, const Entity *function) {
    Value body = settle(e, function->value);
    const Node *declarator = body.kind == VALUE_CLOSURE ? body.closure->node->parameters : NULL;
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
    if (is_pointer && (pointee(value.inst) == wanted || adopt_type(e, value.inst, &(Fact){wanted, true})))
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
