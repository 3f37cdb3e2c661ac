// The cells of variables, across imports. Packages are never read: each is one foreign thing.
#include "eval/flow/graph.h"

static Cell *remember(Flow *flow, const void *key, Cell *cell) {
    map_put(flow->arena, &flow->variables, key, cell);
    return cell;
}

static Cell *outside(Flow *flow, const ImportSource *source) {
    return flow_thing(flow, NULL, source && is_native_specifier(source->specifier) ? THING_NATIVE : THING_PACKAGE)
        ->alone;
}

void flow_add_module(Flow *flow, Module *module) {
    if (!module->body || flow_find_thing(flow, module->body, THING_MODULE)) return;
    flow_thing(flow, module->body, THING_MODULE)->module = module;
    vec_push(flow->arena, &flow->modules, module);
}

static Cell *module_cell(Flow *flow, Module *module) {
    if (module->is_package || !module->body) return outside(flow, NULL);
    flow_add_module(flow, module);
    return flow_thing(flow, module->body, THING_MODULE)->alone;
}

static Cell *origin_cell(Flow *flow, Origin origin) {
    if (origin.module) return module_cell(flow, origin.module);
    if (origin.opaque) return outside(flow, origin.opaque);
    if (!origin.binding) return NULL;
    Cell *module = module_cell(flow, origin.binding->scope->module);
    return is_foreign(module->first) ? module : flow_variable(flow, origin.binding);
}

Cell *flow_import(Flow *flow, const Module *from, ImportSource *source) {
    Cell *cell = map_get(&flow->variables, source);
    if (cell) return cell;
    bool is_project = loader_is_project_import(flow->loader, from, source);
    return remember(flow, source,
                    is_project ? module_cell(flow, loader_import(flow->loader, from, source)) : outside(flow, source));
}

Cell *flow_exported(Flow *flow, Module *module, const Atom *name) {
    if (name != flow->keys.every) return origin_cell(flow, loader_find_export(flow->loader, module, name));
    Cell *all = flow_cell(flow);
    for (uint32_t i = 0; i < module->exports.count; i++) {
        const Export *export = &module->exports.items[i];
        Cell *holder = export->name ? module_cell(flow, module) : flow_import(flow, module, export->source);
        flow_copy(flow, flow_load(flow, holder, export->name ? export->name : name), all);
    }
    return all;
}

// An import from outside the project is never assigned, so it needs no cell of its own.
Cell *flow_variable(Flow *flow, const Binding *binding) {
    Cell *cell = map_get(&flow->variables, binding);
    if (cell) return cell;
    if (binding->is_exported) map_put(flow->arena, &flow->own_keys, binding->name, binding);
    if (binding->kind != BINDING_IMPORT) return remember(flow, binding, flow_cell(flow));
    Cell *module = flow_import(flow, binding->scope->module, binding->source);
    if (is_foreign(module->first)) return remember(flow, binding, module);
    cell = remember(flow, binding, flow_cell(flow));
    flow_copy(flow, origin_cell(flow, loader_follow_import(flow->loader, binding)), cell);
    return cell;
}
