// Makes one function of several that differ only in which textures, samplers or numbers they mention.
//
//     fn a(p: vec2u) -> vec4f { return textureLoad(t, p, 0); }      fn a(p: vec2u, x: texture_2d<f32>) -> vec4f {
//     fn b(p: vec2u) -> vec4f { return textureLoad(u, p, 0); }          return textureLoad(x, p, 0); }
//
// Each call passes what its own callee mentioned, so every entry point uses the same bindings as before.
#include "opt/shrinker.h"

enum { MOST_NEW_PARAMETERS = 4, LONGEST_OUTLINE = 12, SIZE_OF_HANDLE_PARAMETER = sizeof "a:texture_2d<f32>" };

typedef struct {
    IrFunction *function;
    const IrInsts *calls;
    Vec(IrInst **) slots; // the operands that a parameter could stand for
} Twin;

typedef Vec(Twin *) Twins;

// Texture and subgroup functions want some operands constant, and so does the choice of a member.
static bool could_be_parameter(const IrInst *inst, uint32_t index) {
    const IrInst *operand = inst->operands[index];
    if (operand->op == OP_GLOBAL) return operand->global->space == SPACE_HANDLE;
    if (!ir_is_constant(operand) || operand->type->kind > TYPE_VECTOR) return false;
    return inst->op == OP_CALL || op_has(inst->op, OP_IS_BY_COMPONENT) || inst->op == OP_CONSTRUCT;
}

typedef struct {
    Arena *arena;
    Atoms known;
    Vec(uint64_t) words;
    uint32_t *numbers, count; // of values, in order of definition
} Shape;

static void put(Shape *shape, uint64_t word) {
    vec_push(shape->arena, &shape->words, word);
}

static void put_definitions(Shape *shape, const IrInsts *values) {
    put(shape, values->count);
    for (uint32_t i = 0; i < values->count; i++) {
        shape->numbers[values->items[i]->id] = ++shape->count;
        put(shape, values->items[i]->type->id);
    }
}

static void put_region(Shape *shape, const IrRegion *region) {
    put_definitions(shape, &region->results);
    put(shape, region->blocks.count);
    for (uint32_t i = 0; i < region->blocks.count; i++) {
        const IrBlock *block = region->blocks.items[i];
        put_definitions(shape, &block->parameters);
        put(shape, (uint64_t)block->cases.count << 1 | block->is_default);
        for (uint32_t j = 0; j < block->cases.count; j++) put(shape, key_of(block->cases.items[j]));
    }
}

static void put_instruction(Shape *shape, Twin *twin, IrInst *inst) {
    shape->numbers[inst->id] = ++shape->count;
    put(shape, inst->op | (uint64_t)inst->count << 8 | (uint64_t)inst->type->id << 32);
    if (ir_is_region(inst)) put_region(shape, inst->region);
    if (ir_is_jump(inst)) put(shape, shape->numbers[inst->target->id]);
    if (inst->op == OP_CALL || inst->op == OP_SWIZZLE) put(shape, inst->op == OP_CALL ? inst->callee->id : inst->index);
    for (uint32_t i = 0; i < inst->count; i++) {
        const IrInst *operand = inst->operands[i];
        bool is_slot = could_be_parameter(inst, i);
        if (is_slot) vec_push(shape->arena, &twin->slots, &inst->operands[i]);
        put(shape, is_slot ? key_of(operand->type) : operand->id ? shape->numbers[operand->id] : key_of(operand));
    }
}

// All of a function but its slots, as an atom: equal shapes are the same pointer.
static const Atom *shape_of(Twin *twin, Shape *shape) {
    IrFunction *function = twin->function;
    shape->numbers = arena_array(shape->arena, uint32_t, function->next_id);
    shape->words.count = shape->count = 0;
    put(shape, function->result->id);
    put_definitions(shape, &function->body->parameters);
    FOR_EACH_INST (inst, function) put_instruction(shape, twin, inst);
    Str bytes = {(const char *)shape->words.items, shape->words.count * (uint32_t)sizeof(uint64_t)};
    return atoms_intern(&shape->known, bytes);
}

static bool slots_agree(const Twins *twins, uint32_t slot, uint32_t other) {
    for (uint32_t i = 0; i < twins->count; i++)
        if (*twins->items[i]->slots.items[slot] != *twins->items[i]->slots.items[other]) return false;
    return true;
}

static bool varies(const Twins *twins, uint32_t slot) {
    for (uint32_t i = 1; i < twins->count; i++)
        if (*twins->items[i]->slots.items[slot] != *twins->items[0]->slots.items[slot]) return true;
    return false;
}

typedef struct {
    uint32_t slots[MOST_NEW_PARAMETERS], count; // the first slot that each new parameter stands for
    uint8_t *of_slot;                           // its parameter plus one, or 0
} Lifting;

static bool choose_parameters(const Twins *twins, Lifting *lifting) {
    for (uint32_t slot = 0; slot < twins->items[0]->slots.count; slot++) {
        if (!varies(twins, slot)) continue;
        uint32_t parameter = 0;
        while (parameter < lifting->count && !slots_agree(twins, slot, lifting->slots[parameter])) parameter++;
        if (parameter == MOST_NEW_PARAMETERS) return false;
        if (parameter == lifting->count) lifting->slots[lifting->count++] = slot;
        lifting->of_slot[slot] = (uint8_t)(parameter + 1);
    }
    return twins->items[0]->function->body->parameters.count + lifting->count <= UINT8_MAX;
}

static bool is_shorter_merged(IrModule *module, const Twins *twins, const Lifting *lifting) {
    int64_t gain = (twins->count - 1) * shrink_declaration_size(module, twins->items[0]->function);
    for (uint32_t i = 0; i < lifting->count; i++) {
        gain -= ir_is_constant(*twins->items[0]->slots.items[lifting->slots[i]]) ? SIZE_OF_PARAMETER
                                                                                 : SIZE_OF_HANDLE_PARAMETER;
        for (uint32_t j = 0; j < twins->count; j++) {
            const Twin *twin = twins->items[j];
            gain -= (int64_t)twin->calls->count * (1 + ir_mention_size(*twin->slots.items[lifting->slots[i]]));
        }
    }
    return gain > 0;
}

static void merge(IrModule *module, const Twins *twins, const Lifting *lifting) {
    const Twin *first = twins->items[0];
    IrBuilder b = ir_builder_at_end(module, first->function, first->function->body);
    IrInst *values[MOST_NEW_PARAMETERS];
    for (uint32_t i = twins->count; i--;) {
        const Twin *twin = twins->items[i];
        for (uint32_t j = 0; j < lifting->count; j++) values[j] = *twin->slots.items[lifting->slots[j]];
        for (uint32_t j = 0; j < twin->calls->count; j++) {
            twin->calls->items[j]->callee = first->function;
            ir_add_operands(&b, twin->calls->items[j], values, lifting->count);
        }
    }
    for (uint32_t i = 0; i < lifting->count; i++)
        values[i] = ir_add_parameter(&b, first->function->body, values[i]->type);
    for (uint32_t slot = 0; slot < first->slots.count; slot++)
        if (lifting->of_slot[slot]) *first->slots.items[slot] = values[lifting->of_slot[slot] - 1];
}

// Adding operands to a call moves them, so slots are found again for each group.
static bool merge_if_shorter(IrModule *module, Twins *twins, Shape *shapes) {
    const Atom *shape = NULL;
    for (uint32_t i = 0; i < twins->count; i++) {
        twins->items[i]->slots.count = 0;
        const Atom *own = shape_of(twins->items[i], shapes);
        if (shape && own != shape) return false;
        shape = own;
    }
    Lifting lifting = {.of_slot = arena_array(shapes->arena, uint8_t, twins->items[0]->slots.count)};
    if (!choose_parameters(twins, &lifting) || !is_shorter_merged(module, twins, &lifting)) return false;
    merge(module, twins, &lifting);
    return true;
}

// Twins start alike and few other functions do, so most need no shape.
static uint64_t outline_of(const IrFunction *function) {
    uint64_t hash = hash_mix(function->result->id, function->body->parameters.count);
    const IrInst *inst = function->body->first;
    for (int i = 0; inst && i < LONGEST_OUTLINE; i++, inst = ir_next(inst))
        hash = hash_mix(hash, (uint64_t)inst->type->id << 32 | inst->op);
    return hash | 1;
}

bool shrink_twins(IrModule *module, const Helper *helpers, uint32_t count, Arena *arena) {
    Shape shapes = {.arena = arena, .known.arena = arena};
    Map outlines = {0}, by_shape = {0};
    for (uint32_t i = 0; i < count; i++) map_slot(arena, &outlines, outline_of(helpers[i].function))->number++;
    Vec(Twins *) groups = {0};
    for (uint32_t i = 0; outlines.count < count && i < count; i++) {
        if (map_find(&outlines, outline_of(helpers[i].function))->number == 1) continue;
        Twin *twin = arena_copy(arena, &(Twin){helpers[i].function, helpers[i].calls, {0}}, sizeof(Twin));
        MapValue *group = map_slot(arena, &by_shape, key_of(shape_of(twin, &shapes)));
        if (!group->pointer) vec_push(arena, &groups, group->pointer = arena_new(arena, Twins));
        vec_push(arena, (Twins *)group->pointer, twin);
    }
    bool has_merged = false;
    for (uint32_t i = 0; i < groups.count; i++)
        if (groups.items[i]->count > 1) has_merged |= merge_if_shorter(module, groups.items[i], &shapes);
    return has_merged;
}
