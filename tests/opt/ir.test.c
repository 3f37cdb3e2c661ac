// What no shader's text shows: the answers of effects.h and loop.h, the verifier's refusals, and `explain`'s markers.
#include "check.h"
#include "ir/effects.h"
#include "ir/verify.h"
#include "opt/opt.h"
#include "wgsl/wgsl.h"

static Context context;
static Types types;
static IrModule *module;

// Gives the module's last function.
static IrFunction *read_function(const char *code) {
    const Source *source = sources_add(&context.sources, "test", str_of(code));
    WgslText text = {.text = source->text, .span = {source->base, source->base + source->text.length}};
    module = ir_module_new(&types);
    CHECK(wgsl_read_module(module, &text, NULL));
    ir_summarize_module(module);
    return vec_last(&module->functions);
}

static IrInst *find(const IrFunction *function, Op op, int skipped) {
    FOR_EACH_INST (inst, function)
        if (inst->op == op && !skipped--) return inst;
    return NULL;
}

static void test_aliases(void) {
    IrFunction *f = read_function("var<private> a: array<vec2i, 4>; var<workgroup> w: i32;"
                                  "@group(0) @binding(0) var<uniform> u: i32;"
                                  "fn peek() -> i32 { return w; } fn put(p: ptr<function, i32>) { *p = 1; }"
                                  "fn f(i: i32) { var v = 0;"
                                  "  _ = a[1].x + u + peek() + v;"
                                  "  a[2].x = 0; a[i].y = 0; a[i].x = 0; put(&v); workgroupBarrier(); w = 1; }");
    const IrInst *part = find(f, OP_LOAD, 0), *uniform = find(f, OP_LOAD, 1), *local = find(f, OP_LOAD, 2);
    const IrInst *peek = find(f, OP_CALL, 0), *put = find(f, OP_CALL, 1), *barrier = find(f, OP_WORKGROUP_BARRIER, 0);
    CHECK(!ir_may_clobber(find(f, OP_STORE, 0), part));
    CHECK(!ir_may_clobber(find(f, OP_STORE, 1), part));
    CHECK(ir_may_clobber(find(f, OP_STORE, 2), part));
    CHECK(ir_is_pure(uniform) && !ir_is_pure(part));
    CHECK(ir_effects(peek) == EFFECT_READS && ir_effects(put) == EFFECT_WRITES);
    CHECK(ir_may_clobber(put, local) && !ir_may_clobber(put, part) && !ir_may_clobber(put, peek));
    CHECK(ir_may_clobber(barrier, peek) && !ir_may_clobber(barrier, part));
    CHECK(ir_may_clobber(find(f, OP_STORE, 3), peek) && !ir_may_clobber(find(f, OP_STORE, 2), peek));
}

static void test_region_effects(void) {
    IrFunction *f = read_function("fn f(c: bool) { loop { if c { break; } } if c { discard; } }");
    CHECK(ir_effects(find(f, OP_LOOP, 0)) == EFFECT_MAY_NOT_END);
    CHECK(ir_effects(find(f, OP_IF, 0)) == EFFECT_JUMPS);
    CHECK(ir_effects(find(f, OP_IF, 1)) == EFFECT_DISCARDS);
    CHECK(f->effects->effects & EFFECT_DISCARDS);
}

static bool ends(const char *header) {
    IrFunction *f = read_function(text_format(&context.arena, "fn f(n: i32, x: f32) { for (%s) {} }", header));
    opt_promote(module, f, PROMOTE_ALL);
    return ir_loop_ends(find(f, OP_LOOP, 0));
}

static void test_loops(void) {
    CHECK(ends("var i = 0; i < n * 2; i++"));
    CHECK(ends("var i = n; 0 < i; i--"));
    CHECK(ends("var i = n; i <= 99; i += 7"));
    CHECK(ends("var t = 0.0; t < 1; t += 0.1"));
    CHECK(!ends("var i = 0; i <= n; i++"));
    CHECK(!ends("var i = 0; i < n; i += 2"));
    CHECK(!ends("var i = 0; i < n; i--"));
    CHECK(!ends("var i = 0; i < i + 1; i++"));
    CHECK(!ends("var i = 9u; i >= 0; i--"));
    CHECK(!ends("var t = 0.0; t < x; t += 1"));
    CHECK(!ends("var t = 0.0; t < 1e9; t += 1"));
}

static const char *const SOUND = "fn f(c: bool, x: i32) -> i32 { if c { _ = x + 1; } return x * 2; }";

static bool is_refused(const IrFunction *function, const char *words) {
    const char *fault = ir_verify_function(module, function);
    return fault && strstr(fault, words);
}

static void test_verifier(void) {
    IrFunction *f = read_function(SOUND);
    CHECK(!ir_verify_module(module));
    find(f, OP_MULTIPLY, 0)->operands[0] = find(f, OP_ADD, 0);
    CHECK(is_refused(f, "not visible") && is_refused(f, "HERE> "));

    f = read_function(SOUND);
    find(f, OP_MULTIPLY, 0)->operands[0] = f->body->parameters.items[0];
    CHECK(is_refused(f, "does not take these operands"));

    f = read_function(SOUND);
    ir_remove(find(f, OP_EXIT, 0));
    CHECK(is_refused(f, "no terminator"));

    f = read_function(SOUND);
    IrBuilder b = ir_builder_at_end(module, f, f->body);
    ir_add_result(&b, find(f, OP_IF, 0), f->result);
    CHECK(is_refused(f, "does not take these operands"));

    f = read_function("fn f(c: bool) { loop { if c { continue; } _ = !c; continuing { break if c; } } }");
    find(f, OP_IF, 1)->operands[0] = find(f, OP_NOT, 0);
    CHECK(is_refused(f, "not visible"));
}

static IrInst *mark(IrFunction *function, IrInst *value) {
    IrBuilder b = ir_builder_before(module, function, value->next);
    return ir_emit(&b, OP_LOCAL, NULL, &value, 1);
}

static void test_markers(void) {
    IrFunction *f = read_function(SOUND);
    const IrInst *dead = mark(f, find(f, OP_ADD, 0)), *live = mark(f, find(f, OP_MULTIPLY, 0));
    CHECK(opt_drop_dead_code(module, f) && !find(f, OP_IF, 0));
    CHECK(find(f, OP_LOCAL, 0) == dead && !dead->count && dead->index == 1);
    CHECK(live->count == 1 && !live->index);
    CHECK(!ir_verify_module(module));
}

static void test_pins(void) {
    IrFunction *f = read_function("@fragment fn f(@location(0) x: f32) -> @location(0) f32 { return x * x + x * x; }");
    IrInst *second = find(f, OP_MULTIPLY, 1), *sum = second->next;
    IrBuilder b = ir_builder_before(module, f, sum);
    sum->operands[1] = ir_emit(&b, OP_PIN_FRAGMENT, second->type, &second, 1);
    CHECK(!opt_number_values(module, f));
}

int main(void) {
    context_init(&context);
    types_init(&types, &context);
    test_aliases();
    test_region_effects();
    test_loops();
    test_verifier();
    test_markers();
    test_pins();
    context_free(&context);
    return check_totals();
}
