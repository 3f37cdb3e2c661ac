// Value numbering: an instruction that repeats a visible one is replaced by it.
//
// Memory has versions. A write gives its root a new one, a loop does so on entry for all that it writes, and a read's
// version is part of what must be equal. A derivative may reuse an earlier one, which ran in at least the same
// invocations; a subgroup op may not, since its result depends on exactly which they are.
#include "ir/effects.h"
#include "opt/opt.h"
#include "opt/pass.h"

// An instruction that later ones can see. They form a stack, and each links to the one before it in its bucket.
typedef struct {
    IrInst *inst;
    uint32_t hash, version; // of what it read
    uint32_t older;         // an index of the stack, or 0
} Visible;

typedef struct {
    Pass pass;
    uint32_t *versions; // of a variable's contents, by its id
    Visible *visible;   // from 1
    uint32_t visible_count;
    uint32_t *buckets, bucket_mask; // the latest in each
    bool *is_pinned;                // to the fragment stage, by id: it stands for this spelling only. Or NULL
    Map globals;                    // from a global to its version
    uint32_t clock;
    uint32_t any_write;     // the latest, to anything outside the function
    uint32_t unknown_write; // the latest that may have been to any of it
} Numberer;

static uint32_t version_of(const Numberer *n, IrInst *place) {
    const IrInst *root = ir_root(place);
    if (root->op == OP_VAR) return n->versions[root->id];
    if (root->op != OP_GLOBAL) return n->any_write;
    const MapValue *version = map_find(&n->globals, key_of(root));
    return larger(version ? (uint32_t)version->number : 0, n->unknown_write);
}

static void note_write_to(Numberer *n, const IrInst *root) {
    n->clock++;
    if (root && root->op == OP_VAR) {
        n->versions[root->id] = n->clock;
        return;
    }
    n->any_write = n->clock;
    if (root && root->op == OP_GLOBAL)
        map_slot(n->pass.scratch, &n->globals, key_of(root))->number = n->clock;
    else
        n->unknown_write = n->clock;
}

static void note_writes(Numberer *n, const IrInst *inst) {
    for (uint32_t i = 0; i < inst->count; i++)
        if (ir_operand_use(inst, i) & EFFECT_WRITES) note_write_to(n, ir_root(inst->operands[i]));
    bool reaches_further = inst->op == OP_CALL || op_has(inst->op, OP_IS_COLLECTIVE);
    if (reaches_further && ir_effects(inst) & (EFFECT_WRITES | EFFECT_SYNCHRONIZES)) note_write_to(n, NULL);
}

static uint32_t version_read_by(const Numberer *n, const IrInst *inst) {
    uint32_t version = inst->op == OP_CALL ? n->any_write : 0;
    for (uint32_t i = 0; i < inst->count; i++)
        if (ir_operand_use(inst, i) & EFFECT_READS) version = larger(version, version_of(n, inst->operands[i]));
    return version;
}

static uint64_t detail_of(const IrInst *inst) {
    return inst->op == OP_CALL ? inst->callee->id : inst->index;
}

// The order of two operands does not count, so that they may commute.
static uint32_t hash_of(const IrInst *inst, uint32_t version) {
    uint64_t operands = 0, weight = inst->count == 2 ? 1 : 31;
    for (uint32_t i = 0; i < inst->count; i++) operands = operands * weight + hash_mix(0, key_of(inst->operands[i]));
    uint64_t kind = (uint64_t)inst->type->id << 32 | inst->op << 24;
    return (uint32_t)hash_mix(operands + kind + detail_of(inst), (uint64_t)version << 12);
}

static bool is_same(const IrInst *a, const IrInst *b) {
    if (!ir_is_same_op(a, b)) return false;
    if (ir_commutes(a) && a->operands[0] == b->operands[1] && a->operands[1] == b->operands[0]) return true;
    return !memcmp(a->operands, b->operands, a->count * sizeof(IrInst *));
}

static bool can_be_shared(const IrInst *inst, Effects effects) {
    if (effects & EFFECTS_SEEN || inst->op == OP_VAR) return false;
    return !(effects & EFFECT_COLLECTIVE) || op_has(inst->op, OP_FRAGMENT_ONLY);
}

// The visible instruction that equals this one; or NULL, and this one becomes visible.
static IrInst *find_or_add(Numberer *n, IrInst *inst, uint32_t version) {
    uint32_t hash = hash_of(inst, version), *bucket = &n->buckets[hash & n->bucket_mask];
    for (uint32_t i = *bucket; i; i = n->visible[i].older) {
        const Visible *other = &n->visible[i];
        if (other->hash == hash && other->version == version && is_same(other->inst, inst)) return other->inst;
    }
    n->visible[++n->visible_count] = (Visible){inst, hash, version, *bucket};
    *bucket = n->visible_count;
    return NULL;
}

static void hide_all_but(Numberer *n, uint32_t count) {
    for (; n->visible_count > count; n->visible_count--) {
        const Visible *latest = &n->visible[n->visible_count];
        n->buckets[latest->hash & n->bucket_mask] = latest->older;
    }
}

static void number_inst(Numberer *n, IrInst *inst) {
    Effects effects = ir_effects(inst);
    if ((n->is_pinned && n->is_pinned[inst->id]) || !can_be_shared(inst, effects)) return;
    IrInst *earlier = find_or_add(n, inst, effects & EFFECT_READS ? version_read_by(n, inst) : 0);
    if (!earlier) return;
    if (!earlier->name && !inst->origin) earlier->name = inst->name;
    ir_replace(inst, earlier);
    ir_remove(inst);
    n->pass.has_changed = true;
}

static void number_block(Numberer *n, const IrBlock *block);

static void number_region(Numberer *n, const IrInst *region) {
    if (region->op == OP_LOOP)
        FOR_EACH_WITHIN (part, region)
            if (op_has(part->op, OP_WRITES)) note_writes(n, part);
    uint32_t visible_count = n->visible_count;
    for (uint32_t i = 0; i < region->region->blocks.count; i++) {
        number_block(n, ir_block(region, i));
        hide_all_but(n, visible_count);
    }
}

static void number_block(Numberer *n, const IrBlock *block) {
    for (IrInst *inst = block->first; inst; inst = inst->next) {
        ir_update_operands(inst);
        if (inst->type->kind != TYPE_VOID)
            number_inst(n, inst);
        else if (ir_is_region(inst))
            number_region(n, inst);
        if (op_has(inst->op, OP_WRITES)) note_writes(n, inst);
    }
}

static bool *find_pinned(const Pass *pass) {
    if (!pass->function->entry || !(pass->module->op_flags & OP_IS_PIN)) return NULL;
    bool *is_pinned = pass_table(pass, bool);
    FOR_EACH_INST (inst, pass->function)
        if (inst->op == OP_PIN_FRAGMENT) is_pinned[inst->operands[0]->id] = true;
    return is_pinned;
}

bool opt_number_values(IrModule *module, IrFunction *function) {
    Numberer n = {.pass = pass_begin(module, function)};
    while (n.bucket_mask < function->next_id) n.bucket_mask = 2 * n.bucket_mask + 1;
    n.buckets = arena_array(n.pass.scratch, uint32_t, n.bucket_mask + 1);
    n.visible = arena_take(n.pass.scratch, size_of_array(function->next_id, sizeof(Visible)));
    n.versions = pass_table(&n.pass, uint32_t);
    n.is_pinned = find_pinned(&n.pass);
    number_block(&n, function->body);
    return pass_end(&n.pass);
}
