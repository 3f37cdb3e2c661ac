// Bind group layouts and their entries.
#include "eval/typegpu/typegpu.h"

static Entity *typed_entry(Eval *e, Value given, Usage usage) {
    Schema *schema = need_schema(e, given);
    if (schema && (usage == USAGE_NONE) != (schema->type->kind == TYPE_TEXTURE)) {
        fail(e, "check the entry's key", "a `%s` does not suit this kind of entry", type_name(e, schema->type));
        return NULL;
    }
    return schema ? new_binding(e, schema, usage) : NULL;
}

static Entity *layout_entry(Eval *e, Value entry) {
    static const char *const TEXTURES[] = {"texture", "storageTexture", "externalTexture"};
    Value given, access = get_field(e, entry, "access");
    if (access.kind == VALUE_HOST) {
        fail_expecting(e, access, "an entry's access", "");
        return NULL;
    }
    if (!is_nullish(given = get_field(e, entry, "uniform"))) return typed_entry(e, given, USAGE_UNIFORM);
    if (!is_nullish(given = get_field(e, entry, "storage")))
        return typed_entry(e, given, is_text(access, "mutable") ? USAGE_MUTABLE : USAGE_READONLY);
    for (size_t i = 0; i < COUNT_OF(TEXTURES); i++)
        if (!is_nullish(given = get_field(e, entry, TEXTURES[i]))) return typed_entry(e, given, USAGE_NONE);
    given = get_field(e, entry, "sampler");
    if (is_nullish(given)) {
        fail(e, "give it `uniform`, `storage`, `texture` or `sampler`", "this layout has an entry of no known kind");
        return NULL;
    }
    Entity *sampler = new_binding(e, plain_schema(e, type_sampler(e->types, is_text(given, "comparison"))), USAGE_NONE);
    sampler->is_unfilterable = is_text(given, "non-filtering");
    return sampler;
}

static Stage visibility_of(Eval *e, Value stages) {
    Values names = {0};
    int visibility = STAGE_NONE;
    if (is_object(stages, OBJECT_ARRAY)) list_items(e, stages, &names);
    for (uint32_t i = 0; i < names.count; i++)
        visibility |= is_text(names.items[i], "vertex")     ? STAGE_VERTEX
                      : is_text(names.items[i], "fragment") ? STAGE_FRAGMENT
                                                            : STAGE_COMPUTE;
    return (Stage)visibility;
}

Value new_layout(Call *call) {
    Eval *e = call->e;
    Entity *layout = new_entity(e, ENTITY_LAYOUT);
    Keys keys = {0};
    if (!list_keys(e, layout->value = argument(call, 0), &keys)) return failure(e);
    for (uint32_t i = 0; i < keys.count; i++) {
        Value given = get_field(e, layout->value, keys.items[i]->text);
        if (is_nullish(given)) continue;
        Entity *entry = layout_entry(e, given);
        if (!entry) return failure(e);
        entry->name.text = keys.items[i];
        entry->base = layout;
        entry->index = (int32_t)i;
        entry->visibility = visibility_of(e, get_field(e, given, "visibility"));
        entry->is_unfilterable |= is_text(get_field(e, given, "sampleType"), "unfilterable-float");
        vec_push(e->arena, &layout->entries, entry);
    }
    layout->contents = new_entity(e, ENTITY_ENTRIES);
    layout->contents->base = layout;
    return entity_value(layout);
}
