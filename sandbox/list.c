#include "sandbox/list.h"

#include <stdlib.h>
#include <string.h>

bool sandbox_grow(void* items_pointer, uint32_t* capacity, uint32_t total, size_t item_size)
{
    size_t room = (size_t)total + total / 2 + 4;
    void* items;
    memcpy(&items, items_pointer, sizeof items);
    items = room <= UINT32_MAX && room <= SIZE_MAX / item_size ? realloc(items, room * item_size) : NULL;
    if (items) {
        memcpy(items_pointer, &items, sizeof items);
        *capacity = (uint32_t)room;
    }
    return items != NULL;
}

uint64_t sandbox_hash(uint64_t hash, const void* bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ ((const uint8_t*)bytes)[i]) * 0x100000001b3u;
    }
    return hash;
}
