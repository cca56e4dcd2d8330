// The option tables of movers, moves, scans and AI tasks.
#pragma once
#include "base/reader.h"
#include "movement/movement.h"

const wits_type_desc* witsi_mover_table(void);
const wits_type_desc* witsi_move_table(void);
const wits_type_desc* witsi_scan_table(void);
const wits_type_desc* witsi_ai_task_table(void);

// Registers them, and interns the names that movement's events carry.
wits_result witsi_movement_options_install(witsi_base* base);

// Reads the `mover` of an agent's definition, which may be null for the defaults.
void witsi_mover_read(wits_reader* reader, const wits_element* element, wits_mover_desc* desc);

// Fails unless the agent is alive and has a mover.
wits_result witsi_require_mover(const witsi_movement* movement, wits_entity agent);

// Copies a caller's move into `desc`, and checks it and its goal.
wits_result witsi_move_accept(const witsi_movement* movement, const wits_move_desc* given, wits_move_desc* desc);
