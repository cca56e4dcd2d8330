// How well a crowd moves, against DetourCrowd, on the scenes of tests/movement/crowd_scenes.h. Each variant is one
// scene, and with none the row plays them all. Both sides have their default settings, and are judged by where their
// bodies are. Each scene is played with five seeds, and the figures are added up.
#include "tests/movement/crowd_scenes.h"
#include "detour.h"
#include "wits/entity.h"
#include "wits/movement.h"

#include <cstdio>
#include <vector>

namespace {

constexpr float step_seconds = 1.0f / 60;
constexpr uint64_t seeds = 5;
// A chaser that has stopped sets off again this often, and the baseline's chasers renew their paths.
constexpr int steps_between_orders = 15;

struct totals {
    uint32_t overlaps = 0, reversals = 0, arrivals = 0, steps = 0;
    double milliseconds = 0;

    void operator+=(const totals& more)
    {
        overlaps += more.overlaps;
        reversals += more.reversals;
        arrivals += more.arrivals;
        steps += more.steps;
        milliseconds += more.milliseconds;
    }
};

wits_transform player_at(int step)
{
    wits_vec3 from = scene_player_at(float(step - 1) * step_seconds), to = scene_player_at(float(step) * step_seconds);
    return {to, {0, 0, 1}, {(to.x - from.x) / step_seconds, 0, (to.z - from.z) / step_seconds}};
}

class with_wits {
public:
    with_wits(const bench_level& ground, const crowd_scene& played) : level(ground), scene(played), agents(scene.count)
    {
        bench_check(nullptr, wits_world_create(nullptr, &world));
        bench_check(world, wits_set_navigation(world, level.navigation));
        for (uint32_t i = 0; i < scene.count; i++) {
            wits_entity_desc desc;
            wits_entity_defaults(&desc, sizeof desc);
            desc.position = is_player(i) ? scene_player_at(0) : scene.agents[i].start;
            desc.radius = scene.agents[i].radius;
            desc.height = 1.8f;
            desc.is_character = true;
            bodies.push_back({desc.position, desc.forward, desc.velocity});
            bench_check(world, wits_entity_create(world, &desc, &agents[i]));
            if (!is_player(i)) {
                wits_mover_desc mover;
                wits_mover_defaults(&mover, sizeof mover);
                mover.max_speed = scene.agents[i].speed;
                bench_check(world, wits_mover_configure(world, agents[i], &mover));
                send(i);
            }
        }
    }
    with_wits(const with_wits&) = delete;
    with_wits& operator=(const with_wits&) = delete;
    ~with_wits()
    {
        wits_world_destroy(world);
    }

    void step(int number, wits_vec3* positions)
    {
        std::vector<wits_steering> steering(scene.count);
        bench_check(world, wits_step(world, step_seconds));
        bench_check(world, wits_get_steering(world, agents.data(), steering.data(), scene.count));
        for (uint32_t i = 0; i < scene.count; i++) {
            wits_transform& body = bodies[i];
            body.forward = steering[i].desired_facing;
            body.velocity = steering[i].desired_velocity;
            if (is_player(i)) {
                body = player_at(number);
            } else if (steering[i].state == WITS_MOVER_MOVING) {
                wits_vec3 to = {body.position.x + body.velocity.x * step_seconds, body.position.y,
                                body.position.z + body.velocity.z * step_seconds};
                wits_navmesh_move(level.navmesh, level.walker, body.position, to, &body.position);
            } else if (scene.has_player && number % steps_between_orders == 0 && steering[i].state == WITS_MOVER_IDLE) {
                send(i);
            }
            positions[i] = body.position;
        }
        bench_check(world, wits_set_transforms(world, agents.data(), bodies.data(), scene.count));
    }

private:
    bool is_player(uint32_t i) const
    {
        return scene.has_player && i == 0;
    }

    void send(uint32_t i)
    {
        wits_move_desc move;
        wits_move_defaults(&move, sizeof move);
        move.point = scene.agents[i].goal;
        move.entity = scene.has_player ? agents[0] : move.entity;
        bench_check(world, wits_move_to(world, agents[i], &move, nullptr));
    }

    const bench_level& level;
    const crowd_scene& scene;
    wits_world* world = nullptr;
    std::vector<wits_entity> agents;
    std::vector<wits_transform> bodies;
};

// Its agents stop where ours do, within reach of their goals. The player is an agent that is put in its place.
class with_detour {
public:
    with_detour(const bench_level& level, const crowd_scene& played) : scene(played)
    {
        detour.open(level, int(scene.count));
        for (int i = 0; i < int(scene.count); i++) {
            const scene_agent& agent = scene.agents[i];
            detour.add(scene.has_player && i == 0 ? scene_player_at(0) : agent.start, agent.speed);
            dtCrowdAgentParams params = detour.crowd->getAgent(i)->params;
            params.radius = agent.radius;
            params.collisionQueryRange = 12 * std::fmax(agent.radius, BENCH_WALKER_RADIUS);
            detour.crowd->updateAgentParameters(i, &params);
            if (!scene.has_player) {
                detour.send(i, agent.goal);
            }
        }
    }

    void step(int number, wits_vec3* positions)
    {
        detour.crowd->update(step_seconds, nullptr);
        for (int i = 0; i < int(scene.count); i++) {
            dtCrowdAgent* agent = detour.crowd->getEditableAgent(i);
            if (scene.has_player && i == 0) {
                place_player(agent, player_at(number));
            }
            positions[i] = {agent->npos[0], agent->npos[1], agent->npos[2]};
            wits_vec3 goal = scene.has_player ? positions[0] : scene.agents[i].goal;
            float reach = scene.agents[i].radius + 0.05f + (scene.has_player ? scene.agents[0].radius : 0);
            if (scene_distance(positions[i], goal) <= reach) {
                detour.crowd->resetMoveTarget(i);
            } else if (scene.has_player && number % steps_between_orders == 1) {
                detour.send(i, goal);
            }
        }
    }

private:
    void place_player(dtCrowdAgent* agent, const wits_transform& player) const
    {
        agent->corridor.movePosition(&player.position.x, detour.paths.query.get(), &detour.paths.filter);
        memcpy(agent->npos, agent->corridor.getPos(), sizeof agent->npos);
        memcpy(agent->vel, &player.velocity, sizeof agent->vel);
        memcpy(agent->dvel, &player.velocity, sizeof agent->dvel);
    }

    const crowd_scene& scene;
    detour_crowd detour;
};

template <typename side_type> void play(const bench_level& level, const crowd_scene& scene, totals& sum)
{
    side_type side(level, scene);
    auto figures = std::make_unique<scene_figures>();
    std::vector<wits_vec3> positions(scene.count);
    for (int step = 1; float(step) * step_seconds <= scene.seconds; step++, sum.steps++) {
        double start = bench_now();
        side.step(step, positions.data());
        sum.milliseconds += bench_now() - start;
        scene_measure(figures.get(), &scene, positions.data(), step_seconds);
    }
    sum += {figures->overlaps, figures->reversals, figures->arrivals};
}

bench_level level_of(const crowd_scene& scene)
{
    wits_level* level = wits_level_create();
    for (uint32_t i = 0; i < scene.box_count; i++) {
        wits_error error;
        if (wits_level_add_box(level, scene.boxes[i], &error) != WITS_OK) {
            bench_fail(error.text);
        }
    }
    return bench_level_from(level);
}

bool is_no_worse(const totals& ours, const totals& baseline)
{
    return ours.overlaps <= baseline.overlaps && ours.reversals <= baseline.reversals &&
           ours.arrivals >= baseline.arrivals;
}

} // namespace

BENCH_ROW(crowd_scenes)
{
    auto scene = std::make_unique<crowd_scene>();
    totals ours, baseline;
    result->same_results = true;
    for (uint32_t which = 0; which < SCENE_COUNT; which++) {
        scene_make(scene.get(), which, 0);
        if (options->variant && strcmp(options->variant, scene->name) != 0) {
            continue;
        }
        bench_level level = level_of(*scene);
        totals ours_here, baseline_here;
        for (uint64_t seed = 1; seed <= seeds; seed++) {
            scene_make(scene.get(), which, seed);
            play<with_wits>(level, *scene, ours_here);
            play<with_detour>(level, *scene, baseline_here);
        }
        bench_level_close(&level);
        result->same_results = result->same_results && is_no_worse(ours_here, baseline_here);
        ours += ours_here;
        baseline += baseline_here;
    }
    if (ours.steps == 0) {
        return false;
    }
    result->unit = "ms per step";
    result->ours = ours.milliseconds / ours.steps;
    result->baseline = baseline.milliseconds / baseline.steps;
    snprintf(result->note, sizeof result->note,
             "overlaps %u against %u; reversals %u against %u; arrivals %u against %u", ours.overlaps,
             baseline.overlaps, ours.reversals, baseline.reversals, ours.arrivals, baseline.arrivals);
    return true;
}
