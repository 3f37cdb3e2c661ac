#include "ir/effects.h"

#include "ir/constant.h"

enum { SET_WORDS = sizeof((RootSet *)0)->globals / sizeof(uint64_t), DEEPEST_PATH = 16 };

static const IrEffects ANYTHING = {
    .effects = ~(Effects)EFFECT_JUMPS,
    .spaces = UINT32_MAX,
    .reads = {{UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX}, UINT64_MAX},
    .writes = {{UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX}, UINT64_MAX},
};

static const IrEffects *summary_of(const IrInst *call) {
    return call->callee->effects ? call->callee->effects : &ANYTHING;
}

static uint64_t bit(uint32_t index) {
    return (uint64_t)1 << index % 64;
}

static uint32_t word_of(const IrGlobal *global) {
    return global->id / 64 % SET_WORDS;
}

bool root_set_has(const RootSet *set, const IrInst *root) {
    if (root->op == OP_GLOBAL) return set->globals[word_of(root->global)] & bit(root->global->id);
    return root->op == OP_PARAMETER && (set->parameters & bit(root->index));
}

static void root_set_add(RootSet *set, const IrInst *root) {
    if (root->op == OP_GLOBAL) set->globals[word_of(root->global)] |= bit(root->global->id);
    if (root->op == OP_PARAMETER) set->parameters |= bit(root->index);
}

static bool share_a_global(const RootSet *a, const RootSet *b) {
    uint64_t shared = 0;
    for (uint32_t i = 0; i < SET_WORDS; i++) shared |= a->globals[i] & b->globals[i];
    return shared;
}

static bool has_globals(const RootSet *set) {
    return share_a_global(set, set);
}

static const IrInst *root_of(const IrInst *place) {
    return ir_root((IrInst *)place);
}

static Space space_of(const IrInst *place) {
    return place->type->kind == TYPE_POINTER ? place->type->pointer.space : SPACE_HANDLE;
}

bool ir_can_change(const IrInst *place) {
    const Type *type = place->type;
    if (type_is_storage_texture(type)) return type->texture.access & ACCESS_WRITE;
    if (type->kind != TYPE_POINTER) return false;
    if (type->pointer.space == SPACE_STORAGE) return type->pointer.access & ACCESS_WRITE;
    return type->pointer.space <= SPACE_WORKGROUP;
}

static bool is_shared(const IrInst *place) {
    return space_of(place) > SPACE_PRIVATE && ir_can_change(place);
}

// What an op that is neither a call nor a region does to its operand of that index.
static Effects op_use(const IrInst *inst, uint32_t index) {
    if (inst->op == OP_SHARE && index == 1) return EFFECT_READS | EFFECT_WRITES;
    if (index || !op_has(inst->op, OP_READS | OP_WRITES) || !ir_can_change(inst->operands[0])) return 0;
    return (op_has(inst->op, OP_READS) ? EFFECT_READS : 0) | (op_has(inst->op, OP_WRITES) ? EFFECT_WRITES : 0);
}

Effects ir_operand_use(const IrInst *inst, uint32_t index) {
    if (inst->op != OP_CALL) return op_use(inst, index);
    if (!ir_can_change(inst->operands[index])) return 0;
    const IrEffects *callee = summary_of(inst);
    return (callee->reads.parameters & bit(index) ? EFFECT_READS : 0) |
           (callee->writes.parameters & bit(index) ? EFFECT_WRITES : 0);
}

// Everything but what it does through its operands and in its blocks.
static Effects own_effects(const IrInst *inst) {
    if (inst->op == OP_CALL) {
        const IrEffects *callee = summary_of(inst);
        return (callee->effects & ~(Effects)(EFFECT_READS | EFFECT_WRITES)) |
               (has_globals(&callee->reads) ? EFFECT_READS : 0) | (has_globals(&callee->writes) ? EFFECT_WRITES : 0);
    }
    if (inst->op == OP_DISCARD) return EFFECT_DISCARDS;
    if (inst->op == OP_LOOP) return ir_loop_ends(inst) ? 0 : EFFECT_MAY_NOT_END;
    if (!op_has(inst->op, OP_IS_COLLECTIVE)) return 0;
    return op_has(inst->op, OP_WRITES) ? EFFECT_COLLECTIVE | EFFECT_SYNCHRONIZES : EFFECT_COLLECTIVE;
}

// How many operands, from the first, it may read or write through.
static uint32_t used_operands(const IrInst *inst) {
    if (inst->op == OP_CALL || inst->op == OP_SHARE) return inst->count;
    return inst->count && op_has(inst->op, OP_READS | OP_WRITES);
}

static Effects shallow_effects(const IrInst *inst) {
    Effects effects = own_effects(inst);
    for (uint32_t i = 0, count = used_operands(inst); i < count; i++) effects |= ir_operand_use(inst, i);
    return effects;
}

static bool jumps_out_of(const IrInst *inst, const IrInst *region) {
    if (!ir_is_jump(inst)) return inst->op == OP_RETURN;
    return inst->target != region && inst->target != inst->block->owner && !ir_is_inside(inst->target, region);
}

Effects ir_find_effects(const IrInst *inst) {
    if (op_has(inst->op, OP_IS_TERMINATOR)) return EFFECT_JUMPS;
    if (!ir_is_region(inst)) return shallow_effects(inst);
    Effects effects = 0;
    FOR_EACH_WITHIN (part, inst) effects |= jumps_out_of(part, inst) ? EFFECT_JUMPS : shallow_effects(part);
    return effects;
}

void ir_add_callee_effects(IrEffects *summary, const IrInst *call) {
    const IrEffects *callee = summary_of(call);
    summary->spaces |= callee->spaces;
    for (uint32_t i = 0; i < SET_WORDS; i++) {
        summary->reads.globals[i] |= callee->reads.globals[i];
        summary->writes.globals[i] |= callee->writes.globals[i];
    }
}

static void add_effects(IrEffects *summary, const IrInst *inst) {
    if (inst->op == OP_LOOP || op_has(inst->op, OP_WRITES | OP_IS_COLLECTIVE)) summary->effects |= own_effects(inst);
    if (inst->op == OP_CALL) ir_add_callee_effects(summary, inst);
    for (uint32_t i = 0, count = used_operands(inst); i < count; i++) {
        Effects use = ir_operand_use(inst, i);
        const IrInst *root = use ? root_of(inst->operands[i]) : NULL;
        if (!root || root->op == OP_VAR) continue;
        summary->effects |= use;
        if (use & EFFECT_READS) root_set_add(&summary->reads, root);
        if (use & EFFECT_WRITES) root_set_add(&summary->writes, root);
    }
}

void ir_summarize_function(IrModule *module, IrFunction *function) {
    IrEffects summary = {0};
    FOR_EACH_INST (inst, function) {
        for (uint32_t i = 0; i < inst->count; i++)
            if (inst->operands[i]->op == OP_GLOBAL) summary.spaces |= 1u << inst->operands[i]->global->space;
        if (op_has(inst->op, OP_MAY_HAVE_EFFECTS)) add_effects(&summary, inst);
    }
    if (!function->effects) function->effects = arena_new(&module->context->arena, IrEffects);
    *function->effects = summary;
}

void ir_summarize_module(IrModule *module) {
    Arena *scratch = &module->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    IrFunctions functions = ir_reachable_functions(module, scratch);
    for (uint32_t i = 0; i < functions.count; i++) ir_summarize_function(module, functions.items[i]);
    arena_rewind(scratch, mark);
}

typedef struct {
    const IrInst *root;
    const IrInst *indices[DEEPEST_PATH]; // innermost first
    uint32_t length;
} Path;

// Of a path that is too long, only the root counts.
static void trace_path(const IrInst *place, Path *path) {
    path->length = 0;
    for (place = ir_current((IrInst *)place); place->op == OP_ACCESS; place = ir_current(place->operands[0]))
        path->indices[path->length++ % DEEPEST_PATH] = place->operands[1];
    if (path->length > DEEPEST_PATH) path->length = 0;
    path->root = place;
}

bool ir_may_overlap(const IrInst *place, const IrInst *other) {
    Path a, b;
    trace_path(place, &a);
    trace_path(other, &b);
    if (a.root != b.root) {
        if (a.root->op == OP_VAR || b.root->op == OP_VAR || space_of(a.root) != space_of(b.root)) return false;
        return a.root->op != OP_GLOBAL || b.root->op != OP_GLOBAL;
    }
    while (a.length && b.length) {
        const IrInst *left = a.indices[--a.length], *right = b.indices[--b.length];
        if (ir_is_constant(left) && ir_is_constant(right) && left->constant->integer != right->constant->integer)
            return false;
    }
    return true;
}

static bool globals_reach(const IrEffects *callee, Effects use, const IrInst *place) {
    const RootSet *set = use == EFFECT_READS ? &callee->reads : &callee->writes;
    const IrInst *root = root_of(place);
    if (root->op == OP_GLOBAL) return root_set_has(set, root);
    return space_of(root) != SPACE_FUNCTION && (callee->spaces >> space_of(root) & 1) && has_globals(set);
}

// A barrier shows the other invocations' writes.
static bool shallow_writes(const IrInst *inst, const IrInst *place) {
    if (!op_has(inst->op, OP_WRITES)) return false;
    for (uint32_t i = 0; i < inst->count; i++)
        if (ir_operand_use(inst, i) & EFFECT_WRITES && ir_may_overlap(inst->operands[i], place)) return true;
    if (inst->op == OP_CALL && globals_reach(summary_of(inst), EFFECT_WRITES, place)) return true;
    return own_effects(inst) & EFFECT_SYNCHRONIZES && is_shared(place);
}

bool ir_may_write(const IrInst *inst, const IrInst *place) {
    if (!ir_can_change(place)) return false;
    if (!ir_is_region(inst)) return shallow_writes(inst, place);
    FOR_EACH_WITHIN (part, inst)
        if (shallow_writes(part, place)) return true;
    return false;
}

static bool shallow_clobbers_globals(const IrInst *writer, const IrEffects *reader) {
    if (ir_is_region(writer)) return false;
    if (own_effects(writer) & EFFECT_SYNCHRONIZES) return true;
    if (writer->op == OP_CALL && share_a_global(&summary_of(writer)->writes, &reader->reads)) return true;
    for (uint32_t i = 0, count = used_operands(writer); i < count; i++)
        if (ir_operand_use(writer, i) & EFFECT_WRITES && globals_reach(reader, EFFECT_READS, writer->operands[i]))
            return true;
    return false;
}

static bool shallow_is_clobbered(const IrInst *writer, const IrInst *reader) {
    for (uint32_t i = 0, count = used_operands(reader); i < count; i++)
        if (ir_operand_use(reader, i) & EFFECT_READS && ir_may_write(writer, reader->operands[i])) return true;
    if (reader->op != OP_CALL || !has_globals(&summary_of(reader)->reads)) return false;
    if (!ir_is_region(writer)) return shallow_clobbers_globals(writer, summary_of(reader));
    FOR_EACH_WITHIN (part, writer)
        if (shallow_clobbers_globals(part, summary_of(reader))) return true;
    return false;
}

bool ir_may_clobber(const IrInst *writer, const IrInst *reader) {
    if (!ir_is_region(reader)) return shallow_is_clobbered(writer, reader);
    FOR_EACH_WITHIN (part, reader)
        if (shallow_is_clobbered(writer, part)) return true;
    return false;
}
