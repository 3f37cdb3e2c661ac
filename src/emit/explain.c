// Prints what placement decided, as JSON and as a listing of the source.
#include "emit/explain.h"

#include "base/diagnostic.h"
#include "base/number.h"
#include "emit/json.h"
#include "ir/constant.h"

#include <math.h>

enum { WIDEST_ALIGNED_LINE = 72 };

static const char *const STAGE_NAMES[] = {"unused", "constant", "cpu", "vertex", "fragment", "compute"};

// ---- JSON

static void write_values(const IrModule *module, const Explanation *explanation, Buffer *out) {
    buffer_text(out, ", \"values\": [");
    for (uint32_t i = 0; i < explanation->locals.count; i++) {
        const ExplainedLocal *local = &explanation->locals.items[i];
        Location at = sources_locate(&module->context->sources, local->span.start);
        json_open_item(out, 4);
        buffer_text(out, " \"name\": ");
        buffer_quoted(out, atom_str(local->name));
        buffer_format(out, ", \"line\": %u, \"column\": %u, \"stage\": \"%s\", \"reason\": ", at.line, at.column,
                      STAGE_NAMES[local->stage]);
        buffer_quoted(out, str_of(local->reason));
        buffer_text(out, " }");
    }
    json_close_list(out, 2);
}

static void write_lines(const IrModule *module, const Explanation *explanation, Buffer *out) {
    buffer_text(out, ", \"lines\": [");
    for (uint32_t i = 0; i < explanation->lines.count; i++) {
        const ExplainedLine *line = &explanation->lines.items[i];
        Location at = sources_locate(&module->context->sources, line->start);
        json_open_item(out, 4);
        buffer_text(out, " \"file\": ");
        json_string(out, at.source->path);
        buffer_format(out, ", \"line\": %u, \"stage\": \"%s\", \"stages\": [", at.line, STAGE_NAMES[line->stage]);
        for (uint32_t stage = 0, count = 0; stage < COUNT_OF(STAGE_NAMES); stage++)
            if (line->stages >> stage & 1) buffer_format(out, "%s\"%s\"", count++ ? ", " : "", STAGE_NAMES[stage]);
        buffer_text(out, "], \"reason\": ");
        json_string(out, line->reason);
        buffer_text(out, " }");
    }
    json_close_list(out, 2);
}

static void write_scalars(Types *types, const Constant *value, Buffer *out) {
    if (type_is_scalar(value->type)) {
        double number = constant_to_double(value);
        if (type_is_float(value->type))
            number = copysign(number_from_decimal(number_shortest(number, PRECISION_SINGLE)), number);
        buffer_js_number(out, number);
        return;
    }
    for (uint32_t i = 0; i < value->type->count; i++) {
        if (i) buffer_text(out, ", ");
        write_scalars(types, constant_part(types, value, i), out);
    }
}

// A struct or an array has a row for each scalar, vector and matrix in it.
static void write_input(const IrModule *module, const char *name, const Constant *value, Buffer *out) {
    const Type *type = value->type;
    if (type_is_aggregate(type)) {
        for (uint32_t i = 0; i < type->count; i++) {
            const char *part = type->kind == TYPE_ARRAY
                                   ? text_format(out->arena, "%s.%u", name, i)
                                   : text_format(out->arena, "%s.%s", name, type->members[i].name->text);
            write_input(module, part, constant_part(module->types, value, i), out);
        }
        return;
    }
    json_open_item(out, 4);
    buffer_text(out, " \"name\": ");
    json_string(out, name);
    buffer_format(out, ", \"type\": \"%s\", \"initial\": [", type_text(module->context, type));
    write_scalars(module->types, value, out);
    buffer_text(out, "] }");
}

static void write_inputs(const IrModule *module, Buffer *out) {
    buffer_text(out, ", \"inputs\": [");
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const IrGlobal *global = module->globals.items[i];
        if (global->first_value) write_input(module, global->name->text, global->first_value, out);
    }
    json_close_list(out, 2);
}

void explain_as_json(const IrModule *module, const Explanation *explanation, Buffer *out) {
    buffer_text(out, "{ \"name\": ");
    buffer_quoted(out, atom_str(module->name));
    write_values(module, explanation, out);
    write_lines(module, explanation, out);
    write_inputs(module, out);
    buffer_text(out, " }");
}

// ---- Text

typedef struct {
    Sources *sources;
    const ExplainedLocal *next, *end; // those not yet shown
    Buffer *out;
} Listing;

// A line has the latest stage among its locals, and each local's reason below it.
static void write_line(Listing *listing, Location at, uint32_t line_end) {
    const ExplainedLocal *first = listing->next;
    Placed stage = PLACED_UNUSED;
    for (; listing->next != listing->end && listing->next->span.start <= line_end; listing->next++)
        if (listing->next->stage > stage) stage = listing->next->stage;
    const char *margin = first == listing->next ? "" : STAGE_NAMES[stage];
    buffer_format(listing->out, "%-8s %4u |%s%s\n", margin, at.line, at.line_text.length ? " " : "",
                  printable(listing->out->arena, at.line_text));
    for (const ExplainedLocal *local = first; local != listing->next; local++) {
        int column = (int)sources_locate(listing->sources, local->span.start).column;
        buffer_format(listing->out, "%13s |%*s^ ", "", column < WIDEST_ALIGNED_LINE ? column : 1, "");
        if (listing->next - first > 1)
            buffer_format(listing->out, "`%s`, %s: ", local->name->text, STAGE_NAMES[local->stage]);
        buffer_format(listing->out, "%s\n", printable(listing->out->arena, str_of(local->reason)));
    }
}

static void write_source(Listing *listing, Span span) {
    Location at = sources_locate(listing->sources, span.start);
    if (!at.source) return;
    buffer_format(listing->out, "\n%s:%u\n", printable(listing->out->arena, str_of(at.source->path)), at.line);
    const char *text = at.source->text.data;
    for (uint32_t position = span.start; position < span.end;) {
        const char *end = at.line_text.data + at.line_text.length;
        position = at.source->base + (uint32_t)(end - text) + (end[0] == '\r' && end[1] == '\n' ? 2 : 1);
        write_line(listing, at, position - 1);
        if (position < span.end) at = sources_locate(listing->sources, position);
    }
}

// The smallest function around a position, or else just its line.
static Span span_around(const IrModule *module, Span inner) {
    Span best = {0};
    for (uint32_t i = 0; i < module->functions.count; i++) {
        Span span = module->functions.items[i]->span;
        bool is_around = span.start <= inner.start && inner.start < span.end;
        if (is_around && (!best.start || span.end - span.start < best.end - best.start)) best = span;
    }
    return best.start ? best : (Span){inner.start, inner.start + 1};
}

static void write_crossings(Context *context, const ExplainedCrossings *crossings, Buffer *out) {
    int name_width = 0, text_width = 0;
    for (uint32_t i = 0; i < crossings->count; i++) {
        int name = (int)crossings->items[i].name->length,
            type = (int)strlen(type_text(context, crossings->items[i].type));
        if (name > name_width) name_width = name;
        if (type > text_width) text_width = type;
    }
    for (uint32_t i = 0; i < crossings->count; i++) {
        const ExplainedCrossing *crossing = &crossings->items[i];
        buffer_format(out, "  %-*s  %-*s  %s\n", name_width, printable(out->arena, atom_str(crossing->name)),
                      text_width, type_text(context, crossing->type), crossing->position);
    }
}

void explain_as_text(const IrModule *module, const Explanation *explanation, Buffer *out) {
    const ExplainedLocal *locals = explanation->locals.items;
    Listing listing = {&module->context->sources, locals, locals ? locals + explanation->locals.count : NULL, out};
    buffer_format(out, "%s\n", printable(out->arena, atom_str(module->name)));
    if (!locals) write_source(&listing, module->span);
    for (const ExplainedLocal *local; (local = listing.next) != listing.end;) {
        write_source(&listing, span_around(module, local->span));
        if (listing.next == local) listing.next++;
    }
    buffer_format(out, "\nuniforms: %u bytes\n", explanation->uniform_bytes);
    write_crossings(module->context, &explanation->uniforms, out);
    if (module->kind != PROGRAM_RENDER) return;
    buffer_format(out, "\nvaryings: %u slot%s\n", explanation->varying_slots,
                  explanation->varying_slots == 1 ? "" : "s");
    write_crossings(module->context, &explanation->varyings, out);
}
