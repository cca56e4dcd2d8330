// A thousand guards each look for the nearest place with a view of where they lost their target.
//
// The baseline runs every test on every item. The variant "filtered" makes it drop an item at its first failed filter.
#include "wits/query.h"
#include "bench.h"
#include "wits/blackboard.h"
#include "wits/definitions.h"
#include "wits/events.h"
#include "wits/senses.h"

#include <DetourNavMeshQuery.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

namespace {

const char* const definitions = R"(
world: {max_running_queries: 1000000}
schemas: {guard: {keys: {last_target: entity}}}
agents: {guard: {schema: guard, senses: {hearing: {}}, radius: 0.4, height: 1.8}}
queries:
  find_view:
    generator: {grid: {half_size: 10}}
    tests:
      - trace: {context: {last_known: last_target}, item_height: 1.7, purpose: filter}
      - path: {purpose: filter}
      - distance: {context: {last_known: last_target}, purpose: score, weight: -1}
)";

constexpr int half_size = 10;
constexpr int item_count = (2 * half_size + 1) * (2 * half_size + 1);

struct winner {
    bool found;
    wits_vec3 position;
};

struct seeker {
    wits_entity guard;
    wits_vec3 position, last_known;
    winner ours, baseline;
};

struct search_party {
    bench_level level;
    wits_world* world;
    bench_embree* embree;
    dtNavMeshQuery* detour;
    std::vector<seeker> seekers;
    bool filtered;
    uint32_t steps, found;
};

void run_ours(void* context)
{
    auto* party = static_cast<search_party*>(context);
    wits_query_desc desc;
    wits_query_defaults(&desc, sizeof desc);
    desc.query = wits_name_of("find_view");
    wits_request last = 0;
    for (const seeker& s : party->seekers) {
        bench_check(party->world, wits_query_run(party->world, s.guard, &desc, &last));
    }
    wits_request first = last + 1 - party->seekers.size();
    party->steps = 0;
    for (size_t finished = 0; finished < party->seekers.size(); party->steps++) {
        bench_check(party->world, wits_step(party->world, 1.0 / 60));
        uint32_t count;
        const wits_event* events = wits_events(party->world, &count);
        for (uint32_t i = 0; i < count; i++, finished++) {
            party->seekers[events[i].request - first].ours = {events[i].code == WITS_QUERY_SUCCESS,
                                                              events[i].value.vector};
        }
    }
}

dtPolyRef polygon_under(const dtNavMeshQuery* detour, const dtQueryFilter& filter, wits_vec3 point)
{
    const float extent[3] = {0.05f, 0.5f, 0.05f};
    dtPolyRef polygon = 0;
    detour->findNearestPoly(&point.x, extent, &filter, &polygon, nullptr);
    return polygon;
}

// Points are projected by the same callback as ours, since two notions of the nearest ground give different winners.
winner find_view(const search_party* party, const seeker& s)
{
    wits_projection points[item_count];
    wits_hit grounds[item_count];
    for (int i = 0; i < item_count; i++) {
        int column = i / (2 * half_size + 1) - half_size, row = i % (2 * half_size + 1) - half_size;
        points[i] = {
            party->level.walker, {s.position.x + float(column), s.position.y, s.position.z + float(row)}, 0.5f, 10, 10};
    }
    party->level.navigation->project(party->level.navigation->user, 0, points, item_count, grounds);

    dtQueryFilter filter;
    dtPolyRef start = polygon_under(party->detour, filter, s.position);
    winner best = {};
    float nearest = INFINITY;
    for (const wits_hit& ground : grounds) {
        wits_vec3 at = ground.position;
        bool clear = ground.hit && !bench_embree_occluded(party->embree, {at.x, at.y + 1.7f, at.z}, s.last_known);
        if (!ground.hit || (party->filtered && !clear)) {
            continue;
        }
        dtPolyRef corridor[256];
        int length = 0;
        dtStatus status = party->detour->findPath(start, polygon_under(party->detour, filter, at), &s.position.x, &at.x,
                                                  &filter, corridor, &length, 256);
        bool reachable = dtStatusSucceed(status) && !dtStatusDetail(status, DT_PARTIAL_RESULT);
        float x = at.x - s.last_known.x, y = at.y - s.last_known.y, z = at.z - s.last_known.z;
        float distance = std::sqrt(x * x + y * y + z * z);
        if (clear && reachable && distance < nearest) {
            nearest = distance;
            best = {true, at};
        }
    }
    return best;
}

void run_baseline(void* context)
{
    auto* party = static_cast<search_party*>(context);
    for (seeker& s : party->seekers) {
        s.baseline = find_view(party, s);
    }
}

bool compare_winners(void* context)
{
    auto* party = static_cast<search_party*>(context);
    bool same = true;
    party->found = 0;
    for (const seeker& s : party->seekers) {
        wits_vec3 a = s.ours.position, b = s.baseline.position;
        same = same && s.ours.found == s.baseline.found && (!s.ours.found || (a.x == b.x && a.y == b.y && a.z == b.z));
        party->found += s.ours.found;
    }
    return same;
}

// Each guard last knew its target to be 5 to 30 m away on foot, with its centre 0.9 m above the ground.
void add_seeker(search_party* party, wits_entity target, wits_vec3 position, uint64_t* seed)
{
    seeker s = {};
    s.position = s.last_known = position;
    bench_goal(&party->level, position, 5, 30, seed, &s.last_known);
    s.last_known.y += 0.9f;
    wits_world* world = party->world;
    bench_check(world, wits_spawn(world, wits_name_of("guard"), nullptr, &s.guard));
    bench_check(world, wits_entity_set_position(world, s.guard, position));
    bench_check(world, wits_key_set(world, s.guard, wits_name_of("last_target"), wits_entity_value(target)));
    wits_stimulus_report report;
    wits_stimulus_report_defaults(&report, sizeof report);
    report.listener = s.guard;
    report.target = target;
    report.sense = WITS_SENSE_HEARING;
    report.position = s.last_known;
    bench_check(world, wits_add_stimulus(world, &report));
    party->seekers.push_back(s);
}

void open_world(search_party* party, uint32_t count)
{
    if (wits_world_create(nullptr, &party->world) != WITS_OK) {
        bench_fail("out of memory");
    }
    wits_world* world = party->world;
    bench_load(world, definitions);
    bench_check(world, wits_set_physics(world, party->level.physics));
    bench_check(world, wits_set_navigation(world, party->level.navigation));
    wits_entity_desc desc;
    wits_entity_defaults(&desc, sizeof desc);
    wits_entity target;
    bench_check(world, wits_entity_create(world, &desc, &target));

    uint64_t seed = 1;
    wits_vec3* positions = bench_place(&party->level, count, seed);
    for (uint32_t i = 0; i < count; i++) {
        add_seeker(party, target, positions[i], &seed);
    }
    std::free(positions);
    bench_check(world, wits_step(world, 1.0 / 60));
    wits_events_subscribe(world, WITS_EVENT_BIT(WITS_EVENT_QUERY_FINISHED));
}

} // namespace

BENCH_ROW(query)
{
    search_party party = {};
    party.filtered = options->variant != nullptr;
    if (party.filtered && std::strcmp(options->variant, "filtered") != 0) {
        return false;
    }
    party.level = bench_level_open(options, 13);
    open_world(&party, options->agents > 0 ? options->agents : 1000);
    party.embree = bench_embree_create(party.level.mesh);
    dtNavMesh* navmesh = bench_detour_create(&party.level);
    party.detour = dtAllocNavMeshQuery();
    if (!party.detour || dtStatusFailed(party.detour->init(navmesh, 2048))) {
        bench_fail("out of memory");
    }

    bench_duel duel = {&party, nullptr, run_ours, run_baseline, compare_winners, 1, 3};
    bench_alternate(&duel, result);
    result->unit = "ms for all runs";
    std::snprintf(result->note, sizeof result->note, "%u of %zu runs find a view, in %u steps of the default budget",
                  party.found, party.seekers.size(), party.steps);

    dtFreeNavMeshQuery(party.detour);
    dtFreeNavMesh(navmesh);
    bench_embree_destroy(party.embree);
    wits_world_destroy(party.world);
    bench_level_close(&party.level);
    return true;
}
