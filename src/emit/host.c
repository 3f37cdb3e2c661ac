// What a program asks of its host, in whichever language: inputs, resources and constants.
#include "emit/host_js.h"
#include "emit/manifest.h"

#include <stdlib.h>

static IrGlobals emitted_globals(const HostProgram *program, bool (*is_wanted)(const IrGlobal *)) {
    const IrModule *module = program->module;
    IrGlobals globals = {0};
    for (uint32_t i = 0; i < module->globals.count; i++) {
        IrGlobal *global = module->globals.items[i];
        if (is_wanted(global) && global != module->uniform_block && program->emitted->global_names[i])
            vec_push(&module->context->arena, &globals, global);
    }
    return globals;
}

static bool is_settable(const IrGlobal *global) {
    return global->space == SPACE_OVERRIDE && !global->is_expression;
}

IrGlobals host_resources(const HostProgram *program) {
    return emitted_globals(program, is_binding);
}

IrGlobals host_constants(const HostProgram *program) {
    return emitted_globals(program, is_settable);
}

bool is_clip_mask(const IrGlobal *input) {
    return atom_is(input->name, "$clipMask");
}

bool is_index(const Atom *key) {
    return key->length && key->length < 9 && strspn(key->text, "0123456789") == key->length;
}

static InputField *field_of(Arena *arena, InputField *owner, const Atom *key) {
    uint32_t length = is_index(key) ? (uint32_t)strtoul(key->text, NULL, 10) + 1 : 0;
    if (length > owner->length) owner->length = length;
    for (uint32_t i = 0; i < owner->fields.count; i++)
        if (length || owner->fields.items[i]->key == key) return owner->fields.items[i];
    InputField *field = arena_new(arena, InputField);
    field->key = key;
    vec_push(arena, &owner->fields, field);
    return field;
}

// Only writing the CPU section shows which inputs it reads, and any language will do for that.
const InputField *host_input_tree(const IrModule *module) {
    CpuCode code = module->cpu_section ? javascript_cpu_code(module, false) : (CpuCode){0};
    InputField *root = arena_new(&module->context->arena, InputField);
    for (uint32_t i = 0; i < code.inputs.count; i++) {
        const IrGlobal *input = code.inputs.items[i].global;
        InputField *field = root;
        for (uint32_t j = 0; j < input->path.count; j++)
            field = field_of(&module->context->arena, field, input->path.items[j]);
        field->input = input;
    }
    return root;
}
