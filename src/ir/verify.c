#include "ir/verify.h"

#include "ir/constant.h"
#include "ir/print.h"

enum { NO_CONTINUE = INT32_MAX };

typedef struct {
    const IrInst *holder;               // of this id, once seen
    bool is_visible;                    // for a region: whether the walk is inside it
    bool is_continuing;                 // loops: the walk has passed the body
    uint32_t at_statement, at_continue; // loops: how many values were visible at the body's current and first continue
} Entry;

typedef struct {
    const IrModule *module;
    const IrFunction *function;
    Arena *scratch;
    Entry *entries; // by id
    Vec(uint32_t) visible;
    const char *fault;
    const IrInst *at;
} Verifier;

static bool require(Verifier *v, bool holds, const IrInst *inst, const char *fault) {
    if (!holds && !v->fault) {
        v->fault = fault;
        v->at = inst;
    }
    return holds;
}

static bool is_kind(const IrInst *value, TypeKind kind) {
    return value->type->kind == kind;
}

static bool is_index(const IrInst *value) {
    return is_kind(value, TYPE_I32) || is_kind(value, TYPE_U32);
}

// NULL where the index does not suit the composite.
static const Type *indexed_type(const Type *composite, const IrInst *index) {
    if (!type_is_composite(composite) || !is_index(index)) return NULL;
    if (composite->kind != TYPE_STRUCT) return composite->element;
    return is_known_part(composite, index) ? type_part(composite, (uint32_t)index->constant->integer) : NULL;
}

static bool is_access_typed(const IrInst *inst) {
    const Type *whole = inst->operands[0]->type, *part = inst->type;
    return whole->kind == TYPE_POINTER && part->kind == TYPE_POINTER && whole->pointer.space == part->pointer.space &&
           whole->pointer.access == part->pointer.access &&
           indexed_type(whole->element, inst->operands[1]) == part->element;
}

static bool is_construct_typed(const IrInst *inst) {
    const Type *type = inst->type;
    if (!type_is_composite(type) || !inst->count) return false;
    bool takes_scalars = type->kind == TYPE_VECTOR || (type->kind == TYPE_MATRIX && inst->count != type->count);
    if (!takes_scalars && inst->count != type->count) return false;
    uint32_t scalars = 0;
    for (uint32_t i = 0; i < inst->count; i++) {
        const Type *part = inst->operands[i]->type;
        if (takes_scalars ? type_scalar_of(part) != type_scalar_of(type) : part != type_part(type, i)) return false;
        scalars += type_width(part);
    }
    return !takes_scalars || scalars == type->count * type_width(type->element) || scalars == 1;
}

static bool is_swizzle_typed(const IrInst *inst) {
    const Type *source = inst->operands[0]->type;
    if (source->kind != TYPE_VECTOR || !is_kind(inst, TYPE_VECTOR) || inst->type->element != source->element)
        return false;
    for (uint32_t i = 0; i < inst->type->count; i++)
        if ((inst->index >> 2 * i & 3) >= source->count) return false;
    return true;
}

static bool is_convert_typed(Types *types, const IrInst *inst) {
    const Type *from = inst->operands[0]->type, *scalar = type_scalar_of(inst->type);
    return scalar && type_scalar_of(from) && type_with_scalar(types, from, scalar) == inst->type;
}

static bool operands_match(const IrInst *inst, const IrInsts *receivers) {
    if (inst->count != receivers->count) return false;
    for (uint32_t i = 0; i < inst->count; i++)
        if (inst->operands[i]->type != receivers->items[i]->type) return false;
    return true;
}

static bool values_match(IrInst *const *values, uint32_t count, const IrIos *ios) {
    if (count != ios->count) return false;
    for (uint32_t i = 0; i < count; i++)
        if (values[i]->type != ios->items[i].type) return false;
    return true;
}

static bool is_return_typed(const IrFunction *function, const IrInst *inst) {
    if (function->entry) return values_match(inst->operands, inst->count, &function->entry->outputs);
    if (function->result->kind == TYPE_VOID) return !inst->count;
    return inst->count == 1 && inst->operands[0]->type == function->result;
}

static bool is_overload(Types *types, const IrInst *inst) {
    const Type *arguments[MOST_OP_OPERANDS];
    if (inst->count > MOST_OP_OPERANDS) return false;
    for (uint32_t i = 0; i < inst->count; i++) arguments[i] = inst->operands[i]->type;
    Signature signature;
    return op_resolve(types, inst->op, arguments, inst->count, CONVERT_NOTHING, &signature) &&
           signature.result == inst->type;
}

static bool points_to(const IrInst *pointer, const Type *type, Access access) {
    return is_kind(pointer, TYPE_POINTER) && pointer->type->element == type && pointer->type->pointer.access & access;
}

static bool is_typed(const Verifier *v, const IrInst *inst) {
    IrInst *const *operands = inst->operands;
    uint32_t count = inst->count;
    switch (inst->op) {
    case OP_IF: return count == 1 && is_kind(operands[0], TYPE_BOOL) && inst->region->blocks.count == 2;
    case OP_SWITCH: return count == 1 && is_index(operands[0]);
    case OP_LOOP: return inst->region->blocks.count == 2 && operands_match(inst, &ir_block(inst, 0)->parameters);
    case OP_SCOPE: return !count && inst->region->blocks.count == 1;
    case OP_EXIT:
    case OP_CONTINUE:
    case OP_REPEAT: return operands_match(inst, ir_jump_receivers(inst));
    case OP_RETURN: return is_return_typed(v->function, inst);
    case OP_UNREACHABLE:
    case OP_DISCARD: return !count;
    case OP_VAR: return count ? points_to(inst, operands[0]->type, ACCESS_WRITE) : is_kind(inst, TYPE_POINTER);
    case OP_ACCESS: return count == 2 && is_access_typed(inst);
    case OP_LOAD: return count == 1 && points_to(operands[0], inst->type, ACCESS_READ);
    case OP_STORE: return count == 2 && points_to(operands[0], operands[1]->type, ACCESS_WRITE);
    case OP_CONSTRUCT: return is_construct_typed(inst);
    case OP_EXTRACT: return count == 2 && indexed_type(operands[0]->type, operands[1]) == inst->type;
    case OP_INSERT:
        return count == 3 && operands[0]->type == inst->type &&
               indexed_type(inst->type, operands[1]) == operands[2]->type;
    case OP_SWIZZLE: return count == 1 && is_swizzle_typed(inst);
    case OP_CONVERT: return count == 1 && is_convert_typed(v->module->types, inst);
    case OP_BITCAST: return count == 1 && operands[0]->type->size == inst->type->size;
    case OP_CALL: return inst->type == inst->callee->result && operands_match(inst, &inst->callee->body->parameters);
    case OP_PIN_CPU:
    case OP_PIN_VERTEX:
    case OP_PIN_FLAT:
    case OP_PIN_FRAGMENT:
    case OP_BIND: return count == 1 && operands[0]->type == inst->type;
    case OP_LOCAL: return count <= 1;
    default: return op_has(inst->op, OP_IS_BUILTIN | OP_IS_OPERATOR) && is_overload(v->module->types, inst);
    }
}

static bool is_visible(const Verifier *v, const IrInst *value) {
    if (!value->id || value->id >= v->function->next_id) return false;
    return v->entries[value->id].holder == value && v->entries[value->id].is_visible;
}

static bool check_operand(Verifier *v, const IrInst *inst, const IrInst *operand) {
    if (!operand) return require(v, false, inst, "an operand is missing");
    const Type *scalar = type_scalar_of(operand->type);
    bool is_abstract = scalar && (scalar->kind == TYPE_ABSTRACT_INT || scalar->kind == TYPE_ABSTRACT_FLOAT);
    return require(v, !operand->replacement, inst, "an operand has been replaced") &&
           require(v, !is_abstract && !is_kind(operand, TYPE_VOID), inst, "an operand is abstract or void") &&
           require(v, ir_is_shared(operand) || is_visible(v, operand), inst, "an operand is not visible");
}

static bool check_jump(Verifier *v, const IrInst *jump) {
    const IrInst *target = jump->target;
    if (!require(v, ir_is_region(target) && is_visible(v, target), jump, "the target is not around it")) return false;
    Entry *entry = &v->entries[target->id];
    if (jump->op == OP_EXIT) return true;
    if (jump->op == OP_CONTINUE && entry->at_continue == NO_CONTINUE) entry->at_continue = entry->at_statement;
    bool is_placed =
        jump->op == OP_REPEAT ? entry->is_continuing && jump->block->owner == target : !entry->is_continuing;
    return require(v, target->op == OP_LOOP && is_placed, jump, "the jump is in the wrong part of its loop");
}

static bool claim_id(Verifier *v, const IrInst *value) {
    bool is_free = value->id && value->id < v->function->next_id && !v->entries[value->id].holder;
    if (is_free) v->entries[value->id] = (Entry){.holder = value, .is_visible = true, .at_continue = NO_CONTINUE};
    return require(v, is_free, value, "an id is taken or out of range");
}

static void define(Verifier *v, const IrInst *value) {
    if (claim_id(v, value)) vec_push(v->scratch, &v->visible, value->id);
}

static void define_all(Verifier *v, const IrInsts *values, Op op, const IrInst *owner) {
    for (uint32_t i = 0; i < values->count; i++) {
        const IrInst *value = values->items[i];
        require(v, value->op == op && value->index == i && value->block && value->block->owner == owner, owner,
                "a result or parameter has the wrong index or block");
        require(v, !owner || value->type->is_constructible, owner, "a result or parameter is not a plain value");
        define(v, value);
    }
}

static void hide_from(Verifier *v, uint32_t count) {
    while (v->visible.count > count) v->entries[v->visible.items[--v->visible.count]].is_visible = false;
}

static void check_block(Verifier *v, const IrBlock *block, const IrInst *owner);

static void check_clauses(Verifier *v, const IrInst *region) {
    uint32_t defaults = 0;
    for (uint32_t i = 0; i < region->region->blocks.count; i++) {
        const IrBlock *block = ir_block(region, i);
        defaults += block->is_default;
        require(v, block->is_default || block->cases.count, region, "a clause has no case");
        for (uint32_t j = 0; j < block->cases.count; j++)
            require(v, block->cases.items[j]->type == region->operands[0]->type, region, "a case has the wrong type");
    }
    require(v, defaults == 1, region, "a switch needs one default");
}

static void check_region(Verifier *v, const IrInst *region) {
    if (!claim_id(v, region)) return;
    Entry *entry = &v->entries[region->id];
    uint32_t outside = v->visible.count;
    if (region->op == OP_SWITCH) check_clauses(v, region);
    for (uint32_t i = 0; i < region->region->blocks.count; i++) {
        const IrBlock *block = ir_block(region, i);
        require(v, region->op == OP_LOOP || !block->parameters.count, region, "only a loop's blocks have parameters");
        check_block(v, block, region);
        bool is_body = region->op == OP_LOOP && i == BLOCK_BODY;
        hide_from(v, is_body ? entry->at_continue : outside);
        entry->is_continuing = is_body;
    }
    entry->is_visible = false;
    define_all(v, &region->region->results, OP_RESULT, region);
}

static void check_inst(Verifier *v, const IrInst *inst) {
    for (uint32_t i = 0; i < inst->count; i++)
        if (!check_operand(v, inst, inst->operands[i])) return;
    if (ir_is_jump(inst) && !check_jump(v, inst)) return;
    if (!require(v, is_typed(v, inst), inst, "the op does not take these operands, or gives another type")) return;
    if (ir_is_region(inst))
        check_region(v, inst);
    else
        define(v, inst);
}

// Leaves what the block defines visible.
static void check_block(Verifier *v, const IrBlock *block, const IrInst *owner) {
    require(v, block->owner == owner, owner, "a block has the wrong owner");
    require(v, ir_is_terminated(block), block->last ? block->last : owner, "a block has no terminator");
    define_all(v, &block->parameters, OP_PARAMETER, owner);
    const IrInst *previous = NULL;
    for (const IrInst *inst = block->first; inst && !v->fault; previous = inst, inst = inst->next) {
        require(v, inst->block == block && inst->previous == previous, inst, "the links are broken");
        require(v, op_has(inst->op, OP_IS_TERMINATOR) == (inst == block->last), inst, "a terminator is not last");
        if (owner) v->entries[owner->id].at_statement = v->visible.count;
        check_inst(v, inst);
    }
}

const char *ir_verify_function(const IrModule *module, const IrFunction *function) {
    Verifier v = {.module = module, .function = function, .scratch = &module->context->scratch};
    ArenaMark mark = arena_mark(v.scratch);
    v.entries = arena_array(v.scratch, Entry, function->next_id);
    const IrInsts *parameters = &function->body->parameters;
    require(&v, !function->entry || values_match(parameters->items, parameters->count, &function->entry->inputs), NULL,
            "the parameters are not the entry point's inputs");
    check_block(&v, function->body, NULL);
    arena_rewind(v.scratch, mark);
    if (!v.fault) return NULL;

    Buffer out = {.arena = &module->context->arena};
    buffer_format(&out, "%s\n", v.fault);
    ir_print_function(module, function, v.at, &out);
    return buffer_finish(&out).data;
}

const char *ir_verify_module(const IrModule *module) {
    Arena *scratch = &module->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    IrFunctions functions = ir_reachable_functions(module, scratch);
    const char *fault = NULL;
    for (uint32_t i = 0; i < functions.count && !fault; i++) fault = ir_verify_function(module, functions.items[i]);
    arena_rewind(scratch, mark);
    return fault;
}
