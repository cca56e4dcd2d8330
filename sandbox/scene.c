// Reads a document's scene, and rehearses it.
#include "sandbox/box.h"

#include <stdlib.h>

typedef struct scene_options {
    double seconds, dt;
    const wits_element *entities, *animations, *timeline, *expect;
    const wits_element *level, *boxes, *navmesh, *areas, *links, *obstacles, *pieces;
} scene_options;

static const wits_option scene_rows[] = {
    {WITS_OPTION(scene_options, seconds, SECONDS), .initial = 10, .flags = WITS_OPTION_NOT_NEGATIVE, .unit = "s",
     .help = "How long a run lasts"},
    {WITS_OPTION(scene_options, dt, SECONDS), .initial = 1.0 / 60, .min = 0.00001, .max = 86400, .unit = "s",
     .help = "The length of a step"},
    {WITS_OPTION(scene_options, level, ELEMENT), .help = "A level file"},
    {WITS_OPTION(scene_options, boxes, ELEMENT), .help = "Solid geometry, with or without a level"},
    {WITS_OPTION(scene_options, navmesh, ELEMENT), .help = "How the navmesh is built"},
    {WITS_OPTION(scene_options, areas, ELEMENT), .help = "Ground of other types"},
    {WITS_OPTION(scene_options, links, ELEMENT), .help = "Jumps, ladders and teleporters"},
    {WITS_OPTION(scene_options, obstacles, ELEMENT), .help = "Doors and other shapes that can change"},
    {WITS_OPTION(scene_options, pieces, ELEMENT), .help = "Bridges and other geometry that can come and go"},
    {WITS_OPTION(scene_options, entities, ELEMENT), .help = "Who is there at the start"},
    {WITS_OPTION(scene_options, animations, ELEMENT), .help = "The seconds that each animation takes; 1 if left out"},
    {WITS_OPTION(scene_options, timeline, ELEMENT), .help = "Commands, each with the time `at` which it runs"},
    {WITS_OPTION(scene_options, expect, ELEMENT), .help = "What `wits test` checks"},
};

static const sandbox_table scene_table = SANDBOX_TABLE("scene", "What the sandbox runs", scene_rows);

const sandbox_table* sandbox_table_at(uint32_t index)
{
    const sandbox_table* own[] = {&scene_table, &entity_table, &route_table, &stop_table};
    if (index < WITS_COUNT(own)) {
        return own[index];
    }
    return index - WITS_COUNT(own) < STAGE_TABLE_COUNT ? stage_tables[index - WITS_COUNT(own)] : NULL;
}

// The last file that gives this option of a scene decides it, so scenes can include the level that they share.
static const wits_element* inherited(const wits_document* document, const char* option)
{
    const wits_element* found = NULL;
    for (const wits_element* root = wits_document_roots(document); root; root = root->next) {
        const wits_element* given = wits_element_find(wits_element_find(root, "scene"), option);
        found = given ? given : found;
    }
    return found;
}

static void read_options(reading* r, scene_options* options)
{
    const wits_element* last = NULL;
    for (const wits_element* root = wits_document_roots(r->document); root; root = root->next) {
        const wits_element* given = wits_element_find(root, "scene");
        last = is_given(given) ? given : last;
    }
    wits_options_defaults(scene_rows, WITS_COUNT(scene_rows), options);
    if (read_children(r, last, WITS_ELEMENT_MAP)) {
        read_table(r, last, &scene_table, options);
    }
}

void scene_read(scene* s, wits_world* world, bool has_definitions, bool skip_level)
{
    wits_document* document = s->document;
    reading r = {.world = world, .document = document, .stage = &s->stage, .rehearsal = &s->rehearsal};
    r.lacks_definitions = !has_definitions;
    s->stage.place = (wits_place){wits_document_source(document, 0), 1, 1};
    s->stage.geometry.level = wits_level_create();
    if (!s->stage.geometry.level || !reading_begin(&r)) {
        wits_document_error(document, s->stage.place, "out of memory");
        return;
    }
    scene_options options;
    read_options(&r, &options);
    s->dt = options.dt;
    s->seconds = options.seconds;
    stage_source source = {inherited(document, "level"), inherited(document, "boxes"), inherited(document, "navmesh"),
                           inherited(document, "areas"), inherited(document, "links"), inherited(document, "obstacles"),
                           inherited(document, "pieces")};
    stage_read(&s->stage, &r, &source, skip_level);
    s->entities = read_children(&r, options.entities, WITS_ELEMENT_LIST);
    spawn_entities(&r, s->entities, NULL);
    s->animations = inherited(document, "animations");
    read_animations(&r, s->animations);
    read_timeline(&r, s, options.timeline);
    read_expectations(&r, s, options.expect);
    reading_end(&r);
}

void scene_free(scene* s)
{
    free_expectations(s);
    free(s->timeline.items);
    stage_free(&s->stage);
    cast_free(&s->rehearsal);
    wits_document_destroy(s->document);
    *s = (scene){0};
}
