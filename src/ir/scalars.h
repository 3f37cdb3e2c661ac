// A value seen as a flat list of its scalars.
#ifndef IR_SCALARS_H
#define IR_SCALARS_H

#include "ir/type.h"

enum { TOO_MANY_SCALARS = 1 << 20 };

// 0 for what holds no data. Stops counting at TOO_MANY_SCALARS.
static inline uint32_t type_scalar_count(const Type *type) {
    if (!type_is_composite(type)) return type_is_scalar(type);
    uint64_t count = type->kind == TYPE_STRUCT ? 0 : (uint64_t)type->count * type_scalar_count(type->element);
    for (uint32_t i = 0; type->kind == TYPE_STRUCT && i < type->count && count < TOO_MANY_SCALARS; i++)
        count += type_scalar_count(type->members[i].type);
    return count < TOO_MANY_SCALARS ? (uint32_t)count : TOO_MANY_SCALARS;
}

#endif
