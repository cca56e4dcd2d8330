// Plays the heist from baked files, and prints its hash. It links only libc, libm, the core and the runtime.
#include "adapters/heist.h"
#include "golden/files.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define DOOR_STEP 310

int main(int count, char** arguments)
{
    if (count != 3) {
        fputs("Usage: heist_host DEFINITIONS LEVEL\n", stderr);
        return 2;
    }
    golden_bytes definitions = golden_read_file(arguments[1]), baked = golden_read_file(arguments[2]);
    wits_instance* level;
    wits_error error;
    if (wits_instance_load(baked.data, baked.size, &level, &error) != WITS_OK) {
        fprintf(stderr, "%s: %s\n", arguments[2], error.text);
        return 1;
    }
    free(baked.data);
    heist game = heist_begin(definitions.data, definitions.size, level, DOOR_STEP);
    heist_run_to(&game, HEIST_STEPS);
    printf("%016" PRIx64 "\n", heist_hash(&game));
    wits_world_destroy(game.world);
    wits_instance_destroy(level);
    free(definitions.data);
    return 0;
}
