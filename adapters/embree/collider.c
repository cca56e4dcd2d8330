// The physics backend: each question is put to the mesh and to the blockers.
#include "blockers.h"
#include "clearance.h"
#include "rays.h"

struct wits_collider {
    wits_physics physics;
    witsi_bvh tree;
    uint64_t stamp;
    witsi_blockers blockers;
    witsi_blockers solids;
};

static double meet_subtree(const witsi_bvh* tree, uint32_t index, const witsi_walk* walk, const witsi_body* body)
{
    double first = WITSI_MISS;
    if (index & WITSI_IS_PACK) {
        const witsi_pack* pack = &tree->packs[index & ~WITSI_IS_PACK];
        float room[WITSI_LANES];
        for (uint32_t tight = witsi_pack_room(walk, pack, room); tight; tight &= tight - 1) {
            witsi_triangle triangle = witsi_pack_triangle(pack, witsi_first_lane(tight));
            first = fmin(first, witsi_meets_triangle(body, &triangle));
        }
        return first;
    }
    const witsi_bvh_node* node = &tree->nodes[index];
    for (uint32_t touched = witsi_node_touched(walk, node); touched && first > 0; touched &= touched - 1) {
        first = fmin(first, meet_subtree(tree, node->children[witsi_first_lane(touched)], walk, body));
    }
    return first;
}

// The fraction of the way at which the body first meets the mesh.
static double meet_mesh(const witsi_bvh* tree, const witsi_body* body)
{
    witsi_walk walk;
    float skin = (float)WITSI_SKIN;
    wits_vec3 shape = {body->reach.x + skin, body->reach.y + skin, body->reach.z + skin};
    witsi_walk_begin(&walk, body->from, body->to, shape, 1);
    return tree->pack_count > 0 ? meet_subtree(tree, 0, &walk, body) : WITSI_MISS;
}

static wits_hit first_hit(const wits_collider* collider, const wits_sweep* sweep, wits_vec3 to)
{
    if (!witsi_is_askable(sweep->from) || !witsi_is_askable(to)) {
        return (wits_hit){.position = to};
    }
    witsi_body body = witsi_body_of(sweep, to);
    witsi_contact first =
        witsi_blockers_meet(&collider->blockers, &body, sweep->channel, sweep->ignore, WITS_COUNT(sweep->ignore));
    double on_mesh = meet_mesh(&collider->tree, &body);
    first = on_mesh < first.fraction ? (witsi_contact){on_mesh, {0}} : first;
    bool hit = first.fraction <= 1;
    return (wits_hit){hit, hit ? witsi_between(sweep->from, to, (float)first.fraction) : to, first.entity};
}

static void find_occluded(void* user, uint32_t worker, const wits_ray* rays, uint32_t count, uint8_t* blocked)
{
    (void)worker;
    const wits_collider* collider = user;
    witsi_mesh_occludes(&collider->tree, collider->stamp, rays, count, blocked);
    for (uint32_t i = 0; collider->blockers.active > 0 && i < count; i++) {
        const wits_ray* ray = &rays[i];
        if (!blocked[i] && witsi_is_askable(ray->from) && witsi_is_askable(ray->to)) {
            witsi_body line = {.from = ray->from, .to = ray->to, .shape = WITS_SHAPE_LINE};
            witsi_contact first =
                witsi_blockers_meet(&collider->blockers, &line, ray->channel, ray->ignore, WITS_COUNT(ray->ignore));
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
        witsi_body body = witsi_body_of(&shapes[i], shapes[i].from);
        touching[i] =
            witsi_is_askable(body.from) && (witsi_blockers_meet(&collider->solids, &body, 0, NULL, 0).fraction <= 1 ||
                                            first_hit(collider, &shapes[i], body.from).hit);
    }
}

wits_result wits_collider_create(const wits_mesh* mesh, wits_collider** collider, wits_error* error)
{
    wits_result result =
        collider ? witsi_check_mesh(mesh, error) : WITSI_REFUSE(error, INVALID, "the collider has no place to go");
    if (result != WITS_OK) {
        return result;
    }
    wits_collider* made = calloc(1, sizeof *made);
    result = made ? witsi_bvh_build(&made->tree, mesh, error) : WITSI_OUT_OF_MEMORY(error);
    for (uint32_t i = 0; result == WITS_OK && i < mesh->solid_count; i++) {
        wits_blocker solid = {.box = mesh->solids[i], .channels = WITS_ALL_CHANNELS};
        result = witsi_blockers_set(&made->solids, i, &solid) ? WITS_OK : WITSI_OUT_OF_MEMORY(error);
    }
    if (result != WITS_OK) {
        wits_collider_destroy(made);
        return result;
    }
    made->stamp = witsi_digest_mesh(mesh) << 2;
    made->physics = (wits_physics){sizeof(wits_physics), true, find_occluded, find_hits, find_overlaps, made};
    *collider = made;
    return WITS_OK;
}

void wits_collider_destroy(wits_collider* collider)
{
    if (collider) {
        free(collider->tree.block);
        free(collider->blockers.slots.items);
        free(collider->solids.slots.items);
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
    witsi_body line = {.from = {point.x, point.y + up + past_skin, point.z},
                       .to = {point.x, point.y - down - past_skin, point.z},
                       .shape = WITS_SHAPE_LINE};
    if (!collider || !height || !witsi_is_askable(line.from) || !witsi_is_askable(line.to)) {
        return false;
    }
    double fraction = meet_mesh(&collider->tree, &line);
    if (fraction <= 1) {
        // To the micrometre, so that the fraction's rounding does not show on a level floor.
        double exact = line.from.y + witsi_offset(line.to, line.from).y * fraction;
        *height = (float)(floor(exact * 1e6 + 0.5) / 1e6);
    }
    return fraction <= 1;
}
