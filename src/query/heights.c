// The heights of a trace whose file gives none: from the eyes of one end to the middle of the other, as sight goes
// (Q38).
//
// Only an end that stands on the ground is raised. A sensed position, for one, is already at the height of a body.
#include "query/search.h"
#include "query/stock.h"

// A position is in the air when there is ground between these distances below it, and none nearer.
#define AIRBORNE_FROM 0.5f
#define AIRBORNE_TO 10.0f

static bool is_airborne(const witsi_search* search, const wits_spot* spot)
{
    const witsi_base* base = witsi_search_base(search);
    const witsi_body* body = witsi_body_of(search->entities, spot->entity);
    if (body && witsi_is_zero(witsi_sub(body->position, spot->position))) {
        return false;
    }
    if (base->navigation.project) {
        wits_hit ground;
        witsi_ground_find(search, WITSI_ON_NAVIGATION, AIRBORNE_FROM, AIRBORNE_TO, &spot->position, 1, &ground);
        return ground.hit && spot->position.y - ground.position.y > AIRBORNE_FROM;
    }
    wits_ray rays[2] = {{.from = witsi_raise(spot->position, 0.1f),
                         .to = witsi_raise(spot->position, -AIRBORNE_FROM),
                         .ignore = {search->run->querier, spot->entity}}};
    rays[1] = rays[0];
    rays[1].to = witsi_raise(spot->position, -AIRBORNE_TO);
    uint8_t blocked[2] = {0};
    if (base->physics.occluded) {
        base->physics.occluded(base->physics.user, search->worker, rays, 2, blocked);
    }
    return !blocked[0] && blocked[1];
}

static const witsi_shape_options* trace_options_of(const witsi_test* test)
{
    return test->kind == WITSI_TEST_TRACE ? test->node.item->options : NULL;
}

static bool lacks_context_height(const witsi_query* query, uint32_t context)
{
    for (const witsi_query_option* option = query->options; option < query->options + query->option_count; option++) {
        for (uint32_t i = 0; i < option->test_count; i++) {
            const witsi_shape_options* trace = trace_options_of(&option->tests[i]);
            if (trace && !trace->has_context_height && option->tests[i].context == context) {
                return true;
            }
        }
    }
    return false;
}

bool witsi_search_clear_grounded(witsi_search* search)
{
    if (!WITSI_RESERVE(&witsi_search_base(search)->memory, search->grounded, search->spots.count)) {
        return false;
    }
    for (search->grounded.count = 0; search->grounded.count < search->spots.count; search->grounded.count++) {
        search->grounded.items[search->grounded.count] = false;
    }
    return true;
}

bool witsi_search_ground_contexts(witsi_search* search)
{
    if (!witsi_search_clear_grounded(search)) {
        return false;
    }
    for (uint32_t context = 0; context < search->contexts.count; context++) {
        witsi_span span = search->contexts.items[context];
        uint32_t count = lacks_context_height(search->query, context) ? span.count : 0;
        for (uint32_t i = span.first; i < span.first + count; i++) {
            search->grounded.items[i] = !is_airborne(search, &search->spots.items[i]);
        }
    }
    return true;
}

void witsi_search_ground_origins(witsi_search* search)
{
    const witsi_query_option* option = search->option;
    const witsi_ground_options* moved = NULL; // By a `project` test.
    bool is_wanted = false;
    for (uint32_t i = 0; i < option->test_count; i++) {
        const witsi_shape_options* trace = trace_options_of(&option->tests[i]);
        is_wanted = is_wanted || (trace && !trace->has_item_height);
        if (!is_wanted && option->tests[i].kind == WITSI_TEST_PROJECT) {
            moved = witsi_query_node_options(search, &option->tests[i].node);
        }
    }
    for (uint32_t i = 0; is_wanted && i < search->origins.count; i++) {
        witsi_origin* origin = &search->origins.items[i];
        const witsi_generator* generator = &option->generators[origin->generator];
        const witsi_generator_options* shared = witsi_query_node_shared(search, &generator->node);
        const witsi_ground_options* ground = moved ? moved : &shared->ground;
        bool are_points = !generator->callbacks->yields_entities;
        if (are_points && ground->vertical_offset != 0) {
            continue;
        }
        origin->grounded =
            (are_points && witsi_ground_surface(witsi_search_base(search), ground) != WITSI_ON_NOTHING) ||
            !is_airborne(search, &origin->spot);
    }
}

// A point, or an entity with no size, is taken to be as tall as the querier.
static float height_of_end(const witsi_search* search, wits_entity entity, bool looks)
{
    const witsi_body* body = witsi_body_of(search->entities, entity);
    if (!body || (body->height == 0 && body->eye_height == 0)) {
        body = witsi_body_of(search->entities, search->run->querier);
    }
    if (!body) {
        return 0;
    }
    float middle = (body->height > 0 ? body->height : body->eye_height) / 2;
    return looks && body->eye_height != 0 ? body->eye_height : middle;
}

void witsi_trace_heights(const wits_query_call* call, uint32_t index, const wits_spot* item, const wits_spot* context,
                         float heights[2])
{
    const witsi_query_frame* frame = call->frame;
    const witsi_search* search = frame->search;
    const witsi_test* test = frame->test;
    const witsi_shape_options* options = call->options;
    const witsi_test_options* shared = witsi_query_node_shared(search, &test->node);
    // A test that wants the way blocked seeks cover from the context, so it is the context that looks.
    bool seeks_cover = !shared->expect != (!test->filters && shared->weight < 0);
    bool context_looks = seeks_cover || context->entity.id == call->querier.id;
    heights[0] = options->item_height;
    heights[1] = options->context_height;
    if (!options->has_item_height && witsi_origin_of(search, frame->items[index])->grounded) {
        heights[0] = height_of_end(search, item->entity, !context_looks);
    }
    if (!options->has_context_height && test->context < WITSI_CONTEXT_ITEM &&
        search->grounded.items[search->contexts.items[test->context].first + frame->ordinals[index]]) {
        heights[1] = height_of_end(search, context->entity, context_looks);
    }
}
