// The stock decorators, and the tasks that belong with trees.
#pragma once
#include "wits/nodes.h"

wits_result witsi_install_key_conditions(wits_world* world);
wits_result witsi_install_place_conditions(wits_world* world);
wits_result witsi_install_cooldowns(wits_world* world);
wits_result witsi_install_loops_and_limits(wits_world* world);
wits_result witsi_install_run_tree(wits_world* world);

typedef struct witsi_stock_decorator {
    wits_type_desc type;
    wits_decorator_callbacks callbacks;
} witsi_stock_decorator;

// Fills in each struct_size, and registers them.
static inline wits_result witsi_register_decorators(wits_world* world, const witsi_stock_decorator* decorators,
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
