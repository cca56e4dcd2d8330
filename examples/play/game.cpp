#include "game.h"

#include <algorithm>
#include <cstdio>
#include <stdexcept>

namespace {
constexpr float walk_speed = 2.5f, run_speed = 5, throw_range = 7, arms_length = 1;
constexpr uint64_t steps_per_footfall = 20;
} // namespace

Game::Game(const std::vector<char>& baked)
{
    wits_world* created = nullptr;
    check(wits_world_create(nullptr, &created));
    world.reset(created);
    wits_physics physics = level.physics();
    wits_navigation navigation = level.navigation();
    check(wits_set_physics(created, &physics));
    check(wits_set_navigation(created, &navigation));
    check(wits_load_baked(created, baked.data(), baked.size()));
    wits_events_subscribe(created, WITS_EVENT_BIT(WITS_EVENT_LOG));

    thief = spawn("thief", "thief", door);
    for (auto [beat, start] : {std::pair{"yard", b2Vec2{10, 15}}, {"vault", {23, 7}}}) {
        guards.push_back(spawn("guard", beat, start));
        check(wits_key_set(created, guards.back().entity, wits_name_of("beat"), wits_name_value(wits_name_of(beat))));
    }
}

void Game::step(const Input& input)
{
    move_thief(input);
    level.step(dt);
    report_bodies();
    check(wits_step(world.get(), dt));
    obey_guards();
    judge();
}

bool Game::is_over() const
{
    return state == State::escaped || state == State::caught;
}

void Game::check(wits_result result) const
{
    if (result != WITS_OK) {
        throw std::runtime_error(world ? wits_last_error(world.get()) : "cannot create a world");
    }
}

Person Game::spawn(const char* agent, const char* name, b2Vec2 position)
{
    wits_entity_desc desc;
    wits_entity_defaults(&desc, sizeof desc);
    check(wits_agent_properties(world.get(), wits_name_of(agent), &desc));
    desc.name = wits_intern(world.get(), name);
    desc.position = raised(position);
    desc.radius = Level::body_radius;
    Person person;
    check(wits_spawn(world.get(), wits_name_of(agent), &desc, &person.entity));
    person.body = level.add_person(position);
    return person;
}

Person& Game::guard_of(wits_entity entity)
{
    return *std::find_if(guards.begin(), guards.end(), [&](auto& guard) { return guard.entity.id == entity.id; });
}

void Game::make_noise(b2Vec2 position, float loudness)
{
    wits_noise_report report;
    wits_noise_report_defaults(&report, sizeof report);
    report.position = raised(position);
    report.loudness = loudness;
    check(wits_report_noise(world.get(), &report));
    noise = position;
    noise_at = wits_now(world.get());
}

void Game::move_thief(const Input& input)
{
    b2Vec2 direction = input.direction, position = thief.body->GetPosition();
    bool moves = direction.Normalize() > 0;
    thief.body->SetLinearVelocity((input.runs ? run_speed : walk_speed) * direction);
    if (moves) {
        thief.facing = direction;
    }
    if (moves && input.runs && wits_step_count(world.get()) % steps_per_footfall == 0) {
        make_noise(position, 1);
    }
    if (input.throws) {
        b2Vec2 impact = level.reach(position, position + throw_range * thief.facing);
        make_noise(impact - Level::body_radius * thief.facing, 1.5f);
    }
}

void Game::report_bodies()
{
    std::vector<wits_entity> entities;
    std::vector<wits_transform> transforms;
    auto add = [&](const Person& person) {
        entities.push_back(person.entity);
        transforms.push_back(
            {raised(person.body->GetPosition()), raised(person.facing), raised(person.body->GetLinearVelocity())});
    };
    add(thief);
    std::for_each(guards.begin(), guards.end(), add);
    check(wits_set_transforms(world.get(), entities.data(), transforms.data(), uint32_t(entities.size())));
}

void Game::obey_guards()
{
    for (Person& guard : guards) {
        guard.body->SetLinearVelocity({0, 0}); // Or one that is pushed would slide for ever.
    }
    uint32_t count;
    for (const wits_steering* wish = wits_active_steering(world.get(), &count); count > 0; wish++, count--) {
        Person& guard = guard_of(wish->agent);
        guard.body->SetLinearVelocity(flat(wish->desired_velocity));
        guard.facing = flat(wish->desired_facing);
        if (wish->sets_look) {
            check(wits_entity_set_look(world.get(), wish->agent, wish->desired_look));
        }
    }
    for (const wits_event* event = wits_events(world.get(), &count); count > 0; event++, count--) {
        Person& guard = guard_of(event->agent);
        guard.words = event->text;
        guard.spoke_at = wits_now(world.get());
        std::printf("%.1f s: %s\n", guard.spoke_at, event->text);
    }
}

void Game::judge()
{
    auto is_near = [&](b2Vec2 point) { return b2Distance(thief.body->GetPosition(), point) < arms_length; };
    if (std::any_of(guards.begin(), guards.end(), [&](auto& guard) { return is_near(guard.body->GetPosition()); })) {
        state = State::caught;
    } else if (state == State::stealing && is_near(gold)) {
        state = State::escaping;
    } else if (state == State::escaping && is_near(door)) {
        state = State::escaped;
    }
}
