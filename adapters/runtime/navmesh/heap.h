// The open list of a search: a binary min-heap. An outdated entry stays in it, and is skipped when it is popped.
#pragma once
#include "graph.h"

typedef struct witsi_open_node {
    float estimate;
    uint32_t index;
} witsi_open_node;

typedef WITSI_LIST(witsi_open_node) witsi_open_list;

// False when memory runs out.
static inline bool witsi_open_push(witsi_open_list* open, float estimate, uint32_t index)
{
    if (!WITSI_LIST_RESERVE(*open, 1)) {
        return false;
    }
    witsi_open_node* heap = open->items;
    uint32_t at = open->count++;
    for (; at > 0 && heap[(at - 1) / 2].estimate > estimate; at = (at - 1) / 2) {
        heap[at] = heap[(at - 1) / 2];
    }
    heap[at] = (witsi_open_node){estimate, index};
    return true;
}

static inline uint32_t witsi_open_pop(witsi_open_list* open)
{
    witsi_open_node* heap = open->items;
    uint32_t cheapest = heap[0].index, count = --open->count, at = 0;
    for (uint32_t child; (child = 2 * at + 1) < count; at = child) {
        child += heap[child + 1].estimate < heap[child].estimate;
        if (heap[count].estimate <= heap[child].estimate) {
            break;
        }
        heap[at] = heap[child];
    }
    heap[at] = heap[count];
    return cheapest;
}
