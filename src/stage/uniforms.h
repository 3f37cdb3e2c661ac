// What the CPU section hands to the shaders.
#ifndef STAGE_UNIFORMS_H
#define STAGE_UNIFORMS_H

#include "stage/boundary.h"

typedef struct {
    const Candidate *candidate; // of every node that reads it
    IrInst *value;              // in the CPU section
} CpuValue;

struct CpuValues {
    Vec(const Graph *) readers;
    Vec(CpuValue) members; // in the block's order
};

// In bytes, for the values that cross.
uint64_t block_size(const Boundary *boundary);

// Orders the members so that little padding is left, and ends the CPU section by returning them.
void return_members(Placement *p, CpuValues *values, IrBuilder *section);

// ---- readers.c

void read_from_block(Placement *p, const CpuValues *values);

// ---- inputs.c

// Afterwards a host value is only ever loaded whole.
void read_whole_inputs(Placement *p);

#endif
