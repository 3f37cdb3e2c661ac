// Answers the questions that a project's comments ask about the node that follows them, one line for each.
//
//   /*?key*/ site     the text of what may write that property; with no key, any
//   /*!*/ function    the text of its callers
//
// Usage: flow FILE…
#include "ts/disk.h"

#include "eval/flow.h"

// The innermost node that can be a site, so that the mark before `a().b()` means `a()`.
static const Node *node_starting_at(const Node *node, uint32_t position) {
    if (node->kind == NODE_IDENTIFIER || position < node->span.start || position >= node->span.end) return NULL;
    for (int i = 0; i < 4; i++) {
        for (const Node *child = node->children[i]; child; child = child->next) {
            const Node *found = node_starting_at(child, position);
            if (found) return found;
        }
    }
    bool is_site = node->kind >= NODE_ARRAY && node->kind < NODE_BLOCK && node->kind != NODE_MEMBER;
    return is_site && node->span.start == position ? node : NULL;
}

static void answer(Context *context, Flow *flow, const Module *module, const char *question, const char *end) {
    const Source *source = module->source;
    const Node *node = node_starting_at(module->body, source->base + (uint32_t)(end + 2 - source->text.data));
    const Atom *key = end > question + 1 ? intern(context, (Str){question + 1, (uint32_t)(end - question - 1)}) : NULL;
    Nodes nodes = *question == '!' ? flow_callers(flow, node) : flow_writes(flow, node, key);
    for (uint32_t i = 0; i < nodes.count; i++) {
        Str text = sources_text(&context->sources, nodes.items[i]->span);
        printf("%s%.*s", i ? " | " : "", (int)text.length, text.data);
    }
    putchar('\n');
}

int main(int count, char **arguments) {
    Disk disk;
    disk_start(&disk);
    Vec(Module *) project = {0};
    for (int i = 1; i < count; i++) vec_push(&disk.context.arena, &project, disk_open(&disk, arguments[i]));
    Flow *flow = flow_new(&disk.context, disk.loader, project.items, project.count);
    flow_writes(flow, NULL, NULL);
    for (uint32_t i = 0; i < project.count; i++) {
        const Module *module = project.items[i];
        for (const char *at = module->source->text.data; module->body && (at = strstr(at, "/*")); at += 2)
            if (at[2] == '?' || (at[2] == '!' && at[3] == '*'))
                answer(&disk.context, flow, module, at + 2, strstr(at, "*/"));
    }
    bool has_errors = has_errors_since(&disk.context, 0);
    context_free(&disk.context);
    return has_errors;
}
