// Builds instructions at a cursor. Operands must already have the types that the op wants.
#ifndef IR_BUILDER_H
#define IR_BUILDER_H

#include "ir/constant.h"

typedef struct {
    IrModule *module;
    IrFunction *function;
    IrBlock *block;
    IrInst *before; // NULL to append
    Span span;      // given to what is built
} IrBuilder;

static inline IrBuilder ir_builder_at_end(IrModule *module, IrFunction *function, IrBlock *block) {
    return (IrBuilder){.module = module, .function = function, .block = block};
}

// With that instruction's span.
static inline IrBuilder ir_builder_before(IrModule *module, IrFunction *function, IrInst *inst) {
    return (IrBuilder){module, function, inst->block, inst, inst->span};
}

// Always makes an instruction. The operands are copied; a NULL type is void.
IrInst *ir_emit(IrBuilder *b, Op op, const Type *type, IrInst *const *operands, uint32_t count);

// False for none.
static inline bool ir_are_constants(IrInst *const *operands, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (!ir_is_constant(operands[i])) return false;
    return count;
}

// The constant that an op gives at run time, or NULL. `index` is IrInst.index.
IrInst *ir_fold(IrModule *module, Op op, const Type *type, IrInst *const *operands, uint32_t count, uint32_t index);

// These give a constant instead where all operands are constants and the op folds.
IrInst *ir_op(IrBuilder *b, Op op, const Type *type, IrInst *const *operands, uint32_t count);
IrInst *ir_unary(IrBuilder *b, Op op, IrInst *operand); // the op table gives the type
IrInst *ir_binary(IrBuilder *b, Op op, IrInst *left, IrInst *right);
IrInst *ir_select(IrBuilder *b, IrInst *if_false, IrInst *if_true, IrInst *condition);
IrInst *ir_construct(IrBuilder *b, const Type *type, IrInst *const *parts, uint32_t count);
IrInst *ir_extract(IrBuilder *b, IrInst *composite, IrInst *index);
IrInst *ir_swizzle(IrBuilder *b, IrInst *vector, const uint8_t *components, uint32_t count); // one is an extract
IrInst *ir_convert(IrBuilder *b, IrInst *value, const Type *type); // the value itself if it has that type

IrInst *ir_number(IrBuilder *b, const Type *type, double value); // must be finite in that type
IrInst *ir_index(IrBuilder *b, uint32_t index);                  // an i32
IrInst *ir_bool(IrBuilder *b, bool value);
IrInst *ir_zero(IrBuilder *b, const Type *type);

IrInst *ir_var(IrBuilder *b, const Type *type, IrInst *initial); // `initial` may be NULL
IrInst *ir_access(IrBuilder *b, IrInst *pointer, IrInst *index);
IrInst *ir_load(IrBuilder *b, IrInst *pointer);
IrInst *ir_store(IrBuilder *b, IrInst *pointer, IrInst *value);
IrInst *ir_call(IrBuilder *b, IrFunction *callee, IrInst *const *arguments, uint32_t count);

// A region comes with its blocks, all empty, except that a switch gets them from ir_add_block. The cursor stays
// after the region.
IrInst *ir_region(IrBuilder *b, Op op, IrInst *const *operands, uint32_t count);
IrBlock *ir_add_block(IrBuilder *b, IrInst *region);
IrInst *ir_add_result(IrBuilder *b, IrInst *region, const Type *type);
IrInst *ir_add_parameter(IrBuilder *b, IrBlock *block, const Type *type);
void ir_add_operand(IrBuilder *b, IrInst *inst, IrInst *operand);
void ir_add_operands(IrBuilder *b, IrInst *inst, IrInst *const *operands, uint32_t count); // each call copies them all

// An exit, a continue or a repeat.
IrInst *ir_jump(IrBuilder *b, Op op, IrInst *target, IrInst *const *values, uint32_t count);

// Moves the cursor to the end of a block.
static inline void ir_enter(IrBuilder *b, IrBlock *block) {
    b->block = block;
    b->before = NULL;
}

// Unless the cursor's block is terminated, ends it as running off its end would, with no values.
void ir_close(IrBuilder *b);

#endif
