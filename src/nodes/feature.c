// Registers the stock nodes. They keep no state of their own.
#include "nodes/nodes.h"

static wits_result install_nodes(wits_world* world)
{
    wits_result (*const installers[])(wits_world*) = {
        witsi_install_perception_tasks, witsi_install_query_nodes,      witsi_install_move_to,
        witsi_install_follow_route,     witsi_install_focus_nodes,      witsi_install_move_conditions,
        witsi_install_plain_tasks,      witsi_install_message_tasks,    witsi_install_effect_tasks,
        witsi_install_key_conditions,   witsi_install_place_conditions, witsi_install_cooldowns,
        witsi_install_loops_and_limits, witsi_install_run_tree,         witsi_install_considerations,
        witsi_install_target_sources,   witsi_install_change_key,       witsi_install_hold_slot,
        witsi_install_use_slot,         witsi_install_free_slot,        witsi_install_perceives,
        witsi_install_stand_ins};
    for (uint32_t i = 0; i < WITS_COUNT(installers); i++) {
        WITSI_TRY(installers[i](world));
    }
    return WITS_OK;
}

const witsi_feature witsi_nodes_feature = {.name = "nodes", .install = install_nodes};
