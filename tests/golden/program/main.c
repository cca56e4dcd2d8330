// Prints the golden hash. With TOWN_THREADS defined, it needs the threads adapter beside the core.
#include "golden/town.h"
#ifdef TOWN_THREADS
#include "wits/adapters/threads.h"
#endif

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// With and without SIMD, and on one to four threads where there are any.
static void print_every_way(town_desc desc)
{
    for (int scalar = 0; scalar < 2; scalar++) {
        desc.scalar = scalar;
#ifdef TOWN_THREADS
        for (uint32_t threads = 1; threads <= 4; threads++) {
            wits_pool* pool;
            golden_require(NULL, wits_pool_create(threads, &pool, NULL));
            desc.jobs = wits_pool_jobs(pool);
            printf("%016" PRIx64 "\n", town_run(&desc).hash);
            wits_pool_destroy(pool);
        }
#else
        printf("%016" PRIx64 "\n", town_run(&desc).hash);
#endif
    }
}

int main(int count, char** arguments)
{
    const char* mode = count == 4 ? arguments[2] : "";
    golden_bytes file = {0};
    town_desc desc = {0};
    desc.save = strcmp(mode, "save") == 0 ? &file : NULL;
    desc.recording = strcmp(mode, "record") == 0 ? &file : NULL;
    desc.restore = strcmp(mode, "restore") == 0 ? &file : NULL;
    if (count != 2 && !desc.save && !desc.recording && !desc.restore) {
        fputs("Usage: town BAKED [save FILE | restore FILE | record FILE]\n", stderr);
        return 2;
    }
    desc.definitions = golden_read_file(arguments[1]);
    if (desc.restore) {
        file = golden_read_file(arguments[3]);
    }
    if (count == 2) {
        print_every_way(desc);
    } else {
        printf("%016" PRIx64 "\n", town_run(&desc).hash);
    }
    if (desc.save || desc.recording) {
        golden_write_file(arguments[3], file);
    }
    free(desc.definitions.data);
    free(file.data);
    return 0;
}
