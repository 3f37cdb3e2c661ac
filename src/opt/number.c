// Value numbering: an instruction that repeats a visible one is replaced by it.
//
// Memory has versions. A write gives its root a new one, a loop does so on entry for all that it writes, and a read's
// version is part of what must be equal. A derivative may reuse an earlier one, which ran in at least the same
// invocations; a subgroup op may not, since its result depends on exactly which they are.
#include "ir/effects.h"
#include "opt/opt.h"
#include "opt/pass.h"

typedef struct {
    uint32_t version; // of a variable's contents, or of what an instruction read
    bool is_visible;
    bool is_pinned; // to the fragment stage: it stands for this spelling only
} Entry;

typedef struct {
    Pass pass;
    Entry *entries; // by id
    Map seen;       // from a hash to the latest instruction with it
    Map globals;    // from a global to its version
    uint32_t clock;
    uint32_t any_write;     // the latest, to anything outside the function
    uint32_t unknown_write; // the latest that may have been to any of it
} Numberer;

static uint32_t later(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

static uint32_t version_of(const Numberer *n, IrInst *place) {
    const IrInst *root = ir_root(place);
    if (root->op == OP_VAR) return n->entries[root->id].version;
    if (root->op != OP_GLOBAL) return n->any_write;
    const MapValue *version = map_find(&n->globals, key_of(root));
    return later(version ? (uint32_t)version->number : 0, n->unknown_write);
}

static void note_write_to(Numberer *n, const IrInst *root) {
    n->clock++;
    if (root && root->op == OP_VAR) {
        n->entries[root->id].version = n->clock;
        return;
    }
    n->any_write = n->clock;
    if (root && root->op == OP_GLOBAL)
        map_slot(n->pass.scratch, &n->globals, key_of(root))->number = n->clock;
    else
        n->unknown_write = n->clock;
}

static void note_writes(Numberer *n, const IrInst *inst) {
    if (!op_has(inst->op, OP_WRITES)) return;
    for (uint32_t i = 0; i < inst->count; i++)
        if (ir_operand_use(inst, i) & EFFECT_WRITES) note_write_to(n, ir_root(inst->operands[i]));
    bool reaches_further = inst->op == OP_CALL || op_has(inst->op, OP_IS_COLLECTIVE);
    if (reaches_further && ir_effects(inst) & (EFFECT_WRITES | EFFECT_SYNCHRONIZES)) note_write_to(n, NULL);
}

static uint32_t version_read_by(const Numberer *n, const IrInst *inst) {
    uint32_t version = inst->op == OP_CALL ? n->any_write : 0;
    for (uint32_t i = 0; i < inst->count; i++)
        if (ir_operand_use(inst, i) & EFFECT_READS) version = later(version, version_of(n, inst->operands[i]));
    return version;
}

static bool is_commutative(const IrInst *inst) {
    return op_has(inst->op, OP_IS_COMMUTATIVE) && inst->operands[0]->type->kind != TYPE_MATRIX &&
           inst->operands[1]->type->kind != TYPE_MATRIX;
}

static uint64_t detail_of(const IrInst *inst) {
    return inst->op == OP_CALL ? inst->callee->id : inst->index;
}

static uint64_t hash_of(const IrInst *inst, uint32_t version) {
    uint64_t hash = hash_mix(hash_mix(inst->op | (uint64_t)inst->type->id << 32, version), detail_of(inst));
    if (is_commutative(inst))
        return (hash_mix(hash, key_of(inst->operands[0])) + hash_mix(hash, key_of(inst->operands[1]))) | 1;
    for (uint32_t i = 0; i < inst->count; i++) hash = hash_mix(hash, key_of(inst->operands[i]));
    return hash | 1;
}

static bool is_same(const Numberer *n, const IrInst *a, const IrInst *b) {
    if (a->op != b->op || a->type != b->type || a->count != b->count || detail_of(a) != detail_of(b)) return false;
    if (n->entries[a->id].version != n->entries[b->id].version) return false;
    if (is_commutative(a) && a->operands[0] == b->operands[1] && a->operands[1] == b->operands[0]) return true;
    return !memcmp(a->operands, b->operands, a->count * sizeof(IrInst *));
}

static bool can_be_shared(const IrInst *inst, Effects effects) {
    if (effects & EFFECTS_SEEN || inst->op == OP_VAR) return false;
    return !(effects & EFFECT_COLLECTIVE) || op_has(inst->op, OP_FRAGMENT_ONLY);
}

static void number_inst(Numberer *n, IrInst *inst) {
    Entry *entry = &n->entries[inst->id];
    Effects effects = op_has(inst->op, OP_READS | OP_WRITES | OP_IS_COLLECTIVE) ? ir_effects(inst) : 0;
    if (entry->is_pinned || !can_be_shared(inst, effects)) return;
    if (effects & EFFECT_READS) entry->version = version_read_by(n, inst);
    MapValue *slot = map_slot(n->pass.scratch, &n->seen, hash_of(inst, entry->version));
    IrInst *earlier = slot->pointer;
    if (!earlier || !n->entries[earlier->id].is_visible || !is_same(n, earlier, inst)) {
        slot->pointer = inst;
        entry->is_visible = true;
        return;
    }
    if (!earlier->name && !inst->origin) earlier->name = inst->name;
    ir_replace(inst, earlier);
    ir_remove(inst);
    n->pass.has_changed = true;
}

static void number_block(Numberer *n, const IrBlock *block) {
    for (IrInst *inst = block->first; inst; inst = inst->next) {
        ir_update_operands(inst);
        if (inst->op == OP_LOOP)
            FOR_EACH_WITHIN (part, inst) note_writes(n, part);
        for (uint32_t i = 0; ir_is_region(inst) && i < inst->region->blocks.count; i++)
            number_block(n, ir_block(inst, i));
        if (inst->type->kind != TYPE_VOID) number_inst(n, inst);
        note_writes(n, inst);
    }
    for (const IrInst *inst = block->first; inst; inst = inst->next) n->entries[inst->id].is_visible = false;
}

bool opt_number_values(IrModule *module, IrFunction *function) {
    Numberer n = {.pass = pass_begin(module, function)};
    n.entries = pass_table(&n.pass, Entry);
    if (function->entry)
        FOR_EACH_INST (inst, function)
            if (inst->op == OP_PIN_FRAGMENT) n.entries[inst->operands[0]->id].is_pinned = true;
    number_block(&n, function->body);
    return pass_end(&n.pass);
}
