// Finds a level's closed meshes: sets of triangles in which each edge is run along as often one way as the other.
//
// One that faces outwards is solid. One that faces inwards is a room, and takes its inside out of a solid around it.
#include "faces.h"

#include <math.h>

// Vertices are the same if they round to the same tenth of a millimetre.
#define WELD_STEPS_PER_METRE 1e4
#define SMALLEST_VOLUME 1e-6

// An entry of a hash table of edges. `key` is a hash of both ends, and zero for an empty entry.
typedef struct shared_edge {
    uint64_t key;
    uint32_t first_triangle, uses;
} shared_edge;

// Triangles that are joined along edges. The sums are kept by the root of a union-find.
typedef struct shell {
    uint32_t parent, triangle_count;
    uint64_t open_edges; // The sum of a hash of each edge, which cancels against that of the same edge run backwards.
    double volume;       // Negative if it faces inwards.
    wits_box bounds;
} shell;

typedef struct shell_search {
    const wits_mesh* mesh;
    uint64_t* places; // A hash of each vertex's position.
    shared_edge* edges;
    size_t edge_mask;
    shell* shells; // By triangle.
    bool* closed;  // By triangle.
} shell_search;

static uint64_t hash_of_place(wits_vec3 point)
{
    int64_t steps[] = {(int64_t)floor(point.x * WELD_STEPS_PER_METRE + 0.5),
                       (int64_t)floor(point.y * WELD_STEPS_PER_METRE + 0.5),
                       (int64_t)floor(point.z * WELD_STEPS_PER_METRE + 0.5)};
    return witsi_digest(1, steps, sizeof steps);
}

static uint64_t hash_of_edge(const shell_search* search, uint32_t triangle, uint32_t from, uint32_t to)
{
    const uint32_t* corners = &search->mesh->indices[3 * triangle];
    return witsi_digest_word(3 * search->places[corners[from % 3]], search->places[corners[to % 3]]);
}

static shared_edge* edge_of(const shell_search* search, uint32_t triangle, uint32_t side)
{
    uint64_t key =
        (hash_of_edge(search, triangle, side, side + 1) + hash_of_edge(search, triangle, side + 1, side)) | 1;
    size_t at = (size_t)(key >> 1) & search->edge_mask;
    while (search->edges[at].key && search->edges[at].key != key) {
        at = (at + 1) & search->edge_mask;
    }
    if (!search->edges[at].key) {
        search->edges[at] = (shared_edge){key, triangle, 0};
    }
    return &search->edges[at];
}

static uint32_t shell_of(shell* shells, uint32_t triangle)
{
    while (shells[triangle].parent != triangle) {
        triangle = shells[triangle].parent = shells[shells[triangle].parent].parent;
    }
    return triangle;
}

static void add_to_shell(const shell_search* search, uint32_t triangle, uint32_t root)
{
    const wits_mesh* mesh = search->mesh;
    shell* whole = &search->shells[root];
    wits_vec3 apex = mesh->vertices[mesh->indices[3 * root]], a = mesh->vertices[mesh->indices[3 * triangle]];
    double normal[3];
    witsi_triangle_normal(mesh, triangle, normal);
    whole->volume += (normal[0] * (a.x - apex.x) + normal[1] * (a.y - apex.y) + normal[2] * (a.z - apex.z)) / 6;
    whole->triangle_count++;
    for (uint32_t k = 0; k < 3; k++) {
        whole->open_edges += hash_of_edge(search, triangle, k, k + 1) - hash_of_edge(search, triangle, k + 1, k);
        whole->bounds = witsi_box_add_point(whole->bounds, mesh->vertices[mesh->indices[3 * triangle + k]]);
    }
}

// Joins the triangles that are in no closed mesh yet along the edges that at most `most_uses` of them share.
static void find_shells(shell_search* search, uint32_t most_uses)
{
    uint32_t count = search->mesh->triangle_count;
    shell* shells = search->shells;
    memset(search->edges, 0, (search->edge_mask + 1) * sizeof *search->edges);
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t k = 0; !search->closed[i] && k < 3; k++) {
            shells[i] = (shell){.parent = i, .bounds = WITSI_EMPTY_BOX};
            edge_of(search, i, k)->uses++;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t k = 0; !search->closed[i] && k < 3; k++) {
            const shared_edge* edge = edge_of(search, i, k);
            if (edge->uses <= most_uses) {
                uint32_t root = shell_of(shells, edge->first_triangle);
                shells[shell_of(shells, i)].parent = root;
            }
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!search->closed[i]) {
            add_to_shell(search, i, shell_of(shells, i));
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        const shell* whole = &shells[shell_of(shells, i)];
        search->closed[i] = whole->open_edges == 0 && fabs(whole->volume) > SMALLEST_VOLUME;
    }
}

static bool box_holds(const wits_box* outer, const wits_box* inner)
{
    return outer->min.x <= inner->min.x && outer->min.y <= inner->min.y && outer->min.z <= inner->min.z &&
           outer->max.x >= inner->max.x && outer->max.y >= inner->max.y && outer->max.z >= inner->max.z;
}

// Leaves `closed` set on the roots of solids, and of the rooms within them. `outwards` is the sign of a solid's volume.
static bool keep_solids(shell_search* search, double outwards)
{
    const wits_mesh* mesh = search->mesh;
    wits_box level = WITSI_EMPTY_BOX;
    for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++) {
        level = witsi_box_add_point(level, mesh->vertices[mesh->indices[i]]);
    }
    WITSI_LIST(wits_box) solids = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < mesh->triangle_count; i++) {
        const shell* whole = &search->shells[i];
        if (whole->parent == i && search->closed[i] && whole->volume * outwards > 0) {
            // A mesh around all the rest is a sky box.
            search->closed[i] = whole->triangle_count == mesh->triangle_count || !box_holds(&whole->bounds, &level);
            ok = !search->closed[i] || WITSI_LIST_ADD(solids, whole->bounds);
        }
    }
    for (uint32_t i = 0; ok && i < mesh->triangle_count; i++) {
        const shell* whole = &search->shells[i];
        if (whole->parent == i && search->closed[i] && whole->volume * outwards < 0) {
            search->closed[i] = false;
            for (uint32_t k = 0; k < solids.count && !search->closed[i]; k++) {
                search->closed[i] = box_holds(&solids.items[k], &whole->bounds);
            }
        }
    }
    free(solids.items);
    return ok;
}

bool witsi_mark_closed_meshes(const wits_mesh* mesh, bool inside_out, uint8_t* faces)
{
    size_t edge_count = 4;
    while (edge_count / 4 < mesh->triangle_count) {
        edge_count *= 2;
    }
    shell_search search = {mesh,
                           witsi_calloc(mesh->vertex_count, sizeof *search.places),
                           calloc(edge_count, sizeof *search.edges),
                           edge_count - 1,
                           witsi_calloc(mesh->triangle_count, sizeof *search.shells),
                           witsi_calloc(mesh->triangle_count, sizeof *search.closed)};
    double outwards = inside_out ? -1 : 1;
    bool ok = search.places && search.edges && search.shells && search.closed;
    if (ok) {
        for (uint32_t i = 0; i < mesh->vertex_count; i++) {
            search.places[i] = hash_of_place(mesh->vertices[i]);
        }
        find_shells(&search, 2);
        find_shells(&search, UINT32_MAX); // Blocks that share a face or an edge.
        ok = keep_solids(&search, outwards);
    }
    for (uint32_t i = 0; ok && i < mesh->triangle_count; i++) {
        if (search.closed[shell_of(search.shells, i)]) {
            double normal[3];
            witsi_triangle_normal(mesh, i, normal);
            faces[i] |= normal[1] * outwards < 0 ? WITSI_FACE_ENTERS : WITSI_FACE_LEAVES;
        }
    }
    free(search.places);
    free(search.edges);
    free(search.shells);
    free(search.closed);
    return ok;
}
