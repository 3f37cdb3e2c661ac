// Packs the components of varyings that are read into as few slots as their qualifiers allow.
//
//     normal: vec3f, uv: vec2f, fog: f32     become     normal_fog: vec4f, uv: vec2f
//
// Each component is interpolated by itself, so its neighbours do not matter while a slot has one qualifier. A slot also
// has one scalar type: booleans and halves are converted, and where a flat slot mixes types all are bit-cast to u32. A
// vector is split over slots only when that saves one.
#include "base/diagnostic.h"
#include "stage/returns.h"
#include "stage/slots.h"
#include "stage/varyings.h"

static const uint8_t IN_ORDER[] = {0, 1, 2, 3};

typedef struct {
    IrIo io;
    IrInst *parameter;
    uint32_t output; // among the vertex function's
    Origins qualifier;
    uint8_t unplaced;  // a bit for each component
    IrInst *parts[4];  // for each component, the piece that holds it in the fragment function
    uint8_t places[4]; // and where in that piece
} Varying;

// Some components of a varying, side by side in a slot.
typedef struct {
    Varying *varying;
    uint8_t components[4];
    uint32_t count;
} Piece;

typedef struct {
    Origins qualifier;
    Piece pieces[4];
    uint32_t piece_count, width;
} Slot;

typedef struct {
    Placement *p;
    Vec(Varying) varyings;
    Vec(Slot) slots;
} Packer;

// ---- Choosing places

static void list_varyings(Packer *packer) {
    Placement *p = packer->p;
    const IrIos *inputs = &p->fragment->entry->inputs;
    const uint8_t *read = components_read(p);
    Origins all = 0;
    for (uint32_t i = 0; i < inputs->count; i++) {
        const IrIo *io = &inputs->items[i];
        if (io->builtin) continue;
        Origins qualifier = qualifier_for(p, origins_of_varying(p, io), io->type);
        uint32_t output = (uint32_t)index_of_location(&p->vertex->entry->outputs, io->location);
        IrInst *parameter = p->fragment->body->parameters.items[i];
        vec_push(&p->arena, &packer->varyings, (Varying){*io, parameter, output, qualifier, .unplaced = read[i]});
        all |= qualifier;
    }
    for (uint32_t i = 0; i < packer->varyings.count; i++)
        if (packer->varyings.items[i].qualifier == FROM_INSTANCE)
            packer->varyings.items[i].qualifier = shared_flat_qualifier(all);
}

static void open_slots(Packer *packer) {
    Origins done = 0;
    for (uint32_t i = 0; i < packer->varyings.count; i++) {
        Origins qualifier = packer->varyings.items[i].qualifier;
        uint32_t components = 0;
        for (uint32_t j = i; j < packer->varyings.count && !(done & qualifier); j++)
            if (packer->varyings.items[j].qualifier == qualifier)
                components += component_count(packer->varyings.items[j].unplaced);
        for (uint32_t j = 0; j < components; j += 4)
            vec_push(&packer->p->arena, &packer->slots, (Slot){.qualifier = qualifier});
        done |= qualifier;
    }
}

static void place(Packer *packer, Varying *varying, bool may_split) {
    for (uint32_t i = 0; i < packer->slots.count && varying->unplaced; i++) {
        Slot *slot = &packer->slots.items[i];
        uint32_t needed = may_split ? 1 : component_count(varying->unplaced);
        if (slot->qualifier != varying->qualifier || slot->width + needed > 4) continue;
        Piece *piece = &slot->pieces[slot->piece_count++];
        piece->varying = varying;
        for (uint8_t component = 0; component < 4 && slot->width < 4; component++) {
            if (!(varying->unplaced & 1u << component)) continue;
            varying->unplaced &= (uint8_t) ~(1u << component);
            piece->components[piece->count++] = component;
            slot->width++;
        }
    }
}

// The widest go first, whole, into the fewest slots that can hold them all. The rest fill the gaps.
static void choose_places(Packer *packer) {
    open_slots(packer);
    for (uint32_t width = 4; width > 0; width--)
        for (uint32_t i = 0; i < packer->varyings.count; i++)
            if (component_count(packer->varyings.items[i].unplaced) == width)
                place(packer, &packer->varyings.items[i], false);
    for (uint32_t i = 0; i < packer->varyings.count; i++) place(packer, &packer->varyings.items[i], true);
}

// ---- Slots

static const Type *scalar_of_slot(Types *types, const Slot *slot) {
    const Type *scalar = travelling_scalar(types, slot->pieces[0].varying->io.type);
    for (uint32_t i = 1; i < slot->piece_count; i++)
        if (travelling_scalar(types, slot->pieces[i].varying->io.type) != scalar) return type_scalar(types, TYPE_U32);
    return scalar;
}

static const Atom *name_of_slot(Placement *p, const Slot *slot) {
    Buffer name = {.arena = &p->arena};
    for (uint32_t i = 0; i < slot->piece_count; i++) {
        const Atom *part = slot->pieces[i].varying->io.name;
        if (i && part == slot->pieces[i - 1].varying->io.name) continue;
        buffer_format(&name, "%s%s", i ? "_" : "", part ? part->text : "value");
    }
    return intern(p->context, buffer_finish(&name));
}

static IrIo io_of_slot(Placement *p, const Slot *slot, uint32_t location) {
    Types *types = p->module->types;
    IrIo io = {.name = name_of_slot(p, slot),
               .type = type_vector(types, scalar_of_slot(types, slot), slot->width),
               .span = slot->pieces[0].varying->io.span,
               .location = location};
    set_qualifier(&io, slot->qualifier);
    return io;
}

static IrInst *pick(IrBuilder *b, IrInst *value, const uint8_t *components, uint32_t count) {
    bool is_all = count == type_width(value->type) && !memcmp(components, IN_ORDER, count);
    return is_all ? value : ir_swizzle(b, value, components, count);
}

static IrInst *bitcast(IrBuilder *b, IrInst *value, const Type *scalar) {
    const Type *type = type_with_scalar(b->module->types, value->type, scalar);
    return type == value->type ? value : ir_op(b, OP_BITCAST, type, &value, 1);
}

static IrInst *convert(IrBuilder *b, IrInst *value, const Type *scalar) {
    return ir_convert(b, value, type_with_scalar(b->module->types, value->type, scalar));
}

static IrInst *fill_slot(IrBuilder *b, const Slot *slot, const Type *type, const IrInst *end) {
    IrInst *parts[4] = {0};
    for (uint32_t i = 0; i < slot->piece_count; i++) {
        const Piece *piece = &slot->pieces[i];
        IrInst *part = pick(b, end->operands[piece->varying->output], piece->components, piece->count);
        parts[i] = bitcast(b, convert(b, part, travelling_scalar(b->module->types, part->type)), type_scalar_of(type));
    }
    return slot->piece_count == 1 ? parts[0] : ir_construct(b, type, parts, slot->piece_count);
}

static void empty_slot(IrBuilder *b, const Slot *slot, IrInst *parameter) {
    for (uint32_t i = 0, offset = 0; i < slot->piece_count; offset += slot->pieces[i++].count) {
        const Piece *piece = &slot->pieces[i];
        Varying *varying = piece->varying;
        IrInst *part = pick(b, parameter, &IN_ORDER[offset], piece->count);
        part = bitcast(b, part, travelling_scalar(b->module->types, varying->io.type));
        part = convert(b, part, type_scalar_of(varying->io.type));
        for (uint8_t j = 0; j < piece->count; j++) {
            varying->parts[piece->components[j]] = part;
            varying->places[piece->components[j]] = j;
        }
    }
}

static IrInst *gather(IrBuilder *b, const Varying *varying, const uint8_t *components, const Type *type) {
    IrInst *runs[4] = {0};
    uint32_t run_count = 0;
    for (uint32_t i = 0, count; i < type_width(type); i += count) {
        IrInst *part = varying->parts[components[i]];
        uint8_t places[4] = {0};
        for (count = 0; i + count < type_width(type) && varying->parts[components[i + count]] == part; count++)
            places[count] = varying->places[components[i + count]];
        if (type_is_scalar(part->type)) count = 1;
        runs[run_count++] = pick(b, part, places, count);
    }
    return run_count == 1 ? runs[0] : ir_construct(b, type, runs, run_count);
}

static bool is_read_whole(const Varying *varying) {
    for (uint32_t i = 0; i < type_width(varying->io.type); i++)
        if (!varying->parts[i]) return false;
    return true;
}

// Of a varying with components left out, only others are ever picked.
static void redirect_picks(Placement *p, const Map *partial) {
    FOR_EACH_INST (inst, p->fragment) {
        const Varying *varying = inst->count ? map_get(partial, inst->operands[0]) : NULL;
        if (!varying) continue;
        IrBuilder b = ir_builder_before(p->module, p->fragment, inst);
        uint8_t components[4] = {0};
        for (uint32_t i = 0; i < type_width(inst->type); i++) components[i] = picked_component(inst, i);
        ir_replace(inst, gather(&b, varying, components, inst->type));
        if (inst->replacement->op != OP_PARAMETER) inst->replacement->name = inst->name;
        ir_remove(inst);
    }
}

static void put_together(IrBuilder *b, const Varying *varying) {
    IrInst *whole = gather(b, varying, IN_ORDER, varying->io.type);
    if (whole->op != OP_PARAMETER) whole->name = varying->parameter->name;
    ir_replace(varying->parameter, whole);
}

static void add_slot(Packer *packer, const Slot *slot, IrIo io, IrInsts returns, IrBuilder *fragment) {
    Placement *p = packer->p;
    vec_push(&p->context->arena, &p->vertex->entry->outputs, io);
    vec_push(&p->context->arena, &p->fragment->entry->inputs, io);
    for (uint32_t i = 0; i < returns.count; i++) {
        IrBuilder vertex = ir_builder_before(p->module, p->vertex, returns.items[i]);
        ir_add_operand(&vertex, returns.items[i], fill_slot(&vertex, slot, io.type, returns.items[i]));
    }
    IrInst *parameter = ir_add_parameter(fragment, p->fragment->body, io.type);
    parameter->name = io.name;
    empty_slot(fragment, slot, parameter);
}

static void replace_varyings(Packer *packer) {
    Placement *p = packer->p;
    IrInsts returns = returns_of(p, p->vertex);
    IrBuilder b = ir_builder_before(p->module, p->fragment, p->fragment->body->first);
    for (uint32_t i = 0; i < packer->slots.count; i++)
        add_slot(packer, &packer->slots.items[i], io_of_slot(p, &packer->slots.items[i], i), returns, &b);
    bool *is_old_input = arena_array(&p->arena, bool, p->fragment->entry->inputs.count);
    bool *is_old_output = arena_array(&p->arena, bool, p->vertex->entry->outputs.count);
    Map partial = {0};
    for (uint32_t i = 0; i < packer->varyings.count; i++) {
        Varying *varying = &packer->varyings.items[i];
        if (is_read_whole(varying))
            put_together(&b, varying);
        else
            map_put(&p->arena, &partial, varying->parameter, varying);
        is_old_input[varying->parameter->index] = is_old_output[varying->output] = true;
    }
    if (partial.count) redirect_picks(p, &partial);
    remove_inputs(p->fragment, is_old_input);
    remove_outputs(p, p->vertex, is_old_output);
    ir_update_block(p->fragment->body);
}

// ---- Reports

static void explain_varying(Placement *p, const IrIo *io, const IrIo *slot, const char *components) {
    const char *position = text_format(&p->context->arena, "slot %u%s, %s%s", slot->location, components,
                                       interpolation_text(slot->interpolation), sampling_text(slot->sampling));
    vec_push(&p->context->arena, &p->explanation->varyings, (ExplainedCrossing){io->name, io->type, position});
}

static void explain_as_written(const Packer *packer) {
    packer->p->explanation->varying_slots = packer->varyings.count;
    for (uint32_t i = 0; i < packer->varyings.count; i++)
        explain_varying(packer->p, &packer->varyings.items[i].io, &packer->varyings.items[i].io, "");
}

static void explain_slots(const Packer *packer) {
    Placement *p = packer->p;
    p->explanation->varying_slots = packer->slots.count;
    for (uint32_t i = 0; i < packer->slots.count; i++) {
        const Slot *slot = &packer->slots.items[i];
        IrIo io = io_of_slot(p, slot, i);
        for (uint32_t j = 0, offset = 0; j < slot->piece_count; offset += slot->pieces[j++].count) {
            const char *components = text_format(&p->arena, ".%.*s", (int)slot->pieces[j].count, &"xyzw"[offset]);
            explain_varying(p, &slot->pieces[j].varying->io, &io, components);
        }
    }
}

static bool check_limit(const Packer *packer) {
    Placement *p = packer->p;
    uint32_t limit = varying_limit(p, false);
    if (packer->slots.count <= limit) return true;
    Diagnostic *error = report_error(p->context, p->module->span, "the varyings need %u slots, and there are only %u",
                                     packer->slots.count, limit);
    add_note(p->context, error, packer->slots.items[limit].pieces[0].varying->io.span,
             "this one is the first too many");
    add_help(p->context, error, "combine per-vertex values before they cross%s",
             p->reads_uniforms ? ", by wrapping what the fragment stage needs of them in `vertex(…)`" : "");
    return false;
}

// An author's own layout stays unless packing improves on it.
bool stage_pack_varyings(Placement *p) {
    Packer packer = {.p = p};
    list_varyings(&packer);
    choose_places(&packer);
    if (!check_limit(&packer)) return false;
    bool packs = p->owns_varyings || packer.slots.count < packer.varyings.count;
    if (p->explanation) (packs ? explain_slots : explain_as_written)(&packer);
    if (packs) replace_varyings(&packer);
    return true;
}
