// Cooldowns: a node's own, and those that a brain keeps by tag.
#include "base/base.h"
#include "nodes/nodes.h"
#include "wits/tree.h"

typedef struct cooldown_options {
    double time;
} cooldown_options;

static const wits_option cooldown_table[] = {
    {WITS_OPTION(cooldown_options, time, SECONDS), .flags = WITS_OPTION_NOT_NEGATIVE, .initial = 5, .unit = "s",
     .help = "How long after its node is left it stays false."},
};

// Its memory is the time at which it is ready again.
static bool has_cooled_down(const wits_call* call)
{
    return witsi_is_due(call->now, *(const double*)call->memory);
}

static void begin_cooling_down(const wits_call* call, wits_status result)
{
    (void)result;
    double time = ((const cooldown_options*)call->options)->time;
    *(double*)call->memory = call->now + time;
    // The timer makes the tree evaluate the condition again when the cooldown ends.
    wits_call_set_timer(call, time);
}

typedef struct tag_cooldown_options {
    wits_name tag;
    double duration;
    wits_bool add_to_existing;
} tag_cooldown_options;

static const wits_option tag_cooldown_table[] = {
    {WITS_OPTION(tag_cooldown_options, tag, NAME), .flags = WITS_OPTION_REQUIRED,
     .help = "The cooldown's name, shared by the whole brain."},
    {WITS_OPTION(tag_cooldown_options, duration, SECONDS), .flags = WITS_OPTION_NOT_NEGATIVE, .initial = 5, .unit = "s",
     .help = "How long it is set for."},
    {WITS_OPTION(tag_cooldown_options, add_to_existing, BOOL),
     .help = "Adds to the time left, instead of replacing it."},
};

static bool tag_has_cooled_down(const wits_call* call)
{
    return wits_tag_cooldown_left(call->world, call->agent, ((const tag_cooldown_options*)call->options)->tag) <= 0;
}

static wits_status set_tag_cooldown(const wits_call* call)
{
    const tag_cooldown_options* options = call->options;
    wits_tag_cooldown_set(call->world, call->agent, options->tag, options->duration, options->add_to_existing);
    return WITS_SUCCESS;
}

static void set_tag_cooldown_on_leaving(const wits_call* call, wits_status result)
{
    (void)result;
    set_tag_cooldown(call);
}

static const witsi_stock_decorator cooldown_decorators[] = {
    {{.name = "cooldown",
      .help = "False for a time after its node is left.",
      WITS_OPTIONS(cooldown_options, cooldown_table),
      .memory_size = sizeof(double)},
     {.observes = WITS_OBSERVES_TIMER, .condition = has_cooled_down, .deactivate = begin_cooling_down}},
    {{.name = "tag_cooldown",
      .help = "False while a tag is on cooldown, and sets that cooldown when its node is left.",
      WITS_OPTIONS(tag_cooldown_options, tag_cooldown_table)},
     {.observes = WITS_OBSERVES_COOLDOWNS,
      .condition = tag_has_cooled_down,
      .deactivate = set_tag_cooldown_on_leaving}},
    {{.name = "set_tag_cooldown",
      .help = "Puts a tag on cooldown when its node is left.",
      WITS_OPTIONS(tag_cooldown_options, tag_cooldown_table)},
     {.deactivate = set_tag_cooldown_on_leaving}},
};

wits_result witsi_install_cooldowns(wits_world* world)
{
    WITSI_TRY(witsi_install_decorators(world, cooldown_decorators, WITS_COUNT(cooldown_decorators)));
    wits_type_desc type = {
        .struct_size = sizeof type,
        .name = "set_tag_cooldown",
        .help = "Puts a tag on cooldown.",
        WITS_OPTIONS(tag_cooldown_options, tag_cooldown_table),
    };
    wits_task_callbacks callbacks = {.struct_size = sizeof callbacks, .start = set_tag_cooldown};
    return wits_register_task(world, &type, &callbacks);
}
