// The stable sort by 64-bit keys. Short arrays are merge sorted, and long ones radix sorted.
#include "base/sort.h"

#include <string.h>

#define WITSI_SHORT_RUN 12u
#define WITSI_LONG_RUN 512u

static void insertion_sort_ranked(witsi_sort_item* items, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++) {
        witsi_sort_item item = items[i];
        uint32_t at = i;
        for (; at > 0 && items[at - 1].key > item.key; at--) {
            items[at] = items[at - 1];
        }
        items[at] = item;
    }
}

// One counting pass for each byte of the key, lowest first. `varying` has the bits that differ between keys, and a byte
// with none is skipped.
static void radix_sort_ranked(witsi_sort_item* items, witsi_sort_item* scratch, uint32_t count, uint64_t varying)
{
    witsi_sort_item *from = items, *to = scratch;
    for (uint32_t shift = 0; shift < 64; shift += 8) {
        if ((varying >> shift & 255) == 0) {
            continue;
        }
        uint32_t offsets[256] = {0};
        for (uint32_t i = 0; i < count; i++) {
            offsets[from[i].key >> shift & 255]++;
        }
        for (uint32_t byte = 0, offset = 0; byte < 256; byte++) {
            uint32_t size = offsets[byte];
            offsets[byte] = offset;
            offset += size;
        }
        for (uint32_t i = 0; i < count; i++) {
            to[offsets[from[i].key >> shift & 255]++] = from[i];
        }
        witsi_sort_item* emptied = from;
        from = to;
        to = emptied;
    }
    if (from != items) {
        memcpy(items, from, count * sizeof *items);
    }
}

static void merge_sort_ranked(witsi_sort_item* items, witsi_sort_item* scratch, uint32_t count)
{
    if (count <= WITSI_SHORT_RUN) {
        insertion_sort_ranked(items, count);
        return;
    }
    uint32_t half = count / 2;
    merge_sort_ranked(items, scratch, half);
    merge_sort_ranked(items + half, scratch, count - half);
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

void witsi_sort(witsi_sort_item* items, witsi_sort_item* scratch, uint32_t count)
{
    if (count < WITSI_LONG_RUN) {
        merge_sort_ranked(items, scratch, count);
        return;
    }
    uint64_t varying = 0;
    bool is_sorted = true;
    for (uint32_t i = 1; i < count; i++) {
        varying |= items[i].key ^ items[0].key;
        is_sorted &= items[i - 1].key <= items[i].key;
    }
    radix_sort_ranked(items, scratch, count, is_sorted ? 0 : varying);
}

uint64_t witsi_float_key(float value)
{
    return witsi_double_key(value);
}

// Flipping a negative number's bits, and a positive one's sign, makes their order as integers match.
uint64_t witsi_double_key(double value)
{
    value += 0.0; // Makes a negative zero equal to zero.
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 63 ? ~bits : bits | (uint64_t)1 << 63;
}
