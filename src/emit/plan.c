// Decides which values are written inline.
//
// Writing a value at its use delays it. Each value has a deadline, the last position to which that is harmless: a read
// may wait until the next write that can change it, an effect until the next effect or the next read that it can
// change, and a collective op until control flow can diverge. An expression inherits its inline operands' deadlines. A
// value that would miss its deadline is named where it stands, which is in time for its operands, so one pass decides
// all.
#include "emit/plan.h"

#include "ir/constant.h"
#include "ir/effects.h"
#include "ir/size.h"

enum {
    NEVER = INT32_MAX,
    MOST_WRITES_SKIPPED = 24, // looking further for a conflict would not be linear
    MOST_DELAY = 96,
    MOST_DEPTH = 120, // WGSL compilers refuse deep expressions: a bracket counts as 3, a link in a chain as 1
    MOST_REPEATED_IN_CONDITION = 120,
};

typedef struct Write Write;
struct Write {
    const IrInst *inst;
    const Write *next;
};

typedef struct {
    Plan plan;
    PlanStyle style;
    Arena *arena;
    uint32_t position;
    const Write **next_writes; // by a variable's id; at 0, for all memory outside the function
} Planner;

static bool only_decides(const IrInst *logical, const IrBlock *arm) {
    const IrInst *exit = arm->first;
    if (exit->op != OP_EXIT || exit->target != logical) return false;
    return exit->operands[0] == logical->operands[0] || ir_is_constant(exit->operands[0]);
}

Logical logical_parts(const IrInst *inst) {
    const IrInst *left = inst->operands[0];
    const IrBlock *then = ir_block(inst, BLOCK_THEN), *otherwise = ir_block(inst, BLOCK_OTHERWISE);
    bool is_then_long = only_decides(inst, otherwise);
    const IrBlock *right_block = is_then_long ? then : otherwise;
    const IrInst *outcome = (is_then_long ? otherwise : then)->last->operands[0];
    bool is_and = outcome == left ? is_then_long : outcome->constant->is_zero;
    const IrInst *exit = right_block->last;
    const IrInst *right = exit->op == OP_EXIT && exit->target == inst ? exit->operands[0] : NULL;
    return (Logical){is_and, is_and != is_then_long, left, right, right_block};
}

bool plan_is_constant(const Plan *plan, const IrInst *value) {
    if (value->op == OP_GLOBAL) return value->global->space == SPACE_CONST;
    return ir_is_constant(value) || plan_of(plan, value)->is_constant;
}

static ValuePlan *of(const Planner *p, const IrInst *value) {
    return plan_of(&p->plan, value);
}

// The same for an instruction, which is never a result.
static ValuePlan *at(const Planner *p, const IrInst *inst) {
    return &p->plan.values[inst->id];
}

static bool is_statement_region(const IrInst *inst) {
    return ir_is_region(inst) && !is_logical(inst);
}

static void note_loops_left(const Planner *p, const IrInst *jump) {
    if (jump->op == OP_EXIT) of(p, jump->target)->is_left = true;
    for (const IrInst *region = jump->block->owner; jump->op == OP_RETURN && region; region = region->block->owner)
        of(p, region)->is_left = true;
}

// Also clears the tables, but only for the ids still in use, which may be few.
static void number_block(Planner *p, const IrBlock *block) {
    for (uint32_t i = 0; i < block->parameters.count; i++) *at(p, block->parameters.items[i]) = (ValuePlan){0};
    for (const IrInst *inst = block->first; inst; inst = inst->next) {
        uint32_t position = ++p->position;
        *at(p, inst) = (ValuePlan){.position = position, .end = position, .deadline = NEVER};
        p->next_writes[inst->id] = NULL;
        if (op_has(inst->op, OP_IS_TERMINATOR)) note_loops_left(p, inst);
        if (!ir_is_region(inst)) continue;
        for (uint32_t i = 0; i < inst->region->blocks.count; i++) number_block(p, ir_block(inst, i));
        at(p, inst)->end = p->position;
    }
}

// The outermost loop around `inst` that starts after a position, or NULL.
static const IrInst *loop_entered_since(const Planner *p, const IrInst *inst, uint32_t position) {
    const IrInst *loop = NULL;
    for (inst = inst->block->owner; inst && at(p, inst)->position > position; inst = inst->block->owner)
        if (inst->op == OP_LOOP) loop = inst;
    return loop;
}

static uint32_t memory_of(IrInst *place) {
    const IrInst *root = ir_root(place);
    return root->op == OP_VAR ? root->id : 0;
}

static uint32_t next_conflict(const Planner *p, const IrInst *reader, uint32_t memory) {
    const Write *write = p->next_writes[memory];
    for (int i = 0; write && i < MOST_WRITES_SKIPPED && !ir_may_clobber(write->inst, reader); i++) write = write->next;
    if (!write) return NEVER;
    const IrInst *loop = loop_entered_since(p, write->inst, of(p, reader)->position);
    return of(p, loop ? loop : write->inst)->position;
}

static uint32_t read_deadline(const Planner *p, const IrInst *reader) {
    uint32_t deadline = reader->op == OP_LOAD ? NEVER : next_conflict(p, reader, 0);
    for (uint32_t i = 0; i < reader->count; i++)
        if (is_pointer(reader->operands[i]))
            deadline = smaller(deadline, next_conflict(p, reader, memory_of(reader->operands[i])));
    return deadline;
}

// With `has_more`, its operands have effects too, which any read might see.
static uint32_t effect_deadline(const Planner *p, const IrInst *effect, bool has_more) {
    const IrInst *inst = effect->next;
    for (int i = 0; i < MOST_DELAY; i++, inst = inst->next) {
        if (is_statement_region(inst)) break;
        Effects effects = ir_effects(inst);
        if (effects & (EFFECTS_SEEN | EFFECT_COLLECTIVE)) break;
        if ((effects & EFFECT_READS) && (has_more || ir_may_clobber(effect, inst))) break;
    }
    return of(p, inst)->position;
}

static void note_write_to(Planner *p, const IrInst *inst, uint32_t memory) {
    Write write = {inst, p->next_writes[memory]};
    p->next_writes[memory] = arena_copy(p->arena, &write, sizeof write);
}

static void note_write(Planner *p, const IrInst *inst) {
    if (inst->op != OP_STORE || !memory_of(inst->operands[0])) note_write_to(p, inst, 0);
    for (uint32_t i = 0; i < inst->count; i++)
        if (is_pointer(inst->operands[i]) && memory_of(inst->operands[i]))
            note_write_to(p, inst, memory_of(inst->operands[i]));
}

// `fence` is the next position at which invocations may part ways.
static void set_deadline(Planner *p, const IrInst *inst, Effects effects, uint32_t fence) {
    ValuePlan *value = at(p, inst);
    value->is_pinned = effects & (EFFECTS_SEEN | EFFECT_COLLECTIVE);
    if (!value->uses || (effects & EFFECTS_SEEN)) return;
    if ((effects & EFFECT_READS) && !is_logical(inst)) value->deadline = read_deadline(p, inst);
    if (effects & EFFECT_COLLECTIVE) value->deadline = smaller(value->deadline, fence);
}

// In `a[i] += x` the place is used twice and written once.
static bool is_updated_in_place(const Planner *p, const IrInst *store) {
    const IrInst *value = store->operands[1];
    if (!op_has(value->op, OP_IS_OPERATOR) || value->count != 2 || of(p, value)->uses != 1) return false;
    return value->operands[0]->op == OP_LOAD && value->operands[0]->operands[0] == store->operands[0];
}

// An access is written wherever it is used, so its operands are used there too.
static void note_use(Planner *p, const IrInst *user, const IrInst *operand) {
    ValuePlan *value = of(p, operand);
    const ValuePlan *own = at(p, user);
    bool is_through = user->op == OP_ACCESS;
    value->uses = smaller(value->uses + (is_through ? own->uses : 1), NEVER);
    value->selections += user->op == OP_EXTRACT || user->op == OP_SWIZZLE;
    value->last_use = larger(value->last_use, is_through ? own->last_use : own->position);
    if (user->block != maker_of(operand)->block) {
        value->is_used_apart = true;
        value->is_used_in_loop |= loop_entered_since(p, user, value->position) != NULL;
    }
    if (!is_through) return;
    value->spared_uses += own->spared_uses;
    value->is_used_apart |= own->is_used_apart;
    value->is_used_in_loop |= own->is_used_in_loop;
}

static bool is_selection(const IrInst *inst) {
    return inst->op == OP_LOAD || inst->op == OP_ACCESS || inst->op == OP_EXTRACT || inst->op == OP_SWIZZLE;
}

static bool is_written(const Planner *p, const IrInst *inst) {
    if (is_selection(inst)) return at(p, inst)->uses;
    if (inst->op != OP_EXIT || !inst->count) return inst->op != OP_LOCAL;
    return inst->block == logical_parts(inst->target).right_block;
}

static void note_uses(Planner *p, const IrInst *inst) {
    if (!is_written(p, inst)) return;
    at(p, inst)->is_written = true;
    for (uint32_t i = 0; i < inst->count; i++)
        if (!ir_is_shared(inst->operands[i])) note_use(p, inst, inst->operands[i]);
    if (inst->op == OP_STORE && inst->operands[0]->op == OP_ACCESS && is_updated_in_place(p, inst))
        of(p, inst->operands[0])->spared_uses++;
}

static void analyze_backwards(Planner *p, const IrBlock *block);

// Gives the fence for what comes before it.
static uint32_t analyze_effects(Planner *p, const IrInst *inst, uint32_t fence) {
    bool is_region = ir_is_region(inst);
    Effects effects = is_statement_region(inst) ? EFFECT_JUMPS : ir_find_effects(inst);
    set_deadline(p, inst, effects, fence);
    for (uint32_t i = is_region ? inst->region->blocks.count : 0; i--;) analyze_backwards(p, ir_block(inst, i));
    if (!is_region && (effects & (EFFECT_WRITES | EFFECT_SYNCHRONIZES))) note_write(p, inst);
    return effects & (EFFECT_JUMPS | EFFECT_DISCARDS) ? at(p, inst)->position : fence;
}

static void analyze_backwards(Planner *p, const IrBlock *block) {
    uint32_t fence = NEVER;
    for (const IrInst *inst = block->last; inst; inst = inst->previous) {
        if (op_has(inst->op, OP_MAY_HAVE_EFFECTS)) fence = analyze_effects(p, inst, fence);
        note_uses(p, inst);
    }
}

static inline void inherit(const Planner *p, ValuePlan *value, const IrInst *operand, uint32_t nesting) {
    const ValuePlan *inner = !ir_is_shared(operand) ? of(p, operand) : NULL;
    value->is_constant &= plan_is_constant(&p->plan, operand);
    if (!inner || inner->form != FORM_INLINE) {
        value->size += inner ? 1 : ir_mention_size(operand);
        return;
    }
    value->size = smaller(value->size + inner->size, UINT16_MAX);
    value->depth = (uint8_t)larger(value->depth, smaller(inner->depth + nesting, MOST_DEPTH));
    value->is_pinned |= inner->is_pinned;
    value->is_costly |= inner->is_costly;
    value->is_path &= inner->is_path;
    value->deadline = smaller(value->deadline, inner->deadline);
}

// Another invocation may write shared memory between two reads of it.
static bool is_costly(const IrInst *inst) {
    if (inst->op != OP_LOAD) return inst->op == OP_CALL || op_has(inst->op, OP_READS);
    const Type *pointer = inst->operands[0]->type;
    return pointer->pointer.space == SPACE_WORKGROUP ||
           (pointer->pointer.space == SPACE_STORAGE && pointer->pointer.access != ACCESS_READ);
}

static bool has_pinned_operand(const Planner *p, const IrInst *inst) {
    for (uint32_t i = 0; i < inst->count; i++)
        if (plan_inlined(&p->plan, inst->operands[i]) && of(p, inst->operands[i])->is_pinned) return true;
    return false;
}

static bool continues_chain(const IrInst *inst) {
    if (is_selection(inst)) return true;
    Op first = inst->operands[0]->op;
    return (inst->op == OP_IF || op_has(inst->op, OP_IS_OPERATOR)) && (first == inst->op || first == OP_RESULT);
}

// An effect's own deadline is no later than the next write, so what it reads stays valid up to there.
static void measure(const Planner *p, const IrInst *inst) {
    ValuePlan *value = at(p, inst);
    bool has_effects = value->is_pinned && ir_has_effects(inst);
    value->size = ir_own_size(inst);
    value->is_costly = is_costly(inst);
    value->is_constant = op_has(inst->op, OP_IS_CONST);
    value->is_path = is_selection(inst);
    for (uint32_t i = 0; i < inst->count; i++)
        inherit(p, value, inst->operands[i], !i && continues_chain(inst) ? 1 : 3);
    if (is_logical(inst)) inherit(p, value, logical_parts(inst).right, 3);
    if (has_effects) value->deadline = effect_deadline(p, inst, has_pinned_operand(p, inst));
}

static bool is_in_condition(const IrInst *inst) {
    return inst->block->owner && is_logical(inst->block->owner);
}

static bool can_wait(const ValuePlan *value) {
    if (value->last_use > value->deadline || value->depth >= MOST_DEPTH) return false;
    if (value->is_pinned) return value->uses == 1 && !value->is_used_apart;
    return !value->is_costly || (value->uses == 1 && !value->is_used_in_loop);
}

static bool is_better_inline(const Planner *p, const IrInst *inst) {
    const ValuePlan *value = at(p, inst);
    uint32_t uses = value->uses > value->spared_uses ? value->uses - value->spared_uses : 1;
    uint64_t repeated = (uint64_t)(uses - 1) * value->size;
    if (uses > 1 && op_has(inst->op, OP_IS_OPERATOR)) repeated += (uint64_t)2 * value->selections;
    if (is_in_condition(inst)) return repeated <= MOST_REPEATED_IN_CONDITION;
    if (p->style == PLAN_SHORTEST) return repeated <= SIZE_OF_NAMING + uses;
    return !author_name(inst) && (uses == 1 || value->is_path || value->size <= 3);
}

static bool is_one_expression(const Planner *p, Logical logical) {
    const IrBlock *block = logical.right_block;
    for (const IrInst *inst = block->first; inst != block->last; inst = inst->next)
        if (of(p, inst)->form != FORM_INLINE) return false;
    return logical.right;
}

static Form choose_form(const Planner *p, const IrInst *inst) {
    if (!at(p, inst)->is_written) return FORM_INLINE;
    if (inst->op == OP_VAR || !at(p, inst)->uses) return FORM_STATEMENT;
    if (is_logical(inst) && !is_one_expression(p, logical_parts(inst))) return FORM_STATEMENT;
    measure(p, inst);
    if (inst->op == OP_ACCESS || p->style == PLAN_EXPRESSION) return FORM_INLINE;
    return inst->op != OP_BIND && can_wait(at(p, inst)) && is_better_inline(p, inst) ? FORM_INLINE : FORM_NAMED;
}

static void choose_forms(const Planner *p, const IrBlock *block) {
    for (const IrInst *inst = block->first; inst; inst = inst->next) {
        for (uint32_t i = 0; ir_is_region(inst) && i < inst->region->blocks.count; i++)
            choose_forms(p, ir_block(inst, i));
        at(p, inst)->form = choose_form(p, inst);
    }
}

// What an inline value mentions is needed for as long as that value is.
static void extend_lifetimes(const Planner *p, const IrBlock *block, uint32_t at_least) {
    for (const IrInst *inst = block->last; inst; inst = inst->previous) {
        const ValuePlan *user = at(p, inst);
        uint32_t written = larger(at_least, user->form == FORM_INLINE ? user->last_use : user->position);
        for (uint32_t i = ir_is_region(inst) ? inst->region->blocks.count : 0; i--;)
            extend_lifetimes(p, ir_block(inst, i), is_logical(inst) ? written : 0);
        for (uint32_t i = 0; user->is_written && i < inst->count; i++) {
            if (ir_is_shared(inst->operands[i])) continue;
            ValuePlan *value = of(p, inst->operands[i]);
            const IrInst *loop = value->is_used_in_loop ? loop_entered_since(p, inst, value->position) : NULL;
            value->last_use = larger(value->last_use, larger(written, loop ? at(p, loop)->end : 0));
        }
    }
}

Plan plan_function(const IrFunction *function, PlanStyle style, Arena *arena) {
    Planner p = {
        .plan = {arena_take(arena, size_of_array(function->next_id, sizeof(ValuePlan)))},
        .style = style,
        .arena = arena,
        .next_writes = arena_take(arena, size_of_array(function->next_id, sizeof(Write *))),
    };
    p.plan.values[0] = (ValuePlan){0};
    p.next_writes[0] = NULL;
    number_block(&p, function->body);
    analyze_backwards(&p, function->body);
    choose_forms(&p, function->body);
    extend_lifetimes(&p, function->body, 0);
    return p.plan;
}

static const Atom *member_name(const Type *whole, const IrInst *index) {
    return whole->kind == TYPE_STRUCT ? whole->members[index->constant->integer].name : NULL;
}

const Atom *invent_name(Context *context, const IrInst *value) {
    const Atom *name = NULL;
    if (value->op == OP_LOAD || value->op == OP_BIND) value = value->operands[0];
    if (value->op == OP_GLOBAL || value->op == OP_VAR || value->op == OP_PARAMETER) name = value->name;
    if (value->op == OP_ACCESS) name = member_name(value->operands[0]->type->element, value->operands[1]);
    if (value->op == OP_EXTRACT) name = member_name(value->operands[0]->type, value->operands[1]);
    if (name) return name;
    bool is_call = value->op == OP_CALL || op_has(value->op, OP_IS_BUILTIN);
    bool is_test = is_logical(value) || type_is_bool(value->type);
    return intern_text(context, is_test ? "condition" : is_call ? "result" : "value");
}
