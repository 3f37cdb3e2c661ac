// The text of the wrappers that a library's build has put around its functions and definitions.
#include "bundle/rewriter.h"

static Str without_spaces(Str text) {
    while (text.length && text.data[text.length - 1] == ' ') text.length--;
    return text;
}

// Left behind, a call's purity comment would apply to whatever took its place.
static uint32_t start_with_comment(const Source *source, uint32_t call) {
    static const char *const COMMENTS[] = {"/*#__PURE__*/", "/*@__PURE__*/", "/* #__PURE__ */", "/* @__PURE__ */"};
    Str before = without_spaces((Str){source->text.data, call - source->base});
    for (size_t i = 0; i < COUNT_OF(COMMENTS); i++)
        if (str_ends_with(before, COMMENTS[i])) return source->base + before.length - str_of(COMMENTS[i]).length;
    return call;
}

void replace_wrapper(Rewriter *r, const Prebuilt *prebuilt, const char *before, const char *after) {
    uint32_t start = start_with_comment(r->module->source, prebuilt->wrapper.start);
    edit_replace(r->edits, (Span){start, prebuilt->code.start}, before);
    edit_replace(r->edits, (Span){prebuilt->code.end, prebuilt->wrapper.end}, after);
}

Span written_span(const Module *module, const Node *node) {
    Span span = node->span;
    for (uint32_t i = 0; i < module->prebuilt.count; i++) {
        Span wrapper = module->prebuilt.items[i].wrapper;
        if (module->prebuilt.items[i].kept == node)
            span = (Span){start_with_comment(module->source, wrapper.start), wrapper.end};
    }
    return span;
}
