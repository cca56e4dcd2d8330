// Most rethinks change nothing, and that can be proved without evaluating a curve.
//
// Each consideration has a table of straight segments that enclose its values. These give a floor for the running
// behavior, and a close ceiling for the few rivals that bounds.h leaves.
#pragma once
#include "utility/utility.h"

void witsi_estimates_build(wits_reader* reader, witsi_behavior* behavior);

// True only if a rethink would leave the running behavior as it is, and have no side effect. False proves nothing.
bool witsi_incumbent_surely_stays(const witsi_brain* brain);
