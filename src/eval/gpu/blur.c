// What a GPU type forgets.
//
// A missing value that is stored in an array or a struct becomes zero, and a boolean that shares a variable or a choice
// with a number becomes 0 or 1. Arithmetic and truthiness cannot tell, but a test of the value's kind could, so it is
// refused. The program keeps what has been blurred over all attempts, since a loop may test before it stores.
#include "eval/gpu/gpu.h"

static bool is_blurred(Eval *e, const void *key) {
    return e->now.gpu && map_find(e->program->evidence, key_of(key));
}

static void blur(Eval *e, const void *key) {
    if (!e->now.gpu || is_blurred(e, key)) return;
    map_slot(e->arena, e->program->evidence, key_of(key));
    e->program->has_learnt |= e->program->has_tested_kind;
}

void note_stored(Eval *e, Value value) {
    if (optional_of(e, value)) blur(e, type_of(e, value));
}

void note_join(Eval *e, const Type *a, const Type *b) {
    if (type_is_scalar(a) && type_is_scalar(b) && type_is_bool(a) != type_is_bool(b)) blur(e, &e->program);
}

// Whether it may be another value that has only been moved, and not the result of an operation.
static bool is_passed_on(Value value) {
    if (value.kind != VALUE_GPU) return value.kind == VALUE_PLACE;
    Op op = value.inst->op;
    return op == OP_LOAD || op == OP_EXTRACT || op == OP_RESULT || op == OP_CALL || op == OP_PARAMETER;
}

bool can_test_presence(Eval *e, Value value) {
    if (!e->now.gpu || !is_passed_on(value) || optional_of(e, value)) return true;
    e->program->has_tested_kind = true;
    if (!is_blurred(e, type_of(e, value))) return true;
    fail(e, "store a boolean beside it, or a number that stands for nothing",
         "an array or a struct does not keep whether a value is missing");
    return false;
}

bool can_test_for_boolean(Eval *e, Value value) {
    if (!e->now.gpu || !is_passed_on(value) || type_is_bool(type_of(e, value))) return true;
    e->program->has_tested_kind = true;
    if (!is_blurred(e, &e->program)) return true;
    fail(e, "test it with `!`, or make it a number on every path",
         "whether this is a boolean or a number is known only at run time");
    return false;
}
