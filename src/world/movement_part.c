// How the world drives movement.
#include "world/world.h"

const witsi_part witsi_movement_part = {.name = "movement"};
