// The physics backend. Each query is tested against the static mesh and against the moving blockers.
#include "collider.h"

#include "blockers.h"
#include "clearance.h"
#include "rays.h"

struct wits_collider {
    wits_physics physics;
    witsi_bvh tree;
    uint64_t mesh_tag;
    witsi_blockers blockers;
    witsi_blockers solids;
};

static double cast_against_subtree(const witsi_bvh* tree, uint32_t index, const witsi_traversal* traversal,
                                   const witsi_shape_cast* cast)
{
    double first = WITSI_MISS;
    if (index & WITSI_IS_LEAF) {
        const witsi_bvh_leaf* leaf = &tree->leaves[index & ~WITSI_IS_LEAF];
        float clearance[WITSI_LANES];
        for (uint32_t near_lanes = witsi_leaf_clearance(traversal, leaf, clearance); near_lanes;
             near_lanes &= near_lanes - 1) {
            witsi_triangle triangle = witsi_leaf_triangle(leaf, witsi_first_lane(near_lanes));
            first = fmin(first, witsi_cast_against_triangle(cast, &triangle));
        }
        return first;
    }
    const witsi_bvh_node* node = &tree->nodes[index];
    for (uint32_t touched = witsi_node_touched(traversal, node); touched && first > 0; touched &= touched - 1) {
        first = fmin(first, cast_against_subtree(tree, node->children[witsi_first_lane(touched)], traversal, cast));
    }
    return first;
}

// The fraction of the cast at which it first hits the mesh, or WITSI_MISS.
static double cast_against_mesh(const witsi_bvh* tree, const witsi_shape_cast* cast)
{
    witsi_traversal traversal;
    float skin = (float)WITSI_SKIN;
    wits_vec3 shape = {cast->extent.x + skin, cast->extent.y + skin, cast->extent.z + skin};
    witsi_traversal_begin(&traversal, cast->from, cast->to, shape, 1);
    return tree->leaf_count > 0 ? cast_against_subtree(tree, 0, &traversal, cast) : WITSI_MISS;
}

static wits_hit first_hit(const wits_collider* collider, const wits_sweep* sweep, wits_vec3 to)
{
    if (!witsi_is_valid_query_point(sweep->from) || !witsi_is_valid_query_point(to)) {
        return (wits_hit){.position = to};
    }
    witsi_shape_cast cast = witsi_shape_cast_of(sweep, to);
    witsi_contact first = witsi_cast_against_blockers(&collider->blockers, &cast, sweep->channel, sweep->ignore,
                                                      WITS_COUNT(sweep->ignore));
    double on_mesh = cast_against_mesh(&collider->tree, &cast);
    if (on_mesh < first.fraction) {
        first = (witsi_contact){on_mesh, {0}};
    }
    bool hit = first.fraction <= 1;
    return (wits_hit){hit, hit ? witsi_lerp_point(sweep->from, to, (float)first.fraction) : to, first.entity};
}

static void find_occluded(void* user, uint32_t worker, const wits_ray* rays, uint32_t count, uint8_t* blocked)
{
    (void)worker;
    const wits_collider* collider = user;
    witsi_mesh_occludes(&collider->tree, collider->mesh_tag, rays, count, blocked);
    for (uint32_t i = 0; collider->blockers.active > 0 && i < count; i++) {
        const wits_ray* ray = &rays[i];
        if (!blocked[i] && witsi_is_valid_query_point(ray->from) && witsi_is_valid_query_point(ray->to)) {
            witsi_shape_cast line = {.from = ray->from, .to = ray->to, .shape = WITS_SHAPE_LINE};
            witsi_contact first = witsi_cast_against_blockers(&collider->blockers, &line, ray->channel, ray->ignore,
                                                              WITS_COUNT(ray->ignore));
            blocked[i] = first.fraction <= 1;
        }
    }
}

static void find_hits(void* user, uint32_t worker, const wits_sweep* sweeps, uint32_t count, wits_hit* hits)
{
    (void)worker;
    for (uint32_t i = 0; i < count; i++) {
        hits[i] = first_hit(user, &sweeps[i], sweeps[i].to);
    }
}

static void find_overlaps(void* user, uint32_t worker, const wits_sweep* shapes, uint32_t count, uint8_t* touching)
{
    (void)worker;
    const wits_collider* collider = user;
    for (uint32_t i = 0; i < count; i++) {
        witsi_shape_cast cast = witsi_shape_cast_of(&shapes[i], shapes[i].from);
        touching[i] = witsi_is_valid_query_point(cast.from) &&
                      (witsi_cast_against_blockers(&collider->solids, &cast, 0, NULL, 0).fraction <= 1 ||
                       first_hit(collider, &shapes[i], cast.from).hit);
    }
}

wits_result witsi_collider_over(witsi_bvh tree, const wits_mesh* mesh, wits_collider** collider, wits_error* error)
{
    wits_collider* made = calloc(1, sizeof *made);
    if (!made) {
        free(tree.block);
        return WITSI_OUT_OF_MEMORY(error);
    }
    made->tree = tree;
    for (uint32_t i = 0; i < mesh->solid_count; i++) {
        wits_blocker solid = {.box = mesh->solids[i], .channels = WITS_ALL_CHANNELS};
        if (!witsi_blockers_set(&made->solids, i, &solid)) {
            wits_collider_destroy(made);
            return WITSI_OUT_OF_MEMORY(error);
        }
    }
    made->mesh_tag = witsi_digest_mesh(mesh) << 2;
    made->physics = (wits_physics){sizeof(wits_physics), true, find_occluded, find_hits, find_overlaps, made};
    *collider = made;
    return WITS_OK;
}

void wits_collider_destroy(wits_collider* collider)
{
    if (collider) {
        free(collider->tree.block);
        free(collider->blockers.entries.items);
        free(collider->solids.entries.items);
        free(collider);
    }
}

const wits_physics* wits_collider_physics(const wits_collider* collider)
{
    return collider ? &collider->physics : NULL;
}

wits_result wits_collider_set_blocker(wits_collider* collider, uint32_t id, const wits_blocker* blocker,
                                      wits_error* error)
{
    static const wits_blocker none = {0};
    if (!collider || id >= WITS_MAX_BLOCKERS) {
        return WITSI_REFUSE(error, INVALID, "a blocker needs a collider, and an id below %d", WITS_MAX_BLOCKERS);
    }
    blocker = blocker ? blocker : &none;
    wits_result result = witsi_check_box(blocker->box, "the blocker", error);
    if (result == WITS_OK && !witsi_blockers_set(&collider->blockers, id, blocker)) {
        return WITSI_OUT_OF_MEMORY(error);
    }
    return result;
}

bool wits_collider_ground(const wits_collider* collider, wits_vec3 point, float up, float down, float* height)
{
    float past_skin = 2 * (float)WITSI_SKIN;
    witsi_shape_cast line = {.from = {point.x, point.y + up + past_skin, point.z},
                             .to = {point.x, point.y - down - past_skin, point.z},
                             .shape = WITS_SHAPE_LINE};
    if (!collider || !height || !witsi_is_valid_query_point(line.from) || !witsi_is_valid_query_point(line.to)) {
        return false;
    }
    double fraction = cast_against_mesh(&collider->tree, &line);
    if (fraction <= 1) {
        // To the micrometre, so that the fraction's rounding does not show on a level floor.
        double exact = line.from.y + witsi_dvec3_from(line.to, line.from).y * fraction;
        *height = (float)(floor(exact * 1e6 + 0.5) / 1e6);
    }
    return fraction <= 1;
}
