#include "level.h"

#include <algorithm>
#include <cmath>

const std::vector<b2AABB> Level::walls = {
    {{0, 0}, {32, 1}},      {{0, 17}, {32, 18}}, {{0, 1}, {1, 17}},  {{31, 1}, {32, 17}}, // The outer walls.
    {{6, 5}, {7, 17}},      {{12, 6}, {15, 12}}, {{20, 1}, {21, 8}}, {{20, 11}, {21, 17}},
    {{25, 9.5f}, {27, 13}}, {{24, 4}, {27, 5}},
};

namespace {

b2PolygonShape box(const b2AABB& wall, float grown_by)
{
    b2PolygonShape shape;
    shape.SetAsBox(wall.GetExtents().x + grown_by, wall.GetExtents().y + grown_by, wall.GetCenter(), 0);
    return shape;
}

struct NearestHit : b2RayCastCallback {
    uint16 layer = 0;
    float nearest = 1;

    float ReportFixture(b2Fixture* fixture, const b2Vec2&, const b2Vec2&, float fraction) override
    {
        if (fixture->GetFilterData().categoryBits == layer) {
            nearest = std::min(nearest, fraction);
        }
        return nearest;
    }
};

} // namespace

Level::Level()
{
    b2BodyDef still;
    b2Body* ground = world.CreateBody(&still);
    for (const b2AABB& bounds : walls) {
        b2PolygonShape solid = box(bounds, 0), grown = box(bounds, body_radius * 0.9f);
        ground->CreateFixture(&solid, 0);
        b2FixtureDef fixture;
        fixture.shape = &grown;
        fixture.filter.categoryBits = margin;
        fixture.filter.maskBits = 0;
        ground->CreateFixture(&fixture);

        b2PolygonShape around = box(bounds, body_radius * 2);
        corners.insert(corners.end(), around.m_vertices, around.m_vertices + around.m_count);
    }
}

b2Body* Level::add_person(b2Vec2 position)
{
    b2BodyDef def;
    def.type = b2_dynamicBody;
    def.position = position;
    def.fixedRotation = true;
    b2CircleShape circle;
    circle.m_radius = body_radius;
    b2FixtureDef fixture;
    fixture.shape = &circle;
    fixture.density = 1;
    fixture.friction = 0;
    fixture.filter.categoryBits = person;
    b2Body* body = world.CreateBody(&def);
    body->CreateFixture(&fixture);
    return body;
}

void Level::step(float dt)
{
    world.Step(dt, 6, 2);
}

float Level::clear_fraction(b2Vec2 from, b2Vec2 to, Layer layer) const
{
    NearestHit hit;
    hit.layer = layer;
    if (b2DistanceSquared(from, to) > 0) { // Box2D asserts on a ray of no length.
        world.RayCast(&hit, from, to);
    }
    return hit.nearest;
}

b2Vec2 Level::reach(b2Vec2 from, b2Vec2 to) const
{
    return from + clear_fraction(from, to, wall) * (to - from);
}

// Dijkstra's search over the walls' corners. A goal that cannot be reached gives a partial path.
wits_path Level::find_path(b2Vec2 from, b2Vec2 to, std::vector<wits_waypoint>& points) const
{
    struct Stop {
        b2Vec2 position;
        float cost = INFINITY;
        const Stop* previous = nullptr;
        bool is_done = false;
    };
    std::vector<Stop> stops = {{from, 0}, {to}};
    for (b2Vec2 corner : corners) {
        stops.push_back({corner});
    }
    const Stop *goal = &stops[1], *nearest = &stops[0];
    auto urgency = [](const Stop& stop) { return stop.is_done ? INFINITY : stop.cost; };
    for (Stop* at = &stops[0]; nearest != goal && std::isfinite(urgency(*at));) {
        at->is_done = true;
        if (at == goal || b2Distance(at->position, to) < b2Distance(nearest->position, to)) {
            nearest = at;
        }
        for (Stop& next : stops) {
            float cost = at->cost + b2Distance(at->position, next.position);
            if (cost < next.cost && clear_fraction(at->position, next.position, margin) == 1) {
                next.cost = cost;
                next.previous = at;
            }
        }
        at = &*std::min_element(stops.begin(), stops.end(), [&](auto& a, auto& b) { return urgency(a) < urgency(b); });
    }
    for (const Stop* stop = nearest; stop; stop = stop->previous) {
        points.insert(points.begin(), {raised(stop->position), 0});
    }
    uint32_t status = nearest == goal ? WITS_PATH_COMPLETE : WITS_PATH_PARTIAL;
    return {status, uint32_t(points.size()), points.data(), nearest->cost, 0};
}

wits_physics Level::physics()
{
    wits_physics physics = {};
    physics.struct_size = sizeof physics;
    physics.user = this;
    physics.occluded = [](void* user, uint32_t, const wits_ray* rays, uint32_t count, uint8_t* blocked) noexcept {
        for (uint32_t i = 0; i < count; i++) {
            blocked[i] = static_cast<Level*>(user)->clear_fraction(flat(rays[i].from), flat(rays[i].to), wall) < 1;
        }
    };
    return physics;
}

wits_navigation Level::navigation()
{
    wits_navigation navigation = {};
    navigation.struct_size = sizeof navigation;
    navigation.user = this;
    navigation.find_paths = [](void* user, uint32_t, const wits_trip* trips, uint32_t count, wits_path* paths) {
        Level& level = *static_cast<Level*>(user);
        level.answers.assign(count, {});
        for (uint32_t i = 0; i < count; i++) {
            paths[i] = level.find_path(flat(trips[i].from), flat(trips[i].to), level.answers[i]);
        }
    };
    return navigation;
}
