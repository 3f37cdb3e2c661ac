// Whether a value that could be missing is sure to be there, as after `if (x !== undefined)` or a store on every path.
//
// The search goes back through what has been built so far. It may fail to see that a value is there, but never sees one
// that is not.
#include "eval/gpu/gpu.h"

enum { MOST_SEARCHED = 1 << 14 };

typedef struct {
    const IrInst *flag;     // the boolean that says whether the value is there
    const IrInst *variable; // that it was loaded from, if the search follows that instead
    bool can_relapse;
    uint32_t steps;
} Search;

// What a stretch of code says about the flag at its end.
typedef enum { SHOWS_NOTHING, SHOWS_PRESENT, MAY_CLEAR } Evidence;

static bool is_store_to(const IrInst *inst, const IrInst *variable) {
    return inst->op == OP_STORE && inst->operands[0] == variable;
}

static bool is_flag(const Search *s, const IrInst *value, const IrInst *test) {
    if (!s->variable) return value == s->flag;
    if (value->op != OP_LOAD || value->operands[0] != s->variable) return false;
    for (; s->can_relapse && value && value != test; value = value->next)
        if (is_store_to(value, s->variable)) return false;
    return true;
}

static bool implies(Search *s, const IrInst *condition, bool truth, const IrInst *test);

// The result of `&&` or `||`.
static bool choice_implies(Search *s, const IrInst *choice, bool truth, const IrInst *test) {
    for (uint32_t i = BLOCK_THEN; i <= BLOCK_OTHERWISE; i++) {
        const IrInst *exit = ir_block(choice, i)->last;
        if (exit->op != OP_EXIT || exit->target != choice) continue;
        if (!implies(s, exit->operands[0], truth, test) && !implies(s, choice->operands[0], i == BLOCK_THEN, test))
            return false;
    }
    return true;
}

// Whether the flag is set if the condition of `test` has this truth.
static bool implies(Search *s, const IrInst *condition, bool truth, const IrInst *test) {
    if (++s->steps > MOST_SEARCHED || condition->type->kind != TYPE_BOOL) return false;
    if (is_flag(s, condition, test)) return truth;
    if (ir_is_constant(condition)) return condition->constant->integer != truth;
    if (condition->op == OP_NOT) return implies(s, condition->operands[0], !truth, test);
    if (condition->op == (truth ? OP_AND : OP_OR))
        return implies(s, condition->operands[0], truth, test) || implies(s, condition->operands[1], truth, test);
    const IrInst *maker = maker_of(condition);
    return condition->op == OP_RESULT && maker->op == OP_IF && choice_implies(s, maker, truth, test);
}

// A loop may clear the flag further on, in code that is yet to be built.
static Evidence on_entering(Search *s, const IrBlock *block) {
    const IrInst *region = block->owner;
    if (region->op == OP_LOOP && s->variable && s->can_relapse) return MAY_CLEAR;
    bool is_tested = region->op == OP_IF && implies(s, region->operands[0], block == ir_block(region, 0), region);
    return is_tested ? SHOWS_PRESENT : SHOWS_NOTHING;
}

static Evidence look_back(Search *s, const IrBlock *block, const IrInst *last, const IrInst *limit);

static Evidence on_leaving(Search *s, const IrInst *region) {
    Evidence evidence = SHOWS_PRESENT;
    FOR_EACH_WITHIN (exit, region) {
        if (++s->steps > MOST_SEARCHED) return MAY_CLEAR;
        if (exit->op != OP_EXIT || exit->target != region) continue;
        Evidence path = look_back(s, exit->block, exit->previous, region);
        if (path == MAY_CLEAR) return path;
        if (path == SHOWS_NOTHING) evidence = path;
    }
    return evidence;
}

static Evidence evidence_of(Search *s, const IrInst *inst) {
    if (++s->steps > MOST_SEARCHED || inst == (s->variable ? s->variable : s->flag)) return MAY_CLEAR;
    if (ir_is_region(inst)) return on_leaving(s, inst);
    if (!is_store_to(inst, s->variable)) return SHOWS_NOTHING;
    return ir_is_constant(inst->operands[1]) && inst->operands[1]->constant->integer ? SHOWS_PRESENT : MAY_CLEAR;
}

// From `last`, which is NULL at the start of the block, to the start of the region `limit` or of the function.
static Evidence look_back(Search *s, const IrBlock *block, const IrInst *last, const IrInst *limit) {
    for (;; last = block->owner->previous, block = block->owner->block) {
        Evidence evidence = SHOWS_NOTHING;
        for (; last && !evidence; last = last->previous) evidence = evidence_of(s, last);
        if (!evidence && block->owner) evidence = on_entering(s, block);
        if (evidence || !block->owner || block->owner == limit) return evidence;
    }
}

static bool finds_present(Eval *e, Search search, const IrBlock *block, const IrInst *last) {
    Evidence evidence = look_back(&search, block, last, NULL);
    e->steps += search.steps / 16;
    return evidence == SHOWS_PRESENT;
}

bool is_sure_to_be_present(Eval *e, const Optional *optional) {
    const IrInst *flag = optional->is_present;
    const IrBuilder *b = builder(e);
    if (finds_present(e, (Search){flag}, b->block, b->before ? b->before->previous : b->block->last)) return true;
    return flag->op == OP_LOAD &&
           finds_present(e, (Search){flag, flag->operands[0], optional->can_relapse}, flag->block, flag->previous);
}
