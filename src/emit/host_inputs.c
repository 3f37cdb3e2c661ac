// The host values that the CPU section reads, as a tree of their paths. Both hosts declare a type of that shape.
//
// Numbered fields make an array if nothing else is beside them, as `length` may be, and if one type can describe them
// all, which a tuple's elements rule out.
#include "emit/host_js.h"

#include <stdlib.h>

bool is_index(const Atom *key) {
    bool is_padded = key->length > 1 && key->text[0] == '0';
    return key->length && key->length < 9 && !is_padded && strspn(key->text, "0123456789") == key->length;
}

InputField *input_field(const InputField *owner, const Atom *key) {
    for (uint32_t i = 0; i < owner->fields.count; i++)
        if (owner->length || owner->fields.items[i]->key == key) return owner->fields.items[i];
    return NULL;
}

static InputField *need_field(Arena *arena, InputField *owner, const Atom *key) {
    InputField *field = input_field(owner, key);
    if (field) return field;
    field = arena_copy(arena, &(InputField){.key = key}, sizeof *field);
    vec_push(arena, &owner->fields, field);
    return field;
}

// False if they give one path two types.
static bool merge(Arena *arena, InputField *into, const InputField *from) {
    if (into->input && from->input && into->input->type != from->input->type) return false;
    if (from->input) into->input = from->input;
    for (uint32_t i = 0; i < from->fields.count; i++)
        if (!merge(arena, need_field(arena, into, from->fields.items[i]->key), from->fields.items[i])) return false;
    return true;
}

static void try_as_array(Arena *arena, InputField *owner) {
    InputField element = {0};
    uint32_t length = 0;
    for (uint32_t i = 0; i < owner->fields.count; i++) {
        const InputField *field = owner->fields.items[i];
        if (!is_index(field->key) || !merge(arena, &element, field)) return;
        uint32_t index = (uint32_t)strtoul(field->key->text, NULL, 10);
        if (index >= length) length = index + 1;
    }
    if (!length) return;
    *owner->fields.items[0] = element;
    owner->fields.count = 1;
    owner->length = length;
}

static void find_arrays(Arena *arena, InputField *owner) {
    for (uint32_t i = 0; i < owner->fields.count; i++) {
        try_as_array(arena, owner->fields.items[i]);
        find_arrays(arena, owner->fields.items[i]);
    }
}

// Only writing the CPU section shows which inputs it reads, and any language will do for that.
const InputField *host_input_tree(const IrModule *module) {
    Arena *arena = &module->context->arena;
    CpuCode code = module->cpu_section ? javascript_cpu_code(module, false) : (CpuCode){0};
    InputField *root = arena_new(arena, InputField);
    for (uint32_t i = 0; i < code.inputs.count; i++) {
        const IrGlobal *input = code.inputs.items[i].global;
        InputField *field = root;
        for (uint32_t j = 0; j < input->path.count; j++) field = need_field(arena, field, input->path.items[j]);
        field->input = input;
    }
    find_arrays(arena, root);
    return root;
}
