// The schemas that carry WGSL's attributes: `d.size`, `d.align`, `d.location` and their kin, and `d.builtin`.
#include "eval/typegpu/typegpu.h"

static Schema *decorated(Eval *e, Schema *inner, uint64_t attribute) {
    Schema *schema = arena_copy(e->arena, inner, sizeof *inner);
    schema->attributes = hash_mix(inner->attributes + 1, attribute);
    schema->inner = inner->is_decorated ? inner->inner : inner;
    schema->is_decorated = schema->is_named = true;
    return schema;
}

typedef enum { SIZE, ALIGN, LOCATION } Number;

static Value give_number(Call *call) {
    Eval *e = call->e;
    Value given = static_argument(call, 0);
    Schema *inner = need_schema(e, argument(call, 1));
    uint32_t number;
    if (!inner) return failure(e);
    if (!as_count(given, &number)) return fail_expecting(e, given, "this attribute", "a whole number");
    Schema *schema = decorated(e, inner, (uint64_t)(call->variant + 1) << 32 | number);
    if (call->variant == ALIGN && (!number || number & (number - 1)))
        return fail(e, "use a power of two", "%u is no alignment", number);
    if (call->variant == SIZE && number < schema_size(schema->inner))
        return fail(e, "make it larger", "a `%s` does not fit in %u bytes", type_name(e, inner->type), number);
    if (call->variant == LOCATION)
        schema->location = (int32_t)number;
    else
        *(call->variant == SIZE ? &schema->size : &schema->align) = number;
    return schema_value(schema);
}

// A kind, and perhaps a comma and a sampling that suits it.
static bool is_interpolation(Eval *e, const Atom *mode) {
    static const char *const SMOOTH[] = {"center", "centroid", "sample", NULL}, *const FLAT[] = {"first", "either",
                                                                                                 NULL};
    const char *rest = mode->text + strcspn(mode->text, ", ");
    const Atom *kind = intern(e->context, (Str){mode->text, (uint32_t)(rest - mode->text)});
    if (!atom_is(kind, "perspective") && !atom_is(kind, "linear") && !atom_is(kind, "flat")) return false;
    return !*rest || atom_is_one_of(atom(e, rest + strspn(rest, ", ")), atom_is(kind, "flat") ? FLAT : SMOOTH);
}

static Value give_interpolation(Call *call) {
    Eval *e = call->e;
    Value mode = static_argument(call, 0);
    Schema *inner = need_schema(e, argument(call, 1));
    if (!inner) return failure(e);
    if (mode.kind != VALUE_STRING) return fail_expecting(e, mode, "this attribute", "a string");
    if (!is_interpolation(e, mode.string))
        return fail(e, "use 'perspective', 'linear' or 'flat', as in 'linear, centroid'", "'%s' is no interpolation",
                    mode.string->text);
    Schema *schema = decorated(e, inner, mode.string->id);
    schema->interpolation = mode.string;
    return schema_value(schema);
}

static Value give_invariance(Call *call) {
    Eval *e = call->e;
    Schema *inner = need_schema(e, argument(call, 0));
    if (!inner) return failure(e);
    if (!atom_is(inner->builtin, "position"))
        return fail(e, "give it `d.builtin.position`", "only the position can be invariant");
    Schema *schema = decorated(e, inner, UINT64_MAX);
    schema->is_invariant = true;
    return schema_value(schema);
}

const Native ATTRIBUTES[] = {
    {"size", give_number, SIZE, NULL},         {"align", give_number, ALIGN, NULL},
    {"location", give_number, LOCATION, NULL}, {"interpolate", give_interpolation, 0, NULL},
    {"invariant", give_invariance, 0, NULL},   {0},
};

Value builtin_schema(Eval *e, const Atom *key) {
    IrIo io;
    if (!builtin_io(e, key->text, &io)) return UNSET;
    Schema *schema = decorated(e, plain_schema(e, io.type), key->id);
    schema->builtin = io.builtin;
    return schema_value(schema);
}
