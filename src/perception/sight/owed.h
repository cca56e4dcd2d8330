// The visibility answers that sight awaits from the host.
#pragma once
#include "base/owed.h"
#include "perception/perception.h"

void witsi_sight_list_owed(const witsi_perception* perception, const witsi_owed_visitor* visitor);
