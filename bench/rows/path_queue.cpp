// Everyone asks for a path in the same step. How many steps pass until each is moving along its whole path?
#include "bench.h"
#include "wits/entity.h"
#include "wits/movement.h"

#include <DetourCrowd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

constexpr float step_seconds = 1.0f / 60, shortest = 20, longest = 80;
constexpr uint32_t usual_agents = 1000, most_steps = 100000;

struct errand {
    wits_vec3 from, to;
};

struct outcome {
    uint32_t steps = 0, complete = 0;
    double milliseconds = 0;
};

std::vector<errand> plan_errands(const bench_level& level, uint32_t count)
{
    uint32_t candidates = 2 * count + 100; // Some stand on ledges too small for such a path.
    wits_vec3* starts = bench_place(&level, candidates, 1);
    std::vector<errand> errands;
    uint64_t seed = 2;
    for (uint32_t i = 0; i < candidates && errands.size() < count; i++) {
        wits_vec3 goal;
        if (bench_goal(&level, starts[i], shortest, longest, &seed, &goal)) {
            errands.push_back({starts[i], goal});
        }
    }
    std::free(starts);
    if (errands.size() < count) {
        bench_fail("this level has too few paths of 20 to 80 m");
    }
    return errands;
}

outcome run_ours(const bench_level& level, const std::vector<errand>& errands)
{
    wits_world* world = nullptr;
    bench_check(nullptr, wits_world_create(nullptr, &world));
    bench_check(world, wits_set_navigation(world, level.navigation));
    std::vector<wits_entity> agents(errands.size());
    for (size_t i = 0; i < errands.size(); i++) {
        wits_entity_desc body;
        wits_entity_defaults(&body, sizeof body);
        body.position = errands[i].from;
        body.radius = BENCH_WALKER_RADIUS;
        body.height = BENCH_WALKER_HEIGHT;
        bench_check(world, wits_entity_create(world, &body, &agents[i]));
        bench_check(world, wits_mover_configure(world, agents[i], nullptr));
    }
    outcome result;
    double start = bench_now();
    for (size_t i = 0; i < errands.size(); i++) {
        wits_move_desc move;
        wits_move_defaults(&move, sizeof move);
        move.point = errands[i].to;
        bench_check(world, wits_move_to(world, agents[i], &move, nullptr));
    }
    std::vector<bool> served(agents.size());
    for (bool waiting = true; waiting && result.steps < most_steps; result.steps++) {
        bench_check(world, wits_step(world, step_seconds));
        waiting = false;
        for (size_t i = 0; i < agents.size(); i++) {
            wits_move_info info;
            if (!served[i]) {
                bench_check(world, wits_move_get(world, agents[i], &info, sizeof info));
                served[i] = info.state != WITS_MOVER_WAITING;
                waiting |= !served[i];
                result.complete += info.state == WITS_MOVER_MOVING && !info.partial;
            }
        }
    }
    result.milliseconds = bench_now() - start;
    wits_world_destroy(world);
    return result;
}

// DetourCrowd sets an agent off along a short guess at once. It counts as served when the queue has its path.
outcome run_baseline(const bench_level& level, const std::vector<errand>& errands)
{
    dtNavMesh* detour = bench_detour_create(&level);
    dtCrowd* crowd = dtAllocCrowd();
    int count = int(errands.size());
    if (!crowd || !crowd->init(count, BENCH_WALKER_RADIUS, detour)) {
        bench_fail("DetourCrowd could not start");
    }
    dtCrowdAgentParams body = {};
    body.radius = BENCH_WALKER_RADIUS;
    body.height = BENCH_WALKER_HEIGHT;
    body.maxSpeed = 4;
    body.maxAcceleration = 8;
    body.collisionQueryRange = 12 * BENCH_WALKER_RADIUS;
    for (const errand& e : errands) {
        crowd->addAgent(&e.from.x, &body);
    }
    outcome result;
    double start = bench_now();
    for (int i = 0; i < count; i++) {
        dtPolyRef polygon = 0;
        float goal[3];
        crowd->getNavMeshQuery()->findNearestPoly(&errands[i].to.x, crowd->getQueryHalfExtents(), crowd->getFilter(0),
                                                  &polygon, goal);
        crowd->requestMoveTarget(i, polygon, goal);
    }
    std::vector<bool> served(errands.size());
    for (; std::count(served.begin(), served.end(), false) > 0 && result.steps < most_steps; result.steps++) {
        crowd->update(step_seconds, nullptr);
        for (int i = 0; i < count; i++) {
            const dtCrowdAgent* agent = crowd->getAgent(i);
            bool valid = agent->targetState == DT_CROWDAGENT_TARGET_VALID;
            result.complete += !served[i] && valid && agent->corridor.getLastPoly() == agent->targetRef;
            served[i] = served[i] || valid || agent->targetState <= DT_CROWDAGENT_TARGET_FAILED;
        }
    }
    result.milliseconds = bench_now() - start;
    dtFreeCrowd(crowd);
    dtFreeNavMesh(detour);
    return result;
}

} // namespace

BENCH_ROW(path_queue)
{
    if (options->variant) {
        return false;
    }
    bench_level level = bench_level_open(options, 13);
    std::vector<errand> errands = plan_errands(level, options->agents ? options->agents : usual_agents);
    outcome ours = run_ours(level, errands), baseline = run_baseline(level, errands);
    result->unit = "steps until all are moving";
    result->ours = ours.steps;
    result->baseline = baseline.steps;
    result->same_results = ours.complete == errands.size() && baseline.complete == errands.size();
    std::snprintf(result->note, sizeof result->note,
                  "of %zu paths %u complete in %.1f ms of steps, against %u in %.1f ms", errands.size(), ours.complete,
                  ours.milliseconds, baseline.complete, baseline.milliseconds);
    bench_level_close(&level);
    return true;
}
