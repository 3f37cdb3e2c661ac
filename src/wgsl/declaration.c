// Module-scope declarations, each read after all that it uses. function.c goes on with functions.
#include "wgsl/reader.h"

const Type *wgsl_read_annotation(Reader *r) {
    return accept(r, TOKEN_COLON) ? wgsl_read_type(r) : NULL;
}

// const: 'const' name (':' type)? '=' expression
Term wgsl_read_const(Reader *r, const Atom **name) {
    *name = wgsl_read_new_name(r);
    const Type *type = wgsl_read_annotation(r);
    expect(r, TOKEN_ASSIGN);
    Term value = wgsl_read_constant(r);
    return type ? wgsl_convert(r, value, type) : value;
}

// assertion: 'const_assert' expression
void wgsl_read_assertion(Reader *r) {
    Term condition = wgsl_convert(r, wgsl_read_constant(r), scalar_type(r, TYPE_BOOL));
    if (condition.inst->constant->is_zero) wgsl_fail(r, condition.span, "this assertion fails");
}

static Term read_global_const(Reader *r, Span span) {
    const Atom *name;
    Term value = wgsl_read_const(r, &name);
    IrGlobal *global = ir_global_new(r->module, name, span, SPACE_CONST, ACCESS_READ, value.type);
    global->initial = value.inst->constant;
    return wgsl_global_term(r, global, span);
}

// name (':' type)? ('=' expression)?, with at least one of the two
static IrGlobal *read_initialized(Reader *r, Space space, Access access, Span span) {
    const Atom *name = wgsl_read_new_name(r);
    const Type *type = wgsl_read_annotation(r);
    if (type && !at(r, TOKEN_ASSIGN)) return ir_global_new(r->module, name, span, space, access, type);
    if (space != SPACE_PRIVATE && space != SPACE_OVERRIDE)
        wgsl_fail(r, span, "`%s` needs a type and no initial value, since it is not `private`", name->text);
    expect(r, TOKEN_ASSIGN);
    IrFunction code = {0};
    Term value = wgsl_read_early(r, PHASE_OVERRIDE, &code);
    value = wgsl_convert(r, value, type ? type : type_concrete(r->types, value.type));
    IrGlobal *global = ir_global_new(r->module, name, span, space, access, value.type);
    wgsl_initialize(r, global, value, &code);
    return global;
}

static void claim_override_id(Reader *r, IrGlobal *global, const Attributes *attributes) {
    global->override_id = (int32_t)attributes->numbers[ATTRIBUTE_ID];
    MapValue *slot = map_slot(&r->arena, &r->override_ids, (uint64_t)global->override_id + 1);
    if (slot->pointer) {
        wgsl_fail(r, attributes->spans[ATTRIBUTE_ID], "two overrides have this id");
        wgsl_note(r, ((IrGlobal *)slot->pointer)->span, "this is the other");
    }
    slot->pointer = global;
}

// The host may set an override that nothing uses, by its id if it has one and by its name if not.
static Term read_override(Reader *r, const Attributes *attributes, Span span) {
    IrGlobal *global = read_initialized(r, SPACE_OVERRIDE, ACCESS_READ, span);
    if (!type_is_scalar(global->type))
        wgsl_fail(r, span, "an override is a scalar, not `%s`", type_name(r, global->type));
    if (has_attribute(attributes, ATTRIBUTE_ID)) claim_override_id(r, global, attributes);
    global->is_exported = true;
    global->keeps_name = global->override_id < 0;
    return wgsl_global_term(r, global, span);
}

static void set_binding(Reader *r, IrGlobal *global, const Attributes *attributes) {
    if (!space_is_bound(global->space))
        wgsl_allow_attributes(r, attributes, 0, "a variable that is no buffer, texture or sampler");
    else if (!has_attribute(attributes, ATTRIBUTE_GROUP) || !has_attribute(attributes, ATTRIBUTE_BINDING))
        wgsl_fail(r, global->span, "`%s` needs `@group` and `@binding`", global->name->text);
    global->group = attributes->numbers[ATTRIBUTE_GROUP];
    global->binding = attributes->numbers[ATTRIBUTE_BINDING];
}

// var: 'var' ('<' space (',' access)? '>')? name (':' type)? ('=' expression)?
static Term read_global_var(Reader *r, const Attributes *attributes, Span span) {
    Space space = SPACE_HANDLE;
    Access access = ACCESS_READ;
    if (accept(r, TOKEN_OPEN_TEMPLATE)) {
        space = wgsl_read_space(r);
        access = wgsl_read_access(r, space);
        close_list(r, TOKEN_CLOSE_TEMPLATE);
    }
    if (space == SPACE_FUNCTION) wgsl_fail(r, span, "the `function` address space is only for inside functions");
    IrGlobal *global = read_initialized(r, space, access, span);
    if (space != SPACE_HANDLE) {
        wgsl_check_storable(r, space, access, global->type, span);
    } else if (!(global->type->contents & HOLDS_HANDLE)) {
        wgsl_fail(r, span, "`%s` needs an address space", global->name->text);
        wgsl_help(r, "write `var<private>`, `var<workgroup>`, `var<uniform>` or `var<storage>`");
    }
    set_binding(r, global, attributes);
    return wgsl_global_term(r, global, span);
}

// alias: 'alias' name '=' type
static Term read_alias(Reader *r, Span span) {
    wgsl_read_new_name(r);
    expect(r, TOKEN_ASSIGN);
    return type_term(wgsl_read_type(r), span);
}

// ---- Structs

static void check_member(Reader *r, const Member *member, const Attributes *attributes) {
    const Type *type = member->type;
    bool is_unsized = type->contents & HOLDS_RUNTIME_ARRAY;
    bool is_last = at(r, TOKEN_CLOSE_BRACE) || (at(r, TOKEN_COMMA) && r->tokens.cursor[1].kind == TOKEN_CLOSE_BRACE);
    if (type->contents & (HOLDS_NO_DATA | HOLDS_OVERRIDE_ARRAY) || (is_unsized && type->kind != TYPE_ARRAY))
        wgsl_fail(r, member->span, "a struct cannot hold `%s`", type_name(r, type));
    if (is_unsized && !is_last) wgsl_fail(r, member->span, "only the last member may be an array with no size");
    if (is_unsized) wgsl_allow_attributes(r, attributes, ~(1u << ATTRIBUTE_SIZE), "an array with no size");
    if (member->explicit_size && member->explicit_size < type->size)
        wgsl_fail(r, attributes->spans[ATTRIBUTE_SIZE], "`%s` takes %u bytes", type_name(r, type), type->size);
    if (member->explicit_align && member->explicit_align < type->align)
        wgsl_fail(r, attributes->spans[ATTRIBUTE_ALIGN], "`%s` is aligned to %u bytes at least", type_name(r, type),
                  type->align);
}

// member: attribute* name ':' type
static Member read_member(Reader *r, IrIo *io) {
    Attributes attributes;
    uint32_t allowed = IO_ATTRIBUTES | 1 << ATTRIBUTE_BLEND_SRC | 1 << ATTRIBUTE_ALIGN | 1 << ATTRIBUTE_SIZE;
    wgsl_read_attributes(r, &attributes, allowed, "a member");
    Member member = {.span = here(r)};
    member.name = wgsl_read_new_name(r);
    expect(r, TOKEN_COLON);
    member.type = wgsl_read_type(r);
    member.explicit_size = attributes.numbers[ATTRIBUTE_SIZE];
    member.explicit_align = attributes.numbers[ATTRIBUTE_ALIGN];
    check_member(r, &member, &attributes);
    *io = wgsl_io(r, &attributes, &member);
    return member;
}

// struct: 'struct' name '{' member (',' member)* ','? '}'
static Term read_struct(Reader *r, Span span) {
    const Atom *name = wgsl_read_new_name(r);
    Vec(Member) members = {0};
    IrIos ios = {0};
    Map seen = {0};
    expect(r, TOKEN_OPEN_BRACE);
    do {
        IrIo io;
        Member member = read_member(r, &io);
        if (map_slot(&r->arena, &seen, key_of(member.name))->number++)
            wgsl_fail(r, member.span, "`%s` has two members named `%s`", name->text, member.name->text);
        vec_push(&r->arena, &members, member);
        vec_push(&r->context->arena, &ios, io);
    } while (list_goes_on(r, TOKEN_CLOSE_BRACE));
    if (members.count > WGSL_MOST_MEMBERS) wgsl_fail(r, span, "a struct has at most %d members", WGSL_MOST_MEMBERS);
    wgsl_check_distinct(r, ios.items, ios.count, false);
    Type *type = type_struct(r->types, name, members.items, members.count);
    type->span = span;
    map_put(&r->arena, &r->member_ios, type, ios.items);
    return type_term(wgsl_checked_size(r, type, span), span);
}

// ---- Any declaration

static uint32_t attributes_for(TokenKind keyword) {
    switch (keyword) {
    case TOKEN_VAR: return 1 << ATTRIBUTE_GROUP | 1 << ATTRIBUTE_BINDING;
    case TOKEN_OVERRIDE: return 1 << ATTRIBUTE_ID;
    case TOKEN_FN:
        return STAGE_ATTRIBUTES | 1 << ATTRIBUTE_WORKGROUP_SIZE | 1 << ATTRIBUTE_DIAGNOSTIC | 1 << ATTRIBUTE_MUST_USE;
    default: return 0;
    }
}

void wgsl_read_declaration(Reader *r, Declaration *declaration) {
    Term *term = &declaration->symbol.term;
    Attributes attributes;
    r->tokens = declaration->tokens;
    wgsl_read_attributes(r, &attributes, attributes_for(declaration->keyword), "this declaration");
    expect(r, declaration->keyword);
    switch (declaration->keyword) {
    case TOKEN_FN: wgsl_read_header(r, declaration, &attributes); return;
    case TOKEN_STRUCT: *term = read_struct(r, term->span); return;
    case TOKEN_ALIAS: *term = read_alias(r, term->span); break;
    case TOKEN_CONST: *term = read_global_const(r, term->span); break;
    case TOKEN_OVERRIDE: *term = read_override(r, &attributes, term->span); break;
    case TOKEN_VAR: *term = read_global_var(r, &attributes, term->span); break;
    default: wgsl_read_assertion(r);
    }
    expect(r, TOKEN_SEMICOLON);
}
