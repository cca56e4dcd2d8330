// The user's folder of built navmeshes.
#include "cli/cli.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MOST_CACHE_BYTES ((uint64_t)1 << 30)
#define HASH_DIGITS 16

typedef struct cached {
    char name[HASH_DIGITS + sizeof ".part"];
    time_t used;
    uint64_t size;
} cached;

// $WITS_CACHE may name a folder that holds other files too.
static bool is_ours(const char* name)
{
    return strspn(name, "0123456789abcdef") == HASH_DIGITS &&
           (strcmp(name + HASH_DIGITS, ".nav") == 0 || strcmp(name + HASH_DIGITS, ".part") == 0);
}

static int latest_first(const void* a, const void* b)
{
    time_t first = ((const cached*)a)->used, second = ((const cached*)b)->used;
    return (first < second) - (first > second);
}

// Each edit of a level leaves a navmesh behind. The one used last always stays.
static void prune(const char* path)
{
    DIR* folder = opendir(path);
    if (!folder) {
        return;
    }
    SANDBOX_LIST(cached) files = {0};
    struct stat status;
    for (const struct dirent* entry; (entry = readdir(folder));) {
        if (is_ours(entry->d_name) && fstatat(dirfd(folder), entry->d_name, &status, 0) == 0) {
            cached file = {.used = status.st_atime > status.st_mtime ? status.st_atime : status.st_mtime,
                           .size = (uint64_t)status.st_size};
            memcpy(file.name, entry->d_name, strlen(entry->d_name) + 1);
            (void)SANDBOX_PUSH(files, file);
        }
    }
    if (files.count > 0) {
        qsort(files.items, files.count, sizeof *files.items, latest_first);
    }
    uint64_t total = 0;
    for (uint32_t i = 0; i < files.count; i++) {
        total += files.items[i].size;
        if (i > 0 && total > MOST_CACHE_BYTES) {
            unlinkat(dirfd(folder), files.items[i].name, 0);
        }
    }
    free(files.items);
    closedir(folder);
}

const char* cli_cache_folder(void)
{
    static char folder[4096];
    const char* own = getenv("WITS_CACHE");
    const char* caches = getenv("XDG_CACHE_HOME");
    const char* home = getenv("HOME");
    if (own) {
        snprintf(folder, sizeof folder, "%s", own);
    } else if (caches && *caches) {
        snprintf(folder, sizeof folder, "%s/wits", caches);
    } else if (home && *home) {
        snprintf(folder, sizeof folder, "%s/.cache", home);
        mkdir(folder, 0700);
        snprintf(folder, sizeof folder, "%s/.cache/wits", home);
    }
    if (!*folder || (mkdir(folder, 0700) != 0 && errno != EEXIST)) {
        return NULL;
    }
    prune(folder);
    return folder;
}
