// Functions: those of a module, and the pieces of WGSL that TypeGPU's shells hold.
#include "wgsl/reader.h"

static void check_parameter(Reader *r, const Member *parameter, uint32_t index) {
    const Type *type = parameter->type;
    if (index == WGSL_MOST_PARAMETERS)
        wgsl_fail(r, parameter->span, "a function has at most %d parameters", WGSL_MOST_PARAMETERS);
    if (!type->is_constructible && !(type->contents & HOLDS_NO_DATA))
        wgsl_fail(r, parameter->span, "`%s` can only be passed by pointer", type_name(r, type));
}

static IrInst *add_parameter(Reader *r, const Atom *name, const Type *type, Span span) {
    IrInst *parameter = ir_add_parameter(builder(r, span), r->b.function->body, type);
    parameter->name = name;
    return parameter;
}

static IrFunction *begin_function(Reader *r, const Atom *name, Span span) {
    IrFunction *function = ir_function_new(r->module, name, span);
    r->b = ir_builder_at_end(r->module, function, function->body);
    return function;
}

// An entry point takes each member of a struct on its own, and puts them together again.
static void read_body(Reader *r, IrFunction *function, const Member *parameters, uint32_t count, const Type *result) {
    r->b = ir_builder_at_end(r->module, function, function->body);
    r->result = result;
    Scope outer = wgsl_open_scope(r);
    IrInst **next = function->body->parameters.items;
    for (uint32_t i = 0; i < count; i++) {
        const Member *parameter = &parameters[i];
        bool is_apart = function->entry && parameter->type->kind == TYPE_STRUCT;
        uint32_t taken = is_apart ? parameter->type->count : 1;
        IrInst *value = is_apart ? ir_construct(builder(r, parameter->span), parameter->type, next, taken) : *next;
        next += taken;
        value->name = parameter->name;
        wgsl_declare_local(r, parameter->name, parameter->span, value_term(value, PHASE_RUN_TIME, parameter->span));
    }
    wgsl_read_function_body(r);
    wgsl_close_scope(r, outer);
}

// ---- In a module

static IrEntry *entry_of(Reader *r, const Attributes *attributes) {
    Attribute stage = ATTRIBUTE_VERTEX;
    while (stage <= ATTRIBUTE_COMPUTE && !has_attribute(attributes, stage)) stage++;
    if (stage != ATTRIBUTE_COMPUTE)
        wgsl_allow_attributes(r, attributes, ~(1u << ATTRIBUTE_WORKGROUP_SIZE), "what is no compute shader");
    if (stage > ATTRIBUTE_COMPUTE) return NULL;
    wgsl_allow_attributes(r, attributes, ~(uint32_t)STAGE_ATTRIBUTES | 1u << stage, "a function that has a stage");
    IrEntry *entry = arena_new(&r->context->arena, IrEntry);
    entry->stage = (Stage)(STAGE_VERTEX << (stage - ATTRIBUTE_VERTEX));
    for (size_t i = 0; i < COUNT_OF(entry->workgroup_size); i++)
        entry->workgroup_size[i] = attributes->workgroup_size[i];
    return entry;
}

static void read_io_attributes(Reader *r, const IrEntry *entry, Attributes *attributes) {
    wgsl_read_attributes(r, attributes, entry ? IO_ATTRIBUTES : 0,
                         entry ? "a parameter or a result" : "a function that is no entry point");
}

// parameter: attribute* name ':' type
static void read_parameter(Reader *r, Declaration *declaration, IrEntry *entry) {
    Attributes attributes;
    read_io_attributes(r, entry, &attributes);
    Member parameter = {.span = here(r)};
    parameter.name = wgsl_read_new_name(r);
    expect(r, TOKEN_COLON);
    parameter.type = wgsl_read_type(r);
    check_parameter(r, &parameter, declaration->parameters.count);
    vec_push(&r->arena, &declaration->parameters, parameter);
    if (entry)
        wgsl_add_io(r, entry, false, &attributes, &parameter);
    else
        add_parameter(r, parameter.name, parameter.type, parameter.span);
}

// result: '->' attribute* type
static const Type *read_result(Reader *r, IrEntry *entry) {
    if (!accept(r, TOKEN_ARROW)) return scalar_type(r, TYPE_VOID);
    Attributes attributes;
    read_io_attributes(r, entry, &attributes);
    Member result = {.span = here(r)};
    result.type = wgsl_read_type(r);
    if (!result.type->is_constructible) wgsl_fail(r, result.span, "`%s` cannot be returned", type_name(r, result.type));
    if (entry) wgsl_add_io(r, entry, true, &attributes, &result);
    return result.type;
}

static void finish_entry(Reader *r, IrFunction *function) {
    const IrIos *inputs = &function->entry->inputs;
    for (uint32_t i = 0; i < inputs->count; i++)
        add_parameter(r, inputs->items[i].name, inputs->items[i].type, inputs->items[i].span);
    function->keeps_name = true;
    wgsl_check_entry(r, function);
}

// header: 'fn' name '(' (parameter (',' parameter)* ','?)? ')' result?
void wgsl_read_header(Reader *r, Declaration *declaration, const Attributes *attributes) {
    IrFunction *function = begin_function(r, wgsl_read_new_name(r), declaration->symbol.term.span);
    IrEntry *entry = function->entry = entry_of(r, attributes);
    for (uint32_t i = 0; i < attributes->filters.count; i++)
        vec_push(&r->context->arena, &function->diagnostic_filters, attributes->filters.items[i]);
    expect(r, TOKEN_OPEN_PAREN);
    for (bool more = !accept(r, TOKEN_CLOSE_PAREN); more; more = list_goes_on(r, TOKEN_CLOSE_PAREN))
        read_parameter(r, declaration, entry);
    declaration->result = read_result(r, entry);
    if (declaration->result->kind == TYPE_VOID)
        wgsl_allow_attributes(r, attributes, ~(1u << ATTRIBUTE_MUST_USE), "a function with no result");
    if (entry)
        finish_entry(r, function);
    else
        function->result = declaration->result;
    declaration->must_be_used = has_attribute(attributes, ATTRIBUTE_MUST_USE);
    declaration->symbol.term.function = function;
    declaration->tokens = r->tokens;
}

void wgsl_read_declared_body(Reader *r, Declaration *declaration) {
    r->tokens = declaration->tokens;
    r->current = declaration;
    read_body(r, declaration->symbol.term.function, declaration->parameters.items, declaration->parameters.count,
              declaration->result);
    r->current = NULL;
}

// ---- In a shell

// Closes the reader, and says whether all went well.
static bool finish(Reader *r) {
    if (!r->has_failed) {
        while (accept(r, TOKEN_SEMICOLON)) continue;
        if (!at(r, TOKEN_END)) wgsl_expected(r, "the end of the text");
    }
    wgsl_close(r);
    return !r->has_failed;
}

// TypeGPU drops the attributes in a shell's header.
static void skip_attributes(Reader *r) {
    Attributes attributes;
    wgsl_read_attributes(r, &attributes, UINT32_MAX, "");
}

// A name that nothing declares comes to mean the shell's type.
static void read_shell_type(Reader *r, const Type *type) {
    Term term = wgsl_read_type_term(r);
    if (term.kind == TERM_WORD) {
        wgsl_declare_local(r, term.word, term.span, type_term(type, term.span));
        return;
    }
    const Type *written = wgsl_as_type(r, term);
    if (written != type)
        wgsl_fail(r, term.span, "this is `%s`, but the shell says `%s`", type_name(r, written), type_name(r, type));
}

static Member *read_shell_parameters(Reader *r, const Type *const *types, uint32_t count) {
    Member *parameters = arena_array(&r->arena, Member, count);
    Span span = here(r);
    uint32_t given = 0;
    expect(r, TOKEN_OPEN_PAREN);
    bool more = !accept(r, TOKEN_CLOSE_PAREN);
    for (; more && given < count; more = list_goes_on(r, TOKEN_CLOSE_PAREN), given++) {
        skip_attributes(r);
        parameters[given] = (Member){.type = types[given], .span = here(r)};
        parameters[given].name = wgsl_read_new_name(r);
        if (accept(r, TOKEN_COLON)) read_shell_type(r, types[given]);
    }
    if (more || given < count)
        wgsl_fail(r, span_from(r, span), "the shell has %u parameter%s, but the text has %s", count,
                  count == 1 ? "" : "s", more ? "more" : "fewer");
    return parameters;
}

static IrFunction *read_shell_body(Reader *r, const Atom *name, const Member *parameters, uint32_t count,
                                   const Type *result, bool is_entry) {
    settle_name(r);
    if (r->has_failed) return NULL;
    IrFunction *function = begin_function(r, name, r->text->span);
    if (result) function->result = result;
    for (uint32_t i = 0; i < count; i++) add_parameter(r, parameters[i].name, parameters[i].type, parameters[i].span);
    if (is_entry && count && parameters[0].type->kind == TYPE_STRUCT) r->inputs = function->body->parameters.items[0];
    read_body(r, function, parameters, count, function->result);
    return function;
}

// TypeGPU ignores what is before the parameters, though an external there still brings its declarations.
static const Atom *read_shell_name(Reader *r) {
    for (settle_name(r); at(r, TOKEN_NAME) || at(r, TOKEN_EXTERNAL); settle_name(r)) advance(r);
    skip_attributes(r);
    return accept(r, TOKEN_FN) && at(r, TOKEN_NAME) ? wgsl_read_word(r) : NULL;
}

static IrFunction *read_shell_function(Reader *r, const Type *const *types, uint32_t count, const Type *result) {
    const Atom *name = read_shell_name(r);
    const Member *parameters = read_shell_parameters(r, types, count);
    if (accept(r, TOKEN_ASSIGN)) accept(r, TOKEN_OPERATOR); // it also lets JavaScript's `=>` pass
    if (accept(r, TOKEN_ARROW)) {
        skip_attributes(r);
        read_shell_type(r, result ? result : scalar_type(r, TYPE_VOID));
    }
    return read_shell_body(r, name, parameters, count, result, false);
}

IrFunction *wgsl_read_function(IrModule *module, const WgslText *text, const Type *const *parameters, uint32_t count,
                               const Type *result) {
    Reader r;
    IrFunction *function = wgsl_open(&r, module, text) ? read_shell_function(&r, parameters, count, result) : NULL;
    return finish(&r) ? function : NULL;
}

IrFunction *wgsl_read_body(IrModule *module, const WgslText *text, const Member *parameters, uint32_t count,
                           const Type *result) {
    Reader r;
    IrFunction *function =
        wgsl_open(&r, module, text) ? read_shell_body(&r, NULL, parameters, count, result, true) : NULL;
    return finish(&r) ? function : NULL;
}

IrInst *wgsl_read_expression(IrBuilder *b, const WgslText *text, const Type *type) {
    Reader r;
    IrInst *value = NULL;
    if (wgsl_open(&r, b->module, text)) {
        r.b = *b;
        value = wgsl_convert(&r, read_value(&r), type).inst;
    }
    return finish(&r) ? value : NULL;
}
