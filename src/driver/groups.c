// Splits the inputs into groups that can be read apart.
//
// One file bears on another's roots through modules that both reach: it may write to their objects, call the function
// that makes a pipeline, or use an entry function. Installed packages are not searched, and may import each other, so
// all inputs that use a package count as meeting. A workspace's are searched, since their files can be reached by path
// too. Keeping too much together is always right, so outlines that list too many imports will do. The only other way is
// an object or a function that is handed to the page, as in `window.settings = settings`. That shows when a root reads
// it, and then all is read again as one group.
#include "driver/build.h"

#include "ts/loader.h"

typedef struct {
    Build *build;
    Arena *arena;
    Loader *loader;
    uint32_t *leaders; // for each input, an earlier one that it meets, or itself
    Vec(Module *) modules;
    Map owners; // from a module, or from the loader for all packages, to the first input that reached it, plus one
} Survey;

static uint32_t leader_of(uint32_t *leaders, uint32_t input) {
    while (leaders[input] != input) input = leaders[input] = leaders[leaders[input]];
    return input;
}

// False when an input has reached it before.
static bool claim(Survey *s, const void *thing, uint32_t input) {
    MapValue *owner = map_slot(s->arena, &s->owners, key_of(thing));
    if (!owner->number) {
        owner->number = input + 1;
        return true;
    }
    uint32_t a = leader_of(s->leaders, input), b = leader_of(s->leaders, (uint32_t)owner->number - 1);
    s->leaders[a > b ? a : b] = a > b ? b : a;
    return false;
}

static void reach(Survey *s, Module *module, uint32_t input) {
    bool is_installed = loader_is_installed(s->loader, module);
    if (module->is_package || is_installed) claim(s, s->loader, input);
    if (!(module->is_package && is_installed) && claim(s, module, input)) vec_push(s->arena, &s->modules, module);
}

static void follow_imports(Survey *s, const Module *module, bool enters_packages) {
    uint32_t input = (uint32_t)map_find(&s->owners, key_of(module))->number - 1;
    for (uint32_t i = 0; i < module->imports.count; i++) {
        ImportSource *source = module->imports.items[i];
        if (!enters_packages && !loader_is_project_import(s->loader, module, source)) continue;
        Module *imported = loader_import(s->loader, module, source);
        if (imported) reach(s, imported, input);
    }
}

// With an input that cannot be read, all stay together, so that none is compiled.
static void survey(Request *request, void *user, uint32_t index) {
    (void)index;
    Survey *s = user;
    Inputs inputs = s->build->inputs;
    s->arena = &request->context.arena;
    s->loader = loader_new(&request->context, (FileSystem){request, request_read, request_real_path});
    loader_read_outlines(s->loader);
    for (uint32_t i = 0; i < inputs.count; i++) {
        if (is_wgsl_input(inputs, i)) continue;
        Module *module = loader_open(s->loader, inputs.paths[i]);
        if (!module) {
            memset(s->leaders, 0, inputs.count * sizeof *s->leaders);
            return;
        }
        reach(s, module, i);
    }
    // The project comes first, as in the evaluator, because a file that a package reaches first is the package's.
    for (uint32_t i = 0; i < s->modules.count; i++) follow_imports(s, s->modules.items[i], false);
    for (uint32_t i = 0; i < s->modules.count; i++) follow_imports(s, s->modules.items[i], true);
}

static void rank_file(Build *build, const char *path) {
    MapValue *rank = map_slot(&build->request.context.arena, &build->file_ranks, hash_text(0, path) | 1);
    if (!rank->number) rank->number = build->file_ranks.count;
}

static void find_leaders(Build *build, uint32_t *leaders) {
    for (uint32_t i = 0; i < build->inputs.count; i++) {
        leaders[i] = i;
        rank_file(build, build->inputs.paths[i]);
    }
    Survey s = {build, .leaders = leaders};
    request_run_parts(&build->request, 1, survey, &s);
    for (uint32_t i = 0; i < s.modules.count; i++) rank_file(build, s.modules.items[i]->source->path);
    request_trim(vec_last(&build->request.parts));
}

bool join_groups_if_needed(Build *build) {
    Request *request = &build->request;
    bool is_needed = false;
    for (uint32_t i = 0; i < build->group_count; i++) is_needed |= build->groups[i].needs_whole_app;
    if (!is_needed || build->group_count == 1) return false;
    for (uint32_t i = 0; i < request->parts.count; i++) request_trim(request->parts.items[i]);
    build->group_count = 1;
    *build->groups = (Group){0};
    for (size_t i = 0; i < build->inputs.count; i++)
        vec_push(&request->context.arena, &build->groups->inputs, build->inputs.paths[i]);
    return true;
}

void split_inputs(Build *build) {
    Arena *arena = &build->request.context.arena;
    uint32_t count = (uint32_t)build->inputs.count, sets = 1;
    if (!count) return;
    uint32_t *leaders = arena_array(arena, uint32_t, count), *numbers = arena_array(arena, uint32_t, count);
    if (count > 1 && !build->request.options.entry) find_leaders(build, leaders);
    for (uint32_t i = 1; i < count; i++) numbers[i] = leaders[i] == i ? sets++ : numbers[leader_of(leaders, i)];
    build->group_count = sets < MOST_JOBS ? sets : MOST_JOBS;
    build->groups = arena_array(arena, Group, build->group_count);
    for (uint32_t i = 0; i < count; i++) {
        Group *group = &build->groups[(uint64_t)numbers[i] * build->group_count / sets];
        vec_push(arena, &group->inputs, build->inputs.paths[i]);
    }
}
