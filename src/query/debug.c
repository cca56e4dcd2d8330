// The `queries` category of the debug overlay.
#include "query/queries.h"

#define ITEM_RADIUS 0.2f

static uint32_t score_color(float fraction)
{
    uint32_t green = (uint32_t)(witsi_clamp(fraction, 0, 1) * 255 + 0.5f);
    return (255 - green) << 16 | green << 8;
}

static void draw_option(const witsi_base* base, const wits_captured_option* option, witsi_debug_draw* draw)
{
    for (uint32_t i = 0; i < option->item_count; i++) {
        const wits_captured_item* item = &option->items[i];
        if (item->fate == WITS_FATE_SURVIVED) {
            uint32_t color = score_color(option->best_score > 0 ? item->score / option->best_score : 1);
            witsi_draw_sphere(draw, color, item->position, ITEM_RADIUS);
            witsi_draw_label(draw, color, item->position, "%.2f", (double)item->score);
        } else {
            bool filtered = item->fate == WITS_FATE_FILTERED;
            witsi_draw_sphere(draw, WITS_BLUE, item->position, ITEM_RADIUS);
            witsi_draw_label(draw, WITS_BLUE, item->position, "%s",
                             filtered ? witsi_text(base, option->tests[item->removed_by].name)
                                      : wits_query_fate_name(item->fate));
        }
    }
    if (option->winner != WITS_QUERY_NONE) {
        wits_vec3 winner = option->items[option->winner].position;
        witsi_draw_circle(draw, WITS_WHITE, winner, 2 * ITEM_RADIUS);
        witsi_draw_line(draw, WITS_WHITE, winner, witsi_raise(winner, 2));
    }
}

static void describe_run(const witsi_base* base, const wits_captured_run* run, witsi_debug_draw* draw)
{
    char tried[128] = "";
    if (run->option_count > 0) {
        const wits_captured_option* last = &run->options[run->option_count - 1];
        witsi_format(tried, sizeof tried, "option %u, %u of %u items left, ", last->index + 1, last->survivor_count,
                     last->item_count);
    }
    witsi_draw_text(draw, run->status == WITS_QUERY_SUCCESS ? WITS_GREEN : WITS_ORANGE,
                    "%.2f s %s: %s, %s%u work units, %u %s", run->time, witsi_text(base, run->query),
                    wits_query_status_name(run->status), tried, run->work, run->steps,
                    run->steps == 1 ? "step" : "steps");
    for (uint32_t i = 0; i < run->option_count; i++) {
        if (run->options[i].empty_context) {
            witsi_draw_text(draw, WITS_GREY, "  option %u: the context %s is empty", run->options[i].index + 1,
                            run->options[i].empty_context);
        }
    }
}

void witsi_queries_debug(wits_world* world, uint32_t entity_index, witsi_debug_draw* draw)
{
    const witsi_queries* queries = world->state.queries;
    const witsi_base* base = queries->base;
    for (const witsi_query_run* run = witsi_querier_at(queries, entity_index)->oldest; run; run = run->next) {
        if (run->phase != WITSI_RUN_ENDED) {
            witsi_draw_text(draw, WITS_YELLOW, "%s: %s, %u work units", witsi_text(base, run->name),
                            run->search ? "working" : "waiting", run->work);
        }
    }
    bool drawn = false;
    for (uint32_t i = 0; witsi_captured_run(queries, entity_index, i); i++) {
        const wits_captured_run* run = witsi_captured_run(queries, entity_index, i);
        describe_run(base, run, draw);
        if (!drawn && run->option_count > 0) {
            draw_option(base, &run->options[run->option_count - 1], draw);
            drawn = true;
        }
    }
    const witsi_claim_record* record = witsi_claim_of(queries, witsi_body_at(queries->entities, entity_index)->id);
    if (record) {
        wits_vec3 point = record->claim.point;
        witsi_draw_text(draw, WITS_CYAN, "claim: (%.2f, %.2f, %.2f), radius %.2f", (double)point.x, (double)point.y,
                        (double)point.z, (double)record->claim.radius);
        witsi_draw_circle(draw, WITS_CYAN, point, record->claim.radius);
    }
}
