// The `agents` section: what a scene or a host spawns by name.
#include "base/hash.h"
#include "brain/delivery.h"
#include "world/loading.h"

typedef struct agent_options {
    wits_name brains[WITSI_BRAIN_CLASS_COUNT];
    wits_name schema;
    wits_bool auto_start;
    const wits_element *senses, *trackers, *mover, *inbox;
} agent_options;

#define BRAIN_OPTION(option_name, class_index, option_type)                                                            \
    .name = (option_name), .type = WITS_OPTION_##option_type,                                                          \
    .offset = offsetof(agent_options, brains) + (class_index) * sizeof(wits_name)

static const wits_option agent_option_list[] = {
    {BRAIN_OPTION("tree", WITSI_BRAIN_TREE, REFERENCE), .accepts = WITS_SECTION_TREES,
     .help = "The behavior tree that is its brain."},
    {BRAIN_OPTION("archetype", WITSI_BRAIN_UTILITY, REFERENCE), .accepts = WITS_SECTION_ARCHETYPES,
     .help = "The utility archetype that is its brain."},
    {BRAIN_OPTION("brain", WITSI_BRAIN_HOST, NAME), .help = "A brain that the host has registered."},
    {WITS_OPTION(agent_options, schema, REFERENCE), .accepts = WITS_SECTION_SCHEMAS,
     .help = "Its blackboard's schema, if not its brain's."},
    {WITS_OPTION(agent_options, auto_start, BOOL), .initial = 1, .help = "Its brain starts when it is spawned."},
    {WITS_OPTION(agent_options, senses, ELEMENT), .help = "Each sense's name, with its options."},
    {WITS_OPTION(agent_options, trackers, ELEMENT), .help = "What keeps its keys in step with what it perceives."},
    {WITS_OPTION(agent_options, mover, ELEMENT), .help = "How it moves. An agent with a brain has a default mover."},
    {WITS_OPTION(agent_options, inbox, ELEMENT), .help = "The keys that messages write."},
};

static const wits_type_desc agent_table = {.name = "agent",
                                           .help =
                                               "An agent's parts. It takes an entity's and a listener's options too.",
                                           WITS_OPTIONS(agent_options, agent_option_list)};

typedef struct compiled_agent {
    wits_entity_desc properties;
    uint64_t given_properties;
    const witsi_schema* schema; // Null for no blackboard.
    wits_name brain;
    uint32_t brain_class;
    bool auto_start;
    witsi_inbox inbox;
    const void* configs[WITSI_FEATURE_COUNT];
} compiled_agent;

wits_result witsi_agents_install(witsi_base* base)
{
    WITSI_TRY(witsi_types_add_table(base, &agent_table));
    return witsi_types_add_table(base, &witsi_inbox_table);
}

static wits_place agent_option_place(const wits_element* agent, const char* name)
{
    const wits_element* option = wits_element_find(agent, name);
    return option ? option->place : agent->key_place;
}

// Chooses the brain and the schema. False if the schema is unknown for a fault that has been reported.
static bool read_brain(wits_reader* reader, const wits_element* element, const agent_options* options,
                       compiled_agent* agent)
{
    const witsi_brains* brains = reader->base->world->state.brains;
    for (uint32_t i = 0; i < WITSI_BRAIN_CLASS_COUNT; i++) {
        if (options->brains[i] && agent->brain) {
            witsi_read_error(reader, agent_option_place(element, agent_option_list[i].name),
                             "an agent has one brain: a tree, an archetype or a host's brain");
        } else if (options->brains[i]) {
            agent->brain = options->brains[i];
            agent->brain_class = i;
        }
    }
    agent->schema = options->schema ? witsi_schema_find(reader->base, options->schema) : NULL;
    if (!agent->brain) {
        return agent->schema || !(wits_element_find(element, "schema") || wits_element_find(element, "tree") ||
                                  wits_element_find(element, "archetype"));
    }
    const char* name = witsi_text(reader->base, agent->brain);
    wits_place place = agent_option_place(element, agent_option_list[agent->brain_class].name);
    if (agent->brain_class == WITSI_BRAIN_HOST) {
        witsi_read_type(reader, name, place, WITS_SORT_BRAIN);
    }
    const void* compiled = witsi_brain_find(brains, agent->brain_class, agent->brain, &(uint64_t){0});
    if (!compiled) {
        return agent->schema != NULL;
    }
    const witsi_brain_class* type = brains->classes[agent->brain_class];
    const char* unfit_reason = type->unfit_reason ? type->unfit_reason(compiled) : NULL;
    if (unfit_reason) {
        witsi_read_error(reader, place, "\"%s\" cannot be a brain: %s", name, unfit_reason);
    }
    const witsi_schema* needed = type->schema(compiled);
    if (agent->schema && !witsi_schema_descends(agent->schema, needed)) {
        witsi_read_error(reader, agent_option_place(element, "schema"),
                         "\"%s\" needs the schema \"%s\" or a descendant of it", name,
                         witsi_text(reader->base, needed->name));
    }
    agent->schema = options->schema ? agent->schema : needed;
    return agent->schema != NULL;
}

static const void* compile_agent(wits_reader* reader, const witsi_definition* definition, void* context)
{
    (void)context;
    const wits_element* element = definition->element;
    const witsi_type* listener = witsi_types_find(&reader->base->types, WITS_SORT_TABLE, wits_name_of("listener"));
    compiled_agent* agent = wits_reader_allocate(reader, sizeof *agent);
    void* listener_values = wits_reader_allocate(reader, listener ? listener->desc.options_size : 0);
    if (!agent || !listener_values ||
        (element->kind != WITS_ELEMENT_NULL && !witsi_read_expect(reader, element, WITS_ELEMENT_MAP, "an agent"))) {
        return NULL;
    }
    agent_options options;
    wits_options_defaults(agent_option_list, WITS_COUNT(agent_option_list), &options);
    wits_entity_defaults(&agent->properties, sizeof agent->properties);
    wits_form forms[3] = {{agent_option_list, WITS_COUNT(agent_option_list), 0, &options, 0},
                          {witsi_entity_table.options, witsi_entity_table.option_count, 0, &agent->properties, 0}};
    if (listener) {
        memcpy(listener_values, listener->defaults, listener->desc.options_size);
        forms[2] = (wits_form){listener->desc.options, listener->desc.option_count, 0, listener_values, 0};
    }
    wits_read_options(reader, element, "agent", forms, 3);
    agent->given_properties = forms[1].given;
    agent->auto_start = options.auto_start != 0;
    if (witsi_is_zero(agent->properties.forward)) {
        witsi_read_error(reader, agent_option_place(element, "forward"), "forward must not be zero");
    }

    bool knows_keys = read_brain(reader, element, &options, agent);
    witsi_reader_use_schema(reader, agent->schema || !knows_keys ? agent->schema : witsi_empty_schema());
    reader->fingerprint = witsi_mix(reader->fingerprint, agent->schema ? agent->schema->name : 0);
    agent->inbox = witsi_inbox_read(reader, options.inbox);
    witsi_agent_source source = {options.senses,    options.trackers, options.mover,
                                 agent->brain != 0, agent->schema,    forms[2]};
    for (uint32_t i = 0; i < WITSI_FEATURE_COUNT; i++) {
        agent->configs[i] = witsi_features[i]->read_agent ? witsi_features[i]->read_agent(reader, &source) : NULL;
    }
    return agent;
}

void witsi_agents_compile(wits_reader* reader)
{
    witsi_compile_section(reader, WITS_SECTION_AGENTS, compile_agent, NULL);
}

wits_result witsi_agent_configure(wits_world* world, wits_entity entity, const witsi_definition* definition)
{
    const compiled_agent* agent = definition->compiled;
    uint32_t entity_index = witsi_entity_index(entity);
    *(witsi_spawn_origin*)witsi_record(world->state.spawn_origins, entity_index) =
        (witsi_spawn_origin){definition->name, definition->fingerprint, agent->brain};
    if (agent->schema && !witsi_board_at(world->state.blackboards, entity_index)->schema) {
        WITSI_TRY(witsi_board_create(world->state.blackboards, entity_index, agent->schema));
    }
    for (uint32_t i = 0; i < WITSI_FEATURE_COUNT; i++) {
        WITSI_TRY(agent->configs[i] && witsi_features[i]->configure
                      ? witsi_features[i]->configure(world, entity, agent->configs[i])
                      : WITS_OK);
    }
    WITSI_TRY(witsi_inbox_set(world->state.brains, entity_index, agent->inbox));
    bool needs_brain = agent->brain && !witsi_brain_at(world->state.brains, entity_index)->type;
    return needs_brain ? witsi_brain_assign(world->state.brains, entity_index, agent->brain_class, agent->brain,
                                            agent->auto_start)
                       : WITS_OK;
}

const witsi_definition* witsi_world_agent_of(const wits_world* world, uint32_t entity_index)
{
    const witsi_spawn_origin* origin = witsi_record(world->state.spawn_origins, entity_index);
    return origin->agent ? witsi_library_find(&world->base.library, WITS_SECTION_AGENTS, origin->agent) : NULL;
}

// The definition that the entity was spawned from, if that has changed since.
static const witsi_definition* changed_origin(const wits_world* world, uint32_t entity_index)
{
    const witsi_definition* definition = witsi_world_agent_of(world, entity_index);
    const witsi_spawn_origin* origin = witsi_record(world->state.spawn_origins, entity_index);
    return definition && definition->fingerprint != origin->fingerprint ? definition : NULL;
}

const witsi_schema* witsi_agent_schema_now(wits_world* world, uint32_t entity_index, const witsi_schema* saved)
{
    const witsi_definition* definition = changed_origin(world, entity_index);
    const witsi_schema* schema = definition ? ((const compiled_agent*)definition->compiled)->schema : NULL;
    return schema ? schema : saved;
}

// An agent whose dropped brain has been replaced at once has only been restarted.
static void note_new_brain(witsi_base* base, const witsi_brain* brain, uint32_t* cursor, uint32_t count)
{
    for (; *cursor < count; ++*cursor) {
        wits_change* change = &base->changes.items[*cursor];
        bool is_of_brain = change->kind == WITS_CHANGE_BRAIN_DROPPED || change->kind == WITS_CHANGE_BRAIN_RESTARTED;
        if (is_of_brain && change->agent.id == brain->body->id.id) {
            *change = (wits_change){.kind = WITS_CHANGE_BRAIN_RESTARTED, .agent = change->agent, .name = brain->name};
            return;
        }
        if (is_of_brain && change->agent.id > brain->body->id.id) {
            break;
        }
    }
    witsi_note_change(base, WITS_CHANGE_BRAIN_RESTARTED, brain->body->id, brain->name);
}

void witsi_agents_follow_definitions(wits_world* world)
{
    witsi_base* base = &world->base;
    const witsi_entities* entities = world->state.entities;
    uint32_t cursor = 0, change_count = base->changes.count;
    WITSI_EACH (entities, entities->everyone, entity_index) {
        const witsi_definition* definition =
            witsi_body_at(entities, entity_index)->alive ? changed_origin(world, entity_index) : NULL;
        if (!definition) {
            continue;
        }
        // A brain that the host chose in place of the definition's stays.
        witsi_brain* brain = witsi_brain_at(world->state.brains, entity_index);
        wits_name had = brain->name;
        if (had && had == ((const witsi_spawn_origin*)witsi_record(world->state.spawn_origins, entity_index))->brain &&
            had != ((const compiled_agent*)definition->compiled)->brain) {
            witsi_brain_stop(brain, 0);
            witsi_brain_install(brain, 0, 0, NULL);
        }
        wits_entity entity = witsi_body_at(entities, entity_index)->id;
        if (witsi_agent_configure(world, entity, definition) != WITS_OK) {
            witsi_warn(base, entity, "%s cannot follow its changed definition: %s",
                       witsi_entity_label(entities, entity).text, base->error);
        }
        if (brain->name && brain->name != had) {
            note_new_brain(base, brain, &cursor, change_count);
        } else if (had && !brain->name) {
            witsi_note_change(base, WITS_CHANGE_BRAIN_DROPPED, entity, had);
        }
    }
}

static wits_result find_agent(wits_world* world, wits_name name, const witsi_definition** definition)
{
    *definition = witsi_library_find(&world->base.library, WITS_SECTION_AGENTS, name);
    if (!*definition || !(*definition)->compiled) {
        return witsi_fail(&world->base, WITS_ERROR_NOT_FOUND, "there is no agent \"%s\"",
                          witsi_text(&world->base, name));
    }
    return WITS_OK;
}

wits_result wits_agent_properties(wits_world* world, wits_name name, wits_entity_desc* desc)
{
    const witsi_definition* definition;
    wits_entity_desc local;
    WITSI_TRY(find_agent(world, name, &definition));
    wits_entity_defaults(&local, sizeof local);
    WITSI_TRY(witsi_desc_read(&world->base, "entity", desc, &local, sizeof local));
    const compiled_agent* agent = definition->compiled;
    witsi_options_copy(&witsi_entity_table, agent->given_properties, &agent->properties, &local);
    witsi_desc_write(desc, desc->struct_size, &local, sizeof local);
    return WITS_OK;
}

wits_name wits_agent_schema(const wits_world* world, wits_name name)
{
    const witsi_definition* definition = witsi_library_find(&world->base.library, WITS_SECTION_AGENTS, name);
    const compiled_agent* agent = definition ? definition->compiled : NULL;
    return agent && agent->schema ? agent->schema->name : 0;
}

wits_result wits_spawn(wits_world* world, wits_name name, const wits_entity_desc* desc, wits_entity* entity)
{
    const witsi_definition* definition;
    WITSI_TRY(find_agent(world, name, &definition));
    return witsi_world_spawn(world, definition,
                             desc ? desc : &((const compiled_agent*)definition->compiled)->properties, entity);
}
