// What an import gives: a binding of another module, a module that the compiler knows, or a value of the app.
#include "eval/typegpu/typegpu.h"

static Value module_object(Eval *e, Module *module) {
    Object *object = map_get(&e->module_envs, module->scope);
    if (object) return object_value(object);
    map_put(e->arena, &e->module_envs, module->scope, object = new_own_object(e, OBJECT_MODULE));
    object->module = module;
    return object_value(object);
}

static Value read_origin(Eval *e, Origin origin, const Atom *name) {
    if (origin.binding) return read_binding(e, origin.binding);
    if (origin.module) return module_object(e, origin.module);
    if (!origin.opaque) return UNSET;
    Value module = native_module(origin.opaque->specifier);
    if (module.kind != VALUE_UNSET) return origin.opaque_name ? get_member(e, module, origin.opaque_name) : module;
    Host *host = map_get(&e->hosts, origin.opaque);
    if (!host) {
        const Module *found = origin.opaque->module;
        const char *trouble = !found         ? "does not resolve"
                              : found->error ? "has a syntax error"
                                             : "is CommonJS, and so is not read";
        const char *specifier = origin.opaque->specifier->text;
        host = new_host(e, words(e, "`%s` comes from '%s', which %s", name->text, specifier, trouble), UNDEFINED);
        host->is_mistake = !origin.opaque->module || origin.opaque->module->error;
        map_put(e->arena, &e->hosts, origin.opaque, host);
    }
    return origin.opaque_name ? host_member(e, host, origin.opaque_name) : host_value(host);
}

Value read_export(Eval *e, Module *module, const Atom *name) {
    return read_origin(e, loader_find_export(e->loader, module, name), name);
}

Value read_dynamic_import(Eval *e, const Node *specifier) {
    Value native = native_module(specifier->name);
    if (native.kind != VALUE_UNSET) return native;
    Module *module = e->now.env->scope->module;
    ImportSource *source = import_at(module, specifier);
    Module *found = source ? loader_import(e->loader, module, source) : NULL;
    if (found && found->body) return module_object(e, found);
    return fail(e, NULL, "'%s' is loaded only while the app runs", specifier->name->text);
}

Value read_import(Eval *e, const Binding *import) {
    Value value = read_origin(e, loader_follow_import(e->loader, import), import->name);
    name_after_import(value, import);
    if (value.kind != VALUE_UNSET) return value;
    const char *specifier = import->source->specifier->text;
    const char *name = import->imported ? import->imported->text : "*";
    return as_mistake(fail(e, "check the name, and that the file exports it", "'%s' exports no `%s`", specifier, name));
}
