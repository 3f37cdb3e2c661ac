// A host value that is read once, when the pipeline is first used, is a hole: one override for each scalar in it.
//
// Each is read through OP_BIND, since WGSL evaluates arithmetic on overrides when the pipeline is made, and would
// refuse `1 / n` for an n of 0 even on a path that is never taken.
#include "base/diagnostic.h"
#include "stage/graph.h"

enum {
    MOST_OVERRIDES = 65536,      // WGSL's ids have 16 bits
    MOST_SCALARS_READ = 1 << 20, // an index that is not constant reads all of an array
};

typedef struct {
    Placement *p;
    Map overrides; // by name
    bool *has_warned;
    int32_t next_id;
    uint32_t scalars_read;
    IrBuilder start; // of the current function
    Map bound;       // there
} Holes;

// A part of a host value.
typedef struct {
    const IrGlobal *whole;
    const Type *type;
    const char *name;
} Part;

static const char *key_of_part(Arena *arena, const Type *type, uint32_t index) {
    if (type->kind == TYPE_STRUCT) return type->members[index].name->text;
    return type->kind == TYPE_VECTOR ? text_format(arena, "%c", "xyzw"[index]) : text_format(arena, "%u", index);
}

static Part part_at(Arena *arena, Part part, uint32_t index) {
    const char *name = text_format(arena, "%s.%s", part.name, key_of_part(arena, part.type, index));
    return (Part){part.whole, type_part(part.type, index), name};
}

static IrGlobal *override_for(Holes *h, Part part) {
    Placement *p = h->p;
    const Atom *name = intern_text(p->context, part.name);
    IrGlobal *hole = map_get(&h->overrides, name);
    if (hole && hole->type == part.type) return hole;
    hole = ir_global_new(p->module, name, part.whole->span, SPACE_OVERRIDE, ACCESS_READ, part.type);
    hole->override_id = h->next_id++;
    map_put(&p->arena, &h->overrides, name, hole);
    return hole;
}

static IrInst *bind(Holes *h, IrInst *hole) {
    MapValue *bound = map_slot(&h->p->arena, &h->bound, key_of(hole));
    if (!bound->pointer) bound->pointer = ir_emit(&h->start, OP_BIND, hole->type, &hole, 1);
    return bound->pointer;
}

static IrInst *read_part(Holes *h, IrBuilder *b, Part part) {
    if (type_is_scalar(part.type)) return bind(h, &override_for(h, part)->value);
    IrInst **parts = arena_array(&h->p->arena, IrInst *, part.type->count);
    for (uint32_t i = 0; i < part.type->count; i++) parts[i] = read_part(h, b, part_at(&h->p->arena, part, i));
    return ir_construct(b, part.type, parts, part.type->count);
}

// False if an index on the way is not constant.
static bool find_part(Arena *arena, const IrInst *pointer, Part *part) {
    if (pointer->op == OP_GLOBAL) {
        *part = (Part){pointer->global, pointer->global->type, pointer->global->name->text};
        return true;
    }
    const IrInst *index = pointer->operands[1];
    if (!find_part(arena, pointer->operands[0], part) || !is_known_part(part->type, index)) return false;
    *part = part_at(arena, *part, (uint32_t)index->constant->integer);
    return true;
}

// NULL past a limit.
static IrInst *read_through(Holes *h, IrBuilder *b, IrInst *pointer) {
    Part part;
    if (!find_part(&h->p->arena, pointer, &part)) {
        IrInst *whole = read_through(h, b, pointer->operands[0]);
        return whole ? ir_extract(b, whole, pointer->operands[1]) : NULL;
    }
    h->scalars_read += part.type->scalar_count;
    if (part.type->scalar_count > MOST_OVERRIDES || h->scalars_read > MOST_SCALARS_READ) return NULL;
    IrInst *value = read_part(h, b, part);
    return h->next_id <= MOST_OVERRIDES ? value : NULL;
}

static void warn_if_assigned(Holes *h, const IrGlobal *global, Span span) {
    Context *context = h->p->context;
    if (!global->assigned_elsewhere.start || h->has_warned[global->id]) return;
    h->has_warned[global->id] = true;
    Diagnostic *warning =
        report_warning(context, span, "`%s` is read once, when the pipeline is first used, but the app assigns it",
                       global->name->text);
    add_note(context, warning, global->assigned_elsewhere, "the shader will not see this");
    add_help(context, warning, "write `cpu(%s)` to read it at every draw or dispatch, or use a uniform",
             global->name->text);
}

static bool fill_load(Holes *h, IrFunction *function, IrInst *load) {
    Context *context = h->p->context;
    const IrGlobal *global = ir_root(load->operands[0])->global;
    IrBuilder b = ir_builder_before(h->p->module, function, load);
    IrInst *value = read_through(h, &b, load->operands[0]);
    if (!value) {
        Diagnostic *error = report_error(context, load->span, "with `%s`, too many numbers of the app become overrides",
                                         global->name->text);
        add_help(context, error, "keep it in a buffer");
        return false;
    }
    warn_if_assigned(h, global, load->span);
    if (load->name) value->name = load->name;
    ir_replace(load, value);
    return true;
}

// All are bound before a placeholder, since any first instruction may go.
static bool fill_function(Holes *h, IrFunction *function) {
    h->start = ir_builder_before(h->p->module, function, function->body->first);
    h->start.before = ir_emit(&h->start, OP_LOCAL, NULL, NULL, 0);
    h->bound = (Map){0};
    FOR_EACH_INST (inst, function) {
        ir_update_operands(inst);
        if ((inst->op != OP_LOAD && inst->op != OP_ACCESS) || !is_host_global(ir_root(inst->operands[0]))) continue;
        if (inst->op == OP_LOAD && !fill_load(h, function, inst)) return false;
        ir_remove(inst);
    }
    ir_remove(h->start.before);
    return true;
}

bool stage_make_holes(Placement *p) {
    const IrGlobals *globals = &p->module->globals;
    Holes h = {p, .has_warned = arena_array(&p->arena, bool, globals->count)};
    for (uint32_t i = 0; i < globals->count; i++) {
        IrGlobal *global = globals->items[i];
        if (global->space != SPACE_OVERRIDE || global->override_id < 0) continue;
        if (global->override_id >= h.next_id) h.next_id = global->override_id + 1;
        if (!global->initial && !global->initializer) map_put(&p->arena, &h.overrides, global->name, global);
    }
    for (uint32_t i = 0; i < p->functions.count; i++) {
        IrFunction *function = p->functions.items[i];
        if (function == p->module->cpu_section || !stage_reads_host(p, function)) continue;
        if (!fill_function(&h, function)) return false;
    }
    return true;
}
