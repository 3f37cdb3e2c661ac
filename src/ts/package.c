// Picks a table's best key, then its target by the conditions, and refuses a target that leaves the package.
#include "ts/package.h"

#include "ts/path.h"

Str package_name(const char *specifier) {
    size_t length = strcspn(specifier, "/");
    if (specifier[0] == '@') length = specifier[length] ? length + 1 + strcspn(specifier + length + 1, "/") : 0;
    bool is_valid = specifier[0] != '.' && strcspn(specifier, "%\\:") >= length;
    return (Str){specifier, is_valid ? (uint32_t)length : 0};
}

// An exact key wins, and then the pattern with the most text before its one `*`, and then the longest, of which JSON
// keeps the last. Among aliases it is then the first, and their `*` may stand for nothing.
static Match match_key(const Node *table, Str name, bool is_alias) {
    Match best = {0};
    uint64_t best_rank = 0;
    for (const Node *entry = table && table->kind == NODE_OBJECT ? table->items : NULL; entry; entry = entry->next) {
        Str key = atom_str(entry->key->name);
        const char *star = strchr(key.data, '*');
        uint32_t prefix = star ? (uint32_t)(star - key.data) : UINT32_MAX;
        bool fits = star ? !strchr(star + 1, '*') && name.length + 1 >= key.length + !is_alias &&
                               !memcmp(key.data, name.data, prefix) && str_ends_with(name, star + 1)
                         : str_equal(key, name);
        uint64_t rank = (uint64_t)prefix << 32 | (is_alias && star ? ~entry->span.start : key.length);
        if (!fits || rank < best_rank) continue;
        best = (Match){entry->value, star ? (Str){name.data + prefix, name.length + 1 - key.length} : (Str){0}};
        best_rank = rank;
    }
    return best;
}

Match match_alias(const Node *paths, const char *name) {
    return match_key(paths, str_of(name), true);
}

const char *fill_wildcard(Arena *arena, const char *target, Str wildcard) {
    Buffer out = {.arena = arena};
    for (; *target; target++) buffer_str(&out, *target == '*' && wildcard.data ? wildcard : (Str){target, 1});
    return buffer_finish(&out).data;
}

static bool is_active_condition(const Atom *name, Conditions conditions) {
    for (const Node *custom = conditions.custom; custom; custom = custom->next)
        if (custom->kind == NODE_STRING && custom->name == name) return true;
    return atom_is_one_of(name, conditions.usual);
}

// Whether a part of a URL spells the word, in either case, and with or without escapes such as `%2e`.
static bool spells(const char *at, const char *end, const char *word) {
    for (; at < end && *word; word++) {
        char c = url_next(&at);
        if ((is_letter(c) ? c | 0x20 : c) != *word) return false;
    }
    return at == end && !*word;
}

// A path must not lead out of its package, nor into another.
static bool has_forbidden_part(const char *path) {
    for (const char *end; *path; path = *end ? end + 1 : end) {
        end = path + strcspn(path, "/\\");
        if (spells(path, end, ".") || spells(path, end, "..") || spells(path, end, "node_modules")) return true;
    }
    return false;
}

static bool is_valid_target(const Node *target, bool allows_packages) {
    if (target->kind != NODE_STRING) return false;
    const char *text = target->name->text;
    if (str_starts_with(atom_str(target->name), "./")) return !has_forbidden_part(text + 2);
    return allows_packages && text[0] != '.' && text[0] != '/' && !strchr(text, ':');
}

// NULL when no condition applies. Anything but a valid string refuses the import, though a list goes on past that.
static const Node *choose_target(const Node *target, Conditions conditions, bool allows_packages) {
    if (target->kind != NODE_OBJECT && target->kind != NODE_ARRAY) return target;
    const Node *refusal = target->kind == NODE_ARRAY && !target->items ? target : NULL;
    for (const Node *item = target->items; item; item = item->next) {
        if (target->kind == NODE_OBJECT && !is_active_condition(item->key->name, conditions)) continue;
        const Node *chosen =
            choose_target(target->kind == NODE_OBJECT ? item->value : item, conditions, allows_packages);
        if (chosen && (target->kind == NODE_OBJECT || is_valid_target(chosen, allows_packages))) return chosen;
        if (chosen) refusal = chosen;
    }
    return refusal;
}

static const char *path_of(Arena *arena, Match match, Conditions conditions, bool allows_packages) {
    const Node *target = match.target ? choose_target(match.target, conditions, allows_packages) : NULL;
    if (!target || !is_valid_target(target, allows_packages)) return NULL;
    if (has_forbidden_part(str_terminated(arena, match.wildcard))) return NULL;
    return fill_wildcard(arena, target->name->text, match.wildcard);
}

// Its keys are all subpaths or all conditions.
const char *exported_path(Arena *arena, const Node *exports, const char *subpath, Conditions conditions) {
    bool has_subpaths = false, has_conditions = exports->kind != NODE_OBJECT;
    for (const Node *entry = has_conditions ? NULL : exports->items; entry; entry = entry->next)
        *(entry->key->name->text[0] == '.' ? &has_subpaths : &has_conditions) = true;
    if (has_conditions)
        return has_subpaths || *subpath ? NULL : path_of(arena, (Match){.target = exports}, conditions, false);
    return path_of(arena, match_key(exports, str_of(text_format(arena, ".%s", subpath)), false), conditions, false);
}

const char *imported_path(Arena *arena, const Node *imports, const char *name, Conditions conditions) {
    return name[1] ? path_of(arena, match_key(imports, str_of(name), false), conditions, true) : NULL;
}
