// A small game for the movement tests: bodies that do as they are told, and navigation that answers from a script.
#pragma once
#include "support/support.h"
#include "wits/wits.h"

#define AT(x, y, z) ((wits_vec3){(x), (y), (z)})

#define assert_vec3(actual, ex, ey, ez)                                                                                \
    do {                                                                                                               \
        wits_vec3 checked = (actual);                                                                                  \
        assert_near(checked.x, (ex), 0.001);                                                                           \
        assert_near(checked.y, (ey), 0.001);                                                                           \
        assert_near(checked.z, (ez), 0.001);                                                                           \
    } while (0)

// The ground is the plane y = 0 within `half_size` of the origin. Paths go by `corners`, and then to `end` or the goal.
typedef struct script {
    uint32_t status;
    wits_waypoint corners[80];
    uint32_t corner_count;
    wits_vec3 end; // Of a partial path.
    float half_size;
    wits_wall walls[8];
    uint32_t wall_count;
    bool ray_hits;
    bool only_answers_moves; // A search that needs its answer at once runs out of room.

    uint32_t searches, batches, projections;
    wits_trip asked[64]; // The first searches.
    wits_trip last;
    wits_waypoint answers[300][82];
} script;

// Starts the script afresh, with complete paths and 100 m of ground each way.
script* use_script(rig* r);
void add_corner(script* nav, wits_vec3 corner, uint32_t link);

// A mover that avoids nobody, so that a test sees path following alone.
wits_entity add_mover(rig* r, wits_vec3 position);
wits_mover_desc mover_options(rig* r, wits_entity agent);

// Changes one of a mover's options.
#define SET_MOVER(r, agent, field, value)                                                                              \
    do {                                                                                                               \
        wits_mover_desc changed = mover_options((r), (agent));                                                         \
        changed.field = (value);                                                                                       \
        assert_ok((r), wits_mover_configure((r)->world, (agent), &changed));                                           \
    } while (0)

wits_move_desc to_point(wits_vec3 point);
wits_move_desc to_entity(wits_entity entity);
wits_move_answer ask_move(rig* r, wits_entity agent, wits_move_desc move);
// Fails the test unless the move starts.
wits_request start_move(rig* r, wits_entity agent, wits_move_desc move);

wits_move_info move_of(rig* r, wits_entity agent);
wits_steering steering_of(rig* r, wits_entity agent);
wits_vec3 position_of(rig* r, wits_entity entity);
void place(rig* r, wits_entity entity, wits_vec3 position);
void face(rig* r, wits_entity entity, wits_vec3 forward);
float gap_between(wits_vec3 a, wits_vec3 b);

// Moves, turns and points each body as the latest step asked.
void obey(rig* r, double dt);
// Steps of 0.1 s, each obeyed.
void play(rig* r, uint32_t count);
// Plays until the agent is idle, or fails the test. Returns the steps that took.
uint32_t play_out(rig* r, wits_entity agent);

// The moves that have ended so far, such as "aborted:replaced success".
const char* results(rig* r);
