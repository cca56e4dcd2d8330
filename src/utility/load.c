// Compiling the sections `archetypes` and `behaviors`.
#include "base/hash.h"
#include "utility/composite_actions.h"
#include "utility/estimates.h"

// The place of one of a map's values, or else of the map.
static wits_place place_of_option(const wits_element* map, const char* option)
{
    const wits_element* element = wits_element_find(map, option);
    return element ? element->place : map->place;
}

static bool lists_nothing(const wits_element* list)
{
    return !list || list->kind == WITS_ELEMENT_NULL || (list->kind == WITS_ELEMENT_LIST && list->count == 0);
}

static uint32_t key_in_schema(const witsi_schema* schema, wits_name key)
{
    return schema && key ? witsi_schema_key(schema, key) : WITSI_NO_KEY;
}

static bool is_bound(const wits_item* item, const char* option)
{
    for (uint32_t i = 0; i < item->binding_count; i++) {
        if (strcmp(item->bindings[i].option->name, option) == 0) {
            return true;
        }
    }
    return false;
}

// Names the consideration, and finds the quickest way to read it.
static void resolve_input(wits_reader* reader, const witsi_schema* schema, witsi_consideration* consideration)
{
    const wits_item* item = consideration->item;
    const wits_type_desc* type = &item->type->desc;
    const wits_consideration_callbacks* callbacks = item->type->callbacks;
    const wits_option* first = type->option_count > 0 ? type->options : NULL;
    wits_name key = 0;
    if (first && first->type == WITS_OPTION_KEY) {
        memcpy(&key, (const uint8_t*)item->options + first->offset, sizeof key);
    }
    consideration->key = key_in_schema(schema, key);

    char name[160];
    witsi_format(name, sizeof name, "%s%s%s", type->name, key ? " " : "", witsi_text(reader->base, key));
    consideration->name =
        consideration->options.label ? consideration->options.label : witsi_intern(reader->base, name);

    consideration->input = WITSI_INPUT_CALL;
    if (callbacks->input || item->binding_count > 0 || !first) {
        return;
    }
    if (first->type != WITS_OPTION_KEY) {
        consideration->input = WITSI_INPUT_CONSTANT;
        consideration->constant = (float)witsi_option_load(first, item->options);
    } else if (schema && consideration->key != WITSI_NO_KEY) {
        bool is_float = schema->keys.symbols[consideration->key].type == WITS_TYPE_FLOAT;
        consideration->input = is_float ? WITSI_INPUT_FLOAT_KEY : WITSI_INPUT_INT_KEY;
    }
}

static void compile_consideration(wits_reader* reader, const witsi_schema* schema, witsi_behavior* behavior,
                                  witsi_consideration* consideration)
{
    const wits_item* item = consideration->item;
    const wits_consideration_callbacks* callbacks = item->type->callbacks;
    const witsi_consideration_options* options = item->shared;
    consideration->options = *options;
    consideration->curve = *witsi_curve_of(options->curve);
    resolve_input(reader, schema, consideration);

    bool may_differ = !schema || is_bound(item, "input_min") || is_bound(item, "input_max");
    if (options->input_min == options->input_max && !may_differ) {
        witsi_read_error(reader, item->place, "input_min and input_max must differ, but both are %g",
                         options->input_min);
    }
    if (callbacks->reads_target && !behavior->options.targets && !wits_item_given(item, "key")) {
        witsi_read_warning(reader, item->place, "%s is always 0 here: it names no key, and the behavior has no targets",
                           item->type->desc.name);
    }
    behavior->scoring_count += options->role != WITS_ROLE_FILTER;
    behavior->kept_count += options->entry_only;
    behavior->skippable = behavior->skippable && (callbacks->skippable || !callbacks->input);
}

static void compile_considerations(wits_reader* reader, const witsi_archetype* archetype, witsi_behavior* behavior)
{
    wits_items items = behavior->options.considerations;
    witsi_consideration* considerations = wits_reader_allocate(reader, items.count * sizeof *considerations);
    bool* warned = wits_reader_allocate(reader, items.count * sizeof *warned);
    if (!considerations || !warned) {
        return;
    }
    for (uint32_t i = 0; i < items.count; i++) {
        considerations[i].item = items.items[i];
        considerations[i].warned = &warned[i];
        compile_consideration(reader, archetype->schema, behavior, &considerations[i]);
    }
    behavior->considerations = considerations;
    behavior->consideration_count = items.count;
    behavior->share = behavior->scoring_count > 0 ? 1.0 / behavior->scoring_count : 1;
    if (behavior->options.combine == WITSI_COMBINE_PRODUCT && archetype->options.compensate) {
        behavior->compensation = 1 - behavior->share;
    }
}

static void check_behavior(wits_reader* reader, const wits_element* element, const witsi_behavior* behavior,
                           bool is_scored)
{
    const witsi_behavior_options* options = &behavior->options;
    const char* name = witsi_text(reader->base, options->name);
    if (options->name == 0) {
        witsi_read_error(reader, element->place, "a behavior needs a name");
    }
    if (lists_nothing(wits_element_find(element, "actions"))) {
        witsi_read_error(reader, place_of_option(element, "actions"), "the behavior \"%s\" has no actions", name);
    }
    if (is_scored && lists_nothing(wits_element_find(element, "considerations"))) {
        witsi_read_error(reader, place_of_option(element, "considerations"),
                         "the behavior \"%s\" has no considerations, which only a fallback can do without", name);
    }
    if ((options->target_key || options->claim_target) && !wits_element_find(element, "targets")) {
        const char* option = options->target_key ? "target_key" : "claim_target";
        witsi_read_warning(reader, place_of_option(element, option), "the behavior \"%s\" has %s but no targets", name,
                           option);
    }
}

// `name` is what it is called unless it says otherwise.
static void compile_behavior(wits_reader* reader, const witsi_archetype* archetype, const wits_element* element,
                             wits_name name, witsi_behavior* behavior)
{
    behavior->place = element->place;
    witsi_behavior_options* options = &behavior->options;
    if (element->kind != WITS_ELEMENT_MAP) {
        witsi_read_error(reader, element->place, "a behavior must be a map with considerations and actions");
        options->name = name;
        return;
    }
    witsi_read_table(reader, witsi_lift_composites(reader, archetype, element, name), &witsi_behavior_table, options,
                     NULL);
    options->name = options->name ? options->name : name;
    if (!wits_element_find(element, "combine")) {
        options->combine = archetype->options.combine;
    }
    behavior->target_key = key_in_schema(archetype->schema, options->target_key);
    behavior->skippable =
        !options->targets || ((const wits_targets_callbacks*)options->targets->type->callbacks)->skippable;
    for (uint32_t i = 0; i < options->actions.count; i++) {
        behavior->has_protected_action |=
            !((const witsi_task_options*)options->actions.items[i]->shared)->interruptible;
    }
    compile_considerations(reader, archetype, behavior);
    witsi_estimates_build(reader, behavior);
}

// An archetype as it is being read.
typedef struct archetype_draft {
    witsi_archetype* archetype;
    witsi_behavior* behaviors;
    wits_name fallback_name; // If `fallback` is a name.
} archetype_draft;

// An entry is a behavior written out, or the name of a shared one.
static void add_behavior(wits_reader* reader, archetype_draft* draft, const wits_element* entry, bool is_fallback)
{
    witsi_archetype* archetype = draft->archetype;
    const wits_element* element = entry;
    wits_name name = is_fallback ? witsi_intern(reader->base, "fallback") : 0;
    if (entry->kind == WITS_ELEMENT_SCALAR) {
        witsi_definition* shared = witsi_read_reference(reader, entry, WITS_SECTION_BEHAVIORS);
        if (!shared) {
            return;
        }
        element = shared->element;
        name = shared->name;
        shared->begun = true;
        shared->compiled = element;
        shared->fingerprint = witsi_element_hash(element);
        reader->fingerprint = witsi_mix(reader->fingerprint, shared->fingerprint);
    }
    witsi_behavior* behavior = &draft->behaviors[archetype->behavior_count];
    compile_behavior(reader, archetype, element, name, behavior);
    name = behavior->options.name;
    if (is_fallback || (name && name == draft->fallback_name)) {
        archetype->fallback = archetype->behavior_count;
    }
    if (element->kind == WITS_ELEMENT_MAP) {
        check_behavior(reader, element, behavior, archetype->fallback != archetype->behavior_count);
    }
    if (name && witsi_behavior_index(archetype, name) != WITSI_NO_BEHAVIOR) {
        witsi_read_error(reader, entry->place, "the archetype has two behaviors named \"%s\"",
                         witsi_text(reader->base, name));
    }
    archetype->behavior_count++;
}

static void add_behaviors(wits_reader* reader, const wits_element* element, witsi_archetype* archetype)
{
    const wits_element* list = archetype->options.behaviors;
    const wits_element* fallback = archetype->options.fallback;
    if (fallback && (fallback->kind == WITS_ELEMENT_NULL)) {
        fallback = NULL;
    }
    if (list && lists_nothing(list) && !fallback) {
        witsi_read_error(reader, place_of_option(element, "behaviors"), "the archetype has no behaviors");
    }
    bool is_list = witsi_read_expect(reader, list, WITS_ELEMENT_LIST, "behaviors");
    archetype_draft draft = {
        .archetype = archetype,
        .behaviors = wits_reader_allocate(reader, ((is_list ? list->count : 0) + (size_t)1) * sizeof(witsi_behavior)),
        .fallback_name = fallback ? wits_name_of(fallback->text) : 0,
    };
    if (!draft.behaviors) {
        return;
    }
    archetype->behaviors = draft.behaviors;
    for (const wits_element* entry = is_list ? list->first : NULL; entry; entry = entry->next) {
        add_behavior(reader, &draft, entry, false);
    }
    if (fallback && archetype->fallback == WITSI_NO_BEHAVIOR) {
        add_behavior(reader, &draft, fallback, true);
    }
    for (uint32_t i = 0; i < archetype->behavior_count; i++) {
        draft.behaviors[i].first_kept = archetype->kept_total;
        archetype->kept_total += draft.behaviors[i].kept_count;
    }
}

// Finds the sizes that a brain's state needs, and lists the behaviors that must always be scored.
static void measure_archetype(wits_reader* reader, witsi_archetype* archetype)
{
    uint32_t* unskippable = wits_reader_allocate(reader, archetype->behavior_count * sizeof *unskippable);
    archetype->unskippable = unskippable;
    for (uint32_t i = 0; unskippable && i < archetype->behavior_count; i++) {
        const witsi_behavior* behavior = &archetype->behaviors[i];
        if (!behavior->skippable && i != archetype->fallback) {
            unskippable[archetype->unskippable_count++] = i;
        }
        if (behavior->kept_count > archetype->most_kept) {
            archetype->most_kept = behavior->kept_count;
        }
        for (uint32_t j = 0; j < behavior->options.actions.count; j++) {
            uint32_t size = behavior->options.actions.items[j]->state_size;
            archetype->action_size = size > archetype->action_size ? size : archetype->action_size;
        }
    }
}

static void resolve_rethink_keys(wits_reader* reader, const wits_element* element, witsi_archetype* archetype)
{
    wits_names names = archetype->options.rethink_keys;
    uint32_t* keys = wits_reader_allocate(reader, names.count * sizeof *keys);
    archetype->rethink_keys = keys;
    for (uint32_t i = 0; keys && archetype->schema && i < names.count; i++) {
        if (witsi_read_symbol(reader, &archetype->schema->keys, "key", witsi_text(reader->base, names.items[i]),
                              place_of_option(element, "rethink_keys"), 0)) {
            keys[archetype->rethink_key_count++] = witsi_schema_key(archetype->schema, names.items[i]);
        }
    }
}

static const void* compile_archetype(wits_reader* reader, const witsi_definition* definition, void* context)
{
    (void)context;
    const wits_element* element = definition->element;
    uint32_t errors = wits_document_error_count(reader->document);
    witsi_archetype* archetype = wits_reader_allocate(reader, sizeof *archetype);
    if (!archetype) {
        return NULL;
    }
    archetype->name = definition->name;
    archetype->fallback = WITSI_NO_BEHAVIOR;
    witsi_read_table(reader, element, &witsi_archetype_table, &archetype->options, NULL);
    const wits_element* schema = wits_element_find(element, "schema");
    if (archetype->options.schema || !schema || schema->kind == WITS_ELEMENT_NULL) {
        archetype->schema = witsi_schema_find(reader->base, archetype->options.schema);
    }
    witsi_reader_use_schema(reader, archetype->schema);
    resolve_rethink_keys(reader, element, archetype);
    add_behaviors(reader, element, archetype);
    measure_archetype(reader, archetype);
    if (archetype->schema && wits_document_error_count(reader->document) == errors) {
        witsi_bounds_build(reader, archetype);
    }
    return archetype;
}

// A shared behavior that no archetype uses yet is checked as far as it can be without a schema.
static const void* check_unused_behavior(wits_reader* reader, const witsi_definition* definition, void* context)
{
    (void)context;
    const witsi_archetype nobody = {0};
    witsi_behavior behavior = {0};
    witsi_reader_use_schema(reader, NULL);
    compile_behavior(reader, &nobody, definition->element, definition->name, &behavior);
    if (definition->element->kind == WITS_ELEMENT_MAP) {
        check_behavior(reader, definition->element, &behavior, false);
    }
    return definition->element;
}

void witsi_archetypes_compile(wits_reader* reader)
{
    witsi_compile_section(reader, WITS_SECTION_ARCHETYPES, compile_archetype, NULL);
    witsi_compile_section(reader, WITS_SECTION_BEHAVIORS, check_unused_behavior, NULL);
}

const witsi_archetype* witsi_archetype_find(const witsi_base* base, wits_name name)
{
    const witsi_definition* definition = witsi_library_find(&base->library, WITS_SECTION_ARCHETYPES, name);
    return definition ? definition->compiled : NULL;
}

uint32_t witsi_behavior_index(const witsi_archetype* archetype, wits_name name)
{
    for (uint32_t i = 0; i < archetype->behavior_count; i++) {
        if (archetype->behaviors[i].options.name == name) {
            return i;
        }
    }
    return WITSI_NO_BEHAVIOR;
}
