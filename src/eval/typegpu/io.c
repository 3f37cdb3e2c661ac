// The inputs and outputs of entry points.
#include "eval/typegpu/typegpu.h"

enum { NO_LOCATION = INT32_MAX, MOST_CLIP_DISTANCES = 8, MOST_IOS = 1024 };

struct Inputs {
    const IrIos *available;
    bool is_written;
    uint32_t next_location;
};

// `from` and `to` are the stages that can take it and give it.
static const struct {
    const char *key, *builtin;
    TypeKind scalar;
    uint8_t width, from, to;
} BUILTINS[] = {
    {"position", "position", TYPE_F32, 4, STAGE_FRAGMENT, STAGE_VERTEX},
    {"vertexIndex", "vertex_index", TYPE_U32, 1, STAGE_VERTEX, 0},
    {"instanceIndex", "instance_index", TYPE_U32, 1, STAGE_VERTEX, 0},
    {"clipDistances", "clip_distances", TYPE_F32, 1, 0, STAGE_VERTEX},
    {"pointSize", "point_size", TYPE_F32, 1, 0, STAGE_VERTEX},
    {"frontFacing", "front_facing", TYPE_BOOL, 1, STAGE_FRAGMENT, 0},
    {"fragDepth", "frag_depth", TYPE_F32, 1, 0, STAGE_FRAGMENT},
    {"primitiveIndex", "primitive_index", TYPE_U32, 1, STAGE_FRAGMENT, 0},
    {"sampleIndex", "sample_index", TYPE_U32, 1, STAGE_FRAGMENT, 0},
    {"sampleMask", "sample_mask", TYPE_U32, 1, STAGE_FRAGMENT, STAGE_FRAGMENT},
    {"localInvocationId", "local_invocation_id", TYPE_U32, 3, STAGE_COMPUTE, 0},
    {"localInvocationIndex", "local_invocation_index", TYPE_U32, 1, STAGE_COMPUTE, 0},
    {"globalInvocationId", "global_invocation_id", TYPE_U32, 3, STAGE_COMPUTE, 0},
    {"globalInvocationIndex", "global_invocation_index", TYPE_U32, 1, STAGE_COMPUTE, 0},
    {"workgroupId", "workgroup_id", TYPE_U32, 3, STAGE_COMPUTE, 0},
    {"workgroupIndex", "workgroup_index", TYPE_U32, 1, STAGE_COMPUTE, 0},
    {"numWorkgroups", "num_workgroups", TYPE_U32, 3, STAGE_COMPUTE, 0},
    {"subgroupInvocationId", "subgroup_invocation_id", TYPE_U32, 1, STAGE_COMPUTE | STAGE_FRAGMENT, 0},
    {"subgroupSize", "subgroup_size", TYPE_U32, 1, STAGE_COMPUTE | STAGE_FRAGMENT, 0},
    {"subgroupId", "subgroup_id", TYPE_U32, 1, STAGE_COMPUTE, 0},
    {"numSubgroups", "num_subgroups", TYPE_U32, 1, STAGE_COMPUTE, 0},
};

static IrIo builtin_at(Eval *e, size_t i) {
    const Type *type = type_vector(e->types, scalar(e, BUILTINS[i].scalar), BUILTINS[i].width);
    if (!strcmp(BUILTINS[i].key, "clipDistances")) type = type_array(e->types, type, MOST_CLIP_DISTANCES);
    const Atom *name = atom(e, text_format(e->arena, "$%s", BUILTINS[i].key));
    return (IrIo){.name = name, .type = type, .span = e->now.at->span, .builtin = atom(e, BUILTINS[i].builtin)};
}

bool builtin_io(Eval *e, const char *key, IrIo *io) {
    for (size_t i = 0; i < COUNT_OF(BUILTINS); i++) {
        if (strcmp(BUILTINS[i].key, key) != 0) continue;
        *io = builtin_at(e, i);
        return true;
    }
    return false;
}

void add_builtin_inputs(Eval *e, Stage stage, IrIos *inputs) {
    for (size_t i = 0; i < COUNT_OF(BUILTINS); i++)
        if (BUILTINS[i].from & stage) vec_push(e->arena, inputs, builtin_at(e, i));
}

static bool check_builtin(Eval *e, const IrIo *io, Stage stage, bool is_output) {
    for (size_t i = 0; i < COUNT_OF(BUILTINS); i++)
        if (atom_is(io->builtin, BUILTINS[i].builtin) && stage & (is_output ? BUILTINS[i].to : BUILTINS[i].from))
            return true;
    const char *name = stage == STAGE_COMPUTE    ? "compute"
                       : stage == STAGE_VERTEX   ? "vertex"
                       : stage == STAGE_FRAGMENT ? "fragment"
                                                 : "render";
    fail(e, "remove it, or move it to the stage that has it", "the builtin `%s` is no %s of a %s function",
         io->builtin->text, is_output ? "output" : "input", name);
    return false;
}

bool check_io(Eval *e, const IrIos *list, Stage stage, bool is_output) {
    for (uint32_t i = 0; i < list->count; i++) {
        const IrIo *io = &list->items[i];
        if (io->builtin && !check_builtin(e, io, stage, is_output)) return false;
        for (uint32_t j = 0; j < i; j++)
            if (io->builtin == list->items[j].builtin &&
                (io->builtin || (io->location == list->items[j].location && io->location != NO_LOCATION))) {
                fail(e, "keep one of them", "`%s` and `%s` are the same input or output", list->items[j].name->text,
                     io->name->text);
                return false;
            }
        if (io->builtin || (stage != STAGE_COMPUTE && io->type->kind != TYPE_MATRIX && type_scalar_of(io->type) &&
                            !type_is_bool(io->type)))
            continue;
        fail(e, stage == STAGE_COMPUTE ? "use a buffer" : "use numbers and vectors of them",
             "`%s`, a `%s`, cannot be an input or an output", io->name->text, type_name(e, io->type));
        return false;
    }
    return true;
}

IrIo io_of(Eval *e, const Atom *name, const Schema *schema) {
    IrIo io = {.name = name,
               .type = schema->type,
               .span = e->now.at->span,
               .builtin = schema->builtin,
               .format = schema->format};
    io.location = schema->location >= 0 ? (uint32_t)schema->location : schema->builtin ? 0 : NO_LOCATION;
    io.is_invariant = schema->is_invariant;
    Str mode = schema->interpolation ? atom_str(schema->interpolation) : STR("");
    if (str_starts_with(mode, "linear")) io.interpolation = INTERPOLATE_LINEAR;
    if (str_starts_with(mode, "flat")) io.interpolation = INTERPOLATE_FLAT;
    if (str_ends_with(mode, "centroid")) io.sampling = SAMPLING_CENTROID;
    if (str_ends_with(mode, "sample")) io.sampling = SAMPLING_SAMPLE;
    if (str_ends_with(mode, "either")) io.sampling = SAMPLING_EITHER;
    return io;
}

// No device takes nearly so many, and the lists are searched.
bool list_io_keys(Eval *e, Value record, Keys *keys) {
    if (!list_keys(e, record, keys)) return false;
    if (keys->count > MOST_IOS) fail(e, "use a buffer", "this has more than %d inputs or outputs", MOST_IOS);
    return keys->count <= MOST_IOS;
}

bool list_io(Eval *e, Value record, IrIos *list) {
    Keys keys = {0};
    if (record.kind == VALUE_SCHEMA && record.schema->fields.count) record = field_schemas(e, record.schema);
    if (record.kind == VALUE_SCHEMA && record.schema->type->kind != TYPE_VOID)
        vec_push(e->arena, list, io_of(e, atom(e, "color"), record.schema));
    if (record.kind == VALUE_SCHEMA || is_nullish(record)) return true;
    if (!list_io_keys(e, record, &keys)) return false;
    for (uint32_t i = 0; i < keys.count; i++) {
        const Schema *schema = need_schema(e, get_field(e, record, keys.items[i]->text));
        if (!schema) return false;
        vec_push(e->arena, list, io_of(e, keys.items[i], schema));
    }
    return true;
}

IrIo *find_io(const IrIos *list, const Atom *name) {
    for (uint32_t i = 0; i < list->count; i++)
        if (list->items[i].name == name) return &list->items[i];
    return NULL;
}

static bool has_location(const IrIos *list, uint32_t location) {
    for (uint32_t i = 0; i < list->count; i++)
        if (!list->items[i].builtin && list->items[i].location == location) return true;
    return false;
}

void number_locations(IrIos *list, const IrIos *partner) {
    for (uint32_t i = 0; partner && i < list->count; i++) {
        const IrIo *other = find_io(partner, list->items[i].name);
        if (other && !other->builtin && list->items[i].location == NO_LOCATION)
            list->items[i].location = other->location;
    }
    for (uint32_t i = 0, next = 0; i < list->count; i++) {
        if (list->items[i].location != NO_LOCATION) continue;
        while (has_location(list, next)) next++;
        list->items[i].location = next;
    }
}

void flatten_integers(IrIos *varyings) {
    for (uint32_t i = 0; i < varyings->count; i++)
        if (!varyings->items[i].builtin && type_is_integer(varyings->items[i].type))
            varyings->items[i].interpolation = INTERPOLATE_FLAT;
}

static IrInst *add_input(Eval *e, IrIo io) {
    IrFunction *function = builder(e)->function;
    if (io.location == NO_LOCATION) io.location = e->now.gpu->inputs->next_location++;
    if (io.name->text[0] == '$') io.name = atom(e, io.name->text + 1);
    vec_push(e->arena, &function->entry->inputs, io);
    IrInst *parameter = ir_add_parameter(builder(e), function->body, io.type);
    parameter->name = io.name;
    return parameter;
}

// An input that may be written becomes a variable at the start of the function, wherever it is first read.
static void open_input(Eval *e, Object *inputs, const IrIo *io) {
    Value value = gpu_value(e, add_input(e, *io));
    set_property(e, inputs, io->name,
                 e->now.gpu->inputs->is_written ? hoisted_cell(e, e->now.at, value.inst->name, value) : value);
}

static bool may_write_inputs(Value function) {
    const Node *parameter = parameters_of(function);
    if (!parameter) return function.kind != VALUE_CLOSURE && function.kind != VALUE_STRING;
    return parameter->target->kind == NODE_IDENTIFIER && !is_only_read(parameter->target->binding, NULL);
}

// What has a location already is an input whether or not it is read.
Value open_inputs(Eval *e, const IrIos *available, Value function) {
    e->now.gpu->inputs = arena_copy(e->arena, &(Inputs){available, may_write_inputs(function), 0}, sizeof(Inputs));
    Object *inputs = new_object(e, OBJECT_INPUTS);
    for (uint32_t i = 0; i < available->count; i++)
        if (!available->items[i].builtin && available->items[i].location != NO_LOCATION)
            open_input(e, inputs, &available->items[i]);
    return object_value(inputs);
}

Value read_input(Eval *e, Object *inputs, const Atom *key) {
    if (inputs->owner != e->now.gpu)
        return fail(e, "pass its members instead", "an entry function's inputs cannot be used here");
    const IrIo *io = find_io(e->now.gpu->inputs->available, key);
    if (!io) return missing_member(e, object_value(inputs), key);
    if (!find_property(inputs, key)) open_input(e, inputs, io);
    return read_property(e, inputs, key);
}

void list_input_keys(Eval *e, const Object *inputs, Keys *keys) {
    const IrIos *available = inputs->owner->inputs->available;
    for (uint32_t i = 0; i < available->count; i++)
        if (available->items[i].name->text[0] != '$') vec_push(e->arena, keys, available->items[i].name);
}

static const Type *output_type(Eval *e, const Atom *key, Stage stage) {
    const Arms *returns = &e->now.gpu->body->returns;
    Arms parts = {0};
    for (uint32_t i = 0; i < returns->count; i++) {
        Arm part = returns->items[i];
        resume_arm(e, &part);
        if (key && !is_nullish(part.value)) part.value = optional_member(e, part.value, key);
        vec_push(e->arena, &parts, part);
    }
    const Type *type = type_of_arms(e, &parts);
    return type ? concrete_as(e, type, stage == STAGE_VERTEX ? TYPE_I32 : TYPE_F32) : NULL;
}

static bool infer_output(Eval *e, const Atom *key, Stage stage, IrIos *outputs) {
    IrIo io = {.name = key ? key : atom(e, "color"), .span = e->now.at->span, .location = NO_LOCATION};
    if (key && key->text[0] == '$' && !builtin_io(e, key->text + 1, &io)) {
        fail(e, "the builtin outputs are `$position`, `$clipDistances`, `$fragDepth` and `$sampleMask`",
             "`%s` is no builtin", key->text);
        return false;
    }
    if (!io.builtin && !(io.type = output_type(e, key, stage))) return false;
    io.is_invariant = stage == STAGE_RENDER && atom_is(io.builtin, "position");
    vec_push(e->arena, outputs, io);
    return true;
}

bool infer_outputs(Eval *e, Stage stage, IrIos *outputs, bool *is_lone) {
    const Arms *returns = &e->now.gpu->body->returns;
    const Arm *first = NULL;
    for (uint32_t i = 0; !first && i < returns->count; i++)
        if (!is_nullish(returns->items[i].value)) first = &returns->items[i];
    if (!first) return true;
    resume_arm(e, first);
    const Type *type = type_of(e, first->value);
    Keys keys = {0};
    if ((*is_lone = type && type->kind != TYPE_STRUCT)) return infer_output(e, NULL, stage, outputs);
    if (!list_io_keys(e, first->value, &keys)) return false;
    for (uint32_t i = 0; i < keys.count; i++)
        if (!infer_output(e, keys.items[i], stage, outputs)) return false;
    return true;
}

static bool fit_clip_distances(Eval *e, IrIo *io, Value value) {
    const Type *type = need_type(e, &value);
    if (type && (type->kind != TYPE_ARRAY || !type->count || type->count > MOST_CLIP_DISTANCES)) {
        fail(e, "give it an array of up to eight numbers", "%s cannot be the clip distances", describe(e, value));
        return false;
    }
    if (type) io->type = type_array(e->types, scalar(e, TYPE_F32), type->count);
    return type;
}

static IrInst *output_value(Eval *e, const Arm *arm, IrIo *io, bool is_lone, bool is_first) {
    if (follows_discard(arm)) return ir_zero(builder(e), io->type);
    Value value = is_lone || is_nullish(arm->value) ? arm->value : optional_member(e, arm->value, io->name);
    if (value.kind == VALUE_UNDEFINED) {
        fail(e, "return it on every path", "the output `%s` is missing", io->name->text);
        return NULL;
    }
    if (is_first && atom_is(io->builtin, "clip_distances") && !fit_clip_distances(e, io, value)) return NULL;
    return coerce(e, value, io->type, COERCE_IMPLICITLY);
}

void return_outputs(Eval *e, IrIos *outputs, bool is_lone) {
    const Arms *returns = &e->now.gpu->body->returns;
    for (uint32_t i = 0; i < returns->count; i++) {
        resume_arm(e, &returns->items[i]);
        for (uint32_t j = 0; j < outputs->count; j++) {
            IrInst *value = output_value(e, &returns->items[i], &outputs->items[j], is_lone, i == 0);
            if (value) ir_add_operand(builder(e), returns->items[i].jump, value);
        }
    }
    IrIos *final = &builder(e)->function->entry->outputs;
    for (uint32_t i = 0; i < outputs->count; i++) {
        vec_push(e->arena, final, outputs->items[i]);
        if (vec_last(final).name->text[0] == '$') vec_last(final).name = atom(e, vec_last(final).name->text + 1);
    }
}
