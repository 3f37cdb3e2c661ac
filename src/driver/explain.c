// tc_explain: the passes, with no emitter after them.
#include "emit/explain.h"
#include "driver/compile.h"
#include "driver/roots.h"

typedef struct {
    Request request;
    const char *path;
} Explaining;

static void explain_roots(Request *request, const char *path, Buffer *text, Buffer *json) {
    Types types;
    types_init(&types, &request->context);
    Roots roots = read_roots(request, &types, (Inputs){.paths = &path, .count = 1, .marks_locals = true});
    if (!roots.count) report_no_roots(request);
    for (uint32_t i = 0; i < roots.count; i++) {
        IrModule *module = roots.items[i].module;
        PipelineOptions passes = pipeline_options(&request->options);
        passes.explanation = &(Explanation){0};
        if (!module || !run_pipeline(module, &passes)) continue;
        if (text->length) buffer_char(text, '\n');
        if (json->length) buffer_text(json, ",\n");
        explain_as_text(module, passes.explanation, text);
        explain_as_json(module, passes.explanation, json);
    }
}

static void explain(void *user) {
    Explaining *explaining = user;
    Request *request = &explaining->request;
    Buffer text = {.arena = &request->context.arena}, programs = text, json = text;
    if (request->is_usable) explain_roots(request, explaining->path, &text, &programs);
    request_publish(request);
    buffer_format(&json, "{\n  \"programs\": [\n%s\n  ],\n  ", buffer_finish(&programs).data);
    write_json_list("diagnostics", product_json_messages(json.arena, &request->result->product), &json);
    buffer_text(&json, "\n}\n");
    request_output(request, TC_OUTPUT_REPORT, "explanation.txt", NULL, buffer_finish(&text));
    request_output(request, TC_OUTPUT_REPORT_JSON, "explanation.json", NULL, buffer_finish(&json));
}

tc_result *tc_explain(const char *path, const tc_options *options) {
    Explaining explaining = {.path = path};
    return request_run(&explaining.request, options, explain, &explaining);
}
