// Paths between random points of large grid maps, against Detour's findPath and findStraightPath on the same polygons.
// The row gives the map with the lowest ratio, and its note gives them all.
#include "detour.h"

#include <cmath>
#include <cstdio>
#include <cstring>
#include <vector>

namespace {

constexpr uint32_t usual_trips = 1000, rounds = 5;
constexpr int most_nodes = 65535, longest_corridor = 16384;

struct contest {
    const bench_level* level;
    detour_paths detour;
    std::vector<wits_trip> trips;
    std::vector<dtPolyRef> ends; // Found beforehand, though wits is timed while it finds its own.
    std::vector<dtPolyRef> corridor = std::vector<dtPolyRef>(longest_corridor);
    std::vector<wits_vec3> points = std::vector<wits_vec3>(longest_corridor);
    double our_length = 0, their_length = 0;
    uint32_t our_arrivals = 0, their_arrivals = 0;
};

void run_ours(void* context)
{
    contest& c = *static_cast<contest*>(context);
    const wits_navigation* navigation = c.level->navigation;
    c.our_length = c.our_arrivals = 0;
    for (const wits_trip& trip : c.trips) {
        wits_path path = {};
        navigation->find_paths(navigation->user, 0, &trip, 1, &path);
        c.our_arrivals += path.status == WITS_PATH_COMPLETE;
        c.our_length += path.cost;
    }
}

void run_baseline(void* context)
{
    contest& c = *static_cast<contest*>(context);
    c.their_length = c.their_arrivals = 0;
    for (size_t i = 0; i < c.trips.size(); i++) {
        const float *from = &c.trips[i].from.x, *to = &c.trips[i].to.x;
        int polygons = 0, points = 0;
        dtStatus status = c.detour.query->findPath(c.ends[2 * i], c.ends[2 * i + 1], from, to, &c.detour.filter,
                                                   c.corridor.data(), &polygons, longest_corridor);
        c.detour.query->findStraightPath(from, to, c.corridor.data(), polygons, &c.points[0].x, nullptr, nullptr,
                                         &points, longest_corridor);
        c.their_arrivals += status == DT_SUCCESS;
        for (int k = 1; k < points; k++) {
            wits_vec3 a = c.points[k - 1], b = c.points[k];
            c.their_length +=
                std::sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) + (a.z - b.z) * (a.z - b.z));
        }
    }
}

bool agree(void* context)
{
    const contest& c = *static_cast<contest*>(context);
    return c.our_arrivals == c.trips.size() && c.their_arrivals == c.trips.size() &&
           c.our_length <= c.their_length * 1.001;
}

// Takes over the level, and keeps its figures if its ratio is the lowest so far.
void measure(const char* name, wits_level* geometry, uint32_t count, bench_result* result)
{
    bench_level level = bench_level_from(geometry);
    contest c;
    c.level = &level;
    c.detour.open(level, most_nodes);
    uint64_t seed = 1;
    for (uint32_t i = 0; i < count; i++) {
        wits_trip trip = {};
        trip.walker = level.walker;
        for (wits_vec3* end : {&trip.from, &trip.to}) {
            wits_navmesh_random_point(level.navmesh, level.walker, false, &seed, end);
            c.ends.push_back(c.detour.polygon_under(*end));
        }
        c.trips.push_back(trip);
    }
    bench_duel duel = {&c, nullptr, run_ours, run_baseline, agree, 1, rounds};
    bench_result map = {};
    bench_alternate(&duel, &map);
    double ours = 1000 * map.ours / count, baseline = 1000 * map.baseline / count;
    if (result->ours == 0 || baseline / ours < result->baseline / result->ours) {
        result->ours = ours;
        result->baseline = baseline;
    }
    result->same_results &= map.same_results;
    size_t used = std::strlen(result->note);
    std::snprintf(result->note + used, sizeof result->note - used, "%s%.24s: %.1f us, ratio %.1f, %.3f of the length",
                  used ? "; " : "", name, ours, baseline / ours, c.our_length / c.their_length);
    bench_level_close(&level);
}

} // namespace

BENCH_ROW(paths)
{
    if (options->variant) {
        return false;
    }
    uint32_t count = options->agents ? options->agents : usual_trips;
    result->unit = "us per path";
    result->ours = 0;
    result->same_results = true;
    for (const char* name : {"16room_000", "Paris_1_512", "maze512-8-0"}) {
        if (wits_level* level = bench_large_level(options, name)) {
            measure(options->level ? "this level" : name, level, count, result);
        }
        if (options->level) {
            break;
        }
    }
    if (result->ours == 0) {
        measure("own maze", bench_maze(), count, result);
    }
    return true;
}
