// Shares, writes and reads a mesh's hierarchy. A file holds only the tree's branching and its leaves. The bounds and
// the indices are derived again, so that no file can make them disagree.
#include "collider.h"

witsi_ray_mesh* witsi_ray_mesh_over(witsi_bvh tree, uint64_t digest, const wits_box* solids, uint32_t solid_count)
{
    witsi_ray_mesh* mesh = calloc(1, sizeof *mesh);
    if (!mesh) {
        free(tree.block);
        return NULL;
    }
    atomic_init(&mesh->users, 1);
    mesh->tree = tree;
    mesh->digest = digest;
    mesh->bounds = witsi_bvh_fit(&mesh->tree);
    for (uint32_t i = 0; i < solid_count; i++) {
        mesh->bounds = witsi_box_add_box(mesh->bounds, solids[i]);
        if (!witsi_blockers_set(&mesh->solids, i, &(wits_blocker){.box = solids[i], .channels = WITS_ALL_CHANNELS},
                                NULL)) {
            witsi_ray_mesh_release(mesh);
            return NULL;
        }
    }
    return mesh;
}

void witsi_ray_mesh_release(witsi_ray_mesh* mesh)
{
    if (mesh && atomic_fetch_sub(&mesh->users, 1) == 1) {
        free(mesh->tree.block);
        free(mesh->solids.entries.items);
        free(mesh);
    }
}

// A node in a file. Nodes and leaves both come in depth-first order.
typedef struct stored_node {
    uint8_t child_count, leaf_lanes;
} stored_node;

void witsi_ray_mesh_write(const witsi_ray_mesh* mesh, witsi_blob_writer* writer)
{
    const witsi_bvh* tree = &mesh->tree;
    WITSI_BLOB_PUT(writer, mesh->digest);
    WITSI_BLOB_PUT(writer, mesh->solids.entries.count);
    for (uint32_t i = 0; i < mesh->solids.entries.count; i++) {
        WITSI_BLOB_PUT(writer, mesh->solids.entries.items[i].blocker.box);
    }
    WITSI_BLOB_PUT(writer, tree->node_count);
    WITSI_BLOB_PUT(writer, tree->leaf_count);
    for (uint32_t i = 0; i < tree->node_count; i++) {
        stored_node node = {(uint8_t)tree->nodes[i].child_count, (uint8_t)tree->nodes[i].leaf_lanes};
        WITSI_BLOB_PUT(writer, node);
    }
    witsi_blob_put(writer, tree->leaves, tree->leaf_count * sizeof *tree->leaves);
}

static uint32_t read_node(witsi_bvh* tree, uint32_t most_nodes, uint32_t depth, witsi_blob_reader* reader)
{
    stored_node stored;
    WITSI_BLOB_GET(reader, stored);
    if (!witsi_blob_expect(reader, stored.child_count >= 1 && stored.child_count <= WITSI_LANES &&
                                       depth < WITSI_BVH_MAX_DEPTH && tree->node_count < most_nodes)) {
        return 0;
    }
    uint32_t index = tree->node_count++;
    witsi_bvh_node* node = &tree->nodes[index];
    *node = (witsi_bvh_node){.child_count = stored.child_count};
    for (uint32_t lane = 0; lane < stored.child_count; lane++) {
        node->children[lane] = stored.leaf_lanes >> lane & 1 ? tree->leaf_count++ | WITSI_IS_LEAF
                                                             : read_node(tree, most_nodes, depth + 1, reader);
    }
    return index;
}

static void read_tree(witsi_bvh* tree, witsi_blob_reader* reader)
{
    uint32_t nodes = witsi_blob_get_count(reader, sizeof(stored_node));
    uint32_t leaves = witsi_blob_get_count(reader, sizeof(witsi_bvh_leaf));
    if (!witsi_blob_expect(reader, leaves <= WITS_MAX_TRIANGLES && nodes <= leaves && (nodes > 0) == (leaves > 0)) ||
        leaves == 0 || !witsi_blob_allocated(reader, witsi_bvh_reserve(tree, nodes, leaves))) {
        return;
    }
    read_node(tree, nodes, 0, reader);
    witsi_blob_expect(reader, tree->node_count == nodes && tree->leaf_count == leaves);
    witsi_blob_get(reader, tree->leaves, leaves * sizeof *tree->leaves);
    for (uint32_t i = 0; i < leaves * WITSI_LANES && reader->result == WITS_OK; i++) {
        witsi_triangle triangle = witsi_leaf_triangle(&tree->leaves[i / WITSI_LANES], i % WITSI_LANES);
        for (uint32_t k = 0; k < 3; k++) {
            witsi_blob_expect(reader, witsi_is_within(triangle.corners[k], WITS_MAX_COORDINATE));
        }
    }
}

witsi_ray_mesh* witsi_ray_mesh_read(witsi_blob_reader* reader)
{
    uint64_t digest;
    WITSI_BLOB_GET(reader, digest);
    uint32_t solid_count;
    wits_box* solids = witsi_blob_get_array(reader, &solid_count, sizeof *solids);
    for (uint32_t i = 0; i < solid_count; i++) {
        witsi_blob_expect(reader, witsi_check_box(solids[i], "a solid", NULL) == WITS_OK);
    }
    witsi_bvh tree = {0};
    read_tree(&tree, reader);
    witsi_ray_mesh* mesh = NULL;
    if (reader->result == WITS_OK) {
        mesh = witsi_ray_mesh_over(tree, digest, solids, solid_count);
        witsi_blob_allocated(reader, mesh != NULL);
    } else {
        free(tree.block);
    }
    free(solids);
    return mesh;
}

static bool is_same_triangle(const witsi_triangle* a, const witsi_triangle* b)
{
    bool same = true;
    for (uint32_t k = 0; k < 3; k++) {
        same &= a->corners[k].x == b->corners[k].x && a->corners[k].y == b->corners[k].y &&
                a->corners[k].z == b->corners[k].z;
    }
    return same;
}

// A leaf repeats triangles to fill its lanes. A quad's second triangle runs along the shared edge the other way.
void witsi_ray_mesh_triangles(const witsi_ray_mesh* mesh, wits_triangle_fn* visit, void* user)
{
    for (uint32_t i = 0; i < mesh->tree.leaf_count; i++) {
        witsi_triangle lanes[WITSI_LANES];
        for (uint32_t lane = 0; lane < WITSI_LANES; lane++) {
            lanes[lane] = witsi_leaf_triangle(&mesh->tree.leaves[i], lane);
            uint32_t first = 0;
            while (!is_same_triangle(&lanes[first], &lanes[lane])) {
                first++;
            }
            const wits_vec3* corners = lanes[lane].corners;
            bool is_second = lane >= WITSI_LEAF_QUADS;
            if (first == lane) {
                visit(user, (wits_vec3[]){corners[is_second], corners[!is_second], corners[2]});
            }
        }
    }
}
