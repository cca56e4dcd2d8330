// Takes each watched agent's mind from the world.
#include "base/hash.h"
#include "recording/minds.h"
#include "wits/brain.h"
#include "world/world.h"

// Sight is explained for this many of the targets that an agent knows of, and then for the entities nearest to it, of
// which only a few may be ones that it could never detect.
enum { SIGHTS_KNOWN = 16, SIGHTS_NEAREST = 16, SIGHTS_DETECTABLE = 8, SIGHTS_UNDETECTABLE = 4 };
enum { MOST_SIGHTS = 1 + SIGHTS_KNOWN + SIGHTS_NEAREST };

// In a dense crowd an agent may see hundreds, whose shapes would cost more than the step and show nothing.
enum { MOST_DRAWN_TARGETS = 16 };

// A mind, and room for the things that it points to.
typedef struct mind_in_hand {
    wits_recorded_mind mind;
    wits_tree_abort abort;
    wits_running_behavior running;
    wits_evaluation evaluation;
    wits_recorded_sight sights[MOST_SIGHTS];
} mind_in_hand;

static bool take_keys(witsi_mind_writer* writer, wits_entity agent)
{
    wits_name schema;
    wits_key_info info;
    writer->keys.count = 0;
    bool has_keys = wits_blackboard_schema(writer->world, agent, &schema);
    while (has_keys && wits_schema_key(writer->world, schema, writer->keys.count, &info)) {
        wits_recorded_key* key = WITSI_PUSH(writer->scratch.memory, writer->keys);
        if (!key) {
            return false;
        }
        *key = (wits_recorded_key){.name = info.name, .type = info.type, .shared = info.shared};
        wits_key_get(writer->world, agent, info.name, &key->value);
    }
    return true;
}

static bool take_state(witsi_mind_writer* writer, wits_entity agent, mind_in_hand* hand)
{
    const wits_world* world = writer->world;
    uint32_t count = wits_tree_activities(world, agent, writer->activities.items, writer->activities.capacity);
    if (count > writer->activities.capacity) {
        if (!WITSI_RESERVE(writer->scratch.memory, writer->activities, count)) {
            return false;
        }
        wits_tree_activities(world, agent, writer->activities.items, count);
    }
    bool has_keys = take_keys(writer, agent);
    hand->mind = (wits_recorded_mind){
        .brain = wits_brain_definition(world, agent),
        .brain_state = wits_brain_state(world, agent),
        .keys = writer->keys.items,
        .key_count = writer->keys.count,
        .activities = writer->activities.items,
        .activity_count = count,
        .last_abort = wits_tree_last_abort(world, agent, &hand->abort) ? &hand->abort : NULL,
        .running = wits_utility_running(world, agent, &hand->running) ? &hand->running : NULL,
        .evaluation = wits_utility_latest(world, agent, &hand->evaluation) ? &hand->evaluation : NULL,
        .query = wits_query_captured(world, agent, 0),
    };
    return has_keys;
}

// Formatting is most of a snapshot's cost, so lines and shapes are taken apart.
static bool take_snapshot(wits_world* world, wits_entity agent, bool of_lines, wits_recorded_mind* mind)
{
    uint32_t categories = of_lines ? WITS_DEBUG_ALL : WITS_DEBUG_PERCEPTION | WITS_DEBUG_MOVEMENT;
    wits_snapshot snapshot = {0};
    world->draw.without_shapes = of_lines;
    world->draw.without_lines = !of_lines;
    world->draw.most_targets = MOST_DRAWN_TARGETS;
    wits_result result = wits_debug_snapshot(world, agent, categories, &snapshot);
    world->draw.without_shapes = world->draw.without_lines = false;
    world->draw.most_targets = 0;
    mind->lines = snapshot.lines;
    mind->line_count = snapshot.line_count;
    mind->shapes = snapshot.shapes;
    mind->shape_count = snapshot.shape_count;
    return result == WITS_OK;
}

static uint64_t squared_track_distance(const witsi_track* a, const witsi_track* b)
{
    uint64_t sum = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        uint64_t gap = witsi_zigzag(a->at[axis] - b->at[axis]) / 2;
        sum += gap * gap;
    }
    return sum;
}

// The entities nearest to the agent, nearest first, as their ids by their squared distances.
static uint32_t find_nearest_tracks(const witsi_mind_writer* writer, wits_entity agent,
                                    witsi_ranked nearest[SIGHTS_NEAREST])
{
    const witsi_tracks* tracks = writer->tracks;
    const witsi_footing* footings = writer->census->footings.items;
    const witsi_track* own = witsi_tracks_find(tracks, agent);
    uint32_t count = 0;
    uint64_t limit = UINT64_MAX;
    // A square that holds everyone who is nearer than the limit.
    witsi_footing corner = {0, 0};
    uint32_t side = UINT32_MAX;
    for (uint32_t i = 0, end = own ? tracks->count : 0; i < end; i++) {
        uint32_t x = footings[i].x - corner.x, z = footings[i].z - corner.z;
        if ((x > z ? x : z) > side) {
            continue;
        }
        const witsi_track* track = &tracks->items[i];
        uint64_t squared = squared_track_distance(track, own);
        if (squared >= limit || track == own) {
            continue;
        }
        uint32_t at = count < SIGHTS_NEAREST ? count++ : count - 1;
        for (; at > 0 && nearest[at - 1].key > squared; at--) {
            nearest[at] = nearest[at - 1];
        }
        nearest[at] = (witsi_ranked){squared, track->entity.id};
        limit = count == SIGHTS_NEAREST ? nearest[count - 1].key : limit;
        if (limit < (uint64_t)1 << 60) {
            uint32_t reach = (uint32_t)sqrt((double)limit) + 2;
            corner = (witsi_footing){own->at[0] - reach, own->at[2] - reach};
            side = 2 * reach;
        }
    }
    return count;
}

// Adds an entity's explanation and returns it, unless the list has that entity already.
static const wits_sight_explanation* add_sight(wits_world* world, wits_entity agent, wits_entity entity,
                                               mind_in_hand* hand)
{
    for (uint32_t i = 0; i < hand->mind.sight_count; i++) {
        if (hand->sights[i].entity.id == entity.id) {
            return NULL;
        }
    }
    wits_recorded_sight* sight = &hand->sights[hand->mind.sight_count];
    sight->entity = entity;
    bool is_explained = wits_explain_sight(world, agent, entity, &sight->explanation) == WITS_OK;
    hand->mind.sight_count += is_explained;
    return is_explained ? &sight->explanation : NULL;
}

static void take_sights(const witsi_mind_writer* writer, wits_entity agent, mind_in_hand* hand)
{
    wits_world* world = writer->world;
    hand->mind.sights = hand->sights;
    if (wits_listener_id(world, agent) == 0) {
        return;
    }
    add_sight(world, agent, agent, hand);
    wits_target known[SIGHTS_KNOWN];
    uint32_t count = wits_list_targets(world, agent, WITS_SENSE_ANY, WITS_ANY_ATTITUDE, true, known, SIGHTS_KNOWN);
    for (uint32_t i = 0; i < count && i < SIGHTS_KNOWN; i++) {
        add_sight(world, agent, known[i].entity, hand);
    }

    witsi_ranked nearest[SIGHTS_NEAREST];
    count = find_nearest_tracks(writer, agent, nearest);
    for (uint32_t i = 0, detectable = 0, undetectable = 0; i < count && detectable < SIGHTS_DETECTABLE; i++) {
        const wits_sight_explanation* added = add_sight(world, agent, (wits_entity){nearest[i].value}, hand);
        if (added && added->outcome > WITS_SIGHT_ATTITUDE) {
            detectable++;
        } else if (added && ++undetectable > SIGHTS_UNDETECTABLE) {
            hand->mind.sight_count--;
        }
    }
}

static bool is_same_bytes(const witsi_bytes* a, const witsi_bytes* b)
{
    return a->count == b->count && (a->count == 0 || memcmp(a->items, b->items, a->count) == 0);
}

// Keeps the part as `mind` has it now, and writes it if it has changed.
static void renew_part(witsi_pen* pen, witsi_mind_writer* writer, witsi_mind_bytes* bytes, uint32_t part,
                       const wits_recorded_mind* mind)
{
    witsi_pen* scratch = &writer->scratch;
    witsi_bytes* kept = &bytes->parts[part];
    witsi_pen_clear(scratch);
    witsi_pen_record(scratch, writer->numbers, &witsi_mind_layouts[part], mind);
    if (is_same_bytes(kept, &scratch->bytes) && !scratch->failed) {
        return;
    }
    // One run of a query has too little in common with the last to be worth comparing.
    if (!writer->is_keyframe) {
        witsi_pen_varint(pen, part + 1);
        witsi_pen_difference(pen, part == WITSI_MIND_QUERY ? &(witsi_bytes){0} : kept, &scratch->bytes);
    }
    witsi_pen copy = {.memory = pen->memory, .bytes = {kept->items, 0, kept->capacity}};
    witsi_pen_bytes(&copy, scratch->bytes.items, scratch->bytes.count);
    *kept = copy.bytes;
    pen->failed |= scratch->failed || copy.failed;
}

// Hashing shapes costs far less than writing them, and they often stay as they were.
static uint64_t stamp_shapes(const wits_recorded_mind* mind)
{
    uint64_t stamp = witsi_hash_bytes(0, mind->shapes, mind->shape_count * sizeof *mind->shapes);
    for (uint32_t i = 0; i < mind->shape_count; i++) {
        const char* text = mind->shapes[i].text;
        stamp = text ? witsi_hash_bytes(stamp, text, strlen(text)) : stamp;
    }
    return stamp;
}

static void renew_mind(witsi_pen* pen, witsi_mind_writer* writer, witsi_mind_bytes* bytes, bool with_notes)
{
    mind_in_hand hand;
    wits_recorded_mind* mind = &hand.mind;
    if (!take_state(writer, bytes->agent, &hand) || !take_snapshot(writer->world, bytes->agent, false, mind)) {
        pen->failed = true;
        return;
    }
    renew_part(pen, writer, bytes, WITSI_MIND_STATE, mind);
    renew_part(pen, writer, bytes, WITSI_MIND_EVALUATION, mind);
    uint64_t shapes_stamp = stamp_shapes(mind);
    if (shapes_stamp != bytes->shapes_stamp) {
        bytes->shapes_stamp = shapes_stamp;
        renew_part(pen, writer, bytes, WITSI_MIND_SHAPES, mind);
    }
    uint64_t query_stamp = mind->query ? witsi_mix(mind->query->request, mind->query->step) : 0;
    if (query_stamp != bytes->query_stamp) {
        bytes->query_stamp = query_stamp;
        renew_part(pen, writer, bytes, WITSI_MIND_QUERY, mind);
    }
    if (with_notes || bytes->parts[WITSI_MIND_NOTES].count == 0) {
        mind->notes_step = wits_step_count(writer->world);
        pen->failed |= !take_snapshot(writer->world, bytes->agent, true, mind);
        take_sights(writer, bytes->agent, &hand);
        renew_part(pen, writer, bytes, WITSI_MIND_NOTES, mind);
    }
}

void witsi_pen_minds(witsi_pen* pen, witsi_mind_writer* writer)
{
    const witsi_entity_list* watched = &writer->census->watched;
    uint32_t turns = writer->notes_per_step > 0 ? writer->notes_per_step : watched->count;
    uint32_t first_turn = writer->next_notes < watched->count ? writer->next_notes : 0;
    witsi_pen_varint(pen, watched->count);
    for (uint32_t i = 0; i < watched->count && !pen->failed; i++) {
        witsi_mind_bytes* bytes = witsi_minds_align(pen->memory, &writer->minds, i, watched->items[i]);
        if (!bytes) {
            pen->failed = true;
            return;
        }
        bool has_turn = (i + watched->count - first_turn) % watched->count < turns;
        witsi_pen_entity(pen, bytes->agent);
        renew_mind(pen, writer, bytes, has_turn || bytes->agent.id == writer->focus.id);
        for (uint32_t part = 0; writer->is_keyframe && part < WITSI_MIND_PART_COUNT; part++) {
            witsi_pen_varint(pen, part + 1);
            witsi_pen_difference(pen, &(witsi_bytes){0}, &bytes->parts[part]);
        }
        witsi_pen_varint(pen, 0);
    }
    writer->next_notes = watched->count > 0 ? (uint32_t)(((uint64_t)first_turn + turns) % watched->count) : 0;
    witsi_minds_truncate(pen->memory, &writer->minds, watched->count);
}

void witsi_mind_writer_free(witsi_mind_writer* writer)
{
    witsi_memory* memory = writer->scratch.memory;
    witsi_minds_truncate(memory, &writer->minds, 0);
    WITSI_FREE(memory, writer->minds);
    WITSI_FREE(memory, writer->scratch.bytes);
    WITSI_FREE(memory, writer->keys);
    WITSI_FREE(memory, writer->activities);
}
