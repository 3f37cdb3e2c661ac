// What a program asks of its host, in whichever language: inputs, resources and constants.
#include "emit/host.h"

#include "emit/interface.h"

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

IrIos host_attributes(const IrModule *module) {
    const IrFunction *vertex = entry_of_stage(module, STAGE_VERTEX);
    IrIos attributes = {0};
    for (uint32_t i = 0; vertex && i < vertex->entry->inputs.count; i++) {
        const IrIo *input = &vertex->entry->inputs.items[i];
        if (!input->builtin) vec_push(&module->context->arena, &attributes, *input);
    }
    return attributes;
}

bool is_clip_mask(const IrGlobal *input) {
    return atom_is(input->name, "$clipMask");
}
