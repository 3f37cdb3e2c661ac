// Assignments and patterns. A target is picked once, before its value is evaluated.
#include "eval/typegpu/typegpu.h"

typedef struct {
    const Node *node;
    Value base, key; // of a member or an element
} Target;

static Target pick_target(Eval *e, const Node *node) {
    node = without_casts(node);
    Target target = {node, UNDEFINED, UNDEFINED};
    if (node->kind == NODE_IDENTIFIER) return target;
    if (node->kind != NODE_MEMBER && node->kind != NODE_INDEX) {
        target.base = fail(e, "assign to a variable or a member", "this cannot be assigned");
        return target;
    }
    target.base = eval_expression(e, node->object);
    target.key = node->kind == NODE_MEMBER ? string_value(node->name) : eval_expression(e, node->index);
    if (e->now.gpu && !atom_is(node->kind == NODE_MEMBER ? node->name : NULL, "$")) number_uses(e, node);
    if (is_literal(target.base)) target.base = give_identity(e, target.base, NULL);
    return target;
}

static Value read_target(Eval *e, const Target *target) {
    if (target->node->kind == NODE_IDENTIFIER) return read_identifier(e, target->node);
    return get_index(e, target->base, target->key);
}

static void refuse_host_write(Eval *e, const Node *target) {
    fail(e, "write to a `tgpu.privateVar` or a mutable buffer, or to a `.copy()` of it",
         "`%s` belongs to the app, so GPU code cannot write it", source_text(e, target));
}

static void write_variable(Eval *e, const Node *identifier, Value value) {
    const Binding *binding = identifier->binding;
    if (!binding) {
        if (e->now.gpu && read_identifier(e, identifier).kind != VALUE_ERROR) refuse_host_write(e, identifier);
        return;
    }
    Env *env;
    Value *slot = find_slot(e, binding, &env);
    if (!e->now.gpu) {
        if (!has_run(env->activation, identifier, binding->id) && !env->is_one_pass) return;
        if (e->probe) note_overwritten(e, place_of(slot, NULL), *slot);
        *slot = value;
    } else if (env->activation->gpu != e->now.gpu) {
        refuse_host_write(e, identifier);
    } else if (binding->kind == BINDING_CONST) {
        fail(e, "declare it with `let`", "`%s` is a constant", binding->name->text);
    } else if (binding->kind == BINDING_VAR) {
        write_cell(e, hoisted_variable(e, binding, slot), value);
    } else if (slot->kind == VALUE_CELL) {
        write_cell(e, slot->cell, value);
    } else if (slot->kind != VALUE_ERROR) {
        fail(e, "declare it first, with `let`", "`%s` is assigned before it is declared", binding->name->text);
    }
}

static bool set_component(Eval *e, Value base, Value key, Value value) {
    Object *vector = base.object;
    if (vector->is_column) return false;
    const Type *type = vector->constant->type;
    IrInst *index = base.flags & IS_COLUMNS || type->kind == TYPE_VECTOR ? part_index(e, base, key) : NULL;
    IrInst *part = index ? coerce(e, value, type->element, COERCE_QUIETLY) : NULL;
    if (!part) return false;
    IrInst *operands[] = {constant_value(vector->constant), index, part};
    IrInst *changed = ir_op(builder(e), OP_INSERT, type, operands, 3);
    if (ir_is_constant(changed)) vector->constant = changed->constant;
    return ir_is_constant(changed);
}

static bool set_item(Eval *e, Object *array, const Atom *key, Value value) {
    uint32_t index;
    bool is_length = atom_is(key, "length");
    if (is_length && !as_count(value, &index)) return false;
    if (!is_length && !key_as_index(key, &index)) return false;
    if (array->element && index >= array->items.count) return true;
    if (index >= MOST_ITEMS) return false;
    own_items(e, array);
    while (array->items.count < index + !is_length) vec_push(e->arena, &array->items, HOLE);
    if (is_length)
        array->items.count = index;
    else
        array->items.items[index] = to_element(e, array, value);
    return true;
}

bool set_static_member(Eval *e, Value base, Value key, Value value) {
    if (base.kind == VALUE_CLOSURE && base.closure->statics) base = object_value(base.closure->statics);
    if (is_object(base, OBJECT_VECTOR)) return set_component(e, base, key, value);
    const Atom *name = to_string(e, key);
    if (base.kind != VALUE_OBJECT || !name || !(base.object->maker || e->now.gpu)) return false;
    if (e->probe && !base.object->element)
        note_overwritten(e, place_of(base.object, name), stored_value(base.object, name));
    if (base.object->kind == OBJECT_ARRAY) return set_item(e, base.object, name, value);
    if (has_setter(base.object, name) || atom_is(name, "__proto__")) return false;
    set_field(e, base.object, name, value);
    return true;
}

static void write_literal(Eval *e, const Target *target, Value value) {
    Object *object = target->base.object;
    const Atom *key = to_string(e, target->key);
    if (key && object->kind == OBJECT_INPUTS) read_input(e, object, key);
    uint32_t index;
    const Property *property = key ? find_property(object, key) : NULL;
    const Value *stored = property ? &property->value : NULL;
    if (key && key_as_index(key, &index) && index < object->items.count) stored = &object->items.items[index];
    if (stored && stored->kind == VALUE_CELL)
        write_cell(e, stored->cell, value);
    else
        fail(e, "give the literal this member from the start, as a number or a vector", "`%s` cannot be written",
             source_text(e, target->node));
}

static void write_member(Eval *e, const Target *target, Value value) {
    Value base = target->base;
    if (base.kind == VALUE_ERROR || target->key.kind == VALUE_ERROR || value.kind == VALUE_ERROR) return;
    if (is_literal(base))
        write_literal(e, target, value);
    else if (!(is_gpu(base) ? write_part : write_resource)(e, base, target->key, value))
        refuse_host_write(e, target->node);
}

static void write_target(Eval *e, const Target *target, Value value) {
    if (target->node->kind == NODE_IDENTIFIER)
        write_variable(e, target->node, value);
    else if (e->now.gpu)
        write_member(e, target, value);
    else if (!set_static_member(e, target->base, target->key, value))
        skip(e, target->node->span);
}

void assign_item(Eval *e, Value array, uint32_t index, Value value) {
    const Node *call = e->now.at;
    write_member(e, &(Target){call->kind == NODE_CALL ? call->callee : call, array, number_value(index)}, value);
}

static Value with_default(Eval *e, const Node **pattern, Value value) {
    if ((*pattern)->kind != NODE_ASSIGN) return value;
    const Node *fallback = (*pattern)->right;
    *pattern = (*pattern)->left;
    if (value.kind == VALUE_HOST && !e->now.gpu && value.host->sample.kind == VALUE_UNSET)
        value.host->sample = defer(e, fallback);
    return or_default(e, value, fallback);
}

static void bind_items(Eval *e, const Node *pattern, Value value) {
    Values items = {0};
    bool is_listed = (value.kind != VALUE_HOST || e->now.gpu) && list_items(e, value, &items);
    if (!is_listed && value.kind != VALUE_HOST) value = failure(e);
    uint32_t i = 0;
    for (const Node *item = pattern->items; item; item = item->next, i++) {
        uint32_t rest = i < items.count ? items.count - i : 0;
        if (item->kind == NODE_HOLE) continue;
        if (item->kind == NODE_SPREAD)
            bind_pattern(e, item->operand, is_listed ? new_array(e, rest ? items.items + i : NULL, rest) : value);
        else if (is_listed)
            bind_pattern(e, item, rest ? items.items[i] : UNDEFINED);
        else
            bind_pattern(e, item, e->now.gpu ? POISON : get_member(e, value, index_key(e, i)));
    }
}

static Value other_members(Eval *e, Value value, const Map *taken) {
    Keys keys = {0};
    if (!list_keys(e, value, &keys)) return failure(e);
    Object *rest = new_object(e, OBJECT_PLAIN);
    for (uint32_t i = 0; i < keys.count; i++)
        if (!map_get(taken, keys.items[i])) set_property(e, rest, keys.items[i], get_member(e, value, keys.items[i]));
    return object_value(rest);
}

static void bind_members(Eval *e, const Node *pattern, Value value) {
    Map taken = {0};
    for (const Node *property = pattern->items; property; property = property->next) {
        e->now.at = property;
        if (property->kind == NODE_SPREAD) {
            bind_pattern(e, property->operand, other_members(e, value, &taken));
            continue;
        }
        const Atom *key = eval_key(e, property);
        if (key && property->next) map_put(e->arena, &taken, key, key);
        bind_pattern(e, property->value, key ? get_member(e, value, key) : failure(e));
    }
}

static void declare(Eval *e, const Node *id, Value value) {
    Env *env;
    Value *slot = find_slot(e, id->binding, &env);
    if (!e->now.gpu || id->binding->kind != BINDING_VAR)
        *slot = e->now.gpu ? declare_local(e, id, value) : value;
    else if (value.kind != VALUE_UNDEFINED)
        write_cell(e, hoisted_variable(e, id->binding, slot), value);
}

void bind_pattern(Eval *e, const Node *pattern, Value value) {
    const Node *outer = e->now.at;
    value = with_default(e, &pattern, value);
    e->now.at = pattern;
    if (pattern->kind == NODE_ARRAY) {
        bind_items(e, pattern, value);
    } else if (pattern->kind == NODE_OBJECT) {
        bind_members(e, pattern, value);
    } else if (pattern->kind == NODE_IDENTIFIER && pattern->flags & FLAG_DECLARES) {
        declare(e, pattern, value);
    } else {
        Target target = pick_target(e, pattern);
        write_target(e, &target, value);
    }
    e->now.at = outer;
}

void declare_variables(Eval *e, const Node *variables) {
    for (const Node *declarator = variables->items; declarator; declarator = declarator->next) {
        Value value = declarator->value ? eval_expression(e, declarator->value) : UNDEFINED;
        bind_pattern(e, declarator->target, annotate(e, value, declarator->annotation));
    }
}

typedef struct {
    const Target *target;
    const Node *value;
} Store;

static Value store(Eval *e, const void *data) {
    const Store *store = data;
    Value value = eval_expression(e, store->value);
    bool is_used = is_result_used(e->now.at);
    if (e->now.gpu && is_used) value = give_identity(e, value, NULL);
    write_target(e, store->target, value);
    return is_used ? value : UNDEFINED;
}

static Value assign_logically(Eval *e, const Node *node, const Target *target) {
    Value old = read_target(e, target);
    if (node->op == JS_NULLISH && !can_test_presence(e, old)) return POISON;
    Value test = node->op != JS_NULLISH ? as_condition(e, old) : old.kind == VALUE_HOST ? old : is_present(e, old);
    Store assignment = {target, node->right};
    if (test.kind == VALUE_BOOLEAN) return test.boolean == (node->op == JS_AND) ? store(e, &assignment) : old;
    if (test.kind == VALUE_GPU) {
        Branch assigns = {store, &assignment}, keeps = {give_value, &old};
        return node->op == JS_AND ? branch(e, test.inst, assigns, keeps) : branch(e, test.inst, keeps, assigns);
    }
    skip(e, node->span);
    return e->now.gpu ? fail_expecting(e, test, "whether this is missing", "") : test;
}

Value eval_assignment(Eval *e, const Node *node) {
    if (node->left->kind == NODE_ARRAY || node->left->kind == NODE_OBJECT) {
        Value value = eval_expression(e, node->right);
        bind_pattern(e, node->left, value);
        return value;
    }
    Target target = pick_target(e, node->left);
    if (node->op == JS_NONE) return store(e, &(Store){&target, node->right});
    if (node->op >= JS_AND) return assign_logically(e, node, &target);
    Value old = read_target(e, &target);
    bool is_number = old.kind == VALUE_NUMBER || (old.kind == VALUE_GPU && !is_blurred_as(e, old, scalar(e, TYPE_I32)));
    if (node->kind == NODE_UPDATE && !is_number) old = apply_unary(e, JS_PLUS, old);
    Value value =
        apply_binary(e, node->op, old, node->kind == NODE_UPDATE ? number_value(1) : eval_expression(e, node->right));
    if (e->now.gpu && is_result_used(node)) value = give_identity(e, value, NULL);
    write_target(e, &target, value);
    return node->kind == NODE_UPDATE && !(node->flags & FLAG_PREFIX) ? old : value;
}
