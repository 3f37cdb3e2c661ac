#include "stage/slots.h"

#include "stage/varyings.h"

enum { WEBGPU_SLOTS = 16, PORTABLE_SLOTS = 15 };

// WebGPU counts each stage's builtins against that stage alone. OpenGL may count them together.
uint32_t varying_limit(const Placement *p, bool is_portable) {
    static const char *const TAKE_A_SLOT[] = {"front_facing",    "sample_index",  "sample_mask",
                                              "primitive_index", "subgroup_size", "subgroup_invocation_id"};
    const IrIos *outputs = &p->vertex->entry->outputs;
    int clip = index_of_builtin(outputs, "clip_distances");
    uint32_t of_vertex = p->module->is_point_list, of_fragment = 0;
    if (clip >= 0) of_vertex += (outputs->items[clip].type->count + 3) / 4;
    for (uint32_t i = 0; i < COUNT_OF(TAKE_A_SLOT); i++)
        of_fragment += index_of_builtin(&p->fragment->entry->inputs, TAKE_A_SLOT[i]) >= 0;
    if (is_portable || p->is_for_opengl) return PORTABLE_SLOTS - of_vertex - of_fragment;
    return WEBGPU_SLOTS - (of_vertex > of_fragment ? of_vertex : of_fragment);
}

static uint32_t bit_index(Origins qualifier) {
    uint32_t index = 0;
    while (qualifier >>= 1) index++;
    return index;
}

void slot_count_add(SlotCount *count, Origins qualifier, uint32_t components) {
    count->components[bit_index(qualifier)] += components;
    count->in_use |= qualifier;
}

uint32_t slot_count_total(const SlotCount *count) {
    SlotCount merged = *count;
    uint32_t *convergent = &merged.components[bit_index(FROM_INSTANCE)], slots = 0;
    slot_count_add(&merged, shared_flat_qualifier(count->in_use), *convergent);
    *convergent = 0;
    for (uint32_t i = 0; i < COUNT_OF(merged.components); i++) slots += (merged.components[i] + 3) / 4;
    return slots;
}
