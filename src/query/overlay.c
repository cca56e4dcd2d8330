// The `queries` category of the debug overlay.
#include "query/queries.h"

#define ITEM_RADIUS 0.2f

static uint32_t score_color(float fraction)
{
    uint32_t green = (uint32_t)(witsi_clamp(fraction, 0, 1) * 255 + 0.5f);
    return (255 - green) << 16 | green << 8;
}

static void sketch_option(const witsi_base* base, const wits_captured_option* option, witsi_sketch* sketch)
{
    for (uint32_t i = 0; i < option->item_count; i++) {
        const wits_captured_item* item = &option->items[i];
        if (item->fate == WITS_FATE_SURVIVED) {
            uint32_t color = score_color(option->best_score > 0 ? item->score / option->best_score : 1);
            witsi_sketch_sphere(sketch, color, item->position, ITEM_RADIUS);
            witsi_sketch_label(sketch, color, item->position, "%.2f", (double)item->score);
        } else {
            bool filtered = item->fate == WITS_FATE_FILTERED;
            witsi_sketch_sphere(sketch, WITS_BLUE, item->position, ITEM_RADIUS);
            witsi_sketch_label(sketch, WITS_BLUE, item->position, "%s",
                               filtered ? witsi_text(base, option->tests[item->removed_by].name)
                                        : wits_query_fate_name(item->fate));
        }
    }
    if (option->winner != WITS_QUERY_NONE) {
        wits_vec3 winner = option->items[option->winner].position;
        witsi_sketch_circle(sketch, WITS_WHITE, winner, 2 * ITEM_RADIUS);
        witsi_sketch_line(sketch, WITS_WHITE, winner, witsi_raise(winner, 2));
    }
}

static void describe_run(const witsi_base* base, const wits_captured_run* run, witsi_sketch* sketch)
{
    char tried[128] = "";
    if (run->option_count > 0) {
        const wits_captured_option* last = &run->options[run->option_count - 1];
        witsi_format(tried, sizeof tried, "option %u, %u of %u items left, ", last->index + 1, last->survivor_count,
                     last->item_count);
    }
    witsi_sketch_text(sketch, run->status == WITS_QUERY_SUCCESS ? WITS_GREEN : WITS_ORANGE,
                      "%.2f s %s: %s, %s%u work units, %u %s", run->time, witsi_text(base, run->query),
                      wits_query_status_name(run->status), tried, run->work, run->steps,
                      run->steps == 1 ? "step" : "steps");
    for (uint32_t i = 0; i < run->option_count; i++) {
        if (run->options[i].empty_context) {
            witsi_sketch_text(sketch, WITS_GREY, "  option %u: the context %s is empty", run->options[i].index + 1,
                              run->options[i].empty_context);
        }
    }
}

void witsi_queries_sketch(const witsi_queries* queries, uint32_t slot, witsi_sketch* sketch)
{
    const witsi_base* base = queries->base;
    for (const witsi_query_run* run = witsi_querier_at(queries, slot)->oldest; run; run = run->later) {
        if (run->phase != WITSI_RUN_ENDED) {
            witsi_sketch_text(sketch, WITS_YELLOW, "%s: %s, %u work units", witsi_text(base, run->name),
                              run->search ? "working" : "waiting", run->work);
        }
    }
    bool drawn = false;
    for (uint32_t i = 0; witsi_captured_run(queries, slot, i); i++) {
        const wits_captured_run* run = witsi_captured_run(queries, slot, i);
        describe_run(base, run, sketch);
        if (!drawn && run->option_count > 0) {
            sketch_option(base, &run->options[run->option_count - 1], sketch);
            drawn = true;
        }
    }
    const witsi_held_claim* held = witsi_claim_of(queries, witsi_body_at(queries->entities, slot)->id);
    if (held) {
        wits_vec3 point = held->claim.point;
        witsi_sketch_text(sketch, WITS_CYAN, "claim: (%.2f, %.2f, %.2f), radius %.2f", (double)point.x, (double)point.y,
                          (double)point.z, (double)held->claim.radius);
        witsi_sketch_circle(sketch, WITS_CYAN, point, held->claim.radius);
    }
}
