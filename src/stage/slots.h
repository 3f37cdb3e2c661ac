// How many slots of four components there are for varyings, and how many some values would fill.
#ifndef STAGE_SLOTS_H
#define STAGE_SLOTS_H

#include "stage/graph.h"

// The slots that are left for varyings. `is_portable` keeps to what WebGPU's compatibility mode allows.
uint32_t varying_limit(const Placement *p, bool is_portable);

// Counts the slots that values fill when they are packed by qualifier.
typedef struct {
    uint32_t components[12]; // by the qualifier's bit
    Origins in_use;
} SlotCount;

void slot_count_add(SlotCount *count, Origins qualifier, uint32_t components);
uint32_t slot_count_total(const SlotCount *count);

#endif
