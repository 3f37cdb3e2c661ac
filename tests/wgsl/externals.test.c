// Pieces of WGSL whose free names a host answers for, as TypeGPU's `$uses` does.
#include "check.h"

#include "ir/reserved.h"
#include "ir/verify.h"
#include "wgsl/wgsl.h"

#include "base/diagnostic.h"

typedef struct {
    Context context;
    Types types;
    IrModule *module;
    const Type *f32, *boid, *varyings;
    IrIo varying;
    IrGlobal *boids;
} Host;

static WgslExternal look_up(void *user, void *container, const Atom *name, Span span);

static WgslText text_of(Host *host, const char *code) {
    const Source *source = sources_add(&host->context.sources, "a.ts", str_of(code));
    return (WgslText){source->text, {source->base, source->base + source->text.length}, true, look_up, host};
}

static WgslExternal words(Host *host, const char *text) {
    return (WgslExternal){.words = intern_text(&host->context, text)};
}

// Reads a function while another is being read.
static WgslExternal nested_function(Host *host) {
    const Type *pointer = type_pointer(&host->types, SPACE_FUNCTION, ACCESS_READ_WRITE, host->f32);
    WgslText text = text_of(host, "(p) { *p *= COUNT; }");
    return (WgslExternal){.function = wgsl_read_function(host->module, &text, &pointer, 1, NULL)};
}

static WgslExternal look_up(void *user, void *container, const Atom *name, Span span) {
    Host *host = user;
    const Type *abstract = type_scalar(&host->types, TYPE_ABSTRACT_INT);
    if (container == host) return (WgslExternal){.container = atom_is(name, "$") ? host->boids : NULL};
    if (container) return (WgslExternal){.value = atom_is(name, "boids") ? &host->boids->value : NULL};
    if (atom_is(name, "layout")) return (WgslExternal){.container = host};
    if (atom_is(name, "Boid")) return (WgslExternal){.type = host->boid};
    if (atom_is(name, "Varyings")) return (WgslExternal){host->varyings, .member_ios = &host->varying};
    if (atom_is(name, "COUNT"))
        return (WgslExternal){.value = constant_value(constant_integer(&host->types, abstract, 3))};
    if (atom_is(name, "scale")) return nested_function(host);
    if (atom_is(name, "SUM")) return words(host, "1 + 2");
    if (atom_is(name, "LEAVE")) return words(host, "let one = 1f; return one");
    if (atom_is(name, "DECLARE")) return words(host, "const pasted = COUNT; alias Real = f32;");
    if (atom_is(name, "NOTHING")) return words(host, "");
    if (atom_is(name, "ONE")) return words(host, "$one");
    if (atom_is(name, "$one"))
        return (WgslExternal){.value = constant_value(constant_real(&host->types, host->f32, 1))};
    if (atom_is(name, "echo")) return words(host, "echo");
    if (atom_is(name, "broken")) report_error(&host->context, span, "the host's own error");
    return (WgslExternal){.has_failed = atom_is(name, "broken")};
}

static void start(Host *host) {
    context_init(&host->context);
    types_init(&host->types, &host->context);
    host->module = ir_module_new(&host->types);
    host->f32 = type_scalar(&host->types, TYPE_F32);
    Member speed = {intern_text(&host->context, "speed"), .type = host->f32};
    host->boid = type_struct(&host->types, intern_text(&host->context, "Boid"), &speed, 1);
    host->varyings = type_struct(&host->types, intern_text(&host->context, "Varyings"), &speed, 1);
    host->varying = (IrIo){speed.name, speed.type, .location = 5};
    host->boids = ir_global_new(host->module, intern_text(&host->context, "boids"), (Span){0}, SPACE_STORAGE,
                                ACCESS_READ_WRITE, type_array(&host->types, host->boid, 0));
}

// The one error since the last call, or "".
static const char *take_error(Host *host) {
    uint32_t count = host->context.diagnostics.count;
    host->context.diagnostics.count = 0;
    return count > 1 ? "several errors" : count ? host->context.diagnostics.items[0]->message : "";
}

// Reads a function for the shell `(Boid) -> f32`, and gives what is wrong with it.
static const char *fault_in(Host *host, const char *code) {
    WgslText text = text_of(host, code);
    IrFunction *function = wgsl_read_function(host->module, &text, &host->boid, 1, host->f32);
    const char *fault = function ? ir_verify_function(host->module, function) : NULL;
    return fault ? fault : take_error(host);
}

static void test_functions(Host *host) {
    CHECK_TEXT(fault_in(host, "(b) { return b.speed; }"), "");
    CHECK_TEXT(fault_in(host, "/* c */ fn named(b: Boid,) -> f32 { return b.speed; };"), "");
    CHECK_TEXT(fault_in(host, "(b: Bird) -> Real { let c: Bird = b; return Real(c.speed); }"), "");
    CHECK_TEXT(fault_in(host, "(b) { layout.$.boids[0] = b; return layout.$.boids[COUNT].speed; }"), "");
    CHECK_TEXT(fault_in(host, "(b) { var a: array<f32, COUNT * 2>; scale(&a[5]); return a[5] + f32(1h); }"), "");
    CHECK_TEXT(fault_in(host, "(broken) { let Boid = broken; return Boid.speed; }"), "");
    CHECK_TEXT(fault_in(host, "(b) { const_assert SUM * 2 == 5; LEAVE; }"), "");
    CHECK_TEXT(fault_in(host, "NOTHING NOTHING (b) => { NOTHING return ONE; NOTHING }"), "");

    CHECK_TEXT(fault_in(host, "(b: f32) { return b; }"), "this is `f32`, but the shell says `Boid`");
    CHECK_TEXT(fault_in(host, "(a, b) { return 1; }"), "the shell has 1 parameter, but the text has more");
    CHECK_TEXT(fault_in(host, "() { return 1; }"), "the shell has 1 parameter, but the text has fewer");
    CHECK_TEXT(fault_in(host, "(b) { return 1; } more"), "expected the end of the text, but found `more`");
    CHECK_TEXT(fault_in(host, "(b) { return layout.$.birds; }"), "`$` has no member `birds`");
    CHECK_TEXT(fault_in(host, "(b) { return layout"), "`layout` has no meaning in WGSL: name one of its members");
    CHECK_TEXT(fault_in(host, "(b) { return broken + 1; }"), "the host's own error");
    CHECK_TEXT(fault_in(host, "(b) { return echo; }"), "`echo` is not declared");
    CHECK_TEXT(fault_in(host, "(b) { return #; }"), "WGSL has no use for `#`");
}

static void test_body_and_expression(Host *host) {
    Member parameter = {intern_text(&host->context, "in"), .type = host->boid};
    WgslText text = text_of(host, "{ return in.speed; }");
    IrFunction *function = wgsl_read_body(host->module, &text, &parameter, 1, host->f32);
    if (!CHECK(function && !ir_verify_function(host->module, function))) return;

    IrBuilder b = ir_builder_before(host->module, function, function->body->last);
    text = text_of(host, "COUNT * 0.5");
    CHECK(wgsl_read_expression(&b, &text, host->f32) == ir_number(&b, host->f32, 1.5));
    text = text_of(host, "f32(layout.$.boids[0].speed > 0 && COUNT > 1)");
    IrInst *value = wgsl_read_expression(&b, &text, host->f32);
    CHECK(value && value->next == function->body->last && !ir_verify_function(host->module, function));

    text = text_of(host, "1 + true");
    text.is_exact = false;
    CHECK(!wgsl_read_expression(&b, &text, host->f32) && host->context.diagnostics.items[0]->span.end == text.span.end);
    CHECK_TEXT(take_error(host), "`+` does not take (abstract-int, bool)");
}

static void test_module(Host *host) {
    Map declared = {0};
    WgslText text = text_of(host, "@fragment fn main(v: Varyings) -> @location(pasted) Real { _ = &layout.$.boids; "
                                  "return v.speed + layout.$.boids[0].speed; } DECLARE");
    if (!CHECK(wgsl_read_module(host->module, &text, &declared))) return;
    const WgslExternal *main = map_get(&declared, intern_text(&host->context, "main"));
    const WgslExternal *real = map_get(&declared, intern_text(&host->context, "Real"));
    const IrEntry *entry = main->function->entry;
    CHECK(real->type == host->f32 && !ir_verify_function(host->module, main->function));
    CHECK(entry->inputs.items[0].location == 5 && entry->outputs.items[0].location == 3);
    CHECK(entry->static_uses.count == 1 && entry->static_uses.items[0] == host->boids);
}

// A host's names may be any text.
static void test_names(Host *host) {
    const char *legal[] = {"größe", "_a", "a1", "a·b"}, *illegal[] = {"", "_", "__a", "1a", "·a", "é 😀", "a$", "loop"};
    for (size_t i = 0; i < COUNT_OF(legal); i++) CHECK(is_wgsl_name(intern_text(&host->context, legal[i])));
    for (size_t i = 0; i < COUNT_OF(illegal); i++) CHECK(!is_wgsl_name(intern_text(&host->context, illegal[i])));
}

int main(void) {
    Host host;
    start(&host);
    test_functions(&host);
    test_body_and_expression(&host);
    test_module(&host);
    test_names(&host);
    context_free(&host.context);
    return check_totals();
}
