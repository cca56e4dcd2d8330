// Measures movement from the bodies' positions, as a player would see it. Limits are in seconds and metres, so that the
// figures do not depend on the length of a step.
#include "sandbox/motion.h"
#include "sandbox/box.h"

#include <math.h>
#include <stdlib.h>

#define OVERLAP_SHARE 0.7f
#define WALKING_SPEED 0.1f
#define SHORTEST_STOP 0.099
#define LONGEST_STOP 2.0
#define REVERSAL_COSINE (-0.5f)
#define REVERSAL_SECONDS 0.5
#define STUCK_DISTANCE 0.25f
#define STUCK_SECONDS 1.0
enum { JITTER_REVERSALS = 4 };

// What is remembered of one mover.
typedef struct gait {
    uint64_t step; // In which it was last seen, or zero.
    wits_vec3 position;
    double walked_at; // When it last walked, or zero.
    float direction_x, direction_z;
    double reversed_at;
    uint32_t quick_reversals; // Each soon after the one before.
    wits_vec3 anchor;         // It has had somewhere to go, and stayed near here, for `held` seconds.
    double held;
    wits_request request;
    wits_vec3 start; // Of that move.
    double walked;
} gait;

static float distance_across(wits_vec3 a, wits_vec3 b)
{
    return hypotf(a.x - b.x, a.z - b.z);
}

static void note_trouble(sandbox_motion* m, wits_entity entity, wits_vec3 at, bool jitters)
{
    m->lost_memory |= !SANDBOX_PUSH(m->troubles, ((sandbox_trouble){entity, at, jitters}));
}

static void watch_stride(sandbox_motion* m, const sandbox* box, gait* g, wits_entity entity, wits_vec3 at)
{
    double now = wits_now(box->world), stood = now - box->scene.dt - g->walked_at;
    float stride = distance_across(at, g->position);
    if (stride < WALKING_SPEED * box->scene.dt) {
        return;
    }
    float x = (at.x - g->position.x) / stride, z = (at.z - g->position.z) / stride;
    m->stops += g->walked_at > 0 && stood >= SHORTEST_STOP && stood <= LONGEST_STOP;
    if (stood < REVERSAL_SECONDS && x * g->direction_x + z * g->direction_z < REVERSAL_COSINE) {
        m->reversals++;
        g->quick_reversals = now - g->reversed_at <= REVERSAL_SECONDS ? g->quick_reversals + 1 : 1;
        g->reversed_at = now;
        if (g->quick_reversals == JITTER_REVERSALS) {
            note_trouble(m, entity, at, true);
        }
    }
    g->walked_at = now;
    g->direction_x = x;
    g->direction_z = z;
}

static void watch_headway(sandbox_motion* m, const sandbox* box, gait* g, wits_entity entity, bool is_walking)
{
    wits_mover_desc mover;
    if (!is_walking || wits_mover_get(box->world, entity, &mover, sizeof mover) != WITS_OK ||
        distance_between(g->position, g->anchor) >= fminf(STUCK_DISTANCE, mover.max_speed * 0.1f)) {
        g->anchor = g->position;
        g->held = 0;
        return;
    }
    bool was_stuck = g->held >= STUCK_SECONDS;
    g->held += box->scene.dt;
    if (was_stuck) {
        m->seconds_stuck += box->scene.dt;
    } else if (g->held >= STUCK_SECONDS) {
        m->seconds_stuck += g->held;
        note_trouble(m, entity, g->position, false);
    }
}

// Seen from above. Negative if there is no complete path.
static double shortest_length(sandbox* box, wits_entity entity, wits_vec3 from, wits_vec3 to)
{
    if (!sandbox_navmesh(box)) {
        return distance_across(from, to);
    }
    const wits_navigation* navigation = wits_navmesh_navigation(sandbox_navmesh(box));
    wits_trip trip = {walker_of(box, entity), from, to, 0};
    wits_path path = {0};
    navigation->find_paths(navigation->user, 0, &trip, 1, &path);
    double length = 0;
    for (uint32_t i = 1; i < path.point_count; i++) {
        length += distance_across(path.points[i - 1].position, path.points[i].position);
    }
    return path.status == WITS_PATH_COMPLETE ? length : -1;
}

static void watch_trip(sandbox_motion* m, sandbox* box, gait* g, wits_entity entity, const wits_move_info* move)
{
    if (move->request == g->request) {
        return;
    }
    if (g->request != 0 && move->last_request == g->request && move->last_result == WITS_MOVE_SUCCESS) {
        double shortest = shortest_length(box, entity, g->start, g->position);
        if (shortest >= 0) {
            m->walked += g->walked;
            m->shortest += fmin(shortest, g->walked); // A door may have shut, or the body been put somewhere.
        }
    }
    g->request = move->request;
    g->start = g->position;
    g->walked = 0;
}

static gait* gait_of(sandbox_motion* m, const sandbox* box, wits_entity entity)
{
    uint32_t index = sandbox_entity_index(box, entity);
    if (index == UINT32_MAX || !SANDBOX_RESERVE(m->gaits, index + 1) || !m->gaits.items) {
        m->lost_memory |= index != UINT32_MAX;
        return NULL;
    }
    while (m->gaits.count <= index) {
        m->gaits.items[m->gaits.count++] = (gait){0};
    }
    return &m->gaits.items[index];
}

// A mover that stops is listed in the steering once more, so its last stride is seen too.
static void watch_movers(sandbox_motion* m, sandbox* box, bool finds_detours)
{
    uint32_t count;
    const wits_steering* steering = wits_active_steering(box->world, &count);
    uint64_t step = wits_step_count(box->world);
    m->troubles.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        wits_entity entity = steering[i].agent;
        wits_transform body;
        wits_move_info move;
        gait* g = wits_has_mover(box->world, entity) ? gait_of(m, box, entity) : NULL;
        if (!g || wits_get_transforms(box->world, &entity, &body, 1) != WITS_OK ||
            wits_move_get(box->world, entity, &move, sizeof move) != WITS_OK) {
            continue;
        }
        bool was_seen = g->step != 0 && g->step + 1 == step;
        if (was_seen) {
            watch_stride(m, box, g, entity, body.position);
            g->walked += distance_across(body.position, g->position);
        }
        g->step = step;
        g->position = body.position;
        watch_headway(m, box, g, entity, was_seen && move.state == WITS_MOVER_MOVING && !move.on_link);
        if (finds_detours) {
            watch_trip(m, box, g, entity, &move);
        }
    }
}

void sandbox_motion_watch(sandbox_motion* m, sandbox* box)
{
    watch_movers(m, box, false);
}

static int compare_pair_keys(const void* first, const void* second)
{
    uint64_t a = *(const uint64_t*)first, b = *(const uint64_t*)second;
    return (a > b) - (a < b);
}

static void note_overlap(void* user, const sandbox_pair* pair)
{
    sandbox_motion* m = user;
    uint32_t first = pair->entities[0].id > pair->entities[1].id;
    uint64_t ids[] = {pair->entities[first].id, pair->entities[1 - first].id}, key = sandbox_hash(1, ids, sizeof ids);
    m->lost_memory |= !SANDBOX_PUSH(m->overlapping[0], key);
    m->overlaps += m->overlapping[1].count == 0 ||
                   !bsearch(&key, m->overlapping[1].items, m->overlapping[1].count, sizeof key, compare_pair_keys);
}

void sandbox_motion_measure(sandbox_motion* m, sandbox* box)
{
    watch_movers(m, box, true);
    m->overlapping[0].count = 0;
    m->lost_memory |= !sandbox_close_pairs(box, 0, OVERLAP_SHARE, note_overlap, m);
    m->overlapping[1].count = 0;
    for (uint32_t i = 0; i < m->overlapping[0].count; i++) {
        m->lost_memory |= !SANDBOX_PUSH(m->overlapping[1], m->overlapping[0].items[i]);
    }
    if (m->overlapping[1].count > 0) {
        qsort(m->overlapping[1].items, m->overlapping[1].count, sizeof(uint64_t), compare_pair_keys);
    }
}

double sandbox_motion_detour(const sandbox_motion* m)
{
    return m->shortest > 0 ? m->walked / m->shortest - 1 : 0;
}

void sandbox_motion_free(sandbox_motion* m)
{
    free(m->troubles.items);
    free(m->gaits.items);
    free(m->overlapping[0].items);
    free(m->overlapping[1].items);
    *m = (sandbox_motion){0};
}
