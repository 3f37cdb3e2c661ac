#include "ir/builder.h"

#include "ir/fold.h"

#include <assert.h>

static Arena *arena_of(const IrBuilder *b) {
    return &b->module->context->arena;
}

static const Type *scalar(const IrBuilder *b, TypeKind kind) {
    return type_scalar(b->module->types, kind);
}

// Its operands follow it in memory.
static inline IrInst *new_value(IrBuilder *b, Op op, const Type *type, uint32_t count) {
    IrInst *inst = arena_take(arena_of(b), sizeof *inst + size_of_array(count, sizeof(IrInst *)));
    *inst = (IrInst){.op = op, .id = b->function->next_id++, .count = count, .type = type, .span = b->span};
    inst->operands = (IrInst **)(inst + 1);
    return inst;
}

IrInst *ir_emit(IrBuilder *b, Op op, const Type *type, IrInst *const *operands, uint32_t count) {
    IrInst *inst = new_value(b, op, type ? type : scalar(b, TYPE_VOID), count);
    for (uint32_t i = 0; i < count; i++) inst->operands[i] = operands[i];
    ir_insert(b->block, b->before, inst);
    b->module->op_flags |= OP_FLAGS[op];
    return inst;
}

IrInst *ir_fold(IrModule *module, Op op, const Type *type, IrInst *const *operands, uint32_t count, uint32_t index) {
    if (!ir_are_constants(operands, count) || !type) return NULL;
    Arena *scratch = &module->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    const Constant **constants = arena_take(scratch, count * sizeof(Constant *));
    for (uint32_t i = 0; i < count; i++) constants[i] = operands[i]->constant;
    const Constant *result = fold_op(module->types, op, type, constants, count, index, FOLD_AS_RUN_TIME);
    arena_rewind(scratch, mark);
    return result ? constant_value(result) : NULL;
}

IrInst *ir_op(IrBuilder *b, Op op, const Type *type, IrInst *const *operands, uint32_t count) {
    IrInst *folded = ir_are_constants(operands, count) ? ir_fold(b->module, op, type, operands, count, 0) : NULL;
    return folded ? folded : ir_emit(b, op, type, operands, count);
}

static IrInst *resolved_op(IrBuilder *b, Op op, IrInst *const *operands, uint32_t count) {
    const Type *types[] = {operands[0]->type, operands[count - 1]->type};
    Signature signature = {0};
    bool is_resolved = op_resolve(b->module->types, op, types, count, CONVERT_NOTHING, &signature);
    assert(is_resolved);
    (void)is_resolved;
    return ir_op(b, op, signature.result, operands, count);
}

IrInst *ir_unary(IrBuilder *b, Op op, IrInst *operand) {
    return resolved_op(b, op, &operand, 1);
}

IrInst *ir_binary(IrBuilder *b, Op op, IrInst *left, IrInst *right) {
    return resolved_op(b, op, (IrInst *[]){left, right}, 2);
}

IrInst *ir_select(IrBuilder *b, IrInst *if_false, IrInst *if_true, IrInst *condition) {
    return ir_op(b, OP_SELECT, if_true->type, (IrInst *[]){if_false, if_true, condition}, 3);
}

IrInst *ir_construct(IrBuilder *b, const Type *type, IrInst *const *parts, uint32_t count) {
    return count ? ir_op(b, OP_CONSTRUCT, type, parts, count) : ir_zero(b, type);
}

static const Type *part_type(const Type *composite, const IrInst *index) {
    return type_part(composite, ir_is_constant(index) ? (uint32_t)index->constant->integer : 0);
}

IrInst *ir_extract(IrBuilder *b, IrInst *composite, IrInst *index) {
    return ir_op(b, OP_EXTRACT, part_type(composite->type, index), (IrInst *[]){composite, index}, 2);
}

IrInst *ir_swizzle(IrBuilder *b, IrInst *vector, const uint8_t *components, uint32_t count) {
    if (count == 1) return ir_extract(b, vector, ir_index(b, components[0]));
    uint32_t packed = 0;
    for (uint32_t i = 0; i < count; i++) packed |= (uint32_t)components[i] << 2 * i;
    const Type *type = type_vector(b->module->types, vector->type->element, count);
    IrInst *folded = ir_fold(b->module, OP_SWIZZLE, type, &vector, 1, packed);
    if (folded) return folded;
    IrInst *inst = ir_emit(b, OP_SWIZZLE, type, &vector, 1);
    inst->index = packed;
    return inst;
}

IrInst *ir_convert(IrBuilder *b, IrInst *value, const Type *type) {
    return value->type == type ? value : ir_op(b, OP_CONVERT, type, &value, 1);
}

IrInst *ir_number(IrBuilder *b, const Type *type, double value) {
    return constant_value(constant_number(b->module->types, type, value));
}

IrInst *ir_index(IrBuilder *b, uint32_t index) {
    Types *types = b->module->types;
    const Constant *large = NULL, **known = index < COUNT_OF(types->indices) ? &types->indices[index] : &large;
    if (!*known) *known = constant_integer(types, scalar(b, TYPE_I32), index);
    return constant_value(*known);
}

IrInst *ir_bool(IrBuilder *b, bool value) {
    return constant_value(constant_bool(b->module->types, value));
}

IrInst *ir_zero(IrBuilder *b, const Type *type) {
    return constant_value(constant_zero(b->module->types, type));
}

IrInst *ir_var(IrBuilder *b, const Type *type, IrInst *initial) {
    const Type *pointer = type_pointer(b->module->types, SPACE_FUNCTION, ACCESS_READ_WRITE, type);
    return ir_emit(b, OP_VAR, pointer, &initial, initial != NULL);
}

IrInst *ir_access(IrBuilder *b, IrInst *pointer, IrInst *index) {
    const Type *whole = pointer->type, *part = part_type(whole->element, index);
    const Type *type = type_pointer(b->module->types, whole->pointer.space, whole->pointer.access, part);
    return ir_emit(b, OP_ACCESS, type, (IrInst *[]){pointer, index}, 2);
}

IrInst *ir_load(IrBuilder *b, IrInst *pointer) {
    return ir_emit(b, OP_LOAD, pointer->type->element, &pointer, 1);
}

IrInst *ir_store(IrBuilder *b, IrInst *pointer, IrInst *value) {
    return ir_emit(b, OP_STORE, NULL, (IrInst *[]){pointer, value}, 2);
}

IrInst *ir_call(IrBuilder *b, IrFunction *callee, IrInst *const *arguments, uint32_t count) {
    IrInst *call = ir_emit(b, OP_CALL, callee->result, arguments, count);
    call->callee = callee;
    return call;
}

IrInst *ir_region(IrBuilder *b, Op op, IrInst *const *operands, uint32_t count) {
    IrInst *region = ir_emit(b, op, NULL, operands, count);
    region->region = arena_new(arena_of(b), IrRegion);
    if (op != OP_SWITCH) ir_add_block(b, region);
    if (op == OP_IF || op == OP_LOOP) ir_add_block(b, region);
    return region;
}

IrBlock *ir_add_block(IrBuilder *b, IrInst *region) {
    IrRegion *inside = region->region;
    IrBlock *block = arena_new(arena_of(b), IrBlock);
    block->owner = region;
    block->place = inside->blocks.count;
    if (!inside->blocks.count)
        for (uint32_t i = 0; i < inside->results.count; i++) inside->results.items[i]->block = block;
    vec_push(arena_of(b), &inside->blocks, block);
    return block;
}

static IrInst *add_receiver(IrBuilder *b, Op op, IrInsts *list, IrBlock *block, const Type *type) {
    IrInst *value = new_value(b, op, type, 0);
    value->block = block;
    value->index = list->count;
    vec_push(arena_of(b), list, value);
    return value;
}

IrInst *ir_add_result(IrBuilder *b, IrInst *region, const Type *type) {
    IrBlock *first = region->region->blocks.count ? ir_block(region, 0) : NULL;
    return add_receiver(b, OP_RESULT, &region->region->results, first, type);
}

IrInst *ir_add_parameter(IrBuilder *b, IrBlock *block, const Type *type) {
    return add_receiver(b, OP_PARAMETER, &block->parameters, block, type);
}

void ir_add_operands(IrBuilder *b, IrInst *inst, IrInst *const *operands, uint32_t count) {
    if (!count) return;
    IrInst **all = arena_take(arena_of(b), (inst->count + count) * sizeof(IrInst *));
    for (uint32_t i = 0; i < inst->count; i++) all[i] = inst->operands[i];
    for (uint32_t i = 0; i < count; i++) all[inst->count++] = operands[i];
    inst->operands = all;
}

void ir_add_operand(IrBuilder *b, IrInst *inst, IrInst *operand) {
    ir_add_operands(b, inst, &operand, 1);
}

IrInst *ir_jump(IrBuilder *b, Op op, IrInst *target, IrInst *const *values, uint32_t count) {
    IrInst *jump = ir_emit(b, op, NULL, values, count);
    jump->target = target;
    return jump;
}

void ir_close(IrBuilder *b) {
    if (ir_is_terminated(b->block)) return;
    IrInst *owner = b->block->owner;
    const IrFunction *function = b->function;
    b->before = NULL;
    if (!owner) {
        bool gives_nothing = function->entry ? !function->entry->outputs.count : function->result->kind == TYPE_VOID;
        ir_emit(b, gives_nothing ? OP_RETURN : OP_UNREACHABLE, NULL, NULL, 0);
    } else if (owner->op == OP_LOOP) {
        ir_jump(b, b->block == ir_block(owner, BLOCK_BODY) ? OP_CONTINUE : OP_REPEAT, owner, NULL, 0);
    } else {
        ir_jump(b, OP_EXIT, owner, NULL, 0);
    }
}
