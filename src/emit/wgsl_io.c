// The structs that carry the inputs and outputs of entry points.
//
// The IR returns outputs one by one. Where they are all the members of one of the author's structs, that struct gets
// the attributes and is returned whole. Otherwise a new one is made. Entry points with the same outputs share it.
// A kept struct has the attributes that its author gave it.
// Inputs are parameters, unless they match a vertex shader's struct or, when minifying, another entry point's inputs.
#include "emit/wgsl.h"

#include "ir/builder.h"
#include "ir/effects.h"

enum { MOST_STRUCTS_COMPARED = 64, MOST_UNREAD_FIELDS = 12, LEAST_SHARING_GAIN = 32 };

typedef Vec(const TypeSymbols *) IoStructs;

Interpolation wgsl_interpolation(const IrIo *io) {
    return type_is_integer(io->type) ? INTERPOLATE_FLAT : io->interpolation;
}

static bool is_same_io(const IrIo *a, const IrIo *b) {
    if (a->type != b->type || a->builtin != b->builtin) return false;
    if (a->builtin) return a->is_invariant == b->is_invariant;
    return a->location == b->location && a->blend_source == b->blend_source && a->sampling == b->sampling &&
           wgsl_interpolation(a) == wgsl_interpolation(b);
}

int wgsl_find_io(const IrIos *list, const IrIo *io) {
    for (uint32_t i = 0; i < list->count; i++)
        if (is_same_io(&list->items[i], io)) return (int)i;
    return -1;
}

static bool are_same_fields(const Wgsl *e, const IrIos *a, const IrIos *b) {
    for (uint32_t i = 0; a->count == b->count && i < a->count; i++)
        if (!is_same_io(&a->items[i], &b->items[i]) || (!e->minifies && a->items[i].name != b->items[i].name))
            return false;
    return a->count == b->count;
}

static bool is_read_just_before(const IrInst *load, const IrInst *jump) {
    while (load && load != jump && !ir_has_effects(load)) load = load->next;
    return load == jump;
}

// The struct value, or the pointer to one, of which a return gives every member in order; or NULL.
static IrInst *returned_whole(const IrInst *jump) {
    IrInst *whole = NULL;
    for (uint32_t i = 0; i < jump->count; i++) {
        const IrInst *part = jump->operands[i];
        if (part->op == OP_LOAD && is_read_just_before(part, jump)) part = part->operands[0];
        if (part->op != OP_EXTRACT && part->op != OP_ACCESS) return NULL;
        const IrInst *index = part->operands[1];
        if (!ir_is_constant(index) || index->constant->integer != i || (whole && whole != part->operands[0]))
            return NULL;
        whole = part->operands[0];
    }
    return whole;
}

static const Type *returned_struct(const IrInst *inst) {
    const IrInst *whole = inst->op == OP_RETURN ? returned_whole(inst) : NULL;
    const Type *type = whole ? type_held(whole->type) : NULL;
    return type && type->kind == TYPE_STRUCT && type->count == inst->count && !type->is_predeclared ? type : NULL;
}

static const Type *struct_to_adopt(Wgsl *e, const IrFunction *function) {
    FOR_EACH_INST (inst, function) {
        const Type *type = returned_struct(inst);
        if (type && !wgsl_type_symbols(e, type)->fields) return type;
    }
    return NULL;
}

static void return_whole_structs(Wgsl *e, IrFunction *function, const Type *type) {
    FOR_EACH_INST (inst, function) {
        if (returned_struct(inst) != type) continue;
        IrBuilder b = ir_builder_before(e->module, function, inst);
        IrInst *whole = returned_whole(inst);
        inst->operands[0] = whole->type == type ? whole : ir_load(&b, whole);
        inst->count = 1;
    }
}

static const Type *new_struct(Wgsl *e, const IrFunction *function, const IrIos *fields) {
    Member *members = arena_array(e->arena, Member, fields->count);
    for (uint32_t i = 0; i < fields->count; i++) {
        const IrIo *io = &fields->items[i];
        members[i] = (Member){.name = wgsl_io_name(e, io), .type = io->type, .span = io->span};
    }
    const char *name = function->entry->stage == STAGE_VERTEX ? "VertexOutput" : "FragmentOutput";
    Type *type =
        type_struct(e->types, e->minifies ? NULL : intern_text(e->module->context, name), members, fields->count);
    type->span = function->span;
    vec_push(e->arena, &e->declarations.structs, type);
    return type;
}

static const TypeSymbols *give_fields(Wgsl *e, const Type *type, const IrIos *fields, bool holds_varyings) {
    TypeSymbols *symbols = wgsl_type_symbols(e, type);
    symbols->fields = fields;
    symbols->holds_varyings = holds_varyings;
    return symbols;
}

static bool has_attributes(IrNamedType declared) {
    for (uint32_t i = 0; declared.ios && i < declared.type->count; i++)
        if (declared.ios[i].type) return true;
    return false;
}

static IoStructs kept_structs(Wgsl *e) {
    IoStructs kept = {0};
    for (uint32_t i = 0; i < e->module->declared_types.count; i++) {
        IrNamedType declared = e->module->declared_types.items[i];
        if (!has_attributes(declared) || !declared.type->keeps_name) continue;
        IrIos fields = {.items = declared.ios, .count = declared.type->count};
        vec_push(e->arena, &kept, give_fields(e, declared.type, arena_copy(e->arena, &fields, sizeof fields), true));
    }
    return kept;
}

static const TypeSymbols *find_struct(const Wgsl *e, const IoStructs *structs, const IrIos *fields) {
    for (uint32_t i = 0; i < structs->count; i++)
        if (are_same_fields(e, structs->items[i]->fields, fields)) return structs->items[i];
    return NULL;
}

static const TypeSymbols *new_output_struct(Wgsl *e, const IrFunction *function) {
    const IrIos *fields = &function->entry->outputs;
    const Type *type = struct_to_adopt(e, function);
    return give_fields(e, type ? type : new_struct(e, function, fields), fields,
                       function->entry->stage == STAGE_VERTEX);
}

static const TypeSymbols *output_struct(Wgsl *e, const IrFunction *function, IoStructs *known, const IoStructs *kept) {
    const TypeSymbols *symbols = find_struct(e, known, &function->entry->outputs);
    if (symbols) return symbols;
    symbols = find_struct(e, kept, &function->entry->outputs);
    if (!symbols) symbols = new_output_struct(e, function);
    if (known->count < MOST_STRUCTS_COMPARED) vec_push(e->arena, known, symbols);
    return symbols;
}

// An attribute is part of what the host sees, and an input for each sample makes the shader run for each.
bool wgsl_input_stays(const Wgsl *e, const IrEntry *entry, uint32_t index) {
    const IrIo *io = &entry->inputs.items[index];
    if (!e->minifies) return true;
    if (io->builtin) return atom_is(io->builtin, "sample_index");
    return entry->stage == STAGE_VERTEX || io->sampling == SAMPLING_SAMPLE;
}

// A fragment shader may take a vertex shader's struct unless that asks more than before of some other vertex shader.
static bool can_take(const Wgsl *e, const IrEntry *entry, const IrIos *fields) {
    for (uint32_t i = 0; i < entry->inputs.count; i++)
        if (atom_is(entry->inputs.items[i].builtin, "position") && wgsl_find_io(fields, &entry->inputs.items[i]) < 0)
            return false;
    for (uint32_t i = 0; i < fields->count; i++) {
        const IrIo *io = &fields->items[i];
        if (atom_is(io->builtin, "position") || wgsl_find_io(&entry->inputs, io) >= 0) continue;
        if (io->builtin || io->sampling == SAMPLING_SAMPLE) return false;
        if (!e->module->is_pipeline || fields->count > MOST_UNREAD_FIELDS) return false;
    }
    return true;
}

static int64_t field_size(const IrIo *io, Stage stage) {
    if (io->builtin) return (int64_t)sizeof "@builtin()a:u32" + io->builtin->length;
    bool is_qualified = stage == STAGE_FRAGMENT && wgsl_interpolation(io) != INTERPOLATE_PERSPECTIVE;
    return is_qualified ? sizeof "@location(0)@interpolate(flat)a:u32" : sizeof "@location(0)a:vec2f";
}

typedef struct {
    const IrFunction *function;
    uint32_t *uses; // of each input
} Taker;

static Taker count_uses(Wgsl *e, const IrFunction *function) {
    Taker taker = {function, arena_array(e->arena, uint32_t, function->entry->inputs.count)};
    FOR_EACH_INST (inst, function)
        for (uint32_t i = 0; i < inst->count; i++)
            if (inst->operands[i]->op == OP_PARAMETER) taker.uses[inst->operands[i]->index]++;
    return taker;
}

// Roughly, in bytes: a parameter's declaration against `a.` at each use.
static int64_t gain_of_taking(const Wgsl *e, Taker taker, const IrIos *fields) {
    const IrEntry *entry = taker.function->entry;
    int64_t gain = -(int64_t)sizeof "a:z";
    for (uint32_t i = 0; i < entry->inputs.count; i++) {
        const IrIo *io = &entry->inputs.items[i];
        if (!(taker.uses[i] || wgsl_input_stays(e, entry, i)) || wgsl_find_io(fields, io) < 0) continue;
        gain += field_size(io, entry->stage) - (e->minifies ? 2 * (int64_t)taker.uses[i] : 0);
    }
    return gain;
}

static const TypeSymbols *best_varyings(const Wgsl *e, Taker taker, const IoStructs *varyings) {
    const TypeSymbols *best = NULL;
    int64_t best_gain = 0;
    for (uint32_t i = 0; taker.function->entry->stage == STAGE_FRAGMENT && i < varyings->count; i++) {
        const IrIos *fields = varyings->items[i]->fields;
        int64_t gain = can_take(e, taker.function->entry, fields) ? gain_of_taking(e, taker, fields) : 0;
        if (gain <= best_gain) continue;
        best = varyings->items[i];
        best_gain = gain;
    }
    return best;
}

static int64_t gain_of_sharing(const Wgsl *e, Taker taker, const IrEntry *first) {
    const IrEntry *entry = taker.function->entry;
    if (map_get(&e->input_structs, taker.function) || entry->stage != first->stage) return 0;
    int64_t gain = are_same_fields(e, &entry->inputs, &first->inputs) ? gain_of_taking(e, taker, &first->inputs) : 0;
    return gain > 0 ? gain : 0;
}

// Makes a struct of the first one's inputs, if enough of the others have the same.
static void share_inputs(Wgsl *e, const Taker *takers, uint32_t count) {
    const IrEntry *first = takers[0].function->entry;
    int64_t gain = -(int64_t)sizeof "struct z{}" - LEAST_SHARING_GAIN;
    for (uint32_t i = 0; i < first->inputs.count; i++) gain -= field_size(&first->inputs.items[i], first->stage);
    for (uint32_t i = 0; i < count; i++) gain += gain_of_sharing(e, takers[i], first);
    if (gain <= 0) return;
    const Type *type = new_struct(e, takers[0].function, &first->inputs);
    const TypeSymbols *symbols = give_fields(e, type, &first->inputs, first->stage == STAGE_FRAGMENT);
    for (uint32_t i = 0; i < count; i++)
        if (gain_of_sharing(e, takers[i], first)) map_put(e->arena, &e->input_structs, takers[i].function, symbols);
}

static void choose_input_structs(Wgsl *e, const IoStructs *varyings) {
    Vec(Taker) takers = {0};
    for (uint32_t i = 0; i < e->declarations.functions.count; i++) {
        const IrFunction *function = e->declarations.functions.items[i];
        if (!function->entry) continue;
        Taker taker = count_uses(e, function);
        const TypeSymbols *symbols = best_varyings(e, taker, varyings);
        if (symbols) map_put(e->arena, &e->input_structs, function, symbols);
        if (!symbols && e->minifies && function->entry->stage != STAGE_COMPUTE) vec_push(e->arena, &takers, taker);
    }
    for (uint32_t i = 0; i < takers.count && i < MOST_STRUCTS_COMPARED; i++)
        share_inputs(e, &takers.items[i], takers.count - i);
}

void wgsl_choose_io_structs(Wgsl *e) {
    IoStructs varyings = {0}, targets = {0}, kept = kept_structs(e);
    for (uint32_t i = 0; i < e->declarations.functions.count; i++) {
        IrFunction *function = e->declarations.functions.items[i];
        if (!function->entry || function->entry->outputs.count < 2) continue;
        const TypeSymbols *symbols =
            output_struct(e, function, function->entry->stage == STAGE_VERTEX ? &varyings : &targets, &kept);
        map_put(e->arena, &e->output_structs, function, symbols);
        return_whole_structs(e, function, symbols->type);
    }
    choose_input_structs(e, &varyings);
}
