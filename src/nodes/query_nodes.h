// The task and the service `run_query`, and the decorator `hold_claim`.
#pragma once
#include "wits/base.h"

wits_result witsi_query_nodes_install(wits_world* world);
