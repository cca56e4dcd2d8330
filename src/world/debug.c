// A debug snapshot: each category in turn, from the features that draw it.
#include "world/world.h"

wits_result wits_debug_snapshot(wits_world* world, wits_entity agent, uint32_t categories, wits_snapshot* snapshot)
{
    witsi_base* base = &world->base;
    witsi_debug_draw* draw = &world->draw;
    WITSI_TRY(witsi_require_alive(world->state.entities, agent));
    witsi_draw_clear(draw);
    bool failed_before = base->memory.failed;
    base->memory.failed = false;
    for (draw->category = 1; draw->category < WITS_DEBUG_ALL; draw->category <<= 1) {
        for (uint32_t i = 0; i < WITSI_FEATURE_COUNT; i++) {
            if (witsi_features[i]->debug && (witsi_features[i]->debug_category & categories) == draw->category) {
                witsi_features[i]->debug(world, witsi_entity_index(agent), draw);
            }
        }
    }
    WITSI_TRY(base->memory.failed ? witsi_no_memory(base) : WITS_OK);
    base->memory.failed = failed_before;
    *snapshot = (wits_snapshot){draw->lines.items, draw->shapes.items, draw->lines.count, draw->shapes.count};
    return WITS_OK;
}
