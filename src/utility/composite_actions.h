// A composite among a behavior's actions. It becomes a tree of its own, and the action a `run_tree` of that, so that
// saves, recordings and views know it by a name as they do any other.
#pragma once
#include "utility/archetype.h"

// The behavior's map with each such action replaced. `name` is what the behavior is called unless it says otherwise.
const wits_element* witsi_lift_composites(wits_reader* reader, const witsi_archetype* archetype,
                                          const wits_element* behavior, wits_name name);
