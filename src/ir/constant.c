#include "ir/constant.h"

#include "base/number.h"

#include <math.h>

static Constant *new_constant(Types *types, const Type *type, bool is_zero) {
    Constant *constant = arena_new(&types->context->arena, Constant);
    constant->value.op = OP_CONSTANT;
    constant->value.type = constant->type = type;
    constant->value.constant = constant;
    constant->is_zero = is_zero;
    return constant;
}

static bool has_parts(const Constant *constant, const Constant *const *parts) {
    if (!parts || constant->is_zero) return !parts && constant->is_zero;
    return !memcmp((const void *)constant->parts, (const void *)parts, constant->type->count * sizeof *parts);
}

// A scalar has only `bits`. A composite has its `parts` and their hash, or neither when it is zero.
static const Constant *interned(Types *types, const Type *type, uint64_t bits, const Constant *const *parts) {
    Arena *arena = &types->context->arena;
    for (uint64_t key = hash_mix(hash_mix(0, type->id), bits) | 1;; key += 2) {
        MapValue *slot = types_slot(types, constants, key);
        Constant *constant = slot->pointer;
        if (!constant) {
            slot->pointer = constant = new_constant(types, type, !bits && !parts);
            constant->integer = (int64_t)bits;
            if (parts) constant->parts = arena_copy(arena, (const void *)parts, type->count * sizeof *parts);
            return constant;
        }
        if (constant->type != type) continue;
        if (type_is_scalar(type) ? constant->integer == (int64_t)bits : has_parts(constant, parts)) return constant;
    }
}

const Constant *constant_bool(Types *types, bool value) {
    return interned(types, type_scalar(types, TYPE_BOOL), value, NULL);
}

const Constant *constant_integer(Types *types, const Type *scalar, int64_t value) {
    if (scalar->kind == TYPE_BOOL) value = value != 0;
    if (scalar->kind == TYPE_I32) value = (int32_t)(uint32_t)value;
    if (scalar->kind == TYPE_U32) value = (uint32_t)value;
    return interned(types, scalar, (uint64_t)value, NULL);
}

const Constant *constant_real(Types *types, const Type *scalar, double value) {
    if (scalar->kind != TYPE_ABSTRACT_FLOAT)
        value = number_round(value, scalar->kind == TYPE_F16 ? PRECISION_HALF : PRECISION_SINGLE);
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return isfinite(value) ? interned(types, scalar, bits, NULL) : NULL;
}

const Constant *constant_zero(Types *types, const Type *type) {
    return interned(types, type, 0, NULL);
}

const Constant *constant_composite(Types *types, const Type *type, const Constant *const *parts) {
    bool is_zero = true;
    uint64_t hash = 0;
    for (uint32_t i = 0; i < type->count; i++) {
        is_zero &= parts[i]->is_zero;
        hash = hash_mix(hash, key_of(parts[i]));
    }
    return is_zero ? constant_zero(types, type) : interned(types, type, hash, parts);
}

const Constant *constant_part(Types *types, const Constant *composite, uint32_t index) {
    return composite->is_zero ? constant_zero(types, type_part(composite->type, index)) : composite->parts[index];
}

const Constant *constant_splat(Types *types, const Constant *vector) {
    for (uint32_t i = 1; !vector->is_zero && i < vector->type->count; i++)
        if (vector->parts[i] != vector->parts[0]) return NULL;
    return constant_part(types, vector, 0);
}

static const Constant *scalar_number(Types *types, const Type *scalar, double value) {
    if (type_is_float(scalar)) return constant_real(types, scalar, value);
    if (!isfinite(value)) return NULL;
    if (scalar->kind == TYPE_BOOL) return constant_bool(types, value != 0);
    double least = scalar->kind == TYPE_U32 ? 0 : scalar->kind == TYPE_I32 ? INT32_MIN : -0x1p63;
    double most = scalar->kind == TYPE_U32 ? UINT32_MAX : scalar->kind == TYPE_I32 ? INT32_MAX : 0x1p63 - 1024;
    return constant_integer(types, scalar, (int64_t)(value < least ? least : value > most ? most : value));
}

const Constant *constant_number(Types *types, const Type *type, double value) {
    if (type->kind != TYPE_VECTOR) return scalar_number(types, type, value);
    const Constant *part = scalar_number(types, type->element, value);
    return part ? constant_composite(types, type, (const Constant *[]){part, part, part, part}) : NULL;
}

double constant_to_double(const Constant *scalar) {
    return type_is_float(scalar->type) ? scalar->real : (double)scalar->integer;
}
