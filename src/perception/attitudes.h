// How one entity regards another.
#pragma once
#include "entity/entities.h"
#include "wits/perception.h"

typedef struct witsi_perception witsi_perception;

#define WITSI_ATTITUDE_PURPOSE "attitude"

// Teams are held as their number plus one, so that no team is zero.
typedef struct witsi_attitude_rule {
    uint8_t from, to, attitude;
} witsi_attitude_rule;

// Sight culls by a mask with a bit for no team and for each of the first teams. The last bit stands for all the rest.
#define WITSI_OTHER_TEAMS 31u

typedef struct witsi_attitudes {
    WITSI_ARRAY(witsi_attitude_rule) rules; // By `from`, then `to`.
    wits_name callback;
    bool changed; // Since the last phase.

    bool masks_valid;
    // masks[team + 1][attitudes] has the bit of each team that `team` regards with one of those attitudes, callbacks
    // aside.
    uint32_t masks[256][8];
} witsi_attitudes;

// WITSI_NO_ATTITUDE removes the rule.
#define WITSI_NO_ATTITUDE 3u
wits_result witsi_attitude_set(witsi_perception* perception, int32_t from, int32_t to, uint32_t attitude);

// `other` may be dead or none, and is then neutral.
uint32_t witsi_attitude_of(const witsi_perception* perception, const witsi_body* listener, wits_entity other);

static inline bool witsi_is_any_attitude(uint32_t attitudes)
{
    return attitudes >= 7;
}

static inline bool witsi_regards_as(const witsi_perception* perception, const witsi_body* listener, wits_entity other,
                                    uint32_t attitudes)
{
    return witsi_is_any_attitude(attitudes) ||
           (attitudes & WITS_ATTITUDE_BIT(witsi_attitude_of(perception, listener, other))) != 0;
}

static inline uint32_t witsi_team_bit(int32_t team)
{
    return (uint32_t)(team + 1) < WITSI_OTHER_TEAMS ? (uint32_t)(team + 1) : WITSI_OTHER_TEAMS;
}

void witsi_attitudes_make_masks(witsi_attitudes* attitudes);

// The host's function of that name and purpose, or null. Unlike witsi_callback_find it records no error.
const witsi_callback* witsi_host_callback(const witsi_base* base, const char* purpose, wits_name name);
