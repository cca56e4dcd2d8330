// How the world drives trees.
#include "world/world.h"

const witsi_part witsi_tree_part = {.name = "trees"};
