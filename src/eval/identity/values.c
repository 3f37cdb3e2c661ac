// The last step: from reference form to WGSL's pointers and values.
//
// By now every reference is a path that stays true while it is used, and every share is a copy, mirrored where that
// would show. An object that nothing writes needs no memory: its accesses become extracts, and its loads go.
#include "eval/identity/unit.h"

static bool needs_memory(const Root *root, uint32_t initial_writes) {
    return root->writes > initial_writes || root->is_addressed;
}

static void replace_with(IrInst *inst, IrInst *value) {
    bool is_nameless = value->id && value->op != OP_PARAMETER && !value->name;
    if (is_nameless) value->name = inst->name;
    ir_replace(inst, value);
    ir_remove(inst);
}

static IrInst *value_of(const Survey *s, IrInst *use, IrInst *object) {
    IrBuilder b = builder_before(s, use);
    return is_pointer(object) ? ir_load(&b, object) : object;
}

// The store that can be a variable's initial value: it comes first, and every other use follows it in its block.
static IrInst *initial_store(const Survey *s, const Root *root) {
    IrInst *store = root->first_mention;
    if (!root_is(root, OP_VAR) || root->value->count || root->ids || !store) return NULL;
    if (store->op != OP_STORE && store->op != OP_REPLACE && store->op != OP_SHARE) return NULL;
    bool holds_all_uses = root->last_mention <= position_of(s, store->block->last);
    return store->operands[0] == root->value && holds_all_uses ? store : NULL;
}

static void lower_variable(Survey *s, IrInst *variable) {
    const Root *root = site_of(s, variable)->place->root;
    IrBuilder b = builder_before(s, variable);
    if (root->ids && !root->shares && !root->replaces) number_new_object(s, &b, root);
    if (initial_store(s, root))
        ir_remove(variable);
    else if (!needs_memory(root, 0))
        replace_with(variable, variable->count ? variable->operands[0] : ir_zero(&b, root->place.type));
}

static void initialise(const Survey *s, const Root *root, IrInst *store) {
    IrBuilder b = builder_before(s, store);
    ir_insert(store->block, store, root->value);
    ir_remove(store);
    ir_add_operand(&b, root->value, store->operands[1]);
    if (!needs_memory(root, 1)) replace_with(root->value, store->operands[1]);
}

// NULL for a store to a plain number, and for a share that puts an object where it is.
static const Event *write_of(const Survey *s, const IrInst *store) {
    FOR_EACH_EVENT (event, s, store)
        if (event->kind != EVENT_READ) return event;
    return NULL;
}

static void lower_store(Survey *s, IrInst *store, const Root *root) {
    const Event *write = write_of(s, store);
    IrInst *source = store->operands[1];
    if (is_already_copied(store) || (store->op == OP_SHARE && !write)) {
        if (write) mirror_store(s, write, store, source);
        ir_remove(store);
        return;
    }
    store->operands[1] = value_of(s, store, source);
    if (store == initial_store(s, root)) {
        initialise(s, root, store);
        return;
    }
    store->op = OP_STORE;
    if (write) mirror_store(s, write, store, source);
}

static void lower_access(const Survey *s, IrInst *access) {
    const Type *whole = access->operands[0]->type, *part = access->type;
    if (whole->kind != TYPE_POINTER) {
        access->op = OP_EXTRACT;
        access->type = part->element;
    } else if (whole->pointer.space != part->pointer.space || whole->pointer.access != part->pointer.access) {
        access->type =
            type_pointer(s->lowering->module->types, whole->pointer.space, whole->pointer.access, part->element);
    }
}

// The instruction itself becomes the variable that holds the object which the call gives.
static void lower_call(Survey *s, IrInst *inst) {
    const Site *site = site_of(s, inst);
    const Call *call = site->call;
    bool stays = !site->place && call->arguments.count == inst->count;
    IrInst **arguments = stays ? inst->operands : arena_array(s->arena, IrInst *, call->arguments.count);
    for (uint32_t i = 0; i < call->arguments.count; i++) {
        IrInst *value = ir_current(call->arguments.items[i].value);
        arguments[i] = stays_pointer(call->callee, i) ? value : value_of(s, inst, value);
    }
    inst->callee = call->callee->function;
    if (stays) return;
    IrBuilder b = builder_before(s, inst);
    IrInst *lowered = ir_call(&b, inst->callee, arguments, call->arguments.count);
    if (!site->place) {
        replace_with(inst, lowered);
        return;
    }
    lowered->type = site->place->type;
    inst->op = OP_VAR;
    inst->type = site->place->root->pointer;
    inst->count = 0;
    ir_add_operand(&b, inst, lowered);
    lower_variable(s, inst);
}

static void lower_inst(Survey *s, IrInst *inst) {
    bool is_store = inst->op == OP_STORE || inst->op == OP_REPLACE || inst->op == OP_SHARE;
    const Root *target = is_store ? place_of(s, inst->operands[0])->root : NULL;
    ir_update_operands(inst);
    switch (inst->op) {
    case OP_STORE:
    case OP_REPLACE:
    case OP_SHARE: lower_store(s, inst, target); break;
    case OP_ACCESS: lower_access(s, inst); break;
    case OP_VAR: lower_variable(s, inst); break;
    case OP_CALL: lower_call(s, inst); break;
    case OP_OBJECT: replace_with(inst, inst->operands[0]); break;
    case OP_LOAD:
        if (!is_pointer(inst->operands[0])) replace_with(inst, inst->operands[0]);
        break;
    case OP_RETURN:
        if (inst->count) inst->operands[0] = value_of(s, inst, inst->operands[0]);
        break;
    default: break;
    }
}

void lower_unit(Unit *unit) {
    Survey *s = unit->survey;
    IrFunction *function = unit->function;
    if (!s->roots.count) return; // it has no pointers, and so none of its calls goes to a variant
    if (s->result) function->result = s->result->place.type;
    for (uint32_t i = 0; i < function->body->parameters.count; i++) {
        IrInst *parameter = function->body->parameters.items[i];
        if (is_pointer(parameter) && !stays_pointer(unit, i)) parameter->type = parameter->type->element;
    }
    IrInst *inst = function->body->first;
    declare_ids(s);
    for (IrInst *next; inst; inst = next) {
        next = ir_next(inst);
        lower_inst(s, inst);
    }
}
