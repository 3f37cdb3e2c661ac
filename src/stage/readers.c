// Makes the shaders read each value that crosses from the uniform block, which leaves the code that computed it dead.
//
// The block holds the same numbers in wider types (uniforms.c), so dropping the padding and converting gives the value.
#include "stage/uniforms.h"

static IrInst *from_stored(IrBuilder *b, IrInst *stored, const Type *type) {
    static const uint8_t FIRST[] = {0, 1, 2, 3};
    if (stored->type == type) return stored;
    if (type->kind != TYPE_MATRIX) {
        bool is_padded = type_width(stored->type) != type_width(type);
        return ir_convert(b, is_padded ? ir_swizzle(b, stored, FIRST, type_width(type)) : stored, type);
    }
    IrInst *columns[4];
    for (uint32_t i = 0; i < type->count; i++)
        columns[i] = from_stored(b, ir_extract(b, stored, ir_index(b, i)), type->element);
    return ir_construct(b, type, columns, type->count);
}

static IrInst *read_stored(Placement *p, IrBuilder *b, IrInst *pointer, const Type *type) {
    if (!type_is_aggregate(type) || pointer->type->element == type) return from_stored(b, ir_load(b, pointer), type);
    IrInst **parts = arena_array(&p->arena, IrInst *, type->count);
    for (uint32_t i = 0; i < type->count; i++)
        parts[i] = read_stored(p, b, ir_access(b, pointer, ir_index(b, i)), type_part(type, i));
    return ir_construct(b, type, parts, type->count);
}

typedef struct {
    const Graph *graph;
    const Map *members; // a candidate to its index in the block
    IrInst **pointers;  // by id: to the parts of arrays and structs that cross
    uint32_t id_count;
} Reader;

// NULL unless the value is in the block.
static IrInst *pointer_to(const Reader *r, IrBuilder *b, const IrInst *value) {
    if (!value->id || value->id >= r->id_count) return NULL;
    const Node *node = node_of(r->graph, value);
    if (!node->crosses) return r->pointers[value->id];
    uint32_t member = (uint32_t)map_find(r->members, key_of(node->candidate))->number;
    return ir_access(b, &b->module->uniform_block->value, ir_index(b, member));
}

// Each use reads for itself, and indexes through a pointer, so that no array is copied.
static void read_in_function(Placement *p, const Graph *graph, const Map *members) {
    IrFunction *function = graph->function;
    Reader r = {graph, members, arena_array(&p->arena, IrInst *, function->next_id), function->next_id};
    FOR_EACH_INST (inst, function) {
        IrBuilder b = ir_builder_before(p->module, function, inst);
        bool takes_part = inst->op == OP_EXTRACT && type_is_aggregate(inst->operands[0]->type);
        for (uint32_t i = takes_part; i < inst->count; i++) {
            IrInst *pointer = pointer_to(&r, &b, inst->operands[i]);
            if (pointer) inst->operands[i] = read_stored(p, &b, pointer, inst->operands[i]->type);
        }
        IrInst *whole = takes_part ? pointer_to(&r, &b, inst->operands[0]) : NULL;
        if (whole) r.pointers[inst->id] = ir_access(&b, whole, inst->operands[1]);
    }
}

void read_from_block(Placement *p, const CpuValues *values) {
    Map members = {0};
    for (uint32_t i = 0; i < values->members.count; i++)
        map_slot(&p->arena, &members, key_of(values->members.items[i].candidate))->number = i;
    for (uint32_t i = 0; i < values->readers.count; i++) read_in_function(p, values->readers.items[i], &members);
}
