// An agent's `slots`: reading them, and giving a running entity what the file has changed.
#include "base/hash.h"
#include "slots/slots.h"

// A slot as a file writes it.
typedef struct slot_form {
    wits_slot_desc desc;
    const wits_element* queue;
} slot_form;

#define SLOT_OPTION(field, type) WITS_OPTION(wits_slot_desc, field, type)
// clang-format off
#define SLOT_ROWS                                                                                                      \
    {SLOT_OPTION(name, NAME), .flags = WITS_OPTION_REQUIRED, .help = "What nodes ask for. Several may share one."},    \
    {SLOT_OPTION(offset, VECTOR), .unit = "m", .help = "Where its user stands. The owner's forward is +Z."},           \
    {SLOT_OPTION(yaw, FLOAT), .unit = "deg", .help = "The way that its user faces, from the owner's forward."},        \
    {SLOT_OPTION(count, INT), .initial = 1, .max = 1000000, .help = "How many agents hold it at once."},               \
    {SLOT_OPTION(tree, REFERENCE), .accepts = WITS_SECTION_TREES, .help = "What `use_slot` runs there."}
#define QUEUE_ROWS                                                                                                     \
    {SLOT_OPTION(spacing, FLOAT), .initial = 1, .min = 0.1, .max = 100, .unit = "m",                                   \
     .help = "How far apart those in it stand."},                                                                      \
    {SLOT_OPTION(max_length, INT), .flags = WITS_OPTION_NOT_NEGATIVE, .help = "The most that queue. Zero is no limit."}
// clang-format on

static const wits_option slot_form_options[] = {
    SLOT_ROWS, {WITS_OPTION(slot_form, queue, ELEMENT), .help = "While it is held, `use_slot` lines up behind it."}};
static const wits_option queue_options[] = {QUEUE_ROWS};
static const wits_option slot_desc_options[] = {SLOT_ROWS, {SLOT_OPTION(queue, BOOL)}, QUEUE_ROWS};

static const wits_type_desc slot_form_table = {.name = "slot",
                                               .help = "A place or a right that an entity offers to agents.",
                                               WITS_OPTIONS(slot_form, slot_form_options)};
static const wits_type_desc queue_table = {
    .name = "queue", .help = "The line that forms behind a slot.", WITS_OPTIONS(wits_slot_desc, queue_options)};
const wits_type_desc witsi_slot_desc_table = {.name = "slot", WITS_OPTIONS(wits_slot_desc, slot_desc_options)};

wits_result witsi_slots_install(wits_world* world)
{
    static const char* const words[] = {WITSI_SLOT_MESSAGE, "released", "slot_removed", "owner_removed"};
    for (uint32_t i = 0; i < WITS_COUNT(words); i++) {
        witsi_intern(&world->base, words[i]);
    }
    WITSI_TRY(witsi_types_add_table(&world->base, &slot_form_table));
    return witsi_types_add_table(&world->base, &queue_table);
}

static bool read_slot(wits_reader* reader, const wits_element* element, wits_slot_desc* desc)
{
    slot_form form = {0};
    wits_slot_defaults(&form.desc, sizeof form.desc);
    bool sound = witsi_read_table(reader, element, &slot_form_table, &form, NULL);
    bool has_queue = form.queue != NULL;
    if (has_queue && form.queue->kind != WITS_ELEMENT_NULL && !wits_element_bool(form.queue, &has_queue)) {
        sound = witsi_read_table(reader, form.queue, &queue_table, &form.desc, NULL) && sound;
    }
    *desc = form.desc;
    desc->struct_size = sizeof *desc;
    desc->queue = has_queue;
    return sound;
}

const wits_slot_desc* wits_read_slots(wits_reader* reader, const wits_element* list, uint32_t* count)
{
    *count = 0;
    if (!witsi_read_expect(reader, list, WITS_ELEMENT_LIST, "slots") || list->count == 0) {
        return NULL;
    }
    if (list->count > WITS_MAX_SLOTS) {
        witsi_read_error(reader, list->place, "an entity has at most %d slots, not %u", WITS_MAX_SLOTS, list->count);
        return NULL;
    }
    wits_slot_desc* descs = wits_reader_allocate(reader, list->count * sizeof *descs);
    bool sound = descs != NULL;
    uint32_t read = 0;
    for (const wits_element* element = list->first; descs && element; element = element->next) {
        sound = read_slot(reader, element, &descs[read++]) && sound;
    }
    *count = sound ? read : 0;
    return sound ? descs : NULL;
}

typedef struct slots_config {
    const wits_slot_desc* descs;
    uint32_t count;
} slots_config;

// From one version of a file to the next, a slot is known by its name and by how many of that name come before it.
static uint64_t scope_of_slot(const slots_config* config, uint32_t index)
{
    uint64_t earlier = 0;
    for (uint32_t i = 0; i < index; i++) {
        earlier += config->descs[i].name == config->descs[index].name;
    }
    return witsi_authored_key(wits_name_of("slots"), witsi_mix(config->descs[index].name, earlier));
}

const void* witsi_slots_read_agent(wits_reader* reader, const witsi_agent_source* source)
{
    slots_config config;
    config.descs = wits_read_slots(reader, source->slots, &config.count);
    for (uint32_t i = 0; i < config.count; i++) {
        witsi_memory* memory = &reader->base->memory;
        uint64_t scope = scope_of_slot(&config, i);
        witsi_authored_put(memory, reader->authored, scope, 0);
        witsi_authored_put_options(memory, reader->authored, scope, &witsi_slot_desc_table, &config.descs[i],
                                   witsi_options_not_default(&witsi_slot_desc_table, &config.descs[i]));
    }
    return config.count > 0 ? witsi_reader_keep(reader, &config, sizeof config) : NULL;
}

static uint32_t slot_of_scope(const witsi_slot_record* owner, uint64_t scope)
{
    for (uint32_t i = 0; owner && i < owner->slots.count; i++) {
        if (owner->slots.items[i].authored == scope) {
            return i;
        }
    }
    return WITS_NO_SLOT;
}

// The game may have removed any of the file's slots, changed their options, or added others.
wits_result witsi_slots_configure(wits_world* world, wits_entity agent, const void* given, const witsi_edit* edit)
{
    witsi_slots* slots = world->state.slots;
    const slots_config* config = given;
    uint32_t entity_index = witsi_entity_index(agent);
    witsi_slot_record* owner = witsi_slot_record_at(slots, entity_index);
    bool has_changed = false;
    for (uint32_t i = owner && edit ? owner->slots.count : 0; i-- > 0;) {
        uint64_t scope = owner->slots.items[i].authored;
        if (scope != 0 && !witsi_authored_find(edit->after, scope)) {
            witsi_slot_erase(slots, owner, i);
            has_changed = true;
        }
    }
    for (uint32_t i = 0; config && i < config->count; i++) {
        uint64_t scope = scope_of_slot(config, i);
        uint32_t index = slot_of_scope(owner, scope);
        uint64_t changed = edit ? witsi_edit_changed_options(edit, scope, &witsi_slot_desc_table) : 0;
        if (index == WITS_NO_SLOT && (!edit || !witsi_authored_find(edit->before, scope))) {
            WITSI_TRY(witsi_slot_append(slots, entity_index, &config->descs[i], scope));
            has_changed = true;
        } else if (index != WITS_NO_SLOT && changed != 0) {
            wits_slot_desc desc = owner->slots.items[index].desc;
            witsi_options_copy(&witsi_slot_desc_table, changed, &config->descs[i], &desc);
            witsi_slot_change(slots, owner, index, &desc);
            has_changed = true;
        }
    }
    if (edit && has_changed) {
        witsi_note_change(slots->base, WITS_CHANGE_OPTION_CHANGED, agent, witsi_intern(slots->base, "slots"));
    }
    return WITS_OK;
}

// Offers the name of each slot that an agent or an entity is given at or under the element, until one is the wanted
// one.
static bool gives_slot(const wits_element* element, witsi_suggestion* suggestion, uint32_t depth)
{
    const wits_element* list = wits_element_find(element, "slots");
    for (const wits_element* slot = list ? list->first : NULL; slot; slot = slot->next) {
        const wits_element* name = slot->kind == WITS_ELEMENT_MAP ? wits_element_find(slot, "name") : slot;
        if (name && name->kind == WITS_ELEMENT_SCALAR) {
            if (strcmp(name->text, suggestion->wrong) == 0) {
                return true;
            }
            witsi_suggestion_offer(suggestion, name->text);
        }
    }
    for (const wits_element* child = element && depth > 0 ? element->first : NULL; child; child = child->next) {
        if (gives_slot(child, suggestion, depth - 1)) {
            return true;
        }
    }
    return false;
}

void witsi_read_slot_name(wits_reader* reader, wits_name name, wits_place place)
{
    witsi_suggestion suggestion = {.wrong = witsi_text(reader->base, name)};
    const witsi_definition_list* agents = &reader->base->library.sections[WITS_SECTION_AGENTS];
    bool is_given = name == 0;
    for (uint32_t i = 0; i < agents->count && !is_given; i++) {
        is_given = gives_slot(agents->items[i]->element, &suggestion, 0);
    }
    // A scene gives slots to its entities, and to those that its timeline spawns or sets.
    for (const wits_element* root = wits_document_roots(reader->document); root && !is_given; root = root->next) {
        is_given = gives_slot(wits_element_find(root, "scene"), &suggestion, 4);
    }
    if (!is_given) {
        char text[384];
        witsi_suggestion_describe(&suggestion, "slot", text, sizeof text);
        witsi_read_warning(reader, place, "%s (no agent has it, so only the game can give one)", text);
    }
}
