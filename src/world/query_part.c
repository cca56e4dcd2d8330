// How the world drives queries.
#include "world/world.h"

const witsi_part witsi_query_part = {.name = "queries"};
