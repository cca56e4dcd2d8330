// Makes double-sided faces walkable from above. Each that faces down is followed by a twin that faces up, unless it is
// the underside of a solid: a closed surface that is wound outwards, which has no floor inside it.
#include "formats.h"

typedef struct edge {
    float ends[2][3]; // In a fixed order, so that triangles which share the edge sort together.
    uint32_t triangle;
    int32_t direction;
} edge;

// Triangles that are joined by edges, as a union-find forest. A root holds the facts of its whole shell.
typedef struct shell {
    uint32_t parent;
    bool open;
    double volume;
} shell;

static int compare_edges(const void* a, const void* b)
{
    return memcmp(a, b, sizeof(float[2][3]));
}

static uint32_t root_of(shell* shells, uint32_t i)
{
    while (shells[i].parent != i) {
        i = shells[i].parent = shells[shells[i].parent].parent;
    }
    return i;
}

// Twice the area of the triangle's shadow, which is negative when it faces down.
static double upward_area(const wits_vec3* v, const uint32_t* corners)
{
    wits_vec3 a = v[corners[0]], b = v[corners[1]], c = v[corners[2]];
    return ((double)b.z - a.z) * ((double)c.x - a.x) - ((double)b.x - a.x) * ((double)c.z - a.z);
}

static void find_shells(const wits_vec3* v, const uint32_t* indices, uint32_t count, edge* edges, shell* shells)
{
    for (uint32_t i = 0; i < 3 * count; i++) {
        wits_vec3 a = v[indices[i]], b = v[indices[i - i % 3 + (i + 1) % 3]];
        const float ends[2][3] = {{a.x + 0.0f, a.y + 0.0f, a.z + 0.0f}, {b.x + 0.0f, b.y + 0.0f, b.z + 0.0f}}; // No -0.
        int order = memcmp(ends[0], ends[1], sizeof ends[0]); // NOLINT: any fixed order will do.
        edges[i] = (edge){.triangle = i / 3, .direction = (order > 0) - (order < 0)};
        memcpy(edges[i].ends[0], ends[order > 0], sizeof ends[0]);
        memcpy(edges[i].ends[1], ends[order <= 0], sizeof ends[0]);
        shells[i / 3].parent = i / 3;
    }
    qsort(edges, 3 * (size_t)count, sizeof *edges, compare_edges);
    for (uint32_t first = 0, end = 0; first < 3 * count; first = end) {
        int32_t balance = 0; // A closed surface runs along each edge as often one way as the other.
        for (; end < 3 * count && compare_edges(&edges[first], &edges[end]) == 0; end++) {
            balance += edges[end].direction;
            uint32_t root = root_of(shells, edges[first].triangle);
            shells[root_of(shells, edges[end].triangle)].parent = root;
        }
        shells[edges[first].triangle].open |= balance != 0;
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t* corners = &indices[3 * (size_t)i];
        shell* root = &shells[root_of(shells, i)];
        root->open |= shells[i].open;
        root->volume += upward_area(v, corners) * ((double)v[corners[0]].y + v[corners[1]].y + v[corners[2]].y);
    }
}

wits_result witsi_level_add_back_faces(wits_level* level, bool* double_sided, uint32_t count, wits_error* error)
{
    uint32_t first = level->indices.count - 3 * count, twins = 0;
    for (uint32_t i = 0; i < count; i++) {
        double_sided[i] &= upward_area(level->vertices.items, &level->indices.items[first + 3 * i]) < 0;
        twins += double_sided[i];
    }
    if (twins == 0) {
        return WITS_OK;
    }
    edge* edges = witsi_calloc(count, sizeof(edge[3]));
    shell* shells = witsi_calloc(count, sizeof *shells);
    wits_result result = edges && shells ? witsi_level_reserve(level, 0, twins, error) : WITSI_OUT_OF_MEMORY(error);
    if (result == WITS_OK) {
        uint32_t* indices = &level->indices.items[first];
        find_shells(level->vertices.items, indices, count, edges, shells);
        for (uint32_t i = 0; i < count; i++) {
            const shell* root = &shells[root_of(shells, i)];
            if (double_sided[i] && !root->open && root->volume > 0) {
                double_sided[i] = false;
                twins--;
            }
        }
        level->indices.count += 3 * twins;
        for (size_t i = count, out = (size_t)count + twins; i-- > 0;) {
            const uint32_t a = indices[3 * i], b = indices[3 * i + 1], c = indices[3 * i + 2];
            out -= 1 + (size_t)double_sided[i];
            memcpy(&indices[3 * out], (uint32_t[]){a, b, c, c, b, a},
                   (1 + (size_t)double_sided[i]) * sizeof(uint32_t[3]));
        }
    }
    free(edges);
    free(shells);
    return result;
}
