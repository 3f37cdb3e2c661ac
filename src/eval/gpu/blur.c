// What a GPU type forgets.
//
// A boolean that shares a variable or a choice with a number becomes 0 or 1, and is then *blurred*. Arithmetic and
// truthiness cannot tell, but a test of its kind could, so that is refused.
//
// An array, a struct or a buffer keeps neither this mark nor whether a value is missing. After such a store, whatever
// of that type comes out of memory may be the value, and the test is refused for all of it. The program keeps its
// losses over all attempts, since a loop may test before it stores.
#include "eval/gpu/gpu.h"

typedef enum { LOSES_ABSENCE = 1 << 0, LOSES_BOOLEAN = 1 << 1 } Loss;

bool is_blurred_as(Eval *e, Value value, const Type *type) {
    if (!type_is_scalar(type) || type_is_bool(type)) return false;
    return value.flags & IS_BLURRED || type_of(e, value) == scalar(e, TYPE_BOOL);
}

bool are_arms_blurred(Eval *e, const Arms *arms, const Type *type) {
    for (uint32_t i = 0; i < arms->count; i++)
        if (is_blurred_as(e, arms->items[i].value, type)) return true;
    return false;
}

static void note_loss(Eval *e, const Type *type, Loss loss) {
    MapValue *losses = map_slot(e->arena, e->program->losses, key_of(type));
    e->program->has_learnt |= e->program->tested_losses & loss & ~losses->number;
    losses->number |= loss;
}

void note_stored(Eval *e, Value value, const Type *type, bool is_cast) {
    if (!e->now.gpu) return;
    if (!is_cast && is_blurred_as(e, value, type)) note_loss(e, type, LOSES_BOOLEAN);
    if (!may_be_missing(e, value)) return;
    note_loss(e, type, LOSES_ABSENCE);
    warn(e, "store it under a test for that, or give it a default with `??`",
         "this may be `%s`, which is stored as zero", to_string(e, missing_of(e, value))->text);
}

// Whether it may be another value that has only been moved, and not the result of an operation.
static bool is_passed_on(Value value) {
    if (value.kind != VALUE_GPU) return value.kind == VALUE_PLACE;
    Op op = value.inst->op;
    return op == OP_LOAD || op == OP_EXTRACT || op == OP_RESULT || op == OP_CALL || op == OP_PARAMETER;
}

static bool may_have_lost(Eval *e, Value value, Loss loss) {
    if (!e->now.gpu || !is_passed_on(value)) return false;
    e->program->tested_losses |= loss;
    const MapValue *losses = map_find(e->program->losses, key_of(type_of(e, value)));
    return losses && losses->number & loss;
}

bool can_test_kind(Eval *e, Value value) {
    if (!(value.flags & IS_BLURRED) && !may_have_lost(e, value, LOSES_BOOLEAN)) return true;
    fail(e, "test it with `!`, or make it a number on every path",
         "whether this is a boolean or a number is known only at run time");
    return false;
}

bool can_test_presence(Eval *e, Value value) {
    note_test(e, value);
    if (optional_of(e, value) || !may_have_lost(e, value, LOSES_ABSENCE)) return true;
    fail(e, "store a boolean beside it, or a number that stands for nothing",
         "an array or a struct does not keep whether a value is missing");
    return false;
}
