// The tasks `play_sound` and `play_animation`, which call the host's effects backend.
#include "brain/calls.h"
#include "nodes/nodes.h"

typedef struct effect_options {
    wits_name name;
    wits_bool looping, blocking;
} effect_options;

// `play_sound` has only the first.
static const wits_option effect_table[] = {
    {WITS_OPTION(effect_options, name, NAME), .flags = WITS_OPTION_REQUIRED, .help = "What the host calls it."},
    {WITS_OPTION(effect_options, looping, BOOL), .help = "It repeats, and the task succeeds at once."},
    {WITS_OPTION(effect_options, blocking, BOOL), .initial = 1,
     .help = "The task waits until the host reports the end."},
};

static const wits_effects* effects_of(const wits_call* call)
{
    return &((const witsi_frame*)call->frame)->brain->base->effects;
}

enum { SOUND_BACKEND = 1, ANIMATION_BACKEND = 2 };

// Fails the task. A crowd would repeat the warning in every step, so each world gives it once.
static wits_status fail_for_backend(const wits_call* call, uint32_t backend, const char* task)
{
    witsi_base* base = &call->world->base;
    if (!(base->warned_backends & backend)) {
        base->warned_backends |= backend;
        witsi_warn(base, call->agent, "%s fails, since the game has not given wits_set_effects a %s callback", task,
                   task);
    }
    return WITS_FAILURE;
}

static wits_status start_sound(const wits_call* call)
{
    const wits_effects* effects = effects_of(call);
    wits_name name = ((const effect_options*)call->options)->name;
    if (!effects->play_sound) {
        return fail_for_backend(call, SOUND_BACKEND, "play_sound");
    }
    return effects->play_sound(effects->user, call->agent, name) ? WITS_SUCCESS : WITS_FAILURE;
}

static wits_status start_animation(const wits_call* call)
{
    const wits_effects* effects = effects_of(call);
    const effect_options* options = call->options;
    if (!effects->play_animation) {
        return fail_for_backend(call, ANIMATION_BACKEND, "play_animation");
    }
    if (!effects->play_animation(effects->user, call->agent, options->name, options->looping, call->token)) {
        return WITS_FAILURE;
    }
    return options->blocking && !options->looping ? WITS_RUNNING : WITS_SUCCESS;
}

// The game that played it may be gone, and would then never report its end.
static wits_status replay_animation(const wits_call* call)
{
    return effects_of(call)->play_animation ? start_animation(call) : WITS_RUNNING;
}

static wits_status abort_animation(const wits_call* call)
{
    const wits_effects* effects = effects_of(call);
    if (effects->stop_animation) {
        effects->stop_animation(effects->user, call->agent, ((const effect_options*)call->options)->name);
    }
    return WITS_ABORTED;
}

wits_result witsi_install_effect_tasks(wits_world* world)
{
    static const witsi_stock_task tasks[] = {
        {{.name = "play_sound",
          .help = "Has the host play a sound.",
          .options = effect_table,
          .option_count = 1,
          .options_size = sizeof(effect_options)},
         {.start = start_sound}},
        {{.name = "play_animation",
          .help = "Has the host play an animation.",
          WITS_OPTIONS(effect_options, effect_table)},
         {.start = start_animation, .abort = abort_animation, .restored = replay_animation}},
    };
    return witsi_install_tasks(world, tasks, WITS_COUNT(tasks));
}
