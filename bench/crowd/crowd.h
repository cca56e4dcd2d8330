// A crowd of reference guards, run by wits or by the baselines put together. C++ only.
#pragma once
#include "bench.h"
#include "wits/entity.h"

#include <memory>
#include <vector>

constexpr float crowd_step_seconds = 1.0f / 60;

// Who is where at the start. The guards come first, and then the intruders, who only wander.
struct crowd_cast {
    std::vector<wits_transform> bodies;
    uint32_t guard_count;
    bool is_battle; // The guards are two teams that detect only each other. Else they are one, and detect everyone.

    uint32_t team_of(uint32_t body) const
    {
        return body >= guard_count ? 1 : is_battle ? body % 2 : 0;
    }
};

struct crowd_tally {
    uint64_t sightings = 0, arrivals = 0, queries = 0;
};

class crowd {
public:
    crowd_tally tally;

    virtual ~crowd() = default;
    // `intruders` says where they are now.
    virtual void step(const wits_transform* intruders) = 0;
};

class wits_crowd : public crowd {
public:
    wits_world* world = nullptr;
    uint32_t moving = 0; // Bodies that moved or turned in the latest step.
};

std::unique_ptr<wits_crowd> open_wits_crowd(const bench_level& level, const crowd_cast& cast, uint32_t threads);
std::unique_ptr<crowd> open_baseline_crowd(const bench_level& level, const crowd_cast& cast);

// A cast on its level, with the intruders as they wander.
struct crowd_stage {
    bench_level level = {};
    crowd_cast cast = {};
    std::vector<wits_transform> intruders;
    uint64_t seed = 3;

    // False for an unknown variant.
    bool open(const bench_options* options, uint32_t guards);
    void move_intruders();
    ~crowd_stage();
};
