// Sorting that is stable and allocates nothing. The C library's qsort is neither, and differs between platforms.
#pragma once
#include "wits/base.h"

typedef struct witsi_ranked {
    uint64_t key;
    uint64_t value;
} witsi_ranked;

// By ascending key. `scratch` has room for `count` more.
void witsi_sort(witsi_ranked* items, witsi_ranked* scratch, uint32_t count);

// Keys that order as the numbers do. Complement one for descending order.
uint64_t witsi_float_key(float value);
uint64_t witsi_double_key(double value);
