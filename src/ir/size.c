#include "ir/size.h"

#include "ir/constant.h"

#define LENGTH(text) ((uint32_t)sizeof(text) - 1)

uint32_t ir_own_size(const IrInst *inst) {
    switch (inst->op) {
    case OP_ACCESS:
    case OP_EXTRACT: return ir_is_constant(inst->operands[1]) ? LENGTH(".") : LENGTH("[]");
    case OP_SWIZZLE: return LENGTH(".") + inst->type->count;
    case OP_CALL: return LENGTH("A(") + inst->count;
    case OP_CONSTRUCT:
    case OP_CONVERT: return SIZE_OF_CONSTRUCTOR - 1 + inst->count;
    case OP_BITCAST: return LENGTH("bitcast<u32>()");
    case OP_VAR: return LENGTH("var a=;");
    case OP_STORE: return LENGTH("=;");
    case OP_IF: return inst->region->results.count ? LENGTH("&&") : LENGTH("if {}");
    case OP_SWITCH: return LENGTH("switch {}") + inst->region->blocks.count * LENGTH("case 1{}");
    case OP_LOOP: return LENGTH("for(;;){}");
    case OP_RETURN: return LENGTH("return ;");
    case OP_DISCARD: return LENGTH("discard;");
    default: break;
    }
    uint32_t name = OPS[inst->op].wgsl_length;
    if (!name) return 0;
    if (!op_has(inst->op, OP_IS_OPERATOR)) return name + 1 + inst->count;
    return name + (inst->op == OP_ADD || inst->op == OP_SUBTRACT); // half of these need parentheses
}

uint32_t ir_mention_size(const IrInst *value) {
    if (!ir_is_constant(value)) return 1;
    const Constant *constant = value->constant;
    if (!type_is_scalar(value->type)) return SIZE_OF_CONSTRUCTOR + (constant->is_zero ? 0 : 2 * value->type->count);
    double number = constant_to_double(constant);
    return number >= 0 && number < 10 && number == (int)number ? 1 : 3;
}
