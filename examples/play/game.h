// The rules of the game, and all that it asks of wits.
#pragma once
#include "level.h"

#include <memory>
#include <string>

struct Input {
    b2Vec2 direction{0, 0};
    bool runs = false, throws = false;
};

struct Person {
    wits_entity entity;
    b2Body* body;
    b2Vec2 facing{0, -1};
    std::string words;
    double spoke_at = 0;
};

struct Game {
    enum class State { stealing, escaping, escaped, caught };
    static constexpr float dt = 1.0f / 60;
    static inline const b2Vec2 door{3.5f, 15}, gold{29, 2.5f};

    // Both throw std::runtime_error with what wits says is wrong.
    explicit Game(const std::vector<char>& baked);
    void step(const Input& input);

    bool is_over() const;

    Level level;
    std::unique_ptr<wits_world, void (*)(wits_world*)> world{nullptr, wits_world_destroy};
    Person thief;
    std::vector<Person> guards;
    State state = State::stealing;
    b2Vec2 noise{0, 0};
    double noise_at = -1;

private:
    void check(wits_result result) const;
    Person spawn(const char* agent, const char* name, b2Vec2 position);
    Person& guard_of(wits_entity entity);
    void make_noise(b2Vec2 position, float loudness);
    void move_thief(const Input& input);
    void report_bodies();
    void obey_guards();
    void judge();
};
