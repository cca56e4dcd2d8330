// How the world drives utility.
#include "world/world.h"

const witsi_part witsi_utility_part = {.name = "utility"};
