#include "base/sort.h"

#include <string.h>

#define WITSI_SHORT_RUN 12u

static void sort_by_insertion(witsi_ranked* items, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++) {
        witsi_ranked item = items[i];
        uint32_t at = i;
        for (; at > 0 && items[at - 1].key > item.key; at--) {
            items[at] = items[at - 1];
        }
        items[at] = item;
    }
}

void witsi_sort(witsi_ranked* items, witsi_ranked* scratch, uint32_t count)
{
    if (count <= WITSI_SHORT_RUN) {
        sort_by_insertion(items, count);
        return;
    }
    uint32_t half = count / 2;
    witsi_sort(items, scratch, half);
    witsi_sort(items + half, scratch, count - half);
    if (items[half - 1].key <= items[half].key) {
        return;
    }
    memcpy(scratch, items, half * sizeof *items);
    uint32_t left = 0, right = half, out = 0;
    while (left < half && right < count) {
        bool from_right = items[right].key < scratch[left].key;
        items[out++] = *(from_right ? &items[right] : &scratch[left]);
        right += from_right;
        left += !from_right;
    }
    memcpy(items + out, scratch + left, (half - left) * sizeof *items);
}

uint64_t witsi_float_key(float value)
{
    return witsi_double_key(value);
}

uint64_t witsi_double_key(double value)
{
    value += 0.0; // Makes a negative zero equal to zero.
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 63 ? ~bits : bits | (uint64_t)1 << 63;
}
