// Keeps the sharing that is observed and that tags cannot express. Every slot holds a copy of its object, and every
// write is *mirrored* into the other copies, which are recognised at run time by their ids. Reads need nothing.
//
// An id is (owner, address). A new object gets an owner never used before, and the objects inside it are numbered
// in preorder, so the id of a part follows from that of the whole. A root that never receives a shared object, such
// as a buffer, therefore needs only one id, and an address leads straight back to an element. The other roots keep
// a table, with an id for each object in them.
//
// A slot that gets a new object also gets the ids that its place implies. Whoever still holds the old object is
// first *detached*: its ids move to a new owner.
#include "eval/identity/unit.h"

#include "base/diagnostic.h"

enum { OWNER, ADDRESS };
enum { MOST_IDS = 4096, MOST_UNROLLED = 4 };

typedef struct Ids {
    IrInst *variable;
    uint32_t count; // in its table; 0 when it has none
} Ids;

// Saturates, also for an array without a size.
static uint32_t objects_in(const Type *type) {
    if (!type_is_composite(type)) return 0;
    uint64_t count = type->count ? 1 : INT32_MAX;
    if (type->kind != TYPE_STRUCT) count += (uint64_t)type->count * objects_in(type->element);
    for (uint32_t i = 0; type->kind == TYPE_STRUCT && i < type->count; i++) count += objects_in(type->members[i].type);
    return count < INT32_MAX ? (uint32_t)count : INT32_MAX;
}

// From an object's address to that of its member, or of its first element.
static uint32_t offset_of(const Place *part) {
    uint32_t offset = 1;
    for (uint32_t i = 0; !place_is_element(part) && i < part->index.value->constant->integer; i++)
        offset += objects_in(part->parent->type->members[i].type);
    return offset;
}

// ---- Checking

static bool has_computed_index(const Place *place) {
    return place->parent && (!place->index.value || place->index.since || has_computed_index(place->parent));
}

// Other invocations would not keep the table true.
static bool can_have_table(const Place *slot) {
    Space space = slot->root->pointer->pointer.space;
    if (space == SPACE_STORAGE || (space == SPACE_WORKGROUP && has_computed_index(slot))) return false;
    return objects_in(slot->root->place.type) <= MOST_IDS;
}

static void refuse_share(Context *context, const Event *share, const Place *slot) {
    Space space = slot->root->pointer->pointer.space;
    const char *where = space == SPACE_STORAGE     ? "a buffer"
                        : space == SPACE_WORKGROUP ? "workgroup memory"
                                                   : "a large array";
    Diagnostic *error =
        report_error(context, share->seen_by->inst->span,
                     "this writes to an object that is also in %s, where the GPU keeps only a copy", where);
    add_note(context, error, share->inst->span, "the object is stored here");
    add_help(context, error, "store a `.copy()` of it, or finish writing to it first");
}

static void refuse_copy(Context *context, const Event *share) {
    Diagnostic *error =
        report_error(context, share->inst->span, "a `%s` cannot be kept here", type_text(context, share->place->type));
    add_help(context, error, "name the buffer or variable itself where it is used");
}

static void check_share(Context *context, const Event *share) {
    if (!share->place->type->is_constructible) refuse_copy(context, share);
    for (uint32_t i = 0; share->seen_by && i <= share->mirrors.count; i++) {
        const Place *slot = i ? share->mirrors.items[i - 1] : share->place;
        if (!can_have_table(slot)) {
            refuse_share(context, share, slot);
            return;
        }
        slot->root->ids->count = objects_in(slot->root->place.type);
    }
}

void check_mirrors(Survey *s) {
    for (uint32_t i = 0; i < s->roots.count; i++) {
        Root *root = s->roots.items[i];
        if (root->is_tracked && !root->real) root->ids = arena_new(s->arena, Ids);
    }
    for (const Event *event = s->first_event; event; event = event->next) {
        for (uint32_t i = 0; i < event->mirrors.count; i++) event->mirrors.items[i]->root->writes++;
        if (event->kind == EVENT_REPLACE && event->source) check_share(s->lowering->module->context, event);
    }
}

// ---- Arithmetic and control flow

static const Type *u32_type(const IrBuilder *b) {
    return type_scalar(b->module->types, TYPE_U32);
}

static const Type *id_type(const IrBuilder *b) {
    return type_vector(b->module->types, u32_type(b), 2);
}

static IrInst *number(IrBuilder *b, uint32_t value) {
    return ir_number(b, u32_type(b), value);
}

static IrInst *with_number(IrBuilder *b, Op op, IrInst *left, uint32_t right) {
    return ir_binary(b, op, left, number(b, right));
}

static IrInst *make_id(IrBuilder *b, IrInst *owner, IrInst *address) {
    return ir_construct(b, id_type(b), (IrInst *[]){owner, address}, 2);
}

static IrInst *id_part(IrBuilder *b, IrInst *id, uint32_t part) {
    return ir_extract(b, id, ir_index(b, part));
}

static IrInst *id_after(IrBuilder *b, IrInst *id, IrInst *offset) {
    IrInst *owner = id_part(b, id, OWNER);
    return make_id(b, owner, ir_binary(b, OP_ADD, id_part(b, id, ADDRESS), offset));
}

static IrInst *ids_equal(IrBuilder *b, IrInst *x, IrInst *y) {
    return ir_unary(b, OP_ALL, ir_binary(b, OP_EQUAL, x, y));
}

static void begin_if(IrBuilder *b, IrInst *condition) {
    IrInst *branch = ir_region(b, OP_IF, &condition, 1);
    ir_enter(b, ir_block(branch, BLOCK_OTHERWISE));
    ir_close(b);
    ir_enter(b, ir_block(branch, BLOCK_THEN));
}

IrInst *begin_count(IrBuilder *b, uint32_t count) {
    IrInst *counter = ir_var(b, u32_type(b), number(b, 0));
    IrInst *loop = ir_region(b, OP_LOOP, NULL, 0);
    ir_enter(b, ir_block(loop, BLOCK_CONTINUING));
    ir_store(b, counter, with_number(b, OP_ADD, ir_load(b, counter), 1));
    ir_close(b);

    ir_enter(b, ir_block(loop, BLOCK_BODY));
    IrInst *index = ir_load(b, counter);
    begin_if(b, with_number(b, OP_GREATER_EQUAL, index, count));
    ir_jump(b, OP_EXIT, loop, NULL, 0);
    ir_enter(b, ir_block(loop, BLOCK_BODY));
    return index;
}

void end_block(IrBuilder *b, const IrBuilder *outside) {
    for (; b->block != outside->block; ir_enter(b, b->block->owner->block)) ir_close(b);
    *b = *outside;
}

// Goes from 0 to `count`, in a loop unless that is little. Start with `{*b, count}`.
typedef struct {
    IrBuilder outside;
    uint32_t count, done;
    IrInst *index;
} Count;

static bool count_on(IrBuilder *b, Count *count) {
    end_block(b, &count->outside);
    if (count->done == count->count) return false;
    bool loops = count->count > MOST_UNROLLED;
    count->index = loops ? begin_count(b, count->count) : number(b, count->done);
    count->done += loops ? count->count : 1;
    return true;
}

// ---- Ids

static IrInst *declare_at_start(const Survey *s, const Type *type, const char *name) {
    IrBuilder b = builder_before(s, s->function->body->first);
    IrInst *variable = ir_var(&b, type, NULL);
    variable->name = intern_text(b.module->context, name);
    return variable;
}

// What runs only once counts up from 1, as constants. What runs in a loop counts down from the top.
static IrInst *new_owner(Survey *s, IrBuilder *b) {
    const IrInst *region = b->block->owner;
    if (!region || (region->op != OP_LOOP && !loop_around(region))) return number(b, ++s->owner_count);
    if (!s->latest_owner) s->latest_owner = declare_at_start(s, u32_type(b), "latestOwner");
    IrInst *owner = with_number(b, OP_SUBTRACT, ir_load(b, s->latest_owner), 1);
    ir_store(b, s->latest_owner, owner);
    return owner;
}

static IrInst *table_entry(IrBuilder *b, const Root *root, IrInst *address) {
    return root->ids->count > 1 ? ir_access(b, root->ids->variable, address) : root->ids->variable;
}

static IrInst *id_at(IrBuilder *b, const Root *root, IrInst *address) {
    if (root->ids->count) return ir_load(b, table_entry(b, root, address));
    return id_after(b, ir_load(b, root->ids->variable), address);
}

static IrInst *part_offset(IrBuilder *b, const Place *part, IrInst *index) {
    if (!place_is_element(part)) return number(b, offset_of(part));
    IrInst *elements = with_number(b, OP_MULTIPLY, ir_convert(b, index, u32_type(b)), objects_in(part->type));
    return with_number(b, OP_ADD, elements, offset_of(part));
}

// Within its root. The pointer has been lowered, so each step is one access or extract.
static IrInst *address_of(IrBuilder *b, const IrInst *pointer, const Place *place) {
    if (!place->parent) return number(b, 0);
    IrInst *parent = address_of(b, pointer->operands[0], place->parent);
    return ir_binary(b, OP_ADD, parent, part_offset(b, place, pointer->operands[1]));
}

// Where the ids of a slot's next object come from: a shared object's, or those that follow `first`.
typedef struct {
    const Root *root;
    IrInst *address, *first;
} IdSource;

static void set_ids(IrBuilder *b, const Place *slot, IrInst *address, const IdSource *source) {
    if (!slot->root->ids->count && slot->parent) return;
    for (Count each = {.outside = *b, .count = slot->root->ids->count ? objects_in(slot->type) : 1};
         count_on(b, &each);) {
        IrInst *id = source->root ? id_at(b, source->root, ir_binary(b, OP_ADD, source->address, each.index))
                                  : id_after(b, source->first, each.index);
        ir_store(b, table_entry(b, slot->root, ir_binary(b, OP_ADD, address, each.index)), id);
    }
}

void number_new_object(Survey *s, IrBuilder *b, const Root *root) {
    IrInst *start = number(b, 0);
    set_ids(b, &root->place, start, &(IdSource){.first = make_id(b, new_owner(s, b), start)});
}

void declare_ids(Survey *s) {
    IrBuilder b = builder_before(s, s->function->body->first);
    for (uint32_t i = 0; i < s->roots.count; i++) {
        const Root *root = s->roots.items[i];
        if (!root->ids) continue;
        const Atom *name = root_is(root, OP_GLOBAL) ? root->value->global->name
                           : root->value            ? root->value->name
                                                    : NULL;
        const Type *type =
            root->ids->count > 1 ? type_array(b.module->types, id_type(&b), root->ids->count) : id_type(&b);
        root->ids->variable = declare_at_start(s, type, text_format(s->arena, "%sId", name ? name->text : "object"));
        if (root->is_external && !root_is_of_the_app(root)) number_new_object(s, &b, root);
    }
}

// ---- Mirroring

static IrInst *is_among(IrBuilder *b, IrInst *id, IrInst *first, uint32_t count) {
    if (count == 1) return ids_equal(b, id, first);
    IrInst *distance = ir_binary(b, OP_SUBTRACT, id, first);
    return ir_unary(b, OP_ALL, ir_binary(b, OP_LESS, distance, make_id(b, number(b, 1), number(b, count))));
}

static void detach_from(IrBuilder *b, const Root *holder, IrInst *first, uint32_t count, IrInst *owner) {
    for (Count each = {.outside = *b, .count = holder->ids ? holder->ids->count : 0}; count_on(b, &each);) {
        IrInst *entry = table_entry(b, holder, each.index);
        begin_if(b, is_among(b, ir_load(b, entry), first, count));
        ir_store(b, ir_access(b, entry, ir_index(b, OWNER)), owner);
    }
}

static void detach(Survey *s, IrBuilder *b, const Event *event, IrInst *first, const IdSource *source) {
    if (!event->holders.count) return;
    const IrBuilder outside = *b;
    if (source->root) begin_if(b, ir_unary(b, OP_NOT, ids_equal(b, id_at(b, source->root, source->address), first)));
    IrInst *owner = new_owner(s, b);
    for (uint32_t i = 0; i < event->holders.count; i++)
        detach_from(b, event->holders.items[i], first, objects_in(event->place->type), owner);
    end_block(b, &outside);
}

// Gives a pointer to each place of that shape in turn.
static IrInst *enter_each(IrBuilder *b, const Place *shape) {
    if (!shape->parent) return shape->root->value;
    IrInst *parent = enter_each(b, shape->parent);
    return ir_access(b, parent, shape->index.value ? shape->index.value : begin_count(b, shape->parent->type->count));
}

// Gives a pointer to the place of that shape that the address lies in, if there is one, and leaves the rest.
static IrInst *enter_address(IrBuilder *b, const Place *shape, IrInst **address) {
    if (!shape->parent) return shape->root->value;
    IrInst *parent = enter_address(b, shape->parent, address), *index = shape->index.value;
    *address = ir_binary(b, OP_SUBTRACT, *address, part_offset(b, shape, index ? index : number(b, 0)));
    if (index) return ir_access(b, parent, index);
    if (shape->parent->parent) begin_if(b, with_number(b, OP_LESS, *address, objects_in(shape->parent->type) - 1));
    uint32_t stride = objects_in(shape->type);
    index = with_number(b, OP_DIVIDE, *address, stride);
    *address = stride > 1 ? with_number(b, OP_REMAINDER, *address, stride) : number(b, 0);
    return ir_access(b, parent, index);
}

// Moves the cursor to where the pointer that this gives is a copy of the object with that id.
static IrInst *enter_copy(IrBuilder *b, const Place *shape, IrInst *id) {
    const Root *root = shape->root;
    if (root->ids->count || !shape->is_vague) {
        IrInst *pointer = enter_each(b, shape);
        begin_if(b, ids_equal(b, id_at(b, root, address_of(b, pointer, shape)), id));
        return pointer;
    }
    begin_if(b, ir_binary(b, OP_EQUAL, id_part(b, id, OWNER), id_part(b, ir_load(b, root->ids->variable), OWNER)));
    IrInst *rest = id_part(b, id, ADDRESS), *pointer = enter_address(b, shape, &rest);
    begin_if(b, with_number(b, OP_EQUAL, rest, 0));
    return pointer;
}

static void store_in_copies(IrBuilder *b, const Event *event, const IrInst *store, IrInst *id, const IdSource *source) {
    const IrBuilder outside = *b;
    for (uint32_t i = 0; i < event->mirrors.count; i++) {
        Place *mirror = event->mirrors.items[i], *object = changed_object(event, mirror);
        IrInst *pointer = enter_copy(b, object, id);
        if (object != mirror) pointer = ir_access(b, pointer, store->operands[0]->operands[1]);
        ir_store(b, pointer, store->operands[1]);
        if (event->kind == EVENT_REPLACE) set_ids(b, mirror, address_of(b, pointer, mirror), source);
        end_block(b, &outside);
    }
}

void mirror_store(Survey *s, const Event *event, IrInst *store, IrInst *shared) {
    Place *place = event->place, *object = changed_object(event, place);
    if (!place->root->ids || (event->kind == EVENT_WRITE && !event->mirrors.count)) return;
    IrBuilder b = builder_before(s, store->next);
    b.span = store->span;
    IrInst *pointer = store->operands[0];
    IdSource source = {0};
    if (event->seen_by)
        source = (IdSource){.root = event->source->root, .address = address_of(&b, shared, event->source)};
    if (event->kind == EVENT_REPLACE && !place->parent) {
        if (source.root)
            set_ids(&b, place, number(&b, 0), &source);
        else
            number_new_object(s, &b, place->root);
        return;
    }
    IrInst *id = id_at(&b, place->root, address_of(&b, object == place ? pointer : pointer->operands[0], object));
    if (event->kind == EVENT_REPLACE) {
        source.first = id_after(&b, id, part_offset(&b, place, pointer->operands[1]));
        detach(s, &b, event, source.first, &source);
        set_ids(&b, place, address_of(&b, pointer, place), &source);
    }
    store_in_copies(&b, event, store, id, &source);
}
