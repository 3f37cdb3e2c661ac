// A libFuzzer target: the parser and the binder, on each input as TypeScript, TSX, JavaScript and JSON.
#include "base/diagnostic.h"
#include "fuzz/mutate.h"
#include "ts/parse.h"

static void parse(Frontend *frontend, const char *path, Str text) {
    Context *context = frontend->context;
    const Source *source = sources_add(&context->sources, path, text);
    const Module *module = ts_parse_module(frontend, source);
    if (module->body) return;
    if (sources_locate(&context->sources, module->error->span.start).source != source) abort();
    diagnostic_render(context, module->error, false, &(Buffer){.arena = &context->arena});
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const PATHS[] = {"main.ts", "main.tsx", "main.js", "main.json"};
    Context context;
    context_init(&context);
    Frontend frontend = ts_frontend(&context);
    for (size_t i = 0; i < COUNT_OF(PATHS); i++) parse(&frontend, PATHS[i], as_text(data, size));
    context_free(&context);
    return 0;
}
