// Incremental builds: what a result remembers, and when that still holds.
//
// A group is not read again if the callbacks give every answer that they gave then. Otherwise it is, whole, because a
// write in any of its files can turn a constant of another into a uniform. A root then skips the back end if its IR
// has come out the same, since nothing else goes into that but its names and the options.
#include "driver/build.h"

#include "ir/fingerprint.h"

struct History {
    uint64_t options;
    Map groups, roots; // by the keys below
};

static uint64_t options_key(const tc_options *options) {
    unsigned switches[] = {options->target, options->host,         options->place, options->minify,
                           options->map,    options->warn_typegpu, options->color};
    uint64_t hash = hash_text(hash_text(hash_bytes(switches, sizeof switches), options->entry), options->dump_ir);
    for (size_t i = 0; i < options->keep_count; i++) hash = hash_text(hash, options->keep[i]);
    return hash;
}

static uint64_t group_key(const Group *group) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < group->inputs.count; i++) hash = hash_text(hash, group->inputs.items[i]);
    return hash | 1;
}

static uint64_t root_key(const BuildRoot *root) {
    return hash_text(hash_text(root->fingerprint, root->task.name), root->task.stem) | 1;
}

// The manifest gives the root's position.
uint64_t fingerprint_of(IrModule *module, const tc_options *options) {
    Location at = sources_locate(&module->context->sources, module->span.start);
    uint64_t hash = hash_mix(ir_fingerprint(module, options->map), (uint64_t)at.line << 32 | at.column);
    return hash_text(hash, at.source ? at.source->path : NULL);
}

const History *usable_history(const Build *build) {
    const tc_options *options = &build->request.options;
    const History *history = options->incremental && options->previous ? options->previous->history : NULL;
    return history && history->options == options_key(options) ? history : NULL;
}

bool recall_group(const History *history, Request *request, Group *group) {
    const MapValue *found = map_find(&history->groups, group_key(group));
    const Group *old = found ? found->pointer : NULL;
    if (!old || !request_confirm(request, old->answers)) return false;
    *group = (Group){group->inputs, old->answers, old->roots, old->findings, old->is_kept, old->needs_whole_app};
    group->roots.items = arena_copy(&request->context.arena, old->roots.items, old->roots.count * sizeof(BuildRoot));
    return true;
}

// Messages show positions, which the fingerprint may leave out.
bool recall_root(const Build *build, BuildRoot *root) {
    const MapValue *found = map_find(&build->history->roots, root_key(root));
    const BuildRoot *old = found ? found->pointer : NULL;
    bool may_have_moved = root->task.module;
    if (!old || (may_have_moved && old->compiled.product.messages.count)) return false;
    root->compiled = old->compiled;
    return root->is_reused = true;
}

static BuildRoot saved_root(Arena *arena, const BuildRoot *root) {
    return (BuildRoot){.wish = copy_text(arena, root->wish),
                       .file = copy_text(arena, root->file),
                       .source = root->source,
                       .has_errors = root->has_errors,
                       .fingerprint = root->fingerprint,
                       .compiled = copy_compiled(arena, &root->compiled)};
}

static void save_group(Arena *arena, History *history, const Group *group, size_t keep_count) {
    Group *saved = arena_new(arena, Group);
    saved->is_kept = arena_copy(arena, group->is_kept, keep_count * sizeof(bool));
    saved->needs_whole_app = group->needs_whole_app;
    product_add_all(arena, &saved->findings, &group->findings, false);
    for (uint32_t i = 0; i < group->answers.count; i++) {
        vec_push(arena, &saved->answers, group->answers.items[i]);
        vec_last(&saved->answers).path = copy_text(arena, group->answers.items[i].path);
    }
    for (uint32_t i = 0; i < group->roots.count; i++)
        vec_push(arena, &saved->roots, saved_root(arena, &group->roots.items[i]));
    for (uint32_t i = 0; i < group->roots.count; i++)
        map_slot(arena, &history->roots, root_key(&group->roots.items[i]))->pointer = &saved->roots.items[i];
    map_slot(arena, &history->groups, group_key(group))->pointer = saved;
}

void save_history(Build *build) {
    const tc_options *options = &build->request.options;
    Arena *arena = &build->request.result->arena;
    History *history = arena_new(arena, History);
    history->options = options_key(options);
    for (uint32_t i = 0; i < build->group_count; i++)
        save_group(arena, history, &build->groups[i], options->keep_count);
    build->request.result->history = history;
}
