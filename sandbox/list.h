// Growing arrays.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// Start from zeros, and free `items` at the end.
#define SANDBOX_LIST(type)                                                                                             \
    struct {                                                                                                           \
        type* items;                                                                                                   \
        uint32_t count, capacity;                                                                                      \
    }

#define SANDBOX_ITEM_SIZE(list) sizeof(*(list).items) // NOLINT(bugprone-sizeof-expression): items may be pointers

/// Makes room for `total` items, and returns false if memory runs out.
#define SANDBOX_RESERVE(list, total)                                                                                   \
    ((total) <= (list).capacity || sandbox_grow(&(list).items, &(list).capacity, (total), SANDBOX_ITEM_SIZE(list)))

/// Appends an item, and returns false if memory runs out.
#define SANDBOX_PUSH(list, item)                                                                                       \
    (SANDBOX_RESERVE(list, (list).count + 1) && ((list).items[(list).count++] = (item), true))

bool sandbox_grow(void* items_pointer, uint32_t* capacity, uint32_t total, size_t item_size);

/// FNV-1a, continued from `hash`.
uint64_t sandbox_hash(uint64_t hash, const void* bytes, size_t size);
