// How the world drives perception.
#include "world/world.h"

const witsi_part witsi_perception_part = {.name = "perception"};
