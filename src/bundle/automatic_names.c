// Names a definition after the variable or property that it is given to, for labels, errors and readable shaders.
//
// The syntax only suggests what a call makes. TypeGPU's hook names nothing but its own unnamed objects, so a wrong
// guess does no harm.
#include "bundle/rewriter.h"

static const Atom *last_name(const Node *place) {
    while (place->kind == NODE_INDEX) place = place->index;
    return place->kind == NODE_IDENTIFIER || place->kind == NODE_MEMBER ? place->name : NULL;
}

static const Atom *receiver_name(const Node *value) {
    value = with_casts(value);
    const Node *parent = value->parent;
    if (parent->right != value) return NULL;
    if (parent->kind == NODE_PROPERTY) return parent->flags & FLAG_COMPUTED ? NULL : parent->key->name;
    return parent->kind == NODE_DECLARATOR || parent->kind == NODE_ASSIGN ? last_name(parent->left) : NULL;
}

Str label_of(const Node *value) {
    const Atom *name = receiver_name(value);
    if (!name || atom_is(name, "default")) return (Str){0};
    bool is_private = name->text[0] == '#';
    return (Str){name->text + is_private, name->length - is_private};
}

static bool is_constructor_name(const Atom *name) {
    static const char *const NAMES[] = {
        // clang-format off
        "accessor", "bindGroupLayout", "comptime", "computeFn", "const", "fn", "fragmentFn", "mutableAccessor",
        "privateVar", "slot", "struct", "unstruct", "vertexFn", "vertexLayout", "workgroupVar",
        "createBuffer", "createComparisonSampler", "createComputePipeline", "createGuardedComputePipeline",
        "createMutable", "createPipeline", "createQuerySet", "createReadonly", "createRenderPipeline", "createSampler",
        "createTexture", "createUniform", "createView", NULL,
        // clang-format on
    };
    return atom_is_one_of(name, NAMES);
}

// A constructor's call, with any methods called on its result but `$name`.
static bool makes_definition(const Node *node) {
    for (;;) {
        if (is_shell_call(node)) return true;
        while (node->kind == NODE_TAGGED) node = node->callee;
        if (node->kind != NODE_CALL) return false;
        const Node *callee = node->callee;
        if (callee->kind != NODE_IDENTIFIER && callee->kind != NODE_MEMBER) return false;
        if (is_constructor_name(callee->name)) return true;
        if (callee->kind != NODE_MEMBER || atom_is(callee->name, "$name")) return false;
        node = callee->object;
    }
}

static bool is_in_gpu_function(const Node *node) {
    for (; node; node = node->parent)
        if (node->kind == NODE_FUNCTION && node->flags & FLAG_USE_GPU) return true;
    return false;
}

void add_automatic_names(Rewriter *r) {
    Map named = {0};
    for (uint32_t i = 0; i < r->module->prebuilt.count; i++)
        map_slot(r->arena, &named, key_of(r->module->prebuilt.items[i].kept));
    for (uint32_t i = 0; i < r->module->calls.count; i++) {
        const Node *call = r->module->calls.items[i];
        Str label = label_of(call);
        if (!label.length || !makes_definition(call) || map_find(&named, key_of(call)) || is_in_gpu_function(call))
            continue;
        Buffer after = {.arena = r->arena};
        buffer_text(&after, ", ");
        buffer_quoted(&after, label);
        buffer_char(&after, ')');
        edit_wrap(r->edits, call->span, "/*#__PURE__*/(globalThis.__TYPEGPU_AUTONAME__ ?? (a => a))(",
                  buffer_finish(&after).data);
    }
}

void remove_automatic_names(Rewriter *r) {
    for (uint32_t i = 0; i < r->module->prebuilt.count; i++) {
        const Prebuilt *name = &r->module->prebuilt.items[i];
        if (!name->metadata.start && name->kept->parent) replace_wrapper(r, name, "(", ")");
    }
}
