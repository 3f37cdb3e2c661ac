// Without the language feature `uniform_buffer_standard_layout`, which Dawn has and naga lacks, the arrays and structs
// in a uniform buffer start at a multiple of 16 bytes, and so do an array's elements and what follows a struct.
#include "emit/wgsl.h"

#include "base/diagnostic.h"

enum { UNIFORM_ALIGNMENT = 16 };

static const char FEATURE[] = "uniform_buffer_standard_layout";

static const char *misplacement(Context *context, const Type *type, uint32_t index) {
    const Member *member = &type->members[index], *previous = index ? member - 1 : NULL;
    bool shares_row =
        previous && previous->type->kind == TYPE_STRUCT &&
        member->offset / UNIFORM_ALIGNMENT == (previous->offset + previous->type->size - 1) / UNIFORM_ALIGNMENT;
    if (!shares_row && !(type_is_aggregate(member->type) && member->offset % UNIFORM_ALIGNMENT)) return NULL;
    return text_format(&context->scratch, "`%s` is at offset %u", member->name->text, member->offset);
}

// What is out of line in a type, or NULL. Each struct is looked at once, and so is told of once.
static const char *find_fault(Context *context, const Type *type, Map *seen) {
    for (; type->kind == TYPE_ARRAY; type = type->element) {
        if (type_stride(type) % UNIFORM_ALIGNMENT == 0) continue;
        return text_format(&context->scratch, "the stride of `%s` is %u", type_text(context, type), type_stride(type));
    }
    if (type->kind != TYPE_STRUCT || map_slot(&context->scratch, seen, key_of(type))->number++) return NULL;
    const char *fault = NULL;
    for (uint32_t i = 0; !fault && i < type->count; i++) {
        fault = find_fault(context, type->members[i].type, seen);
        if (!fault) fault = misplacement(context, type, i);
    }
    return fault;
}

static void warn_of_layout(Context *context, const IrGlobal *global, Map *seen) {
    const char *fault = find_fault(context, global->type, seen);
    if (!fault) return;
    Diagnostic *warning =
        report_warning(context, global->span, "browsers without `%s` refuse this uniform: %s, not a multiple of %d",
                       FEATURE, fault, UNIFORM_ALIGNMENT);
    add_help(context, warning, "align it to %d bytes, use vectors of four components, or make it a storage buffer",
             UNIFORM_ALIGNMENT);
}

void wgsl_warn_of_uniform_layouts(const IrModule *module, const IrGlobals *globals) {
    for (uint32_t i = 0; i < module->requirements.count; i++)
        if (atom_is(module->requirements.items[i], FEATURE)) return;
    ArenaMark mark = arena_mark(&module->context->scratch);
    Map seen = {0};
    for (uint32_t i = 0; i < globals->count; i++)
        if (globals->items[i]->space == SPACE_UNIFORM) warn_of_layout(module->context, globals->items[i], &seen);
    arena_rewind(&module->context->scratch, mark);
}
