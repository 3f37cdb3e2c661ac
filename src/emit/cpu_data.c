// Where the CPU section's values lie among its words, and the statements that move them. Only a variable or a loop's
// parameter ever changes, so any other value may be read where it is, or computed where it is wanted.
#include "base/number.h"
#include "emit/cpu_writer.h"

#include <math.h>

enum { LONGEST_UNROLLED_COPY = 4 };

// ---- Places

uint32_t cpu_allocate(CpuWriter *w, uint32_t words) {
    w->code.words += words;
    return w->code.words - words;
}

static CpuPlace at_word(uint32_t word) {
    return (CpuPlace){.word = word, .is_set = true};
}

uint32_t cpu_home(CpuWriter *w, const IrInst *inst) {
    CpuPlace *place = &w->places[inst->id];
    if (!place->is_set) *place = at_word(cpu_allocate(w, type_held(inst->type)->scalar_count));
    return place->word;
}

static CpuPlace place_of_input(CpuWriter *w, const IrGlobal *global) {
    MapValue *slot = map_slot(w->arena, &w->shared, key_of(global));
    if (!slot->number) {
        slot->number = cpu_allocate(w, global->type->scalar_count) + 1;
        vec_push(w->arena, &w->code.inputs, (CpuInput){global, (uint32_t)slot->number - 1});
    }
    return at_word((uint32_t)slot->number - 1);
}

static CpuPlace place_of(CpuWriter *w, const IrInst *value) {
    if (value->id) return w->places[value->id];
    if (value->op == OP_GLOBAL && value->global->space == SPACE_HOST) return place_of_input(w, value->global);
    return (CpuPlace){.constant = ir_is_constant(value) ? value->constant : value->global->initial, .is_set = true};
}

static uint32_t words_before(const Type *type, uint32_t index) {
    if (type->kind != TYPE_STRUCT) return index * type->element->scalar_count;
    uint32_t words = 0;
    for (uint32_t i = 0; i < index; i++) words += type->members[i].type->scalar_count;
    return words;
}

static CpuPlace part_of(CpuWriter *w, CpuPlace place, const Type *type, uint32_t index) {
    if (place.constant)
        place.constant = constant_part(w->module->types, place.constant, index);
    else
        place.word += words_before(type, index);
    return place;
}

static CpuPlace moved_by(CpuWriter *w, CpuPlace place, const char *index, uint32_t stride) {
    const char *step = stride == 1 ? index : text_format(w->arena, "%s * %u", index, stride);
    place.offset = place.offset ? text_format(w->arena, "%s + %s", place.offset, step) : step;
    return place;
}

static const char *address(CpuWriter *w, CpuPlace place, uint32_t index) {
    if (!place.offset) return text_format(w->arena, "%u", place.word + index);
    return text_format(w->arena, "%u + %s", place.word + index, place.offset);
}

// A float is written in full, since the shortest digits that give an f32 are another double.
const char *cpu_literal(CpuWriter *w, const Constant *scalar, char view) {
    double value = constant_to_double(scalar);
    if (view == 'u' && value < 0) value += 0x1p32;
    Buffer text = {.arena = w->arena};
    buffer_js_number(&text, fabs(value));
    bool needs_point = view == 'f' && !strpbrk(buffer_finish(&text).data, ".e");
    if (needs_point) buffer_text(&text, w->language->whole_float);
    if (view == 'u') buffer_text(&text, w->language->unsigned_mark);
    return text_format(w->arena, signbit(value) ? "(-%s)" : "%s", buffer_finish(&text).data);
}

static const char *scalar_at(CpuWriter *w, CpuPlace place, uint32_t index, char view) {
    const Constant *constant = place.constant;
    if (!constant) return text_format(w->arena, "%c[%s]", view, address(w, place, index));
    while (!type_is_scalar(constant->type)) {
        uint32_t stride = constant->type->element->scalar_count;
        constant = constant_part(w->module->types, constant, index / stride);
        index %= stride;
    }
    return cpu_literal(w, constant, view);
}

const char *cpu_scalar(CpuWriter *w, const IrInst *value, uint32_t index, char view) {
    return scalar_at(w, place_of(w, value), type_is_scalar(value->type) ? 0 : index, view);
}

static void copy(CpuWriter *w, CpuPlace to, CpuPlace from, const Type *type) {
    uint32_t words = type->scalar_count;
    bool is_short = words <= LONGEST_UNROLLED_COPY && type_scalar_of(type);
    if (!from.constant && !from.offset && !to.offset && from.word == to.word) return;
    if (is_short) {
        char view = cpu_view(type);
        for (uint32_t i = 0; i < words; i++)
            cpu_line(w, "%s = %s;", scalar_at(w, to, i, view), scalar_at(w, from, i, view));
    } else if (!from.constant) {
        cpu_line(w, "copy(%s, %s, %u);", address(w, to, 0), address(w, from, 0), words);
    } else if (from.constant->is_zero) {
        cpu_line(w, "clear(%s, %u);", address(w, to, 0), words);
    } else {
        for (uint32_t i = 0; i < type->count; i++)
            copy(w, part_of(w, to, type, i), part_of(w, from, type, i), type_part(type, i));
    }
}

// A constant that is indexed at run time is written out once, at the start.
static CpuPlace place_of_table(CpuWriter *w, const Constant *constant) {
    const MapValue *known = map_find(&w->shared, key_of(constant));
    if (known) return at_word((uint32_t)known->number - 1);
    CpuPlace table = at_word(cpu_allocate(w, constant->type->scalar_count));
    map_slot(w->arena, &w->shared, key_of(constant))->number = table.word + 1;
    CpuWriter start = *w;
    start.out = w->tables;
    start.indent = 1;
    copy(&start, table, (CpuPlace){.constant = constant}, constant->type);
    w->tables = start.out;
    return table;
}

uint32_t cpu_word_of(CpuWriter *w, const IrInst *value) {
    CpuPlace place = place_of(w, value);
    return place.constant ? place_of_table(w, place.constant).word : place.word;
}

// An index is kept in range, as the shader may never have used it.
static CpuPlace element_of(CpuWriter *w, CpuPlace place, const Type *type, const IrInst *index) {
    if (ir_is_constant(index)) {
        uint64_t wanted = (uint64_t)index->constant->integer;
        return part_of(w, place, type, wanted < type->count ? (uint32_t)wanted : type->count - 1);
    }
    if (place.constant) place = place_of_table(w, place.constant);
    const char *value = cpu_scalar(w, index, 0, 'u');
    const char *kept = text_format(w->arena, "(%s < %u ? %s : %u)", value, type->count, value, type->count - 1);
    return moved_by(w, place, kept, type->element->scalar_count);
}

// ---- Data

static void assign(CpuWriter *w, const IrInst *inst, CpuPlace from) {
    copy(w, at_word(cpu_home(w, inst)), from, type_held(inst->type));
}

static void share_or_assign(CpuWriter *w, const IrInst *inst, CpuPlace from) {
    if (from.offset)
        assign(w, inst, from);
    else
        w->places[inst->id] = from;
}

static bool is_splat(const IrInst *construct) {
    return construct->count == 1 && construct->type->kind == TYPE_VECTOR &&
           type_is_scalar(construct->operands[0]->type);
}

static void write_construct(CpuWriter *w, const IrInst *inst) {
    uint32_t word = cpu_home(w, inst);
    for (uint32_t i = 0; i < (is_splat(inst) ? inst->type->count : inst->count); i++) {
        const IrInst *part = inst->operands[is_splat(inst) ? 0 : i];
        copy(w, at_word(word), place_of(w, part), part->type);
        word += part->type->scalar_count;
    }
}

static void write_swizzle(CpuWriter *w, const IrInst *inst) {
    const IrInst *vector = inst->operands[0];
    for (uint32_t i = 0; i < inst->type->count; i++)
        copy(w, at_word(cpu_home(w, inst) + i), part_of(w, place_of(w, vector), vector->type, inst->index >> 2 * i & 3),
             inst->type->element);
}

void cpu_write_data(CpuWriter *w, const IrInst *inst) {
    IrInst *const *operands = inst->operands;
    CpuPlace first = inst->count ? place_of(w, operands[0]) : (CpuPlace){0};
    switch (inst->op) {
    case OP_VAR:
        if (!inst->count) first.constant = constant_zero(w->module->types, inst->type->element);
        assign(w, inst, first);
        break;
    case OP_ACCESS: w->places[inst->id] = element_of(w, first, type_held(operands[0]->type), operands[1]); break;
    case OP_LOAD: (operands[0]->type->pointer.space == SPACE_HOST ? share_or_assign : assign)(w, inst, first); break;
    case OP_STORE: copy(w, first, place_of(w, operands[1]), operands[1]->type); break;
    case OP_EXTRACT: share_or_assign(w, inst, element_of(w, first, operands[0]->type, operands[1])); break;
    case OP_INSERT:
        assign(w, inst, first);
        copy(w, element_of(w, place_of(w, inst), inst->type, operands[1]), place_of(w, operands[2]), operands[2]->type);
        break;
    case OP_CONSTRUCT: write_construct(w, inst); break;
    case OP_SWIZZLE: write_swizzle(w, inst); break;
    default: cpu_write_op(w, inst);
    }
}

static bool lies_in(CpuPlace place, CpuWriter *w, const IrInsts *receivers, uint32_t count) {
    for (uint32_t i = 0; i < count && !place.constant; i++)
        if (place.word - cpu_home(w, receivers->items[i]) < receivers->items[i]->type->scalar_count) return true;
    return false;
}

// The receivers change all at once, so what an earlier one holds is saved first.
void cpu_pass_values(CpuWriter *w, const IrInsts *receivers, IrInst *const *values) {
    CpuPlace *places = arena_array(w->arena, CpuPlace, receivers->count);
    for (uint32_t i = 0; i < receivers->count; i++) {
        places[i] = place_of(w, values[i]);
        if (!lies_in(places[i], w, receivers, i)) continue;
        CpuPlace saved = at_word(cpu_allocate(w, values[i]->type->scalar_count));
        copy(w, saved, places[i], values[i]->type);
        places[i] = saved;
    }
    for (uint32_t i = 0; i < receivers->count; i++) assign(w, receivers->items[i], places[i]);
}

// ---- The uniform block

static bool is_dense(const Type *type, const Type *stored) {
    return stored->size == 4 * type->scalar_count;
}

static void store_in_block(CpuWriter *w, CpuPlace to, CpuPlace from, const Type *type, const Type *stored) {
    if (is_dense(type, stored) || type_is_scalar(type) || type->kind == TYPE_VECTOR) {
        copy(w, to, from, type);
    } else if (type->kind == TYPE_ARRAY && !from.constant) {
        const char *counter = text_format(w->arena, "j%u", w->indent);
        cpu_line(w, "for (%s %s = 0; %s < %u; %s++) {", w->language->counter, counter, counter, type->count, counter);
        w->indent++;
        store_in_block(w, moved_by(w, to, counter, type_stride(stored) / 4),
                       moved_by(w, from, counter, type->element->scalar_count), type->element, stored->element);
        w->indent--;
        cpu_line(w, "}");
    } else {
        for (uint32_t i = 0; i < type->count; i++) {
            CpuPlace part = to;
            part.word += (type->kind == TYPE_STRUCT ? stored->members[i].offset : i * (stored->size / type->count)) / 4;
            store_in_block(w, part, part_of(w, from, type, i), type_part(type, i), type_part(stored, i));
        }
    }
}

void cpu_write_return(CpuWriter *w, const IrInst *whole) {
    const Type *block = w->module->uniform_block->type;
    for (uint32_t i = 0; i < block->count; i++) {
        CpuPlace from = whole->op == OP_CONSTRUCT ? place_of(w, whole->operands[i])
                                                  : part_of(w, place_of(w, whole), whole->type, i);
        w->name = block->members[i].name;
        store_in_block(w, at_word(block->members[i].offset / 4), from, type_part(whole->type, i),
                       block->members[i].type);
    }
}

// Lets a value be computed right where it would be copied to. A parameter changes, so it keeps words of its own.
static void offer_home(CpuWriter *w, const IrInst *value, uint32_t word) {
    if (!value->id || value->op == OP_PARAMETER || w->places[value->id].is_set) return;
    w->places[value->id] = at_word(word);
    for (uint32_t i = 0; value->op == OP_CONSTRUCT && i < value->count; i++) {
        offer_home(w, value->operands[i], word);
        word += value->operands[i]->type->scalar_count;
    }
}

void cpu_offer_homes_in_block(CpuWriter *w, const IrInst *whole) {
    const Type *block = w->module->uniform_block->type;
    for (uint32_t i = 0; whole->op == OP_CONSTRUCT && i < whole->count; i++)
        if (is_dense(whole->operands[i]->type, block->members[i].type))
            offer_home(w, whole->operands[i], block->members[i].offset / 4);
}
