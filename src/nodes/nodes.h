// The stock tasks, decorators, services and considerations, and what registers them.
#pragma once
#include "base/world.h"
#include "wits/nodes.h"

extern const witsi_feature witsi_nodes_feature;

wits_result witsi_install_perception_tasks(wits_world* world);
wits_result witsi_install_query_nodes(wits_world* world);
wits_result witsi_install_move_to(wits_world* world);
wits_result witsi_install_follow_route(wits_world* world);
wits_result witsi_install_focus_nodes(wits_world* world);
wits_result witsi_install_move_conditions(wits_world* world);
wits_result witsi_install_plain_tasks(wits_world* world);
wits_result witsi_install_message_tasks(wits_world* world);
wits_result witsi_install_effect_tasks(wits_world* world);
wits_result witsi_install_key_conditions(wits_world* world);
wits_result witsi_install_place_conditions(wits_world* world);
wits_result witsi_install_cooldowns(wits_world* world);
wits_result witsi_install_loops_and_limits(wits_world* world);
wits_result witsi_install_run_tree(wits_world* world);
wits_result witsi_install_considerations(wits_world* world);
wits_result witsi_install_target_sources(wits_world* world);
wits_result witsi_install_change_key(wits_world* world);
wits_result witsi_install_hold_slot(wits_world* world);
wits_result witsi_install_use_slot(wits_world* world);
wits_result witsi_install_free_slot(wits_world* world);
wits_result witsi_install_perceives(wits_world* world);

// The `declare` section, which registers a stand-in for each type that it names.
wits_result witsi_install_stand_ins(wits_world* world);
void witsi_declare(wits_reader* reader, const wits_element* declaration);
// Notes an error for each declared type that the host has not registered.
void witsi_refuse_stand_ins(wits_reader* reader);

typedef struct witsi_stock_task {
    wits_type_desc type;
    wits_task_callbacks callbacks;
} witsi_stock_task;

// Registers each, with its two struct sizes filled in.
wits_result witsi_install_tasks(wits_world* world, const witsi_stock_task* tasks, uint32_t count);

static inline wits_status witsi_status_of(wits_result result)
{
    return result == WITS_OK ? WITS_SUCCESS : WITS_FAILURE;
}

typedef struct witsi_stock_decorator {
    wits_type_desc type;
    wits_decorator_callbacks callbacks;
} witsi_stock_decorator;

// Fills in each struct_size, and registers them.
static inline wits_result witsi_install_decorators(wits_world* world, const witsi_stock_decorator* decorators,
                                                   uint32_t count)
{
    wits_result result = WITS_OK;
    for (uint32_t i = 0; i < count && result == WITS_OK; i++) {
        witsi_stock_decorator stock = decorators[i];
        stock.type.struct_size = sizeof stock.type;
        stock.callbacks.struct_size = sizeof stock.callbacks;
        result = wits_register_decorator(world, &stock.type, &stock.callbacks);
    }
    return result;
}
