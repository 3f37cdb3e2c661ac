// Calls of plain `'use gpu'` functions, which take their types from their arguments and see the caller's objects.
//
// Numbers are passed at run time, as the author wrote. Only if that fails, as it does for recursion or for a count to
// unroll, is the function built for those very numbers. A call that passes or returns something that lives only in
// the compiler, such as a closure over the caller's variables, is inlined.
#include "eval/gpu/instance.h"
#include "eval/typegpu/typegpu.h"

typedef struct {
    Eval *e;
    Closure *closure;
    Value self;
    Value *arguments;
    uint32_t count;
} PlainCall;

static bool is_by_pointer(const Parameter *parameter) {
    return parameter->is_ref || type_is_composite(parameter->type) || parameter->type->kind == TYPE_ATOMIC;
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
        if (parameter->is_blurred) values[i].flags = IS_BLURRED;
        if (parameter->is_loose) map_put(e->arena, &e->now.gpu->loose, inst, &parameter->widened);
    }
    return values;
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
    instance->returns_quotient = returns->count == 1 && is_quotient(e, returns->items[0].value);
    instance->returns_optional = may_arms_be_missing(e, returns);
    instance->returns_blurred = are_arms_blurred(e, returns, type);
    return_values(e, concrete(e, type), by_reference, COERCE_QUIETLY);
}

// What the body learns of its parameters is for the caller to act on.
static bool has_widened(const Instance *instance) {
    for (uint32_t i = 0; i < instance->count; i++)
        if (instance->parameters[i].widened.type) return true;
    return false;
}

static void build_plain(Eval *e, Closure *closure, Instance *instance, bool keeps_result) {
    Gpu *gpu = arena_new(e->arena, Gpu); // too large for the stack, in a long chain of calls
    begin_instance(e, gpu, instance, closure->name, closure->node->span);
    do {
        begin_attempt(e, gpu);
        if (keeps_result) gpu->root = closure->node;
        Value *values = add_plain_parameters(e, instance, closure->node->parameters);
        build_body(e, pointer_value(VALUE_CLOSURE, closure), instance->self, values, instance->count);
        finish_plain(e, instance, keeps_result);
        gpu->has_learnt &= !has_widened(instance);
    } while (end_attempt(e, gpu));
    end_instance(e, gpu, instance);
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

// False if only the caller can use the value.
static bool describe_argument(Eval *e, Parameter *parameter, Value value, bool keeps_numbers) {
    const Type *type = passed_type(e, value, keeps_numbers);
    *parameter = (Parameter){type, type ? UNSET : value, value.kind == VALUE_REF};
    parameter->is_blurred = value.flags & IS_BLURRED;
    if (!type) return !belongs_to_gpu(known_scalar(value));
    bool can_widen = parameter->is_ref || type->kind == TYPE_ARRAY || literal_kind(e, type);
    parameter->is_loose = can_widen && is_loose(e, value);
    return true;
}

// NULL if the call must be inlined. Most calls find an instance, so what they look for is not kept.
static OUT_OF_LINE Instance *instance_for(const PlainCall *call, bool keeps_numbers) {
    Eval *e = call->e;
    bool has_self = call->self.kind != VALUE_UNDEFINED && uses_this(e, call->closure->node);
    Instance wanted = {.self = has_self ? call->self : UNDEFINED, .count = call->count};
    Arena *scratch = &e->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    wanted.parameters = arena_take(scratch, size_of_array(wanted.count, sizeof(Parameter)));
    bool can_call = !belongs_to_gpu(wanted.self);
    for (uint32_t i = 0; can_call && i < wanted.count; i++)
        can_call = describe_argument(e, &wanted.parameters[i], call->arguments[i], keeps_numbers);
    Instance *instance = can_call ? find_instance(e, call->closure, &wanted) : NULL;
    arena_rewind(scratch, mark);
    return instance;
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
    if (instance->returns_quotient) note_called_quotient(e, call, result_fact);
    if (instance->returns_literal) map_put(e->arena, &e->now.gpu->loose, call, result_fact);
    Value result = call->type->kind == TYPE_POINTER ? pointer_value(VALUE_PLACE, call) : gpu_value(e, call);
    if (instance->returns_blurred) result.flags = IS_BLURRED;
    return result;
}

// A literal that is passed is given its memory first, which may have widened it.
static OUT_OF_LINE Value *prepare_arguments(Eval *e, const Node *function, const Value *given, uint32_t count) {
    Value *arguments = arena_copy(e->arena, given, count * sizeof *given);
    const Node *parameter = function->parameters;
    for (uint32_t i = 0; i < count; i++, parameter = parameter ? parameter->next : NULL) {
        bool is_named = parameter && parameter->target->kind == NODE_IDENTIFIER;
        if (!is_named || is_only_opened(parameter->target->binding)) pin_if_shared(e, arguments[i]);
        bool is_new = is_literal(arguments[i]) || arguments[i].kind == VALUE_GPU;
        if (is_new && type_of(e, arguments[i])) arguments[i] = give_identity(e, arguments[i], NULL);
    }
    return arguments;
}

static bool has_known_numbers(const Value *arguments, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (is_static_number(known_scalar(arguments[i]))) return true;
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

// Whether an argument is missing is known only to the caller.
static bool may_lack_arguments(Eval *e, const Value *arguments, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (may_be_missing(e, arguments[i])) return true;
    return false;
}

// A failure may be for want of what only the caller knows: the parts of a literal, or that no result is needed.
static bool needs_caller(Eval *e, const Instance *instance, const Value *arguments, uint32_t count) {
    if (instance->has_failed && (has_literals(arguments, count) || ignores_result(e, e->now.at))) return true;
    return instance->has_failed ? expects_missing(e, e->now.at) : instance->returns_optional;
}

static OUT_OF_LINE Value finish_call(const PlainCall *call, const Instance *instance, Value *given) {
    Eval *e = call->e;
    // A literal that comes back and must then widen has to be the caller's own, and so has a quotient that it rounds.
    Fact *result_fact = instance->returns_literal || instance->returns_quotient ? fact_at(e, e->now.at) : NULL;
    if (instance->must_be_inlined || (result_fact && result_fact->type) ||
        (needs_caller(e, instance, given, call->count) && !is_running(e, call->closure)))
        return UNSET;
    return is_usable(e, instance) ? emit_plain_call(e, instance, call->arguments, result_fact) : POISON;
}

static bool needs_numbers(const PlainCall *call, const Instance *instance) {
    return (instance->has_failed || instance->is_building) && !call->e->now.gpu->has_failed &&
           has_known_numbers(call->arguments, call->count);
}

// Long chains of calls pass through here, so the helpers are kept out of its frame.
Value call_gpu_function(Eval *e, Closure *closure, Value self, Value *given, uint32_t count) {
    count = taken_count(closure->node, count);
    bool may_miss_element = is_asked_about(e, e->now.at, false) && !is_running(e, closure);
    if (closure->env->activation->gpu || may_miss_element || may_lack_arguments(e, given, count))
        return inline_call(e, closure, self, given, count);
    PlainCall call = {e, closure, self, prepare_arguments(e, closure->node, given, count), count};
    Instance *instance = instance_for(&call, false);
    if (!instance) return inline_call(e, closure, self, call.arguments, count);
    if (!instance->function) build_plain(e, closure, instance, false);
    if (needs_numbers(&call, instance)) instance = instance_for(&call, true);
    if (!instance->function) build_plain(e, closure, instance, false);
    Value result = finish_call(&call, instance, given);
    return result.kind == VALUE_UNSET ? inline_call(e, closure, self, given, count) : result;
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
    Instance *instance = find_instance(e, &closure->name, &wanted); // apart from those that calls make
    if (!instance->function) build_plain(e, closure, instance, true);
    return is_usable(e, instance) ? instance->function : NULL;
}
