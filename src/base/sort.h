// Sorting that is stable and allocates nothing. The C library's qsort is neither, and differs between platforms.
#pragma once
#include "wits/base.h"

typedef struct witsi_sort_item {
    uint64_t key;
    uint64_t value;
} witsi_sort_item;

// By ascending key. `scratch` has room for `count` more.
void witsi_sort(witsi_sort_item* items, witsi_sort_item* scratch, uint32_t count);

// Keys that order as the numbers do. Complement one for descending order.
uint64_t witsi_float_key(float value);
uint64_t witsi_double_key(double value);
