#include "golden/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Noreturn void give_up(const char* what, const char* detail)
{
    fprintf(stderr, "%s: %s\n", what, detail);
    exit(1);
}

golden_bytes golden_read_file(const char* path)
{
    golden_bytes bytes = {0};
    FILE* file = fopen(path, "rb");
    while (!file || !feof(file)) {
        char chunk[4096];
        if (!file || !golden_append(&bytes, chunk, fread(chunk, 1, sizeof chunk, file)) || ferror(file)) {
            give_up("cannot read", path);
        }
    }
    fclose(file);
    return bytes;
}

void golden_write_file(const char* path, golden_bytes bytes)
{
    FILE* file = fopen(path, "wb");
    if (!file || fwrite(bytes.data, 1, bytes.size, file) != bytes.size || fclose(file) != 0) {
        give_up("cannot write", path);
    }
}

bool golden_append(void* user, const void* bytes, size_t size)
{
    golden_bytes* to = user;
    uint8_t* grown = realloc(to->data, to->size + size + 1);
    if (grown) {
        memcpy(grown + to->size, bytes, size);
        *to = (golden_bytes){grown, to->size + size};
    }
    return grown != NULL;
}

size_t golden_read_at(void* user, uint64_t offset, void* bytes, size_t size)
{
    const golden_bytes* from = user;
    if (offset >= from->size) {
        return 0;
    }
    size_t left = from->size - (size_t)offset;
    size = size < left ? size : left;
    memcpy(bytes, from->data + offset, size);
    return size;
}

void golden_require(const wits_world* world, wits_result result)
{
    if (result != WITS_OK) {
        give_up("wits failed", world ? wits_last_error(world) : "there is no world");
    }
}
