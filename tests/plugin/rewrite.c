// Runs the plugin's step for one module, and prints `{ code, mappings }` on one line for each file.
//
//   rewrite readable FILE…
//   rewrite minified FILE…
#include "ts/disk.h"

#include "bundle/module.h"

static void rewrite(Context *context, const Module *module, bool minifies) {
    Edits edits = {.context = context, .source = module->source};
    GpuFunctions functions = find_gpu_functions(context, module);
    for (uint32_t i = 0; i < functions.count; i++) functions.items[i].minifies = minifies;
    rewrite_module(&edits, module, functions, !minifies);
    if (minifies) minify_wgsl_bodies(&edits, module);
    Edited edited = edits_apply(&edits);
    Buffer code = {.arena = &context->arena};
    buffer_quoted(&code, edited.code);
    printf("{\"code\":%s,\"mappings\":\"%s\"}\n", buffer_finish(&code).data, edited.mappings.data);
}

int main(int count, char **arguments) {
    for (int i = 2; i < count; i++) {
        Disk disk;
        disk_start(&disk);
        rewrite(&disk.context, disk_open(&disk, arguments[i]), !strcmp(arguments[1], "minified"));
        context_free(&disk.context);
    }
    return 0;
}
