// What a GPU type forgets.
//
// A boolean that shares a variable or a choice with a number becomes 0 or 1, and is then *blurred*. Arithmetic and
// truthiness cannot tell, but a test of its kind could, so that is refused. An array or a struct keeps neither this
// mark nor whether a value is missing, so what would need one is refused where it is stored.
#include "eval/gpu/gpu.h"

bool is_blurred_as(Eval *e, Value value, const Type *type) {
    if (!type_is_scalar(type) || type_is_bool(type)) return false;
    return value.flags & IS_BLURRED || type_of(e, value) == scalar(e, TYPE_BOOL);
}

bool are_arms_blurred(Eval *e, const Arms *arms, const Type *type) {
    for (uint32_t i = 0; i < arms->count; i++)
        if (is_blurred_as(e, arms->items[i].value, type)) return true;
    return false;
}

bool can_test_kind(Eval *e, Value value) {
    if (!(value.flags & IS_BLURRED)) return true;
    fail(e, "test it with `!`, or make it a number on every path",
         "whether this is a boolean or a number is known only at run time");
    return false;
}

bool can_store(Eval *e, Value value, const Type *type, bool is_cast) {
    if (may_be_missing(e, value)) {
        fail(e, "store it under a test for that, or give it a default with `??`",
             "this may be `%s`, and an array, a struct or a buffer does not keep whether a value is missing",
             to_string(e, missing_of(e, value))->text);
        return false;
    }
    if (is_cast || !e->now.gpu || !is_blurred_as(e, value, type)) return true;
    fail(e, "make it a number with `+` or a cast",
         "an array or a struct does not keep whether this is a boolean or a number");
    return false;
}
