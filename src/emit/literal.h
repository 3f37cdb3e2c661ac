// The text of numbers, for any language with C's literals. A literal needs at most MOST_LITERAL_LENGTH bytes.
#ifndef EMIT_LITERAL_H
#define EMIT_LITERAL_H

#include "base/number.h"
#include "ir/constant.h"

enum { MOST_LITERAL_LENGTH = 64, MOST_SCALARS = 16 };

// The fewest digits that read back as a float constant's magnitude.
Decimal literal_digits(const Constant *scalar);

// With no sign. It may read as an integer, unless `needs_mark`.
void put_shortest_decimal(Buffer *out, Decimal decimal, bool needs_mark);
uint32_t shortest_decimal_length(Decimal decimal, bool needs_mark);

// With its sign, and a point or an exponent.
void put_float_literal(Buffer *out, const Constant *scalar, bool is_shortest);

// A vector's or a matrix's scalars, column by column. A vector with the same number everywhere has one.
uint32_t list_scalars(Types *types, const Constant *constant, const Constant **scalars);

#endif
