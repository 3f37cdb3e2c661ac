// A site's table: the JavaScript function that picks a case when the pipeline is first used. js/runtime.ts calls it.
//
//     (a,c,u,t)=>$tercet.madeAt(a.compute,1)?(u($tercet.captured(a.compute,0)),["@compute…"]):"blur.ts:12"
//
// case.c writes what each case gives. Where none fits, the table gives the site's position.
#include "bundle/link/link.h"

static void write_check(Link *link, Buffer *out, const Check *check) {
    static const char *const STARTS[] = {[CHECK_VALUE] = RUNTIME "like(",
                                         [CHECK_KEY] = "String(",
                                         [CHECK_TRUTH] = "!!(",
                                         [CHECK_SITE] = RUNTIME "madeAt(",
                                         [CHECK_SAME] = "("};
    buffer_text(out, STARTS[check->kind]);
    write_route(link, out, check->route);
    if (check->kind == CHECK_SAME) {
        buffer_text(out, ")===");
        write_route(link, out, check->other);
    } else if (check->kind == CHECK_SITE) {
        buffer_format(out, ",%u)", id_of(link, check->site));
    } else {
        buffer_format(out, check->kind == CHECK_VALUE ? ",%s,t)" : ")===%s", check->text->text);
    }
}

static const Atom *condition_of(Link *link, const Case *own) {
    Buffer out = {.arena = link->arena};
    for (uint32_t i = 0; i < own->trace->checks.count; i++) {
        if (!own->is_checked[i]) continue;
        if (out.length) buffer_text(&out, "&&");
        write_check(link, &out, &own->trace->checks.items[i]);
    }
    return intern(link->context, buffer_finish(&out));
}

// Of all the cases from `first` on that have its result. Empty if one of them needs no check.
static const char *joint_condition(Link *link, const Site *site, uint32_t first) {
    Buffer out = {.arena = link->arena};
    Map written = {0};
    for (uint32_t i = first; i < site->cases.count; i++) {
        if (site->cases.items[i].essence != site->cases.items[first].essence) continue;
        const Atom *condition = condition_of(link, &site->cases.items[i]);
        if (!condition->length) return "";
        if (!map_slot(link->arena, &written, key_of(condition))->number++)
            buffer_format(&out, "%s%s", out.length ? "||" : "", condition->text);
    }
    return buffer_finish(&out).data;
}

static void write_position(Link *link, const Site *site, Buffer *out) {
    Location at = sources_locate(&link->context->sources, site->call->span.start);
    const char *slash = strrchr(at.source->path, '/');
    buffer_quoted(out, str_of(text_format(link->arena, "%s:%u", slash ? slash + 1 : at.source->path, at.line)));
}

void write_table(Link *link, Site *site) {
    Buffer out = {.arena = link->arena};
    Map written = {0};
    bool is_complete = false;
    buffer_text(&out, "(a,c,u,t)=>");
    for (uint32_t i = 0; i < site->cases.count && !is_complete; i++) {
        const char *result = site->cases.items[i].result;
        if (map_slot(link->arena, &written, key_of(site->cases.items[i].essence))->number++) continue;
        const char *condition = joint_condition(link, site, i);
        is_complete = !*condition;
        buffer_format(&out, is_complete ? "%s%s" : "%s?%s:", condition, result);
    }
    if (!is_complete) write_position(link, site, &out);
    site->table = buffer_finish(&out).data;
}
