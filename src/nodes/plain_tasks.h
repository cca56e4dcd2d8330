// The stock tasks that need only blackboards, messages and the host.
#pragma once
#include "wits/nodes.h"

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

wits_result witsi_install_plain_tasks(wits_world* world);
wits_result witsi_install_message_tasks(wits_world* world);
wits_result witsi_install_effect_tasks(wits_world* world);
