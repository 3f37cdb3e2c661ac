#include "stage/varyings.h"

#include "stage/returns.h"

enum { FURTHEST_NAME = 8 };

// ---- Qualifiers

static bool is_convergent(const Placement *p, const IrIo *varying) {
    const MapValue *found = map_find(&p->convergent_locations, varying->location + 1);
    return found && found->number;
}

static void set_convergent(Placement *p, uint32_t location, bool is_equal) {
    map_slot(&p->arena, &p->convergent_locations, location + 1)->number = is_equal;
}

Origins origins_of_varying(const Placement *p, const IrIo *varying) {
    if (is_convergent(p, varying)) return FROM_INSTANCE;
    if (varying->interpolation == INTERPOLATE_FLAT || !type_is_float(varying->type))
        return varying->sampling == SAMPLING_EITHER ? FROM_FLAT_EITHER : FROM_FLAT;
    return (varying->interpolation == INTERPOLATE_LINEAR ? FROM_LINEAR : FROM_PERSPECTIVE) << varying->sampling;
}

// Flat varyings are slow on WebGL, and interpolating three equal values does as well.
Origins qualifier_for(const Placement *p, Origins origins, const Type *type) {
    Origins qualifier = origins & FROM_VERTICES;
    if (qualifier) return qualifier & FROM_INTERPOLATED && !type_is_float(type) ? FROM_FLAT : qualifier;
    return p->is_for_webgl && type_is_float(type) ? FROM_PERSPECTIVE : FROM_INSTANCE;
}

void set_qualifier(IrIo *varying, Origins qualifier) {
    if (!(qualifier & FROM_INTERPOLATED)) {
        varying->interpolation = INTERPOLATE_FLAT;
        varying->sampling = qualifier == FROM_FLAT ? SAMPLING_DEFAULT : SAMPLING_EITHER;
        return;
    }
    bool is_linear = qualifier >= FROM_LINEAR;
    varying->interpolation = is_linear ? INTERPOLATE_LINEAR : INTERPOLATE_PERSPECTIVE;
    varying->sampling = (Sampling)(qualifier / (is_linear ? FROM_LINEAR : FROM_PERSPECTIVE) / 2);
}

// `sample` sets the shading rate, and on WebGL a convergent value is interpolated, which is not exact.
static bool may_change_qualifier(const Placement *p, const IrIo *varying) {
    return varying->sampling != SAMPLING_SAMPLE && !(p->is_for_webgl && varying->interpolation == INTERPOLATE_FLAT);
}

// With early returns, the vertices of one primitive may take different ones.
void stage_find_convergent_varyings(Placement *p) {
    const Graph *graph = graph_of(p, p->vertex, NULL);
    const IrInst *end = p->vertex->body->last;
    if (graph->has_returned || end->op != OP_RETURN) return;
    for (uint32_t i = 0; i < end->count; i++) {
        const IrIo *output = &p->vertex->entry->outputs.items[i];
        bool varies = origins_of(graph, end->operands[i]) & (FROM_VERTICES | IS_LATE);
        if (!output->builtin && may_change_qualifier(p, output)) set_convergent(p, output->location, !varies);
    }
}

// ---- Finding, adding and removing

static bool feeds(const IrEntry *vertex, const IrEntry *fragment) {
    for (uint32_t i = 0; i < fragment->inputs.count; i++) {
        const IrIo *input = &fragment->inputs.items[i];
        int output = index_of_location(&vertex->outputs, input->location);
        if (!input->builtin && (output < 0 || vertex->outputs.items[output].type != input->type)) return false;
    }
    return true;
}

void stage_find_pair(Placement *p) {
    for (uint32_t i = 0; i < p->functions.count && p->module->is_pipeline; i++) {
        IrFunction *function = p->functions.items[i];
        if (function->entry && function->entry->stage == STAGE_VERTEX) p->vertex = function;
        if (function->entry && function->entry->stage == STAGE_FRAGMENT) p->fragment = function;
    }
    if (!p->vertex || (p->fragment && !feeds(p->vertex->entry, p->fragment->entry))) p->vertex = p->fragment = NULL;
}

static uint32_t next_location(const IrIos *ios) {
    uint32_t next = 0;
    for (uint32_t i = 0; i < ios->count; i++)
        if (!ios->items[i].builtin && ios->items[i].location >= next) next = ios->items[i].location + 1;
    return next;
}

static IrInst *send_whole(Placement *p, IrInst *value, const Atom *name, Origins origins, IrBuilder *fragment) {
    IrIos *outputs = &p->vertex->entry->outputs;
    IrIo varying = {.name = name, .type = value->type, .span = fragment->span, .location = next_location(outputs)};
    set_qualifier(&varying, qualifier_for(p, origins, value->type));
    set_convergent(p, varying.location, !(origins & FROM_VERTICES));
    vec_push(&p->context->arena, outputs, varying);
    vec_push(&p->context->arena, &p->fragment->entry->inputs, varying);
    ir_add_operand(fragment, p->vertex->body->last, value);
    return ir_add_parameter(fragment, p->fragment->body, value->type);
}

IrInst *send_to_fragment(Placement *p, IrInst *value, const Atom *name, Origins origins, IrBuilder *fragment) {
    const Type *type = value->type;
    p->owns_varyings = true;
    if (type_is_scalar(type) || type->kind == TYPE_VECTOR) return send_whole(p, value, name, origins, fragment);
    IrBuilder vertex = ir_builder_before(p->module, p->vertex, p->vertex->body->last);
    IrInst **parts = arena_array(&p->arena, IrInst *, type->count);
    for (uint32_t i = 0; i < type->count; i++) {
        const Atom *part_name = type->kind == TYPE_STRUCT ? type->members[i].name : name;
        parts[i] = send_to_fragment(p, ir_extract(&vertex, value, ir_index(&vertex, i)), part_name, origins, fragment);
    }
    return ir_construct(fragment, type, parts, type->count);
}

// A value with no name of its own is called after the nearest one that it is made from and that varies as it does.
static const Atom *name_for(Placement *p, const Node *node) {
    Origins kind = node->origins & FROM_ATTRIBUTES;
    for (uint32_t steps = 0; steps < FURTHEST_NAME && node && !node->inst->name; steps++) {
        const Edge *need = node->needs;
        while (need && (need->node->origins & FROM_ATTRIBUTES) != kind) need = need->next;
        node = need ? need->node : NULL;
    }
    return node && node->inst->name ? node->inst->name : intern_text(p->context, "value");
}

void replace_by_varying(Placement *p, const Node *node, IrInst *copy, Origins origins, IrBuilder *fragment) {
    fragment->span = node->inst->span;
    IrInst *received = send_to_fragment(p, copy, name_for(p, node), origins, fragment);
    received->name = node->inst->name;
    ir_replace(node->inst, received);
}

void remove_inputs(IrFunction *function, const bool *is_removed) {
    IrInsts *parameters = &function->body->parameters;
    IrIos *inputs = &function->entry->inputs;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < parameters->count; i++) {
        if (is_removed[i]) continue;
        inputs->items[kept] = inputs->items[i];
        parameters->items[kept] = parameters->items[i];
        parameters->items[kept]->index = kept;
        kept++;
    }
    parameters->count = inputs->count = kept;
}

void remove_outputs(Placement *p, IrFunction *function, const bool *is_removed) {
    IrIos *outputs = &function->entry->outputs;
    IrInsts returns = returns_of(p, function);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < outputs->count; i++) {
        if (is_removed[i]) continue;
        for (uint32_t j = 0; j < returns.count; j++) returns.items[j]->operands[kept] = returns.items[j]->operands[i];
        outputs->items[kept++] = outputs->items[i];
    }
    for (uint32_t i = 0; i < returns.count; i++) returns.items[i]->count = kept;
    outputs->count = kept;
}

// ---- Use

uint8_t picked_component(const IrInst *pick, uint32_t index) {
    if (pick->op == OP_SWIZZLE) return pick->index >> 2 * index & 3;
    return (uint8_t)((uint64_t)pick->operands[1]->constant->integer % pick->operands[0]->type->count);
}

static uint8_t components_read_by(const IrInst *user, uint32_t operand) {
    bool picks = user->op == OP_SWIZZLE || (user->op == OP_EXTRACT && ir_is_constant(user->operands[1]));
    if (!picks) return (uint8_t)((1u << type_width(user->operands[operand]->type)) - 1);
    uint8_t some = 0;
    for (uint32_t i = 0; i < type_width(user->type); i++) some |= 1u << picked_component(user, i);
    return some;
}

// A varying that is sampled for each sample sets the shading rate, read or not.
uint8_t *components_read(Placement *p) {
    const IrIos *inputs = &p->fragment->entry->inputs;
    uint8_t *read = arena_array(&p->arena, uint8_t, inputs->count);
    for (uint32_t i = 0; i < inputs->count; i++) read[i] = inputs->items[i].sampling == SAMPLING_SAMPLE;
    FOR_EACH_INST (inst, p->fragment) {
        for (uint32_t i = 0; i < inst->count && inst->op != OP_LOCAL; i++) {
            const IrInst *operand = inst->operands[i];
            if (is_input(operand)) read[operand->index] |= components_read_by(inst, i);
        }
    }
    return read;
}

static void drop_unread_inputs(Placement *p) {
    const IrIos *inputs = &p->fragment->entry->inputs;
    const uint8_t *read = components_read(p);
    bool *is_unread = arena_array(&p->arena, bool, inputs->count);
    for (uint32_t i = 0; i < inputs->count; i++) is_unread[i] = !read[i] && !inputs->items[i].builtin;
    FOR_EACH_INST (inst, p->fragment) {
        const IrInst *marked = inst->op == OP_LOCAL && inst->count ? inst->operands[0] : inst;
        if (is_input(marked) && is_unread[marked->index]) ir_remove(inst);
    }
    remove_inputs(p->fragment, is_unread);
}

void stage_drop_unread_varyings(Placement *p) {
    if (p->fragment) drop_unread_inputs(p);
    const IrIos *outputs = &p->vertex->entry->outputs;
    bool *is_unread = arena_array(&p->arena, bool, outputs->count);
    for (uint32_t i = 0; i < outputs->count; i++) {
        const IrIo *output = &outputs->items[i];
        is_unread[i] =
            !output->builtin && (!p->fragment || index_of_location(&p->fragment->entry->inputs, output->location) < 0);
    }
    remove_outputs(p, p->vertex, is_unread);
}
