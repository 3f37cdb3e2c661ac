// Removes the pins, and the markers of `explain`, once every value has its stage. A pin's value is its operand's, and
// nothing uses a marker, so no result changes.
#include "stage/graph.h"

void stage_remove_pins(Placement *p) {
    for (uint32_t i = 0; i < p->functions.count; i++) {
        FOR_EACH_INST (inst, p->functions.items[i]) {
            ir_update_operands(inst);
            if (!is_pin(inst->op) && inst->op != OP_LOCAL) continue;
            IrInst *value = inst->count ? inst->operands[0] : NULL;
            if (is_pin(inst->op) && value->id && !value->name) value->name = inst->name;
            ir_replace(inst, value);
            ir_remove(inst);
        }
    }
}
