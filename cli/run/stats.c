#include "cli/run/stats.h"
#include "cli/cli.h"
#include "wits/sight.h"

#include <inttypes.h>
#include <math.h>

#define SHORTEST_STEP 1e-8
#define BUCKET_RATIO 1.01

void stats_begin_step(run_stats* stats)
{
    stats->spent = 0;
    stats->started = cli_clock();
}

void stats_pause(void* user, sandbox* box, const wits_event* events, uint32_t count)
{
    (void)events, (void)count;
    run_stats* stats = user;
    stats->spent += cli_clock() - stats->started;
    sandbox_motion_measure(&stats->motion, box);
}

void stats_carry_on(void* user, sandbox* box, const wits_event* events, uint32_t count)
{
    (void)box, (void)events, (void)count;
    ((run_stats*)user)->started = cli_clock();
}

void stats_end_step(run_stats* stats)
{
    double seconds = fmax(stats->spent + cli_clock() - stats->started, SHORTEST_STEP);
    stats->buckets[(size_t)fmin(log(seconds / SHORTEST_STEP) / log(BUCKET_RATIO), STATS_BUCKETS - 1)]++;
    stats->steps++;
}

static double milliseconds_at(const run_stats* stats, double fraction)
{
    uint64_t counted = 0;
    for (uint32_t i = 0; stats->steps > 0 && i < STATS_BUCKETS; i++) {
        counted += stats->buckets[i];
        if ((double)counted >= fraction * (double)stats->steps) {
            return 1000 * SHORTEST_STEP * pow(BUCKET_RATIO, i + 0.5);
        }
    }
    return 0;
}

static void write_motion(const sandbox_motion* motion, sandbox_text* out)
{
    sandbox_text_format(out, ", \"overlaps\": %" PRIu64 ", \"stops\": %" PRIu64 ", \"reversals\": %" PRIu64,
                        motion->overlaps, motion->stops, motion->reversals);
    sandbox_text_add(out, ", \"seconds_stuck\": ");
    sandbox_text_number(out, motion->seconds_stuck, 2);
    sandbox_text_add(out, ", \"detour\": ");
    sandbox_text_number(out, sandbox_motion_detour(motion), 4);
    out->failed |= motion->lost_memory;
}

void stats_write(const run_stats* stats, sandbox* box, sandbox_text* out)
{
    wits_world* world = sandbox_world(box);
    wits_world_stats totals;
    wits_perception_stats perception;
    wits_world_get_stats(world, &totals, sizeof totals);
    wits_perception_get_stats(world, &perception, sizeof perception);
    uint32_t agents = 0;
    for (uint32_t i = 0; i < sandbox_entity_count(box); i++) {
        wits_entity entity = sandbox_entity_at(box, i);
        agents += sandbox_agent_of(box, entity) && wits_entity_alive(world, entity);
    }
    sandbox_text_format(out, "{\"steps\": %" PRIu64 ", \"time\": ", wits_step_count(world));
    sandbox_text_number(out, wits_now(world), 6);
    sandbox_text_format(out, ", \"agents\": %u, \"entities\": %u, \"hash\": \"%016" PRIx64 "\", \"step_ms_median\": ",
                        agents, totals.entities, wits_world_hash(world));
    sandbox_text_number(out, milliseconds_at(stats, 0.5), 6);
    sandbox_text_add(out, ", \"step_ms_p99\": ");
    sandbox_text_number(out, milliseconds_at(stats, 0.99), 6);
    sandbox_text_format(out, ", \"traces\": %" PRIu64 ", \"peak_bytes\": %" PRIu64, perception.total_traces,
                        totals.peak_bytes);
    write_motion(&stats->motion, out);
    sandbox_text_add(out, "}\n");
}
