// Prints the golden hash.
#include "golden/town.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int count, char** arguments)
{
    const char* mode = count > 2 ? arguments[2] : "";
    golden_bytes file = {0};
    town_desc desc = {.scalar = strcmp(mode, "scalar") == 0};
    desc.save = strcmp(mode, "save") == 0 ? &file : NULL;
    desc.recording = strcmp(mode, "record") == 0 ? &file : NULL;
    desc.restore = strcmp(mode, "restore") == 0 ? &file : NULL;
    if (count != (desc.scalar ? 3 : desc.save || desc.recording || desc.restore ? 4 : 2)) {
        fputs("Usage: town BAKED [scalar | save FILE | restore FILE | record FILE]\n", stderr);
        return 2;
    }
    desc.definitions = golden_read_file(arguments[1]);
    if (desc.restore) {
        file = golden_read_file(arguments[3]);
    }
    printf("%016" PRIx64 "\n", town_run(&desc).hash);
    if (desc.save || desc.recording) {
        golden_write_file(arguments[3], file);
    }
    free(desc.definitions.data);
    free(file.data);
    return 0;
}
