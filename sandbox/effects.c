// Stands in for a game's sounds and animations: a sound always plays, and an animation takes its time.
#include "wits/effects.h"
#include "sandbox/box.h"

#define DEFAULT_ANIMATION_TIME 1.0

void read_animations(reading* r, const wits_element* animations)
{
    for (const wits_element* item = read_children(r, animations, WITS_ELEMENT_MAP); item; item = item->next) {
        double seconds;
        if (!wits_element_number(item, &seconds) || seconds < 0) {
            reading_error(r, item->place, "an animation's length is a number of seconds, from 0 on");
        }
    }
}

static bool play_sound(void* user, wits_entity agent, wits_name name)
{
    (void)user, (void)agent, (void)name;
    return true;
}

static bool play_animation(void* user, wits_entity agent, wits_name name, bool looping, wits_token token)
{
    (void)agent;
    sandbox* box = user;
    const wits_element* given = wits_element_find(box->scene.animations, wits_name_text(box->world, name));
    double seconds = DEFAULT_ANIMATION_TIME;
    if (given) {
        wits_element_number(given, &seconds);
    }
    box->lost_memory |=
        !looping && !SANDBOX_PUSH(box->run.animations, ((animation){token, wits_now(box->world) + seconds}));
    return true;
}

wits_result install_effects(sandbox* box)
{
    wits_effects effects = {sizeof effects, .play_sound = play_sound, .play_animation = play_animation, .user = box};
    return wits_set_effects(box->world, &effects);
}

// The token of a task that was aborted meanwhile is ignored.
void finish_animations(sandbox* box)
{
    double next_step = wits_now(box->world) + box->scene.dt;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < box->run.animations.count; i++) {
        animation playing = box->run.animations.items[i];
        if (playing.ends_at <= next_step + DUE_MARGIN) {
            wits_finish_task(box->world, playing.token, WITS_SUCCESS);
        } else {
            box->run.animations.items[kept++] = playing;
        }
    }
    box->run.animations.count = kept;
}
