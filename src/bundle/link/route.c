// Routes as JavaScript, in which `a` is the site's argument and `c` TypeGPU's resolution context.
//
// A step into a function becomes a position in its record. The record's getter also takes the steps into plain objects
// that follow, so `config.light.buffer` is one capture, and a bundler sees which export of a namespace is meant.
#include "bundle/link/link.h"
#include "emit/host_js.h"

void write_key(Buffer *out, const Atom *key, bool is_optional) {
    Buffer name = {.arena = out->arena};
    if (key->text[0] == '#' || is_index(key))
        buffer_str(&name, atom_str(key));
    else
        write_js_key(&name, key);
    bool is_bracketed = name.data[0] == '"' || is_index(key);
    buffer_text(out, is_optional ? "?." : is_bracketed ? "" : ".");
    buffer_format(out, is_bracketed ? "[%s]" : "%s", buffer_finish(&name).data);
}

static Record *record_of(Link *link, const Node *site) {
    Record *record = map_get(&link->records, site);
    if (record) return record;
    map_put(link->arena, &link->records, site, record = arena_new(link->arena, Record));
    vec_push(link->arena, &link->record_list, record);
    add_module(link, module_around(site));
    return record;
}

uint32_t id_of(Link *link, const Node *site) {
    Record *record = record_of(link, site);
    if (!record->id) record->id = ++link->id_count;
    return record->id;
}

int capture_position(const Record *record, const Atom *text) {
    for (uint32_t i = 0; record && i < record->captures.count; i++)
        if (record->captures.items[i].text == text) return (int)i;
    return -1;
}

// The step into a record that this route belongs to, or NULL.
static const Route *step_into_record(const Route *route) {
    if (route->kind == STEP_PROPERTY && route->from->kind == STEP_USES) return route->from;
    while (route->kind == STEP_PROPERTY) route = route->from;
    return route->kind == STEP_CAPTURE ? route : NULL;
}

static void spell(Buffer *out, const Route *route, Capture *capture) {
    if (route->kind == STEP_PROPERTY) {
        spell(out, route->from, capture);
        write_key(out, route->key, false);
        if (!capture->key) capture->key = route->key;
    } else {
        capture->binding = route->binding;
        buffer_text(out, route->binding ? route->binding->name->text : route->key ? route->key->text : "this");
    }
}

static int capture_for(Link *link, const Route *route, const Route *step) {
    Record *record = record_of(link, step->site);
    Capture capture = {route->key};
    if (step->kind == STEP_CAPTURE) {
        Buffer text = {.arena = link->arena};
        spell(&text, route, &capture);
        capture.text = intern(link->context, buffer_finish(&text));
    }
    if (capture_position(record, capture.text) < 0) vec_push(link->arena, &record->captures, capture);
    return capture_position(record, capture.text);
}

static void write_positions(Link *link, Buffer *out, const Route *route) {
    const Route *step = step_into_record(route);
    if (step) {
        write_positions(link, out, step->from);
        buffer_format(out, ",%d", capture_for(link, route, step));
    } else {
        write_route(link, out, route);
    }
}

static void write_helper(Link *link, Buffer *out, const char *start, const Route *first, const Route *second) {
    buffer_text(out, start);
    write_route(link, out, first);
    if (second) buffer_char(out, ',');
    if (second) write_route(link, out, second);
    buffer_char(out, ')');
}

// A check may be made on a route that only another case has, so no step may throw.
static void write_field(Link *link, Buffer *out, const Route *route) {
    if (route->site) map_put(link->arena, &link->read_shells, route->site, route);
    write_route(link, out, route->from);
    for (const char *c = route->key->text; *c; c++) {
        if (*c == '.') buffer_char(out, '?');
        buffer_char(out, *c);
    }
}

void write_route(Link *link, Buffer *out, const Route *route) {
    if (step_into_record(route)) {
        buffer_text(out, RUNTIME "captured(");
        write_positions(link, out, route);
        buffer_char(out, ')');
        return;
    }
    switch (route->kind) {
    case STEP_ARGUMENT: buffer_char(out, 'a'); break;
    case STEP_EXTENSIONS:
        buffer_text(out, "c.enableExtensions?.includes(");
        buffer_quoted(out, atom_str(route->key));
        buffer_char(out, ')');
        break;
    case STEP_PROPERTY:
        write_route(link, out, route->from);
        write_key(out, route->key, route->from->kind != STEP_ARGUMENT);
        break;
    case STEP_FIELD: write_field(link, out, route); break;
    case STEP_SOUL: write_helper(link, out, RUNTIME "soul(", route->from, NULL); break;
    case STEP_SLOT: write_helper(link, out, RUNTIME "slotValue(c,", route->from, NULL); break;
    case STEP_BOUND: write_helper(link, out, RUNTIME "boundValue(", route->from, route->slot); break;
    default: buffer_text(out, "void 0"); break;
    }
}
