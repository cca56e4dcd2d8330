// The start of a search: resolving its contexts, and generating an option's items.
#include "query/params.h"
#include "query/search.h"
#include "query/stock.h"

bool witsi_search_attach(witsi_search* search, witsi_query_run* run)
{
    search->run = run;
    search->query = run->definition->compiled;
    search->generated = false;
    search->worker = 0;
    search->capture.options = NULL;
    search->overflowed_at = 0;
    memset(search->hints, 0, sizeof search->hints);
    if (!WITSI_RESERVE(&witsi_search_base(search)->memory, search->bound, search->query->bound_size)) {
        return false;
    }
    witsi_params_apply(search->query, run->params.items, search->bound.items);
    return true;
}

static wits_vec3 facing_or_ahead(wits_vec3 direction)
{
    wits_vec3 facing = witsi_normalize(direction);
    return witsi_is_zero(facing) || !witsi_is_finite(facing) ? (wits_vec3){0, 0, 1} : facing;
}

static bool add_origin(witsi_search* search, wits_spot spot, uint32_t generator)
{
    witsi_origin* origin = WITSI_PUSH(&witsi_search_base(search)->memory, search->origins);
    if (origin) {
        *origin = (witsi_origin){.spot = spot, .generator = generator};
    }
    return origin != NULL;
}

static bool add_candidate(witsi_search* search, wits_vec3 position, uint32_t origin)
{
    witsi_candidate* item = WITSI_PUSH(&witsi_search_base(search)->memory, search->items);
    if (item) {
        *item = (witsi_candidate){.position = position, .origin = origin};
    }
    return item != NULL;
}

// Serves contexts and generators alike. A point that is not finite is skipped, but counts towards max_items.
bool wits_query_yield(const wits_query_call* call, const wits_spot* spot)
{
    witsi_query_frame* frame = call ? call->frame : NULL;
    if (!frame || !spot || frame->yields == WITSI_YIELDS_NOTHING) {
        return false;
    }
    witsi_search* search = frame->search;
    if (frame->room == 0) {
        frame->overflowed = true;
        return false;
    }
    frame->room--;
    if (!witsi_is_finite(spot->position)) {
        return true;
    }
    if (frame->yields == WITSI_YIELDS_POINTS) {
        return add_candidate(search, spot->position, search->origins.count - 1);
    }
    wits_spot whole = {spot->position, facing_or_ahead(spot->facing), spot->entity};
    if (frame->yields == WITSI_YIELDS_ENTITIES) {
        return add_origin(search, whole, frame->generator) &&
               add_candidate(search, spot->position, search->origins.count - 1);
    }
    wits_spot* added = WITSI_PUSH(&witsi_search_base(search)->memory, search->spots);
    if (added) {
        *added = whole;
    }
    return added != NULL;
}

// The fast path of the grid generators: one reservation for a whole row.
bool witsi_yield_row(const wits_query_call* call, wits_vec3 centre, int64_t k, float spacing)
{
    witsi_query_frame* frame = call->frame;
    witsi_search* search = frame->search;
    frame->overflowed = 2 * k + 1 > frame->room;
    uint32_t count = frame->overflowed ? frame->room : (uint32_t)(2 * k + 1);
    frame->room -= count;
    if (!WITSI_RESERVE(&witsi_search_base(search)->memory, search->items, (size_t)search->items.count + count)) {
        return false;
    }
    witsi_candidate item = {.position = centre, .origin = search->origins.count - 1};
    uint32_t total = search->items.count;
    for (uint32_t j = 0; j < count && witsi_is_finite(centre); j++) {
        item.position.z = centre.z + (float)(j - k) * spacing;
        search->items.items[total] = item;
        total += fabsf(item.position.z) <= FLT_MAX;
    }
    search->items.count = total;
    return !frame->overflowed;
}

// `item` is a context, or an option's generator.
static int32_t max_items_of(const witsi_search* search, const wits_item* item)
{
    const witsi_generator_options* own = item->type->sort == WITS_SORT_GENERATOR ? item->shared : NULL;
    return own && own->max_items > 0 ? own->max_items : witsi_search_base(search)->settings.max_items;
}

static witsi_query_frame yield_frame(witsi_search* search, const wits_item* item)
{
    return (witsi_query_frame){.search = search, .room = (uint32_t)max_items_of(search, item)};
}

static void warn_of_overflow(const witsi_query_frame* frame, const wits_item* item)
{
    witsi_base* base = witsi_search_base(frame->search);
    const witsi_query_run* run = frame->search->run;
    if (frame->overflowed) {
        witsi_warn(base, run->querier, "query \"%s\": %s %s max_items (%d)", witsi_text(base, run->name),
                   item->type->desc.name, frame->thins ? "was thinned out to fit" : "stopped at",
                   (int)max_items_of(frame->search, item));
    }
}

// Resolves each of the query's contexts once, when work on the run begins. Later slices see the same positions.
bool witsi_search_resolve(witsi_search* search)
{
    witsi_memory* memory = &witsi_search_base(search)->memory;
    const witsi_query* query = search->query;
    search->spots.count = search->contexts.count = 0;
    if (!WITSI_RESERVE(memory, search->contexts, query->context_count)) {
        return false;
    }
    for (uint32_t i = 0; i < query->context_count; i++) {
        const witsi_query_node* node = &query->contexts[i];
        const wits_context_callbacks* callbacks = node->item->type->callbacks;
        uint32_t first = search->spots.count;
        if (callbacks && callbacks->resolve) {
            witsi_query_frame frame = yield_frame(search, node->item);
            frame.yields = WITSI_YIELDS_SPOTS;
            wits_query_call call = witsi_query_call(&frame, node);
            callbacks->resolve(&call);
            warn_of_overflow(&frame, node->item);
        }
        search->contexts.items[search->contexts.count++] = (witsi_span){first, search->spots.count - first};
    }
    return !memory->failed && witsi_search_ground_contexts(search);
}

uint32_t witsi_search_empty_context(const witsi_search* search)
{
    for (uint32_t i = 0; i < search->option->need_count; i++) {
        if (witsi_context_size(search, search->option->needs[i]) == 0) {
            return search->option->needs[i];
        }
    }
    return WITSI_NO_CONTEXT;
}

// A generator of entities is called once with all the centres. A generator of points is called for each centre.
// When patterns are thinned, each gets an equal share of the room that is left for the `centres_left`.
static void run_generator(witsi_query_frame* frame, const witsi_generator* generator, uint64_t* centres_left)
{
    witsi_search* search = frame->search;
    wits_query_call call = witsi_query_call(frame, &generator->node);
    const wits_spot* around = witsi_context_spots(search, generator->around);
    uint32_t count = witsi_context_size(search, generator->around);
    if (generator->callbacks->yields_entities) {
        frame->yields = WITSI_YIELDS_ENTITIES;
        generator->callbacks->generate(&call, around, count);
        return;
    }
    frame->yields = WITSI_YIELDS_POINTS;
    for (uint32_t i = 0; i < count && !frame->overflowed; i++) {
        wits_spot centre = around[i];
        if (generator->direction.from != WITSI_NO_CONTEXT) {
            const wits_spot* from = witsi_context_spots(search, generator->direction.from);
            centre.facing = from->facing;
            if (generator->direction.to != WITSI_NO_CONTEXT) {
                wits_vec3 to = witsi_context_spots(search, generator->direction.to)->position;
                centre.facing = facing_or_ahead(witsi_sub(to, from->position));
            }
        }
        uint32_t set_aside = 0;
        if (frame->thins && *centres_left > 1) {
            set_aside = frame->room - (uint32_t)((frame->room + *centres_left - 1) / *centres_left);
            --*centres_left;
        }
        frame->room -= set_aside;
        if (add_origin(search, centre, frame->generator)) {
            generator->callbacks->generate(&call, &centre, 1);
        }
        frame->room += set_aside;
        frame->overflowed = frame->overflowed && !frame->thins;
    }
}

// Returns whether the items fitted in `max_items`.
static bool run_generators(witsi_query_frame* frame, uint64_t centres)
{
    witsi_search* search = frame->search;
    search->origins.count = search->items.count = 0;
    for (; frame->generator < search->option->generator_count && !frame->overflowed; frame->generator++) {
        run_generator(frame, &search->option->generators[frame->generator], &centres);
    }
    return !frame->overflowed;
}

// Patterns that do not fit are made again with their points further apart, since a cut would lose one whole side.
static void generate_items(witsi_search* search)
{
    const witsi_query_option* option = search->option;
    witsi_query_frame frame = yield_frame(search, option->root_generator);
    if (run_generators(&frame, 0)) {
        return;
    }
    witsi_query_frame again = yield_frame(search, option->root_generator);
    search->overflowed_at = again.room;
    uint64_t centres = 0;
    again.thins = true;
    for (uint32_t i = 0; i < option->generator_count; i++) {
        again.thins = again.thins && option->generators[i].is_pattern;
        centres += witsi_context_size(search, option->generators[i].around);
    }
    if (again.thins) {
        run_generators(&again, centres);
    }
    frame.thins = again.thins;
    warn_of_overflow(&frame, option->root_generator);
}

bool witsi_search_generate(witsi_search* search)
{
    witsi_memory* memory = &witsi_search_base(search)->memory;
    const witsi_query_option* option = &search->query->options[search->run->option];
    search->option = option;
    search->origins.count = search->items.count = 0;
    search->stage = search->cursor = search->lazy_count = 0;
    search->held = WITS_QUERY_NONE;
    search->overflowed_at = 0;
    if (witsi_search_empty_context(search) == WITSI_NO_CONTEXT) {
        generate_items(search);
    }
    witsi_search_ground_origins(search);
    if (search->run->holds && search->items.count > 0 && !witsi_search_find_held(search)) {
        return false;
    }
    search->spent += (int64_t)search->items.count * WITSI_COST_GENERATE;

    size_t cells = (size_t)search->items.count * option->test_count;
    if (memory->failed || !WITSI_RESERVE(memory, search->raw_values, cells)) {
        return false;
    }
    search->raw_values.count = (uint32_t)cells;
    if (cells > 0) {
        memset(search->raw_values.items, 0, cells * sizeof(float));
    }
    search->generated = witsi_search_plan(search);
    return search->generated;
}

void witsi_search_free(witsi_memory* memory, witsi_search* search)
{
    WITSI_FREE(memory, search->spots);
    WITSI_FREE(memory, search->grounded);
    WITSI_FREE(memory, search->contexts);
    WITSI_FREE(memory, search->origins);
    WITSI_FREE(memory, search->items);
    WITSI_FREE(memory, search->raw_values);
    WITSI_FREE(memory, search->bound);
    WITSI_FREE(memory, search->plan.stages);
    WITSI_FREE(memory, search->plan.scorers);
    WITSI_FREE(memory, search->other_claims);
    WITSI_FREE(memory, search->near);
    WITSI_FREE(memory, search->targets);
    WITSI_FREE(memory, search->scratch);
    WITSI_FREE(memory, search->tournament.keys);
    WITSI_FREE(memory, search->chosen);
    witsi_arena_free(memory, &search->capture.arena);
    witsi_release(memory, search, sizeof *search);
}
