// Structs lose the members that nothing reads, and one that is left with a single member gives way to it.
//
// In a buffer, the members that stay keep their offsets and the struct keeps its size, by `@size` or by an unread
// member where that is shorter. A struct that is stored whole where the host can see it, or that an exported signature
// or a kept name shows, stays as it is. Types are shared among modules, so new ones take the place of the old.
#include "opt/opt.h"
#include "opt/shrinker.h"

enum { DROPPED = -1, SIZE_OF_MEMBER = sizeof "a:f32", SIZE_OF_SIZE = sizeof "@size(16" };

typedef enum {
    ROLE_IN_BUFFER = 1 << 0,
    ROLE_STORED = 1 << 1, // whole, where the host can see it
    ROLE_SHOWN = 1 << 2,  // to other code
} Role;

typedef struct {
    bool *is_read; // by member
    uint32_t roles;
    bool is_unwrapped;  // its one member takes its place
    int32_t *new_index; // by member, once there is a new type
} StructUse;

// An instruction that makes a struct or picks a member.
typedef struct {
    IrInst *inst;
    const IrFunction *function;
} Site;

typedef struct {
    IrModule *module;
    Arena *arena;
    Vec(Site) sites;
    Map uses;       // by struct
    Map by_members; // from a hash to a new struct
    Map new_types;  // by old type
} Structs;

static StructUse *use_of(Structs *s, const Type *type) {
    StructUse *use = map_get(&s->uses, type);
    if (use) return use;
    use = arena_new(s->arena, StructUse);
    use->is_read = arena_array(s->arena, bool, type->count);
    map_put(s->arena, &s->uses, type, use);
    return use;
}

static const Type *struct_within(const Type *type) {
    while (type->kind == TYPE_ARRAY || type->kind == TYPE_POINTER) type = type->element;
    return type->kind == TYPE_STRUCT ? type : NULL;
}

static void give_role(Structs *s, const Type *type, Role role) {
    type = struct_within(type);
    if (!type || use_of(s, type)->roles & role) return;
    use_of(s, type)->roles |= role;
    for (uint32_t i = 0; i < type->count; i++) give_role(s, type->members[i].type, role);
}

static void show(Structs *s, const Type *type) {
    give_role(s, type, ROLE_SHOWN);
}

static const Type *selected_struct(const IrInst *inst) {
    if (inst->op != OP_ACCESS && inst->op != OP_EXTRACT && inst->op != OP_INSERT) return NULL;
    const Type *whole = type_held(inst->operands[0]->type);
    return whole->kind == TYPE_STRUCT ? whole : NULL;
}

static void study_instruction(Structs *s, const IrFunction *function, IrInst *inst) {
    const Type *whole = selected_struct(inst);
    if (whole || (inst->op == OP_CONSTRUCT && inst->type->kind == TYPE_STRUCT))
        vec_push(s->arena, &s->sites, (Site){inst, function});
    if (whole) use_of(s, whole)->is_read[inst->operands[1]->constant->integer] = true;
    if (inst->op == OP_STORE && inst->operands[0]->type->pointer.space == SPACE_STORAGE)
        give_role(s, inst->operands[1]->type, ROLE_STORED);
}

static void study_function(Structs *s, const IrFunction *function, bool is_seen_outside) {
    for (uint32_t i = 0; is_seen_outside && i < function->body->parameters.count; i++)
        show(s, function->body->parameters.items[i]->type);
    if (is_seen_outside) show(s, function->result);
    FOR_EACH_INST (inst, function) study_instruction(s, function, inst);
}

static void study_global(Structs *s, const IrGlobal *global) {
    bool is_ours = !global->is_exported && !global->initializer && global->space != SPACE_HOST &&
                   global != s->module->uniform_block;
    if (!is_ours) show(s, global->type);
    if (global->space == SPACE_UNIFORM || global->space == SPACE_STORAGE) give_role(s, global->type, ROLE_IN_BUFFER);
}

static const Type *new_composite(Structs *s, const Type *type);

static const Type *new_type(Structs *s, const Type *type) {
    return type->kind >= TYPE_ARRAY && struct_within(type) ? new_composite(s, type) : type;
}

typedef struct {
    Member *items;
    uint32_t count, align;
} Members;

static void add_member(Structs *s, Members *members, const Type *old, uint32_t index) {
    Member member = old->members[index];
    member.type = new_type(s, member.type);
    member.explicit_align = member.explicit_size = 0;
    if (member.type->align > members->align) members->align = member.type->align;
    use_of(s, old)->new_index[index] = (int32_t)members->count;
    members->items[members->count++] = member;
}

static bool leads_to(const Member *member, uint32_t offset, uint32_t alignment) {
    return round_up(member->offset + member->type->size, alignment) == offset;
}

// Makes what comes next, which has this alignment, start at `offset`. Members `first` to `end` are unread.
static void bridge_gap(Structs *s, Members *members, const Type *old, uint32_t first, uint32_t end, uint32_t offset,
                       uint32_t alignment) {
    Member *last = &members->items[members->count - 1];
    if (leads_to(last, offset, alignment)) return;
    for (uint32_t i = first; i < end; i++) {
        const Member *filler = &old->members[i];
        if (!type_scalar_of(filler->type) || filler->type->align > old->align) continue;
        if (!leads_to(last, filler->offset, filler->type->align) || !leads_to(filler, offset, alignment)) continue;
        add_member(s, members, old, i);
        return;
    }
    last->explicit_size = offset - last->offset;
}

static void keep_layout(Structs *s, Members *members, const Type *old) {
    const bool *is_read = use_of(s, old)->is_read;
    uint32_t first_unread = 0;
    for (uint32_t i = 0; i < old->count; i++) {
        const Member *member = &old->members[i];
        if (i && !is_read[i] && !(member->type->contents & HOLDS_RUNTIME_ARRAY)) continue;
        if (i) bridge_gap(s, members, old, first_unread, i, member->offset, new_type(s, member->type)->align);
        add_member(s, members, old, i);
        first_unread = i + 1;
    }
    if (!(old->contents & HOLDS_RUNTIME_ARRAY))
        bridge_gap(s, members, old, first_unread, old->count, old->size, members->align);
}

static uint32_t declaration_size(const Member *members, uint32_t count) {
    uint32_t size = count * SIZE_OF_MEMBER;
    for (uint32_t i = 0; i < count; i++)
        size += ((members[i].explicit_size > 0) + (members[i].explicit_align > 0)) * SIZE_OF_SIZE;
    return size;
}

static bool has_same_layout(Structs *s, const Type *old, const Type *fresh) {
    const int32_t *new_index = use_of(s, old)->new_index;
    for (uint32_t i = 0; i < old->count; i++)
        if (new_index[i] != DROPPED && fresh->members[new_index[i]].offset != old->members[i].offset) return false;
    return fresh->size == old->size;
}

static const Type *make_struct(Structs *s, const Type *old, const Members *members) {
    Type *fresh = type_struct(s->module->types, old->name, members->items, members->count);
    fresh->span = old->span;
    fresh->keeps_name = old->keeps_name;
    return fresh;
}

// All its members, where they were, though a struct among them may now be less aligned.
static const Type *whole_struct(Structs *s, const Type *old) {
    Members members = {arena_copy(s->arena, old->members, old->count * sizeof(Member)), old->count, 0};
    bool has_changed = false;
    for (uint32_t i = 0; i < old->count; i++) {
        Member *member = &members.items[i];
        use_of(s, old)->new_index[i] = (int32_t)i;
        member->type = new_type(s, member->type);
        has_changed |= member->type != old->members[i].type;
        if ((use_of(s, old)->roles & ROLE_IN_BUFFER) && !member->explicit_align &&
            member->type->align != old->members[i].type->align)
            member->explicit_align = old->members[i].type->align;
    }
    return has_changed ? make_struct(s, old, &members) : old;
}

static const Type *smaller_struct(Structs *s, const Type *old) {
    const StructUse *use = use_of(s, old);
    Members members = {arena_array(s->arena, Member, old->count), 0, 1};
    if (use->roles & ROLE_IN_BUFFER) keep_layout(s, &members, old);
    for (uint32_t i = 0; !(use->roles & ROLE_IN_BUFFER) && i < old->count; i++)
        if (use->is_read[i] || (i + 1 == old->count && !members.count)) add_member(s, &members, old, i);
    if (declaration_size(members.items, members.count) >= declaration_size(old->members, old->count))
        return whole_struct(s, old);
    const Type *fresh = make_struct(s, old, &members);
    return !(use->roles & ROLE_IN_BUFFER) || has_same_layout(s, old, fresh) ? fresh : whole_struct(s, old);
}

static bool are_alike(const Type *a, const Type *b) {
    for (uint32_t i = 0; a->count == b->count && i < a->count; i++)
        if (a->members[i].type != b->members[i].type || a->members[i].offset != b->members[i].offset) return false;
    return a->count == b->count && a->size == b->size && a->align == b->align;
}

// Without their names, structs with the same members are one.
static const Type *first_alike(Structs *s, const Type *type) {
    uint64_t hash = type->size;
    for (uint32_t i = 0; i < type->count; i++)
        hash = hash_mix(hash, (uint64_t)type->members[i].offset << 32 | type->members[i].type->id);
    MapValue *first = map_slot(s->arena, &s->by_members, hash | 1);
    if (!first->pointer) first->pointer = (void *)type;
    return are_alike(first->pointer, type) ? first->pointer : type;
}

static const Type *new_struct(Structs *s, const Type *old) {
    StructUse *use = use_of(s, old);
    use->new_index = memset(arena_take(s->arena, old->count * sizeof(int32_t)), DROPPED, old->count * sizeof(int32_t));
    if (use->roles & ROLE_SHOWN || old->keeps_name || old->is_predeclared) return whole_struct(s, old);
    const Type *fresh = use->roles & ROLE_STORED ? whole_struct(s, old) : smaller_struct(s, old),
               *first = fresh->members[0].type;
    bool is_sized_alike =
        first->size == fresh->size && (first->align == fresh->align || !(old->contents & HOLDS_RUNTIME_ARRAY));
    use->is_unwrapped = fresh->count == 1 && (!(use->roles & ROLE_IN_BUFFER) || is_sized_alike);
    return use->is_unwrapped ? first : first_alike(s, fresh);
}

static const Type *new_composite(Structs *s, const Type *type) {
    const Type *fresh = map_get(&s->new_types, type);
    if (fresh) return fresh;
    Types *types = s->module->types;
    if (type->kind == TYPE_STRUCT)
        fresh = new_struct(s, type);
    else if (type->kind == TYPE_POINTER)
        fresh = type_pointer(types, type->pointer.space, type->pointer.access, new_type(s, type->element));
    else if (type->override_count)
        fresh = type_override_array(types, new_type(s, type->element), type->override_count);
    else
        fresh = type_array(types, new_type(s, type->element), type->count);
    map_put(s->arena, &s->new_types, type, fresh);
    return fresh;
}

static bool is_unwrapped(Structs *s, const Type *old) {
    return old && old->kind == TYPE_STRUCT && new_type(s, old) != old && use_of(s, old)->is_unwrapped;
}

static bool is_dropped(Structs *s, const Type *old, uint32_t part) {
    return old->kind == TYPE_STRUCT && use_of(s, old)->new_index[part] == DROPPED;
}

static const Constant *new_constant(Structs *s, const Constant *constant) {
    const Type *old = constant->type, *type = new_type(s, old);
    if (type == old || constant->is_zero) return type == old ? constant : constant_zero(s->module->types, type);
    const Constant **parts = arena_array(s->arena, const Constant *, old->count);
    for (uint32_t i = 0, count = 0; i < old->count; i++)
        if (!is_dropped(s, old, i)) parts[count++] = new_constant(s, constant_part(s->module->types, constant, i));
    return is_unwrapped(s, old) ? parts[0] : constant_composite(s->module->types, type, parts);
}

static void unwrap(Structs *s, IrInst *inst) {
    if (!is_unwrapped(s, inst->op == OP_CONSTRUCT ? inst->type : selected_struct(inst))) return;
    ir_replace(inst, inst->operands[inst->op == OP_INSERT ? 2 : 0]);
    ir_remove(inst);
}

// True if a constructor lost an operand. Operands still have their old types.
static bool renumber_members(Structs *s, IrInst *inst) {
    const Type *whole = selected_struct(inst);
    if (whole && new_type(s, whole) != whole) {
        Types *types = s->module->types;
        int32_t index = use_of(s, whole)->new_index[inst->operands[1]->constant->integer];
        inst->operands[1] = constant_value(constant_integer(types, type_scalar(types, TYPE_I32), index));
    }
    uint32_t count = inst->count;
    if (inst->op != OP_CONSTRUCT || new_type(s, inst->type) == inst->type) return false;
    inst->count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!is_dropped(s, inst->type, i)) inst->operands[inst->count++] = inst->operands[i];
    return inst->count < count;
}

static void retype_all(Structs *s, const IrInsts *values) {
    for (uint32_t i = 0; i < values->count; i++) values->items[i]->type = new_type(s, values->items[i]->type);
}

static void retype_function(Structs *s, IrFunction *function) {
    retype_all(s, &function->body->parameters);
    function->result = new_type(s, function->result);
    FOR_EACH_INST (inst, function) {
        ir_update_operands(inst);
        inst->type = new_type(s, inst->type);
        for (uint32_t i = 0; i < inst->count; i++)
            if (inst->operands[i]->type->kind >= TYPE_ARRAY && ir_is_constant(inst->operands[i]))
                inst->operands[i] = constant_value(new_constant(s, inst->operands[i]->constant));
        if (!ir_is_region(inst)) continue;
        retype_all(s, &inst->region->results);
        for (uint32_t i = 0; inst->op == OP_LOOP && i < inst->region->blocks.count; i++)
            retype_all(s, &ir_block(inst, i)->parameters);
    }
}

static void retype_global(Structs *s, IrGlobal *global) {
    if (global->initial) global->initial = new_constant(s, global->initial);
    global->type = new_type(s, global->type);
    global->value.type = new_type(s, global->value.type);
}

static void study_module(Structs *s, const IrFunctions *functions) {
    const IrModule *module = s->module;
    for (uint32_t i = 0; i < module->exported_types.count; i++) show(s, module->exported_types.items[i]);
    for (uint32_t i = 0; i < module->globals.count; i++) study_global(s, module->globals.items[i]);
    for (uint32_t i = 0; i < functions->count; i++) {
        const IrFunction *function = functions->items[i];
        study_function(s, function, function->is_exported || function == module->cpu_section);
    }
}

static void rewrite_module(Structs *s, const IrFunctions *functions) {
    IrModule *module = s->module;
    bool *has_dead_code = arena_array(s->arena, bool, module->functions.count);
    for (uint32_t i = 0; i < s->sites.count; i++) {
        Site site = s->sites.items[i];
        has_dead_code[site.function->id] |= renumber_members(s, site.inst);
        unwrap(s, site.inst);
    }
    for (uint32_t i = 0; i < module->globals.count; i++) retype_global(s, module->globals.items[i]);
    for (uint32_t i = 0; i < functions->count; i++) retype_function(s, functions->items[i]);
    for (uint32_t i = 0; i < functions->count; i++)
        if (has_dead_code[functions->items[i]->id]) opt_drop_dead_code(module, functions->items[i]);
}

void shrink_structs(IrModule *module, IrFunctions functions) {
    Arena *scratch = &module->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    Structs s = {.module = module, .arena = scratch};
    study_module(&s, &functions);
    if (s.uses.count) rewrite_module(&s, &functions);
    arena_rewind(scratch, mark);
}
