// Traces a browser's message about a minified shader back to the source, through the shader's map.
//
// Browsers word their messages differently, but all give a position as `:LINE:COLUMN` and put names in quotes. A short
// name means different things in different places, so each is looked up from the position given before it.
#include "driver/result.h"
#include "ts/parse.h"

#include <stdlib.h>

// One element of the map's "names" or "positions".
typedef struct {
    uint32_t offset, line, column;
    const Atom *file, *name, *scope, *original;
} Row;

typedef Vec(Row) Rows;

typedef struct {
    Context *context;
    const Atom *code;
    Rows names, positions;
    const Row *function; // around the last position, or NULL
    uint32_t offset;     // of that position
    Map shown;
    Buffer out;
} Tracer;

static const Node *field(const Node *object, const char *key, NodeKind kind) {
    for (const Node *item = object && object->kind == NODE_OBJECT ? object->items : NULL; item; item = item->next)
        if (atom_is(item->key->name, key) && item->value->kind == kind) return item->value;
    return NULL;
}

static const Atom *text_field(const Node *object, const char *key) {
    const Node *value = field(object, key, NODE_STRING);
    return value ? value->name : NULL;
}

static uint32_t number_field(const Node *object, const char *key) {
    const Node *value = field(object, key, NODE_NUMBER);
    return value && value->number >= 0 && value->number <= UINT32_MAX ? (uint32_t)value->number : 0;
}

static Rows read_rows(Arena *arena, const Node *list, bool are_names) {
    Rows rows = {0};
    for (const Node *item = list ? list->items : NULL; item; item = item->next) {
        Row row = {number_field(item, "offset"), number_field(item, "line"), number_field(item, "column"),
                   text_field(item, "file"),     text_field(item, "name"),   text_field(item, "scope"),
                   text_field(item, "original")};
        if (are_names ? row.name && row.original : row.file != NULL) vec_push(arena, &rows, row);
    }
    return rows;
}

static const char *shown(const Tracer *t, const Atom *text) {
    return printable(t->out.arena, atom_str(text));
}

static bool read_map(Tracer *t, const Source *source) {
    const Node *map = ts_parse_settings(t->context, source);
    t->code = text_field(map, "code");
    t->names = read_rows(&t->context->arena, field(map, "names", NODE_ARRAY), true);
    t->positions = read_rows(&t->context->arena, field(map, "positions", NODE_ARRAY), false);
    return t->code && number_field(map, "version") == 1;
}

static void write_place(Tracer *t, const Row *row) {
    if (row->file) buffer_format(&t->out, "%s:%u:%u: ", shown(t, row->file), row->line, row->column);
}

static const Row *owner_of(const Tracer *t, const Row *row) {
    for (uint32_t i = 0; row->scope && i < t->names.count; i++)
        if (t->names.items[i].name == row->scope && !t->names.items[i].scope) return &t->names.items[i];
    return NULL;
}

static void show_name(Tracer *t, const Row *row) {
    if (map_slot(&t->context->arena, &t->shown, key_of(row))->number++) return;
    const Row *owner = owner_of(t, row);
    write_place(t, row);
    buffer_format(&t->out, "`%s` is `%s`", shown(t, row->name), shown(t, row->original));
    if (owner) buffer_format(&t->out, ", in `%s`", shown(t, owner->original));
    buffer_char(&t->out, '\n');
}

// A local of the function, or else a definition at module scope, or else all that has the name.
static void trace_name(Tracer *t, Str text) {
    const Atom *name = intern(t->context, text);
    const Row *local = NULL, *global = NULL;
    for (uint32_t i = 0; i < t->names.count; i++) {
        const Row *row = &t->names.items[i];
        if (row->name != name) continue;
        if (!row->scope) global = row;
        if (t->function && row->scope == t->function->name && row->offset <= t->offset) local = row;
    }
    if (local || global) show_name(t, local ? local : global);
    for (uint32_t i = 0; !local && !global && i < t->names.count; i++)
        if (t->names.items[i].name == name) show_name(t, &t->names.items[i]);
}

static Str word_at(const char *text) {
    uint32_t length = 0;
    while (is_word_byte(text[length]) || text[length] & 0x80) length++;
    return (Str){text, length};
}

static const Row *last_before(Rows rows, uint32_t offset) {
    const Row *last = NULL;
    for (uint32_t i = 0; i < rows.count && rows.items[i].offset <= offset; i++)
        if (!rows.items[i].scope) last = &rows.items[i];
    return last;
}

static void trace_position(Tracer *t, unsigned long line, unsigned long column) {
    const char *start = t->code->text;
    for (unsigned long i = 1; start && i < line; i++) start = strchr(start, '\n') ? strchr(start, '\n') + 1 : NULL;
    if (!start || !line || column > strcspn(start, "\n") + 1) return;
    t->offset = (uint32_t)(start - t->code->text) + (column ? (uint32_t)column - 1 : 0);
    const Row *place = last_before(t->positions, t->offset), *definition = last_before(t->names, t->offset);
    if (!place) return;
    t->function = definition;
    write_place(t, place);
    buffer_format(&t->out, "%lu:%lu of the shader comes from here\n", line, column);
    bool is_member = t->offset && t->code->text[t->offset - 1] == '.';
    if (!is_member) trace_name(t, word_at(t->code->text + t->offset));
}

// Gives where to go on from. WebGL's `0:12:` is a string's number and a line.
static const char *read_position(Tracer *t, const char *at) {
    char *end;
    unsigned long first = strtoul(at, &end, 10);
    if (*end != ':' || !is_digit(end[1])) return end;
    unsigned long second = strtoul(end + 1, &end, 10);
    trace_position(t, first ? first : second, first ? second : 0);
    return end;
}

static void trace_message(Tracer *t, const char *at) {
    while (*at) {
        Str word = word_at(at + 1);
        if (strchr("'\"`", *at) && word.length && at[1 + word.length] == *at) {
            trace_name(t, word);
            at += word.length + 2;
        } else {
            at = is_digit(*at) ? read_position(t, at) : at + 1;
        }
    }
}

typedef struct {
    Request request;
    const char *map_path, *message;
} Question;

static void trace(void *user) {
    Question *question = user;
    Request *request = &question->request;
    const char *message = question->message;
    const Source *map = request->is_usable ? request_open(request, question->map_path) : NULL;
    if (!map) return;
    Context *context = &request->context;
    Tracer t = {.context = context, .out.arena = &context->arena};
    if (!read_map(&t, map)) {
        add_help(context, report_error(context, (Span){0}, "`%s` is not a map of this version", map->path),
                 "`--map` writes one beside each shader");
        return;
    }
    trace_message(&t, message);
    if (!t.out.length && word_at(message).length == strlen(message)) trace_name(&t, str_of(message));
    if (!t.out.length)
        report_error(context, (Span){0}, "the message has no position or quoted name that is in `%s`", map->path);
    request_output(request, TC_OUTPUT_REPORT, "trace.txt", NULL, buffer_finish(&t.out));
}

tc_result *tc_unmap(const char *map_path, const char *message, const tc_options *options) {
    Question question = {.map_path = map_path, .message = message};
    return request_run(&question.request, options, trace, &question);
}
