// M2: each example's definitions give a plain host the events that they give in a scene. The host makes its own world
// and entities with the library's defaults. It borrows only what any game has: a level, animations, and where its
// bodies are.
#include "guard/guard.h"
#include "wits/adapters/lua.h"
#include "wits/adapters/yaml.h"
#include "wits/effects.h"
#include "wits/movement.h"
#include "wits/senses.h"

#include <string.h>

#define MOST_ENTITIES 300

typedef struct clip {
    wits_token token;
    double ends_at;
} clip;

typedef struct game {
    rig* r;
    wits_reader* reader;
    wits_entity entities[MOST_ENTITIES];
    const wits_element* made_from[MOST_ENTITIES];
    const wits_element* animations;
    clip clips[MOST_ENTITIES];
    uint32_t entity_count, clip_count, compared;
} game;

static bool play_clip(void* user, wits_entity agent, wits_name name, bool looping, wits_token token)
{
    (void)agent;
    (void)looping;
    game* g = user;
    double seconds;
    assert_true(wits_element_number(wits_element_find(g->animations, wits_name_text(g->r->world, name)), &seconds));
    assert_true(g->clip_count < WITS_COUNT(g->clips));
    g->clips[g->clip_count++] = (clip){token, wits_now(g->r->world) + seconds};
    return true;
}

static void finish_clips(game* g, double by)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < g->clip_count; i++) {
        if (g->clips[i].ends_at <= by + 1e-4) {
            wits_finish_task(g->r->world, g->clips[i].token, WITS_SUCCESS);
        } else {
            g->clips[kept++] = g->clips[i];
        }
    }
    g->clip_count = kept;
}

static wits_entity entity_called(const game* g, const char* name)
{
    for (uint32_t i = 0; i < g->entity_count; i++) {
        if (properties(g->r, g->entities[i]).name == wits_name_of(name)) {
            return g->entities[i];
        }
    }
    return (wits_entity){0};
}

// The game gives only what the scene's entity does. Its size, its eyes and the rest come from its definition.
static void spawn_like(game* g, const wits_element* entity)
{
    wits_world* world = g->r->world;
    wits_entity_desc desc;
    wits_entity_defaults(&desc, sizeof desc);
    struct scene_options {
        const wits_element *agent, *route, *keys, *sources;
        float yaw;
        int32_t count;
        wits_vec3 spacing;
    } own = {.count = 1};
    const wits_option own_options[] = {
        {WITS_OPTION(struct scene_options, agent, ELEMENT)}, {WITS_OPTION(struct scene_options, route, ELEMENT)},
        {WITS_OPTION(struct scene_options, keys, ELEMENT)},  {WITS_OPTION(struct scene_options, sources, ELEMENT)},
        {WITS_OPTION(struct scene_options, yaw, FLOAT)},     {WITS_OPTION(struct scene_options, count, INT)},
        {WITS_OPTION(struct scene_options, spacing, VECTOR)}};
    const wits_type_desc* table = wits_type_find(world, WITS_SORT_TABLE, "entity");
    wits_form forms[] = {{own_options, WITS_COUNT(own_options), .values = &own},
                         {table->options, table->option_count, .values = &desc}};
    assert_true(wits_read_options(g->reader, entity, "entity", forms, 2));
    desc.forward = wits_yaw_direction(own.yaw);
    if (!desc.name && own.agent) {
        desc.name = named(g->r, own.agent->text);
    }
    wits_vec3 first = desc.position;
    for (int32_t i = 0; i < own.count; i++) {
        assert_true(g->entity_count < MOST_ENTITIES);
        g->made_from[g->entity_count] = entity;
        wits_entity* made = &g->entities[g->entity_count++];
        desc.position = (wits_vec3){first.x + (float)i * own.spacing.x, first.y, first.z + (float)i * own.spacing.z};
        if (own.agent) {
            assert_ok(g->r, wits_spawn(world, wits_name_of(own.agent->text), &desc, made));
        } else {
            desc.is_character = true;
            assert_ok(g->r, wits_entity_create(world, &desc, made));
        }
    }
}

static void give_keys_and_sources(game* g, wits_entity made, const wits_element* entity)
{
    wits_world* world = g->r->world;
    const wits_element *sources = wits_element_find(entity, "sources"), *keys = wits_element_find(entity, "keys");
    if (sources) {
        assert_ok(g->r, wits_register_source(world, made, wits_sense_find(world, sources->text)));
    }
    for (const wits_element* key = keys ? keys->first : NULL; key; key = key->next) {
        wits_vec3 point = properties(g->r, made).position;
        double number;
        wits_value value = wits_entity_value(entity_called(g, key->text));
        if (wits_element_number(key, &number)) {
            value = wits_float_value((float)number);
        } else if (strcmp(key->text, "here") == 0 || wits_element_vector(key, &point)) {
            value = wits_vector_value(point);
        }
        set_key(g->r, made, key->key, value);
    }
}

static void play_like(game* g, const wits_element* command)
{
    if (strcmp(command->key, "spawn") == 0) {
        spawn_like(g, command);
    } else if (strcmp(command->key, "report_noise") == 0) {
        wits_noise_report noise;
        wits_noise_report_defaults(&noise, sizeof noise);
        assert_true(wits_element_vector(wits_element_find(command, "position"), &noise.position));
        noise.tag = named(g->r, wits_element_find(command, "tag")->text);
        assert_ok(g->r, wits_report_noise(g->r->world, &noise));
    }
}

// Runs when the scene's world has taken a step and its bodies have not moved yet.
static void step_alongside(void* user, sandbox* box, const wits_event* expected, uint32_t expected_count)
{
    game* g = user;
    wits_world* world = g->r->world;
    finish_clips(g, wits_now(world) + sandbox_dt(box));
    for (uint32_t i = 0; sandbox_played(box, i); i++) {
        play_like(g, sandbox_played(box, i));
    }
    wits_transform bodies[WITS_COUNT(g->entities)];
    assert_ok(g->r, wits_get_transforms(sandbox_world(box), g->entities, bodies, g->entity_count));
    assert_ok(g->r, wits_set_transforms(world, g->entities, bodies, g->entity_count));
    assert_ok(g->r, wits_step(world, sandbox_dt(box)));

    uint32_t count;
    const wits_event* events = wits_events(world, &count);
    // The scene also has some of the events of its setting up, from before the game subscribed.
    for (; wits_step_count(world) == 1 && expected->id < events->id; expected++) {
        expected_count--;
    }
    for (uint32_t i = 0; i < count && i < expected_count; i++, g->compared++) {
        const wits_event *a = &events[i], *b = &expected[i];
        if (a->kind != b->kind || a->agent.id != b->agent.id || a->other.id != b->other.id || a->name != b->name ||
            a->code != b->code || a->flags != b->flags || a->number != b->number || a->position.y != b->position.y) {
            fail_msg("at %.2f s the game has %s %s, and the scene %s %s", wits_now(world),
                     wits_event_kind_name(a->kind), wits_name_text(world, a->name), wits_event_kind_name(b->kind),
                     wits_name_text(world, b->name));
        }
    }
    assert_int_equal(count, expected_count);
    for (const wits_steering* wish = wits_active_steering(world, &count); count > 0; wish++, count--) {
        if (wish->sets_look) {
            assert_ok(g->r, wits_entity_set_look(world, wish->agent, wish->desired_look));
        }
    }
}

static void run_alongside(const char* path, double seconds)
{
    play* scene = play_open((sandbox_desc){.path = path}, wits_plugin_register);
    wits_world_desc desc;
    wits_world_defaults(&desc, sizeof desc);
    game g = {.r = rig_create(&desc)};
    wits_world* world = g.r->world;
    wits_document* document = wits_document_create(NULL);
    assert_int_equal(wits_yaml_read_file(document, path), WITS_OK);
    assert_ok(g.r, wits_plugin_register(world));
    wits_lua_desc lua_desc;
    wits_lua_defaults(&lua_desc, sizeof lua_desc);
    wits_lua* lua;
    assert_ok(g.r, wits_lua_create(world, &lua_desc, &lua, NULL));
    assert_ok(g.r, wits_lua_load(lua, document));
    assert_ok(g.r,
              wits_set_effects(world, &(wits_effects){sizeof(wits_effects), .play_animation = play_clip, .user = &g}));
    assert_ok(g.r, wits_set_physics(world, wits_collider_physics(sandbox_collider(scene->box))));
    assert_ok(g.r, wits_set_navigation(world, wits_navmesh_navigation(sandbox_navmesh(scene->box))));

    g.reader = wits_reader_create(world, document, NULL, NULL);
    wits_events_subscribe(world, 0);
    for (const wits_element* root = wits_document_roots(document); root; root = root->next) {
        const wits_element* entities = wits_element_find(wits_element_find(root, "scene"), "entities");
        for (const wits_element* entity = entities ? entities->first : NULL; entity; entity = entity->next) {
            spawn_like(&g, entity);
        }
        const wits_element* animations = wits_element_find(wits_element_find(root, "scene"), "animations");
        g.animations = animations ? animations : g.animations;
    }
    for (uint32_t i = 0; i < g.entity_count; i++) {
        give_keys_and_sources(&g, g.entities[i], g.made_from[i]);
    }
    wits_events_subscribe(world, WITS_ALL_EVENTS);
    assert_int_equal(sandbox_add_sink(scene->box, WITS_ALL_EVENTS, step_alongside, &g), WITS_OK);
    play_until(scene, seconds);
    assert_true(g.compared > 100);
    wits_reader_destroy(g.reader);
    wits_document_destroy(document);
    rig_destroy(g.r);
    wits_lua_destroy(lua);
    play_close(scene);
}

static void each_example_gives_a_game_the_events_of_its_scene(void** state)
{
    (void)state;
    run_alongside(PROJECT_FOLDER "/examples/guard/castle.yaml", 16);
    run_alongside(PROJECT_FOLDER "/examples/heist/heist.yaml", 75);
    run_alongside(PROJECT_FOLDER "/examples/squad/squad.yaml", 30);
    run_alongside(PROJECT_FOLDER "/examples/boss/boss.yaml", 75);
    run_alongside(PROJECT_FOLDER "/examples/town/town.yaml", 90);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_example_gives_a_game_the_events_of_its_scene)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
