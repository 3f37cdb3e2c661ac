// `Math`: exactly on static numbers, and with JavaScript's meaning on the GPU.
#include "base/number.h"
#include "eval/gpu/gpu.h"

#include <math.h>

static double sign(double x) {
    return x > 0 ? 1 : x < 0 ? -1 : x;
}

static double round_half_up(double x) {
    return x - floor(x) >= 0.5 ? ceil(x) : floor(x);
}

static double to_single(double x) {
    return number_round(x, PRECISION_SINGLE);
}

static double leading_zeros(double x) {
    int count = 32;
    for (uint32_t bits = number_to_uint32(x); bits; bits >>= 1) count--;
    return count;
}

static Value with_number(Eval *e, JsOperator op, Value x, double number) {
    return apply_binary(e, op, x, number_value(number));
}

static Value unary(Eval *e, Op op, Value x) {
    return apply_op(e, op, &x, 1);
}

static Value as_float(Eval *e, Op op, Value x) {
    (void)op;
    return gpu_value(e, coerce(e, x, scalar(e, TYPE_F32), COERCE_EXPLICITLY));
}

static bool is_integer(Eval *e, Value x) {
    return x.kind == VALUE_GPU && type_is_integer(type_of(e, x));
}

// WGSL's `round` takes halves to the even side.
static Value gpu_round(Eval *e, Op op, Value x) {
    if (is_integer(e, x)) return x;
    return is_quotient(e, x) ? round_number(e, op, x) : unary(e, OP_FLOOR, with_number(e, JS_ADD, x, 0.5));
}

static Value gpu_abs(Eval *e, Op op, Value x) {
    return unary(e, op, as_signed_difference(e, x));
}

static Value gpu_sign(Eval *e, Op op, Value x) {
    x = as_signed_difference(e, x);
    bool is_unsigned = is_integer(e, x) && x.inst->type->kind == TYPE_U32;
    return is_unsigned ? apply_binary(e, JS_BIT_OR, with_number(e, JS_GREATER, x, 0), number_value(0))
                       : unary(e, op, x);
}

static Value gpu_cbrt(Eval *e, Op op, Value x) {
    x = as_float(e, op, x);
    Value size = apply_op(e, op, (Value[]){unary(e, OP_ABS, x), number_value(1.0 / 3)}, 2);
    return apply_binary(e, JS_MULTIPLY, unary(e, OP_SIGN, x), size);
}

static Value gpu_log10(Eval *e, Op op, Value x) {
    return with_number(e, JS_MULTIPLY, unary(e, op, x), log10(2));
}

static Value gpu_log1p(Eval *e, Op op, Value x) {
    return unary(e, op, with_number(e, JS_ADD, x, 1));
}

static Value gpu_expm1(Eval *e, Op op, Value x) {
    return with_number(e, JS_SUBTRACT, unary(e, op, x), 1);
}

static Value gpu_clz32(Eval *e, Op op, Value x) {
    return with_number(e, JS_BIT_OR, unary(e, op, with_number(e, JS_SHIFT_RIGHT_UNSIGNED, x, 0)), 0);
}

static const struct {
    const char *name;
    double (*exact)(double);
    Value (*on_gpu)(Eval *e, Op op, Value x);
    Op op;
} UNARY[] = {
    {"abs", fabs, gpu_abs, OP_ABS},
    {"sin", sin, unary, OP_SIN},
    {"cos", cos, unary, OP_COS},
    {"tan", tan, unary, OP_TAN},
    {"asin", asin, unary, OP_ASIN},
    {"acos", acos, unary, OP_ACOS},
    {"atan", atan, unary, OP_ATAN},
    {"sinh", sinh, unary, OP_SINH},
    {"cosh", cosh, unary, OP_COSH},
    {"tanh", tanh, unary, OP_TANH},
    {"asinh", asinh, unary, OP_ASINH},
    {"acosh", acosh, unary, OP_ACOSH},
    {"atanh", atanh, unary, OP_ATANH},
    {"exp", exp, unary, OP_EXP},
    {"log", log, unary, OP_LOG},
    {"log2", log2, unary, OP_LOG2},
    {"sqrt", sqrt, unary, OP_SQRT},
    {"floor", floor, round_number, OP_FLOOR},
    {"ceil", ceil, round_number, OP_CEIL},
    {"trunc", trunc, round_number, OP_TRUNC},
    {"round", round_half_up, gpu_round, OP_ROUND},
    {"sign", sign, gpu_sign, OP_SIGN},
    {"cbrt", cbrt, gpu_cbrt, OP_POW},
    {"log10", log10, gpu_log10, OP_LOG2},
    {"log1p", log1p, gpu_log1p, OP_LOG},
    {"expm1", expm1, gpu_expm1, OP_EXP},
    {"fround", to_single, as_float, OP_NONE},
    {"clz32", leading_zeros, gpu_clz32, OP_COUNT_LEADING_ZEROS},
};

static Value host_number(Eval *e, Value cause, bool is_fraction) {
    Value result = derived_host(e, cause);
    result.host->is_number = true;
    if (is_fraction) result.host->type = scalar(e, TYPE_F32);
    return result;
}

// A boolean counts as 0 or 1.
static Value number_argument(Call *call, uint32_t index) {
    Value x = argument(call, index);
    bool is_boolean = x.kind == VALUE_BOOLEAN || (x.kind == VALUE_GPU && x.inst->type->kind == TYPE_BOOL);
    return is_boolean ? apply_unary(call->e, JS_PLUS, x) : x;
}

static Value run_unary(Call *call) {
    Value x = number_argument(call, 0);
    Op op = UNARY[call->variant].op;
    if (is_primitive(x)) return number_value(UNARY[call->variant].exact(to_number(x)));
    if (call->e->now.gpu) return UNARY[call->variant].on_gpu(call->e, op, x);
    bool may_be_whole = op == OP_ABS || op == OP_ROUND || UNARY[call->variant].on_gpu == round_number;
    return host_number(call->e, x, !may_be_whole);
}

static Value power(Call *call) {
    Value base = argument(call, 0);
    return apply_binary(call->e, JS_POWER, base, argument(call, 1));
}

static double on_numbers(Op op, double a, double b) {
    if (op == OP_ATAN2) return atan2(a, b);
    if (op == OP_MULTIPLY) return (int32_t)(number_to_uint32(a) * number_to_uint32(b));
    if (a == b) return !signbit(a) == (op == OP_MAX) ? a : b; // they may be zeros of either sign
    return isnan(a) || isnan(b) ? NAN : op == OP_MIN ? fmin(a, b) : fmax(a, b);
}

static Value combine(Eval *e, Op op, Value a, Value b) {
    if (is_primitive(a) && is_primitive(b)) return number_value(on_numbers(op, to_number(a), to_number(b)));
    if (!e->now.gpu) return host_number(e, a.kind == VALUE_HOST ? a : b, op == OP_ATAN2);
    if (op == OP_MULTIPLY)
        return apply_op(e, op, (Value[]){with_number(e, JS_BIT_OR, a, 0), with_number(e, JS_BIT_OR, b, 0)}, 2);
    double neutral = op == OP_MIN ? INFINITY : -INFINITY;
    if (op != OP_ATAN2 && a.kind == VALUE_NUMBER && a.number == neutral) return b;
    if (op != OP_ATAN2 && b.kind == VALUE_NUMBER && b.number == neutral) return a;
    if (is_zero(a)) b = as_signed_difference(e, b);
    if (is_zero(b)) a = as_signed_difference(e, a);
    return apply_op(e, op, (Value[]){a, b}, 2);
}

static Value binary(Call *call) {
    Value first = number_argument(call, 0);
    return combine(call->e, (Op)call->variant, first, number_argument(call, 1));
}

static Value extreme(Call *call) {
    Value result = number_value(call->variant == OP_MIN ? INFINITY : -INFINITY);
    for (uint32_t i = 0; i < call->count; i++)
        result = combine(call->e, (Op)call->variant, result, number_argument(call, i));
    return result;
}

static Value hypotenuse(Call *call) {
    Eval *e = call->e;
    Value sum = number_value(0);
    for (uint32_t i = 0; i < call->count; i++) {
        Value side = is_gpu(argument(call, i)) ? as_float(e, OP_NONE, argument(call, i)) : argument(call, i);
        Value square = apply_binary(e, JS_MULTIPLY, side, side);
        sum = i ? apply_binary(e, JS_ADD, sum, square) : square;
    }
    if (is_primitive(sum)) return number_value(sqrt(to_number(sum)));
    return e->now.gpu ? unary(e, OP_SQRT, sum) : host_number(e, sum, true);
}

static Value random_number(Call *call) {
    Value result = fail(call->e, "use a generator, such as `randf` from `@typegpu/noise`", "`Math.random` %s",
                        call->e->now.gpu ? "cannot run on the GPU" : "gives a new number each time");
    if (result.kind == VALUE_HOST) result.host->type = scalar(call->e, TYPE_F32);
    return result;
}

static const Native FUNCTIONS[] = {
    {"pow", power, 0, NULL},
    {"min", extreme, OP_MIN, NULL},
    {"max", extreme, OP_MAX, NULL},
    {"atan2", binary, OP_ATAN2, NULL},
    {"imul", binary, OP_MULTIPLY, NULL},
    {"hypot", hypotenuse, 0, NULL},
    {"random", random_number, 0, NULL},
    {0},
};

static Value math_member(Eval *e, const Atom *key) {
    static const struct {
        const char *name;
        double value;
    } CONSTANTS[] = {{"PI", 3.141592653589793},     {"E", 2.718281828459045},       {"LN2", 0.6931471805599453},
                     {"LN10", 2.302585092994046},   {"LOG2E", 1.4426950408889634},  {"LOG10E", 0.4342944819032518},
                     {"SQRT2", 1.4142135623730951}, {"SQRT1_2", 0.7071067811865476}};
    for (size_t i = 0; i < COUNT_OF(CONSTANTS); i++)
        if (atom_is(key, CONSTANTS[i].name)) return number_value(CONSTANTS[i].value);
    for (size_t i = 0; i < COUNT_OF(UNARY); i++)
        if (atom_is(key, UNARY[i].name))
            return pointer_value(VALUE_NATIVE,
                                 arena_copy(e->arena, &(Native){key->text, run_unary, (int)i, NULL}, sizeof(Native)));
    return UNSET;
}

const Namespace MATH = {"Math", FUNCTIONS, math_member, NULL};
