// A value seen as a flat list of its scalars.
#ifndef IR_SCALARS_H
#define IR_SCALARS_H

#include "ir/type.h"

// 0 for what holds no data. Stops counting at a million or so, which nothing that counts them can use.
static inline uint32_t type_scalar_count(const Type *type) {
    enum { MOST_SCALARS = 1 << 20 };
    if (!type_is_composite(type)) return type_is_scalar(type);
    uint64_t count = type->kind == TYPE_STRUCT ? 0 : (uint64_t)type->count * type_scalar_count(type->element);
    for (uint32_t i = 0; type->kind == TYPE_STRUCT && i < type->count && count < MOST_SCALARS; i++)
        count += type_scalar_count(type->members[i].type);
    return count < MOST_SCALARS ? (uint32_t)count : MOST_SCALARS;
}

#endif
