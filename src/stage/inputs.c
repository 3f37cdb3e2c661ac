// Makes every read of a host value a read of the largest input that holds it, followed by extracts:
//
//     lights[i].color + lights[0].color     two inputs, `lights` and `lights.0.color`, become parts of `lights`
//
// Any of those parts can then cross, and none is in the uniform block twice.
#include "stage/uniforms.h"

#include <stdlib.h>

static bool is_host_read(const IrInst *inst) {
    return inst->op == OP_LOAD && is_host_global(ir_root(inst->operands[0]));
}

static uint64_t extend_key(uint64_t key, const Atom *step) {
    return hash_mix(key, step->id) | 1;
}

// From the hash of a path to the array or struct that is read under it.
static Map aggregate_inputs(Placement *p) {
    Map inputs = {0};
    for (uint32_t i = 0; i < p->functions.count; i++) {
        FOR_EACH_INST (inst, p->functions.items[i]) {
            IrGlobal *input = is_host_read(inst) ? ir_root(inst->operands[0])->global : NULL;
            if (!input || !type_is_aggregate(input->type)) continue;
            uint64_t key = 0;
            for (uint32_t j = 0; j < input->path.count; j++) key = extend_key(key, input->path.items[j]);
            map_slot(&p->arena, &inputs, key)->pointer = input;
        }
    }
    return inputs;
}

// Or -1.
static int index_of_part(const Type *type, const Atom *key) {
    if (type->kind == TYPE_STRUCT) return type_find_member(type, key);
    char *end = NULL;
    unsigned long index = strtoul(key->text, &end, 10);
    return type->kind == TYPE_ARRAY && !*end && index < type->count ? (int)index : -1;
}

// NULL unless `whole` holds `input`, with the same type. What it has emitted by then is dead.
static IrInst *read_within(IrBuilder *b, IrGlobal *whole, const IrGlobal *input) {
    if (memcmp(whole->path.items, input->path.items, whole->path.count * sizeof(const Atom *)) != 0) return NULL;
    IrInst *value = ir_load(b, &whole->value);
    for (uint32_t i = whole->path.count; i < input->path.count; i++) {
        int index = index_of_part(value->type, input->path.items[i]);
        if (index < 0) return NULL;
        value = ir_extract(b, value, ir_index(b, (uint32_t)index));
    }
    return value->type == input->type ? value : NULL;
}

static IrInst *read_input(IrBuilder *b, const Map *aggregates, IrGlobal *input) {
    uint64_t key = 0;
    for (uint32_t i = 1; i < input->path.count; i++) {
        const MapValue *found = map_find(aggregates, key = extend_key(key, input->path.items[i - 1]));
        IrGlobal *whole = found ? found->pointer : NULL;
        IrInst *value = whole && whole->path.count == i ? read_within(b, whole, input) : NULL;
        if (value) return value;
    }
    return ir_load(b, &input->value);
}

static IrInst *read_parts(IrBuilder *b, const Map *aggregates, IrInst *pointer) {
    if (pointer->op != OP_ACCESS) return read_input(b, aggregates, pointer->global);
    return ir_extract(b, read_parts(b, aggregates, pointer->operands[0]), pointer->operands[1]);
}

void read_whole_inputs(Placement *p) {
    Map aggregates = aggregate_inputs(p);
    for (uint32_t i = 0; i < p->functions.count; i++) {
        FOR_EACH_INST (inst, p->functions.items[i]) {
            ir_update_operands(inst);
            if (!is_host_read(inst)) continue;
            IrBuilder b = ir_builder_before(p->module, p->functions.items[i], inst);
            ir_replace(inst, read_parts(&b, &aggregates, inst->operands[0]));
            inst->replacement->name = inst->name;
            ir_remove(inst);
        }
    }
}
