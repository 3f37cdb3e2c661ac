// Folds the ops that see a value as its bits: counts and fields, packing, and `bitcast`.
#include "base/number.h"
#include "ir/folder.h"

// ---- Counts and fields

static int bit_length(uint32_t bits) {
    int length = 0;
    for (; bits; bits >>= 1) length++;
    return length;
}

static int lowest_bit(uint32_t bits) {
    return bit_length(bits & (0 - bits)) - 1;
}

const Constant *fold_count_leading_zeros(const Fold *f, Operands x) {
    return integer(f, 32 - bit_length(bits_of(x[0])));
}

const Constant *fold_count_one_bits(const Fold *f, Operands x) {
    int count = 0;
    for (uint32_t bits = bits_of(x[0]); bits; bits &= bits - 1) count++;
    return integer(f, count);
}

const Constant *fold_count_trailing_zeros(const Fold *f, Operands x) {
    return integer(f, x[0]->is_zero ? 32 : lowest_bit(bits_of(x[0])));
}

const Constant *fold_first_leading_bit(const Fold *f, Operands x) {
    return integer(f, bit_length(x[0]->integer < 0 ? ~bits_of(x[0]) : bits_of(x[0])) - 1);
}

const Constant *fold_first_trailing_bit(const Fold *f, Operands x) {
    return integer(f, lowest_bit(bits_of(x[0])));
}

const Constant *fold_reverse_bits(const Fold *f, Operands x) {
    uint32_t reversed = 0;
    for (int i = 0; i < 32; i++) reversed |= (bits_of(x[0]) >> i & 1) << (31 - i);
    return integer(f, reversed);
}

// The part of a field that lies within 32 bits.
static uint32_t field_width(uint32_t offset, uint32_t count) {
    return offset >= 32 ? 0 : count < 32 - offset ? count : 32 - offset;
}

static int64_t field_of(uint32_t bits, uint32_t offset, uint32_t width, bool is_signed) {
    if (!width) return 0;
    int64_t range = (int64_t)1 << width, field = bits >> offset & (range - 1);
    return is_signed && field >= range / 2 ? field - range : field;
}

const Constant *fold_extract_bits(const Fold *f, Operands x) {
    uint32_t offset = bits_of(x[1]), width = field_width(offset, bits_of(x[2]));
    return integer(f, field_of(bits_of(x[0]), offset, width, f->scalar->kind == TYPE_I32));
}

const Constant *fold_insert_bits(const Fold *f, Operands x) {
    uint32_t offset = bits_of(x[2]), width = field_width(offset, bits_of(x[3]));
    if (!width) return x[0];
    uint32_t mask = UINT32_MAX >> (32 - width) << offset;
    return integer(f, (bits_of(x[0]) & ~mask) | (bits_of(x[1]) << offset & mask));
}

// ---- Packing: two or four fields share 32 bits, the first lowest

static bool is_signed_field(Encoding encoding, const Type *vector) {
    return encoding == AS_SNORM || vector->element->kind == TYPE_I32;
}

static double largest_field(uint32_t width, bool is_signed) {
    return (double)((1u << (width - is_signed)) - 1);
}

const Constant *fold_pack(const Fold *f, const Constant *vector, Encoding encoding) {
    uint32_t width = 32 / vector->type->count, packed = 0;
    bool is_signed = is_signed_field(encoding, vector->type);
    double most = largest_field(width, is_signed);
    for (uint32_t i = 0; i < vector->type->count; i++) {
        double field = constant_to_double(part(f, vector, i));
        if (encoding == AS_HALF && !isfinite(number_round(field, PRECISION_HALF))) return NULL;
        if (encoding == AS_HALF) field = half_bits(field);
        if (encoding == AS_CLAMPED) field = clamped(field, is_signed ? -most - 1 : 0, most);
        if (encoding >= AS_SNORM) field = floor(0.5 + most * clamped(field, -is_signed, 1));
        packed |= (number_to_uint32(field) & ((1u << width) - 1)) << i * width;
    }
    return integer(f, packed);
}

const Constant *fold_unpack(const Fold *f, const Constant *packed, Encoding encoding) {
    uint32_t width = 32 / f->result->count;
    bool is_signed = is_signed_field(encoding, f->result);
    const Constant *parts[4] = {0};
    for (uint32_t i = 0; i < f->result->count; i++) {
        double field = (double)field_of(bits_of(packed), i * width, width, is_signed);
        if (encoding == AS_HALF) field = half_from_bits((uint16_t)field);
        if (encoding >= AS_SNORM) field = clamped(field / largest_field(width, is_signed), -1, 1);
        parts[i] = constant_number(f->types, f->scalar, field);
    }
    return assemble(f->types, f->result, parts);
}

const Constant *fold_packed_dot(const Fold *f, Operands x) {
    bool is_signed = f->scalar->kind == TYPE_I32;
    int64_t sum = 0;
    for (uint32_t offset = 0; offset < 32; offset += 8)
        sum += field_of(bits_of(x[0]), offset, 8, is_signed) * field_of(bits_of(x[1]), offset, 8, is_signed);
    return integer(f, sum);
}

// ---- The same bits as another type

// A zero's sign may be ignored, and Dawn's const-expressions have none.
static uint32_t memory_bits(const Fold *f, const Constant *x) {
    if (f->is_strict && is_real(x) && x->real == 0) return 0;
    if (x->type->kind != TYPE_F32) return x->type->kind == TYPE_F16 ? half_bits(x->real) : bits_of(x);
    float single = (float)x->real;
    uint32_t bits;
    memcpy(&bits, &single, sizeof bits);
    return bits;
}

static const Constant *from_memory_bits(const Fold *f, uint32_t bits) {
    if (f->scalar->kind == TYPE_F16) return real(f, half_from_bits((uint16_t)bits));
    float single;
    memcpy(&single, &bits, sizeof single);
    return f->scalar->kind == TYPE_F32 ? real(f, single) : integer(f, bits);
}

const Constant *fold_bitcast(const Fold *f, Operands x) {
    uint32_t words[4] = {0}, from_size = type_scalar_of(x[0]->type)->size, size = f->scalar->size;
    for (uint32_t i = 0; i < type_width(x[0]->type); i++)
        words[i * from_size / 4] |= memory_bits(f, part(f, x[0], i)) << i * from_size % 4 * 8;
    const Constant *parts[4] = {0};
    for (uint32_t i = 0; i < type_width(f->result); i++)
        parts[i] = from_memory_bits(f, words[i * size / 4] >> i * size % 4 * 8);
    return assemble(f->types, f->result, parts);
}
