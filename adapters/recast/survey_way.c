// Says why two places are not connected.
//
// Dijkstra's search spreads from the goal over every span, walkable or not, until it meets ground that the start can
// reach. A step that a walker cannot take costs more the further it is from possible, so the cheapest way leads through
// the door that is a little too narrow, and not through the wall beside it.
#include "survey.h"

// Costs are in metres of walking. These are for a barrier, and for each metre of ground that cannot be walked on.
#define OBSTACLE_COST 20.0f
#define ERODED_COST 150.0f
#define STEEP_COST 60.0f
#define LOW_COST 60.0f
#define STEP_COST 100.0f
#define WALL_COST 1000.0f

typedef struct way_node {
    uint32_t slot, span; // A span of one of the survey's fields.
} way_node;

typedef struct node_state {
    float cost; // Zero until it is reached.
    way_node parent;
} node_state;

typedef struct open_node {
    float cost;
    way_node node;
} open_node;

typedef struct way_search {
    wits_survey* survey;
    wits_vec3 from;
    node_state* states[WITSI_SURVEY_TILES];
    WITSI_LIST(open_node) open; // A binary heap.
} way_search;

static const witsi_span* span_of(const way_search* search, way_node node)
{
    return &search->survey->fields[node.slot].spans.items[node.span];
}

static witsi_vec2 centre_of(const witsi_span* span)
{
    return (witsi_vec2){(float)span->x + 0.5f, (float)span->z + 0.5f};
}

static witsi_survey_column column_of(const way_search* search, way_node node)
{
    const witsi_heightfield* field = &search->survey->fields[node.slot];
    const witsi_span* span = span_of(search, node);
    return (witsi_survey_column){field, span->x, span->z, witsi_column_at(field, span->x, span->z)};
}

static void reach_node(way_search* search, way_node node, way_node parent, float cost)
{
    node_state** states = &search->states[node.slot];
    *states = *states ? *states : witsi_calloc(search->survey->fields[node.slot].spans.count, sizeof **states);
    if (!*states || !WITSI_LIST_RESERVE(search->open, 1)) {
        search->survey->failed = true;
    } else if ((*states)[node.span].cost == 0 || cost < (*states)[node.span].cost) {
        (*states)[node.span] = (node_state){cost, parent};
        uint32_t at = search->open.count++;
        for (; at > 0 && search->open.items[(at - 1) / 2].cost > cost; at = (at - 1) / 2) {
            search->open.items[at] = search->open.items[(at - 1) / 2];
        }
        search->open.items[at] = (open_node){cost, node};
    }
}

static open_node take_cheapest(way_search* search)
{
    open_node *heap = search->open.items, cheapest = heap[0], last = heap[--search->open.count];
    uint32_t at = 0;
    for (uint32_t child = 1; child < search->open.count; at = child, child = 2 * at + 1) {
        child += child + 1 < search->open.count && heap[child + 1].cost < heap[child].cost;
        if (heap[child].cost >= last.cost) {
            break;
        }
        heap[at] = heap[child];
    }
    heap[at] = last;
    return cheapest;
}

// The distance between the span's nearest obstacle and the nearest on its other side, in metres.
static float width_at(const witsi_heightfield* field, uint32_t index)
{
    const witsi_span* span = &field->spans.items[index];
    witsi_vec2 centre = centre_of(span), near = centre, far = centre;
    if (span->obstacle == WITSI_NONE) {
        return 0;
    }
    witsi_obstacle_nearest(&field->obstacles.items[span->obstacle], centre, &near);
    float least = FLT_MAX;
    for (uint32_t i = 0; i < 8; i++) {
        uint32_t next = i < 4 ? span->next[i] : witsi_span_next(field, span->next[i - 4], i);
        if (next != WITSI_NONE && field->spans.items[next].obstacle != WITSI_NONE) {
            float squared =
                witsi_obstacle_nearest(&field->obstacles.items[field->spans.items[next].obstacle], near, &far);
            bool opposite = (far.x - centre.x) * (near.x - centre.x) + (far.z - centre.z) * (near.z - centre.z) < 0;
            least = opposite ? witsi_minf(least, squared) : least;
        }
    }
    return sqrtf(least < FLT_MAX ? least : 4 * span->clearance) * field->config->cell;
}

// Judges the step between the spans of two neighbouring columns, and sets its cost.
static wits_finding judge_step(const way_search* search, way_node from, way_node to, float* cost)
{
    const witsi_heightfield* field = &search->survey->fields[to.slot];
    const witsi_tile_config* config = field->config;
    const witsi_span *a = span_of(search, from), *b = span_of(search, to);
    float rise = fabsf(a->y - b->y), cell = config->cell;
    if (witsi_can_step(config, a, b, config->climb)) {
        wits_finding finding = witsi_judge_span(search->survey, field, to.span, centre_of(b));
        *cost = cell * (finding.verdict == WITS_GROUND_OBSTACLE ? OBSTACLE_COST : 1);
        if (b->state == WITSI_SPAN_ERODED) {
            *cost = cell * (2 + ERODED_COST * witsi_maxf(1 - sqrtf(b->clearance) * cell / (config->radius + cell), 0));
            finding =
                (wits_finding){WITS_GROUND_TOO_NARROW, finding.position, width_at(field, to.span), 2 * config->radius};
        }
        return finding;
    }
    // What the higher span's column holds at the lower's level tells a wall from a low ceiling or a slope.
    way_node upper = a->y > b->y ? from : to;
    float level = witsi_minf(a->y, b->y), reach = b->state > WITSI_SPAN_ERODED ? 6 * cell : config->climb;
    wits_finding finding =
        witsi_judge_column(search->survey, column_of(search, upper), centre_of(span_of(search, upper)),
                           level - config->climb, level + witsi_maxf(reach, config->climb));
    if (finding.verdict == WITS_GROUND_TOO_STEEP || finding.verdict == WITS_GROUND_FACES_DOWN) {
        *cost = cell * STEEP_COST + rise;
    } else if (finding.verdict == WITS_GROUND_TOO_LOW && finding.measure > config->climb) {
        *cost = LOW_COST * (2 - finding.measure / config->height);
    } else if (rise <= config->climb && witsi_minf(a->ceiling, b->ceiling) - level - rise < config->height) {
        *cost = LOW_COST;
        finding = (wits_finding){WITS_GROUND_TOO_LOW, finding.position,
                                 witsi_minf(a->ceiling, b->ceiling) - level - rise, config->height};
    } else if (rise <= config->climb && b->state <= WITSI_SPAN_ERODED) {
        *cost = cell; // It comes off ground that was already judged.
        finding.verdict = WITS_GROUND_WALKABLE;
    } else if (rise > config->climb && span_of(search, upper)->state <= WITSI_SPAN_ERODED &&
               span_of(search, upper)->y < witsi_minf(a->ceiling, b->ceiling)) {
        *cost = STEP_COST * (1 + rise);
        finding = (wits_finding){WITS_GROUND_STEP_TOO_HIGH, finding.position, rise, config->climb};
    } else {
        *cost = WALL_COST;
        finding = (wits_finding){.verdict = WITS_GROUND_SOLID, .position = finding.position};
    }
    finding.position.y = level;
    return finding;
}

static void expand(way_search* search, open_node current)
{
    wits_survey* survey = search->survey;
    const witsi_heightfield* field = &survey->fields[current.node.slot];
    const witsi_span* span = span_of(search, current.node);
    for (uint32_t direction = 0; direction < 4; direction++) {
        witsi_survey_column next = witsi_survey_column_at(survey, field->origin_x + span->x + witsi_step_x(direction),
                                                          field->origin_z + span->z + witsi_step_z(direction), false);
        if (!next.field) {
            continue;
        }
        for (uint32_t i = next.field->first_span[next.index]; i < next.field->first_span[next.index + 1]; i++) {
            way_node node = {(uint32_t)(next.field - survey->fields), i};
            const node_state* states = search->states[node.slot];
            if (!states || states[i].cost == 0 || states[i].cost > current.cost + field->config->cell) {
                float cost;
                judge_step(search, current.node, node, &cost);
                reach_node(search, node, current.node, current.cost + cost);
            }
        }
    }
}

static bool is_reached_from_start(const way_search* search, wits_vec3 point)
{
    const wits_navigation* navigation = search->survey->navigation;
    uint8_t reached;
    navigation->reachable(navigation->user, 0,
                          &(wits_trip){.walker = search->survey->walker, .from = search->from, .to = point}, 1,
                          &reached);
    return reached;
}

static bool ends_search(const way_search* search, way_node node)
{
    const witsi_span* span = span_of(search, node);
    if (span->state != WITSI_SPAN_KEPT) {
        return false;
    }
    wits_finding finding =
        witsi_judge_span(search->survey, &search->survey->fields[node.slot], node.span, centre_of(span));
    return finding.verdict == WITS_GROUND_WALKABLE && is_reached_from_start(search, finding.position);
}

// Whether the way comes straight down again from the top of a step, with no ground to stand on between.
static bool is_wall_top(const way_search* search, way_node top)
{
    for (way_node next; span_of(search, top)->state != WITSI_SPAN_KEPT; top = next) {
        next = search->states[top.slot][top.span].parent;
        if (next.slot == WITSI_NONE) {
            break;
        }
        if (span_of(search, top)->y - span_of(search, next)->y > search->survey->fields->config->climb) {
            return true;
        }
    }
    return false;
}

// Follows the way from its start's end to the next walkable ground. Every barrier has a narrow rim, so the narrowest
// place is the answer only if there is nothing else.
static wits_finding first_barrier(const way_search* search, way_node node)
{
    wits_finding narrowest = {.verdict = WITS_GROUND_MISSING};
    float most = 0;
    for (way_node parent; (parent = search->states[node.slot][node.span].parent).slot != WITSI_NONE; node = parent) {
        float cost;
        wits_finding finding = judge_step(search, node, parent, &cost);
        if (finding.verdict == WITS_GROUND_STEP_TOO_HIGH && finding.measure > search->survey->walker.height &&
            is_wall_top(search, parent)) {
            return (wits_finding){.verdict = WITS_GROUND_SOLID, .position = finding.position};
        }
        if (finding.verdict == WITS_GROUND_TOO_NARROW) {
            narrowest = cost > most ? finding : narrowest;
            most = witsi_maxf(most, cost);
        } else if (finding.verdict != WITS_GROUND_WALKABLE && finding.verdict != WITS_GROUND_TOO_SMALL) {
            return finding;
        } else if (most > 0 && narrowest.measure < narrowest.limit + 2 * search->survey->fields->config->cell &&
                   finding.verdict == WITS_GROUND_WALKABLE && span_of(search, parent)->state == WITSI_SPAN_KEPT) {
            break;
        }
    }
    return narrowest;
}

static void begin_at(way_search* search, wits_vec3 to)
{
    double cell = search->survey->builder.grids->config.cell;
    witsi_survey_column column = witsi_survey_column_at(search->survey, to.x / cell, to.z / cell, false);
    uint32_t best = WITSI_NONE;
    if (!column.field) {
        return;
    }
    const witsi_span* spans = column.field->spans.items;
    for (uint32_t i = column.field->first_span[column.index]; i < column.field->first_span[column.index + 1]; i++) {
        best = best == WITSI_NONE || fabsf(spans[i].y - to.y) < fabsf(spans[best].y - to.y) ? i : best;
    }
    if (best != WITSI_NONE) {
        reach_node(search, (way_node){0, best}, (way_node){WITSI_NONE, 0}, 1);
    }
}

// Returns where the search met the start's ground. If it ran out of tiles first, that is the ground nearest the start.
static way_node spread(way_search* search)
{
    way_node nearest = {WITSI_NONE, 0};
    float least = FLT_MAX;
    while (search->open.count > 0 && !search->survey->failed) {
        open_node current = take_cheapest(search);
        if (current.cost > search->states[current.node.slot][current.node.span].cost) {
            continue;
        }
        if (ends_search(search, current.node)) {
            return current.node;
        }
        const witsi_span* span = span_of(search, current.node);
        wits_vec3 at = witsi_field_to_world(&search->survey->fields[current.node.slot], centre_of(span), span->y);
        float distance = hypotf(hypotf(at.x - search->from.x, at.z - search->from.z), at.y - search->from.y);
        if (span->state == WITSI_SPAN_KEPT && distance < least) {
            nearest = current.node;
            least = distance;
        }
        expand(search, current);
    }
    return search->survey->field_count == WITSI_SURVEY_TILES ? nearest : (way_node){WITSI_NONE, 0};
}

wits_result wits_survey_way(wits_survey* survey, wits_vec3 from, wits_vec3 to, wits_finding* finding, wits_error* error)
{
    if (!survey || !finding) {
        return WITSI_REFUSE(error, INVALID, "the survey or the finding is null");
    }
    wits_result result = witsi_check_point(from, "a way's start", error);
    result = result == WITS_OK ? witsi_check_point(to, "a way's goal", error) : result;
    if (result != WITS_OK) {
        return result;
    }
    way_search search = {.survey = survey, .from = from};
    *finding = (wits_finding){.verdict = WITS_GROUND_WALKABLE, .position = to};
    if (is_reached_from_start(&search, to)) {
        return WITS_OK;
    }
    finding->verdict = WITS_GROUND_MISSING;
    survey->failed = false;
    witsi_survey_drop_fields(survey);
    begin_at(&search, to);
    way_node end = spread(&search);
    if (end.slot != WITSI_NONE) {
        *finding = first_barrier(&search, end);
    }
    for (uint32_t i = 0; i < WITSI_SURVEY_TILES; i++) {
        free(search.states[i]);
    }
    free(search.open.items);
    return survey->failed ? WITSI_OUT_OF_MEMORY(error) : WITS_OK;
}
