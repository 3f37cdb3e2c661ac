// Folds the ops that put a composite together, take a part of one, or convert it part by part.
#include "ir/folder.h"

// The longest array that WGSL promises to construct.
enum { MOST_ELEMENTS = 2047 };

const Constant *fold_construct(const Fold *f, Operands x) {
    const Type *type = f->result;
    if (!f->count) return constant_zero(f->types, type);
    if (type_is_scalar(type) || f->count == type->count) return assemble(f->types, type, x);
    const Constant *parts[4] = {x[0], x[0], x[0], x[0]}, **next = parts;
    if (type->kind == TYPE_MATRIX) {
        for (uint32_t i = 0; f->count > 1 && i < f->count; i += type->element->count)
            *next++ = assemble(f->types, type->element, x + i);
    } else {
        for (uint32_t i = 0; i < f->count; i++)
            for (uint32_t k = 0; k < type_width(x[i]->type); k++) *next++ = part(f, x[i], k);
    }
    return x[0]->type == type ? x[0] : assemble(f->types, type, parts);
}

const Constant *fold_extract(const Fold *f, Operands x) {
    return constant_is_in_bounds(x[0]->type, x[1]) ? part(f, x[0], bits_of(x[1])) : NULL;
}

const Constant *fold_insert(const Fold *f, Operands x) {
    if (!constant_is_in_bounds(f->result, x[1]) || f->result->count > MOST_ELEMENTS) return NULL;
    Arena *scratch = &f->types->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    const Constant **parts = arena_array(scratch, const Constant *, f->result->count);
    for (uint32_t i = 0; i < f->result->count; i++) parts[i] = i == bits_of(x[1]) ? x[2] : part(f, x[0], i);
    const Constant *result = assemble(f->types, f->result, parts);
    arena_rewind(scratch, mark);
    return result;
}

const Constant *fold_swizzle(const Fold *f, Operands x) {
    const Constant *parts[4] = {0};
    for (uint32_t i = 0; i < type_width(f->result); i++) parts[i] = part(f, x[0], f->index >> 2 * i & 3);
    return assemble(f->types, f->result, parts);
}

// A float that is too large becomes the largest integer that its own type can also hold.
static double largest_convertible(const Type *from, const Type *to) {
    if (from->kind != TYPE_F32) return INFINITY;
    return to->kind == TYPE_I32 ? 0x1p31 - 128 : 0x1p32 - 256;
}

static const Constant *converted_scalar(const Fold *f, const Constant *x, const Type *to) {
    if (type_is_float(to)) return constant_real(f->types, to, constant_to_double(x));
    if (to->kind == TYPE_BOOL) return constant_bool(f->types, constant_to_double(x) != 0);
    if (is_real(x)) return constant_number(f->types, to, fmin(x->real, largest_convertible(x->type, to)));
    const Constant *result = constant_integer(f->types, to, x->integer);
    return f->is_strict && type_is_abstract(x->type) && result->integer != x->integer ? NULL : result;
}

static const Constant *converted(const Fold *f, const Constant *x, const Type *to);

static const Constant *converted_parts(const Fold *f, const Constant *x, const Type *to) {
    Arena *scratch = &f->types->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    const Constant **parts = arena_array(scratch, const Constant *, to->count);
    for (uint32_t i = 0; i < to->count && (!i || parts[i - 1]); i++)
        parts[i] = converted(f, part(f, x, i), type_part(to, i));
    const Constant *result = assemble(f->types, to, parts);
    arena_rewind(scratch, mark);
    return result;
}

// An abstract table is made concrete at each use, and its rows may be one constant many times over.
static const Constant *converted_array(const Fold *f, const Constant *x, const Type *to) {
    Arena *arena = &f->types->context->arena;
    uint64_t key = hash_mix(hash_mix(to->id, f->is_strict), key_of(x)) | 1;
    const Constant *const *known = map_slot(arena, &f->types->conversions, key)->pointer;
    if (known && known[0] == x && known[1]->type == to) return known[1];
    const Constant *pair[] = {x, converted_parts(f, x, to)};
    if (pair[1]) map_slot(arena, &f->types->conversions, key)->pointer = arena_copy(arena, pair, sizeof pair);
    return pair[1];
}

static const Constant *converted(const Fold *f, const Constant *x, const Type *to) {
    if (x->is_zero) return constant_zero(f->types, to);
    if (type_is_scalar(to)) return converted_scalar(f, x, to);
    return to->kind == TYPE_ARRAY ? converted_array(f, x, to) : converted_parts(f, x, to);
}

const Constant *fold_convert(const Fold *f, Operands x) {
    return converted(f, x[0], f->result);
}
