// Gives a name to each constant that is repeated often enough to pay for it, or, in readable code, is indexed.
//
// The declaration spells only as much of the type as a `let` would need, so the name can stand wherever that literal
// could. Composites are decided first, since their scalars are written once if they have a name.
#include "emit/wgsl.h"

#include "ir/size.h"

// A short literal compresses better than a name and its declaration, unless it is very common.
enum { LONG_LITERAL = 12, LEAST_GAIN_OF_SHORT = 64 };

typedef struct {
    Wgsl *e;
    Map counts;
    Vec(const Constant *) found;
} Census;

// Half of all constants are indices, which no name is shorter than.
static bool is_one_digit(const Constant *constant) {
    return (constant->type->kind == TYPE_I32 || constant->type->kind == TYPE_U32) && (uint64_t)constant->integer < 10;
}

static void count(Census *c, const Constant *constant, uint64_t times) {
    if (is_one_digit(constant)) return;
    MapValue *known = map_slot(c->e->arena, &c->counts, key_of(constant));
    if (!known->number) vec_push(c->e->arena, &c->found, constant);
    known->number += times;
}

static uint32_t scalar_length(const Constant *scalar) {
    double value = constant_to_double(scalar);
    if (scalar->type->kind == TYPE_BOOL) return 1;
    Decimal digits =
        type_is_float(scalar->type) ? literal_digits(scalar) : (Decimal){(uint64_t)(value < 0 ? -value : value), 0};
    return (value < 0) + shortest_decimal_length(digits, false);
}

static uint64_t length_of(Types *types, const Constant *constant) {
    if (type_is_scalar(constant->type)) return scalar_length(constant);
    const Constant *scalars[MOST_SCALARS];
    uint64_t length = SIZE_OF_CONSTRUCTOR;
    if (constant->is_zero) return length;
    bool is_flat = type_scalar_of(constant->type);
    uint32_t count = is_flat ? list_scalars(types, constant, scalars) : constant->type->count;
    for (uint32_t i = 0; i < count; i++)
        length += (i > 0) + length_of(types, is_flat ? scalars[i] : constant_part(types, constant, i));
    return length;
}

static void share(Wgsl *e, const Constant *constant) {
    if (map_get(&e->shared_constants, constant)) return;
    Symbol *symbol = writer_symbol(&e->writer, SYMBOL_GLOBAL, intern_text(e->module->context, "table"));
    map_put(e->arena, &e->shared_constants, constant, symbol);
    vec_push(e->arena, &e->shared_in_order, constant);
}

// Gives how often its literal is written.
static uint64_t decide(Census *c, const Constant *constant) {
    Wgsl *e = c->e;
    uint64_t times = map_find(&c->counts, key_of(constant))->number;
    uint64_t length = times < 2 ? 0 : length_of(e->types, constant);
    uint64_t least_gain = length < LONG_LITERAL ? LEAST_GAIN_OF_SHORT : 0;
    if ((times - 1) * length <= sizeof "const A=;" + times + least_gain) return times;
    share(e, constant);
    return 1;
}

static void count_parts(Census *c, const Constant *constant, uint64_t times) {
    const Constant *scalars[MOST_SCALARS];
    if (constant->is_zero || constant->type->kind == TYPE_MATRIX) return;
    bool is_vector = constant->type->kind == TYPE_VECTOR;
    uint32_t part_count = is_vector ? list_scalars(c->e->types, constant, scalars) : constant->type->count;
    for (uint32_t i = 0; i < part_count; i++)
        count(c, is_vector ? scalars[i] : constant_part(c->e->types, constant, i), times);
}

static void share_repeated(Wgsl *e) {
    Census c = {.e = e};
    uint32_t deepest = 0;
    for (uint32_t i = 0; i < e->declarations.functions.count; i++) {
        FOR_EACH_INST (inst, e->declarations.functions.items[i]) {
            for (uint32_t j = 0; j < inst->count; j++) {
                if (!ir_is_constant(inst->operands[j])) continue;
                count(&c, inst->operands[j]->constant, 1);
                if (inst->operands[j]->type->depth > deepest) deepest = inst->operands[j]->type->depth;
            }
        }
    }
    for (uint32_t depth = deepest + 1; depth--;) {
        for (uint32_t i = 0; i < c.found.count; i++) {
            const Constant *constant = c.found.items[i];
            uint64_t times = constant->type->depth == depth ? decide(&c, constant) : 0;
            if (times && depth) count_parts(&c, constant, times);
        }
    }
}

static void share_tables(Wgsl *e) {
    for (uint32_t i = 0; i < e->declarations.functions.count; i++)
        FOR_EACH_INST (inst, e->declarations.functions.items[i])
            if (inst->op == OP_EXTRACT && ir_is_constant(inst->operands[0]) &&
                inst->operands[0]->type->kind == TYPE_ARRAY)
                share(e, inst->operands[0]->constant);
}

void wgsl_shared_constants(Wgsl *e) {
    (e->minifies ? share_repeated : share_tables)(e);
    for (uint32_t i = 0; i < e->shared_in_order.count; i++) {
        e->declared_constant = e->shared_in_order.items[i];
        wgsl_start_declaration(e, (Span){0}, false);
        write_text(&e->writer, "const ");
        write_symbol(&e->writer, map_get(&e->shared_constants, e->declared_constant));
        write_text(&e->writer, " = ");
        wgsl_constant(e, e->declared_constant, TYPING_DEFAULT);
        write_text(&e->writer, ";");
    }
    e->declared_constant = NULL;
}
