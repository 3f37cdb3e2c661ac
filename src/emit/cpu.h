// The CPU section as statements that C and JavaScript spell alike.
//
// All values live in one array of 32-bit words, seen as `f` (f32), `n` (i32) and `u` (u32, and booleans as 0 or 1).
// Storing into it rounds and wraps as the GPU does, and nothing is allocated. The uniform block is its first words.
// Every other value is its scalars in order, with no padding:
//
//     f[20] = cos(f[16]);
//
// The host language declares the three views, fills in the inputs, and defines those of these that the text calls:
//   - C's maths functions on doubles, and abs, min, max and sign;
//   - copy(to, from, count) and clear(to, count), of words;
//   - imul, idiv, irem, ushr, as WGSL's `*`, `/`, `%` and `>>` of u32; frem, as its `%` of floats;
//   - nearest (ties to even), saturated(x, low, high) (NaN is 0), half (rounds to f16), toHalf and fromHalf (its bits);
//   - clz32, ctz, popcount, reverseBits, signedField and field(x, offset, count), withField(x, part, offset, count);
//   - exponent(x), of `frexp`.
#ifndef EMIT_CPU_H
#define EMIT_CPU_H

#include "ir/ir.h"

typedef struct {
    const char *counter;       // declares an integer
    const char *before_labels; // these three take a label's number: before and after a block, and a jump to its end
    const char *after_labels;
    const char *jump;
    const char *whole_float;   // follows a float literal that has no point
    bool names_values;         // in comments
    const char *unsigned_mark; // follows a literal of a u32
} CpuLanguage;

typedef struct {
    const IrGlobal *global;
    uint32_t word; // where its scalars go
} CpuInput;

typedef struct {
    Str body; // indented by one level of two spaces
    uint32_t words;
    Vec(CpuInput) inputs;
} CpuCode;

// The module must have a CPU section.
CpuCode emit_cpu_section(const IrModule *module, const CpuLanguage *language);

// Whether the text calls a function of that name.
bool cpu_code_calls(Str text, const char *name);

// 'f', 'n' or 'u', for a scalar, a vector or a matrix.
char cpu_view(const Type *type);

#endif
