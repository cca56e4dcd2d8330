// One question at a time to the world's backends, for nodes and scripts that do not know which ones the host lent.
#include "entity/entities.h"

static wits_result begin_backend_question(wits_world* world, wits_vec3 from, wits_vec3 to, wits_hit* hit)
{
    WITSI_TRY(witsi_require_unfaulted(&world->base));
    if (!hit || !witsi_is_finite(from) || !witsi_is_finite(to)) {
        return witsi_fail(&world->base, WITS_ERROR_INVALID, "a ray or a projection needs finite points, and a hit");
    }
    *hit = (wits_hit){0};
    return WITS_OK;
}

// The host's answer is not trusted.
static wits_result end_backend_question(wits_hit* hit, wits_vec3 otherwise)
{
    if (!hit->hit) {
        *hit = (wits_hit){0};
    }
    hit->position = hit->hit && witsi_is_finite(hit->position) ? hit->position : otherwise;
    return WITS_OK;
}

static wits_walker walker_of_asker(wits_world* world, wits_entity agent)
{
    const witsi_body* body = witsi_body_of(world->state.entities, agent);
    return (wits_walker){body->radius, body->height, world->nav_filter_of(world, agent)};
}

wits_result wits_cast_ray(wits_world* world, const wits_ray* ray, wits_hit* hit)
{
    const wits_physics* physics = &world->base.physics;
    WITSI_TRY(ray ? WITS_OK : witsi_fail(&world->base, WITS_ERROR_INVALID, "the ray is null"));
    WITSI_TRY(begin_backend_question(world, ray->from, ray->to, hit));
    if (physics->sweep) {
        wits_sweep sweep = {
            .from = ray->from, .to = ray->to, .channel = ray->channel, .ignore = {ray->ignore[0], ray->ignore[1]}};
        physics->sweep(physics->user, 0, &sweep, 1, hit);
    } else if (physics->occluded) {
        uint8_t blocked = 0;
        physics->occluded(physics->user, 0, ray, 1, &blocked);
        *hit = (wits_hit){.hit = blocked != 0, .position = ray->to};
    }
    return end_backend_question(hit, ray->to);
}

wits_result wits_cast_navigation_ray(wits_world* world, wits_entity agent, wits_vec3 from, wits_vec3 to, wits_hit* hit)
{
    const wits_navigation* navigation = &world->base.navigation;
    WITSI_TRY(witsi_require_alive(world->state.entities, agent));
    WITSI_TRY(begin_backend_question(world, from, to, hit));
    if (navigation->rays) {
        navigation->rays(navigation->user, 0, &(wits_trip){walker_of_asker(world, agent), from, to, 0}, 1, hit);
    }
    return end_backend_question(hit, to);
}

wits_result wits_project_point(wits_world* world, wits_entity agent, wits_vec3 point, float sideways, float vertical,
                               wits_hit* hit)
{
    const wits_navigation* navigation = &world->base.navigation;
    WITSI_TRY(witsi_require_alive(world->state.entities, agent));
    WITSI_TRY(begin_backend_question(world, point, (wits_vec3){sideways, vertical, 0}, hit));
    if (sideways < 0 || vertical < 0) {
        return witsi_fail(&world->base, WITS_ERROR_INVALID, "how far a projection searches must not be negative");
    }
    if (navigation->project) {
        wits_projection projection = {walker_of_asker(world, agent), point, sideways, vertical, vertical};
        navigation->project(navigation->user, 0, &projection, 1, hit);
    } else {
        *hit = (wits_hit){.hit = true, .position = point};
    }
    return end_backend_question(hit, point);
}
