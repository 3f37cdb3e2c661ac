// Says why a collective op is not uniform: through which calls, at which condition, and from which value.
#include "ir/uniformity_graph.h"

#include "base/diagnostic.h"
#include "ir/check.h"

// The nearest node that is itself the source. `found_from` then leads from it back to `start`.
static const Node *trace(Context *context, Node *start, uint32_t source) {
    Vec(Node *) queue = {0};
    vec_push(&context->scratch, &queue, start);
    start->found_from = start;
    uint32_t next = 0;
    for (; !(queue.items[next]->own >> source & 1); next++) {
        for (const Edge *edge = queue.items[next]->inputs; edge; edge = edge->next_in) {
            if (edge->from->found_from || !(edge->from->sources >> source & 1)) continue;
            edge->from->found_from = queue.items[next];
            vec_push(&context->scratch, &queue, edge->from);
        }
    }
    return queue.items[next];
}

static const char *describe_origin(Context *context, const IrInst *inst) {
    const char *difference = "may differ between invocations";
    if (inst->op == OP_CALL) return text_format(&context->arena, "what this call gives %s", difference);
    if (op_has(inst->op, OP_IS_BUILTIN))
        return text_format(&context->arena, "what `%s` gives %s", OPS[inst->op].wgsl, difference);
    const Atom *name = inst->op == OP_LOAD ? ir_root(inst->operands[0])->name : inst->name;
    return text_format(&context->arena, "`%s` %s", name ? name->text : "this value", difference);
}

static void explain(Context *context, Diagnostic *error, const Need *need, uint32_t source) {
    if (need->inner) add_note(context, error, need->inst->span, "it is reached through this call");
    const Node *origin = trace(context, need->node, source);
    const IrInst *branch = NULL;
    for (const Node *node = origin;; node = node->found_from) {
        if (node->inst && ir_is_region(node->inst)) branch = node->inst;
        if (node == need->node) break;
    }
    if (branch) add_note(context, error, branch->span, "invocations may part ways at this condition");
    if (origin->inst && source < FROM_CONTROL)
        add_note(context, error, origin->inst->span, "%s", describe_origin(context, origin->inst));
}

void report_broken_need(Context *context, const Need *need) {
    Vec(const Need *) chain = {0};
    const Need *innermost = need;
    vec_push(&context->scratch, &chain, need);
    while (innermost->inner) vec_push(&context->scratch, &chain, innermost = innermost->inner);
    Op op = innermost->inst->op;
    Diagnostic *error =
        report_error(context, innermost->inst->span,
                     "`%s` must be called by all invocations together, in uniform control flow", OPS[op].wgsl);
    for (uint32_t i = chain.count; i--;)
        if (!i || chain.count - i <= MOST_CALLS_SHOWN)
            explain(context, error, chain.items[i], i ? chain.items[i]->source : need->scope);
    const char *other = op == OP_TEXTURE_SAMPLE_COMPARE ? "textureSampleCompareLevel" : "textureSampleLevel";
    if (op_has(op, OP_FRAGMENT_ONLY) && op_has(op, OP_READS))
        add_help(context, error, "sample before the branch, or use `%s`", other);
    else if (rule_of(op))
        add_help(context, error, "call it before the branch, or allow it with `diagnostic(off, %s)`", rule_of(op));
    else
        add_help(context, error, "move it out of the branch, or read the condition with `workgroupUniformLoad`");
}
