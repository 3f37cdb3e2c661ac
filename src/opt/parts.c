// Parts of composites: taking out what was just put in, putting together what was just taken apart, and reading a
// part from memory instead of copying the whole.
#include "ir/effects.h"
#include "opt/folder.h"

enum {
    LARGEST_COPY = 128,    // bytes that may be loaded for the sake of several parts
    FURTHEST_SEARCH = 200, // instructions, so that the pass stays linear
};

// A constant index that is in range, or -1.
static int64_t known_index(const IrInst *inst) {
    const IrInst *index = ir_current(inst->operands[1]);
    return is_known_part(inst->operands[0]->type, index) ? index->constant->integer : -1;
}

static IrInst *whole_of(const IrInst *inst) {
    return ir_current(inst->operands[0]);
}

static uint32_t swizzled(const IrInst *swizzle, uint32_t component) {
    return swizzle->index >> 2 * component & 3;
}

// The operand of a vector's constructor that holds a component, which is then counted from that operand's start.
static IrInst *operand_holding(const IrInst *construct, uint32_t *component) {
    uint32_t i = 0;
    while (i + 1 < construct->count && *component >= type_width(construct->operands[i]->type))
        *component -= type_width(construct->operands[i++]->type);
    return ir_current(construct->operands[i]);
}

// A component that stays in use in its vector would need a name of its own.
static IrInst *part_of_construct(Folder *f, IrBuilder *b, const IrInst *construct, uint32_t index) {
    if (construct->type->kind != TYPE_VECTOR)
        return construct->count == construct->type->count ? ir_current(construct->operands[index]) : NULL;
    IrInst *source = operand_holding(construct, &index);
    if (source->count && uses_of(f, construct)->whole) return NULL;
    return source->type->kind == TYPE_VECTOR ? ir_extract(b, source, ir_index(b, index)) : source;
}

static IrInst *part_of_insert(Folder *f, const IrInst *insert, int64_t index) {
    bool is_taken_apart = !uses_of(f, insert)->whole;
    for (int i = 0; i < FURTHEST_SEARCH && insert->op == OP_INSERT && known_index(insert) >= 0; i++) {
        IrInst *part = ir_current(insert->operands[2]);
        if (known_index(insert) == index) return is_taken_apart || !part->count ? part : NULL;
        insert = whole_of(insert);
    }
    return NULL;
}

// Whether what was loaded is still there when `user` runs. A loop that is entered between them counts whole.
static bool is_still_there(const IrInst *load, IrInst *user) {
    const IrInst *end = user;
    for (const IrBlock *block = user->block; block != load->block; block = block->owner->block) {
        if (block->owner == load->block->owner) return false;
        if (block->owner->op == OP_LOOP) end = ir_skip(block->owner);
    }
    const IrInst *inst = load;
    for (int i = 0; i < FURTHEST_SEARCH && inst != end; i++, inst = ir_next(inst))
        if (!ir_is_region(inst) && ir_may_write(inst, whole_of(load))) return false;
    return inst == end;
}

static bool is_worth_narrowing(Folder *f, const IrInst *load) {
    const Type *type = load->type;
    Uses uses = *uses_of(f, load);
    if (type->kind == TYPE_VECTOR) return false;
    if (load->operands[0]->type->pointer.space == SPACE_HOST) return type->kind != TYPE_MATRIX;
    if (uses.whole) return false;
    return type->kind == TYPE_ARRAY || type->size > LARGEST_COPY || (uses.all == 1 && can_look_through(f, load));
}

// With a constant index the part can always be read where the whole was.
static IrInst *part_of_load(Folder *f, IrBuilder *b, IrInst *load, IrInst *extract) {
    if (!is_worth_narrowing(f, load)) return NULL;
    if (ir_can_change(whole_of(load)) && !is_still_there(load, extract)) {
        if (!ir_is_constant(extract->operands[1])) return NULL;
        *b = pass_before(&f->pass, load);
    }
    return ir_load(b, ir_access(b, whole_of(load), extract->operands[1]));
}

static IrInst *simplify_extract(Folder *f, IrBuilder *b, IrInst *inst) {
    IrInst *whole = inst->operands[0];
    if (whole->op == OP_LOAD) return part_of_load(f, b, whole, inst);
    int64_t index = known_index(inst);
    if (index < 0 || !can_look_through(f, whole)) return NULL;
    switch (whole->op) {
    case OP_CONSTRUCT: return part_of_construct(f, b, whole, (uint32_t)index);
    case OP_INSERT: return part_of_insert(f, whole, index);
    case OP_SWIZZLE:
        if (uses_of(f, whole)->whole) return NULL;
        return ir_extract(b, whole_of(whole), ir_index(b, swizzled(whole, (uint32_t)index)));
    default: return NULL;
    }
}

static IrInst *swizzle_of_construct(IrBuilder *b, const IrInst *inst, const IrInst *construct) {
    uint8_t components[4];
    IrInst *source = NULL;
    for (uint32_t i = 0; i < inst->type->count; i++) {
        uint32_t component = swizzled(inst, i);
        IrInst *operand = operand_holding(construct, &component);
        if (operand->type->kind != TYPE_VECTOR || (source && operand != source)) return NULL;
        source = operand;
        components[i] = (uint8_t)component;
    }
    return source ? ir_swizzle(b, source, components, inst->type->count) : NULL;
}

static IrInst *simplify_swizzle(Folder *f, IrBuilder *b, const IrInst *inst) {
    IrInst *whole = inst->operands[0];
    uint8_t components[4];
    bool is_identity = whole->type == inst->type;
    for (uint32_t i = 0; i < inst->type->count; i++) is_identity &= swizzled(inst, i) == i;
    if (is_identity) return whole;
    if (!can_look_through(f, whole) || uses_of(f, whole)->all > 1) return NULL;
    if (whole->op == OP_CONSTRUCT) return swizzle_of_construct(b, inst, whole);
    if (whole->op != OP_SWIZZLE) return NULL;
    for (uint32_t i = 0; i < inst->type->count; i++) components[i] = (uint8_t)swizzled(whole, swizzled(inst, i));
    return ir_swizzle(b, whole_of(whole), components, inst->type->count);
}

static IrInst *simplify_construct(const Folder *f, const IrInst *inst) {
    IrInst *first = inst->operands[0];
    if (first->type == inst->type) return first;
    if (first->op != OP_EXTRACT || whole_of(first)->type != inst->type || inst->count != inst->type->count) return NULL;
    for (uint32_t i = 0; i < inst->count; i++) {
        const IrInst *part = inst->operands[i];
        if (part->op != OP_EXTRACT || whole_of(part) != whole_of(first) || known_index(part) != i) return NULL;
        if (!can_look_through(f, part)) return NULL;
    }
    return whole_of(first);
}

// A vector that is filled in one component at a time is constructed instead.
static IrInst *simplify_insert(Folder *f, IrBuilder *b, const IrInst *inst) {
    IrInst *whole = inst->operands[0], *part = inst->operands[2], *components[4];
    int64_t index = known_index(inst);
    if (index < 0) return NULL;
    if (part->op == OP_EXTRACT && whole_of(part) == whole && known_index(part) == index) return whole;
    bool is_spelled_out =
        whole->op == OP_CONSTRUCT && whole->count == whole->type->count && uses_of(f, whole)->all == 1;
    if (inst->type->kind != TYPE_VECTOR || !(is_spelled_out || ir_is_constant(whole))) return NULL;
    for (uint32_t i = 0; i < inst->type->count; i++)
        components[i] = is_spelled_out ? ir_current(whole->operands[i]) : ir_extract(b, whole, ir_index(b, i));
    components[index] = part;
    return ir_construct(b, inst->type, components, inst->type->count);
}

IrInst *simplify_parts(Folder *f, IrInst *inst) {
    IrBuilder b = pass_before(&f->pass, inst);
    switch (inst->op) {
    case OP_CONSTRUCT: return simplify_construct(f, inst);
    case OP_EXTRACT: return simplify_extract(f, &b, inst);
    case OP_INSERT: return simplify_insert(f, &b, inst);
    default: return simplify_swizzle(f, &b, inst);
    }
}
