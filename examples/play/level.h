// The game's own physics and paths, with Box2D, and how they are lent to wits. Box2D's y is wits' z.
#pragma once
#include "wits/wits.h"

#include <box2d/box2d.h>
#include <vector>

inline b2Vec2 flat(wits_vec3 v)
{
    return {v.x, v.z};
}

inline wits_vec3 raised(b2Vec2 v)
{
    return {v.x, 0, v.y};
}

class Level {
public:
    static constexpr float width = 32, height = 18, body_radius = 0.4f;
    static const std::vector<b2AABB> walls;

    Level();
    b2Body* add_person(b2Vec2 position);
    void step(float dt);

    // How far a ray gets before a wall stops it.
    b2Vec2 reach(b2Vec2 from, b2Vec2 to) const;

    // The level must outlive the world that is given these.
    wits_physics physics();
    wits_navigation navigation();

private:
    enum Layer : uint16 { wall = 1, person = 2, margin = 4 }; // A margin is a wall grown by a body's radius.

    float clear_fraction(b2Vec2 from, b2Vec2 to, Layer layer) const;
    wits_path find_path(b2Vec2 from, b2Vec2 to, std::vector<wits_waypoint>& points) const;

    b2World world{{0, 0}};
    std::vector<b2Vec2> corners;
    std::vector<std::vector<wits_waypoint>> answers; // wits reads them until it next asks.
};
